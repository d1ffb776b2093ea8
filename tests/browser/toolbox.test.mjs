// Analysis by hand, with no model. The tests share one page with the sample project, and each starts from the last.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { launch, sampleFolder, serveEditor } from "../support/browser.mjs";
import { colorsAt, pixelOf } from "../support/editor.mjs";

const sample = (name) => readFileSync(join(sampleFolder, name), "utf8");
const counties = JSON.parse(sample("counties.geojson")).features.map(({ properties }) => properties);
const rated = new Set(
  sample("unemployment.csv")
    .split("\n")
    .map((line) => parseInt(line)),
);
const unmatched = counties.filter(({ fips }) => !rated.has(Number(fips)));
/** In Nevada and in Wyoming, far from any airport. */
const DESERTS = [
  [-116.3, 38.2],
  [-108.3, 42.1],
];

let browser, server, page;
const errors = [];
const button = (name, within = page) => within.getByRole("button", { name, exact: true });
const field = (name) => page.getByLabel(name, { exact: true });
const choose = (name, label) => field(name).selectOption({ label });
const listed = (name) => page.getByRole("list", { name: "Layers" }).getByText(name, { exact: true });
const layers = () => page.evaluate(() => document.querySelector("alidade-editor").project.layers());
const names = async () => (await layers()).map(({ name }) => name);
const preview = () => page.getByRole("region", { name: "Preview" });

async function command(words) {
  await page.keyboard.press("Control+k");
  await page.getByRole("combobox", { name: "Search tools and actions" }).fill(words);
  await page.keyboard.press("Enter");
}

before(async () => {
  [browser, server] = await Promise.all([launch(), serveEditor()]);
  const context = await browser.newContext({ viewport: { width: 1200, height: 760 }, reducedMotion: "reduce" });
  context.setDefaultTimeout(90_000);
  context.on("weberror", (error) => errors.push(error.error().message));
  page = await context.newPage();
  await page.goto(server.url);
  await button("Try the sample project").click();
  await listed("unemployment").waitFor();
});
after(async () => {
  await Promise.all([browser.close(), server.close()]);
  assert.deepEqual(errors, []);
});

test("a join is previewed in grey and applied, and its unmatched rows are kept as a layer", async () => {
  await command("join");
  await choose("Layer", "counties");
  await choose("Take fields from", "unemployment");
  await button("Remove fips (text)").waitFor();
  await page.getByLabel("Change the layer itself").uncheck();
  await field("Name of the new layer").fill("rates");
  await button("Preview").click();
  await preview().getByText(unmatched[0].fips).first().waitFor();
  const [[red, green, blue]] = await colorsAt(page, DESERTS);
  assert.ok(Math.max(red, green, blue) - Math.min(red, green, blue) < 70, "the preview is grey");
  assert.ok(!(await names()).includes("rates"));
  await button("Apply").click();
  await button("Show its rows").waitFor();
  const rates = (await layers()).at(-1);
  assert.deepEqual([rates.name, rates.features, rates.fields.at(-1).name], ["rates", counties.length, "rate"]);

  await button("Preview").click();
  await button("Unmatched rows of counties").click();
  await button("Keep as a layer").click();
  await button("Show its rows").waitFor();
  const kept = (await layers()).at(-1);
  assert.deepEqual([kept.name, kept.features], ["counties unmatched", unmatched.length]);
  await button("Close Table").click();
});

test("a form offers what fits, takes units, and shows an expression's error at its field", async () => {
  // The layer "counties" and the label of Undo have such words too.
  await command("count");
  await page.getByRole("heading", { name: "Count points" }).waitFor();
  assert.deepEqual(await field("Points").locator("option").allTextContents(), ["Choose…", "airports"]);

  await command("grid");
  await page.getByRole("heading", { name: "Grid", exact: true }).waitFor();

  await command("buffer");
  await page.getByRole("heading", { name: "Buffer" }).waitFor();
  await choose("Layer", "counties unmatched");
  await field("Distance").fill("2.5");
  await choose("Unit of Distance", "kilometres");
  await button("Preview").click();
  await preview().getByText("2.5 km").waitFor();
  await listed("counties unmatched buffer").waitFor();

  await command("filter");
  await listed("counties unmatched buffer").waitFor({ state: "detached" });
  await field("Condition").fill("height > 5");
  await page.locator("textarea[aria-invalid=true]").waitFor();
  assert.match(await page.locator("alidade-algorithm-form").getByRole("alert").textContent(), /height/);
});

test("every algorithm has a form with a control for each of its params", async () => {
  await button("All algorithms").click();
  const call = (tool, args) =>
    page.evaluate((call) => document.querySelector("alidade-editor").project.call(...call), [tool, args]);
  for (const { name } of (await call("search_algorithms", {})).algorithms) {
    const { params } = await call("describe_algorithm", { algorithm: name });
    const controls = await page.locator("alidade-toolbox").evaluate(async (toolbox, name) => {
      await toolbox.choose(name);
      const { children } = toolbox.shadowRoot.querySelector("alidade-algorithm-form").shadowRoot.querySelector("form");
      return [...children].filter((row) => row.querySelector("input, select, textarea, button")).length;
    }, name);
    assert.equal(controls, Object.keys(params.properties).length, name);
  }
});

test("SQL makes a layer, and the history goes back before it and forward again", async () => {
  await button("SQL console").click();
  await field("Query").fill("SELECT state, count(*) AS n FROM counties GROUP BY state");
  await field("Name of a new layer to make of the result").fill("by state");
  await page.keyboard.press("Enter");
  await button("Apply").click();
  await button("Run").waitFor();
  assert.equal((await layers()).at(-1).features, new Set(counties.map(({ state }) => state)).size);
  await button("Close SQL").click();

  const all = await names();
  await button("History").click();
  const changes = page.getByRole("list", { name: "Changes" });
  await changes.getByRole("button", { name: /"rates".*You/ }).click();
  await listed("counties unmatched").waitFor({ state: "detached" });
  assert.deepEqual(await names(), all.slice(0, -2));
  await changes.getByRole("button", { name: /"by state".*Undone/ }).click();
  await listed("by state").waitFor();
  assert.deepEqual(await names(), all);
});

test("work that would never end shows its progress, and Cancel leaves the project as it was", async () => {
  const before = await layers();
  await button("SQL console").click();
  await field("Query").fill("SELECT count(*) FROM counties a, counties b, counties c, counties d");
  await page.keyboard.press("Control+Enter");
  await page.getByRole("progressbar").waitFor();
  await button("Cancel", page.getByRole("status")).click();
  await page.getByRole("progressbar").waitFor({ state: "detached" });
  assert.deepEqual(await layers(), before);
  await field("Query").fill("SELECT 6 * 7 AS answer");
  await button("Run").click();
  await page.getByRole("cell", { name: "42" }).waitFor();
  await button("Close SQL").click();
});

test("a click with Shift adds to the selection, and the sheet lists the shortcuts", async () => {
  await page.mouse.click(...(await pixelOf(page, DESERTS[0])));
  await page.keyboard.down("Shift");
  await page.mouse.click(...(await pixelOf(page, DESERTS[1])));
  await page.keyboard.up("Shift");
  await page.getByText("2 features selected").waitFor();
  await page.keyboard.press("Escape");
  await page.getByText("2 features selected").waitFor({ state: "detached" });
  await page.keyboard.press("?");
  await page.getByRole("dialog", { name: "Keyboard shortcuts" }).getByText("Save to a file").waitFor();
  await page.keyboard.press("Escape");
});

test("projects are duplicated, renamed, and deleted with all that was stored", async () => {
  const databases = () => page.evaluate(async () => (await indexedDB.databases()).map(({ name }) => name));
  const [all, [original], title] = [await names(), await databases(), await field("Project title").inputValue()];
  await command("all projects");
  await button(`Duplicate ${title}`).click();
  await button(`Rename Copy of ${title}`).click();
  await field("New title").fill("Second");
  await page.keyboard.press("Enter");
  await button("Delete Second").waitFor();
  assert.equal((await databases()).length, 2);

  await button(`Delete ${title}`).click();
  await button("Delete").click();
  await button(`Delete ${title}`).waitFor({ state: "detached" });
  await button("Close", page.getByRole("dialog")).click();
  assert.deepEqual([await field("Project title").inputValue(), await names()], ["Second", all]);
  const left = await databases();
  assert.ok(left.length === 1 && left[0] !== original);
});
