// A scripted model endpoint on loopback, in any of the three dialects.
import { createServer } from "node:http";
import { setImmediate as nextTick } from "node:timers/promises";
import * as chat from "./dialects/chat.mjs";
import * as messages from "./dialects/messages.mjs";
import * as responses from "./dialects/responses.mjs";
import { Refusal } from "./dialects/common.mjs";

const dialects = { openai: chat, anthropic: messages, "openai-responses": responses };
const LOOPBACK_PAGE = /^https?:\/\/(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/;
// Odd and small, so that writes end inside lines and characters.
const WRITE_BYTES = 61;

/**
 * Answers each completion request with the next of `turns`. A turn is one of:
 * - `{ text, reasoning, calls: [{ name, args, id }], usage: { input, cached, output }, cut }`. Arguments given as a
 *   string are sent as they are; `cut` ends the turn at the output cap.
 * - `{ status, body, headers }`, sent as it is.
 * - `{ hang: true, text }`, which streams the text and stays open.
 * - A function of the request body that returns one, or a promise of one.
 *
 * `requests` holds each body, with its size as the hidden property `bytes`. GETs get 404 and are not listed.
 * A strict endpoint answers 400 to what a real host would refuse, lists why in `refusals`, and uses up no turn. A client
 * may recover from a refusal, so tests should check that `refusals` is empty.
 */
export async function scriptedEndpoint({ dialect = "openai", turns = [], strict = true } = {}) {
  const wire = dialects[dialect];
  const script = [...turns];
  const requests = [];
  const refusals = [];
  // What was signed, by the id of the call that came with it.
  const signed = new Map();

  async function answer(request, response) {
    const { origin = "", "access-control-request-headers": asked = "" } = request.headers;
    if (LOOPBACK_PAGE.test(origin)) {
      response.setHeader("access-control-allow-origin", origin);
      response.setHeader("access-control-allow-headers", asked);
      response.setHeader("access-control-expose-headers", "retry-after, retry-after-ms");
    }
    if (request.method === "OPTIONS") return response.writeHead(204).end();
    if (request.method !== "POST" || request.url !== wire.route) return send(response, 404, failure("Not found"));

    const chunks = [];
    for await (const chunk of request) chunks.push(chunk);
    const raw = Buffer.concat(chunks);
    const body = Object.defineProperty(JSON.parse(raw), "bytes", { value: raw.length });
    const serial = requests.push(body);
    if (strict) wire.check(body, signed, request.headers);

    if (script.length === 0) throw new Refusal("The script has no turn left.");
    let turn = script.shift();
    if (typeof turn === "function") turn = await turn(body);
    if (turn.status) return send(response, turn.status, turn.body ?? "", turn.headers);

    const events = wire.events(complete(turn, serial, raw.length), body, signed);
    response.writeHead(200, { "content-type": "text/event-stream" }).flushHeaders();
    const stream = Buffer.from(events.map(frame).join(""));
    for (let at = 0; at < stream.length && !response.destroyed; at += WRITE_BYTES) {
      response.write(stream.subarray(at, at + WRITE_BYTES));
      await nextTick();
    }
    if (!turn.hang) response.end();
  }

  const server = createServer((request, response) =>
    answer(request, response).catch((error) => {
      if (request.errored) return;
      refusals.push(error instanceof Refusal ? error.message : error.stack);
      if (response.headersSent) response.destroy();
      else send(response, 400, failure(error.message));
    }),
  );
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  return {
    model: { dialect, baseUrl: `http://127.0.0.1:${server.address().port}/v1`, model: "scripted" },
    requests,
    refusals,
    push: (...more) => void script.push(...more),
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}

function complete({ text = "", reasoning = "", calls = [], usage, ...rest }, serial, requestBytes) {
  const written = calls.map(({ name, args = {}, id }, index) => ({
    id: id ?? `call_${serial}_${index}`,
    name,
    arguments: typeof args === "string" ? args : JSON.stringify(args),
  }));
  const output = Math.ceil(JSON.stringify([text, reasoning, written]).length / 4);
  const tokens = { input: Math.ceil(requestBytes / 4), cached: 0, output, ...usage };
  return { ...rest, serial, text, reasoning, calls: written, usage: tokens };
}

function frame(event) {
  if (typeof event === "string") return `data: ${event}\n\n`;
  return `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`;
}

function failure(message) {
  return { type: "error", error: { type: "invalid_request_error", message } };
}

function send(response, status, body, headers) {
  response.writeHead(status, { "content-type": "application/json", ...headers });
  response.end(typeof body === "string" ? body : JSON.stringify(body));
}
