import { chooseTool, clickAt, pixelsOf } from "../../../tests/support/drawing.mjs";

export default async function ({ page }) {
  await page.locator("alidade-editor").evaluate((editor) => (editor.view = [-104.6, 38.3, -102.2, 40.5]));
  await chooseTool(page, "Move and reshape");
  await clickAt(page, [[-103.5, 38.9]]);
  await page.getByText("Drag a vertex, an edge or the whole shape").waitFor();
  const [corner, aside] = await pixelsOf(page, [
    [-103.154, 39.566],
    [-102.95, 39.42],
  ]);
  await page.mouse.move(...corner);
  await page.mouse.down();
  await page.mouse.move(...aside, { steps: 4 });
  await page.locator("alidade-drawing-surface .outline").nth(1).waitFor();
}
