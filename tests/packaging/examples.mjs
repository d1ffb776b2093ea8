// examples/, built against the installed package and run under the guide's content security policies.
import assert from "node:assert/strict";
import { cpSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { basename, join } from "node:path";
import process from "node:process";
import { after, before, describe, test } from "node:test";
import { root } from "../../web/scripts/support/paths.mjs";
import { launch, serveFiles } from "../support/browser.mjs";
import { documentedPolicies, strictPage } from "../support/docs.mjs";
import { colorsAt, dropFiles } from "../support/editor.mjs";
import { scriptedEndpoint } from "../support/endpoint.mjs";
import { output, runTool } from "./consumer.mjs";

const buffer = (layer, distance_m, output) => ({
  name: "run_algorithm",
  args: { algorithm: "buffer", params: { layer, distance_m }, output },
});
const park = JSON.stringify({
  type: "Polygon",
  coordinates: [
    [
      [10, 50],
      [11, 50],
      [11, 51],
      [10, 50],
    ],
  ],
});

async function model(t, turns) {
  const endpoint = await scriptedEndpoint({ turns });
  t.after(endpoint.close);
  return endpoint;
}

/** They outlive the pages, which may still be fetching when their test ends. */
const servers = [];

async function serve(folders, { policy = documentedPolicies().sameOrigin, page } = {}) {
  const headers = { "content-security-policy": policy, "access-control-allow-origin": "*" };
  const server = await serveFiles(folders, { page, headers });
  servers.push(server);
  return server;
}

/** `folder` has the package installed. */
export function exampleTests(folder) {
  const example = (name) => join(folder, "examples", name);
  const build = async (name) => (
    await runTool(example(name), "vite/bin/vite.js", "build"),
    join(example(name), "dist")
  );

  describe("runs the example of", () => {
    let browser;
    before(async () => {
      const filter = (path) => !["node_modules", "dist"].includes(basename(path));
      cpSync(join(root, "examples"), join(folder, "examples"), { recursive: true, filter });
      mkdirSync(example("node_modules"));
      for (const name of ["react", "react-dom", "maplibre-gl"])
        symlinkSync(join(root, "node_modules", name), join(example("node_modules"), name), "junction");
      browser = await launch();
    });
    after(async () => {
      await browser.close();
      await Promise.all(servers.splice(0).map((server) => server.close()));
    });

    async function checkEditor(t, url) {
      const page = await strictPage(t, browser);
      await page.goto(url);
      const choose = page.getByRole("button", { name: "Choose files" });
      assert.equal(await choose.evaluate((button) => getComputedStyle(button).backgroundColor), "rgb(91, 60, 196)");
      await dropFiles(page, { "park.geojson": park });
      await page.getByTitle("park", { exact: true }).waitFor();
      const [inside, outside] = await colorsAt(page, [
        [10.8, 50.2],
        [10.7, 50.9],
      ]);
      assert.notDeepEqual(inside, outside);
      assert.equal(await page.evaluate(() => crossOriginIsolated), false);
      return page;
    }

    test("one script tag, whose project is back after a reload", async (t) => {
      const site = await serve({ "/node_modules/": join(folder, "node_modules"), "/": example("script-tag") });
      const page = await checkEditor(t, site.url);
      await page.reload();
      await page.getByTitle("park", { exact: true }).waitFor();
    });

    test("one script tag, from another origin", async (t) => {
      const files = await serve({ "/": folder });
      const html = readFileSync(join(example("script-tag"), "index.html"), "utf8");
      const page = html.replace('src="node_modules', `src="${files.url}node_modules`);
      // The policy's loopback model would let the files through too.
      const policy = documentedPolicies(files.url).crossOrigin.replace("http://127.0.0.1:*", "");
      await checkEditor(t, (await serve({ "/": example("script-tag") }, { page, policy })).url);
    });

    test("a React app, whose own tool goes through draft, Apply and undo on its own map", async (t) => {
      const calls = [{ name: "city-load-hydrants", args: { district: "north" } }, buffer("hydrants", 150, "reach")];
      const endpoint = await model(t, [{ calls }, { text: "Ready to apply." }]);
      // The app's own MapLibre stylesheet has its icons in it.
      const policy = `${documentedPolicies().sameOrigin}; img-src 'self' data:`;
      const site = await serve({ "/": await build("react-map") }, { policy });
      const page = await strictPage(t, browser);
      const settings = JSON.stringify({ settings: { model: endpoint.model } });
      await page.addInitScript((settings) => localStorage.setItem("alidade.settings", settings), settings);
      await page.goto(site.url);
      const button = (name) => page.getByRole("button", { name, exact: true });
      const wasRead = () => [...site.served].some((path) => path.endsWith("north.csv"));
      const layers = () =>
        page.locator("alidade-chat").evaluate(async ({ project }) => (await project.layers()).map(({ name }) => name));
      /** The first hydrant is at the map's centre. */
      const centre = async () => {
        const { x, y, width, height } = await page.locator("canvas").boundingBox();
        return page.screenshot({ clip: { x: x + width / 2, y: y + height / 2, width: 1, height: 1 } });
      };
      const until = async (test) => {
        for (const deadline = Date.now() + 30_000; !(await test());) assert.ok(Date.now() < deadline, String(test));
      };

      await button("Draw 150 m round the northern hydrants").click();
      const card = page.getByRole("region", { name: "Proposed changes" });
      await card.getByText("Load the hydrants of the north district").waitFor();
      await page.getByText("Ready to apply.").first().waitFor();
      assert.deepEqual([await layers(), wasRead()], [[], false]);
      assert.match(JSON.stringify(endpoint.requests[0]), /view_bbox\\":\[9\.9\d*,49\.9\d*,10\.0\d*,50\.0\d*\]/);
      const bare = await centre();

      await button("Apply").click();
      await until(async () => !bare.equals(await centre()));
      assert.deepEqual([await layers(), wasRead()], [["hydrants", "reach"], true]);

      await button("Undo").click();
      await until(async () => bare.equals(await centre()));
      assert.deepEqual(await layers(), []);
      const maplibres = [...site.served].filter((path) => /maplibre/.test(basename(path)));
      assert.equal(maplibres.length, 1, `only the app's own worker, of ${maplibres}`);
    });

    const zoneTurns = [{ calls: [buffer("wells", 500, "zones")] }, { text: "Drawn." }];
    const checkZones = (text) =>
      assert.deepEqual(
        JSON.parse(text.slice(text.indexOf("{"))).features.map(({ geometry, properties }) => [
          geometry.type,
          properties.name,
        ]),
        [
          ["Polygon", "Ash"],
          ["Polygon", "Birch"],
        ],
      );

    test("no interface, in Node", async (t) => {
      const { baseUrl } = (await model(t, zoneTurns)).model;
      checkZones(await output(example("headless"), process.execPath, "cli.js", baseUrl, "scripted"));
    });

    test("no interface, in a page", async (t) => {
      const { baseUrl } = (await model(t, zoneTurns)).model;
      const page = await strictPage(t, browser);
      await page.goto((await serve({ "/": await build("headless") })).url);
      await page.getByLabel("Base URL").fill(baseUrl);
      await page.getByLabel("Model").fill("scripted");
      await page.getByRole("button").click();
      checkZones(await page.getByRole("log").filter({ hasText: "FeatureCollection" }).textContent());
    });
  });
}
