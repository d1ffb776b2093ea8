// The results on DuckDuckGo's page for browsers without JavaScript. It has no API for them.
import { Parser } from "htmlparser2";
import { collapse } from "./readable.ts";

interface SearchResult {
  title: string;
  url: string;
  snippet: string;
}

export function duckDuckGoResults(html: string, base: string): SearchResult[] {
  const results: SearchResult[] = [];
  let depth = 0;
  let reading: { field: "title" | "snippet"; depth: number } | undefined;
  new Parser({
    onopentag(_, { class: names = "", href = "" }) {
      depth++;
      const classes = names.split(/\s+/);
      if (classes.includes("result__a")) {
        results.push({ title: "", url: destination(href, base), snippet: "" });
        reading = { field: "title", depth };
      } else if (classes.includes("result__snippet")) reading = { field: "snippet", depth };
    },
    onclosetag() {
      if (reading?.depth === depth--) reading = undefined;
    },
    ontext(text) {
      const result = results.at(-1);
      if (reading && result) result[reading.field] += text;
    },
  }).end(html);
  return results
    .filter(({ url }) => url !== "")
    .map(({ title, url, snippet }) => ({ title: collapse(title), url, snippet: collapse(snippet) }));
}

/** Links pass through DuckDuckGo's own redirect. One that then still leads to DuckDuckGo is an advertisement. */
function destination(href: string, base: string): string {
  const link = URL.canParse(href, base) ? new URL(href, base) : undefined;
  const target = link?.searchParams.get("uddg") ?? link?.href ?? "";
  const url = URL.canParse(target) ? new URL(target) : undefined;
  return !url || /(^|\.)duckduckgo\.com$/.test(url.hostname) ? "" : url.href;
}
