// The proxy is given a resolver that reads a table and a `connect` that always leads to a site on loopback, so no
// name here is ever looked up and no address dialled.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import http from "node:http";
import https from "node:https";
import { connect, Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { webProxy } from "alidade/proxy";

const PUBLIC = "11.0.0.1";

async function listen(t, server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return server.address().port;
}

async function setUp(
  t,
  { site = (_, response) => response.end("hello"), resolve = () => [PUBLIC], tls, down, origin } = {},
) {
  const seen = { names: [], dialled: [], requests: [] };
  const handler = (request, response) => {
    seen.requests.push(request);
    site(request, response);
  };
  const sitePort = await listen(t, tls ? https.createServer(tls, handler) : http.createServer(handler));
  const network = {
    async resolve(name) {
      seen.names.push(name);
      return resolve(name);
    },
    connect(address, port) {
      seen.dialled.push(`${address} ${port}`);
      return address === down ? new Socket().destroy(new Error("No route")) : connect(sitePort, "127.0.0.1");
    },
    ownNetworks: () => ["12.0.0.7/24", "2a00:1:2:3::7/64"],
    ca: tls?.cert,
  };
  const port = await listen(t, http.createServer(webProxy({ network, origin })));
  const send = async (body, { headers, ...options } = {}) => {
    const all = { origin: `http://127.0.0.1:${port}`, "sec-fetch-site": "same-origin", ...headers };
    const given = Object.fromEntries(Object.entries(all).filter(([, value]) => value !== undefined));
    const target = { host: "127.0.0.1", port, path: "/alidade-web-proxy", method: "POST", agent: false };
    const [response] = await once(http.request({ ...target, headers: given, ...options }).end(body), "response");
    return { status: response.statusCode, body: await json(response) };
  };
  const get = async (url, modelUrl) => (await send(JSON.stringify({ url, modelUrl }))).body;
  return { ...seen, port, send, get };
}

const request = JSON.stringify({ url: "http://site.example/" });

test("a page is read from the checked address, with none of the caller's headers", async (t) => {
  const answers = [[PUBLIC], ["127.0.0.1"]];
  const { send, names, dialled, requests } = await setUp(t, { resolve: () => answers.shift() });
  const headers = { cookie: "session=1", authorization: "Bearer secret" };
  const { body } = await send(JSON.stringify({ url: "http://site.example/a?b=1" }), { headers });
  assert.deepEqual(body, { url: "http://site.example/a?b=1", status: 200, html: false, text: "hello", cut: false });
  assert.deepEqual([names, dialled], [["site.example"], [`${PUBLIC} 80`]]);
  assert.deepEqual([requests[0].url, requests[0].headers.host], ["/a?b=1", "site.example"]);
  assert.deepEqual(Object.keys(requests[0].headers).sort(), [
    "accept",
    "accept-encoding",
    "connection",
    "host",
    "user-agent",
  ]);
});

test("only the app's own page is served", async (t) => {
  const { send, port, names } = await setUp(t);
  for (const headers of [
    { origin: undefined },
    { origin: "null" },
    { origin: "https://other.example" },
    { origin: `http://127.0.0.1:${port + 1}` },
    { "sec-fetch-site": "cross-site" },
    { "sec-fetch-site": "same-site" },
    { host: `rebound.example:${port}`, origin: `http://rebound.example:${port}` },
  ]) {
    assert.equal((await send(request, { headers })).status, 403, JSON.stringify(headers));
  }
  assert.equal((await send(undefined, { method: "GET" })).status, 405);
  assert.equal((await send(request, { path: "/other" })).status, 404);
  for (const body of ["", "{", "null", '{"url":7}', JSON.stringify({ url: "a".repeat(20_000) })]) {
    assert.equal((await send(body)).status, 400);
  }
  assert.deepEqual(names, []);
});

test("a deployed app names its origin", async (t) => {
  const { send } = await setUp(t, { origin: "https://maps.example" });
  assert.equal((await send(request)).status, 403);
  const headers = { host: "maps.example", origin: "https://maps.example" };
  assert.equal((await send(request, { headers })).body.text, "hello");
});

test("a forbidden address is neither looked up nor dialled", async (t) => {
  const { get, names, dialled } = await setUp(t);
  const hosts = [
    "localhost.",
    "2130706433",
    "0x7f.1",
    "0177.0.0.1",
    "１２７。0。0。1",
    "[::ffff:10.0.0.1]",
    "nas.ⓛocal",
    "nas",
  ];
  hosts.push("%31%30.0.0.1", "10.0.0.1\\@site.example", "me:secret@site.example", "site.example:8080", "LLM.example.");
  for (const url of [...hosts.map((host) => `http://${host}/`), "file:///etc/hosts", "no address"]) {
    assert.equal((await get(url, "https://ｌｌｍ.example/v1")).failure, "forbidden", url);
  }
  assert.deepEqual([names, dialled], [[], []]);
});

test("one answer that is not public refuses the name", async (t) => {
  let answer;
  const { get, dialled } = await setUp(t, { resolve: () => [PUBLIC, answer] });
  const local = [
    "127.0.0.1",
    "10.1.2.3",
    "169.254.0.1",
    "0.0.0.0",
    "::1",
    "::ffff:192.168.0.1",
    "fd00::1",
    "fe80::1%eth0",
  ];
  const [own, neighbour, model] = ["12.0.0.7", "2a00:1:2:3::99", "13.0.0.1"];
  for (answer of [...local, "64:ff9b::a00:1", own, neighbour, model, "other.example"]) {
    assert.equal((await get("http://site.example/", `http://${model}:8000/v1`)).failure, "not_public", answer);
  }
  assert.equal((await get(`http://${own}/`)).failure, "not_public");
  assert.equal((await get(`http://${PUBLIC}/`, "https://llm.example/v1")).failure, "forbidden");
  assert.deepEqual(dialled, []);
});

test("an unknown name says so, and a dead address gives way to the next", async (t) => {
  const resolve = (name) => (name === "site.example" ? ["2a00::1", PUBLIC] : Promise.reject(new Error("ENOTFOUND")));
  const { get, dialled } = await setUp(t, { resolve, down: "2a00::1" });
  assert.equal((await get("http://unknown.example/")).failure, "unknown_host");
  assert.equal((await get("http://site.example/")).text, "hello");
  assert.deepEqual(dialled, ["2a00::1 80", `${PUBLIC} 80`]);
});

test("redirects are followed within the origin only, and checked again", async (t) => {
  const site = ({ url }, response) => {
    const location = url === "/loop" ? url : new URL(url, "http://site.example").searchParams.get("to");
    response.writeHead(location ? 302 : 200, location ? { location } : {}).end("arrived");
  };
  let answers = [];
  const { get, requests } = await setUp(t, { site, resolve: () => answers.shift() ?? [PUBLIC] });
  const via = (to) => get(`http://site.example/?to=${encodeURIComponent(to)}`);
  assert.equal((await via("../there")).url, "http://site.example/there");
  assert.deepEqual(await via("//other.example/a"), { failure: "redirect", detail: "http://other.example/a" });
  assert.equal((await via("https://site.example/")).failure, "redirect");
  for (const to of ["http://10.0.0.1/", "http://site.example:22/", "http://a:b@site.example/", "file:///etc/hosts"]) {
    assert.equal((await via(to)).failure, "forbidden_redirect", to);
  }
  assert.equal((await get("http://site.example/loop")).failure, "redirect_loop");
  answers = [[PUBLIC], ["10.0.0.1"]];
  assert.equal((await via("/rebound")).failure, "not_public");
  assert.ok(requests.every(({ headers, url }) => headers.host === "site.example" && url !== "/rebound"));
});

test("the size limit holds for an endless page and for a packed one", async (t) => {
  const site = ({ url }, response) => {
    const pack = { "/gzip": gzipSync, "/br": brotliCompressSync }[url];
    if (pack) return response.writeHead(200, { "content-encoding": url.slice(1) }).end(pack(Buffer.alloc(3e6, "a")));
    if (url === "/damaged") return response.writeHead(200, { "content-encoding": "gzip" }).end("not gzip");
    const more = () => response.write(Buffer.alloc(1e5, "a"));
    response.on("drain", more);
    more();
  };
  const { get } = await setUp(t, { site });
  for (const path of ["endless", "gzip", "br"]) {
    const { text, cut } = await get(`http://site.example/${path}`);
    assert.deepEqual([text.length, cut], [2 * 1024 * 1024, true]);
  }
  assert.equal((await get("http://site.example/damaged")).failure, "unreachable");
});

test("the site is let go when the page stops waiting", async (t) => {
  const stop = new AbortController();
  let closed;
  const site = (_, response) => {
    closed = once(response, "close");
    stop.abort();
  };
  const { send } = await setUp(t, { site });
  await assert.rejects(send(request, { signal: stop.signal }), { name: "AbortError" });
  await closed;
});

test("TLS checks the name, though the address is pinned", async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "alidade-tls-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const args = "req -x509 -newkey rsa:2048 -nodes -days 1 -keyout key -out cert -subj /CN=site.example";
  if (spawnSync("openssl", args.split(" "), { cwd: folder }).error) return t.skip("openssl is not installed");
  const tls = { key: readFileSync(join(folder, "key")), cert: readFileSync(join(folder, "cert")) };
  const { get, dialled, requests } = await setUp(t, { tls });
  assert.equal((await get("https://site.example/")).text, "hello");
  assert.deepEqual([dialled, requests[0].socket.servername], [[`${PUBLIC} 443`], "site.example"]);
  for (const host of ["other.example", PUBLIC]) {
    assert.deepEqual(await get(`https://${host}/`), { failure: "unreachable", detail: "ERR_TLS_CERT_ALTNAME_INVALID" });
  }
  assert.equal(requests.length, 1);
});

test("a file comes as plain bytes, whatever its site calls it", async (t) => {
  const bytes = Buffer.from([60, 0, 255]);
  const site = (_, response) => response.setHeader("content-type", "text/html").end(bytes);
  const origin = `http://127.0.0.1:${(await setUp(t, { site })).port}`;
  const body = JSON.stringify({ url: "http://site.example/", file: true });
  const response = await fetch(`${origin}/alidade-web-proxy`, { method: "POST", headers: { origin }, body });
  assert.equal(response.headers.get("content-type"), "application/octet-stream");
  assert.deepEqual(Buffer.from(await response.arrayBuffer()), bytes);
});
