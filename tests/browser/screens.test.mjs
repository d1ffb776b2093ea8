// One tour of every screen, with markup in every name, value and answer. The tests judge what it found.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { root } from "../../web/scripts/support/paths.mjs";
import { launch, serveEditor } from "../support/browser.mjs";
import { scriptedEndpoint } from "../support/endpoint.mjs";
import { axeFindings, elementsIn, pointerOnly, prepareInspection, textsIn } from "../support/inspection.mjs";
import { tour } from "../support/screens.mjs";

/** If it were ever parsed, there would be such an element. Nothing of ours makes one. */
const MARK = "<samp>";
/** On these the rest of the page changes too. */
const WHOLE = ["empty editor", "feature card", "preview", "table", "plan"];
/** Delete empties a cell, Enter saves it, and a node's form changes its connections. */
const HAS_OTHER_KEYS = /^cell editor: .*(Set to no value|Save)|^workflow: <g class="edge/;

let browser, server, endpoint, page;
const found = { axe: [], pointerOnly: [], parsed: [], lost: [], errors: [] };
const seen = new Set();

before(async () => {
  [browser, server, endpoint] = await Promise.all([launch(), serveEditor(), scriptedEndpoint()]);
  page = await browser.newPage({ viewport: { width: 1100, height: 700 }, reducedMotion: "reduce" });
  page.on("pageerror", (error) => found.errors.push(error.message)).setDefaultTimeout(60_000);
  await prepareInspection(page);
  await page.goto(server.url);

  for await (const [name, part, marked] of tour(page, endpoint, { mark: MARK })) {
    const note = (kind, lines) => {
      const fresh = lines.filter((line) => !found[kind].some((known) => known.endsWith(line)));
      found[kind].push(...fresh.map((line) => `${name}: ${line}`));
    };
    note("axe", await axeFindings(WHOLE.includes(name) ? page.locator("html") : part));
    note("pointerOnly", await pointerOnly(page));
    const elements = await elementsIn(page);
    for (const element of elements) seen.add(element);
    if (elements.includes("samp")) found.parsed.push(name);
    if (marked && !(await textsIn(part)).some((text) => text.includes(MARK))) found.lost.push(name);
  }
});
after(() => Promise.all([browser.close(), server.close(), endpoint.close()]));

test("the tour shows every element, with no error", () => {
  const sources = ["web/src/elements", "web/editor/src"].flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true })
      .filter((path) => path.endsWith(".ts"))
      .map((path) => readFileSync(join(root, folder, path), "utf8")),
  );
  const defined = [...sources.join().matchAll(/define\("(alidade-[\w-]+)"/g)].map(([, name]) => name);
  assert.deepEqual([defined.filter((name) => !seen.has(name)), found.errors, endpoint.refusals], [[], [], []]);
});

test("axe finds nothing serious, in either theme", () => assert.deepEqual(found.axe, []));

test("markup in names, values and answers is shown as text", () => {
  assert.deepEqual([found.parsed, found.lost], [[], []]);
});

test("whatever takes a click can be reached by keyboard", () => {
  assert.deepEqual(
    found.pointerOnly.filter((line) => !HAS_OTHER_KEYS.test(line)),
    [],
  );
});

test("Tab goes through every control of the editor, and nothing traps it", async () => {
  const left = await page.evaluateHandle(() => {
    const isStop = (element) => element.matches("button:enabled, select:enabled, textarea") && element.tabIndex >= 0;
    const left = new Set(window.inspection.shown(document.body).filter(isStop));
    const focused = (root) =>
      (root.activeElement?.shadowRoot && focused(root.activeElement.shadowRoot)) || root.activeElement;
    const pass = () => left.forEach((stop) => (stop === focused(document) || !stop.isConnected) && left.delete(stop));
    addEventListener("keyup", pass, true);
    return left;
  });
  const size = () => left.evaluate(({ size }) => size);
  const controls = await size();
  assert.ok(controls > 40, `${controls}`);
  for (let presses = 0; presses < controls * 2 && (await size()) > 0; presses++) await page.keyboard.press("Tab");
  assert.deepEqual(await left.evaluate((left) => [...left].map(window.inspection.describe)), []);
});

test("at phone width, each sheet passes axe and nothing overflows", async () => {
  await page.setViewportSize({ width: 390, height: 844 });
  for (const tab of await page.getByRole("navigation", { name: "Panels" }).getByRole("button").all()) {
    await tab.press("Enter");
    assert.deepEqual(await axeFindings(page.locator("html")), [], await tab.innerText());
    const widths = await page
      .locator("alidade-top-bar, .layout")
      .evaluateAll((all) => all.map((one) => one.scrollWidth));
    assert.deepEqual(widths, [390, 390]);
  }
});

test("the checks catch a control that is faint in the dark, and that only a pointer reaches", async () => {
  await page.locator("alidade-editor").evaluate(({ shadowRoot }) => {
    const faulty = Object.assign(document.createElement("p"), { id: "faulty", textContent: "Press here" });
    faulty.style.cssText = "position: fixed; z-index: 9; color: #333; background: var(--surface)";
    faulty.addEventListener("click", () => {});
    shadowRoot.append(faulty);
  });
  assert.match((await axeFindings(page.locator("#faulty"))).join(), /^color-contrast when dark/);
  assert.match((await pointerOnly(page)).join(), /faulty/);
});
