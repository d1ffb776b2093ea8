// The editor in Russian, and in the other theme. The tests share one page, and each starts from the last.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, test } from "node:test";
import { launch, serveEditor } from "../support/browser.mjs";
import { colorsAt, dismissNotices, dropFiles, runCommand } from "../support/editor.mjs";

const wells = (count) => `lon,lat\n${Array.from({ length: count }, (_, at) => `${10 + at / 1000},50`).join("\n")}`;

let browser, server, page;
const button = (name) => page.getByRole("button", { name, exact: true });
const sees = (text) => page.getByText(text, { exact: true }).first().waitFor();
const hasCatalogue = () => [...server.served].some((path) => readFileSync(path, "utf8").includes("Добавить данные"));

before(async () => {
  [browser, server] = await Promise.all([launch(), serveEditor()]);
  page = await browser.newPage({ viewport: { width: 1100, height: 600 }, reducedMotion: "reduce", locale: "en-GB" });
  page.setDefaultTimeout(60_000);
  await page.goto(server.url);
  await button("Choose files").waitFor();
});
after(() => Promise.all([browser.close(), server.close()]));

test("the catalogue is loaded when Russian is chosen, and counts take their right forms", async () => {
  await dropFiles(page, { "a.csv": wells(21), "b.csv": wells(3), "c.csv": wells(11), "d.csv": wells(1234) });
  await sees("1,234 features");
  assert.equal(hasCatalogue(), false);
  await button("Projects").click();
  await page.getByRole("menuitem", { name: "Русский" }).click();
  for (const count of ["21 объект", "3 объекта", "11 объектов", "1 234 объекта"]) await sees(count);
  assert.equal(hasCatalogue(), true);
  assert.equal(await page.locator("html").getAttribute("lang"), "ru");
});

test("algorithms are found by Russian words, and the engine's receipts and errors are in Russian", async () => {
  await runCommand(page, "отфильтровать");
  await page.getByLabel("Слой", { exact: true }).selectOption({ label: "a" });
  await page.getByLabel("Условие").fill("depth > 5");
  await page
    .getByRole("alert")
    .getByText(/нет поля.*depth/)
    .waitFor();
  await page.getByLabel("Условие").fill("lon > 10.0185");
  await button("Предпросмотр").click();
  const receipt = page.getByRole("region", { name: "Предпросмотр" });
  await receipt.getByText("Отфильтровать «a» по условию lon > 10.0185").waitFor();
  assert.match(await receipt.innerText(), /2 строки[^]*19 строк/);
});

test("so is the receipt of a dialog", async () => {
  await dropFiles(page, { "long.csv": "lon,lat,name_of_the_driller\n10,50,Ash\n" });
  await page.locator("alidade-layer-list").getByText("long", { exact: true }).waitFor();
  await dismissNotices(page);
  await runCommand(page, "экспорт long");
  await page.getByLabel("Формат", { exact: true }).selectOption("shapefile");
  await Promise.all([page.waitForEvent("download"), page.getByRole("dialog").locator("button.primary").click()]);
  const details = page.locator(".notice.note").last().locator("p");
  await details.first().waitFor();
  for (const line of await details.allTextContents()) assert.match(line, /[а-я]{4}/);
});

test("the other theme reaches the map, and both choices outlast a reload", async () => {
  const isDark = async () => {
    const place = await page.locator("alidade-map-view").evaluate(({ map }) => map.unproject([400, 150]).toArray());
    return Math.max(...(await colorsAt(page, [place]))[0]) < 128;
  };
  assert.equal(await isDark(), false);
  await runCommand(page, "темная тема");
  await page.locator("alidade-palette").waitFor({ state: "detached" });
  assert.equal(await isDark(), true);
  await page.reload();
  await sees("21 объект");
  assert.equal(await isDark(), true);
});
