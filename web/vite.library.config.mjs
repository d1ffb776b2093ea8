// The npm package: dist/index.js, dist/elements.js and the files that they load. It has no dependencies to install.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { defineConfig } from "vite";
import { selfContainedWorkers } from "./vite.workers.mjs";

const entries = {
  index: join(import.meta.dirname, "src/index.ts"),
  elements: join(import.meta.dirname, "src/elements/index.ts"),
};

export default defineConfig({
  root: import.meta.dirname,
  base: "./",
  publicDir: false,
  define: { "process.env.NODE_ENV": JSON.stringify("production") },
  worker: selfContainedWorkers("[name].js", "[name][extname]"),
  build: {
    outDir: "../dist",
    emptyOutDir: true,
    target: "es2022",
    license: { fileName: "third-party-licenses.md" },
    lib: {
      entry: Object.fromEntries(Object.entries(entries).filter(([, path]) => existsSync(path))),
      formats: ["es"],
    },
    rolldownOptions: {
      output: { entryFileNames: "[name].js", chunkFileNames: "[name]-[hash].js", assetFileNames: "[name][extname]" },
    },
  },
});
