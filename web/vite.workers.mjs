import { readdirSync, readFileSync } from "node:fs";
import { boundedParquet } from "./vite.parquet.mjs";

/**
 * Vite's `worker` option. A host's bundler copies our workers and on-demand modules as it would an image, without
 * following their imports, so each is built into one file that needs no other.
 */
export function selfContainedWorkers(entryFileNames, assetFileNames) {
  return {
    format: "es",
    plugins: () => [
      boundedParquet(),
      {
        name: "alidade:self-contained",
        enforce: "pre",
        // An on-demand module is imported for its exports, which Vite drops from a worker.
        options: (options) => ({ ...options, preserveEntrySignatures: "strict" }),
        // A worker cannot know where the host put the other files. It is told when it starts.
        load: (id) => (id.endsWith("/web/src/files.ts") ? "export const files = {};" : null),
        // QuickJS is handed its module. Vite would copy the whole of it into the code that names its file.
        transform: (code, id) =>
          id.includes("/@jitl/") ? code.replace('new URL("emscripten-module.wasm",import.meta.url)', "{}") : null,
        // Vite's list of third-party licences leaves out what is in workers.
        generateBundle(_, bundle) {
          for (const chunk of Object.values(bundle))
            if (chunk.type === "chunk") chunk.code += licences(chunk.moduleIds);
        },
      },
    ],
    rolldownOptions: { output: { codeSplitting: false, minify: true, entryFileNames, assetFileNames } },
  };
}

function licences(moduleIds) {
  const folders = new Set(moduleIds.flatMap((id) => /^.*\/node_modules\/(@[^/]+\/)?[^/]+/.exec(id)?.[0] ?? []));
  const notice = (folder) => {
    const files = readdirSync(folder).filter((name) => /^licen[cs]e/i.test(name));
    const text = files.map((name) => readFileSync(`${folder}/${name}`, "utf8")).join("\n");
    return `\n/*! ${folder.split("/node_modules/").at(-1)}\n${text.replaceAll("*/", "* /")}*/\n`;
  };
  return [...folders].map(notice).join("");
}
