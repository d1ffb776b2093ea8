import { instantiate } from "../../generated/core.js";
import { loadModule } from "../platform.ts";

/** The address to request for `url`, or nothing if it may not be opened. */
export type Guard = (url: URL) => URL | undefined;

let rule: ((url: string, modelUrl?: string) => string | undefined) | undefined;

/** The core's address rule, applied to what this platform's own parser makes of an address. */
export async function guardFor(modelUrl: string | undefined): Promise<Guard> {
  const check = (rule ??= (await instantiate(await loadModule("core"))).publicAddress);
  const model = modelUrl === undefined ? undefined : (parse(modelUrl)?.href ?? modelUrl);
  return (url) => {
    const checked = check(url.href, model);
    const parsed = checked === undefined ? undefined : parse(checked);
    return parsed?.href === checked ? parsed : undefined;
  };
}

/** For a server that the person named in the settings, which may be local: its own origin, and no other. */
export function ownServer(url: string): Guard {
  const origin = parse(url)?.origin;
  return (address) => {
    const isOwn = address.origin === origin && /^https?:$/.test(address.protocol);
    return isOwn && !address.username && !address.password ? address : undefined;
  };
}

export function parse(url: string, base: string | URL | undefined = globalThis.location?.href): URL | undefined {
  try {
    return new URL(url, base);
  } catch {
    return undefined;
  }
}
