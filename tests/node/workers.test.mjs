import assert from "node:assert/strict";
import { test } from "node:test";
import { Worker } from "node:worker_threads";
import { openProject } from "alidade";

test("a worker that has grown is ended after five idle seconds, and the next job gets another", async (t) => {
  const project = await openProject();
  t.after(() => project.close());
  const ended = t.mock.method(Worker.prototype, "terminate");
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const endedAfter = (ms) => {
    t.mock.timers.tick(ms);
    return ended.mock.callCount();
  };
  await project.importFiles([new File(["name\nAsh\n"], "small.csv")]);
  assert.equal(endedAfter(60_000), 0);

  const rows = Array.from({ length: 20_000 }, (_, row) => `${row}`.padEnd(1000, "x"));
  await project.importFiles([new File([`name\n${rows.join("\n")}`], "large.csv")]);
  assert.deepEqual([endedAfter(4999), endedAfter(1)], [0, 1]);
  assert.deepEqual((await project.call("query_layer", { layer: "large", select: ["count(*)"] })).rows, [[20_000]]);
});
