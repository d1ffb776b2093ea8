// Draws on the editor's map with a real pointer. Each function takes a Playwright page; places are [longitude, latitude].
import { drawn } from "./editor.mjs";

/** Where places are on the page, once the map is at rest. */
export async function pixelsOf(page, places) {
  await drawn(page);
  return page.locator("alidade-map-view").evaluate(({ map }, places) => {
    const { left, top } = map.getCanvas().getBoundingClientRect();
    return places.map((place) => map.project(place)).map(({ x, y }) => [left + x, top + y]);
  }, places);
}

/** Presses a button of the tool strip, and waits until the tool is on. */
export async function chooseTool(page, name) {
  await page.getByRole("group", { name: "Map tools" }).getByRole("button", { name, exact: true }).click();
  if (name !== "Select") await page.getByRole("group", { name, exact: true }).waitFor();
}

/** Each click misses by `off` pixels, as a hand does. */
export async function clickAt(page, places, off = 0) {
  for (const [x, y] of await pixelsOf(page, places)) await page.mouse.click(x + off, y + off);
}

export async function dragAlong(page, places) {
  const [start, ...rest] = await pixelsOf(page, places);
  await page.mouse.move(...start);
  await page.mouse.down();
  for (const pixel of rest) await page.mouse.move(...pixel, { steps: 3 });
  await page.mouse.up();
}

/** Waits until `gesture` has made one more undo step. */
export async function editing(page, gesture) {
  const editor = await page.locator("alidade-editor").elementHandle();
  const before = await editor.evaluate(({ state }) => JSON.stringify(state.project));
  await gesture();
  await page.waitForFunction(([{ state }, before]) => JSON.stringify(state.project) !== before, [editor, before]);
}

export async function drawPolygon(page, corners, off = 0) {
  await chooseTool(page, "Draw a polygon");
  await editing(page, () => clickAt(page, [...corners, corners[0]], off));
}

/** Drags a vertex of the feature that lies at `inside`. */
export async function moveVertex(page, inside, from, to) {
  await chooseTool(page, "Move and reshape");
  await clickAt(page, [inside]);
  await page.getByText("Drag a vertex, an edge or the whole shape").waitFor();
  await editing(page, () => dragAlong(page, [from, to]));
}

export async function splitBy(page, line) {
  await chooseTool(page, "Split by a line");
  await editing(page, () => clickAt(page, [...line, line.at(-1)]));
}
