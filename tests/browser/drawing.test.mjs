// Drawing and editing by real pointer, with no model. The tests share one page, and each starts from the last.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { launch, serveEditor } from "../support/browser.mjs";
import { chooseTool, clickAt, dragAlong, drawPolygon, editing } from "../support/drawing.mjs";
import { moveVertex, pixelsOf, splitBy } from "../support/drawing.mjs";
import { colorsAt, connectModel, dismissNotices, drawn, dropFiles } from "../support/editor.mjs";
import { scriptedEndpoint } from "../support/endpoint.mjs";
import { editCell, openTable } from "../support/table.mjs";

/** On a grid of hundredths of a degree from 10° E, 50° N. */
const at = (x, y) => [10 + x / 100, 50 + y / 100];
const path = (text) => text.split(",").map((pair) => at(...pair.trim().split(" ").map(Number)));
/** Two pixels or so. */
const isNear = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]) < 0.0007;

let browser, server, page;
const errors = [];
const button = (name) => page.getByRole("button", { name, exact: true });
const selected = (count) => page.getByRole("group", { name: "Selection" }).getByText(`${count} feature`).waitFor();
const layers = () => page.locator("alidade-editor").evaluate(({ project }) => project.layers());
const features = (layer) =>
  page.locator("alidade-editor").evaluate(async ({ project }, layer) => {
    const file = await project.exportLayer(layer, { format: "geojson" });
    return JSON.parse(await file.text()).features;
  }, layer);
const vertices = ({ geometry }) => geometry.coordinates.flat({ Polygon: 1, MultiPolygon: 2 }[geometry.type] ?? 0);
const inBoth = (a, b) => [...new Set(vertices(a).map(String))].filter((own) => vertices(b).map(String).includes(own));

async function open(options) {
  await page?.context().close();
  const context = await browser.newContext({ reducedMotion: "reduce", ...options });
  context.setDefaultTimeout(30_000);
  context.on("weberror", (error) => errors.push(error.error().message));
  page = await context.newPage();
  await page.goto(server.url);
  await lookAtGrid();
}

/** With nothing but the tools over it. */
async function lookAtGrid() {
  await drawn(page);
  await dismissNotices(page);
  await page.locator("alidade-editor").evaluate((editor, view) => (editor.view = view), [...at(-9, -2), ...at(9, 8)]);
  await drawn(page);
}

before(async () => {
  [browser, server] = await Promise.all([launch(), serveEditor()]);
  await open({ viewport: { width: 1200, height: 700 } });
});
after(async () => {
  await Promise.all([browser.close(), server.close()]);
  assert.deepEqual(errors, []);
});

test("two neighbours are drawn, reshaped, split, named, undone, redone, reloaded and exported", async (t) => {
  await drawPolygon(page, path("0 0, 3 0, 3 4, 0 4"));
  await drawPolygon(page, path("3 0, 7 0, 7 4, 3 4"), 4);
  const [west, east] = await features("Polygons");
  assert.equal(inBoth(west, east).length, 2);

  await moveVertex(page, at(1, 2), at(3, 4), at(4, 4.5));
  const moved = await features("Polygons");
  assert.ok(
    isNear(
      inBoth(...moved)
        .at(-1)
        .split(","),
      at(4, 4.5),
    ),
  );
  assert.deepEqual(
    moved.map((feature, row) => inBoth(feature, [west, east][row]).length),
    [3, 3],
  );

  // Between a vertex and the middle, the whole edge is taken.
  await editing(page, () => dragAlong(page, path("3.25 1.125, 3.75 1.125")));
  const border = inBoth(...(await features("Polygons"))).map((vertex) => vertex.split(","));
  assert.ok(border.length === 2 && isNear(border[0], at(3.5, 0)) && isNear(border[1], at(4.5, 4.5)));

  await splitBy(page, path("1 -1, 1 5"));
  await button('Undo: Split 1 feature in "Polygons"').waitFor();
  await openTable(page, "Polygons");
  await editing(page, () => editCell(page, 3, "name", "Orchard"));
  const done = await features("Polygons");
  assert.deepEqual(
    done.map(({ properties }) => properties.name),
    [null, null, "Orchard"],
  );

  await page.getByRole("region", { name: /^Map\./ }).focus();
  for (let step = 0; step < 6; step++) await editing(page, () => page.keyboard.press("Control+z"));
  assert.deepEqual(await layers(), []);
  for (let step = 0; step < 6; step++) await editing(page, () => page.keyboard.press("Control+Shift+z"));
  await page.getByText("Saved", { exact: true }).waitFor();
  await page.reload();
  await drawn(page);
  assert.deepEqual(await features("Polygons"), done);

  await page.keyboard.press("Control+k");
  await page.getByRole("combobox", { name: "Search tools and actions" }).fill("export Polygons");
  await page.keyboard.press("Enter");
  await page.getByLabel("Format", { exact: true }).selectOption("gpkg");
  const [download] = await Promise.all([page.waitForEvent("download"), button("Export").click()]);
  const folder = mkdtempSync(join(tmpdir(), "alidade-"));
  t.after(() => rmSync(folder, { recursive: true }));
  await download.saveAs(join(folder, "drawn.gpkg"));
  const gdal = (...args) => spawnSync("ogr2ogr", [...args, join(folder, "drawn.gpkg")], { encoding: "utf8" });
  const read = gdal("-f", "GeoJSON", "/vsistdout/");
  if (read.error) return t.diagnostic("GDAL is not installed, so reading the GeoPackage was skipped.");
  assert.equal(read.stderr, "");
  const rows = JSON.parse(read.stdout).features;
  assert.deepEqual(
    rows.map((row) => [row.properties.name, vertices(row).length]),
    done.map((row) => [row.properties.name, vertices(row).length]),
  );
  const sql =
    "SELECT min(ST_IsValid(geom)), ST_NumGeometries(ST_Union(geom)), abs(sum(ST_Area(geom)) - ST_Area(ST_Union(geom))) < 1e-12 FROM Polygons";
  assert.equal(gdal("-f", "CSV", "/vsistdout/", "-sql", sql).stdout.trim().split("\n")[1].replaceAll('"', ""), "1,1,1");
});

test("features are selected by box, lasso and expression, then merged, duplicated, moved and deleted", async () => {
  await lookAtGrid();
  await page.keyboard.press("b");
  await page.getByText("Drag a box").waitFor();
  await dragAlong(page, path("-0.5 1, 0.5 2"));
  await selected(1);
  await page.keyboard.press("Shift+B");
  await page.keyboard.down("Shift");
  await dragAlong(page, path("2 1, 2.5 1, 2.5 2, 2 2"));
  await page.keyboard.up("Shift");
  await selected(2);
  await editing(page, () => button("Merge the selected features").click());
  await selected(1);
  await editing(page, () => button("Duplicate the selected features").click());
  await page.getByText("Drag a vertex, an edge or the whole shape").waitFor();
  await editing(page, () => dragAlong(page, path("2 1, 2 0")));
  const [west, , copy] = await features("Polygons");
  assert.ok(vertices(copy).every(([x, y], index) => isNear([x, y + 0.01], vertices(west)[index])));
  await page.keyboard.press("Escape");

  await button("More ways to select").click();
  await page.getByRole("menuitem", { name: "Select by expression…" }).click();
  await page.getByLabel("Condition").fill("rowid > 1");
  await page.getByRole("dialog").getByRole("button", { name: "Select", exact: true }).click();
  await selected(2);
  await page.getByRole("dialog").waitFor({ state: "detached" });
  await editing(page, () => page.keyboard.press("Delete"));
  assert.deepEqual(await features("Polygons"), [west]);
});

test("a feature is rotated and scaled, by its handles and by a typed amount", async () => {
  const [before] = await features("Polygons");
  const size = () => {
    const [xs, ys] = [0, 1].map((axis) => vertices(shape).map((vertex) => vertex[axis]));
    return [(Math.max(...xs) - Math.min(...xs)) * Math.cos((50.02 * Math.PI) / 180), Math.max(...ys) - Math.min(...ys)];
  };
  let shape = before;
  const [width, height] = size();
  const becomes = async (gesture, expected) => {
    await editing(page, gesture);
    [shape] = await features("Polygons");
    const found = size();
    assert.ok(
      found.every((side, axis) => Math.abs(side / expected[axis] - 1) < 0.03),
      `${found} for ${expected}`,
    );
    await editing(page, () => button(/^Undo/).click());
  };
  await lookAtGrid();
  await clickAt(page, [at(1, 2)]);
  await button("Rotate or scale the selected features").click();
  await page.getByText("Drag the dot to rotate").waitFor();
  await page
    .locator("alidade-editor")
    .evaluate((editor, view) => (editor.view = view), [...at(-12, -4), ...at(16, 12)]);
  const [xs, ys] = [0, 1].map((axis) => vertices(before).map((vertex) => vertex[axis]));
  const [[left, top], [right, bottom]] = await pixelsOf(page, [
    [Math.min(...xs), Math.max(...ys)],
    [Math.max(...xs), Math.min(...ys)],
  ]);
  const [x, y] = [(left + right) / 2, (top + bottom) / 2];
  const drag = async (from, to) => {
    await drawn(page);
    await page.mouse.move(...from);
    await page.mouse.down();
    await page.mouse.move(...to, { steps: 3 });
    await page.mouse.up();
  };
  await becomes(() => drag([x, top - 40], [x + 100, y]), [height, width]);
  await becomes(
    () => drag([right + 10, bottom + 10], [2 * (right + 10) - x, 2 * (bottom + 10) - y]),
    [2 * width, 2 * height],
  );
  await page.getByLabel("New size in percent").fill("50");
  await becomes(() => page.keyboard.press("Enter"), [width / 2, height / 2]);
  assert.deepEqual(await features("Polygons"), [before]);
  await chooseTool(page, "Select");
  await button("Clear the selection").click();
});

test("holes and parts are reshaped and cut, and a point snaps to another layer", async () => {
  const ring = (text) => [...path(text), path(text)[0]];
  const coordinates = [[ring("5 0, 8 0, 8 4, 5 4"), ring("5.5 1, 5.5 3, 7.5 3, 7.5 1")], [ring("-6 0, -2 0, -2 4")]];
  await dropFiles(page, { "pond.geojson": JSON.stringify({ type: "MultiPolygon", coordinates }) });
  await page.getByRole("list", { name: "Layers" }).getByText("pond", { exact: true }).waitFor();
  await lookAtGrid();
  await moveVertex(page, at(6, 0.5), at(6.5, 3), at(6.5, 2.5));
  await clickAt(page, [at(7.5, 1)]);
  await editing(page, () => button("Delete vertex").click());
  const hole = (await features("pond"))[0].geometry.coordinates[0][1];
  assert.deepEqual(hole.toSpliced(2, 1), ring("5.5 1, 5.5 3, 7.5 3"));
  assert.ok(isNear(hole[2], at(6.5, 2.5)));

  await editing(page, () => dragAlong(page, path("-2 4, -1 4")));
  await chooseTool(page, "Cut a hole");
  await editing(page, () => clickAt(page, path("-3.5 0.6, -2.5 0.6, -2.5 1.6, -3.5 0.6")));
  const parts = (await features("pond"))[0].geometry.coordinates;
  const [shell, cut] = parts.find(([[[x]]]) => x < 10);
  assert.ok(parts.length === 2 && shell.some((vertex) => isNear(vertex, at(-1, 4))));
  assert.ok(cut.length === 4 && cut.some((vertex) => isNear(vertex, at(-2.5, 1.6))));

  await chooseTool(page, "Draw a point");
  await editing(page, () => clickAt(page, [at(8, 0)], 4));
  assert.deepEqual((await features("Points"))[0].geometry.coordinates, at(8, 0));
});

test("a split across a shared border gives the neighbour its vertex", async () => {
  await drawPolygon(page, path("-8 5, -6 5, -5.5 7, -8 7"));
  await drawPolygon(page, path("-6 5, -3 5, -3 7, -5.5 7"), 3);
  const layer = await page.getByLabel("Draw in").locator(":checked").innerText();
  await chooseTool(page, "Select");
  await clickAt(page, [at(-7, 5.5)]);
  await selected(1);
  await page.keyboard.press("x");
  await page.getByText("right across the selection").waitFor();
  await editing(page, () => clickAt(page, path("-8.7 5.7, -4.5 5.7, -4.5 5.7")));
  const [west, east, piece] = (await features(layer)).slice(-3);
  assert.deepEqual([inBoth(west, east).length, inBoth(piece, east).length], [2, 2]);
  for (let step = 0; step < 3; step++) await editing(page, () => button(/^Undo/).click());
  await lookAtGrid();
});

test("a distance is measured, Shift makes a square, and a line is drawn by keyboard", async () => {
  await chooseTool(page, "Measure a distance");
  await clickAt(page, path("5 0, 5 4, 5 4"), -6);
  // The last click ends it, though it is further from the vertex than a click on that has to be.
  await page.getByText("Click where the distance starts").waitFor();
  // geod gives 4,449.18 m.
  await page.getByRole("status", { name: "Measurement" }).getByText("4.45 km").waitFor();

  await chooseTool(page, "Draw a rectangle");
  await page.getByLabel("Draw in").selectOption("Polygons");
  await page.keyboard.down("Shift");
  await editing(page, () => dragAlong(page, path("-6 -1.5, -5.5 -0.5")));
  await page.keyboard.up("Shift");
  const [[west, south], , [east, north]] = vertices((await features("Polygons")).at(-1));
  assert.ok(Math.abs(((east - west) * Math.cos((south * Math.PI) / 180)) / (north - south) - 1) < 0.01);

  await chooseTool(page, "Draw a line");
  for (const key of ["Space", "ArrowRight", "Space", "ArrowDown", "Space", "Backspace"]) {
    await page.keyboard.press(key);
    await drawn(page);
  }
  await editing(page, () => page.keyboard.press("Enter"));
  assert.equal(vertices((await features("Lines"))[0]).length, 2);
});

test("the agent is told of a picked place, and its edit is drawn before and after", async (t) => {
  const reshape = { layer: "pond", ids: [1], vertices: [{ action: "move", at: at(-6, 0), to: at(-6, 1) }] };
  const calls = [
    { name: "load_skill", args: { name: "edit" } },
    { name: "reshape_features", args: reshape },
  ];
  const endpoint = await scriptedEndpoint({ turns: [...calls.map((call) => ({ calls: [call] })), { text: "Moved." }] });
  t.after(() => endpoint.close());
  await connectModel(page, endpoint.model);
  await page.keyboard.press("Escape");
  await page.keyboard.press("Escape");
  await lookAtGrid();
  const [left, gained] = path("-5 0.3, -5 1.2");
  const before = await colorsAt(page, [left, gained]);
  await chooseTool(page, "Pick a point for the agent");
  await clickAt(page, [at(8, 4)], 3);
  await button("Remove Point 1").waitFor();
  await page.keyboard.type("Move a corner\n");
  await page.getByRole("group", { name: "Draft", exact: true }).getByText("before").waitFor({ state: "attached" });
  assert.ok(JSON.stringify(endpoint.requests[0]).includes(`POINT(${at(8, 4).join(" ")})`));
  const drafted = await colorsAt(page, [left, gained]);
  const spread = (color) => Math.max(...color) - Math.min(...color);
  assert.ok(spread(drafted[0]) < spread(before[0]) / 2, `What the shape leaves is veiled: ${drafted[0]}`);
  assert.ok(drafted[1][0] < before[1][0] - 10, `What it gains is grey: ${drafted[1]}`);
});

test("an area is measured, and another is picked for the agent", async (t) => {
  const endpoint = await scriptedEndpoint({ turns: [{ text: "Seen." }] });
  t.after(() => endpoint.close());
  await open({ viewport: { width: 1200, height: 700 } });
  await connectModel(page, endpoint.model);
  await lookAtGrid();
  const corners = path("0 0, 4 0, 4 4, 0 4");
  const outline = async (tool) => {
    await chooseTool(page, tool);
    await button("Area").click();
    await clickAt(page, corners);
    await button("Finish").click();
  };

  await outline("Measure a distance");
  // On WGS 84, the quadrangle is 4,449 m by 2,867 m: 12.75 km².
  const size = await page.getByRole("status", { name: "Measurement" }).textContent();
  assert.ok(Math.abs(size.match(/([\d.]+)\skm²/)[1] / 12.75 - 1) < 0.02, size);

  await outline("Pick a point for the agent");
  await button("Remove Area 1").waitFor();
  await page.keyboard.type("What is here?\n");
  await page.getByText("Seen.").first().waitFor();
  const [, ring] = JSON.stringify(endpoint.requests[0]).match(/POLYGON\(\(([^)]+)/);
  const told = ring.split(",").map((pair) => pair.trim().split(" "));
  assert.ok(
    corners.every((corner, index) => isNear(corner, told[index])),
    ring,
  );
});

test("a phone draws and reshapes by touch", async () => {
  await open({ viewport: { width: 390, height: 700 }, hasTouch: true, isMobile: true });
  const touch = await page.context().newCDPSession(page);
  const swipe = async (places) => {
    const [start, ...rest] = (await pixelsOf(page, places)).map(([x, y]) => [{ x, y }]);
    await touch.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: start });
    for (const touchPoints of rest) await touch.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints });
    // The finger rests before it lifts. After a fling, the browser takes the next tap only as its end.
    await drawn(page);
    await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  };
  const choose = async (name) => {
    await button("Draw").tap();
    await page.getByRole("menuitem", { name }).tap();
    await page.getByRole("group", { name }).waitFor();
  };
  await choose("Draw a polygon");
  for (const pixel of await pixelsOf(page, path("-6 -2, 0 -2, 0 3, -6 3"))) await page.touchscreen.tap(...pixel);
  await editing(page, () => button("Finish").tap());
  await choose("Draw a circle");
  await editing(page, () => swipe(path("5 0, 5 1, 5 2")));

  await button("Move and reshape").tap();
  await page.getByText("Tap a feature to move").waitFor();
  await page.touchscreen.tap(...(await pixelsOf(page, [at(-3, 0)]))[0]);
  await page.getByText("Drag a vertex, an edge or the whole shape").waitFor();
  assert.equal(await page.getByRole("group", { name: "Selection" }).count(), 0);
  await editing(page, () => swipe(path("-6 -2, -6 -3, -7 -4")));
  const [square, circle] = (await features("Polygons")).map(vertices);
  assert.ok(path("-7 -4, 0 -2, 0 3, -6 3").every((corner, index) => isNear(corner, square[index])));
  assert.ok(circle.length === 65 && isNear(circle[0], at(5, 2)) && isNear(circle[32], at(5, -2)));

  // A second finger gives up the drag that the first began, and zooms.
  const zoom = () => page.locator("alidade-map-view").evaluate(({ map }) => map.getZoom());
  const [[[x, y]], start] = [await pixelsOf(page, [at(-3, 0)]), await zoom()];
  const fingers = (apart) => [0, 1].map((id) => ({ id, x: x + id * apart, y }));
  await touch.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: fingers(0).slice(0, 1) });
  for (const apart of [40, 60, 100, 160])
    await touch.send("Input.dispatchTouchEvent", {
      type: apart === 40 ? "touchStart" : "touchMove",
      touchPoints: fingers(apart),
    });
  await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await drawn(page);
  assert.ok((await zoom()) > start + 0.5);
  assert.deepEqual(vertices((await features("Polygons"))[0]), square);

  await button("Select").tap();
  await page.touchscreen.tap(...(await pixelsOf(page, [at(-3, 0)]))[0]);
  const card = page.locator("alidade-feature-card");
  await card.waitFor();
  await button(/^Undo/).tap();
  const notice = await page.locator(".notice", { hasText: /Undone: Reshape/ }).boundingBox();
  assert.ok(notice.y + notice.height <= (await card.boundingBox()).y, "The notice is clear of the card");
  await button(/^Redo/).tap();
  await page.getByRole("heading", { name: /^Redone: Reshape/ }).waitFor();
  assert.equal(await page.getByRole("heading", { name: /^Undone/ }).count(), 0);
});
