/**
 * Vite's `worker` option. A host's bundler copies our workers and on-demand modules as it would an image, without
 * following their imports, so each is built into one file that needs no other.
 */
export function selfContainedWorkers(entryFileNames, assetFileNames) {
  return {
    format: "es",
    plugins: () => [
      {
        name: "alidade:self-contained",
        enforce: "pre",
        // An on-demand module is imported for its exports, which Vite drops from a worker.
        options: (options) => ({ ...options, preserveEntrySignatures: "strict" }),
        // A worker cannot know where the host put the other files. It is told when it starts.
        load: (id) => (id.endsWith("/web/src/files.ts") ? "export const files = {};" : null),
      },
    ],
    rolldownOptions: { output: { codeSplitting: false, minify: true, entryFileNames, assetFileNames } },
  };
}
