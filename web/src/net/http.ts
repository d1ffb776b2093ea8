// Picks the way that a job's request travels.
import { node } from "../platform.ts";
import { causeOf, Failed, type Failure } from "./failure.ts";
import { asFile } from "./file.ts";
import { guardFor, ownServer, parse } from "./guard.ts";
import { ACCEPT, follow, type Reading, type Transport, within } from "./page.ts";
import { pinnedTransport } from "./pinned.ts";

/** `Route` in `crate/tools/src/web/http.rs` explains the routes. */
export interface HttpNeed {
  url: string;
  route: "public" | "proxied" | "configured";
  modelUrl: string | null;
}

export interface HttpOptions {
  fetch?: typeof fetch;
  webProxy?: string;
}

export async function get<Result extends object>(
  request: HttpNeed,
  reading: Reading<Result>,
  options: HttpOptions,
  signal: AbortSignal,
): Promise<Result | Failure> {
  const { url, route } = request;
  const modelUrl = request.modelUrl === null ? undefined : (parse(request.modelUrl)?.href ?? request.modelUrl);
  const guard = await guardFor(modelUrl);
  const proxy = options.fetch || node ? undefined : options.webProxy;

  if (route === "configured") {
    const answer = await follow(url, fetchTransport(options.fetch ?? fetch), ownServer(url), reading, signal);
    const server = parse(url);
    // Few SearXNG servers let other sites' pages read them.
    const isWorthRetrying = "failure" in answer && server && guard(server);
    return proxy && isWorthRetrying ? throughProxy(proxy, url, modelUrl, reading, signal) : answer;
  }
  if (options.fetch) return follow(url, fetchTransport(options.fetch), guard, reading, signal);
  if (node) return follow(url, pinnedTransport(guard, modelUrl), guard, reading, signal);
  if (proxy) return throughProxy(proxy, url, modelUrl, reading, signal);

  const noProxy: Failure = { failure: "no_proxy", detail: "" };
  if (route === "proxied") return noProxy;
  const answer = await follow(url, fetchTransport(fetch), guard, reading, signal);
  return "failure" in answer && answer.failure === "unreachable" ? noProxy : answer;
}

export function fetchTransport(send: typeof fetch, init?: RequestInit): Transport {
  return async (url, signal) => {
    const response = await send(url.href, {
      method: "GET",
      headers: { accept: ACCEPT },
      redirect: "manual",
      credentials: "omit",
      referrerPolicy: "no-referrer",
      signal,
      ...init,
    });
    if (response.type === "opaqueredirect") throw new Failed("hidden_redirect");
    // A host's fetch may follow redirects though told not to. What it brought back is then treated as a redirect.
    const elsewhere = response.redirected && parse(response.url)?.origin !== url.origin;
    return {
      status: elsewhere ? 302 : response.status,
      header: (name) => (elsewhere ? response.url : response.headers.get(name)),
      body: chunks(response),
    };
  };
}

/** Safari cannot iterate over a stream. */
async function* chunks(response: Response): AsyncIterable<Uint8Array> {
  const reader = response.body?.getReader();
  if (!reader) return;
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } finally {
    reader.cancel().catch(() => {});
  }
}

function throughProxy<Result>(
  proxy: string,
  url: string,
  modelUrl: string | undefined,
  reading: Reading<Result>,
  stop: AbortSignal,
) {
  // The proxy keeps the time limit itself, and says so better.
  return within(reading.seconds + 5, stop, async (signal) => {
    try {
      const file = reading === asFile || undefined;
      const response = await fetch(proxy, {
        method: "POST",
        headers: { "content-type": "application/json" },
        body: JSON.stringify({ url, modelUrl: modelUrl && parse(modelUrl)?.origin, file }),
        signal,
      });
      if (!response.ok) throw new Error(`status ${response.status}`);
      const isBytes = response.headers.get("content-type") === "application/octet-stream";
      return (isBytes ? new Uint8Array(await response.arrayBuffer()) : await response.json()) as Result | Failure;
    } catch (error) {
      throw new Failed("proxy", causeOf(error));
    }
  });
}
