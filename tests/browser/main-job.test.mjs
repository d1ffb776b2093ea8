// The main job, as a person does it: ask, see the grey draft, Apply, reload, undo. GDAL checks the result.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { launch, sampleFolder, serveEditor } from "../support/browser.mjs";
import { colorsAt, drawn } from "../support/editor.mjs";
import { scriptedEndpoint } from "../support/endpoint.mjs";
import { algorithm, buffer, call, calls, DIALECTS } from "../support/project.mjs";
import { MAIN_REQUEST } from "../support/sample.mjs";

const ANSWER = "The counts and the circles are ready.";
const turns = [
  calls(call("load_skill", { name: "processing" }), call("load_skill", { name: "style" })),
  calls(
    algorithm("count_points", { layer: "counties", points: "airports", field: "airports" }, "counted"),
    call("style_layer", { layer: "counted", field: "airports" }),
    algorithm("filter", { layer: "airports", where: "state = 'AK'" }, "in Alaska"),
    buffer("in Alaska", "circles", 50_000),
    call("render_map"),
  ),
  { text: ANSWER },
];
/** In Nye County, far from any airport. */
const DESERT = [-116.3, 38.2];

const hasGdal = spawnSync("ogr2ogr", ["--version"]).status === 0;
const folder = mkdtempSync(join(tmpdir(), "alidade-main-job-"));
let browser, server;
before(async () => ([browser, server] = await Promise.all([launch(), serveEditor()])));
after(async () => {
  rmSync(folder, { recursive: true });
  await Promise.all([browser.close(), server.close()]);
});

function gdalRows(file, sql) {
  const json = execFileSync("ogr2ogr", ["-f", "GeoJSON", "/vsistdout/", file, "-dialect", "SQLite", "-sql", sql], {
    stdio: "pipe",
  });
  return JSON.parse(json).features.map((feature) => feature.properties);
}

let reference;
/** From the sample's own files, by GDAL alone: the airports in each county, and the area of each Alaskan circle. */
function gdalReference() {
  const file = join(folder, "sample.gpkg");
  const xy = ["-oo", "X_POSSIBLE_NAMES=longitude", "-oo", "Y_POSSIBLE_NAMES=latitude", "-a_srs", "EPSG:4326"];
  execFileSync("ogr2ogr", [file, join(sampleFolder, "counties.geojson"), "-nln", "counties"]);
  execFileSync("ogr2ogr", ["-update", file, join(sampleFolder, "airports.csv"), ...xy]);
  const inside = `SELECT count(*) FROM rtree_airports_geom r JOIN airports a ON a.fid = r.id
    WHERE r.maxx >= ST_MinX(c.geom) AND r.minx <= ST_MaxX(c.geom) AND r.maxy >= ST_MinY(c.geom) AND r.miny <= ST_MaxY(c.geom)
    AND ST_Intersects(c.geom, a.geom) = 1`;
  return {
    counts: gdalRows(file, `SELECT fips, (${inside}) + 0 AS airports FROM counties c`),
    // Alaska Albers is an equal-area projection.
    circles: gdalRows(
      file,
      "SELECT iata, ST_Area(ST_Buffer(ST_Transform(geom, 3338), 50000)) AS area FROM airports WHERE state = 'AK'",
    ),
  };
}

function checkWithGdal(exported) {
  reference ??= gdalReference();
  const counted = JSON.parse(exported.counted).features.map(({ properties: { fips, airports } }) => ({
    fips,
    airports,
  }));
  assert.deepEqual(counted, reference.counts);
  const file = join(folder, "circles.geojson");
  writeFileSync(file, exported.circles);
  const circles = gdalRows(file, "SELECT iata, ST_Area(ST_Transform(geometry, 3338)) AS area FROM circles");
  assert.deepEqual(
    circles.map(({ iata }) => iata),
    reference.circles.map(({ iata }) => iata),
  );
  circles.forEach(({ iata, area }, row) =>
    assert.ok(Math.abs(area / reference.circles[row].area - 1) < 0.002, `${iata}: ${area}`),
  );
}

/** Every layer's manifest, style included, and its rows as GeoJSON. */
function contents(page) {
  return page.evaluate(async () => {
    const { project } = document.querySelector("alidade-editor");
    const exported = {};
    for (const { name } of await project.layers())
      exported[name] = await (await project.exportLayer(name, { format: "geojson" })).text();
    return { manifest: project[Symbol.for("alidade.session")].state.project, exported };
  });
}

const isGrey = (color) => Math.max(...color) - Math.min(...color) < 12;

for (const dialect of DIALECTS) {
  test(`${dialect}: ask, see the draft in grey, Apply, reload and undo`, async (t) => {
    const endpoint = await scriptedEndpoint({ dialect, turns });
    const page = await browser.newPage({ viewport: { width: 1100, height: 640 }, reducedMotion: "reduce" });
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message)).setDefaultTimeout(90_000);
    t.after(() => Promise.all([page.close(), endpoint.close()]));
    const button = (name) => page.getByRole("button", { name, exact: true });
    const reload = async () => {
      await page.reload();
      await page.getByText(ANSWER).first().waitFor();
    };

    await page.goto(server.url);
    await button("Try the sample project").click();
    await page.getByText("3,231 features").waitFor();
    await button("Settings").click();
    await page.getByLabel("Base URL", { exact: true }).fill(endpoint.model.baseUrl);
    await page.getByLabel("Dialect", { exact: true }).selectOption(dialect);
    await page.getByLabel("Model", { exact: true }).fill("scripted");
    await button("Save").click();
    const before = await contents(page);
    const [plain] = await colorsAt(page, [DESERT]);

    await page.getByRole("textbox", { name: "Message" }).fill(MAIN_REQUEST);
    await button("Send").click();
    await page.getByText(ANSWER).first().waitFor();
    assert.match(JSON.stringify(endpoint.requests.at(-1)), /image\/jpeg/);
    const [draft] = await colorsAt(page, [DESERT]);
    assert.ok(isGrey(draft) && plain[0] - draft[0] > 30, `${plain} became ${draft}`);
    assert.deepEqual(await contents(page), before);

    await reload();
    await button("Apply").click();
    await button("Undo this plan").waitFor();
    const [applied] = await colorsAt(page, [DESERT]);
    assert.ok(!isGrey(applied), `${applied}`);
    const after = await contents(page);
    await t.test("GDAL agrees", { skip: !hasGdal && "GDAL is not installed" }, () => checkWithGdal(after.exported));

    await reload();
    await page.getByText(MAIN_REQUEST).first().waitFor();
    assert.deepEqual(await contents(page), after);
    await button("Undo this plan").click();
    await page.getByText("263 features").first().waitFor({ state: "detached" });
    await drawn(page);
    assert.deepEqual(await contents(page), before);
    assert.deepEqual([endpoint.requests.length, endpoint.refusals, errors], [turns.length, [], []]);
  });
}
