// The guide's first map, step by step, with the pointer and the keyboard alone and no model.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { launch, sampleFolder, serveEditor } from "../support/browser.mjs";
import {
  downloaded,
  findColors,
  needsPoppler,
  openPrint,
  previewed,
  readPdf,
  scaleOf,
} from "../support/deliverables.mjs";
import { colorsAt } from "../support/editor.mjs";
import { legendOf } from "../support/styles.mjs";
import { rowsInView } from "../support/table.mjs";

const sample = (name) => readFileSync(join(sampleFolder, name), "utf8");
const counties = JSON.parse(sample("counties.geojson")).features.map(({ properties }) => properties.fips);
const [, ...rated] = sample("unemployment.csv").match(/^\w+/gm);
const unmatched = {
  counties: counties.filter((fips) => !rated.includes(String(Number(fips)))),
  unemployment: rated.filter((id) => !counties.includes(id.padStart(5, "0"))),
};
/** Nye County, Nevada, has a rate of 0.161, in the highest fifth. Cherry County, Nebraska, has one in the lowest. */
const [NYE, CHERRY] = [
  [-116.3, 38.2],
  [-101.3, 42.4],
];
/** The ends of ColorBrewer's five-class YlGnBu, nearly opaque on pale land. */
const [HIGHEST, LOWEST] = [
  [52, 66, 155],
  [254, 254, 207],
];
const TITLE = "Unemployment in 2009";

/** On the WGS84 ellipsoid. */
function metresADegreeOfLongitude(latitude) {
  const angle = (latitude * Math.PI) / 180;
  return 111_412.84 * Math.cos(angle) - 93.5 * Math.cos(3 * angle) + 0.118 * Math.cos(5 * angle);
}

test("the unemployment table is joined to the counties, coloured by rate and printed", async (t) => {
  const [browser, server] = await Promise.all([launch(), serveEditor()]);
  t.after(() => Promise.all([browser.close(), server.close()]));
  const page = await browser.newPage({
    viewport: { width: 1200, height: 720 },
    reducedMotion: "reduce",
    locale: "en-GB",
  });
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message)).setDefaultTimeout(90_000);
  const press = (name) => page.getByRole("button", { name, exact: true }).click();

  await page.goto(server.url);
  await press("Try the sample project");
  await press("Hide airports");
  await press("Actions for counties");
  await page.getByRole("menuitem", { name: "Join a table to it…" }).click();
  await page.getByText("The key fields were filled in").waitFor();
  for (const label of ["Take fields from", "Key fields of counties", "Key fields of unemployment"])
    await page.getByLabel(label).waitFor();
  await press("Preview");

  for (const [layer, keys] of Object.entries(unmatched)) {
    await page.getByText(`In "${layer}", ${keys.length} rows had no match`).waitFor();
    await press(`Unmatched rows of ${layer}`);
    await page.getByRole("gridcell", { name: keys[0], exact: true }).waitFor();
    assert.equal(await page.getByRole("grid").getAttribute("aria-rowcount"), String(keys.length + 1));
    const shown = (await rowsInView(page)).map(([, key]) => key);
    assert.deepEqual(shown, keys.slice(0, Math.max(3, shown.length)));
    assert.equal(await page.getByRole("grid").getByText("Added").count(), 0);
    await press("Back to the join");
    await page.getByRole("grid").waitFor({ state: "detached" });
  }
  await press("Apply");

  await press("Style it");
  await page.getByLabel("Colour by").click();
  await page.keyboard.type("rate");
  await page.keyboard.press("Enter");
  await legendOf(page, "counties").getByText("No data").waitFor();
  await page.getByLabel("Legend's title").click();
  await page.keyboard.type("Out of work");
  await page.getByLabel("Show as percentages").click();
  await legendOf(page, "counties").getByText("%").first().waitFor();
  const classes = (await legendOf(page, "counties").allInnerTexts()).map((label) => label.trim());
  const rates = sample("unemployment.csv").match(/\.\d+/g).map(Number);
  for (const [at, label] of classes.slice(0, 5).entries()) {
    const limit = Number(/^[\d.]+% – ([\d.]+)%$/.exec(label)[1]) / 100;
    const share = rates.filter((rate) => rate <= limit + 1e-9).length / rates.length;
    assert.ok(Math.abs(share - (at + 1) / 5) < 0.015, `${share} of the rates are within ${label}`);
  }
  const colors = await colorsAt(page, [NYE, CHERRY]);
  const isNear = (color, wanted) => color.every((part, at) => Math.abs(part - wanted[at]) < 12);
  assert.ok(isNear(colors[0], HIGHEST) && isNear(colors[1], LOWEST), JSON.stringify(colors));

  const dialog = await openPrint(page);
  await page.keyboard.type(TITLE);
  await previewed(dialog);
  const { name, bytes } = await downloaded(page, dialog.getByRole("button", { name: "Download PDF" }));
  assert.deepEqual([name, errors], [`${TITLE}.pdf`, []]);

  await t.test("Print opens again as it was left, and can leave out the place names", async () => {
    await openPrint(page);
    assert.equal(await dialog.getByLabel("Title", { exact: true }).inputValue(), TITLE);
    const darkPixels = async () => {
      await previewed(dialog);
      return dialog.locator("canvas").evaluate((canvas) => {
        const { width, height } = canvas;
        // The south of the map, where there is no county.
        const { data } = canvas.getContext("2d").getImageData(width * 0.3, height * 0.72, width * 0.3, height * 0.12);
        return data.filter((green, at) => at % 4 === 1 && green < 150).length;
      });
    };
    const named = await darkPixels();
    await dialog.getByLabel("Place names").uncheck();
    assert.deepEqual([named > 100, await darkPixels()], [true, 0]);
    await dialog.getByRole("button", { name: "Zoom in" }).click();
    await press("Cancel");
    await openPrint(page);
    assert.equal(await dialog.getByLabel("Area").locator(":checked").innerText(), "As moved on the page");
  });

  await t.test(
    "Poppler finds every part on an A4 page, and a scale that fits the longitudes",
    needsPoppler,
    async () => {
      const pdf = readPdf(bytes);
      assert.match(pdf.info, new RegExp(`^Title: +${TITLE}$[^]*^Pages: +1$[^]*^Page size: .*\\(A4\\)$`, "m"));
      assert.ok(pdf.text.includes([TITLE, "Out of work", ...classes, "N"].join("\n")), pdf.text);
      assert.match(pdf.text, /Bureau\sof\sLabor\sStatistics/);
      const { found } = await findColors(page, pdf.picture(72), [HIGHEST, LOWEST]);
      assert.ok(
        found.every(({ count }) => count > 3000),
        JSON.stringify(found),
      );

      // A label such as "120° W" is centred on its tick.
      const [west, east] = ["120°", "90°"].map((name) => {
        const at = pdf.words.findIndex(({ text }) => text === name);
        return (pdf.words[at].left + pdf.words[at + 1].right) / 2;
      });
      const { ratio, latitude } = scaleOf(pdf);
      const expected = (30 * metresADegreeOfLongitude(latitude)) / (((east - west) / 72) * 0.0254);
      assert.ok(Math.abs(ratio / expected - 1) < 0.005, `1:${ratio} is stated, and 1:${expected} drawn`);
    },
  );
});
