// node tests/benchmarks/large-file.mjs
// Opens GeoJSON files of over 500 MB in Node. JSON.parse, the usual peer, cannot: no string is that long.
import process from "node:process";
import { openProject } from "alidade";
import { points, polygons } from "./data.mjs";

for (const make of [points, polygons]) {
  const features = make();
  const part = new Blob([features.join(",\n")]);
  const times = Math.ceil(540e6 / part.size);
  const parts = Array.from({ length: times }, (_, at) => (at > 0 ? [",\n", part] : [part])).flat();
  const file = new File([`{"type":"FeatureCollection","features":[`, ...parts, "]}"], `${make.name}.geojson`);
  const project = await openProject();
  const start = performance.now();
  const [layer] = (await project.importFiles([file])).layers;
  const seconds = ((performance.now() - start) / 1000).toFixed(1);
  await project.close();
  if (layer.features !== times * features.length) throw new Error(`Only ${layer.features} features were read.`);
  const [size, peak] = [file.size / 1e6, process.resourceUsage().maxRSS / 1e3].map(Math.round);
  console.log(`${make.name}: ${size} MB, ${layer.features} features, ${seconds} s, peak so far ${peak} MB`);
}
