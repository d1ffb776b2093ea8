// Real files, through the public API. They and their right answers are in a folder beside the checkout.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { test } from "node:test";
import { openProject } from "alidade";

const folder = new URL("../../../shared/files/", import.meta.url);
const isThere = existsSync(new URL("expected.json", folder));
const entries = isThere ? JSON.parse(readFileSync(new URL("expected.json", folder), "utf8")) : [];
const skip = !isThere && "there is no shared folder beside the checkout";

const fileOf = (entry, end) =>
  new File([readFileSync(new URL(entry.file, folder)).subarray(0, end)], basename(entry.file));

/** What must be said of each file that cannot simply be opened. With `mayOpen`, a note will do. */
const CAUSES = {
  "shp-no-prj-projected.zip": { kind: "needs_crs", says: /\.prj.*not longitude and latitude/ },
  "geojson-projected-no-crs.geojson": { kind: "needs_crs", says: /not longitude and latitude/ },
  "csv-projected-xy.csv": { kind: "needs_crs", says: /not longitude and latitude/ },
  "geojson-swapped.geojson": { kind: "swapped_axes", says: /out of range.*swapped/ },
  "csv-swapped.csv": { kind: "swapped_axes", says: /out of range.*swapped/ },
  "geojson-cut-short.geojson": { kind: "invalid_file", says: /ends early, at line 4/ },
  "not-a-zip.zip": { kind: "unsupported_format", says: /gzip, not a zip/ },
  "kml-network-link-only.kml": { says: /link.*parts\/today\.kml/ },
  "kml-addresses-only.kml": { says: /address/, mayOpen: true },
  "shpjs-noshp.zip": { says: /No \.shp file/, mayOpen: true },
};

async function featuresOf(project, layer) {
  const text = await (await project.exportLayer(layer.id, { format: "geojson" })).text();
  // JSON.parse would round long integers.
  const quoted = text.replace(/"(?:[^"\\]|\\.)*"|-?\d[\d.eE+-]*/g, (token) =>
    /^-?\d{16,}$/.test(token) ? `"${token}"` : token,
  );
  return JSON.parse(quoted).features;
}

const hasVertex = (geometry) => geometry?.geometries?.some(hasVertex) ?? geometry?.coordinates.flat(3).length > 0;

async function checkLayers(project, layers, wantedLayers, tolerance = 0.00002) {
  assert.equal(layers.length, wantedLayers.length);
  for (const wanted of wantedLayers) {
    const layer = wanted.name === null ? layers[0] : layers.find(({ name }) => name === wanted.name);
    assert.ok(layer, `${wanted.name} is not among ${layers.map(({ name }) => name)}`);
    assert.equal(layer.features, wanted.features);
    assert.equal(layer.bbox === null, wanted.bbox === null);
    assert.ok(
      (wanted.bbox ?? []).every((side, at) => Math.abs(side - layer.bbox[at]) <= tolerance),
      `${layer.bbox}`,
    );
    const features = await featuresOf(project, layer);
    if (wanted.bbox)
      assert.equal(features.filter(({ geometry }) => !hasVertex(geometry)).length, wanted.without_geometry ?? 0);
    for (const [values, feature] of [
      [wanted.first, features[0]],
      [wanted.last, features.at(-1)],
    ]) {
      for (const [field, value] of Object.entries(values ?? {})) {
        const found = { id: feature.id, ...feature.properties }[field];
        assert.deepEqual({ [field]: found }, { [field]: value?.$int ?? value });
      }
    }
  }
}

async function checkEntry(project, entry) {
  const files = [fileOf(entry)];
  if (entry.outcome === "reads") {
    return checkLayers(project, (await project.importFiles(files)).layers, entry.layers, entry.tolerance);
  }
  const { kind, says, mayOpen } = CAUSES[files[0].name];
  const result = await project.importFiles(files).catch((error) => error);
  if (mayOpen && !(result instanceof Error)) return assert.match(result.notes.join("\n"), says);
  assert.match(result.message, says);
  assert.equal(result.kind, kind ?? "invalid_file");
  assert.deepEqual(await project.layers(), []);
  if (!entry.after_fix) return;
  const options = kind === "needs_crs" ? { crs: entry.after_fix.fix.match(/EPSG:\d+/)[0] } : { swapAxes: true };
  const { layers } = await project.importFiles(files, options);
  await checkLayers(project, layers, entry.after_fix.layers, entry.tolerance);
}

async function clear(project) {
  if ((await project.layers()).length > 0) await project.undo();
}

test("every real file comes out as stated", { skip }, async (t) => {
  const project = await openProject();
  t.after(() => project.close());
  let passed = 0;
  for (const entry of entries) {
    await t.test(entry.file, () => checkEntry(project, entry).then(() => passed++));
    await clear(project);
  }
  assert.equal(passed, 89);
});

test("a real file that is cut short opens, or is refused and changes nothing", { skip }, async (t) => {
  const refusals = ["invalid_file", "unsupported_format", "needs_crs", "swapped_axes", "ambiguous_dates"];
  const project = await openProject();
  t.after(() => project.close());
  for (const entry of entries) {
    const { size } = fileOf(entry);
    for (const end of [0, 20, 101, size >> 2, size >> 1, size - 9, size - 1]) {
      await project.importFiles([fileOf(entry, end)]).then(
        () => project.undo(),
        (error) =>
          assert.ok(refusals.includes(error.kind), `${entry.file} cut at ${end}: ${error.kind}: ${error.message}`),
      );
      assert.deepEqual(await project.layers(), []);
    }
  }
});
