// The ways to install a tool. A route is { name, install(folder) }, or undefined where it does not apply.
import { mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import process from "node:process";
import { findOnPath, npm, run, say } from "../support/command.mjs";

/** Tries each route until `folder` passes `works`. A failed or interrupted attempt never counts as installed. */
export async function installBy(title, folder, routes, works) {
  for (const route of routes.filter(Boolean)) {
    say(`Installing ${title} from ${route.name}, into ${folder}...`);
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(dirname(folder), { recursive: true });
    try {
      await route.install(folder);
      if (works()) return true;
      say(`That copy of ${title} does not run here.`);
    } catch (error) {
      say(`That did not work. ${error.message}`);
    }
  }
  rmSync(folder, { recursive: true, force: true });
  return false;
}

export function conda(...packages) {
  const program = ["micromamba", "mamba", "conda"].map(findOnPath).find(Boolean);
  if (!program || process.platform === "win32") return undefined;
  const args = ["create", "--yes", "--quiet", "--override-channels", "--channel", "conda-forge"];
  return { name: "conda-forge", install: (folder) => run(program, [...args, "--prefix", folder, ...packages]) };
}

/** An archive on the makers' release page. Its one top folder becomes `into`. */
export function release(path, into = ".") {
  const site = process.env.ALIDADE_RELEASES || "https://github.com";
  if (!path || site === "off") return undefined;
  const url = `${site}/${path}`;
  return {
    name: url,
    async install(folder) {
      const response = await fetch(url, { signal: AbortSignal.timeout(300_000) });
      if (!response.ok) throw new Error(`The server answered ${response.status}.`);
      const unpacked = `${folder}.part`;
      rmSync(unpacked, { recursive: true, force: true });
      try {
        mkdirSync(join(unpacked, into), { recursive: true });
        writeFileSync(join(unpacked, "archive.tar.gz"), Buffer.from(await response.arrayBuffer()));
        // Relative paths, because GNU tar takes a Windows drive letter for a host.
        await run("tar", ["-xzf", "archive.tar.gz", "--strip-components=1", "-C", into], { cwd: unpacked });
        rmSync(join(unpacked, "archive.tar.gz"));
        renameSync(unpacked, folder);
      } finally {
        rmSync(unpacked, { recursive: true, force: true });
      }
    },
  };
}

/** Unoptimised: it compiles much sooner, and costs a few seconds a build. */
export function cargoInstall(crate, version, binary) {
  const args = [
    "install",
    crate,
    "--version",
    version,
    "--bin",
    binary,
    "--debug",
    "--config",
    "profile.dev.debug=false",
  ];
  return { name: "source, which takes some minutes", install: (folder) => run("cargo", [...args, "--root", folder]) };
}

export function npmInstall(spec) {
  const args = ["install", spec, "--no-save", "--ignore-scripts", "--global=false"];
  return { name: `npm's ${spec}`, install: (folder) => npm([...args, "--prefix", folder]) };
}
