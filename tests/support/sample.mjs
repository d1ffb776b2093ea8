import { readFileSync } from "node:fs";
import { join } from "node:path";
import { sampleFolder } from "../../web/scripts/steps/sample.mjs";

export const MAIN_REQUEST =
  "How many airports does each county have? Colour the counties by it and draw 50 km round the airports in Alaska";

export function sampleFiles() {
  const names = ["counties.geojson", "unemployment.csv", "airports.csv"];
  return names.map((name) => new File([readFileSync(join(sampleFolder, name))], name));
}

/** In an editor with the sample project, leaves the counties coloured by their rate of unemployment. */
export function mapRates(page) {
  return page.locator("alidade-editor").evaluate(async ({ project }) => {
    const params = { layer: "counties", target: "unemployment", on: ["fips"], target_on: ["id"] };
    await project.call("run_algorithm", { algorithm: "join", params, output: "Unemployment rate" });
    await project.call("style_layer", { layer: "Unemployment rate", field: "rate" });
    await project.call("set_legend", { layer: "Unemployment rate", title: "Unemployment rate", percent: true });
    for (const layer of ["airports", "counties"]) await project.call("set_layer_visibility", { layer, visible: false });
  });
}
