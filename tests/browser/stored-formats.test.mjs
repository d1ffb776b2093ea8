// What any release has stored opens whole. See tests/stored/README.md.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import * as contents from "../stored/contents.mjs";
import { launch, serveLibrary } from "../support/browser.mjs";
import { scriptedEndpoint } from "../support/endpoint.mjs";

const stored = join(import.meta.dirname, "../stored");
const versions = readdirSync(stored).filter((name) => name.startsWith("version-"));

let browser, server;
before(async () => ([browser, server] = await Promise.all([launch(), serveLibrary()])));
after(() => Promise.all([browser.close(), server.close()]));

async function blank(t) {
  const page = await browser.newPage();
  t.after(() => page.context().close());
  await page.goto(server.url);
  return page;
}

async function fillDatabase({ version, stores }) {
  const opening = indexedDB.open("alidade:sample", version);
  opening.onupgradeneeded = () => {
    for (const [name, entries] of Object.entries(stores)) {
      const store = opening.result.createObjectStore(name);
      for (const [key, value] of Object.entries(entries))
        store.put(value.base64 ? Uint8Array.from(atob(value.base64), (byte) => byte.charCodeAt(0)) : value, key);
    }
  };
  await new Promise((resolve) => (opening.onsuccess = resolve));
  opening.result.close();
}

/** In the page. */
async function readAll({ model, bytes }) {
  const archive = bytes && new Blob([Uint8Array.from(bytes)]);
  const project = await (await import("alidade")).openProject({ name: "sample", model, archive });
  const { agent } = project;
  const names = async () => (await project.layers()).map(({ name }) => name).sort();
  const rows = async (layer, ...select) => (await project.call("query_layer", { layer, select })).rows;
  const features = async (layer) =>
    JSON.parse(await (await project.exportLayer(layer, { format: "geojson" })).text()).features.map(
      ({ type, properties, geometry }) => ({ type, properties, geometry }),
    );
  const seen = {
    manifest: project[Symbol.for("alidade.session")].state.project,
    layers: await project.layers(),
    zones: await features("zones"),
    things: await features("things"),
    wells: await rows("wells", "count(*)", "sum(depth)"),
    counted: await rows("counted", "n"),
    messages: (await agent.messages()).map(({ text }) => text),
    redone: await project.redo().then(names),
    undone: await project.undo().then(names),
    applied: await agent.apply().then(() => rows("shallow", "depth")),
    answer: (await agent.send("And now?")).text,
    rerun: await project.call("run_workflow", { inputs: { limit: 4098 } }).then(() => rows("deep wells", "depth")),
  };
  for (let step = 0; step < 50; step++) await project.undo();
  return { ...seen, first: await names() };
}

async function assertWhole(t, page, bytes) {
  const endpoint = await scriptedEndpoint({ turns: [{ text: "Still here." }] });
  t.after(endpoint.close);
  const { manifest, layers, messages, ...seen } = await page.evaluate(readAll, { model: endpoint.model, bytes });
  const { zones, things, WELLS } = contents;
  const all = ["counted", "deep wells", "grid zones", "things", "wells", "zones"];
  assert.deepEqual(seen, {
    zones,
    things,
    wells: [[WELLS, (WELLS * (WELLS + 1)) / 2]],
    counted: [[WELLS], [0]],
    redone: all.filter((name) => name !== "things"),
    undone: all,
    applied: [[1], [2], [3]],
    answer: "Still here.",
    rerun: [[4099], [4100]],
    first: [],
  });
  const named = (list, name) => list.find((layer) => layer.name === name);
  const types = named(layers, "things").fields.map(({ type }) => type);
  assert.deepEqual([types, named(layers, "grid zones").crs], [contents.types, "EPSG:25832"]);
  assert.deepEqual(messages, ["Count the wells in each zone", "Counted.", "Which are shallow?", "Queued."]);
  assert.match(JSON.stringify(endpoint.requests), /Depths are in metres/);

  const style = (name) => JSON.stringify(named(manifest.layers, name).style);
  assert.match(style("zones"), /categorised.*восток.*upper\(zone\)/);
  assert.match(style("wells"), /graduated.*1000.*2000.*"sizing":\{.*"title":"Depth","percent":true/);
  assert.match(style("deep wells"), /heat/);
  assert.deepEqual([manifest.title, named(manifest.layers, "things").group], ["Survey", "Given"]);
  assert.deepEqual(
    manifest.marks.map(({ text, place }) => [text, place]),
    [
      ["Dry in May", { note: [10.5, 50.5] }],
      ["West", { view: [10, 50, 11, 51] }],
    ],
  );
  assert.match(JSON.stringify(manifest.background), /tiles\.example\.org/);
}

test("there is a sample", () => assert.ok(versions.includes("version-1")));

for (const version of versions) {
  const read = (name) => readFileSync(join(stored, version, name));

  test(`${version}: IndexedDB`, async (t) => {
    const page = await blank(t);
    await page.evaluate(fillDatabase, JSON.parse(read("indexeddb.json")));
    await assertWhole(t, page);
  });

  test(`${version}: a saved project`, async (t) => assertWhole(t, await blank(t), [...read("project.alidade")]));

  test(`${version}: a workflow`, async (t) => {
    const run = async (text) => {
      const project = await (await import("alidade")).openProject();
      await project.importFiles([new File(["depth\n4090\n4091\n"], "wells.csv")]);
      await project.call("import_workflow", { text });
      await project.call("run_workflow", {});
      const { rows } = await project.call("query_layer", { layer: "deep wells" });
      return [rows, await (await project.call("export_workflow", {})).files[0].text()];
    };
    const [rows, written] = await (await blank(t)).evaluate(run, read("workflow.json").toString());
    assert.deepEqual(rows, [[4091]]);
    assert.match(written, /Keeps the deep wells.*In metres/s);
  });
}
