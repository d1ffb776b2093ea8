// What a program outside this repository does with the package. It is copied there, and runs in Node and in a page.
import { openProject } from "alidade";

const square = (name, west) => ({
  type: "Feature",
  properties: { name },
  geometry: {
    type: "Polygon",
    coordinates: [
      [
        [west, 60],
        [west + 1, 60],
        [west + 1, 61],
        [west, 61],
        [west, 60],
      ],
    ],
  },
});
const districts = {
  type: "FeatureCollection",
  features: [square("West", 10), square("Middle", 11), square("East", 12)],
};
const wells = "name,longitude,latitude\na,10.2,60.2\nb,10.7,60.6\nc,11.5,60.5\nd,20,60\n";

export async function job(model) {
  const project = await openProject({ model });
  const names = async () => (await project.layers()).map((layer) => layer.name).sort();
  const read = async (layer) => JSON.parse(await (await project.exportLayer(layer, { format: "geojson" })).text());
  try {
    await project.importFiles([
      new File([JSON.stringify(districts)], "districts.geojson"),
      new File([wells], "wells.csv"),
    ]);
    const asked = await project.agent.send("Count the wells in each district, and draw 5 km round each well");
    if (asked.status !== "awaiting_apply") throw new Error(`The run ended as ${JSON.stringify(asked)}`);
    const beforeApply = await names();
    const applied = await project.agent.apply();
    const afterApply = await names();
    const [counted, zones] = [await read("counted"), await read("zones")];
    await project.undo();
    const steps = asked.batch.map((step) => step.tool);
    return { steps, status: applied.status, beforeApply, afterApply, afterUndo: await names(), counted, zones };
  } finally {
    await project.close();
  }
}
