// Every visible string passes through here. The English sentence is the key of a catalogue in `locales/`.
import type { Arg, Message } from "../../generated/protocol.ts";

/** A sentence with a `{count}` has one form for each of the language's plural categories, under its English plural. */
export type Catalogue = Record<string, string | Partial<Record<Intl.LDMLPluralRule, string>>>;

/** By param. */
export type Labels = Record<string, string>;

/** One for the whole page. `language.ts` chooses it. */
export let language = "en";
let entries = new Map<string, Catalogue[string]>();
let numbers = new Intl.NumberFormat(language, { maximumFractionDigits: 20 });
let plurals = new Intl.PluralRules(language);

export function useCatalogue(tag: string, catalogue: Catalogue): void {
  language = tag;
  entries = new Map(Object.entries(catalogue));
  numbers = new Intl.NumberFormat(language, { maximumFractionDigits: 20 });
  plurals = new Intl.PluralRules(language);
}

/** For a key that is no literal, such as an algorithm's description. */
export function translation(key: string): string | undefined {
  const entry = entries.get(key);
  return typeof entry === "string" ? entry : undefined;
}

/**
 * Fills each `{name}` of a sentence. Numbers are grouped as the language does it. A word with a second meaning is told
 * apart by a hint that is not shown: `t("Area|how large")`.
 */
export function t(sentence: string, values: Record<string, string | number> = {}): string {
  return fill(translation(sentence) ?? sentence.split("|")[0], values);
}

/** One of two sentences, by the number that fills its `{count}`. */
export function plural(count: number, one: string, many: string, values: Record<string, string | number> = {}): string {
  return fill(formFor(count, one, many), { ...values, count });
}

function formFor(count: number, one: string, many: string): string {
  const forms = entries.get(many);
  return (typeof forms === "object" && forms[plurals.select(count)]) || (count === 1 ? one : many);
}

function fill(sentence: string, values: Record<string, string | number>): string {
  return sentence.replace(/\{(\w+)\}/g, (whole, name: string) => {
    const value = values[name] ?? whole;
    return typeof value === "number" ? formatNumber(value) : value;
  });
}

/** A `Message` from the library. */
export function say(message: Message): string {
  return sayWith(message);
}

/** As `say`, for a form: a param that the sentence names in quotes is given by its field's label. */
export function sayWith({ text, template, args }: Message, labels?: Labels): string {
  if (language === "en" && !labels) return text;
  const named = new Map(args);
  const label = (whole: string, name: string) =>
    labels && Object.hasOwn(labels, name) ? t("“{name}”", { name: labels[name] }) : whole;
  const fillIn = (whole: string, name?: string, style?: string, param?: string) => {
    if (param) return label(whole, param);
    // Rust's templates double the braces that they mean.
    if (!name) return whole[0];
    const arg = named.get(name);
    return arg ? written(arg, labels, style) : whole;
  };
  return (translation(template) ?? template).replace(/\{\{|\}\}|\{(\w+)(?::(\w+))?\}|"(\w+)"/g, fillIn);
}

/**
 * Rust gives figures and single terms as English text. A translation marks them `{name:number}` and `{name:word}`.
 * `{name:count}` leaves out the noun of a count, where the sentence needs another.
 */
function written(arg: Arg, labels?: Labels, style?: string): string {
  if ("message" in arg) return sayWith(arg.message, labels);
  if ("list" in arg) return arg.list.map((item) => written(item, labels, style)).join(style === "number" ? "; " : ", ");
  if ("count" in arg) {
    const [count, one, many] = arg.count;
    if (style === "count") return formatNumber(count);
    return fill(formFor(count, `{count} ${one}`, `{count} ${many}`), { count });
  }
  const text = "text" in arg ? arg.text : arg.private;
  if (/^"[^"]*"$/.test(text)) return t("“{name}”", { name: text.slice(1, -1) });
  if (style === "word") return translation(`word:${text}`) ?? text;
  return style === "number" ? withLocalMarks(text) : text;
}

/** Only the marks and the unit change, so no digit is lost or gained. */
function withLocalMarks(figure: string): string {
  const parts = numbers.formatToParts(1234567.8);
  const mark = (type: string) => parts.find((part) => part.type === type)!.value;
  return figure
    .replace(/(?<=\d)[,.](?=\d)/g, (english) => mark(english === "," ? "group" : "decimal"))
    .replace(/ \D+$/, (unit) => translation(`word:${unit}`) ?? unit);
}

/** The sentence of anything that was thrown. The library's errors carry their `Message`. */
export function causeOf(error: unknown, labels?: Labels): string {
  const { said } = Object(error) as { said?: Message };
  if (said) return sayWith(withoutCall(said), labels);
  return error instanceof Error ? error.message : String(error);
}

/** An error may end with the corrected call, which is of use to a model or a program, but not to a person. */
function withoutCall(message: Message): Message {
  const [first, last] = message.args.map(([, arg]) => ("message" in arg ? arg.message : undefined));
  return first && last?.template.endsWith("call: {tool} {args}") ? first : message;
}

export function formatNumber(value: number, options?: Intl.NumberFormatOptions): string {
  return options ? value.toLocaleString(language, options) : numbers.format(value);
}

export function formatBytes(bytes: number): string {
  const [unit, size] = bytes >= 1e9 ? ["gigabyte", 1e9] : bytes >= 1e6 ? ["megabyte", 1e6] : ["kilobyte", 1e3];
  return formatNumber(bytes / size, { style: "unit", unit, maximumFractionDigits: bytes >= 1e9 ? 2 : 0 });
}

/** `time` is in milliseconds since 1970. */
export function formatTime(time: number): string {
  return new Date(time).toLocaleString(language, { dateStyle: "medium", timeStyle: "short" });
}
