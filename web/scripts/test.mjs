// npm test [-- STEP...]
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { buildBasemap } from "./steps/basemap.mjs";
import { clippy, eslint, prettier, rustfmt, typeCheck } from "./steps/checks.mjs";
import { installPackages } from "./steps/packages.mjs";
import { buildRust } from "./steps/rust.mjs";
import { buildSample } from "./steps/sample.mjs";
import { buildEditor, buildLibrary } from "./steps/web.mjs";
import { Failure, run, say } from "./support/command.mjs";
import { choose, main } from "./support/main.mjs";
import { root } from "./support/paths.mjs";
import { step } from "./support/step.mjs";
import { ensureChromium } from "./tools/chromium.mjs";
import { ensureComponent, ensureWasmTarget } from "./tools/toolchain.mjs";

const library = [installPackages, buildRust, buildBasemap, buildSample, buildLibrary];

// Each step lists what it needs, and then its own work.
const steps = {
  rustfmt: [rustfmt],
  clippy: [clippy],
  rust: [ensureWasmTarget, rustTests],
  prettier: [installPackages, prettier],
  eslint: [installPackages, buildRust, eslint],
  tsc: [installPackages, buildRust, typeCheck],
  node: [...library, nodeTests("node")],
  browser: [...library, buildEditor, ensureChromium, nodeTests("browser")],
  packaging: [...library, ensureChromium, nodeTests("packaging")],
};

function rustTests() {
  return step("Running the Rust tests", () => run("cargo", ["test", "--locked", "--workspace", "--no-fail-fast"]));
}

function nodeTests(name) {
  return async ({ profile }) => {
    const folder = join(root, "tests", name);
    const names = existsSync(folder) ? readdirSync(folder, { recursive: true }) : [];
    const files = names.filter((file) => file.endsWith(".test.mjs")).map((file) => join("tests", name, file));
    if (files.length === 0) throw new Failure(`There are no tests in tests/${name}.`);
    // A browser that draws in software takes every core.
    const args = ["--test", "--test-reporter=spec", `--test-concurrency=${name === "node" ? 2 : 1}`, ...files];
    await step(`Running tests/${name}`, () => run(process.execPath, args, { env: { ALIDADE_PROFILE: profile } }));
  };
}

async function runSteps(settings) {
  const started = new Map();
  const failed = [];
  const once = (part) => started.get(part) ?? started.set(part, part(settings)).get(part);
  const chosen = choose(steps, settings.names);
  const needs = (part) => chosen.some(([, parts]) => parts.includes(part));
  if (needs(buildRust) && needs(rustTests)) {
    // Linking and optimising the modules uses one core, so the native steps run beside it. rustup must run alone.
    await once(ensureWasmTarget);
    if (needs(rustfmt)) await ensureComponent("rustfmt", "fmt");
    if (needs(clippy)) await ensureComponent("clippy", "clippy");
    await once(installPackages);
    // The first step that needs it reports a failure.
    once(buildRust).catch(() => {});
  }
  for (const [name, parts] of chosen) {
    try {
      for (const part of parts) await once(part);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      say(error.message);
      failed.push(name);
    }
  }
  if (failed.length > 0) throw new Failure(`Some steps failed. Run only those with: npm test -- ${failed.join(" ")}`);
  say("All passed");
}

// The checks read only the module's types, which are the same in either profile.
function usualProfile(names) {
  return choose(steps, names).some(([, parts]) => parts.includes(buildLibrary)) ? "release" : "quick";
}

await main(runSteps, usualProfile);
