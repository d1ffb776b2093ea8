// One loopback server that stands in for Overpass, Photon, a file host and tile servers.
import { once } from "node:events";
import { createServer } from "node:http";
import { crc32, deflateSync } from "node:zlib";

/**
 * `routes` has a function for the first part of each path. It gets the `URL` and the request, and gives an object for
 * JSON, text or bytes, or `reply(...)`. `settings` points a project at it, and `fetch` brings it every name that ends
 * in `.example`.
 */
export async function standIn(t, routes) {
  const requests = [];
  let [open, mostAtOnce] = [0, 0];
  const server = createServer(async (request, response) => {
    const url = new URL(request.url, "http://127.0.0.1");
    const cors = { "access-control-allow-origin": "*", "access-control-allow-headers": "range" };
    if (request.method === "OPTIONS") return response.writeHead(204, cors).end();
    requests.push({ url, headers: request.headers, time: Date.now() });
    mostAtOnce = Math.max(mostAtOnce, ++open);
    const given = await (routes[url.pathname.split("/")[1]]?.(url, request) ?? reply(404));
    const { status, body, headers, cut } = given instanceof Reply ? given : reply(200, given);
    const bytes = Buffer.from(typeof body === "string" || body instanceof Uint8Array ? body : JSON.stringify(body));
    open--;
    response.writeHead(status, { ...cors, "content-length": bytes.length, ...headers });
    if (cut) response.write(bytes.subarray(0, bytes.length >> 1), () => response.destroy());
    else response.end(bytes);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  t.after(() => new Promise((resolve) => server.close(resolve).closeAllConnections()));
  const origin = `http://127.0.0.1:${server.address().port}`;
  const forward = (address, init) => {
    const url = new URL(address.url ?? address);
    if (url.hostname === "127.0.0.1") return fetch(address, init);
    if (!url.hostname.endsWith(".example")) throw new Error(`A test asked for ${url}`);
    return fetch(origin + url.pathname + url.search, init);
  };
  return {
    origin,
    requests,
    mostAtOnce: () => mostAtOnce,
    /** One parameter of each request that had it. */
    asked: (name) => requests.flatMap(({ url }) => url.searchParams.getAll(name)),
    settings: { overpassUrl: `${origin}/overpass/api/interpreter`, photonUrl: `${origin}/photon` },
    fetch: forward,
  };
}

class Reply {}

/** With `cut`, the connection drops halfway through the body. */
export function reply(status, body = "", headers = {}, cut = false) {
  return Object.assign(new Reply(), { status, body, headers, cut });
}

/** Photon's answer, of `[lon, lat, properties]`. */
export function places(...found) {
  const feature = ([lon, lat, properties]) => ({
    type: "Feature",
    geometry: { type: "Point", coordinates: [lon, lat] },
    properties: { osm_type: "N", osm_id: 1, osm_key: "place", osm_value: "house", type: "house", ...properties },
  });
  return { type: "FeatureCollection", features: found.map(feature) };
}

/** One pixel of a colour. */
export function png(color) {
  const number = (value) => Buffer.from(value.toString(16).padStart(8, "0"), "hex");
  const chunk = (name, data) => {
    const named = Buffer.concat([Buffer.from(name), data]);
    return Buffer.concat([number(data.length), named, number(crc32(named))]);
  };
  const header = Buffer.concat([number(1), number(1), Buffer.from([8, 2, 0, 0, 0])]);
  const pixels = deflateSync(Buffer.from([0, ...color]));
  const signature = Buffer.from("89504e470d0a1a0a", "hex");
  return Buffer.concat([signature, chunk("IHDR", header), chunk("IDAT", pixels), chunk("IEND", Buffer.alloc(0))]);
}

/** A vector tile of 16 units, all covered by one polygon of the layer "water". */
export function waterTile() {
  const field = (number, bytes) => [(number << 3) | 2, bytes.length, ...bytes];
  const feature = [0x18, 3, ...field(4, [9, 0, 0, 26, 32, 0, 0, 32, 31, 0, 15])];
  return Buffer.from(field(3, [0x78, 2, ...field(1, Buffer.from("water")), ...field(2, feature), 0x28, 16]));
}

/** A route for a PMTiles file (version 3, uncompressed) whose only tile, at zoom 0, is MVT (1) or PNG (2). */
export function pmtiles(tile, type, metadata) {
  const sections = [
    Buffer.from([1, 0, 1, tile.length, 1]),
    Buffer.from(JSON.stringify(metadata)),
    Buffer.alloc(0),
    tile,
  ];
  const header = Buffer.alloc(127);
  header.write("PMTiles\x03");
  let offset = header.length;
  sections.forEach(({ length }, at) => {
    header.writeBigUInt64LE(BigInt(offset), 8 + 16 * at);
    header.writeBigUInt64LE(BigInt(length), 16 + 16 * at);
    offset += length;
  });
  header.set([1, 1, 1, type], 96);
  const file = Buffer.concat([header, ...sections]);
  return (_, { headers }) => {
    const [first, last] = headers.range.match(/\d+/g).map(Number);
    return reply(206, file.subarray(first, last + 1));
  };
}
