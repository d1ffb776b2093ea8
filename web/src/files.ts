// Every file that the library loads beside its own code. The build turns each into `new URL("name", import.meta.url)`,
// the one form that a host's bundler, a browser and Node all understand.

import quickjs from "@jitl/quickjs-wasmfile-release-sync/wasm?url&no-inline";
import sqlite from "sql.js/dist/sql-wasm-browser.wasm?url&no-inline";

const found = {
  ...import.meta.glob<string>("../generated/*.{wasm,gz}", { query: "?url&no-inline", import: "default", eager: true }),
  ...import.meta.glob<string>(["./worker.ts", "./on-demand/*.ts"], {
    query: "?worker&url",
    import: "default",
    eager: true,
  }),
  "quickjs.wasm": quickjs,
  "sqlite.wasm": sqlite,
};

/** Addresses by the name of the source file: `core.wasm`, `epsg.gz`, `worker.ts`. */
export const files: Record<string, string> = Object.fromEntries(
  Object.entries(found).map(([path, url]) => [path.slice(path.lastIndexOf("/") + 1), url]),
);
