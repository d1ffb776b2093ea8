// The routes that only a browser takes. The site is a server on loopback, which only the proxy's stand-ins lead to.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { connect } from "node:net";
import { after, test } from "node:test";
import { webProxy } from "alidade/proxy";
import { serve } from "../../web/scripts/server.mjs";
import { blankPage, launch, serveLibrary } from "../support/browser.mjs";

const browser = await launch();
const library = await serveLibrary({ headers: { "access-control-allow-origin": "*" } });
after(() => Promise.all([browser.close(), library.close()]));

async function listen(t, handler) {
  const server = createServer(handler).listen(0, "127.0.0.1");
  await once(server, "listening");
  t.after(() => server.close().closeAllConnections());
  return server.address().port;
}

/** The page's own `fetch` refuses every other site, as CORS would, and notes which was asked. */
async function open(url, options) {
  const page = await browser.newPage();
  await page.goto(url);
  await page.evaluate(async (options) => {
    const real = window.fetch;
    window.asked = [];
    window.fetch = (input, init) => {
      const { hostname } = new URL(input.url ?? input, location.href);
      if (hostname === "127.0.0.1") return real(input, init);
      window.asked.push(hostname);
      return Promise.reject(new TypeError("Failed to fetch"));
    };
    window.project = await (await import("alidade")).openProject(options);
  }, options);
  const call = (...args) => page.evaluate((args) => window.project.call(...args).catch(({ kind }) => ({ kind })), args);
  return { call, asked: () => page.evaluate(() => window.asked) };
}

test("a page reads a site through its proxy", async (t) => {
  const site = await listen(t, (_, response) =>
    response.writeHead(200, { "content-type": "text/html" }).end("<h1>Gauges"),
  );
  const network = {
    resolve: async () => ["11.0.0.1"],
    connect: () => connect(site, "127.0.0.1"),
    ownNetworks: () => [],
  };
  const proxy = webProxy({ network });
  const page = blankPage({ alidade: `${library.url}alidade/index.js` });
  const port = await listen(t, (request, response) =>
    proxy(request, response, () => response.writeHead(200, { "content-type": "text/html" }).end(page)),
  );
  const { call, asked } = await open(`http://127.0.0.1:${port}/`, { webProxy: "/alidade-web-proxy" });
  assert.equal((await call("fetch_page", { url: "http://site.example/" })).text, "# Gauges");
  assert.deepEqual(await asked(), []);
});

test("without a proxy, a refusal says so and search passes over DuckDuckGo", async () => {
  const { call, asked } = await open(library.url);
  assert.deepEqual(await call("fetch_page", { url: "site.example" }), { kind: "needs_proxy" });
  await call("search_web", { query: "rivers" });
  assert.deepEqual(await asked(), ["site.example", "en.wikipedia.org"]);
});

test("the interpreter is loaded for the first script, and its limits hold", async () => {
  const { call } = await open(library.url);
  assert.ok(![...library.served].some((path) => /quickjs|emscripten/.test(path)));
  const run = (code) => call("run_script", { code, intent: "Try something." });
  assert.deepEqual(await run("const down = () => [1].map(down); down()"), { kind: "script_stack" });
  assert.deepEqual(await run("const all = []; for (;;) all.push(new Uint8Array(1e7))"), { kind: "script_memory" });
  const { result } = await run(`return readLayer(writeLayer("rows", [{ properties: { n: 7 } }]))[0].properties`);
  assert.deepEqual(result, { n: 7 });
});

test("the server of npm start mounts the proxy and names it in the page", async (t) => {
  const { url, close } = await serve({ port: 0 });
  t.after(close);
  const [, path] = /<meta name="alidade-web-proxy" content="([^"]+)">/.exec(await (await fetch(url)).text());
  const post = async (origin) =>
    (await fetch(new URL(path, url), { method: "POST", headers: { origin }, body: "{}" })).status;
  assert.deepEqual([await post(new URL(url).origin), await post("https://other.example")], [400, 403]);
});

test("a page runs SQL", async () => {
  const { call } = await open(library.url);
  const { rows } = await call("run_sql", { sql: "SELECT upper('é'), 9007199254740992 + 1" });
  assert.deepEqual(rows, [["É", "9007199254740993"]]);
});
