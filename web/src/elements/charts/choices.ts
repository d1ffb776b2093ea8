// What the Chart panel's form holds, and what it starts from.
import type { ChartKind, Layer } from "../../../generated/protocol.ts";

/** The arguments of `make_chart`. Empty text stands for none. */
export interface Choices {
  kind: ChartKind;
  x: string;
  y: string;
  aggregate: string;
  series: string;
  where: string;
  title: string;
  bars?: number;
}

export type Term = "x" | "y" | "series";

const NUMBERS = ["int32", "int64", "float"];
const TIMES = ["date", "timestamp"];

/** The fields that a term can be in this kind of chart. */
export function fieldsFor(layer: Layer, kind: ChartKind, term: Term): string[] {
  if (term === "y" || (term === "x" && kind === "histogram")) return fieldsOf(layer, NUMBERS);
  return fieldsOf(layer, term === "x" && kind === "scatter" ? [...NUMBERS, ...TIMES] : undefined);
}

/** Keeps what still fits, and guesses the rest. */
export function fitted(layer: Layer, kind: ChartKind, old?: Choices): Choices {
  const kept = (term: Term) => (old && fieldsFor(layer, kind, term).includes(old[term]) ? old[term] : "");
  // A layer's first fields tend to be its keys, and its last the results of analysis.
  const numbers = fieldsOf(layer, NUMBERS).reverse();
  const likely =
    kind === "line"
      ? [...fieldsOf(layer, TIMES), ...numbers]
      : kind === "bar" || kind === "table"
        ? fieldsOf(layer, ["text"]).reverse()
        : numbers;
  // A line through names, or a bar for each fraction, is seldom what is wanted.
  const unlikely = fieldsOf(layer, kind === "line" ? ["text"] : kind === "bar" || kind === "table" ? ["float"] : []);
  const x = (unlikely.includes(kept("x")) ? "" : kept("x")) || (likely[0] ?? fieldsFor(layer, kind, "x")[0] ?? "");
  const y =
    kind === "histogram"
      ? ""
      : kept("y") || (kind === "scatter" ? (numbers.find((name) => name !== x) ?? numbers[0] ?? "") : "");
  return {
    aggregate: usualAggregate(layer, kind, y),
    where: old?.where ?? "",
    title: "",
    kind,
    x,
    y,
    series: kept("series"),
  };
}

/** Whole numbers tend to be counts, which add up, and the rest rates and measurements, which do not. */
export function usualAggregate(layer: Layer, kind: ChartKind, y: string): string {
  return kind === "line" || fieldsOf(layer, ["float"]).includes(y) ? "mean" : "sum";
}

function fieldsOf({ data }: Layer, types?: string[]): string[] {
  return data.fields.filter(({ type }) => types?.includes(type) ?? true).map(({ name }) => name);
}
