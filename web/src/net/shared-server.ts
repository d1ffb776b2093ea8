// The manners that Overpass and Photon ask for: say who is asking, one request at a time, and rest when told to.
import { node } from "../platform.ts";
import type { Failure } from "./failure.ts";
import { asFile } from "./file.ts";
import { ownServer, parse } from "./guard.ts";
import { fetchTransport } from "./http.ts";
import { follow } from "./page.ts";

export interface Manners {
  /** For the answer to come. */
  seconds: number;
  /** From one answer to the next request. */
  pauseMs: number;
  /** After a refusal, whatever the server asks for. */
  leastRestSeconds: number;
}

/** A longer rest is not sat out: the request is refused instead. */
const LONGEST_WAIT_SECONDS = 60;

/** By origin, and for all the projects of a page. */
const servers = new Map<string, { turn: Promise<unknown>; notBefore: number }>();

/** A page sends its origin as the referrer, and Node a name. */
export function identified(): RequestInit {
  return { referrerPolicy: "strict-origin", headers: node ? { "user-agent": "Alidade" } : {} };
}

export function askInTurn(
  url: string,
  manners: Manners,
  send: typeof fetch,
  signal: AbortSignal,
): Promise<Uint8Array | Failure> {
  const origin = parse(url)?.origin ?? "";
  const server = servers.get(origin) ?? { turn: Promise.resolve(), notBefore: 0 };
  servers.set(origin, server);
  const answered = server.turn.then(async (): Promise<Uint8Array | Failure> => {
    const wait = server.notBefore - Date.now();
    if (wait > LONGEST_WAIT_SECONDS * 1000) return { failure: "rate_limit", detail: String(Math.ceil(wait / 1000)) };
    if (wait > 0) await sleep(wait, signal);
    const reading = { ...asFile, seconds: manners.seconds };
    const answer = await follow(url, fetchTransport(send, identified()), ownServer(url), reading, signal).finally(
      () => (server.notBefore = Math.max(server.notBefore, Date.now() + manners.pauseMs)),
    );
    if (!("failure" in answer) || answer.failure !== "rate_limit") return answer;
    const rest = Math.max(Number(answer.detail), manners.leastRestSeconds);
    server.notBefore = Date.now() + rest * 1000;
    return { ...answer, detail: String(rest) };
  });
  server.turn = answered.catch(() => {});
  return answered;
}

function sleep(ms: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const end = (): void => {
      clearTimeout(timer);
      signal.removeEventListener("abort", end);
      resolve();
    };
    const timer = setTimeout(end, signal.aborted ? 0 : ms);
    signal.addEventListener("abort", end);
  });
}
