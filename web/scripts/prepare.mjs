// npm runs this when the package is installed from git, which needs a build. It also runs it after a plain
// `npm install` in a checkout, which does not.
import { realpathSync } from "node:fs";
import process from "node:process";
import { buildBasemap } from "./steps/basemap.mjs";
import { installPackages } from "./steps/packages.mjs";
import { buildRust } from "./steps/rust.mjs";
import { buildLibrary } from "./steps/web.mjs";
import { main } from "./support/main.mjs";
import { root } from "./support/paths.mjs";

const installingInto = process.env.npm_config_local_prefix;

if (!installingInto || realpathSync(installingInto) !== realpathSync(root)) {
  await main(async (settings) => {
    for (const step of [installPackages, buildRust, buildBasemap, buildLibrary]) await step(settings);
  });
}
