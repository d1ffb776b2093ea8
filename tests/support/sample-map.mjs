/** Joins the sample's unemployment table to its counties as "rates", and shows that alone, coloured by rate. */
export function showRates(page) {
  return page.locator("alidade-editor").evaluate(async ({ project }) => {
    const params = { layer: "counties", target: "unemployment", on: ["fips"], target_on: ["id"] };
    for (const layer of ["airports", "counties"]) await project.call("set_layer_visibility", { layer, visible: false });
    await project.call("run_algorithm", { algorithm: "join", params, output: "rates" });
    await project.call("style_layer", { layer: "rates", field: "rate" });
    await project.call("set_legend", { layer: "rates", title: "Out of work", percent: true });
  });
}
