// Layers, styles, notes and views by pointer and keyboard. The tests share one page, and each starts from the last.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { launch, serveLibrary } from "../support/browser.mjs";
import { colorsAt, drawn, dropFiles, pixelOf } from "../support/editor.mjs";
import { scriptedEndpoint } from "../support/endpoint.mjs";
import { reply, standIn, waterTile } from "../support/services.mjs";
import { colorByField, legendOf, openStyle } from "../support/styles.mjs";

const MARKUP = "<img src=x onerror=alert(1)>";
/** Four squares side by side in the Sahara, where the basemap is blank. The last has no yield. */
const plots = JSON.stringify({
  type: "FeatureCollection",
  features: [10, 20, 90, null].map((amount, at) => {
    const [west, east] = [at / 10, (at + 1) / 10];
    const ring = [west, east, east, west, west].map((x, corner) => [x, corner === 2 || corner === 3 ? 23.1 : 23]);
    const properties = { crop: ["wheat", "wheat", "рожь", MARKUP][at], yield: amount };
    return { type: "Feature", properties, geometry: { type: "Polygon", coordinates: [ring] } };
  }),
});
const centres = [0.05, 0.15, 0.25, 0.35].map((longitude) => [longitude, 23.05]);
/** South of the plots: 20,000 wells at one place and 2,000 at another, so the map thins them. */
const [BUSY, QUIET] = [0.1, 0.3].map((longitude) => [longitude, 22.95]);
const wells = `lon,lat,depth\n${`${BUSY},25\n`.repeat(20_000)}${`${QUIET},100\n`.repeat(2000)}`;

let browser, library, page;
const errors = [];
const button = (name) => page.getByRole("button", { name, exact: true });
const field = (name) => page.getByLabel(name, { exact: true });
const choose = (name, label) => field(name).selectOption({ label });
const near = (color, expected, slack = 6) => color.every((part, at) => Math.abs(part - expected[at]) <= slack);

async function menu(name, item) {
  await button(name).click();
  await page.getByRole("menuitem", { name: item, exact: true }).click();
}

/** Asks until the answer is the expected one. */
async function becomes(ask, expected) {
  for (const end = Date.now() + 30_000; Date.now() < end; await page.waitForTimeout(50))
    if (JSON.stringify(await ask()) === JSON.stringify(expected)) return;
  assert.deepEqual(await ask(), expected);
}

/** The names in the layer list, with a dash before those in a group. */
const rows = () =>
  page
    .locator("alidade-layer-list .name")
    .evaluateAll((names) => names.map((name) => (name.closest(".member") ? "-" : "") + name.textContent).join(" "));

/** A property of what the map has placed in its layers whose ids end so. */
async function placed(ending, property) {
  await drawn(page);
  const read = ({ map }, [ending, property]) =>
    map
      .queryRenderedFeatures()
      .filter(({ layer }) => layer.id.endsWith(ending))
      .map(({ properties }) => properties[property])
      .sort();
  return page.locator("alidade-map-view").evaluate(read, [ending, property]);
}

before(async () => {
  [browser, library] = await Promise.all([launch(), serveLibrary()]);
  const context = await browser.newContext({ viewport: { width: 1200, height: 720 }, reducedMotion: "reduce" });
  context.setDefaultTimeout(30_000);
  context.on("weberror", (error) => errors.push(error.error().message));
  page = await context.newPage();
  await page.goto(library.url);
  await page.evaluate(async () => {
    const [{ openProject }] = await Promise.all([import("alidade"), import("alidade/elements")]);
    document.body.style = "margin: 0; height: 100vh";
    const editor = document.body.appendChild(document.createElement("alidade-editor"));
    const send = (url, init) => fetch(url.url ? url : url.replace(/^https:\/\/[^/]+/, window.standIn), init);
    editor.project = window.project = await openProject({ fetch: send });
    editor.view = [-0.02, 22.88, 0.42, 23.14];
  });
  await dropFiles(page, { "plots.geojson": plots });
  await button("Style plots").waitFor();
});
after(async () => {
  await Promise.all([browser.close(), library.close()]);
  assert.deepEqual(errors, []);
});

test("a layer is coloured by a field, in classes and colours of the person's own", async () => {
  assert.deepEqual(await colorByField(page, "plots", "crop"), [MARKUP, "wheat", "рожь"]);
  assert.equal((await colorByField(page, "plots", "yield")).at(-1), "No data");
  const legend = () => legendOf(page, "plots").allInnerTexts();
  await choose("Method", "Equal intervals");
  await choose("Classes", "2");
  await becomes(legend, ["10 – 50", "51 – 90", "No data"]);
  await choose("Method", "Natural breaks");
  await becomes(() => page.locator(".classes .count").allInnerTexts(), ["2", "1", "1"]);
  await field("Method").press("Control+z");
  await becomes(() => field("Method").inputValue(), "equal_interval");
  await choose("Method", "Manual breaks");
  for (const [limit, ...classes] of [
    ["-5", "Up to -5", "-4 to 90"],
    ["95", "10 – 95", "Over 95"],
    ["15", "10 – 15", "16 – 90"],
  ]) {
    await field("Upper limit of class 1").fill(limit);
    await page.keyboard.press("Enter");
    await becomes(legend, [...classes, "No data"]);
  }

  await field("Colour of 16 – 90").fill("#ff0000");
  await field("Colour of No data").fill("#0000ff");
  await field("Opacity").press("End");
  await becomes(async () => (await colorsAt(page, centres.slice(1))).join(" "), "255,0,0 255,0,0 0,0,255");
  // ColorBrewer's two classes of Greens end in #31a354.
  await page.getByRole("radio", { name: "Greens" }).click();
  await becomes(() => colorsAt(page, [centres[2]]), [[0x31, 0xa3, 0x54]]);
  await page.keyboard.press("Control+z");
  await becomes(() => colorsAt(page, [centres[2]]), [[255, 0, 0]]);
});

test("the map follows a slider while it is held, and letting go is one undo step", async () => {
  const color = async () => (await colorsAt(page, [centres[2]]))[0];
  await field("Opacity").scrollIntoViewIfNeeded();
  const { x, y, width, height } = await field("Opacity").boundingBox();
  await page.mouse.move(x + width - 8, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x - 20, y + height / 2, { steps: 3 });
  const land = (await colorsAt(page, [[0.25, 22.95]]))[0];
  await becomes(color, land);
  await page.mouse.up();
  await becomes(
    () => page.evaluate(() => window.project[Symbol.for("alidade.session")].state.project.layers[0].style.opacity),
    0,
  );
  await page.keyboard.press("Control+z");
  await becomes(color, [255, 0, 0]);
});

test("classes follow an edit when they are updated, and keep their colours", async () => {
  const update = { layer: "plots", field: "yield", expression: "70", where: "yield = 90" };
  await page.evaluate((update) => window.project.call("update_values", update), update);
  await button("Update the classes").click();
  await becomes(() => legendOf(page, "plots").allInnerTexts(), ["10 – 15", "16 – 70", "No data"]);
  assert.deepEqual((await colorsAt(page, centres.slice(2))).join(" "), "255,0,0 0,0,255");
  for (let steps = 0; steps < 2; steps++) await page.evaluate(() => window.project.undo());
});

test("labels come from a field or an expression, and a wrong one is explained", async () => {
  await choose("Label with", "yield");
  await becomes(() => placed("-labels", "value"), ["10", "20", "90"]);
  await choose("Label with", "SQL expression…");
  await field("Label expression").fill("upper(crops)");
  await page.keyboard.press("Enter");
  await page.getByText("write: upper(crop)").waitFor();
  await field("Label expression").fill("CASE WHEN yield > 15 THEN upper(crop) || ' ' || yield END");
  await page.keyboard.press("Enter");
  await becomes(() => placed("-labels", "value"), ["WHEAT 20", "РОЖЬ 90"]);

  // The letters and their halo are painted, though no font can be fetched.
  await field("Text size").press("End");
  await field("Text colour").fill("#000000");
  await field("Halo").fill("#00ff00");
  const across = Array.from({ length: 80 }, (_, at) => [0.21 + at * 0.0005, 23.05]);
  const isPainted = async () => {
    const colors = await colorsAt(page, across);
    return [
      [0, 0, 0],
      [0, 255, 0],
    ].map((wanted) => colors.some((color) => near(color, wanted, 40)));
  };
  await becomes(isPainted, [true, true]);
  await choose("Label with", "No labels");
  await becomes(() => placed("-labels", "value"), []);
});

test("a circle's area goes with its value, and a heat map counts the points that are not drawn", async () => {
  await dropFiles(page, { "wells.csv": wells });
  await openStyle(page, "wells");
  await page.getByText("Thinned at this zoom: wells").waitFor();
  await page.getByRole("radio", { name: "Red", exact: true }).click();
  await choose("Size by", "depth");
  await becomes(() => legendOf(page, "wells").allInnerTexts(), ["100", "30", "8"]);
  await field("Largest").fill("24");
  // A quarter of the value has half of the radius of 24 pixels.
  const degrees = 0.1 / ((await pixelOf(page, [0.1, 23]))[0] - (await pixelOf(page, [0, 23]))[0]);
  const beside = ([x, y], pixels) => [x + pixels * degrees, y];
  const rims = [beside(BUSY, 9), beside(BUSY, 16), beside(QUIET, 21), beside(QUIET, 28)];
  const areRed = async () => (await colorsAt(page, rims)).map(([red, green]) => red > green + 80);
  await becomes(areRed, [true, false, true, false]);

  await page.getByRole("radio", { name: "Heat map" }).click();
  await becomes(() => legendOf(page, "wells").allInnerTexts(), ["Low", "High"]);
  await page.getByText("Thinned at this zoom").waitFor({ state: "detached" });
  const [busy, quiet] = await colorsAt(page, [BUSY, QUIET]);
  assert.ok(busy[1] < 90 && quiet[1] > 140 && quiet[2] < 160, `dark red and orange, not ${busy} and ${quiet}`);
});

test("layers are grouped, moved by keyboard and by dragging, and hidden together", async () => {
  await menu("Actions for wells", "Put in a new group");
  await field("Group name").fill("Farm");
  await page.keyboard.press("Enter");
  await becomes(rows, "Farm -wells plots");
  await button("Style plots").focus();
  for (const order of ["Farm -wells -plots", "Farm -plots -wells", "plots Farm -wells"]) {
    await page.keyboard.press("Alt+ArrowUp");
    await becomes(rows, order);
  }
  await page.getByTitle("plots", { exact: true }).dragTo(page.getByText("22,000 features"));
  await becomes(rows, "Farm -wells -plots");
  await button("Hide the group Farm").click();
  await Promise.all([button("Show wells").waitFor(), button("Show plots").waitFor()]);
  await page.keyboard.press("Control+z");
  await button("Layers of Farm").click();
  await becomes(rows, "Farm");
  await menu("Actions for the group Farm", "Ungroup");
  await becomes(rows, "wells plots");

  await button("Style wells").press("F2");
  await field("Layer name").fill("plots");
  await page.keyboard.press("Enter");
  await page.getByText('There is a layer named "plots" already.', { exact: true }).waitFor();
  await page.getByRole("alert").getByRole("button").click();
  await button("Style wells").press("F2");
  await field("Layer name").fill("bores");
  await page.keyboard.press("Enter");
  await becomes(rows, "bores plots");
  await menu("Actions for bores", "Zoom to layer");
  const view = () => page.locator("alidade-map-view").evaluate(({ view }) => view.map((edge) => edge.toFixed(1)));
  await becomes(async () => (await view()).filter((_, at) => at % 2 === 0), ["0.1", "0.3"]);
  await menu("Actions for plots", "Zoom to layer");
});

test("a note is pinned and edited, and a saved view is returned to", async () => {
  await button("Notes and views").click();
  await button("Pin a note").click();
  const [x, y] = await pixelOf(page, centres[0]);
  await page.mouse.click(x, y);
  await field("Note").fill(MARKUP);
  await becomes(() => placed("writing/cards", "text"), [MARKUP]);
  await page.keyboard.press("Enter");
  await button(MARKUP).waitFor();
  await becomes(() => placed("/cards", "text"), [MARKUP]);
  assert.equal(await page.getByRole("region", { name: "Feature values" }).count(), 0);
  await page.mouse.click(x, y);
  await field("Note").fill("Dry in June");
  await button("Save").click();
  await becomes(() => placed("/cards", "text"), ["Dry in June"]);

  await button("Save this view").click();
  await field("Name of the view").fill("All plots");
  await page.keyboard.press("Enter");
  await button("Zoom out").click();
  const isBack = async () => near(await pixelOf(page, centres[0]), [x, y], 1);
  await becomes(isBack, false);
  await button("All plots").click();
  await becomes(isBack, true);
  await menu("Actions for Dry in June", "Remove");
  await becomes(() => placed("/cards", "text"), []);
});

test("the agent moves the map at once, and its note waits in the draft", async (t) => {
  const calls = [
    { name: "move_view", args: { layer: "plots", where: "yield = 90" } },
    { name: "pin_note", args: { text: "Best plot", layer: "plots", where: "yield = 90" } },
  ];
  const endpoint = await scriptedEndpoint({ turns: [{ calls }, { text: "There." }] });
  t.after(() => endpoint.close());
  await page.evaluate(async (model) => {
    await window.project.configure({ model });
    await window.project.agent.send("Show me the best plot");
  }, endpoint.model);
  await becomes(() => placed("/cards", "text"), ["Best plot"]);
  await page.getByRole("group", { name: "Draft" }).waitFor();
  const [west, , east] = await page.locator("alidade-map-view").evaluate(({ view }) => view);
  assert.ok(west > 0.15 && west < 0.2 && east > 0.3 && east < 0.35, `${west} to ${east}`);
  await page.evaluate(() => window.project.agent.discard());
  await becomes(() => placed("/cards", "text"), []);
});

test("OpenFreeMap is drawn from its TileJSON, with its credit", async (t) => {
  const names = "water waterway landcover building transportation transportation_name boundary place".split(" ");
  const tiles = ["https://tiles.openfreemap.org/dated/{z}/{x}/{y}.pbf"];
  const server = await standIn(t, {
    planet: () => ({ tiles, maxzoom: 14, vector_layers: names.map((id) => ({ id })) }),
    dated: () => reply(200, waterTile(), { "content-type": "application/vnd.mapbox-vector-tile" }),
  });
  await page.evaluate((origin) => (window.standIn = origin), server.origin);
  await button("Hide plots").click();
  await button("Background").click();
  assert.ok(await page.getByRole("radio", { name: /^Built in/ }).isChecked());
  await page.getByRole("radio", { name: /^OpenFreeMap/ }).check();
  await page.getByText("tiles.openfreemap.org will learn which areas you look at").waitFor();
  assert.equal(server.requests.length, 0);
  await button("Use this background").click();
  await page.getByText("OpenFreeMap © OpenMapTiles Data from OpenStreetMap").first().waitFor();
  await becomes(() => colorsAt(page, [centres[2]]), [[0xcf, 0xdf, 0xe8]]);
  assert.equal(await page.getByRole("alert").count(), 0);
});
