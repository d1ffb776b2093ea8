// Reading a whole answer as bytes. Part of one is never given.
import { Failed } from "./failure.ts";
import type { Reading } from "./page.ts";

const MOST_MEGABYTES = 600;
/** When a server that refuses does not say for how long, or a page may not read what it said. */
const USUAL_REST_SECONDS = 30;

export const asFile: Reading<Uint8Array> = {
  seconds: 600,
  async read(_, reply, signal) {
    if (reply.status === 429) {
      const asked = /^\d+$/.exec(reply.header("retry-after") ?? "")?.[0];
      throw new Failed("rate_limit", asked ?? String(USUAL_REST_SECONDS));
    }
    if (reply.status !== 200) throw new Failed("status", String(reply.status));
    const parts: Uint8Array[] = [];
    let size = 0;
    for await (const part of reply.body) {
      signal.throwIfAborted();
      if ((size += part.length) > MOST_MEGABYTES * 1e6) throw new Failed("too_large", String(MOST_MEGABYTES));
      parts.push(part);
    }
    return new Uint8Array(await new Blob(parts as Uint8Array<ArrayBuffer>[]).arrayBuffer());
  },
};
