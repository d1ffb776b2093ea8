// The `geocode` service. It remembers every answer, so work that is stopped or computed again asks for nothing twice.
import type { Failure } from "./failure.ts";
import { askInTurn } from "./shared-server.ts";

/** `crate/tools/src/data/photon.rs` makes it. */
export interface GeocodeNeed {
  urls: string[];
  pauseMs: number;
  mostRequests: number;
}

/** A body for each address that has been answered, and the last thing that went wrong. */
type Answers = { bodies: (string | null)[] } & Partial<Failure>;

/** So many failures running mean that the trouble is the server's, and not one address's. */
const MOST_FAILURES = 3;

export class Geocoder {
  readonly #remembered = new Map<string, string>();

  recall({ urls }: GeocodeNeed, failure?: Failure): Answers {
    return { bodies: urls.map((url) => this.#remembered.get(url) ?? null), ...failure };
  }

  async lookUp(
    need: GeocodeNeed,
    send: typeof fetch,
    signal: AbortSignal,
    progress: (fraction: number) => void,
  ): Promise<Answers> {
    const wanted = need.urls.filter((url) => !this.#remembered.has(url));
    const manners = { seconds: 20, pauseMs: need.pauseMs, leastRestSeconds: 1 };
    const total = Math.min(wanted.length, need.mostRequests);
    let failure: Failure | undefined;
    for (let at = 0, requests = 0, failures = 0; at < wanted.length && requests < need.mostRequests; requests++) {
      const answer = await askInTurn(wanted[at], manners, send, signal);
      const body = "failure" in answer ? undefined : new TextDecoder().decode(answer);
      if (body !== undefined && isCollection(body)) {
        this.#remembered.set(wanted[at++], body);
        failures = 0;
      } else {
        failure = "failure" in answer ? answer : { failure: "unreadable", detail: "" };
        if (++failures === MOST_FAILURES) break;
        // After the rest, a refused address is asked for again.
        if (failure.failure !== "rate_limit") at++;
      }
      // Each new figure redraws the page.
      progress(Math.floor((at / total) * 200) / 200);
    }
    return this.recall(need, failure);
  }
}

/** A login page, or half an answer, must not be remembered as the last word. */
function isCollection(body: string): boolean {
  try {
    return Array.isArray((JSON.parse(body) as { features?: unknown }).features);
  } catch {
    return false;
  }
}
