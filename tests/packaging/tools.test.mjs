// How the build installs its tools and skips its steps.
import assert from "node:assert/strict";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import { after, test } from "node:test";
import { cachedStep } from "../../web/scripts/support/step.mjs";
import { installBy, release } from "../../web/scripts/tools/routes.mjs";
import { serveFiles } from "../support/browser.mjs";
import { output } from "./consumer.mjs";

const scratch = mkdtempSync(join(tmpdir(), "alidade-tools-"));
after(() => rmSync(scratch, { recursive: true }));

test("a release that is missing or damaged gives way to the next route, and leaves nothing behind", async (t) => {
  mkdirSync(join(scratch, "tool-1.0"));
  writeFileSync(join(scratch, "tool-1.0/tool"), "the program");
  await output(scratch, "tar", "-czf", "good.tar.gz", "tool-1.0");
  writeFileSync(join(scratch, "damaged.tar.gz"), readFileSync(join(scratch, "good.tar.gz")).subarray(0, 40));
  const site = await serveFiles({ "/releases/": scratch });
  t.after(site.close);
  process.env.ALIDADE_RELEASES = `${site.url}releases`;

  const folder = join(scratch, "installed");
  const install = (...names) => {
    const routes = names.map((name) => release(`${name}.tar.gz`, "bin"));
    return installBy("tool", folder, routes, () => existsSync(join(folder, "bin/tool")));
  };
  assert.equal(await install("missing", "damaged"), false);
  assert.deepEqual([folder, `${folder}.part`].filter(existsSync), []);
  assert.equal(await install("missing", "damaged", "good"), true);
  assert.equal(readFileSync(join(folder, "bin/tool"), "utf8"), "the program");
});

test("a step runs again after a failure, or a change to its inputs, settings or outputs, and not otherwise", async () => {
  const [input, result, stamp] = ["input", "result", "stamp"].map((name) => join(scratch, name));
  const ran = async (settings, work = () => writeFileSync(result, "made")) => {
    let called = false;
    await cachedStep("Step", { inputs: [input], outputs: [result], settings, stamp }, () => {
      called = true;
      work();
    });
    return called;
  };
  writeFileSync(input, "one");
  assert.equal(await ran(), true);
  writeFileSync(input, "one");
  assert.equal(await ran(), false);
  writeFileSync(input, "two");
  assert.equal(await ran(), true);
  rmSync(result);
  assert.equal(await ran(), true);
  assert.equal(await ran("other"), true);
  await assert.rejects(ran("failing", () => assert.fail()));
  assert.equal(await ran("other"), true);
});
