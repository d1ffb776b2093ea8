// A stored project in real IndexedDB, with no interface.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { launch, serveLibrary } from "../support/browser.mjs";
import { scriptedEndpoint } from "../support/endpoint.mjs";
import { buffer, calls } from "../support/project.mjs";

let browser, server;
before(async () => ([browser, server] = await Promise.all([launch(), serveLibrary()])));
after(() => Promise.all([browser.close(), server.close()]));

const ready = { text: "Ready." };

async function setUp(t, turns = []) {
  const [context, endpoint] = await Promise.all([browser.newContext(), scriptedEndpoint({ turns })]);
  t.after(() => Promise.all([context.close(), endpoint.close()]));
  await context.addInitScript(
    (model) => {
      window.start = async (options) =>
        (window.project = await (await import("alidade")).openProject({ name: "survey", model, ...options }));
      window.addWells = (name = "wells") =>
        window.project.importFiles([new File([`name,lon,lat\n${name},10,50\nBirch,11,51\n`], `${name}.csv`)]);
      window.names = async () => (await window.project.layers()).map((layer) => layer.name);
      window.stored = async (store) => {
        const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
        const database = await done(indexedDB.open("alidade:survey"));
        const all = await done(database.transaction(store).objectStore(store).getAll());
        database.close();
        return all;
      };
    },
    { ...endpoint.model, apiKey: "a-key-that-must-not-be-stored" },
  );
  const open = async (page) => {
    await page.goto(server.url);
    await page.evaluate(() => window.start().then(() => {}));
    return page;
  };
  return { context, endpoint, open, page: await open(await context.newPage()) };
}

test("history, conversation and a pending batch are back after a reload, and a rewind still works", async (t) => {
  const { page, open } = await setUp(t, [
    calls(buffer("wells", "rings")),
    ready,
    calls(buffer("rings", "wider")),
    ready,
  ]);
  const pending = await page.evaluate(async () => {
    await window.addWells();
    await window.project.agent.send("Rings", { mode: "auto" });
    await window.addWells("spare");
    await window.project.undo();
    return window.project.agent.send("Wider");
  });
  await open(page);
  assert.deepEqual(await page.evaluate(() => window.project.agent.current()), pending);
  const steps = await page.evaluate(async () => {
    const { project, names } = window;
    const seen = [await project.redo().then(names), await project.agent.apply().then(names)];
    const rows = JSON.parse(await (await project.exportLayer("wider", { format: "geojson" })).text()).features.length;
    const { ownEdits } = await project.agent.rewind(0);
    return [...seen, rows, ownEdits, await names(), await project.agent.messages()];
  });
  assert.deepEqual(steps, [
    ["wells", "rings", "spare"],
    ["wells", "rings", "spare", "wider"],
    2,
    ["Import spare.csv"],
    ["wells"],
    [],
  ]);
  assert.doesNotMatch((await page.evaluate(() => window.stored("records"))).join(), /must-not-be-stored/);
});

test("another name is another project, and an archive saved under a new name keeps the conversation and the run", async (t) => {
  const { page } = await setUp(t, [calls(buffer("wells", "rings")), ready]);
  const seen = await page.evaluate(async () => {
    const look = async () => [
      await window.names(),
      (await window.project.agent.messages()).length,
      (await window.project.agent.current()).batch.length,
    ];
    await window.addWells();
    await window.project.agent.send("Rings");
    const archive = await window.project.save();
    await window.project.close();
    const refused = await window.start({ archive }).catch((error) => error.kind);
    const other = await window.start({ name: "other" }).then(look);
    await (await window.start({ name: "copy", archive })).close();
    return [refused, other, await window.start({ name: "copy" }).then(look), await window.start().then(look)];
  });
  assert.deepEqual(seen, ["name_taken", [[], 0, 0], [["wells"], 2, 1], [["wells"], 2, 1]]);
});

test("the chunks of a discarded draft are collected, and those that undo needs are not", async (t) => {
  const { page, open } = await setUp(t, [calls(buffer("wells", "rings")), ready]);
  const chunks = () => page.evaluate(async () => (await window.stored("chunks")).length);
  await page.evaluate(() =>
    window.addWells().then(() => window.project.call("delete_features", { layer: "wells", where: "lat > 50" })),
  );
  const needed = await chunks();
  await page.evaluate(() => window.project.agent.send("Rings"));
  assert.ok((await chunks()) > needed);
  await page.evaluate(() => window.project.agent.discard());
  for (let tries = 0; tries < 200 && (await chunks()) > needed; tries++) await page.waitForTimeout(25);
  assert.equal(await chunks(), needed);
  await open(page);
  const csv = await page.evaluate(() =>
    window.project.undo().then(async () => (await window.project.exportLayer("wells", { format: "csv" })).text()),
  );
  assert.match(csv, /Birch/);
});

test("a second tab is refused until it takes the project over", async (t) => {
  const { page, context } = await setUp(t);
  await page.evaluate(() => window.addWells().then(() => {}));
  const second = await context.newPage();
  await second.goto(server.url);
  assert.equal(await second.evaluate(() => window.start().catch((error) => error.kind)), "project_locked");
  assert.deepEqual(await second.evaluate(() => window.start({ takeOver: true }).then(window.names)), ["wells"]);
  assert.equal(await page.evaluate(() => window.addWells("late").catch((error) => error.kind)), "project_locked");
});

test("work that could not be stored stays in memory, and is written once storage works again", async (t) => {
  const { page, open } = await setUp(t);
  const seen = await page.evaluate(async () => {
    const saving = () => window.project[Symbol.for("alidade.session")].state.saving;
    const { put } = IDBObjectStore.prototype;
    IDBObjectStore.prototype.put = () => {
      throw new DOMException("Full", "QuotaExceededError");
    };
    await window.addWells();
    const failed = [await window.project.close().catch((error) => error.kind), (await window.project.save()).size > 0];
    IDBObjectStore.prototype.put = put;
    await window.project.flush();
    return [...failed, saving().type];
  });
  assert.deepEqual(seen, ["storage_full", true, "saved"]);
  await open(page);
  assert.match(
    await page.evaluate(async () => (await window.project.exportLayer("wells", { format: "csv" })).text()),
    /Birch/,
  );
});

for (const [kind, name] of [
  ["stored", "survey"],
  ["unstored", undefined],
]) {
  test(`after a fault in the main instance, a ${kind} project starts again from the store`, async (t) => {
    const { page } = await setUp(t, [calls(buffer("wells", "rings")), ready]);
    const seen = await page.evaluate(async (name) => {
      await window.project.close();
      await window.start({ name });
      await window.addWells();
      await window.project.agent.send("Rings");
      // An exception from an import unwinds wasm in the middle of a step, as a trap does.
      const { now } = Date;
      Date.now = () => {
        Date.now = now;
        throw new WebAssembly.RuntimeError("memory access out of bounds");
      };
      const [refused] = await Promise.all([
        window.project.undo().catch((error) => error.kind),
        window.project.layers(),
      ]);
      await window.project.agent.apply();
      return [refused, await window.names(), (await window.project.agent.messages()).length];
    }, name);
    assert.deepEqual(seen, ["crashed", ["wells", "rings"], 2]);
  });
}
