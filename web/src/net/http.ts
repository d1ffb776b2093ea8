// The `http` service: picks the way that a job's request travels.
import { node } from "../platform.ts";
import { causeOf, Failed, type Failure } from "./failure.ts";
import { guardFor, parse } from "./guard.ts";
import { ACCEPT, MOST_SECONDS, type Page, readPage, type Transport, within } from "./page.ts";
import { pinnedTransport } from "./pinned.ts";

/** `Route` in `crate/tools/src/web/http.rs` explains the routes. */
export interface HttpNeed {
  url: string;
  route: "public" | "proxied" | "configured";
  modelUrl: string | null;
}

interface HttpOptions {
  fetch?: typeof fetch;
  webProxy?: string;
}

/** A `Page` or a `Failure`, as JSON. */
export async function httpService(request: HttpNeed, options: HttpOptions, signal: AbortSignal): Promise<Uint8Array> {
  return new TextEncoder().encode(JSON.stringify(await get(request, options, signal)));
}

async function get(request: HttpNeed, options: HttpOptions, signal: AbortSignal): Promise<Page | Failure> {
  const { url, route } = request;
  const modelUrl = request.modelUrl === null ? undefined : (parse(request.modelUrl)?.href ?? request.modelUrl);
  const guard = await guardFor(modelUrl);
  const proxy = options.fetch || node ? undefined : options.webProxy;

  if (route === "configured") {
    const server = parse(url);
    if (!server || server.username || server.password) return { failure: "forbidden", detail: "" };
    const ownServer = (address: URL) => (address.origin === server.origin ? address : undefined);
    const answer = await readPage(url, fetchTransport(options.fetch ?? fetch), ownServer, signal);
    // Few SearXNG servers let other sites' pages read them.
    return "failure" in answer && proxy && guard(server) ? throughProxy(proxy, url, modelUrl, signal) : answer;
  }
  if (options.fetch) return readPage(url, fetchTransport(options.fetch), guard, signal);
  if (node) return readPage(url, pinnedTransport(guard, modelUrl), guard, signal);
  if (proxy) return throughProxy(proxy, url, modelUrl, signal);

  const noProxy: Failure = { failure: "no_proxy", detail: "" };
  if (route === "proxied") return noProxy;
  const answer = await readPage(url, fetchTransport(fetch), guard, signal);
  return "failure" in answer && answer.failure === "unreachable" ? noProxy : answer;
}

function fetchTransport(send: typeof fetch): Transport {
  return async (url, signal) => {
    const response = await send(url.href, {
      method: "GET",
      headers: { accept: ACCEPT },
      redirect: "manual",
      credentials: "omit",
      referrerPolicy: "no-referrer",
      signal,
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

function throughProxy(proxy: string, url: string, modelUrl: string | undefined, stop: AbortSignal) {
  // The proxy keeps the time limit itself, and says so better.
  return within(MOST_SECONDS + 5, stop, async (signal) => {
    try {
      const body = JSON.stringify({ url, modelUrl: modelUrl && parse(modelUrl)?.origin });
      const response = await fetch(proxy, {
        method: "POST",
        headers: { "content-type": "application/json" },
        body,
        signal,
      });
      if (!response.ok) throw new Error(`status ${response.status}`);
      return (await response.json()) as Page | Failure;
    } catch (error) {
      throw new Failed("proxy", causeOf(error));
    }
  });
}
