// The licences of the crates that are compiled into the WebAssembly, which Vite's own list cannot see.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { run } from "../support/command.mjs";
import { root } from "../support/paths.mjs";
import { wasmTarget } from "../tools/toolchain.mjs";

const cargo = async (...args) => String(await run("cargo", [...args, "--locked"], { capture: true }));

export async function writeCrateNotices(folder) {
  const tree = ["tree", "--package", "alidade-wasm", "--all-features", "--target", wasmTarget, "--prefix", "none"];
  const linked = new Set((await cargo(...tree, "--edges", "normal,no-proc-macro")).match(/^\S+ v\S+/gm));
  const { packages } = JSON.parse(await cargo("metadata", "--format-version", "1", "--filter-platform", wasmTarget));
  const holders = new Map();
  for (const { name, version, source, license, manifest_path: manifest } of packages) {
    if (!source || !linked.has(`${name} v${version}`)) continue;
    const files = readdirSync(dirname(manifest), { withFileTypes: true });
    const notices = files.filter((file) => file.isFile() && /^(licen[cs]e|copying|notice)/i.test(file.name));
    const texts = notices.map((file) => readFileSync(join(dirname(manifest), file.name), "utf8").trim());
    for (const text of texts.length > 0 ? texts : [`Licensed under ${license}.`]) {
      holders.set(text, [...(holders.get(text) ?? []), `${name} ${version}`]);
    }
  }
  const sections = [...holders].map(([text, crates]) => `## ${crates.join(", ")}\n\n${text}\n`);
  writeFileSync(join(root, folder, "third-party-crates.md"), `# Crates in the WebAssembly\n\n${sections.join("\n")}`);
}
