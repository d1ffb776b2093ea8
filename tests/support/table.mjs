// Works the attribute table as a person does. Each function takes a Playwright page. Rows are counted from 1, as shown.

export const grid = (page) => page.getByRole("grid");

export async function openTable(page, layer) {
  await page.getByRole("button", { name: `Actions for ${layer}`, exact: true }).click();
  await page.getByRole("menuitem", { name: "Open its table" }).click();
  await page
    .getByRole("grid", { name: `Rows of ${layer}`, exact: true })
    .and(page.locator("[aria-busy=false]:focus"))
    .waitFor();
}

export const heading = (page, field) => grid(page).getByRole("columnheader", { name: field, exact: true });

export const row = (page, number) => grid(page).locator(`[aria-rowindex="${number + 1}"]`);

/** It has to be in view. */
export async function cell(page, number, field) {
  const column = await heading(page, field).getAttribute("aria-colindex");
  await row(page, number).getByRole("checkbox").waitFor();
  return row(page, number).locator(`[aria-colindex="${column}"]`);
}

/** The texts of the rows in view, each led by its feature's id. */
export function rowsInView(page) {
  return grid(page)
    .locator("[role=row]:not(.head)")
    .evaluateAll((rows) =>
      rows.map((row) => [...row.children].map((cell) => cell.textContent.trim().replace(/\s+/g, " "))),
    );
}

/** Resolves once the project has the value. */
export async function editCell(page, number, field, text) {
  const session = await page.evaluateHandle(
    () => document.querySelector("alidade-editor").project[Symbol.for("alidade.session")],
  );
  const before = await session.evaluate(({ state }) => state.change);
  await (await cell(page, number, field)).dblclick();
  await page.getByRole("textbox", { name: `Value of ${field}`, exact: true }).fill(text);
  await page.keyboard.press("Enter");
  await page.waitForFunction(([{ state }, before]) => state.change !== before, [session, before]);
}

export async function fieldAction(page, field, action) {
  await page.getByRole("button", { name: `Actions for the field ${field}`, exact: true }).click();
  await page.getByRole("menuitem", { name: action, exact: true }).click();
}
