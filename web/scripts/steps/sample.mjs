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

// Each state's FIPS code, then its postal code.
const states = `
  01AL 02AK 04AZ 05AR 06CA 08CO 09CT 10DE 11DC 12FL 13GA 15HI 16ID 17IL 18IN 19IA 20KS 21KY 22LA 23ME 24MD 25MA 26MI
  27MN 28MS 29MO 30MT 31NE 32NV 33NH 34NJ 35NM 36NY 37NC 38ND 39OH 40OK 41OR 42PA 44RI 45SC 46SD 47TN 48TX 49UT 50VT
  51VA 53WA 54WV 55WI 56WY 60AS 66GU 69MP 72PR 78VI`;
const postalCodes = new Map(states.match(/\w+/g).map((pair) => [pair.slice(0, 2), pair.slice(2)]));

export function buildSample() {
  const inputs = ["package-lock.json", "web/scripts/steps/sample.mjs"];
  return cachedStep("Building the sample project", { inputs, outputs: [sampleFolder] }, async () => {
    const files = {
      "counties.geojson": JSON.stringify(await counties()),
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

async function counties() {
  const { feature } = await import("topojson-client");
  const atlas = JSON.parse(read("us-atlas/counties-10m.json"));
  const stateNames = new Map(atlas.objects.states.geometries.map((state) => [state.id, state.properties.name]));
  const sorted = feature(atlas, atlas.objects.counties).features.sort((a, b) => a.id - b.id);
  const features = sorted.map(({ id, properties: { name }, geometry }) => {
    const state = id.slice(0, 2);
    const properties = { fips: id, name, state: postalCodes.get(state), state_name: stateNames.get(state) };
    return { type: "Feature", properties, geometry: tidy(geometry) };
  });
  return { type: "FeatureCollection", features };
}

/**
 * The atlas winds its rings against RFC 7946, and its simplification has collapsed a few of them to lines. No ring
 * crosses 180°: the western Aleutians are separate parts at eastern longitudes, as the RFC asks.
 */
function tidy({ type, coordinates }) {
  const parts = (type === "Polygon" ? [coordinates] : coordinates)
    .map((rings) => rings.map(tidyRing))
    .filter(([shell]) => hasArea(shell))
    .map((rings) => rings.filter(hasArea));
  if (parts.length === 0) return null;
  return parts.length === 1 ? { type: "Polygon", coordinates: parts[0] } : { type: "MultiPolygon", coordinates: parts };
}

function tidyRing(ring) {
  return ring.map((point) => point.map((degrees) => Number(degrees.toFixed(5)))).reverse();
}

function hasArea(ring) {
  return new Set(ring.map(String)).size >= 3;
}
