// A tour of every screen of the editor, mostly by keyboard, in any language.
import { entriesOf } from "../../web/scripts/messages/catalogue.mjs";
import { connectModel, drawn, dropFiles, pixelOf, runCommand } from "./editor.mjs";

const call = (name, args) => ({ name, args });

function files(mark) {
  const collection = (features) =>
    JSON.stringify({ type: "FeatureCollection", features: features.map((rest) => ({ type: "Feature", ...rest })) });
  const places = Array.from({ length: 12 }, (_, at) => [10 + (at % 4), 48 + Math.floor(at / 4) * 0.7, at]);
  const corners = [0, 1, 1, 0, 0].map((east, at) => [east, at === 2 || at === 3 ? 0.7 : 0]);
  const zone = ([x, y, at]) => ({
    properties: { [`kind${mark}`]: ["Forest", "Farmland", "Town"][at % 3] + mark, people: 1200 + ((at * 7919) % 9000) },
    geometry: { type: "Polygon", coordinates: [corners.map(([east, north]) => [x + east, y + north])] },
  });
  const well = ([x, y, at]) => ({
    properties: { name: `Well ${at + 1}${mark}`, depth: 8 + ((at * 37) % 50) },
    geometry: { type: "Point", coordinates: [x + 0.2, y + 0.15] },
  });
  return { "zones.geojson": collection(places.map(zone)), "wells.geojson": collection(places.map(well)) };
}

/**
 * Starts from the empty editor. Yields `[name, locator, marked]` for each screen while it is showing. `mark` ends every
 * name, value and answer, and `marked` says that the screen shows some of them.
 */
export async function* tour(page, endpoint, { language = "en", mark = "" } = {}) {
  const catalogue = new Map(language === "en" ? [] : entriesOf(language));
  const t = (sentence, values = {}) =>
    (catalogue.get(sentence) ?? sentence).replace(/\{(\w+)\}/g, (_, name) => values[name]);
  const [zones, wells, kind] = [`zones${mark}`, `wells${mark}`, `kind${mark}`];
  const editor = page.locator("alidade-editor");
  const [menu, dialog, log] = [page.getByRole("menu"), page.locator("dialog[open]").last(), page.getByRole("log")];
  const [side, dock] = [page.getByRole("tabpanel"), editor.locator("section.dock")];

  const button = (...name) => page.getByRole("button", { name: t(...name), exact: true }).first();
  const press = (...name) => button(...name).press("Enter");
  // By pointer, since a menu that has just opened may yet move the focus to its first item.
  const choose = (name) => menu.getByRole("menuitem", { name: t(name) }).click();
  const command = (...name) => runCommand(page, t(...name));
  const tool = (name, args) => editor.evaluate(({ project }, call) => project.call(...call), [name, args]);
  /** On a phone, one sheet shows at a time. */
  const sheet = async (name) => {
    const tab = page.getByRole("navigation").getByRole("button", { name: t(name) });
    if (await tab.isVisible()) await tab.press("Enter");
  };
  async function* passing(name, part, marked = false) {
    await part.waitFor();
    yield [name, part, marked];
    const element = await part.elementHandle();
    await page.keyboard.press("Escape");
    await element.waitForElementState("hidden");
  }
  async function* staying(name, part, marked = false, sign = part) {
    await sign.first().waitFor();
    yield [name, part, marked];
  }
  const ask = async (text, ...turns) => {
    endpoint.push(...turns);
    await command("Ask the agent");
    const box = page.getByRole("textbox", { name: t("Message") });
    await box.fill(text + mark);
    await button("Send").press("Enter");
  };

  yield* staying("empty editor", editor, false, button("Try the sample project"));
  for (const name of ["Attribute table", "Chart", "Style", "Notes and views", "History", "Workflow"]) {
    await command(name);
    const part = name === "Attribute table" || name === "Workflow" ? dock : side;
    yield* staying(`empty ${name}`, part, false, part.locator("p, h3"));
    await editor.evaluate((editor) => {
      const { desk } = editor.shadowRoot.querySelector("alidade-map-view");
      for (const place of ["side", "dock"]) desk.close(place);
    });
  }

  await dropFiles(page, files(mark));
  await page.locator("alidade-layer-list").getByText("wells", { exact: true }).waitFor({ state: "attached" });
  if (mark) for (const layer of ["zones", "wells"]) await tool("rename_layer", { layer, name: layer + mark });
  await tool("rename_project", { title: `Water supply${mark}` });
  await tool("style_layer", { layer: zones, field: kind });
  await tool("label_layer", { layer: wells, text: "name" });
  await tool("group_layers", { layers: [wells], group: `Survey${mark}` });
  await tool("pin_note", { text: `Dry since May${mark}`, longitude: 12.6, latitude: 49.1 });
  await tool("save_view", { name: `All zones${mark}`, layer: zones });
  await sheet("Layers");
  yield* staying("layers", page.locator("alidade-layer-list"), true, button("Actions for {layer}", { layer: zones }));
  await press("Actions for {layer}", { layer: zones });
  yield* passing("layer menu", menu);
  for (const item of ["Export…", "Set coordinate system…"]) {
    await press("Actions for {layer}", { layer: zones });
    await choose(item);
    yield* passing(item, dialog, true);
  }

  await sheet("Map");
  await page.mouse.click(...(await pixelOf(page, [11.6, 49.15])));
  const card = page.locator("alidade-feature-card");
  yield* staying("feature card", card, true, card.getByText("people"));
  await command("Rotate and scale");
  const turning = page.getByRole("group", { name: t("Rotate and scale"), exact: true });
  await turning.getByRole("spinbutton").first().waitFor();
  yield* passing("Rotate and scale", turning);
  await command("Clear the selection");
  for (const name of ["Draw a polygon", "Move and reshape", "Measure a distance"]) {
    await command(name);
    yield* passing(name, page.getByRole("group", { name: t(name), exact: true }));
  }

  for (const name of ["Projects", "Add data", "More ways to select"]) {
    await press(name);
    yield* passing(`${name} menu`, menu, name === "Projects");
  }
  await page.keyboard.press("Control+k");
  await dialog.getByRole("combobox").fill("zones");
  yield* passing("palette", dialog, true);
  const dialogs = ["File by URL", "OpenStreetMap", "Find a place", "Geocode a column", "Background map"];
  for (const name of [...dialogs, "Select by expression…", "Keyboard shortcuts", "Offline use and storage…"]) {
    await command(name);
    yield* passing(name, dialog);
  }
  await command("Print");
  await dialog.locator("canvas").waitFor();
  yield* passing("print", dialog);
  await command("All projects…");
  yield* staying("projects", dialog, true);
  await press("Delete {title}", { title: `Water supply${mark}` });
  yield* passing("question", page.locator("alidade-question dialog"), true);
  await press("Close");
  await dropFiles(page, { "survey.csv": `name,x,y\nMill${mark},530000,180000\n` });
  await dialog.getByRole("cell").first().waitFor();
  yield* passing("import", dialog, true);
  await dropFiles(page, { [`scan${mark}.tif`]: "II*\0" });
  yield* staying("failure", editor.locator(".notice.failure"), true);
  await editor.locator(".notice.failure").getByRole("button").press("Enter");

  await sheet("Layers");
  await press("Style {layer}", { layer: zones });
  yield* staying("style by category", side, true, side.getByRole("listitem"));
  await side.getByLabel(t("Colour by")).selectOption("people");
  yield* staying("style by class", side, false, side.getByLabel(t("Method")));
  await command("Notes and views");
  yield* staying("notes and views", side, true, side.getByText("All zones"));
  await command("Chart");
  yield* staying("chart", side, true, side.locator("alidade-chart svg text"));
  await command("History");
  yield* staying("history", side, true, side.getByRole("listitem"));
  await command("Every algorithm, by kind");
  yield* staying("toolbox", side, false, side.getByText(t("Overlay"), { exact: true }));
  await runCommand(page, catalogue.get("algorithm:buffer") ?? "Buffer");
  await side.getByLabel(catalogue.get("param:distance_m") ?? "Distance", { exact: true }).fill("5000");
  yield* staying("algorithm", side);
  await press("Preview");
  yield* staying("preview", side, true, button("Apply"));
  await press("Apply");
  await button("Show its rows").waitFor();

  await command("SQL console");
  await dock.getByLabel(t("Query"), { exact: true }).fill(`SELECT * FROM "${wells}"`);
  await page.keyboard.press("Control+Enter");
  yield* staying("SQL", dock, true, dock.getByRole("cell"));
  await command("Script console");
  yield* staying("empty script", dock, false, dock.getByText("listLayers()"));
  await dock.getByRole("textbox").fill(`return readLayer("${wells}")[0].properties;`);
  await page.keyboard.press("Control+Enter");
  yield* staying("script", dock, true, dock.getByText("Well 1"));
  await runCommand(page, `${t("Open its table")} wells`);
  await dock.getByLabel(t("Layer of the table")).selectOption({ label: zones });
  yield* staying("table", dock, true, dock.getByRole("gridcell", { name: "Forest" }));
  await dock.getByRole("gridcell", { name: "Forest" }).first().dblclick();
  yield* passing("cell editor", page.getByRole("textbox", { name: t("Value of {field}", { field: kind }) }));
  await press("Actions for the table");
  yield* passing("table menu", menu);
  await press("Add a field");
  yield* passing("new field", dialog, true);
  for (const item of ["Statistics", "Calculate…", "Rename…", "Change type…"]) {
    await button("Actions for the field {field}", { field: kind }).click();
    await choose(item);
    if (item === "Statistics") await dialog.getByText("Forest").first().waitFor();
    yield* passing(item, dialog, true);
  }

  await runCommand(page, `${t("Make a workflow of its steps")} buffer`);
  const node = dock.getByRole("group", { name: t("Node {id}", { id: "" }) }).nth(1);
  yield* staying("workflow", dock, true, node);
  await node.getByRole("button").first().press("Enter");
  yield* staying("node", dock, false, dock.locator("alidade-node-form").locator("input, select"));
  await press("Inputs");
  yield* staying("workflow's inputs", dock);
  await press("Add a node");
  yield* staying("new node", dock, false, dock.locator("alidade-node-adder").getByText(t("Input layer")));
  await press("Close {panel}", { panel: t("Workflow") });

  await command("Ask the agent");
  await press("Settings");
  yield* staying("settings", dialog);
  await dialog.getByLabel(t("Provider")).selectOption("device");
  await dialog.locator("alidade-device-chooser button").first().waitFor();
  yield* passing("device model", dialog);
  await connectModel(page, endpoint.model);
  await ask(
    "Which zones matter?",
    { calls: ["charts", "processing", "edit"].map((name) => call("load_skill", { name })) },
    {
      calls: [
        call("remember", { note: `Depths are in metres${mark}` }),
        call("query_layer", { layer: wells, limit: 3 }),
        call("make_chart", { layer: zones, kind: "bar", x: `"${kind}"`, y: "sum(people)", title: `People${mark}` }),
      ],
    },
    { text: `**Towns** matter most${mark}\n\n- They have the most people.\n- Their wells are deep.` },
  );
  yield* staying("answer", log, true, log.getByText("Their wells are deep"));
  await ask("Tidy the wells", {
    calls: [call("ask_person", { question: `Which?${mark}`, options: [`Shallow${mark}`, "All"] })],
  });
  const option = log.getByRole("button", { name: "Shallow" });
  yield* staying("agent's question", log, true, option);
  const filter = { algorithm: "filter", params: { layer: wells, where: "depth > 30" }, output: `deep${mark}` };
  endpoint.push(
    { calls: [call("run_algorithm", filter), call("delete_features", { layer: wells, where: "depth < 15" })] },
    { text: "The plan is ready." },
  );
  await option.press("Enter");
  await log.getByText("The plan is ready.").waitFor();
  yield* staying("plan", log, true, button("Apply"));
  await press("Apply");
  yield* passing("confirmation", dialog, true);
  await log
    .getByRole("button", { name: t("Show the rows") })
    .last()
    .press("Enter");
  yield* staying("draft's rows", dock, true, dock.getByRole("gridcell", { name: "Well" }));
  await command("Ask the agent");
  await press("Discard");
  const script = { code: `console.log("${mark}");`, intent: `Log a line${mark}` };
  await ask("Use a script", { calls: [call("run_script", script)] }, { text: "The script is ready." });
  await log.getByText("The script is ready.").waitFor();
  await press("Apply");
  yield* passing("script's confirmation", dialog, true);
  await press("Discard");
  await tool("rename_project", { title: `Wells${mark}` });
  await log
    .getByRole("button", { name: t("Rewind to here") })
    .last()
    .press("Enter");
  yield* passing("rewind", dialog, true);
  await ask("Look it up", { calls: [call("fetch_page", { url: "https://example.org/wells" })] });
  yield* staying("request to the web", log, false, button("Deny"));
  endpoint.push({ status: 401, body: { error: { message: `The key is wrong${mark}` } } });
  await press("Deny");
  await log.getByText(t("What the server said")).click();
  yield* staying("model's failure", log, true, log.getByText("The key is wrong"));
  for (const name of ["Conversations", "Remembered notes"]) {
    await page.getByTitle(t(name)).press("Enter");
    yield* passing(name, page.locator("alidade-chat .menu.panel"), true);
  }
  await press("Model log");
  yield* passing("model log", dialog);
  await drawn(page);
}
