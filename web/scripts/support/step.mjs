import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { say } from "./command.mjs";
import { root } from "./paths.mjs";

/** Says what is being done, and then how long it took. */
export async function step(title, work) {
  say(`${title}...`);
  const start = performance.now();
  await work();
  say(`${title}: done in ${((performance.now() - start) / 1000).toFixed(1)} s`);
}

/**
 * A step that is skipped when it last succeeded on the same `inputs` (files and folders, less those that match
 * `except`) and `settings`, and its `outputs` are as it left them. Contents count, times do not.
 */
export async function cachedStep(title, { inputs, except, settings, outputs = [], stamp = stampOf(title) }, work) {
  const before = digest(inputs, except) + JSON.stringify(settings ?? null);
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === before + digest(outputs)) return say(`${title}: up to date`);
  rmSync(stamp, { force: true });
  await step(title, work);
  mkdirSync(dirname(stamp), { recursive: true });
  writeFileSync(stamp, before + digest(outputs));
}

function stampOf(title) {
  return join(root, "node_modules/.cache/alidade", title.toLowerCase().replace(/\W+/g, "-"));
}

function digest(paths, except) {
  const hash = createHash("sha256");
  const add = (path, name) => {
    if (!existsSync(path) || except?.test(relative(root, path).replaceAll("\\", "/"))) return;
    if (statSync(path).isFile()) return hash.update(`\0${name}\0`).update(readFileSync(path));
    for (const child of readdirSync(path).sort()) add(join(path, child), `${name}/${child}`);
  };
  paths.forEach((path, index) => add(resolve(root, path), index));
  return hash.digest("hex");
}
