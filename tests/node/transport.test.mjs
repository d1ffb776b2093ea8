// The library's own fetch, against plain servers on loopback.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { test } from "node:test";
import { openProject } from "alidade";

async function serve(t, answer) {
  const seen = [];
  const server = createServer((request, response) => {
    seen.push(`${request.method} ${request.url}`);
    answer(response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, seen };
}

async function runAgainst(t, baseUrl) {
  const project = await openProject({ model: { dialect: "openai", baseUrl, model: "any", apiKey: "a-test-key" } });
  t.after(() => project.close());
  return project.agent.send("Hello");
}

test("a base URL's query string goes with the request as it was given", async (t) => {
  const { url, seen } = await serve(t, (response) => response.writeHead(401).end("{}"));
  await runAgainst(t, `${url}/openai/deployments/maps?api-version=2024-10-21`);
  assert.equal(seen.at(-1), "POST /openai/deployments/maps/chat/completions?api-version=2024-10-21");
});

test("a redirect is not followed, so the key goes nowhere else", async (t) => {
  const elsewhere = await serve(t, (response) => response.end("{}"));
  const { url } = await serve(t, (response) => response.writeHead(307, { location: elsewhere.url }).end());
  const { status, error } = await runAgainst(t, `${url}/v1`);
  assert.deepEqual([status, error.kind, elsewhere.seen], ["failed", "bad_address", []]);
  assert.match(error.message, /redirect/);
});
