// Builds what wasm-pack.toml lists into web/generated.
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join } from "node:path";
import process from "node:process";
import { gzipSync } from "node:zlib";
import { ask, Failure, run, say } from "../support/command.mjs";
import { cargoTarget, generated, root } from "../support/paths.mjs";
import { cachedStep } from "../support/step.mjs";
import { ensureWasmTarget } from "../tools/toolchain.mjs";
import { wasmBindgen, wasmOpt, wasmPack } from "../tools/wasm-tools.mjs";
import { factoryScript, factoryTypes } from "./factory.mjs";
import { namedByLikeness } from "./function-order.mjs";

const cargoHome = process.env.CARGO_HOME ?? join(homedir(), ".cargo");

export const rustSources = ["Cargo.toml", "Cargo.lock", "crate", "skills"];
const ownSources = ["rust", "factory", "function-order"].map((name) => `web/scripts/steps/${name}.mjs`);

export async function buildRust({ profile, skipRust }) {
  if (skipRust) {
    if (existsSync(join(generated, "core.wasm"))) return say("Using web/generated as it is");
    throw new Failure("The Rust build cannot be skipped, because web/generated has not been built yet.");
  }
  const config = await readToml("wasm-pack.toml");
  if (!Object.hasOwn(config.profile, profile)) {
    throw new Failure(`There is no profile "${profile}". The profiles are: ${Object.keys(config.profile).join(", ")}.`);
  }
  await ensureWasmTarget();
  const folders = [];
  for (const module of config.profile[profile]) {
    const [name] = module.names;
    const title = `Building ${name}.wasm (${profile})`;
    folders.push(await kept(title, `${name}-${profile}`, (out) => buildModule(module, config, out)));
  }
  for (const file of config.file) {
    folders.push(await kept(`Generating ${file.name}`, file.name, (out) => generateFile(file, out)));
  }
  publish(folders);
}

/** Results are kept in Cargo's target folder, so that a change of profile, or a second checkout, can reuse them. */
async function kept(title, name, build) {
  const out = join(cargoTarget, "alidade", name);
  const options = {
    inputs: [...rustSources, "wasm-pack.toml", ...ownSources],
    except: /^crate\/[^/]+\/(tests|benches)$/,
    settings: [ask("rustc", "--version"), process.env.RUSTFLAGS],
    outputs: [out],
    stamp: `${out}.stamp`,
  };
  await cachedStep(title, options, () => {
    rmSync(out, { recursive: true, force: true });
    mkdirSync(out, { recursive: true });
    return build(out);
  });
  return out;
}

async function buildModule(module, config, out) {
  const { crate, features, "cargo-profile": profile, "wasm-opt": optimise } = module;
  const [name, ...otherNames] = module.names;
  const lock = await readToml("Cargo.lock");
  const [pack] = await wasmPack(config.tools["wasm-pack"]);
  const [opt, ...optArgs] = optimise ? await wasmOpt(config.tools["wasm-opt"]) : [];
  await wasmBindgen(lock.package.find((entry) => entry.name === "wasm-bindgen").version);

  // On a first build, this makes the folders that `rustflags` hides.
  await run("cargo", ["fetch"]);
  const args = ["--log-level", "error", "build", crate, "--target", "no-modules", "--mode", "no-install", "--no-opt"];
  args.push("--no-pack", "--out-dir", out, "--out-name", name, "--profile", profile);
  args.push("--", "--no-default-features", "--features", features.join(","));
  const env = { CARGO_ENCODED_RUSTFLAGS: rustflags(config).join("\x1f") };
  if (module.given) {
    await generateFile(module.given, dirname(out));
    env[module.given.variable] = join(dirname(out), module.given.name);
  }
  await run(pack, args, { env });

  const path = (suffix) => join(out, name + suffix);
  renameSync(path("_bg.wasm"), path(".wasm"));
  if (optimise) {
    const rewrite = (...passes) =>
      run(opt, [...optArgs, path(".wasm"), ...passes, ...config["wasm-opt"], "-o", path(".wasm")]);
    await rewrite(...optimise);
    writeFileSync(path(".wasm"), namedByLikeness(readFileSync(path(".wasm"))));
    await rewrite("--reorder-functions-by-name");
  }
  writeFileSync(path(".js"), factoryScript(readFileSync(path(".js"), "utf8")));
  writeFileSync(path(".d.ts"), factoryTypes(readFileSync(path(".d.ts"), "utf8")));
  for (const unused of [path("_bg.wasm.d.ts"), join(out, ".gitignore")]) rmSync(unused, { force: true });
  for (const other of otherNames) {
    for (const suffix of [".wasm", ".js", ".d.ts"]) cpSync(path(suffix), join(out, other + suffix));
  }
}

function rustflags(config) {
  return [
    ...config.rustflags,
    // Panic messages name source files. Those of the workspace are relative already; the others would name this user.
    `--remap-path-prefix=${cargoHome}=cargo`,
    `--remap-path-prefix=${cargoTarget}=target`,
    ...registryFolders().map((folder) => `--remap-path-prefix=${folder}=crates`),
    `--remap-path-prefix=${ask("rustc", "--print", "sysroot")}=rust`,
    ...(process.env.RUSTFLAGS?.split(/\s+/).filter(Boolean) ?? []),
  ];
}

/** Cargo names these folders after the registry's host, which may be a private mirror. */
function registryFolders() {
  const sources = join(cargoHome, "registry", "src");
  return existsSync(sources) ? readdirSync(sources).map((name) => join(sources, name)) : [];
}

async function generateFile({ name, crate, example }, out) {
  const args = ["run", "--manifest-path", join(crate, "Cargo.toml"), "--example", example];
  const printed = await run("cargo", args, { capture: true });
  writeFileSync(join(out, name), name.endsWith(".gz") ? gzipSync(printed, { level: 9 }) : printed);
}

/** Touches only what has changed, so that a running dev server reloads no more than it must. */
function publish(folders) {
  const built = folders.flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)));
  mkdirSync(generated, { recursive: true });
  for (const name of readdirSync(generated)) {
    if (!built.some((path) => basename(path) === name)) rmSync(join(generated, name), { recursive: true });
  }
  for (const path of built) {
    const copy = join(generated, basename(path));
    if (!existsSync(copy) || !readFileSync(copy).equals(readFileSync(path))) cpSync(path, copy);
  }
}

async function readToml(name) {
  const { parse } = await import("smol-toml");
  return parse(readFileSync(join(root, name), "utf8"));
}
