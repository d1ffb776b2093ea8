// Makes sure that the Rust on the PATH can do what is asked of it.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { ask, executable, Failure, findOnPath, prependToPath, run, say } from "../support/command.mjs";
import { toolCache } from "../support/paths.mjs";
import { conda, installBy } from "./routes.mjs";

export const wasmTarget = "wasm32-unknown-unknown";

// Where rustup cannot add the target, a whole toolchain is installed: a target fits only the compiler that built it.
const spareVersion = "1.96.0";
const spare = join(toolCache, `rust-${spareVersion}`);

export async function ensureWasmTarget() {
  if (hasWasmTarget("rustc")) return;
  const spareWorks = () => hasWasmTarget(executable(join(spare, "bin"), "rustc"));
  if (!spareWorks()) {
    if (!findOnPath("cargo")) throw new Failure("Rust is not installed. See https://rustup.rs for the command.");
    if ((await rustup("target", "add", wasmTarget)) && hasWasmTarget("rustc")) return;
    const route = conda(`rust=${spareVersion}`, `rust-std-${wasmTarget}=${spareVersion}`);
    if (!(await installBy(`Rust ${spareVersion} with the wasm target`, spare, [route], spareWorks))) {
      throw new Failure(`Rust's wasm target could not be installed. Install it with: rustup target add ${wasmTarget}`);
    }
  }
  prependToPath(join(spare, "bin"));
}

/** `component` is what rustup calls the Cargo subcommand. */
export async function ensureComponent(component, subcommand) {
  await ensureWasmTarget();
  if (ask("cargo", subcommand, "--version") || (await rustup("component", "add", component))) return;
  throw new Failure(`${component} could not be installed. Install it with: rustup component add ${component}`);
}

function hasWasmTarget(rustc) {
  const folder = ask(rustc, "--print", "target-libdir", "--target", wasmTarget);
  return folder !== undefined && existsSync(folder);
}

async function rustup(...args) {
  say(`Running rustup ${args.join(" ")}...`);
  try {
    await run("rustup", args);
    return true;
  } catch (error) {
    say(error.message);
    return false;
  }
}
