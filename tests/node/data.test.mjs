// The tools of the skill `data`. Every request goes to a stand-in on loopback.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { openProject } from "alidade";
import { attachMap, call, calls, column, features, names, scripted, when } from "../support/project.mjs";
import { places, reply, standIn } from "../support/services.mjs";

const sessionOf = (project) => project[Symbol.for("alidade.session")];
const credits = (project) => sessionOf(project).state.project.layers.at(-1).credits;
const BOX = [0, 0, 20, 20];

async function setUp(t, routes, { turns = [], files = [], ...options } = {}) {
  const server = await standIn(t, routes);
  return { server, ...(await scripted(t, turns, { files, fetch: server.fetch, ...server.settings, ...options })) };
}

/** The vertices of a way, from "x y, x y". */
const path = (text) =>
  text.split(",").map((pair) => {
    const [lon, lat] = pair.trim().split(" ").map(Number);
    return Number.isNaN(lon) ? null : { lat, lon };
  });
const member = (ref, role, text) => ({ type: "way", ref, role, geometry: path(text) });
const school = { type: "node", id: 1, lat: 2, lon: 1, tags: { amenity: "school", name: "Ash", ref: "007" } };
const ringArea = (ring) =>
  Math.abs(ring.slice(1).reduce((sum, [x, y], at) => sum + ring[at][0] * y - x * ring[at][1], 0)) / 2;

test("a file by URL is read as a dropped one, lands in the draft, and is requested once", async (t) => {
  const routes = { open: () => gzipSync("name;x;y\nAsh;1113194,9079;0\n") };
  const url = "https://data.example/open/my%20wells.csv.gz?key=secret";
  const turns = [
    calls(call("import_url", { url })),
    calls(call("import_url", { url, crs: "EPSG:3857" })),
    { text: "Done." },
  ];
  const { project, agent, server, requests } = await setUp(t, routes, { turns });
  const first = await agent.send("Get it", { mode: "ask" });
  assert.deepEqual([first.approval.summary, server.requests.length], [`Download and import ${url}`, 0]);
  const second = await agent.approve(first.approval.id);
  assert.match(requests.at(-1).messages.at(-1).content, /which coordinate system/);
  assert.equal((await agent.approve(second.approval.id)).status, "awaiting_apply");
  assert.deepEqual(await names(project), []);
  assert.equal((await agent.apply()).status, "done");
  const [{ name, bbox }] = await project.layers();
  assert.deepEqual([name, bbox[0].toFixed(6), server.requests.length], ["my wells", "10.000000", 2]);
  assert.deepEqual(credits(project), ["https://data.example/open/my%20wells.csv.gz"]);
});

test("a download that fails, is cut off or leads elsewhere adds nothing", async (t) => {
  const { project, server } = await setUp(t, {
    cut: () => reply(200, "name,lon,lat\nAsh,1,2\nBirch,3,4\nCedar,5,6\n", {}, true),
    moved: () => reply(302, "", { location: "https://other.example/a.csv" }),
    busy: () => reply(429),
  });
  const kinds = { cut: "network", missing: "http_status", moved: "redirected", busy: "rate_limit" };
  for (const [name, kind] of Object.entries(kinds))
    await assert.rejects(project.call("import_url", { url: `https://data.example/${name}` }), { kind });
  await assert.rejects(project.call("import_url", { url: `${server.origin}/cut` }), { kind: "forbidden_address" });
  assert.deepEqual([await names(project), server.requests.length], [[], 4]);
});

test("nodes, ways and relations become the shapes that they stand for", async (t) => {
  const square = "0 0, 1 0, 1 1, 0 1, 0 0";
  const relation = (id, type, members) => ({ type: "relation", id, members, tags: { type } });
  const elements = [
    school,
    { type: "way", id: 2, geometry: path(square), tags: { building: "yes" } },
    { type: "way", id: 3, geometry: path(square), tags: { highway: "primary", junction: "roundabout" } },
    { type: "way", id: 4, geometry: path(square), tags: { leisure: "track", area: "no" } },
    // A shell in three pieces, one backwards; a hole of two halves that share an edge; an island with the wrong role.
    relation(5, "multipolygon", [
      member(1, "outer", "10 10, 0 10"),
      member(2, "inner", "2 2, 5 2, 5 8, 2 8, 2 2"),
      member(3, "outer", "0 0, 10 0, 10 10"),
      member(4, "inner", "5 2, 8 2, 8 8, 5 8, 5 2"),
      member(5, "outer", "0 0, 0 10"),
      member(6, "inner", "3 3, 4 3, 4 4, 3 4, 3 3"),
      { type: "node", ref: 9, role: "label", lat: 1, lon: 1 },
    ]),
    relation(6, "multipolygon", [member(1, "outer", "0 0, 5 0, 5 5"), member(2, "outer", "5 5, 0 5, 0 1")]),
    relation(7, "route", [member(1, "", "0 0, 5 0"), member(2, "forward", "5 0, 5 5")]),
    { type: "way", id: 12345678901, geometry: path("0 0, 1 0, gone, 2 2, 3 3"), tags: { highway: "path" } },
  ];
  const { project } = await setUp(t, { overpass: () => ({ version: 0.6, elements }) });
  const { warnings } = await project.call("import_osm", { tags: ["name"], bbox: BOX, output: "all" });
  const found = await features(project, "all");
  assert.deepEqual(
    found.map(({ geometry }) => geometry.type).join(" "),
    "Point Polygon LineString LineString MultiPolygon MultiLineString MultiLineString MultiLineString",
  );
  const rings = found[4].geometry.coordinates.map((polygon) => polygon.map(ringArea));
  assert.deepEqual(rings.sort(), [[1], [100, 36]]);
  assert.match(warnings.join(), /gap in 2 features/);
  const { osm_type, name, ref, building } = found[0].properties;
  assert.deepEqual(
    [osm_type, name, ref, building, found[7].properties.osm_id],
    ["node", "Ash", "007", null, 12345678901],
  );
  assert.match(credits(project)[0], /OpenStreetMap contributors/);
  await project.call("import_osm", { tags: ["name"], bbox: BOX, geometry: "polygons", output: "areas" });
  assert.deepEqual(await column(project, "areas", "osm_id"), [2, 5]);
});

test("the query holds tags as text, and the area that was named", async (t) => {
  const town = { name: "Leeds", country: "UK", osm_type: "R", osm_id: 118362, osm_key: "place" };
  const { project, server } = await setUp(
    t,
    {
      overpass: () => ({ elements: [{ type: "way", id: 2, center: { lat: 2, lon: 1 }, tags: { shop: "bakery" } }] }),
      photon: () => places([-1.5, 53.8, town]),
    },
    { files: [new File(["lon,lat\n179.5,-17\n-179.5,-16\n"], "islands.csv")] },
  );
  const statements = async (args) => {
    await project.call("import_osm", args);
    return server.asked("data").at(-1).replace("[out:json][timeout:180];", "");
  };
  assert.equal(
    await statements({ tags: ['name=a"];out;\\', "shop=bakery|deli", "access!=private"], bbox: [1, 2, 3, 4] }),
    String.raw`(nwr["name"="a\"];out;\\"]["shop"="bakery"]["access"!="private"](2,1,4,3);` +
      String.raw`nwr["name"="a\"];out;\\"]["shop"="deli"]["access"!="private"](2,1,4,3););out geom;`,
  );
  assert.equal(
    await statements({ tags: ["shop", "craft=*"], any: true, place: "Leeds", geometry: "points" }),
    'relation(118362);map_to_area->.a;.a out count;(nwr["shop"](area.a);nwr["craft"](area.a););out tags center;',
  );
  assert.equal(
    await statements({ tags: ["shop"], layer: "islands" }),
    '(nwr["shop"](-17.00001,179.49999,-15.99999,180);nwr["shop"](-17.00001,-180,-15.99999,-179.49999););out geom;',
  );
  await assert.rejects(statements({ tags: ["shop"], view: true }), { kind: "no_map" });
  await attachMap(project);
  assert.match(await statements({ tags: ["shop"], view: true }), /\(49.49999,9.49999,51.50001,13.50001\)/);
  for (const tags of [["access!=private"], ["a=\n1\nb"], ["=x"]])
    await assert.rejects(statements({ tags, bbox: BOX }), { kind: "invalid_arguments" });
  assert.equal(server.requests[0].headers["user-agent"], "Alidade");
});

test("part of an Overpass answer is never taken for all of it, and a refusal is followed by a rest", async (t) => {
  const whole = JSON.stringify({ elements: [school, school] });
  const remark = 'runtime error: Query timed out in "query" at line 1 after 181 seconds.';
  const cases = [
    [
      { elements: [school], remark },
      { kind: "incomplete", server: remark },
    ],
    [whole.slice(0, -20), { kind: "incomplete" }],
    [reply(200, whole, {}, true), { kind: "network" }],
    ["<html>Sign in</html>", { kind: "network" }],
    [{ elements: [{ type: "count", id: 0, tags: { total: "0" } }] }, { kind: "no_area" }],
    [{ elements: [] }, { kind: "no_match" }],
    [reply(504), { message: /overloaded/ }],
    [reply(429, "", { "retry-after": "1" }), { kind: "rate_limit", message: /30 seconds/ }],
  ];
  const { project, server } = await setUp(t, { overpass: () => cases[server.requests.length - 1][0] });
  const ask = (options) => project.call("import_osm", { tags: ["amenity=school"], bbox: BOX }, options);
  for (const [, expected] of cases) await assert.rejects(ask(), expected);
  // Giving up on the wait does not end the rest.
  for (const ms of [500, 1500]) await assert.rejects(ask({ signal: AbortSignal.timeout(ms) }), { kind: "cancelled" });
  assert.deepEqual([await names(project), server.requests.length], [[], cases.length]);
});

test("two projects never query one server at once", async (t) => {
  const { project, server } = await setUp(t, { overpass: () => sleep(300, { elements: [school] }) });
  const other = await openProject({ fetch: server.fetch, ...server.settings });
  t.after(() => other.close());
  const ask = () => Promise.all([project, other].map((one) => one.call("import_osm", { tags: ["shop"], bbox: BOX })));
  await ask().then(ask);
  assert.deepEqual([server.requests.length, server.mostAtOnce()], [4, 1]);
});

const ADDRESSES = "street,town,owner\n1 High St,Ely,Zed\n1  high st,ELY,Yan\nNowhere & Co,,Xi\n,,Wu\n2 Low Rd,Ely,Vi\n";
const addresses = () => [new File([ADDRESSES], "clients.csv")];
const geocoding = { layer: "clients", fields: ["street", "town"], suffix: "UK", output: "located" };
const gazetteer = ({ searchParams }) =>
  ({
    "1 High St, Ely, UK": places([0.26, 52.4, { housenumber: "1", street: "High Street", city: "Ely" }]),
    "2 Low Rd, Ely, UK": places([0.27, 52.39, { name: "Low Road", city: "Ely", type: "street", osm_type: "W" }]),
  })[searchParams.get("q")] ?? places();

test("a column is geocoded under one approval, and neither Apply nor a stale step asks again", async (t) => {
  const turns = [calls(call("geocode_column", geocoding)), { text: "Done." }, { text: "Checked." }];
  const { project, agent, server, requests } = await setUp(
    t,
    { photon: gazetteer },
    { turns, files: addresses(), sendValues: false },
  );
  const { approval } = await agent.send("Map my clients");
  assert.equal(
    approval.summary,
    'Send each distinct value of street, town in "clients", followed by "UK" to 127.0.0.1 (at most 5 requests, and no other field), to make "located"',
  );
  assert.equal(server.requests.length, 0);
  assert.equal((await agent.approve(approval.id)).status, "awaiting_apply");
  assert.deepEqual(server.asked("q"), ["1 High St, Ely, UK", "Nowhere & Co, UK", "2 Low Rd, Ely, UK"]);
  assert.match(requests.at(-1).messages.at(-1).content, /Matched 3 rows.*house 2, street 1.*no point, for 1 row/);
  assert.doesNotMatch(JSON.stringify(requests), /Nowhere|High St/);

  await project.call("delete_features", { layer: "clients", where: "owner = 'Yan'" });
  assert.equal((await agent.apply()).status, "awaiting_apply");
  assert.equal((await agent.apply()).status, "done");
  const rows = (await features(project, "located")).map(({ geometry, properties: { owner, match_status, match } }) => [
    owner,
    match_status,
    match,
    geometry?.coordinates,
  ]);
  assert.deepEqual(rows, [
    ["Zed", "matched", "1 High Street, Ely", [0.26, 52.4]],
    ["Xi", "no_match", null, undefined],
    ["Wu", "no_address", null, undefined],
    ["Vi", "matched", "Low Road, Ely", [0.27, 52.39]],
  ]);
  assert.equal(server.requests.length, 3);
});

test("an approval does not outlast a change of the server, or of the rows to send", async (t) => {
  const turns = [calls(call("geocode_column", geocoding)), { text: "Done." }];
  const { project, agent, server } = await setUp(t, { photon: gazetteer }, { turns, files: addresses() });
  const session = project[Symbol.for("alidade.session")];
  const first = (await agent.send("Map my clients")).approval;
  await session.configure({ photonUrl: `${session.settings.photonUrl}/other` });
  const second = (await agent.approve(first.id)).approval;
  await project.call("delete_features", { layer: "clients", where: "owner = 'Yan'" });
  const third = (await agent.approve(second.id)).approval;
  assert.match(third.summary, /at most 4 requests/);
  assert.equal(server.requests.length, 0);
});

test("a stale download is not made again", async (t) => {
  const turns = [calls(call("import_osm", { tags: ["amenity=school"], bbox: BOX })), { text: "Done." }];
  const { project, agent, server } = await setUp(t, { overpass: () => ({ elements: [school] }) }, { turns });
  await agent.approve((await agent.send("Get schools")).approval.id);
  await project.importFiles([new File(["a,b\n1,2\n"], "school.csv")]);
  assert.equal((await agent.apply()).status, "failed");
  assert.deepEqual([await names(project), server.requests.length], [["school"], 1]);
});

const numbered = (rows) => [
  new File([`address\n${Array.from({ length: rows }, (_, at) => `${at} Elm St`).join("\n")}`], "many.csv"),
];
const many = { layer: "many", fields: ["address"] };
const byNumber = ({ searchParams }) => places([parseInt(searchParams.get("q")) / 1000, 50, {}]);

test("what was matched outlasts a failing server and Stop, and only the rest is asked for", async (t) => {
  let trouble = (number) => (number >= 4 ? reply(503) : undefined);
  const photon = (url) => trouble(parseInt(url.searchParams.get("q"))) ?? byNumber(url);
  const { project, server } = await setUp(t, { photon }, { files: numbered(12) });
  const matched = async (layer) =>
    (await column(project, layer, "match_status")).filter((is) => is === "matched").length;
  const first = await project.call("geocode_column", many);
  assert.match(first.warnings.join(), /status 503.*Not looked up: 8 rows/);
  assert.deepEqual([await matched(first.layer), server.requests.length], [4, 7]);

  const stop = new AbortController();
  trouble = (number) => (number === 8 ? (stop.abort(), sleep(200, places())) : undefined);
  const progressed = when(project, ({ state }) => state.tasks[0]?.progress >= 0.25);
  await assert.rejects(project.call("geocode_column", many, { signal: stop.signal }), { kind: "cancelled" });
  await progressed;
  assert.equal(await matched((await project.call("geocode_column", { ...many, most_requests: 0 })).layer), 8);
  assert.equal(server.requests.length, 12);

  const refusals = [reply(429, "", { "retry-after": "1" })];
  trouble = () => refusals.pop();
  assert.equal(await matched((await project.call("geocode_column", many)).layer), 12);
  assert.deepEqual(server.asked("q").slice(12).map(parseFloat), [8, 8, 9, 10, 11]);
  assert.ok(server.requests[13].time - server.requests[12].time >= 990);
});

test("a shared server is asked once a second, and one's own as fast as it answers", async (t) => {
  const { project, server } = await setUp(t, { photon: byNumber }, { files: numbered(300) });
  const { layer } = await project.call("geocode_column", many);
  assert.equal((await features(project, layer))[299].geometry.coordinates[0], 0.299);
  assert.deepEqual([server.requests.length, server.mostAtOnce()], [300, 1]);
  await project.configure({ photonUrl: "https://geocoder.example/photon/api/" });
  await project.call("geocode_column", { ...many, most_requests: 2 });
  const [one, two, ...more] = server.requests.slice(300);
  assert.ok(two.time - one.time >= 990 && more.length === 0);
});

test("a place is found, and the chosen candidate is added without a second request", async (t) => {
  const found = places(
    [2.35, 48.86, { name: "Paris", country: "France", extent: [2.2, 48.9, 2.5, 48.8] }],
    [-95.56, 33.66, { name: "Paris", state: "Texas" }],
  );
  const { project, server } = await setUp(t, {
    photon: (url) => (url.searchParams.get("q") === "Paris" ? found : places()),
  });
  const { rows } = await project.call("find_place", { query: " Paris " });
  assert.deepEqual(rows[0], [1, "Paris, France", "house", 2.35, 48.86, [2.2, 48.8, 2.5, 48.9]]);
  await project.call("geocode_place", { query: "Paris", candidate: 2 });
  assert.deepEqual([await column(project, "Paris", "match"), server.requests.length], [["Paris, Texas"], 1]);
  await assert.rejects(project.call("geocode_place", { query: "Atlantis" }), { kind: "no_match" });
});

test("a background is approved, kept and undone, and a project file does not vouch for its own", async (t) => {
  const url = "https://maps.example/ows?map=a&request=GetCapabilities";
  const set = (args) => calls(call("set_background", args));
  const turns = [set({ url: "http://127.0.0.1/{z}/{x}/{y}.png" }), set({ url, layers: "a b, c" }), { text: "Done." }];
  const { project, agent, server } = await setUp(t, {}, { turns });
  const session = sessionOf(project);
  const { approval } = await agent.send("Show the survey");
  assert.deepEqual([approval.args.url, session.state.draft, [...session.tiles.allowed]], [url, null, []]);
  await agent.approve(approval.id);
  const tile =
    "https://maps.example/ows?SERVICE=WMS&REQUEST=GetMap&VERSION=1.3.0&LAYERS=a%20b,c&STYLES=&FORMAT=image/png" +
    "&TRANSPARENT=TRUE&map=a&CRS=EPSG:3857&WIDTH=512&HEIGHT=512&BBOX={bbox}";
  assert.deepEqual([session.state.project.background, session.state.draft.background.url], [null, tile]);
  assert.deepEqual([...session.tiles.allowed], [tile]);
  assert.equal((await agent.apply()).status, "done");

  const copy = await openProject({ archive: await project.save(), fetch: server.fetch });
  t.after(() => copy.close());
  assert.deepEqual([sessionOf(copy).state.project.background.url, sessionOf(copy).tiles.allowed.size], [tile, 0]);
  await project.undo();
  assert.equal(session.state.project.background, null);
  for (const bad of [
    "javascript:alert(1)//{z}{x}{y}",
    "https://a.example/tiles",
    "https://a.example/{z}/{x}/{y}?k={key}",
  ])
    await assert.rejects(project.call("set_background", { url: bad }), { kind: "invalid_arguments" });
  assert.deepEqual(server.requests, []);
});
