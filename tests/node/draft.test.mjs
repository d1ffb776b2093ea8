import assert from "node:assert/strict";
import { test } from "node:test";
import {
  algorithm,
  buffer,
  call,
  calls,
  column,
  context,
  DIALECTS,
  features,
  names,
  results,
  scripted,
  toolNames,
} from "../support/project.mjs";

const countWells = algorithm("count_points", { layer: "zones", points: "wells", field: "wells" }, "counted");
const deepWells = algorithm("filter", { layer: "wells", where: "depth > 25" }, "deep");
const deleteDeep = call("delete_features", { layer: "wells", where: "depth > 25" });
const ready = { text: "Ready." };

for (const dialect of DIALECTS) {
  test(`${dialect}: a run leaves a draft, and Apply is one undo step that calls no model`, async (t) => {
    const turns = [
      calls(call("load_skill", { name: "processing" })),
      calls(countWells, deepWells, buffer("deep", "rings")),
      ready,
    ];
    const { project, agent, requests } = await scripted(t, turns, { dialect });
    const before = await project.layers();
    const run = await agent.send("Count the wells, and buffer the deep ones");
    assert.deepEqual(
      [run.status, run.text, run.batch.map((step) => step.safety)],
      ["awaiting_apply", "Ready.", ["write", "write", "write"]],
    );
    assert.deepEqual(await project.layers(), before);
    assert.deepEqual(await agent.apply(), { status: "done", text: "Ready.", batch: [], files: [] });
    assert.deepEqual(await column(project, "counted", "wells"), [3, 1]);
    assert.deepEqual(await column(project, "rings", "name"), ["Cedar", "Dell", "Elm"]);
    assert.equal(requests.length, 3);
    await project.undo();
    assert.deepEqual(await project.layers(), before);
  });
}

test("a skill's rules and tools come only once it is loaded, by name or by a call to its tool", async (t) => {
  const turns = [calls(call("load_skill", { name: "edit" })), calls(deepWells), ready];
  const { agent, requests } = await scripted(t, turns);
  await agent.send("Filter");
  const system = requests[0].messages[0].content;
  assert.match(system, /^- processing: .+$/m);
  assert.doesNotMatch(JSON.stringify(requests[0]), /distance_m|delete_features/);
  assert.ok(
    ["list_layers", "describe_layer", "sample_features"].every((name) => toolNames(requests[0]).includes(name)),
  );
  assert.ok(toolNames(requests[1]).includes("delete_features") && !toolNames(requests[1]).includes("run_algorithm"));
  const queued = results(requests[2]).at(-1);
  assert.deepEqual([queued.status, queued.receipt.rows_in, queued.receipt.rows_out], ["queued", 5, 3]);
  assert.match(queued.rules, /distance_m/);
  assert.ok(toolNames(requests[2]).includes("run_algorithm"));
});

test("each request extends the one before, whatever the person does between them", async (t) => {
  const { project, agent, requests } = await scripted(t, [
    calls(deepWells),
    ready,
    calls(buffer("deep", "rings")),
    ready,
  ]);
  await agent.send("Filter");
  await agent.apply();
  await project.call("rename_layer", { layer: "zones", name: "districts" });
  await agent.send("Buffer", { mode: "auto" });
  for (const at of [2, 3]) {
    const [earlier, later] = [requests[at - 1], requests[at]];
    assert.deepEqual(
      [later.tools, later.messages.slice(0, earlier.messages.length)],
      [earlier.tools, earlier.messages],
    );
  }
  assert.match(context(requests[2]).person_just_did.join(), /districts/);
});

test("a bad call is answered with its fault, queues nothing, and a repeat is told to change course", async (t) => {
  const bad = algorithm("buffer", { layer: "wells", distance_m: "far" }, "rings");
  const cut = { calls: [{ name: "delete_features", args: '{"layer": "wells", "where": "depth > 2' }], cut: true };
  const { agent, requests } = await scripted(t, [calls(bad), calls(bad), cut, ready]);
  assert.deepEqual((await agent.send("Buffer")).batch, []);
  const [first, second, third] = results(requests[3]);
  assert.match(first.error, /"distance_m" must be of type number/);
  assert.deepEqual([first.note, third.status], [undefined, "error"]);
  assert.match(second.note, /change course/);
});

test("reads see the draft, and the model can withdraw a step", async (t) => {
  const query = call("query_layer", { layer: "deep", select: ["sum(depth) AS total"] });
  const withdraw = (request) => calls(call("withdraw_step", { step: results(request)[0].step }));
  const { agent, requests } = await scripted(t, [
    calls(deepWells, buffer("deep", "rings"), countWells, query),
    withdraw,
    ready,
  ]);
  const run = await agent.send("Work");
  assert.deepEqual(results(requests[1])[3].rows, [[120]]);
  assert.deepEqual(
    run.batch.map((step) => step.args.output),
    ["counted"],
  );
});

test("Discard changes nothing, and the model hears of it", async (t) => {
  const { project, agent, requests } = await scripted(t, [calls(deepWells), ready, ready]);
  await agent.send("Filter");
  assert.deepEqual([(await agent.discard()).status, await names(project)], ["done", ["zones", "wells"]]);
  await assert.rejects(agent.apply(), { kind: "nothing_to_apply" });
  await agent.send("Well?");
  assert.match(context(requests[2]).person_just_did.join(), /Discarded/);
});

test("steps are rejected with their dependants, and accepted with their prerequisites", async (t) => {
  const three = calls(deepWells, buffer("deep", "rings"), countWells);
  const { project, agent } = await scripted(t, [three, ready, calls(deepWells, buffer("deep", "rings")), ready]);
  const first = await agent.send("Work");
  assert.deepEqual((await agent.reject(first.batch[0].id)).batch, [first.batch[2]]);
  const second = await agent.send("Again");
  const rest = await agent.apply({ only: [second.batch[2].id] });
  assert.deepEqual([rest.status, rest.batch], ["awaiting_apply", [first.batch[2]]]);
  assert.deepEqual(await names(project), ["zones", "wells", "deep", "rings"]);
});

test("the person's unrelated edits carry over, a renamed input too", async (t) => {
  const { project, agent } = await scripted(t, [
    calls(deepWells, call("export_layer", { layer: "wells", file_name: "w.csv" })),
    ready,
  ]);
  await agent.send("Filter");
  await project.call("delete_features", { layer: "zones", where: "zone = 'east'" });
  await project.call("rename_layer", { layer: "wells", name: "bores" });
  const run = await agent.apply();
  assert.deepEqual([run.status, run.files.map((file) => file.name)], ["done", ["w.csv"]]);
  assert.deepEqual(
    (await project.layers()).map((layer) => [layer.name, layer.features]),
    [
      ["zones", 1],
      ["bores", 5],
      ["deep", 3],
    ],
  );
});

test("a step whose layer was renamed is still verified without the model", async (t) => {
  const { project, agent, requests } = await scripted(t, [
    calls(deleteDeep, call("style_layer", { layer: "wells", size: 9 })),
    ready,
  ]);
  const { batch } = await agent.send("Delete");
  await project.call("rename_layer", { layer: "wells", name: "bores" });
  assert.deepEqual([(await agent.apply({ confirm: [batch[0].id] })).status, requests.length], ["done", 2]);
});

test("a step whose input changed is computed and shown again, never applied on old data", async (t) => {
  const { project, agent, requests } = await scripted(t, [calls(deepWells, buffer("deep", "rings")), ready]);
  await agent.send("Work");
  await project.call("delete_features", { layer: "wells", where: "name = 'Dell'" });
  assert.deepEqual(
    (await agent.current()).batch.map((step) => step.state),
    ["stale", "stale"],
  );
  const again = await agent.apply();
  assert.deepEqual([again.status, again.batch.map((step) => step.state)], ["awaiting_apply", ["ready", "ready"]]);
  assert.deepEqual(await names(project), ["zones", "wells"]);
  await agent.apply();
  assert.deepEqual([await column(project, "rings", "name"), requests.length], [["Cedar", "Elm"], 2]);
});

test("a step whose input was removed blocks Apply until it is rejected or the input is back", async (t) => {
  const { project, agent } = await scripted(t, [calls(buffer("zones", "belt"), deepWells), ready]);
  await agent.send("Work");
  await project.call("remove_layer", { layer: "wells" });
  const run = await agent.apply();
  assert.deepEqual(
    [run.status, run.error.kind, run.batch.length, await names(project)],
    ["failed", "unknown_layer", 2, ["zones"]],
  );
  await project.undo();
  assert.equal((await agent.apply()).status, "done");
  assert.deepEqual(await names(project), ["zones", "wells", "belt", "deep"]);
});

test("a name that the person took meanwhile is not overwritten", async (t) => {
  const { project, agent } = await scripted(t, [calls(deepWells, buffer("deep", "rings")), ready]);
  await agent.send("Work");
  await project.call("rename_layer", { layer: "zones", name: "deep" });
  assert.equal((await agent.apply()).status, "awaiting_apply");
  await agent.apply();
  assert.deepEqual(
    [await names(project), (await features(project, "rings")).length],
    [["deep", "wells", "deep 2", "rings"], 3],
  );
});

test("a destructive step needs its own confirmation", async (t) => {
  const overwrite = call("run_algorithm", { ...buffer("zones", "zones").args, replace: true });
  const { project, agent } = await scripted(t, [calls(deleteDeep, overwrite), ready]);
  const { batch } = await agent.send("Delete");
  assert.deepEqual(
    batch.map((step) => step.safety),
    ["destructive", "destructive"],
  );
  await assert.rejects(agent.apply({ confirm: [batch[0].id] }), { kind: "needs_confirmation" });
  assert.equal((await features(project, "wells")).length, 5);
  await agent.apply({ confirm: batch.map((step) => step.id) });
  assert.deepEqual(await column(project, "wells", "name"), ["Ash", "Birch"]);
});

test("Auto applies a sound batch, with its files", async (t) => {
  const { project, agent } = await scripted(t, [
    calls(deepWells, call("export_layer", { layer: "deep", file_name: "deep.geojson" })),
    ready,
  ]);
  const run = await agent.send("Work", { mode: "auto" });
  assert.deepEqual([run.status, await names(project)], ["done", ["zones", "wells", "deep"]]);
  assert.equal(JSON.parse(await run.files[0].text()).features.length, 3);
});

for (const [what, turns, status] of [
  ["a destructive step", [calls(deepWells, deleteDeep), ready], "awaiting_apply"],
  ["an unknown call", [calls(deepWells, call("drop_table")), ready], "awaiting_apply"],
  ["a failed run", [calls(deepWells), { status: 401, body: { error: { message: "Bad key" } } }], "failed"],
]) {
  test(`Auto leaves a batch with ${what} to the person`, async (t) => {
    const { project, agent } = await scripted(t, turns);
    const run = await agent.send("Work", { mode: "auto" });
    assert.deepEqual(
      [run.status, run.batch[0].args.output, await names(project)],
      [status, "deep", ["zones", "wells"]],
    );
  });
}

test("Plan offers reading tools only, and refuses any other", async (t) => {
  const plan = { text: "1. Filter the wells." };
  const { agent, requests } = await scripted(t, [calls(deepWells, deleteDeep, call("list_layers")), plan]);
  const run = await agent.send("How would you?", { mode: "plan" });
  assert.deepEqual([run.status, run.text, run.batch], ["done", plan.text, []]);
  assert.deepEqual(
    results(requests[1]).map((result) => result.status === "error"),
    [true, true, false],
  );
  assert.ok(!toolNames(requests[1]).some((name) => /run_algorithm|delete|request_apply/.test(name)));
  assert.match(context(requests[0]).mode, /numbered plan/);
});
