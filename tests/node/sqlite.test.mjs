// The SQLite that a worker loads. The native tests link another, and cover what is done with it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { openProject } from "alidade";
import { call, calls, names, results, scripted } from "../support/project.mjs";

const wells = `{"type":"FeatureCollection","features":[
{"type":"Feature","properties":{"owner":"Zoë \\u0000 😀","serial":-9007199254740993,"depth":0.30000000000000004,"dug":"1999-12-31","open":true},"geometry":{"type":"Point","coordinates":[-1.5,52.25,7]}},
{"type":"Feature","properties":{"owner":"","serial":9223372036854775807,"depth":null,"dug":null,"open":false},"geometry":null}]}`;

async function withWells(t) {
  const project = await openProject();
  t.after(() => project.close());
  await project.importFiles([new File([wells], "wells.geojson")]);
  const rows = async (name) => (await project.exportLayer(name, { format: "ndjson" })).text();
  return { project, rows };
}

test("every kind of value crosses to SQLite and back unchanged", async (t) => {
  const { project, rows } = await withWells(t);
  const sql = "SELECT owner || '' AS owner, serial + 0 AS serial, depth * 1 AS depth, dug, open, geometry FROM wells";
  await project.call("run_sql", { sql, output: "copy" });
  assert.equal(await rows("copy"), await rows("wells"));
  await project.importFiles([new File([await project.exportLayer("wells", { format: "gpkg" })], "again.gpkg")]);
  assert.equal(await rows("wells 2"), await rows("wells"));
});

test("rows cross in several batches, and a spatial join in another CRS is indexed", async (t) => {
  const { project } = await withWells(t);
  const many = `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 20000)
    SELECT i, repeat('x', 200) || i AS long, ST_Point(i * 10, 300000, 27700) AS geometry FROM n`;
  await project.call("run_sql", { sql: many, output: "many" });
  const sql = `SELECT count(*), count(DISTINCT a.long), median(b.i) FROM many a JOIN many b ON ST_Intersects(a.geometry, b.geometry)`;
  assert.deepEqual((await project.call("run_sql", { sql })).rows, [[20000, 20000, 10000.5]]);
});

test("a failure in our function or in SQLite leaves the worker usable", async (t) => {
  const { project } = await withWells(t);
  const query = (sql) => project.call("run_sql", { sql });
  await assert.rejects(query("SELECT owner REGEXP '(' FROM wells"), { kind: "invalid_expression" });
  await assert.rejects(query("SELECT 1 FROM wells WHERE count(*) > 1"), /misuse of aggregate/);
  const file = new Uint8Array(await (await project.exportLayer("wells", { format: "gpkg" })).arrayBuffer());
  await assert.rejects(project.importFiles([new File([file.slice().fill(0xaa, 100, 4096)], "bad.gpkg")]), /damaged/);
  // As in a file that was left in write-ahead mode.
  await project.importFiles([new File([file.fill(2, 18, 20)], "logged.gpkg")]);
  assert.deepEqual((await query(`SELECT count(*) FROM "wells 2"`)).rows, [[2]]);
});

test("the agent's query reads the draft, and only its layer waits for Apply", async (t) => {
  const make = call("run_sql", { sql: "SELECT * FROM wells LIMIT 1", output: "first" });
  const read = call("run_sql", { sql: "SELECT count(*) AS found FROM first" });
  const { project, endpoint } = await scripted(t, [calls(make), calls(read), { text: "Queued." }]);
  const { batch } = await project.agent.send("Take one");
  assert.equal(batch.length, 1);
  assert.match(JSON.stringify(results(endpoint.requests.at(-1)).at(-1)), /rows\\?":\[\[1\]\]/);
  assert.ok(!(await names(project)).includes("first"));
});

test("in Plan mode a query runs, but makes no layer", async (t) => {
  const sql = "SELECT count(*) FROM wells";
  const turns = [calls(call("run_sql", { sql }), call("run_sql", { sql, output: "counted" })), { text: "1. Count." }];
  const { project, endpoint } = await scripted(t, turns);
  const { batch } = await project.agent.send("Count", { mode: "plan" });
  const [read, write] = results(endpoint.requests.at(-1)).map((result) => JSON.stringify(result));
  assert.deepEqual([batch, /total_rows/.test(read), /Plan mode/.test(write)], [[], true, true]);
});
