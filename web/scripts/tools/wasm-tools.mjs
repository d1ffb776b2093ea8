// Finds or installs wasm-pack, wasm-bindgen and wasm-opt. Each function gives a command: [program, ...arguments].
import { dirname, join } from "node:path";
import process from "node:process";
import { ask, executable, Failure, findOnPath, prependToPath } from "../support/command.mjs";
import { toolCache } from "../support/paths.mjs";
import { cargoInstall, conda, installBy, npmInstall, release } from "./routes.mjs";

// This computer, as the Rust tools and as Binaryen name it in their releases.
const [triple, binaryenPlatform] =
  {
    "linux x64": ["x86_64-unknown-linux-musl", "x86_64-linux"],
    "linux arm64": ["aarch64-unknown-linux-musl", "aarch64-linux"],
    "darwin x64": ["x86_64-apple-darwin", "x86_64-macos"],
    "darwin arm64": ["aarch64-apple-darwin", "arm64-macos"],
    "win32 x64": ["x86_64-pc-windows-msvc", "x86_64-windows"],
  }[`${process.platform} ${process.arch}`] ?? [];

export function wasmPack(version) {
  const archive =
    triple && `wasm-bindgen/wasm-pack/releases/download/v${version}/wasm-pack-v${version}-${triple}.tar.gz`;
  return provide("wasm-pack", version, {
    routes: [conda(`wasm-pack=${version}`), release(archive, "bin"), cargoInstall("wasm-pack", version, "wasm-pack")],
    byHand: `cargo install wasm-pack --version ${version}`,
  });
}

/** Also puts it on the PATH, where wasm-pack looks. */
export async function wasmBindgen(version) {
  const archive =
    triple && `wasm-bindgen/wasm-bindgen/releases/download/${version}/wasm-bindgen-${version}-${triple}.tar.gz`;
  const command = await provide("wasm-bindgen", version, {
    routes: [release(archive, "bin"), cargoInstall("wasm-bindgen-cli", version, "wasm-bindgen")],
    byHand: `cargo install wasm-bindgen-cli --version ${version}`,
  });
  prependToPath(dirname(command[0]));
  return command;
}

export function wasmOpt(version) {
  const tag = `version_${version}`;
  const archive =
    binaryenPlatform && `WebAssembly/binaryen/releases/download/${tag}/binaryen-${tag}-${binaryenPlatform}.tar.gz`;
  return provide("wasm-opt", version, {
    routes: [conda(`binaryen=${version}`), release(archive), npmInstall(`binaryen@${version}.0.0`)],
    script: "node_modules/binaryen/bin/wasm-opt",
    byHand: `npm install --global binaryen@${version}.0.0`,
  });
}

async function provide(name, version, { routes, script, byHand }) {
  const folder = join(toolCache, `${name}-${version}`);
  const commands = [
    [executable(join(folder, "bin"), name)],
    script && [process.execPath, join(folder, script)],
    [findOnPath(name)],
  ].filter((command) => command?.[0]);
  const find = () =>
    commands.find((command) =>
      ask(...command, "--version")
        ?.split(/\s+/)
        .includes(version),
    );
  if (!find() && !(await installBy(`${name} ${version}`, folder, routes, find))) {
    throw new Failure(`${name} ${version} could not be installed. Install it with: ${byHand}`);
  }
  return find();
}
