// Reading one page within the limits, whatever carries the requests.
import { decode, isHtml, isText } from "./decode.ts";
import { causeOf, Failed, type Failure } from "./failure.ts";
import { type Guard, parse } from "./guard.ts";

const MOST_BYTES = 2 * 1024 * 1024;
const MOST_REDIRECTS = 5;
const MOST_SECONDS = 20;

export const ACCEPT = "text/html, text/*;q=0.9, application/json;q=0.9, */*;q=0.5";

export interface Page {
  /** After redirects. */
  url: string;
  status: number;
  html: boolean;
  text: string;
  cut: boolean;
}

/** Makes one GET request and follows no redirect. The connection is let go when `signal` aborts. */
export type Transport = (url: URL, signal: AbortSignal) => Promise<Reply>;

export interface Reply {
  status: number;
  header(name: "location" | "content-type" | "retry-after"): string | null | undefined;
  body: AsyncIterable<Uint8Array>;
}

/** What is made of an answer, and how long it may take to come. */
export interface Reading<Result> {
  seconds: number;
  read(url: URL, reply: Reply, signal: AbortSignal): Promise<Result>;
}

export const asPage: Reading<Page> = { seconds: MOST_SECONDS, read };

/** Follows redirects within the origin, and reads the answer. */
export function follow<Result>(
  url: string,
  transport: Transport,
  guard: Guard,
  reading: Reading<Result>,
  stop: AbortSignal,
): Promise<Result | Failure> {
  return within(reading.seconds, stop, async (signal) => {
    const asked = parse(url);
    let address = asked && guard(asked);
    if (!address) throw new Failed("forbidden");
    for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
      signal.throwIfAborted();
      const reply: Reply = await transport(address, signal);
      const location = [301, 302, 303, 307, 308].includes(reply.status) && reply.header("location");
      if (!location) return reading.read(address, reply, signal);
      const target = parse(location, address);
      const next: URL | undefined = target && guard(target);
      if (!next) throw new Failed("forbidden_redirect");
      if (next.origin !== address.origin) throw new Failed("redirect", next.href);
      address = next;
    }
    throw new Failed("redirect_loop");
  });
}

/** Gives up on `work` after `seconds` even if it ignores its signal. It rejects only when `stop` aborts. */
export async function within<Result>(
  seconds: number,
  stop: AbortSignal,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result | Failure> {
  stop.throwIfAborted();
  const controller = new AbortController();
  const end = (): void => controller.abort();
  const timer = setTimeout(end, seconds * 1000);
  stop.addEventListener("abort", end);
  const late = new Promise<never>((_, reject) => {
    controller.signal.addEventListener("abort", () => reject(new Failed("timeout", String(seconds))));
  });
  try {
    return await Promise.race([late, work(controller.signal)]);
  } catch (error) {
    stop.throwIfAborted();
    const { failure, detail } = error instanceof Failed ? error : new Failed("unreachable", causeOf(error));
    return { failure, detail };
  } finally {
    clearTimeout(timer);
    stop.removeEventListener("abort", end);
    end();
  }
}

async function read(url: URL, reply: Reply, signal: AbortSignal): Promise<Page> {
  const page = { url: url.href, status: reply.status, html: false, text: "", cut: false };
  if (reply.status < 200 || reply.status >= 300) return page;
  const type = reply.header("content-type")?.toLowerCase() ?? "";
  const notText = new Failed("not_text", /^[\w.+-]{1,20}\/[\w.+-]{1,80}/.exec(type)?.[0] ?? "no type given");
  if (!isText(type)) throw notText;
  const bytes = new Uint8Array(MOST_BYTES);
  let size = 0;
  for await (const chunk of reply.body) {
    signal.throwIfAborted();
    const kept = chunk.subarray(0, MOST_BYTES - size);
    bytes.set(kept, size);
    size += kept.length;
    page.cut = kept.length < chunk.length;
    if (page.cut) break;
  }
  const text = decode(bytes.subarray(0, size), type);
  if (text.slice(0, 1024).includes("\0")) throw notText;
  return { ...page, text, html: isHtml(type, text) };
}
