import process from "node:process";
import { parseArgs } from "node:util";
import { Failure, say } from "./command.mjs";

const flags = {
  quick: { type: "boolean" },
  release: { type: "boolean" },
  "skip-rust": { type: "boolean" },
  port: { type: "string" },
};

/** Runs a script with the settings that the flags and the environment give. A flag wins. */
export async function main(script, usualProfile = () => "release") {
  try {
    const [major, minor] = process.versions.node.split(".").map(Number);
    if (!(major > 22 || (major === 22 && minor >= 13) || (major === 20 && minor >= 19))) {
      throw new Failure(`The build needs Node 20.19, 22.13 or later, and this is ${process.version}.`);
    }
    const { values, positionals } = parseArgs({ options: flags, allowPositionals: true });
    const { ALIDADE_PROFILE, ALIDADE_SKIP_RUST, PORT } = process.env;
    await script({
      names: positionals,
      profile: values.quick ? "quick" : values.release ? "release" : ALIDADE_PROFILE || usualProfile(positionals),
      skipRust: values["skip-rust"] ?? ALIDADE_SKIP_RUST === "1",
      port: parsePort(values.port ?? PORT),
    });
  } catch (error) {
    if (!(error instanceof Failure || error.code?.startsWith?.("ERR_PARSE_ARGS"))) throw error;
    say(error.message);
    process.exitCode = 1;
  }
}

/** The entries of `steps` with the given names, in the table's order; all of them if no name is given. */
export function choose(steps, names) {
  const unknown = names.find((name) => !Object.hasOwn(steps, name));
  if (unknown) throw new Failure(`There is no step "${unknown}". The steps are: ${Object.keys(steps).join(", ")}.`);
  return Object.entries(steps).filter(([name]) => names.length === 0 || names.includes(name));
}

function parsePort(text) {
  if (!text) return undefined;
  if (!/^\d+$/.test(text) || Number(text) > 65535) throw new Failure(`The port "${text}" is not from 0 to 65535.`);
  return Number(text);
}
