// Installs the package into an empty folder, as someone outside the repository would.
import { execFile } from "node:child_process";
import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { npm } from "../../web/scripts/support/command.mjs";
import { cargoTarget, root } from "../../web/scripts/support/paths.mjs";

const files = {
  "package.json": JSON.stringify({ name: "consumer", private: true, type: "module" }),
  "index.html": `<!doctype html><link rel="icon" href="data:,"><script type="module" src="./page.js"></script>`,
  "page.js": `import { job } from "./job.mjs";\nglobalThis.job = job;\n`,
};

/** The standard output of a program. If it fails, or is kept from exiting, the error has both its outputs. */
export async function output(cwd, program, ...args) {
  try {
    return (await promisify(execFile)(program, args, { cwd, timeout: 120_000, maxBuffer: 1 << 26 })).stdout;
  } catch (error) {
    throw new Error(`${error.message}\n${error.stdout}`, { cause: error });
  }
}

export async function packTarball(scratch) {
  const printed = await npm(["pack", "--json", "--loglevel=error", "--pack-destination", scratch], { capture: true });
  return join(scratch, Object.values(JSON.parse(printed))[0].filename);
}

/** A repository of the files as they are now, committed or not, so that both routes install the same code. */
export async function gitUrl(scratch) {
  const repository = join(scratch, "repository");
  await output(scratch, "git", "init", "--bare", repository);
  const settings = ["user.name=test", "user.email=test@example.invalid", "commit.gpgsign=false"];
  const options = ["--git-dir", repository, "--work-tree", root, ...settings.flatMap((setting) => ["-c", setting])];
  const git = (...args) => output(root, "git", ...options, ...args);
  await git("add", "--all");
  await git("commit", "--no-verify", "--message", "Snapshot");
  return `git+${pathToFileURL(repository).href}`;
}

export async function install(folder, spec) {
  mkdirSync(folder);
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  cpSync(join(import.meta.dirname, "job.mjs"), join(folder, "job.mjs"));
  // npm builds a git dependency in a clone. With this target folder, that build finds its Rust already compiled.
  const env = { CARGO_TARGET_DIR: cargoTarget };
  await npm(["install", spec, "--prefer-offline", "--loglevel=error"], { cwd: folder, env });
}

/** Runs one of this checkout's development tools on the consumer's folder. */
export function runTool(folder, script, ...args) {
  return output(folder, process.execPath, join(root, "node_modules", script), ...args);
}
