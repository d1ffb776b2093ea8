import assert from "node:assert/strict";
import { test } from "node:test";
import { openProject } from "alidade";
import { scriptedEndpoint } from "../support/endpoint.mjs";

const wells = `{"type":"FeatureCollection","features":[
  {"type":"Feature","id":"a","properties":{"owner":"Quillfeather","depth":12.0,"serial":9007199254740993,"dug":"1999-12-31","note":"2020-01-01"},
   "geometry":{"type":"Point","coordinates":[-1.5,52.25,7]}},
  {"type":"Feature","id":"b","properties":{"owner":"Zoë \\u0000 😀","depth":30.0,"serial":1,"dug":null,"note":"dry"},
   "geometry":{"type":"Point","coordinates":[-1.25,52.5,8]}}]}`;

async function setUp(t, { turns, ...options } = {}) {
  const endpoint = turns && (await scriptedEndpoint({ turns }));
  const project = await openProject({ model: endpoint?.model, ...options });
  t.after(() => Promise.all([project.close(), endpoint?.close()]));
  await project.importFiles([new File([wells], "wells.geojson")]);
  return {
    project,
    endpoint,
    run: (code, outputs) => project.call("run_script", { code, intent: "Try something.", outputs }),
    names: async () => (await project.layers()).map(({ name }) => name),
    layer: async (name) => (await project.layers()).find((layer) => layer.name === name),
    text: async (name) => (await project.exportLayer(name, { format: "geojson" })).text(),
  };
}

const script = (code, outputs) => ({
  calls: [{ name: "run_script", args: { code, intent: "Copy the wells.", outputs } }],
});
const confirmAll = ({ batch }) => ({ confirm: batch.map(({ id }) => id) });
const lastResult = (endpoint) => endpoint.requests.at(-1).messages.findLast(({ role }) => role === "tool").content;

test("a script runs only once it is confirmed, and later steps can use its outputs", async (t) => {
  const code = `writeLayer("copy", readLayer("wells")); writeFile("a/b.md", "# Wells")`;
  const args = { algorithm: "buffer", params: { layer: "copy", distance_m: 10 }, output: "zones" };
  const turns = [script(code, ["copy"]), { calls: [{ name: "run_algorithm", args }] }, { text: "Queued." }];
  const { project, endpoint, names } = await setUp(t, { turns });
  const queued = await project.agent.send("Copy and buffer", { mode: "auto" });
  const [step] = queued.batch;
  assert.deepEqual(
    [queued.status, step.safety, step.state, step.args.code],
    ["awaiting_apply", "destructive", "waiting", code],
  );
  assert.equal(step.summary, "Run a script: Copy the wells");
  await assert.rejects(project.agent.apply());
  assert.deepEqual(await names(), ["wells"]);

  const { status, files } = await project.agent.apply({ confirm: [step.id] });
  assert.deepEqual([status, await names(), endpoint.requests.length], ["done", ["wells", "copy", "zones"], 3]);
  assert.deepEqual([files[0].name, await files[0].text()], ["a_b.md", "# Wells"]);
  await project.undo();
  assert.deepEqual(await names(), ["wells"]);
});

test("it is compiled when queued, and none of it runs", async (t) => {
  const turns = [script("const a = 1;\nconst b = (;\nconst c = 3;"), { text: "Sorry." }];
  const { project, endpoint, run } = await setUp(t, { turns });
  assert.deepEqual((await project.agent.send("Go")).batch, []);
  assert.match(lastResult(endpoint), /does not compile\. Line 2: SyntaxError/);

  endpoint.push(script("}); for (;;); (function () {"), { text: "Queued." });
  assert.equal((await project.agent.send("Again")).status, "awaiting_apply");
  await assert.rejects(run("if (true) {"), { kind: "script_syntax", message: /Line 1:/ });
  await assert.rejects(project.call("run_script", { code: "1", intent: " " }), {
    kind: "invalid_arguments",
    message: /intent/,
  });
});

test("there is no way to the network, the page or storage, and nothing is left from an earlier script", async (t) => {
  const { run } = await setUp(t);
  await run("globalThis.left = 1; Array.prototype.map = null");
  const absent =
    "left fetch XMLHttpRequest WebSocket document window self localStorage indexedDB process require std os WebAssembly";
  const { result } = await run(`const outer = readLayer.constructor("return this")();
    return [outer === globalThis, ...${JSON.stringify(absent.split(" "))}.filter((name) => name in outer).map(String)]`);
  assert.deepEqual(result, [true]);
  await assert.rejects(run(`await import("node:fs")`), { kind: "script_failed", message: /could not load module/ });
});

test("features come back from a script as they went in", async (t) => {
  const { run, layer, text } = await setUp(t);
  await run(`writeLayer("copy", readLayer("wells")); writeLayer("first", readLayer("wells").slice(0, 1));
    writeLayer("last", { type: "FeatureCollection", features: readLayer("wells").slice(1) })`);
  assert.equal(await text("copy"), await text("wells"));
  assert.match(await text("copy"), /9007199254740993/);
  const types = async (name) => (await layer(name)).fields.map(({ type }) => type);
  for (const name of ["first", "last"]) assert.deepEqual(await types(name), await types("wells"));
});

test("a layer goes through in pages, and can be overwritten as it is read", async (t) => {
  const { run, layer } = await setUp(t);
  const rows = 3000;
  await run(`writeLayer("big", (function* () {
    for (let n = 1; n <= ${rows}; n++) yield { properties: { n }, geometry: { type: "Point", coordinates: [n / 100, 0] } };
  })())`);
  const { result } = await run(
    `let sum = 0;
    writeLayer("big", (function* () { for (const f of eachFeature("big")) { sum += f.properties.n; if (f.properties.n % 2) yield f; } })());
    return sum`,
    ["big"],
  );
  assert.deepEqual([result, (await layer("big")).features], [(rows * (rows + 1)) / 2, rows / 2]);
});

test("coordinates are WGS84 unless another CRS is named, and an overwritten layer keeps its own", async (t) => {
  const { run, layer } = await setUp(t);
  const point = (x, y) => `[{ geometry: { type: "Point", coordinates: [${x}, ${y}] } }]`;
  await assert.rejects(run(`writeLayer("utm", ${point(500000, 0)})`), { message: /third argument is { crs }/ });
  // The origin of UTM zone 31 is on the equator at 3 degrees east.
  await run(`writeLayer("utm", ${point(500000, 0)}, { crs: "EPSG:32631" })`);
  const { result } = await run(
    `writeLayer("utm", readLayer("utm"));
    return [undefined, { crs: "EPSG:32631" }].map((options) => readLayer("utm", options)[0].geometry.coordinates[0])`,
    ["utm"],
  );
  assert.ok(Math.abs(result[0] - 3) < 1e-9 && Math.abs(result[1] - 500000) < 1e-3, String(result));
  assert.equal((await layer("utm")).crs, "EPSG:32631");
});

test("algorithms can be chained, and leave only the named results", async (t) => {
  const { run, names, layer } = await setUp(t);
  const { result } = await run(`const zones = runAlgorithm("buffer", { layer: "wells", distance_m: 100 });
    runAlgorithm("count_points", { layer: zones, points: "wells", field: "n" }, "counted");
    writeLayer("table", readLayer("counted").map(({ properties: { n } }) => ({ properties: { n } })));
    return [listLayers().map((layer) => layer.name), readLayer("table").map((row) => row.properties.n)]`);
  assert.deepEqual(result, [
    ["wells", "counted", "table"],
    [1, 1],
  ]);
  assert.deepEqual([await names(), (await layer("table")).crs], [result[0], null]);
  await assert.rejects(run(`\nrunAlgorithm("bufer", {})`), { message: /line 2.*no algorithm "bufer".*buffer/ });
});

test("a script that finds its layers as it goes gives its results once", async (t) => {
  const { project, run } = await setUp(t);
  await project.importFiles(["one", "two", "three"].map((name, n) => new File([`n,m\n${n},0\n`], `${name}.csv`)));
  const { rows, result } = await run(`console.log("start", new Map([["a", NaN]]));
    return listLayers().map(({ name }) => readLayer(name).length)`);
  assert.deepEqual([rows, result], [[['start {"a":"NaN"}']], [2, 1, 1, 1]]);
});

test("a script that fails, overreaches or falls short changes nothing", async (t) => {
  const { run, names, layer } = await setUp(t);
  await assert.rejects(run(`writeLayer("new", []);\nconsole.log("so far");\nnull.x`), {
    kind: "script_failed",
    message: /line 3.*TypeError.*so far/,
  });
  await assert.rejects(run(`writeLayer(" WELLS", [])`), {
    message: /overwrites only the layers that are named in "outputs"/,
  });
  await assert.rejects(run(`runAlgorithm("buffer", { layer: "wells", distance_m: 1 }, "wells")`), {
    message: /overwrites only/,
  });
  await assert.rejects(run(`writeLayer("new", [])`, ["other"]), { message: /did not write "other"/ });
  await assert.rejects(run(`writeLayer("new", [{ a: 1 }])`), { message: /Item 1 is not a feature/ });
  await assert.rejects(run(`writeLayer("new", [{ geometry: { type: "Point", coordinates: [500, 95] } }])`), {
    kind: "script_failed",
  });
  await assert.rejects(run(`await new Promise(() => {})`), { message: /never happen/ });
  assert.deepEqual([await names(), (await layer("wells")).features], [["wells"], 2]);
});

test("a runaway is ended, whatever it catches", async (t) => {
  const { run, names } = await setUp(t);
  for (const [kind, code] of [
    ["script_budget", "for (;;) try { for (;;); } catch {}"],
    ["script_budget", "for (let n = 0; ; n++) try { writeFile(`${n}.txt`, '') } catch {}"],
    ["script_memory", "const all = []; for (;;) try { all.push({ all }) } catch {}"],
    [
      "script_memory",
      "const all = []; try { for (;;) all.push(new Uint8Array(1e7)) } catch { all.length = 0 } writeLayer('new', [])",
    ],
    ["script_memory", "new ArrayBuffer(2 ** 31 - 1)"],
    ["script_stack", "const down = () => down() + 1; down()"],
    ["script_stack", "const down = () => [1].map(down); down()"],
    ["script_stack", "JSON.parse('['.repeat(1e6))"],
    ["script_stack", "let nest = []; for (let n = 0; n < 1e5; n++) nest = [nest]; return nest"],
  ]) {
    await assert.rejects(run(code), { kind }, code);
  }
  assert.equal((await run("const down = (n) => (n ? down(n - 1) + 1 : 0); return down(800)")).result, 800);
  assert.deepEqual(await names(), ["wells"]);
});

test("Stop ends a script", async (t) => {
  const { project, run } = await setUp(t);
  const args = { code: "for (;;) 'a'.repeat(1e7).toUpperCase()", intent: "Waste time." };
  await assert.rejects(project.call("run_script", args, { signal: AbortSignal.timeout(500) }));
  assert.equal((await run("return 1")).result, 1);
});

test("with values off, nothing that a script says or names reaches the model", async (t) => {
  const { project, endpoint } = await setUp(t, { turns: [], sendValues: false });
  for (const leak of [
    "console.log(owner); return owner",
    "console.log(owner); throw Object.assign(new Error(owner), { name: owner })",
    "eval(owner)",
    "readLayer(owner)",
    "writeLayer(owner, [])",
    "writeLayer('keys', [{ properties: { [owner]: 1 } }])",
    "writeFile(owner, '')",
    "runAlgorithm('count_points', { layer: runAlgorithm('buffer', { layer: 'wells', distance_m: 9 }), points: 'wells', field: owner }, 'n')",
  ]) {
    const first = script(`const { owner } = readLayer("wells")[0].properties; ${leak}`);
    endpoint.push(first, { calls: [{ name: "request_apply", args: {} }] }, { text: "Seen." });
    const { status, error } = await project.agent.apply(confirmAll(await project.agent.send("Go")));
    assert.equal(status, leak.endsWith("return owner") ? "done" : "failed", leak);
    if (status === "done") continue;
    assert.match(error.message, /Quillfeather/);
    await project.agent.discard();
    assert.equal((await project.agent.send("What happened?")).text, "Seen.");
  }
  assert.doesNotMatch(JSON.stringify([endpoint.requests, await project.layers()]), /Quillfeather/);
});
