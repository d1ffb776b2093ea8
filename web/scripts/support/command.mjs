import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import process from "node:process";
import { root } from "./paths.mjs";

/** A failure that its message explains, so that no stack trace is shown. */
export class Failure extends Error {}

/** Progress goes to standard error, which leaves the output of `npm pack --json` readable. */
export function say(text) {
  console.error(`[alidade] ${text}`);
}

/** Runs a program in the checkout and shows its output. With `capture`, returns its standard output instead. */
export async function run(program, args, { capture = false, cwd = root, env = {} } = {}) {
  const stdio = ["ignore", capture ? "pipe" : process.stderr, "inherit"];
  const child = spawn(program, args, { cwd, env: { ...process.env, ...env }, stdio });
  const chunks = [];
  child.stdout?.on("data", (chunk) => chunks.push(chunk));
  const [code, signal] = await once(child, "close").catch((error) => {
    throw new Failure(`${program} could not be started: ${error.message}`);
  });
  if (code !== 0) throw new Failure(`This failed (${signal ?? `exit code ${code}`}): ${program} ${args.join(" ")}`);
  return Buffer.concat(chunks);
}

/** What a quick command prints, or undefined if it is missing or fails. */
export function ask(program, ...args) {
  const result = spawnSync(program, args, { cwd: root, encoding: "utf8" });
  return result.status === 0 ? result.stdout.trim() : undefined;
}

/** Runs npm through Node where it can, since on Windows `npm` is a batch file that only a shell can start. */
export function npm(args, options) {
  const cli = process.env.npm_execpath;
  return cli?.endsWith("npm-cli.js") ? run(process.execPath, [cli, ...args], options) : run("npm", args, options);
}

/** Runs a script of an installed package. */
export function runPackage(script, args, options) {
  return run(process.execPath, [join(root, "node_modules", script), ...args], options);
}

export function executable(folder, name) {
  return join(folder, process.platform === "win32" ? `${name}.exe` : name);
}

export function findOnPath(name) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return folders.map((folder) => executable(folder, name)).find((path) => existsSync(path));
}

export function prependToPath(folder) {
  process.env.PATH = folder + delimiter + process.env.PATH;
}
