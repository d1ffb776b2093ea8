// What the prompts cost on the sample project, in bytes on the wire.
import assert from "node:assert/strict";
import { test } from "node:test";
import { attachMap, buffer, call, calls, DIALECTS, scripted, toolNames } from "../support/project.mjs";
import { MAIN_REQUEST, sampleFiles } from "../support/sample.mjs";

for (const dialect of DIALECTS) {
  test(`${dialect}: the first request is at most 12 KB, and load skill, buffer, answer 64 KB in all`, async (t) => {
    const turns = [
      calls(call("load_skill", { name: "processing" })),
      calls(buffer("airports", "rings", 5000)),
      { text: "Ready." },
    ];
    const { project, agent, requests } = await scripted(t, turns, { dialect, files: sampleFiles() });
    await attachMap(project);
    assert.equal((await agent.send(MAIN_REQUEST)).status, "awaiting_apply");
    const total = requests.reduce((sum, { bytes }) => sum + bytes, 0);
    t.diagnostic(`first ${requests[0].bytes} bytes, all three ${total}`);
    assert.ok(requests[0].bytes <= 12_000 && total <= 64_000);
  });
}

test("under 16k tokens of window, the first request is at most 6 KB and offers only what a run needs", async (t) => {
  const { project, agent, requests } = await scripted(t, [{ text: "Ready." }], {
    files: sampleFiles(),
    model: { contextWindow: 8192 },
  });
  await attachMap(project);
  await agent.send(MAIN_REQUEST);
  t.diagnostic(`${requests[0].bytes} bytes`);
  assert.ok(requests[0].bytes <= 6000);
  assert.deepEqual(toolNames(requests[0]), ["load_skill", "describe_layer", "query_layer"]);
});
