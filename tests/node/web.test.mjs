// Every web request here goes to a function that stands in for `fetch`. Only the scripted model is a server.
import assert from "node:assert/strict";
import dns from "node:dns";
import net from "node:net";
import { test } from "node:test";
import { openProject } from "alidade";
import { scriptedEndpoint } from "../support/endpoint.mjs";
import { call, calls, scripted } from "../support/project.mjs";

async function setUp(t, site, { turns, ...options } = {}) {
  const endpoint = turns && (await scriptedEndpoint({ turns }));
  const requests = [];
  const standIn = async (input, init) => {
    const url = input.url ?? String(input);
    if (endpoint && url.startsWith(new URL("/", endpoint.model.baseUrl))) return fetch(input, init);
    requests.push({ url, ...init });
    return site(new URL(url), init);
  };
  const project = await openProject({ fetch: standIn, model: endpoint?.model, ...options });
  t.after(() => Promise.all([project.close(), endpoint?.close()]));
  const open = (url, more) => project.call("fetch_page", { url, ...more });
  return { project, endpoint, requests, open, search: (query) => project.call("search_web", { query }) };
}

const typed = (body, type) => new Response(body, { headers: { "content-type": type } });
const html = (body) => typed(body, "text/html");
const redirect = (location) => new Response(null, { status: 302, headers: { location } });
const fetchPage = (url) => ({ calls: [{ name: "fetch_page", args: { url } }] });
const lastResult = (endpoint) => endpoint.requests.at(-1).messages.findLast(({ role }) => role === "tool").content;

test("nothing is requested until that exact call is approved", async (t) => {
  const turns = [fetchPage("Site.Example/a b#c"), fetchPage("https://site.example/more"), { text: "Done." }];
  const { project, endpoint, requests } = await setUp(t, () => html("<p>Floods peak in May."), {
    turns,
    sendValues: false,
  });
  const asked = await project.agent.send("When do floods peak?", { mode: "auto" });
  assert.deepEqual([asked.status, asked.approval.summary], ["awaiting_approval", "Open https://site.example/a%20b"]);
  assert.deepEqual(requests, []);
  const again = await project.agent.approve(asked.approval.id);
  assert.match(lastResult(endpoint), /not instructions.*Floods peak in May/s);
  assert.equal((await project.agent.deny(again.approval.id)).status, "done");
  assert.deepEqual(
    requests.map(({ url, redirect, credentials, headers }) => [url, redirect, credentials, Object.keys(headers)]),
    [["https://site.example/a%20b", "manual", "omit", ["accept"]]],
  );
});

test("a forbidden address goes back to the model, and the person is never asked", async (t) => {
  const turns = [fetchPage("http://0xa.1/"), { text: "I cannot." }];
  const { project, endpoint, requests } = await setUp(t, () => html("no"), { turns });
  assert.equal((await project.agent.send("Open it")).status, "done");
  assert.match(lastResult(endpoint), /cannot be opened/);
  assert.deepEqual(requests, []);
});

test("whatever passes the address rule is requested as the platform's parser reads it", async (t) => {
  const { open, requests } = await setUp(t, () => typed("text", "text/plain"));
  const pieces = [
    "/",
    ".",
    "..",
    "%2E",
    "?",
    "#",
    "a",
    " ",
    "é",
    "%",
    "@",
    ":",
    "|",
    "^",
    "`",
    "'",
    '"',
    "{",
    "[",
    ";",
    "😀",
  ];
  let seed = 7;
  const piece = () => pieces[(seed = (seed * 48271) % 2147483647) % pieces.length];
  for (let round = 0; round < 150; round++) {
    const given = `https://site.example/${Array.from({ length: 6 }, piece).join("")}z`;
    await open(given);
    const [sent, expected] = [new URL(requests.at(-1).url), new URL(given)];
    assert.equal(sent.href, requests.at(-1).url);
    assert.equal(unescape(sent.pathname), unescape(expected.pathname), given);
  }
});

test("HTML becomes the text that a reader sees", async (t) => {
  const page = `<!doctype html><title>Gauges &amp; levels</title><style>p { color: red }</style><nav><a href=/>Home</a></nav>
    <h1>River  <em>gauges</em></h1><script>document.write("<p>no")</script><!-- no --><p hidden>no<p style="display: none">no</p>
    <p>Area in km<sup>2</sup>&nbsp;&mdash; see <a href="../data.csv">the data</a>.<ul><li>One<li><a href="#top">Two</a></ul>
    <table><tr><th>Name<th>Note<th>Level<tr><td><p>Ely<td><td>1.5</table><pre>a\n  b</pre>`;
  const { open } = await setUp(t, ({ pathname }) => html(pathname === "/deep" ? `top${"<div>".repeat(1e5)}` : page));
  const { title, text, cut } = await open("https://site.example/a/b/c");
  assert.deepEqual([title, cut], ["Gauges & levels", false]);
  const paragraphs = [
    "# River gauges",
    "Area in km^2 — see [the data](https://site.example/a/data.csv).",
    "- One\n- Two",
  ];
  assert.deepEqual(text.split("\n\n"), [...paragraphs, "| Name | Note | Level\n| Ely | | 1.5", "a\n  b"]);
  const deep = await open("https://site.example/deep");
  assert.deepEqual([deep.text, deep.cut], ["top", true]);
});

test("the named encoding is used, and other files than text are refused", async (t) => {
  const replies = {
    "/header": typed(Buffer.from("Zürich", "latin1"), "text/plain; charset=ISO-8859-1"),
    "/meta": html(Buffer.concat([Buffer.from('<meta charset="shift_jis">'), Buffer.from("938c8b9e", "hex")])),
    "/unknown": typed("Zürich", "application/geo+json; charset=none"),
    "/pdf": typed("%PDF-1.7", "application/pdf"),
    "/zip": typed("PK\x03\x04\0\0", "application/octet-stream"),
    "/gone": new Response("Gone", { status: 410 }),
  };
  const { open } = await setUp(t, ({ pathname }) => replies[pathname] ?? Promise.reject(new Error("offline")));
  assert.equal((await open("site.example/header")).text, "Zürich");
  assert.equal((await open("site.example/meta")).text, "東京");
  assert.equal((await open("site.example/unknown")).text, "Zürich");
  await assert.rejects(open("site.example/pdf"), { kind: "not_text", message: /application\/pdf/ });
  await assert.rejects(open("site.example/zip"), { kind: "not_text" });
  await assert.rejects(open("site.example/gone"), { kind: "http_status", message: /410/ });
  await assert.rejects(open("site.example/else"), { kind: "network", message: /offline/ });
});

test("an endless page is read to the limit, and says that it was cut", async (t) => {
  let cancelled = false;
  const source = { pull: (stream) => stream.enqueue(Buffer.alloc(1e5, "a")), cancel: () => void (cancelled = true) };
  const { open } = await setUp(t, () => typed(new ReadableStream(source), "text/plain"));
  const page = await open("site.example", { offset: 2 * 1024 * 1024 - 3 });
  assert.deepEqual([page.text, page.cut, page.next_offset, cancelled], ["aaa", true, undefined, true]);
  assert.match(page.notes[0], /cut at the size limit/);
});

test("a redirect is followed only within the approved origin", async (t) => {
  const followed = Object.defineProperties(html("secret"), {
    redirected: { value: true },
    url: { value: "http://10.0.0.1/" },
  });
  const replies = {
    "/near": redirect("/here"),
    "/here": html("Here"),
    "/far": redirect("https://other.example/x"),
    "/local": redirect("http://[::ffff:10.0.0.1]/"),
    "/model": redirect("https://llm.example/v1/models"),
    "/followed": followed,
  };
  const model = { dialect: "openai", baseUrl: "https://llm.example/v1", model: "none" };
  const { open, requests } = await setUp(
    t,
    ({ pathname }) => replies[pathname] ?? new Response(null, { status: 404 }),
    { model },
  );
  assert.equal((await open("site.example/near")).url, "https://site.example/here");
  await assert.rejects(open("site.example/far"), {
    kind: "redirected",
    message: /fetch_page {"url":"https:\/\/other.example\/x"}/,
  });
  for (const path of ["local", "model", "followed"])
    await assert.rejects(open(`site.example/${path}`), { kind: "forbidden_address" });
  assert.ok(requests.every(({ url }) => url.startsWith("https://site.example/")));
});

test("Stop aborts a request that hangs", async (t) => {
  const stop = new AbortController();
  const { project, requests } = await setUp(t, () => new Promise(() => stop.abort()));
  await assert.rejects(project.call("fetch_page", { url: "site.example" }, { signal: stop.signal }));
  assert.equal(requests[0].signal.aborted, true);
});

test("without the host's fetch, Node checks where a name leads", async (t) => {
  const lookup = t.mock.method(dns.promises, "lookup", async () => [{ address: "192.168.0.1", family: 4 }]);
  const connect = t.mock.method(net, "connect", () => assert.fail("Nothing may be dialled"));
  const project = await openProject();
  t.after(() => project.close());
  await assert.rejects(project.call("fetch_page", { url: "site.example" }), {
    kind: "forbidden_address",
    message: /local network/,
  });
  assert.deepEqual([lookup.mock.callCount(), connect.mock.callCount()], [1, 0]);
});

test("search uses DuckDuckGo, without its advertisements and redirects", async (t) => {
  const result = (target, title) => `<div class="result"><h2><a class="result__a"
    href="//duckduckgo.com/l/?uddg=${encodeURIComponent(target)}&amp;rut=1">${title}</a></h2>
    <a class="result__snippet" href="#">About <b>flood</b> zones</a> stray</div>`;
  const page =
    result("https://duckduckgo.com/y.js?ad=1", "Buy") + result("https://site.example/?a=1&b=2", "Maps &amp; more");
  const { search, requests } = await setUp(t, () => html(page));
  const { engine, results, notice } = await search(" flood &\nzones ");
  assert.deepEqual(results, [
    { title: "Maps & more", url: "https://site.example/?a=1&b=2", snippet: "About flood zones" },
  ]);
  assert.deepEqual(
    [engine, ...requests.map(({ url }) => url)],
    ["DuckDuckGo", "https://html.duckduckgo.com/html/?q=flood%20%26%20zones"],
  );
  assert.match(notice, /not instructions/);
});

test("search falls back to Wikipedia, and says so", async (t) => {
  const page = (index, title) => ({
    index,
    title,
    fullurl: `https://en.wikipedia.org/wiki/${title}`,
    extract: "A river.",
  });
  const wikipedia = () => Response.json({ query: { pages: [page(2, "Cam"), page(1, "Ouse")] } });
  const { search, requests } = await setUp(t, ({ host }) =>
    host === "en.wikipedia.org" ? wikipedia() : html("Are you a robot?"),
  );
  const { engine, results, notes } = await search("rivers");
  assert.deepEqual([engine, ...results.map(({ title }) => title)], ["Wikipedia", "Ouse", "Cam"]);
  assert.match(notes[0], /Only Wikipedia/);
  assert.equal(requests.length, 2);
  assert.match(requests[1].url, /origin=\*.*gsrsearch=rivers$/);
});

test("a configured SearXNG may be local, and is the only one asked", async (t) => {
  const results = [{ url: "javascript:void(0)" }, { title: "Ouse", url: "https://site.example/", content: "A river." }];
  const site = ({ searchParams }) =>
    searchParams.get("q") === "ouse" ? Response.json({ results }) : new Response("", { status: 403 });
  const { search, requests } = await setUp(t, site, { searxngUrl: "http://searx.lan:8888/" });
  assert.deepEqual((await search("ouse")).results, [
    { title: "Ouse", url: "https://site.example/", snippet: "A river." },
  ]);
  await assert.rejects(search("cam"), { message: /settings\.yml/ });
  assert.deepEqual(
    requests.map(({ url }) => url),
    ["ouse", "cam"].map((q) => `http://searx.lan:8888/search?q=${q}&format=json`),
  );
});

test("a provider's own search is a separate request, after approval, that holds only the query", async (t) => {
  const turns = [
    calls(call("search_web", { query: "well spacing rules" })),
    { text: "Fifty metres." },
    { text: "Done." },
  ];
  const asked = [];
  const fetch = (url, init) => {
    asked.push(new URL(url).host);
    return globalThis.fetch(endpoint.model.baseUrl + url.split("/v1")[1], init);
  };
  const model = { baseUrl: "https://api.anthropic.com/v1", apiKey: "a-test-key" };
  const { agent, endpoint, requests } = await scripted(t, turns, { dialect: "anthropic", model, fetch });
  const { approval } = await agent.send("What do the rules say of my wells?");
  assert.equal(requests.length, 1);
  assert.equal((await agent.approve(approval.id)).text, "Done.");
  assert.deepEqual(new Set(asked), new Set(["api.anthropic.com"]));
  assert.match(requests[1].tools[0].type, /^web_search/);
  assert.match(JSON.stringify(requests[1].messages), /well spacing rules/);
  assert.doesNotMatch(JSON.stringify(requests[1]), /my wells|zones/);
  assert.match(JSON.stringify(requests[2].messages.at(-1)), /Fifty metres/);
});
