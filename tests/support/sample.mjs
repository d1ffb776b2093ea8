import { readFileSync } from "node:fs";
import { join } from "node:path";
import { sampleFolder } from "../../web/scripts/steps/sample.mjs";

export const MAIN_REQUEST =
  "How many airports does each county have? Colour the counties by it and draw 50 km round the airports in Alaska";

export function sampleFiles() {
  const names = ["counties.geojson", "unemployment.csv", "airports.csv"];
  return names.map((name) => new File([readFileSync(join(sampleFolder, name))], name));
}
