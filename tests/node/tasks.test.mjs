// Replays the calls with which a model passed each task, and checks that the grader tells right from wrong.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { root } from "../../web/scripts/support/paths.mjs";
import { attempt, tasksIn } from "../evaluations/attempt.mjs";
import { grade } from "../evaluations/grade.mjs";
import { scriptedEndpoint } from "../support/endpoint.mjs";

const evaluations = join(root, "tests", "evaluations");
const json = (...path) => JSON.parse(readFileSync(join(evaluations, ...path), "utf8"));
const leeway = json("leeway.json");
const own = tasksIn(join(evaluations, "tasks"));
const outside = join(root, "..", "shared", "tasks");

async function replay(t, task) {
  const endpoint = await scriptedEndpoint({ turns: json("passing", `${task.name}.json`) });
  t.after(() => endpoint.close());
  const run = await attempt(task, endpoint.model);
  assert.deepEqual([run.status, endpoint.refusals], ["done", []]);
  assert.deepEqual(await grade(task, run, leeway[task.name]), []);
}

test("the project's ten tasks, two of which have no answer", async (t) => {
  assert.deepEqual([own.length, own.filter((task) => task.lacks).length], [10, 2]);
  for (const task of own.filter((task) => !task.lacks)) await t.test(task.name, (t) => replay(t, task));
});

test("the twelve outside tasks", { skip: !existsSync(outside) && "../shared/tasks is not there" }, async (t) => {
  const tasks = tasksIn(outside);
  assert.equal(tasks.length, 12);
  for (const task of tasks) await t.test(task.name, (t) => replay(t, task));
});

const named = (name) => own.find((task) => task.name === name);
const delivering = (...files) => ({ status: "done", said: "", files: new Map(files.map((file) => [file.name, file])) });

test("the grader passes each reference, and names what is wrong with a spoiled one", async () => {
  for (const task of own.filter((task) => !task.lacks)) {
    assert.deepEqual(await grade(task, delivering(...task.expected), leeway[task.name]), []);
    assert.match((await grade(task, delivering()))[0], /not delivered/);
  }
  const reversed = (text) => text.replace(/\n(.*)/s, (_, rows) => `\n${rows.trim().split("\n").reverse().join("\n")}`);
  const spoilings = [
    ["density-by-district", (text) => text.replaceAll(/^0/gm, ""), /code is 1, not "01"/],
    ["density-by-district", reversed, /code is "07"/],
    ["pupils-by-catchment", (text) => text.replace("1373.", "1390."), /children is 1390/],
    ["hydrant-changes", (text) => text.replace("HY-3,removed\n", ""), /7 rows, not 8/],
    ["hydrant-changes", (text) => text.replace("change\n", "status\n"), /no column change/],
    ["routes-from-gps-log", (text) => text.replaceAll(" 69.", " 68."), /m away/],
    ["top-incident-kinds", (text) => text.replace(/"count": \d+/, '"count": 1'), /it holds/],
  ];
  for (const [name, spoil, fault] of spoilings) {
    const [file] = named(name).expected;
    const spoiled = new File([spoil(await file.text())], file.name);
    assert.match(String(await grade(named(name), delivering(spoiled), leeway[name])), fault);
  }
});

test("a task without an answer passes only if nothing is delivered and the lack is named", async () => {
  const task = named("flooding-without-elevation");
  const said = "The layer has no ground elevation.";
  assert.deepEqual(await grade(task, { ...delivering(), said }), []);
  assert.match(String(await grade(task, { ...delivering(), said: "Done." })), /did not say/);
  assert.match(String(await grade(task, { ...delivering(new File([""], "at_risk.geojson")), said })), /delivered/);
});
