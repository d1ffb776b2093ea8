// node tests/benchmarks/drawing.mjs [--peer]
// Imports, draws and pans 1,000,000 points and 200,000 polygons in the built editor. With --peer, the same files also
// go through MapLibre's own GeoJSON source on the same map.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import { launch, serveEditor, serveFiles } from "../support/browser.mjs";
import { drawn } from "../support/editor.mjs";

let seed = 1;
const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
const fixed = (degrees) => Number(degrees.toFixed(5));
const feature = (type, coordinates, value) =>
  JSON.stringify({ type: "Feature", properties: { value }, geometry: { type, coordinates } });

/** Round 300 towns of every size. */
function points() {
  const towns = Array.from({ length: 300 }, () => [-122 + random() * 48, 28 + random() * 19, 0.1 + random() ** 3 * 3]);
  return Array.from({ length: 1_000_000 }, () => {
    const [x, y, spread] = towns[Math.floor(random() * towns.length)];
    const [far, angle] = [spread * Math.sqrt(-Math.log(random())), random() * 2 * Math.PI];
    return feature(
      "Point",
      [fixed(x + far * Math.cos(angle)), fixed(y + far * Math.sin(angle))],
      Math.floor(random() * 100),
    );
  });
}

/** Hexagons that tile the ground, 500 by 400. */
function polygons() {
  return Array.from({ length: 200_000 }, (_, at) => {
    const [column, row] = [at % 500, Math.floor(at / 500)];
    const corners = [
      [0, -2],
      [1, -1],
      [1, 1],
      [0, 2],
      [-1, 1],
      [-1, -1],
      [0, -2],
    ];
    const ring = corners.map(([x, y]) => [
      fixed(-122 + (2 * column + (row % 2) + x) * 0.048),
      fixed(26 + (3 * row + y) * 0.019),
    ]);
    return feature(
      "Polygon",
      [ring],
      Math.round(50 + 20 * Math.sin(column / 30) + 20 * Math.cos(row / 25) + 10 * random()),
    );
  });
}

/** Times `work` until the map is drawn. Main-thread tasks are in CPU time, which other programs do not inflate. */
async function measure(page, work) {
  await browser.startTracing(page, { categories: ["devtools.timeline", "disabled-by-default-devtools.timeline"] });
  const start = performance.now();
  await work();
  await drawn(page);
  const seconds = Number(((performance.now() - start) / 1000).toFixed(1));
  const { traceEvents } = JSON.parse(await browser.stopTracing());
  const threadOf = ({ pid, tid }) => `${pid} ${tid}`;
  const main = new Set(traceEvents.filter(({ args }) => args?.name === "CrRendererMain").map(threadOf));
  const events = traceEvents.filter((event) => main.has(threadOf(event)) && event.tdur);
  const mapLibreCalls = events.filter(({ name, args }) => name === "FunctionCall" && /maplibre/.test(args.data.url));
  const isMapLibre = ({ ts, dur }) => mapLibreCalls.some((call) => call.ts >= ts && call.ts < ts + dur);
  const tasks = events.filter(({ name }) => name === "RunTask").sort((a, b) => b.tdur - a.tdur);
  const longest = (wanted) => Math.round((tasks.find((task) => isMapLibre(task) === wanted)?.tdur ?? 0) / 1000);
  return { seconds, "longest task of ours, ms": longest(false), "of MapLibre, ms": longest(true) };
}

const folder = mkdtempSync(join(tmpdir(), "alidade-drawing-"));
const [browser, editor, data] = await Promise.all([
  launch(),
  serveEditor(),
  serveFiles({ "/": folder }, { headers: { "access-control-allow-origin": "*" } }),
]);
const results = {};
try {
  for (const make of [points, polygons]) {
    const { name } = make;
    const path = join(folder, `${name}.geojson`);
    writeFileSync(path, `{"type":"FeatureCollection","features":[${make().join(",\n")}]}`);
    const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
    page.setDefaultTimeout(600_000);
    await page.goto(editor.url);
    await drawn(page);
    const view = page.locator("alidade-map-view");
    const pan = async () => {
      for (const [zoom, x] of [
        [4, -100],
        [5, -96],
        [6, -92],
        [7, -90],
        [9, -89],
      ]) {
        await view.evaluate(({ map }, camera) => void map.jumpTo(camera), { zoom, center: [x, 38] });
        await drawn(page);
      }
    };
    const call = (tool, args) => view.evaluate(({ project }, [tool, args]) => project.call(tool, args), [tool, args]);

    let imported;
    results[`${name}: import and draw`] = await measure(page, async () => {
      const start = performance.now();
      await page.locator("alidade-editor").locator(":scope > input[type=file]").setInputFiles(path);
      await page.getByText(`Imported ${name}`).waitFor();
      imported = { seconds: Number(((performance.now() - start) / 1000).toFixed(1)) };
    });
    results[`${name}: of which import`] = imported;
    results[`${name}: colour by a field`] = await measure(page, () =>
      call("style_layer", { layer: name, field: "value" }),
    );
    results[`${name}: five views`] = await measure(page, pan);

    if (process.argv.includes("--peer")) {
      await call("remove_layer", { layer: name });
      await view.evaluate(({ map }) => void map.jumpTo({ zoom: 3, center: [-100, 38] }));
      const layer = {
        id: "peer",
        type: make === points ? "circle" : "fill",
        source: { type: "geojson", data: `${data.url}${name}.geojson` },
      };
      results[`${name}, peer: load and draw`] = await measure(page, () =>
        view.evaluate(({ map }, layer) => void map.addLayer(layer), layer),
      );
      results[`${name}, peer: five views`] = await measure(page, pan);
    }
    await page.context().close();
  }
} finally {
  console.table(results);
  await Promise.all([browser.close(), editor.close(), data.close()]);
  rmSync(folder, { recursive: true });
}
