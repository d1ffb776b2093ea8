// A page's HTML as the text that a reader sees, with headings, lists, table rows and links marked as in Markdown.
import { Parser } from "htmlparser2";

const UNSEEN = new Set("script style template svg canvas iframe object select textarea button dialog nav".split(" "));
const PARAGRAPHS = new Set("p h1 h2 h3 h4 h5 h6 pre blockquote table ul ol dl figure section article hr".split(" "));
const LINES = new Set("div br li tr dt dd caption figcaption header footer aside main address summary".split(" "));

/** As in browsers. The parser's time grows with the square of the depth. */
const DEEPEST = 512;
/** A main part with less text than this is more likely a mistake in the markup. */
const SHORTEST_MAIN = 200;

export function readable(html: string, url: string): { title: string; text: string; cut: boolean } {
  const writer = new Writer();
  // For each open element, what to do when it closes.
  const open: (() => void)[] = [];
  const inside = { unseen: 0, title: 0, pre: 0, cell: 0 };
  let [title, main, base, cut] = ["", "", url, false];

  const enter = (state: keyof typeof inside, after?: () => void) => {
    inside[state]++;
    return () => {
      inside[state]--;
      after?.();
    };
  };
  const start = (name: string, attributes: Record<string, string>): (() => void) => {
    if (inside.unseen || UNSEEN.has(name) || isHidden(attributes)) return enter("unseen");
    if (name === "title") return enter("title");
    if (name === "base") base = absolute(attributes.href, url) ?? base;
    if (name === "td" || name === "th") {
      writer.mark("|");
      return enter("cell", () => writer.gap(" "));
    }
    // A row stays on one line, unless the table is a layout that holds another.
    const gap = PARAGRAPHS.has(name) ? "\n\n" : LINES.has(name) ? "\n" : "";
    const part = (): void => writer.gap(gap && inside.cell && name !== "tr" ? " " : gap);
    part();
    if (name === "pre") return enter("pre", part);
    if (name === "li") writer.prefix = "- ";
    if (/^h[1-6]$/.test(name)) writer.prefix = `${"#".repeat(Number(name[1]))} `;
    if (name === "sup") writer.prefix += "^";
    const from = writer.parts.length;
    return () => {
      if (writer.parts.length === from && (gap || name === "sup")) writer.prefix = "";
      if (name === "a") writer.link(from, absolute(attributes.href, base));
      if (!main && (name === "main" || attributes.role === "main")) main = writer.text(from);
      part();
    };
  };
  const parser = new Parser({
    onopentag(name, attributes) {
      open.push(start(name, attributes));
      cut ||= open.length > DEEPEST;
      if (cut) parser.pause();
    },
    onclosetag: () => open.pop()?.(),
    ontext(text) {
      if (inside.unseen) return;
      if (inside.title) title += text;
      else if (inside.pre) writer.write(text);
      else writer.words(text);
    },
  });
  parser.end(html);
  return { title: collapse(title).slice(0, 300), text: main.length < SHORTEST_MAIN ? writer.text(0) : main, cut };
}

export function collapse(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

/** Text that people cannot see is where a page would put words meant for a model. */
function isHidden(attributes: Record<string, string>): boolean {
  return (
    ("hidden" in attributes && attributes.hidden !== "until-found") ||
    attributes["aria-hidden"] === "true" ||
    /display\s*:\s*none|visibility\s*:\s*hidden/i.test(attributes.style ?? "")
  );
}

function absolute(href: string | undefined, base: string): string | undefined {
  if (!href || href.startsWith("#") || !URL.canParse(href, base)) return undefined;
  const url = new URL(href, base);
  return /^https?:$/.test(url.protocol) && url.href.length <= 500 ? url.href : undefined;
}

/** Holds back white space and marks until text follows them. */
class Writer {
  /** Three for each piece of text: the white space before it, its marks, and itself. */
  readonly parts: string[] = [];
  prefix = "";
  #gap = "";

  gap(gap: string): void {
    const gaps = ["", " ", "\n", "\n\n"];
    if (gaps.indexOf(gap) > gaps.indexOf(this.#gap)) this.#gap = gap;
  }

  write(text: string): void {
    this.parts.push(this.#gap, this.prefix, text);
    this.#gap = this.prefix = "";
  }

  /** Written even if no text follows, as an empty cell has to be. */
  mark(mark: string): void {
    this.gap(" ");
    this.write(mark);
    this.gap(" ");
  }

  words(text: string): void {
    if (/^\s/.test(text)) this.gap(" ");
    if (text.trim()) this.write(collapse(text));
    if (/\s/.test(text.slice(-1))) this.gap(" ");
  }

  link(from: number, url: string | undefined): void {
    if (!url || this.parts.length === from) return;
    this.parts[from + 1] += "[";
    this.parts[this.parts.length - 1] += `](${url})`;
  }

  text(from: number): string {
    return this.parts.slice(from).join("").trim();
  }
}
