// The editor's dialogs, with no model. Services are stand-ins on loopback.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { after, before, test } from "node:test";
import { openProject } from "alidade";
import { launch, serveLibrary } from "../support/browser.mjs";
import { colorsAt, drawn, dropFiles } from "../support/editor.mjs";
import { scriptedEndpoint } from "../support/endpoint.mjs";
import { places, pmtiles, png, reply, standIn, waterTile } from "../support/services.mjs";

let browser, library;
before(async () => ([browser, library] = await Promise.all([launch(), serveLibrary()])));
after(() => Promise.all([browser.close(), library.close()]));

async function open(t, routes = {}, options = {}) {
  const server = await standIn(t, routes);
  const context = await browser.newContext({ viewport: { width: 1100, height: 720 }, reducedMotion: "reduce" });
  context.setDefaultTimeout(90_000);
  const errors = [];
  context.on("weberror", (error) => errors.push(error.error().message));
  t.after(async () => {
    await context.close();
    assert.deepEqual(errors, []);
  });
  const page = await context.newPage();
  await page.goto(library.url);
  const start = async ([origin, options]) => {
    const [{ openProject }] = await Promise.all([import("alidade"), import("alidade/elements")]);
    document.body.style = "margin: 0; height: 100vh";
    const editor = document.body.appendChild(document.createElement("alidade-editor"));
    const send = (url, init) => fetch(url.url ? url : url.replace(/^https:\/\/\w+\.example/, origin), init);
    window.reopen = async (archive) =>
      (editor.project = window.project = await openProject({ ...options, archive, fetch: send }));
    await window.reopen();
  };
  await page.evaluate(start, [server.origin, { ...server.settings, ...options }]);
  const dialog = page.getByRole("dialog");
  const press = (name, within = dialog) => within.getByRole("button", { name, exact: true }).click();
  const choose = async (menu, item) => {
    await press(menu, page);
    await page.getByRole("menuitem", { name: item }).click();
  };
  const layers = () => page.evaluate(() => window.project.layers());
  return { page, server, dialog, press, choose, layers, shown: (text) => page.getByText(text).first().waitFor() };
}

test("an unclear file is previewed as it is answered, dropped or attached, and exported as chosen", async (t) => {
  const endpoint = await scriptedEndpoint({ turns: [{ text: "I see it." }] });
  t.after(() => endpoint.close());
  const { page, dialog, press, choose, layers, shown } = await open(t, {}, { model: endpoint.model });
  await dropFiles(page, {
    "sites.csv": "name;seen;x;y\nAsh;01/02/2026;530000,5;180000\nBirch;03/04/2026;531000;181000\n",
  });
  await dialog.getByLabel("2 January").check();
  await dialog.getByRole("cell", { name: "2026-01-02" }).waitFor();
  await dialog.getByLabel("1 February").check();
  await dialog.getByRole("cell", { name: "2026-02-01" }).waitFor();
  await dialog.getByLabel("Coordinate system").fill("british national grid");
  await dialog.getByRole("option", { name: /EPSG:27700/ }).click();
  await shown("Centred near London.");
  await press("Import");
  await shown("Imported sites");
  assert.equal((await layers())[0].crs, "EPSG:27700");

  await choose("Actions for sites", "Export…");
  await dialog.getByLabel("Format").selectOption("CSV");
  await dialog.getByLabel("Leave it out").check();
  for (const name of ["x", "y"]) await dialog.getByRole("checkbox", { name, exact: true }).uncheck();
  await dialog.getByLabel("Sort rows by").selectOption("name");
  await dialog.getByLabel("Direction").selectOption("Descending");
  const [download] = await Promise.all([page.waitForEvent("download"), press("Export")]);
  const text = (await readFile(await download.path(), "utf8")).trim().split(/\r?\n/);
  assert.deepEqual(
    [download.suggestedFilename(), text],
    ["sites.csv", ["name,seen", "Birch,2026-04-03", "Ash,2026-02-01"]],
  );

  await choose("Actions for sites", "Set coordinate system…");
  await dialog.getByLabel("New coordinate system").fill("EPSG:4326");
  await page.keyboard.press("Enter");
  await shown("sites is now in EPSG:4326");
  assert.deepEqual(
    (await layers())[0].bbox.slice(0, 2).map((degrees) => degrees.toFixed(1)),
    ["-0.1", "51.5"],
  );

  const tokyo = { name: "tokyo.csv", mimeType: "text/csv", buffer: Buffer.from("name,lon,lat\na,35.7,139.7\n") };
  await page.locator("alidade-chat input[type=file]").setInputFiles(tokyo);
  await page.locator("alidade-chat textarea").press("Enter");
  await dialog.getByLabel("Swap them").check();
  await shown("Centred near Tokyo.");
  await press("Import");
  await shown("I see it.");
  assert.match(JSON.stringify(endpoint.requests[0]), /attached_layers\W+tokyo/);
  assert.deepEqual((await layers())[1].bbox.slice(0, 2), [139.7, 35.7]);
});

test("a KML's folders can be one layer, and the dialog writes every format that it offers", async (t) => {
  const { page, dialog, press, choose, layers, shown } = await open(t);
  const folder = (name, x) =>
    `<Folder><name>${name}</name><Placemark><name>${name} gate</name><Point><coordinates>${x},50</coordinates></Point></Placemark></Folder>`;
  await dropFiles(page, { "gates.kml": `<kml><Document>${folder("North", 4)}${folder("South", 5)}</Document></kml>` });
  await shown("Imported 2 layers");
  await press("Read it differently", page);
  await dialog.getByLabel("Folders").selectOption("All in one layer");
  await press("Import");
  await shown("Imported gates");
  assert.deepEqual(
    (await layers()).map(({ features }) => features),
    [2],
  );

  const reader = await openProject();
  t.after(() => reader.close());
  await choose("Actions for gates", "Export…");
  await dialog.getByLabel("Format").waitFor();
  const formats = await dialog.getByLabel("Format").getByRole("option").allTextContents();
  assert.equal(formats.length, 14);
  for (const [at, format] of formats.entries()) {
    if (at > 0) await choose("Actions for gates", "Export…");
    await dialog.getByLabel("Format").selectOption(format.trim());
    const [download] = await Promise.all([page.waitForEvent("download"), press("Export")]);
    const file = new File([await readFile(await download.path())], download.suggestedFilename());
    const [{ features, bbox }] = (await reader.importFiles([file])).layers;
    assert.deepEqual([features, bbox], [2, format.includes("no geometry") ? null : [4, 50, 5, 50]], format);
  }
});

test("data comes from a URL, a geocoder and OpenStreetMap", async (t) => {
  const { page, server, dialog, press, choose, layers, shown } = await open(t, {
    open: () => Buffer.from("address,owner\nElm St,Jos\xe9\nSlow St,Ren\xe9e\n", "latin1"),
    photon: ({ searchParams }) =>
      searchParams.get("q") === "Slow St" ? (reached(), new Promise(() => {})) : places([0.26, 52.4, { name: "Ely" }]),
    overpass: () =>
      server.asked("data").length === 1 ? reply(504) : { elements: [{ type: "node", id: 1, lon: 0.26, lat: 52.4 }] },
  });
  let reached;
  const isSlow = new Promise((resolve) => (reached = resolve));
  await choose("Add data", "File by URL");
  await dialog.getByLabel("Address").fill("https://data.example/open/clients.csv");
  await press("Download");
  await press("Read it differently", page);
  await dialog.getByLabel("Text encoding").selectOption("Cyrillic");
  await dialog.getByRole("cell", { name: "Josй" }).waitFor();
  await press("Import");
  await shown("Imported clients");

  await choose("Add data", "Geocode a column");
  await press("Geocode");
  await isSlow;
  await press("Stop and keep");
  await shown("Not looked up: 1 row");

  await choose("Add data", "Find a place");
  await dialog.getByLabel("Place or address").fill("Ely");
  await page.keyboard.press("Enter");
  await press("Add Ely");
  await shown("Added Ely");

  await choose("Add data", "OpenStreetMap");
  await press("Schools");
  await press("Get features");
  await dialog.getByRole("alert").getByText("overloaded").waitFor();
  await press("Get features");
  await shown("Added school");
  assert.deepEqual(
    (await layers()).map(({ name }) => name),
    ["clients", "clients geocoded", "Ely", "school"],
  );
  assert.equal(server.requests.length, 6);
  assert.equal(server.requests.at(-1).headers.referer, library.url);
  await page.locator("summary", { hasText: "© OpenStreetMap contributors" }).waitFor();
});

test("each kind of background is drawn with its credit, and a project's own only after a yes", async (t) => {
  const picture = (color) => () => reply(200, png(color), { "content-type": "image/png" });
  const { page, server, dialog, press, choose, shown } = await open(t, {
    xyz: picture([255, 0, 0]),
    wms: picture([0, 255, 0]),
    "photo.pmtiles": pmtiles(png([0, 0, 255]), 2, { attribution: '<a href="https://a.example">Air &amp; Co</a>' }),
    "sea.pmtiles": pmtiles(waterTile(), 1, { vector_layers: [{ id: "water" }], attribution: "Sea Co" }),
  });
  const sahara = async () => (await colorsAt(page, [[10, 23]]))[0];
  const use = async (kind, path, fields, credit) => {
    await choose("Add data", "Background map");
    await dialog.getByLabel(kind).check();
    await dialog.getByLabel("Address").fill(`https://tiles.example/${path}`);
    for (const [label, text] of Object.entries(fields)) await dialog.getByLabel(label).fill(text);
    await press("Use this background");
    await shown(credit);
    return sahara();
  };
  const [red, , blue] = await use("PMTiles file", "sea.pmtiles", {}, "Sea Co");
  assert.ok(blue > red + 20);
  assert.deepEqual(await use("PMTiles file", "photo.pmtiles", {}, "Air & Co"), [0, 0, 255]);
  assert.deepEqual(await use("WMS service", "wms", { Layers: "soil", Attribution: "Soil Co" }, "Soil Co"), [0, 255, 0]);
  assert.ok(server.asked("BBOX").includes("0.0000,0.0000,20037508.3428,20037508.3428"), String(server.asked("BBOX")));
  assert.deepEqual(await use("XYZ tiles", "xyz/{z}/{x}/{y}.png", { Attribution: "Red Co" }, "Red Co"), [255, 0, 0]);

  await page.evaluate(async () => void (await window.reopen(await window.project.save())));
  await shown("This project has a background from tiles.example.");
  await drawn(page);
  const before = server.requests.length;
  await press("Zoom in", page);
  assert.notDeepEqual(await sahara(), [255, 0, 0]);
  assert.equal(server.requests.length, before);
  await press("Load it", page);
  await shown("Red Co");
  assert.deepEqual(await sahara(), [255, 0, 0]);
});
