// Builds the editor's sample project from public data on npm.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../support/paths.mjs";
import { cachedStep } from "../support/step.mjs";

export const sampleFolder = join(root, "web/editor/public/sample");

const title = "US counties, unemployment and airports";
const credits = [
  "Counties: US Census Bureau, 2017 cartographic boundaries, simplified by us-atlas.",
  "Unemployment: US Bureau of Labor Statistics, about 2009, from vega-datasets.",
  "Airports: US Federal Aviation Administration, from vega-datasets.",
];

export function buildSample() {
  const inputs = ["package-lock.json", "web/scripts/steps/sample.mjs", "web/scripts/steps/sample-counties.mjs"];
  return cachedStep("Building the sample project", { inputs, outputs: [sampleFolder] }, async () => {
    // Only now are its packages sure to be installed.
    const { countiesIn } = await import("./sample-counties.mjs");
    const files = {
      "counties.geojson": JSON.stringify(countiesIn(JSON.parse(read("us-atlas/counties-10m.json")))),
      "unemployment.csv": read("vega-datasets/data/unemployment.tsv").replaceAll("\t", ","),
      "airports.csv": read("vega-datasets/data/airports.csv"),
    };
    const index = JSON.stringify({ title, files: Object.keys(files), credits }, null, 2);
    mkdirSync(sampleFolder, { recursive: true });
    for (const [name, text] of Object.entries({ ...files, "sample.json": index })) {
      writeFileSync(join(sampleFolder, name), text);
    }
  });
}

function read(path) {
  return readFileSync(join(root, "node_modules", path), "utf8");
}
