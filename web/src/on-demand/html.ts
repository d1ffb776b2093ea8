// The `html` service. It runs in the job worker.
import { duckDuckGoResults } from "../net/duckduckgo.ts";
import { readable } from "../net/readable.ts";

export interface HtmlNeed {
  extract: "text" | "results";
  html: string;
  url: string;
}

export function htmlService({ extract, html, url }: HtmlNeed): Uint8Array {
  const found = extract === "text" ? readable(html, url) : duckDuckGoResults(html, url);
  // Cutting a text can split a character in two, and Rust would refuse the half.
  const whole = (_: string, value: unknown) => (typeof value === "string" ? value.replace(/\p{Cs}/gu, "") : value);
  return new TextEncoder().encode(JSON.stringify(found, whole));
}
