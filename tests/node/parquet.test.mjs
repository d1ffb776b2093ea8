// Parquet and GeoParquet, with pyarrow as the writer of what is read and the reader of what is written.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { fileURLToPath } from "node:url";
import { openProject } from "alidade";
import { geojson, square } from "../support/project.mjs";

const script = fileURLToPath(new URL("../support/parquet.py", import.meta.url));
const python = (...args) => JSON.parse(execFileSync("python3", [script, ...args], { maxBuffer: 1e8 }));
const skip = spawnSync("python3", ["-c", "import pyarrow"]).status !== 0 && "pyarrow is not installed";

let project;
before(async () => (project = await openProject()));
after(() => project.close());

async function open(file, options) {
  const { layers, notes } = await project.importFiles([file], options);
  const exported = await project.exportLayer(layers[0].id, { format: "geojson" });
  const { features } = JSON.parse(await exported.text());
  const types = Object.fromEntries(layers[0].fields.map(({ name, type }) => [name, type]));
  const rows = features.map((feature) => feature.properties);
  return { ...layers[0], types, rows, shapes: features.map((feature) => feature.geometry), notes: notes.join("\n") };
}

async function asParquet(layer, options) {
  return new Uint8Array(
    await (await project.exportLayer(layer.id, { format: "geoparquet", ...options })).arrayBuffer(),
  );
}

describe("against pyarrow", { skip }, () => {
  const folder = mkdtempSync(join(tmpdir(), "alidade-parquet-"));
  const sample = (name) => new File([readFileSync(join(folder, `${name}.parquet`))], `${name}.parquet`);
  before(() => python("write", folder));
  after(() => rmSync(folder, { recursive: true }));

  test("each type keeps its value, or says what it lost", async () => {
    const { types, rows, notes, crs } = await open(sample("types"));
    assert.deepEqual(Object.fromEntries(Object.entries(types).map(([name, type]) => [name, [type, rows[0][name]]])), {
      flag: ["boolean", true],
      tiny: ["int32", -5],
      small: ["int64", 7],
      long: ["int64", 2 ** 53],
      u32: ["int64", 4294967295],
      u64: ["text", "18446744073709551615"],
      single: ["float", 0.1],
      code: ["text", "007"],
      empty: ["text", ""],
      price: ["float", -12.5],
      count: ["int64", 123],
      exact: ["text", "-1234567890123456789.012345678"],
      day: ["date", "1969-12-31"],
      ms: ["timestamp", "2024-02-29T12:00:00.123"],
      us: ["timestamp", "2024-02-29T12:00:00.123Z"],
      ns: ["timestamp", "2024-02-29T12:00:00.123456"],
      clock: ["text", "01:02:03"],
      uuid: ["text", "f24f9b64-81fa-49d1-b74e-8c09a6e31c56"],
      blob: ["text", "00FF"],
      json: ["json", { a: [1] }],
      list: ["json", [[1, null], [], null]],
      struct: ["json", { day: "2024-01-02", tags: ["a"] }],
      map: ["json", { 1: "one", 2: null }],
    });
    assert.deepEqual([crs, new Set(Object.values(rows[1]))], [null, new Set([null])]);
    assert.match(await (await project.exportLayer("types", { format: "csv" })).text(), /,9007199254740993,/);
    for (const said of [/"ns" were cut/, /"blob" became hex/, /"exact" is text/]) assert.match(notes, said);
    const old = await open(sample("int96"));
    assert.deepEqual(old.rows, [{ at: "2024-02-29T12:00:00.123" }, { at: "1500-01-01T06:00:00" }]);
  });

  test("every codec, page version and encoding gives the same rows", async () => {
    const row = (_, n) => ({ n, name: n % 5 ? `row ${n % 7}` : null, list: Array(n % 3).fill(n) });
    const names = readdirSync(folder).filter((name) => name.startsWith("many-"));
    assert.equal(names.length, 13);
    for (const name of names) {
      assert.deepEqual(
        (await open(sample(name.replace(".parquet", "")))).rows,
        Array.from({ length: 3000 }, row),
        name,
      );
    }
    assert.deepEqual((await open(sample("no-rows"))).types, { n: "int64", name: "text", list: "json" });
  });

  test("the GeoArrow encodings give their geometry", async () => {
    const ring = JSON.parse("[[0,0,9],[4,0,9],[4,4,9],[0,0,9]]");
    const lines = { Point: ring[1], LineString: ring, MultiPoint: ring, MultiLineString: [ring] };
    for (const [type, coordinates] of Object.entries({ ...lines, Polygon: [ring], MultiPolygon: [[ring]] })) {
      assert.deepEqual((await open(sample(type.toLowerCase()))).shapes, [{ type, coordinates }, null]);
    }
  });

  test("geometry is found by its metadata, its type or its name", async () => {
    const at = { type: "Point", coordinates: [3, 4] };
    const two = await open(sample("two-geometries"));
    assert.deepEqual([two.shapes, two.rows], [[at], [{ centre: "POINT (1 2)" }]]);
    assert.match(two.notes, /"centre" became WKT/);
    assert.deepEqual((await open(sample("undeclared"))).shapes, [null, at]);
    assert.deepEqual((await open(sample("lon-lat"))).shapes, [at]);
    assert.equal((await open(sample("own-type"))).crs, "EPSG:28992");
    await assert.rejects(open(sample("unknown-crs")), { kind: "needs_crs" });
  });

  test("pyarrow reads the same rows, types and CRS", async () => {
    const first = { name: "Zoë", n: -3, big: 2 ** 40, share: 0.5, on: true, day: "2024-02-29", tags: ["a"] };
    const times = { at: "2024-02-29T12:00:00.000001+01:00", wall: "2024-02-29T12:00:00" };
    const features = [
      { properties: { ...first, ...times }, geometry: { type: "Point", coordinates: [1, 2] } },
      { properties: { name: "" }, geometry: null },
    ];
    const layer = await open(geojson("written", features));
    const read = async (options) => {
      writeFileSync(join(folder, "out"), await asParquet(layer, options));
      return python("read", join(folder, "out"));
    };
    const { types, rows, geo } = await read();
    assert.deepEqual(types, {
      name: "string",
      n: "int32",
      big: "int64",
      share: "double",
      on: "bool",
      day: "date32[day]",
      tags: "extension<arrow.json>",
      at: "timestamp[us, tz=UTC]",
      wall: "timestamp[us]",
      geometry: "binary",
    });
    const geometry = "0101000000000000000000f03f0000000000000040";
    assert.deepEqual(rows[0], { ...first, ...times, tags: '["a"]', at: "2024-02-29T11:00:00.000001+00:00", geometry });
    assert.deepEqual(new Set(Object.values(rows[1])), new Set(["", null]));
    assert.deepEqual(geo.columns.geometry, { encoding: "WKB", geometry_types: ["Point"], bbox: [1, 2, 1, 2] });
    assert.deepEqual((await read({ crs: "EPSG:32631" })).geo.columns.geometry.crs.id, {
      authority: "EPSG",
      code: 32631,
    });
  });
});

/** Seeded, from 0 up to `limit`. */
function dice(seed) {
  return (limit) => (seed = (seed * 48271) % 2147483647) % limit;
}

function randomLayer(below, rows) {
  const makers = {
    flag: () => below(2) === 0,
    small: () => below(1000) - 500,
    big: () => below(2 ** 30) * 2 ** 20,
    share: () => below(1e9) / 7 + 0.1,
    text: () => ["", "a", "Zoë", "😀", "007", "\n"][below(6)].repeat(1 + below(2)),
    day: () => `19${10 + below(90)}-02-1${below(10)}`,
    at: () => `2024-01-01T1${below(10)}:00:00.00000${1 + below(9)}Z`,
    nested: () => ({ k: [below(5), null] }),
  };
  const feature = () => ({
    properties: Object.fromEntries(Object.entries(makers).map(([name, make]) => [name, below(5) ? make() : null])),
    geometry: [null, square(below(90) / 7, below(80), 1), { type: "Point", coordinates: [below(9) / 7, 2, 3] }][
      below(3)
    ],
  });
  return geojson("random", Array.from({ length: rows }, feature));
}

test("a random layer comes back the same", async () => {
  const below = dice(1);
  for (const [rows, crs] of [[1], [2], [17, "EPSG:3035"], [200], [5000]]) {
    const layer = await open(randomLayer(below, rows));
    const again = await open(new File([await asParquet(layer, { crs })], "again.parquet"));
    assert.deepEqual([again.types, again.rows, again.crs], [layer.types, layer.rows, crs ?? layer.crs]);
    if (!crs) assert.deepEqual(again.shapes, layer.shapes);
  }
});

test("a damaged file is refused with a reason, or read", async () => {
  const below = dice(2);
  const bytes = await asParquet(await open(randomLayer(below, 30)));
  const attempt = (damaged) => project.importFiles([new File([damaged], "damaged.parquet")]);
  for (let end = 5; end < bytes.length; end += 211) {
    await assert.rejects(attempt(bytes.subarray(0, end)), { kind: "invalid_file", message: /cut short/ });
  }
  const kinds = new Set();
  for (let round = 0; round < 300; round++) {
    await attempt(bytes.with(5 + below(bytes.length - 9), below(256))).catch((error) => kinds.add(error.kind));
  }
  const reasons = ["invalid_file", "too_large", "needs_crs", "swapped_axes"];
  assert.deepEqual([kinds.has("invalid_file"), [...kinds].filter((kind) => !reasons.includes(kind))], [true, []]);
});
