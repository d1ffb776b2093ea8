// npm run build [-- rust package editor]
import { buildBasemap } from "./steps/basemap.mjs";
import { installPackages } from "./steps/packages.mjs";
import { buildRust } from "./steps/rust.mjs";
import { buildSample } from "./steps/sample.mjs";
import { buildEditor, buildLibrary } from "./steps/web.mjs";
import { choose, main } from "./support/main.mjs";

const targets = { rust: [], package: [buildBasemap, buildLibrary], editor: [buildBasemap, buildSample, buildEditor] };

await main(async (settings) => {
  const steps = choose(targets, settings.names).flatMap(([, own]) => own);
  for (const step of [installPackages, buildRust, ...steps]) await step(settings);
});
