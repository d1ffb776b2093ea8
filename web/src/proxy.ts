// `alidade/proxy`: reads public pages for the app's own page, which most sites would refuse. For Node only.
import type { IncomingMessage, ServerResponse } from "node:http";
import { asFile } from "./net/file.ts";
import { guardFor } from "./net/guard.ts";
import { asPage, follow } from "./net/page.ts";
import { type Network, pinnedTransport } from "./net/pinned.ts";

export interface WebProxyOptions {
  /** The path that it answers at, which is what the page passes as `webProxy`. Default "/alidade-web-proxy". */
  path?: string;
  /** The app's origin, such as "https://maps.example.org". Without it, only a page on localhost is served. */
  origin?: string;
  /** @internal */
  network?: Network;
}

const LONGEST_REQUEST = 16 * 1024;

/** Middleware for Connect, Express and Vite, or a handler for `http.createServer`. */
export function webProxy(
  options: WebProxyOptions = {},
): (request: IncomingMessage, response: ServerResponse, next?: () => void) => void {
  const { path = "/alidade-web-proxy", network } = options;
  const origin = options.origin === undefined ? undefined : new URL(options.origin);
  return (request, response, next) => {
    if (request.url?.split("?")[0] !== path) return next ? next() : send(response, 404, "Not found.");
    if (!isOwn(request, origin)) return send(response, 403, "This proxy serves its own origin only.");
    if (request.method !== "POST") return send(response.setHeader("allow", "POST"), 405, "Send a POST request.");
    serve(request, response, network).catch(() => send(response, 500, "The proxy failed."));
  };
}

/** Host stops another site's name that was pointed at this server; the other two stop another site's page. */
function isOwn({ headers, socket }: IncomingMessage, origin: URL | undefined): boolean {
  const { host = "", "sec-fetch-site": site = "same-origin" } = headers;
  if (site !== "same-origin") return false;
  if (origin) return host === origin.host && headers.origin === origin.origin;
  return (
    /^(::1|(::ffff:)?127\.[\d.]+)$/.test(socket.remoteAddress ?? "") &&
    /^(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/.test(host) &&
    headers.origin === `${"encrypted" in socket ? "https" : "http"}://${host}`
  );
}

async function serve(request: IncomingMessage, response: ServerResponse, network: Network | undefined): Promise<void> {
  const gone = new AbortController();
  response.on("close", () => gone.abort());
  const { url, modelUrl, file } = Object(await readJson(request).catch(() => null)) as Record<string, unknown>;
  if (typeof url !== "string" || (modelUrl !== undefined && typeof modelUrl !== "string")) {
    return send(response, 400, "Send JSON with a url.");
  }
  const guard = await guardFor(modelUrl);
  const transport = pinnedTransport(guard, modelUrl, network);
  const answer = await follow<object>(url, transport, guard, file === true ? asFile : asPage, gone.signal);
  send(response, 200, answer);
}

async function readJson(request: IncomingMessage & { body?: unknown }): Promise<unknown> {
  // The app's own body parser has read it.
  if (request.readableEnded) return request.body;
  let text = "";
  for await (const part of request.setEncoding("utf8").iterator({ destroyOnReturn: false })) {
    text += part as string;
    if (text.length > LONGEST_REQUEST) return null;
  }
  return JSON.parse(text);
}

/** Always JSON or plain bytes, so that no page from elsewhere is ever rendered under the app's origin. */
function send(response: ServerResponse, status: number, body: object | string): void {
  const headers = {
    "content-type": body instanceof Uint8Array ? "application/octet-stream" : "application/json",
    "cache-control": "no-store",
    "x-content-type-options": "nosniff",
  };
  response.writeHead(status, headers);
  response.end(body instanceof Uint8Array ? body : JSON.stringify(typeof body === "string" ? { error: body } : body));
}
