// What the editor shows and suggests before the person has said. The tests share one page.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { launch, serveEditor } from "../support/browser.mjs";
import { dismissNotices, drawn, dropFiles, pixelOf, runCommand } from "../support/editor.mjs";
import { cell, fieldAction, openTable } from "../support/table.mjs";

const SHOPS = `town,postcode,price,share,lon,lat
Ash,A1,"1.234,5",0.30000000000000004,10.123456789,50
Ash,A2,"7,25",1234567.891234567,10.2,51
Elm,B1,unknown,0.5,10.3,52
`;

let browser, server, page;
const errors = [];
const button = (name) => page.getByRole("button", { name, exact: true });
const layers = () =>
  page.locator("alidade-editor").evaluate(async ({ project }) => (await project.layers()).map(({ name }) => name));

before(async () => {
  [browser, server] = await Promise.all([launch(), serveEditor()]);
  page = await browser.newPage({ viewport: { width: 1100, height: 480 }, reducedMotion: "reduce" });
  page.on("pageerror", (error) => errors.push(error.message)).setDefaultTimeout(30_000);
  await page.goto(server.url);
  await drawn(page);
});
after(async () => {
  await Promise.all([browser.close(), server.close()]);
  assert.deepEqual(errors, []);
});

test("in a low window the welcome starts at its top, and a new layer is fitted clear of the tools", async () => {
  const heading = await page.getByRole("heading", { name: "What shall we map?" }).boundingBox();
  const header = await button("Settings").boundingBox();
  assert.ok(heading.y > header.y + header.height, `${heading.y}`);
  await page.setViewportSize({ width: 1100, height: 760 });
  await dropFiles(page, { "shops.csv": SHOPS });
  await button("Actions for shops").waitFor();
  const tools = await page.getByRole("group", { name: "Map tools" }).boundingBox();
  assert.ok((await pixelOf(page, [10.3, 52]))[1] > tools.y + tools.height);
});

test("an import's notes do not repeat its file's name, and an untitled map is listed by its layers", async () => {
  const notes = await page.locator(".notice p").allTextContents();
  assert.ok(notes.length > 0 && notes.every((note) => !note.includes("shops.csv")), notes.join());
  await dismissNotices(page);
  await button("Projects").click();
  await page.getByRole("menuitem", { name: "Untitled map: shops" }).waitFor();
  await page.keyboard.press("Escape");
});

test("the table shortens computed numbers, and no others", async () => {
  await openTable(page, "shops");
  const shown = async (row, field) => (await (await cell(page, row, field)).innerText()).trim();
  assert.deepEqual(
    [await shown(1, "share"), await shown(2, "share"), await shown(1, "lon")],
    ["0.3", "1234567.89", "10.123456789"],
  );
  assert.equal(await (await cell(page, 1, "share")).getAttribute("title"), "0.30000000000000004");
});

test("a value is saved by its button too", async () => {
  await (await cell(page, 3, "share")).dblclick();
  await page.keyboard.type("0.75");
  await button("Save").click();
  await page.getByRole("button", { name: /^Undo: Set share to 0.75/ }).waitFor();
});

test("Change type finds the decimal comma, and its error names the dialog's own fields", async () => {
  await fieldAction(page, "price", "Change type…");
  await page.getByLabel("Type", { exact: true }).selectOption("float");
  await button("Change type").click();
  const error = page.getByRole("dialog").getByRole("alert").locator("p");
  assert.match(await error.innerText(), /1 value .*'unknown'.*“Written like”.*“Drop the values that do not fit”/);
  await page.getByLabel("Drop the values").check();
  await button("Change type").click();
  await (await cell(page, 1, "price")).getByText("1234.5", { exact: true }).waitFor();
});

test("a chart starts from a field that groups, averages fractions, and outlasts its panel", async () => {
  await button("Chart").click();
  await page.locator("alidade-chart svg").getByText("Elm").waitFor();
  await page.getByLabel("Measure", { exact: true }).selectOption("share");
  await button("Close Chart").click();
  await button("Chart").click();
  const chosen = ["Categories", "Measure", "Summarise as"].map((label) =>
    page.getByLabel(label, { exact: true }).inputValue(),
  );
  assert.deepEqual(await Promise.all(chosen), ["town", "share", "mean"]);
});

test("a receipt has its warnings first, and names params by the form's labels", async () => {
  await dropFiles(page, { "towns.csv": "town,people\nAsh,5\nELM,7\nOak,9\n" });
  await button("Actions for towns").waitFor();
  await dismissNotices(page);
  await button("Actions for shops").click();
  await page.getByRole("menuitem", { name: "Join a table to it…" }).click();
  await page.getByText("The key fields were filled in").waitFor();
  await button("Preview").click();
  const receipt = page.getByRole("region", { name: "Preview" });
  assert.match(await receipt.innerText(), /Set “Match loosely”[^]*had no match[^]*Of 3 rows, 2 rows matched/);
  assert.ok(await page.getByLabel("Change the layer itself").isChecked());
  await page.getByLabel("Keep", { exact: true }).selectOption("unmatched_target");
  await page.getByLabel("Name of the new layer").waitFor();
});

test("on a phone, the unmatched rows are in sight and lead back to the join", async () => {
  await page.getByLabel("Keep", { exact: true }).selectOption("all");
  await page.setViewportSize({ width: 390, height: 800 });
  await button("Preview").click();
  const [link, footer] = [await button("Unmatched rows of shops").boundingBox(), await button("Apply").boundingBox()];
  assert.ok(link.y + link.height < footer.y);
  for (const way of [[], ["Close Table"]]) {
    await button("Unmatched rows of shops").click();
    await page.getByRole("gridcell", { name: "B1" }).waitFor();
    for (const name of [...way, "Back to the join"]) await button(name).click();
  }
  await button("Discard").click();
  await page.setViewportSize({ width: 1100, height: 760 });
});

test("the person's script writes a layer and a file as one undo step, and overwrites only what it was given", async () => {
  await runCommand(page, "Script console");
  const run = async (code) => {
    await page.getByRole("textbox", { name: "Script" }).fill(code);
    await page.keyboard.press("Control+Enter");
  };
  await run('writeLayer("shops", [])');
  await page
    .getByRole("alert")
    .getByText(/"shops".*"outputs"/)
    .waitFor();
  const download = page.waitForEvent("download");
  await run('writeLayer("first", readLayer("shops").slice(0, 1)); writeFile("n.txt", "3"); return 6 * 7;');
  await page.getByText("Written: first, n.txt").waitFor();
  await page.getByText("42", { exact: true }).waitFor();
  assert.equal((await download).suggestedFilename(), "n.txt");
  await page.getByRole("button", { name: /^Undo/ }).click();
  await button("Actions for first").waitFor({ state: "detached" });
  assert.deepEqual((await layers()).sort(), ["shops", "towns"]);
});
