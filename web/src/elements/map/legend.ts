// A layer's legend as plain data, for the layer list, the Style panel and the print page.
import type { Coloring, Layer, Sizing } from "../../../generated/protocol.ts";
import type { Session } from "../../contract.ts";
import { askView } from "../editor/ask-view.ts";
import { formatNumber, t } from "../i18n.ts";
import { classColors, dimensionsOf, LEAST_RADIUS, LEAST_WIDTH, type Look } from "./paint.ts";
import { rangeLabels } from "./ranges.ts";
import { colorField, uncolored, withFields } from "./scene.ts";

export type Shape = "area" | "line" | "point";

export interface LegendEntry {
  label: string;
  color: string;
  shape: Shape;
  /** A circle's radius or a line's width, in pixels, where that stands for a value. */
  size?: number;
}

export interface LegendSection {
  /** The person's own, a field's name, or nothing. */
  title: string;
  entries: LegendEntry[];
  /** A heat map's colours, from sparse to dense. Its two entries are then the ends. */
  gradient?: string[];
}

export interface Legend {
  shape: Shape;
  /** A layer in one colour and one size has one entry, which is its name. */
  sections: LegendSection[];
}

/** What a legend needs to know of the rows. */
export interface Tally {
  /** By class. The last is of other values and nulls. */
  counts: number[];
  nulls: number;
  /** The rows with no value to be sized by. */
  unsized: number;
}

export async function legendOf(session: Session, layer: Layer): Promise<Legend> {
  return legendFrom(layer, await tallyOf(session, layer));
}

export async function tallyOf(session: Session, layer: Layer): Promise<Tally> {
  const count = async (question?: ReturnType<typeof tallyQuestions>[number]) =>
    question ? askView<Tally>(session, { classes: question }) : { counts: [layer.data.rows], nulls: 0 };
  const [colored, sized] = await Promise.all(tallyQuestions(layer).map(count));
  return { ...colored, unsized: sized.nulls };
}

/** Equal questions have equal answers. */
export function tallyQuestions({ data, style: { coloring, sizing } }: Layer) {
  const question = (field: string | undefined, coloring: Coloring) =>
    field === undefined ? undefined : { data: withFields(data, [field]), coloring };
  return [
    question(colorField(coloring), uncolored(coloring)),
    question(sizing?.field, { categorised: { field: sizing?.field ?? "", categories: [], other: "" } }),
  ];
}

/** Without a tally, it has no entry for other values or for no data. */
export function legendFrom(layer: Layer, tally?: Tally, look: Look = "own"): Legend {
  const { coloring, sizing, legend } = layer.style;
  const [shape, colors] = [shapeOf(layer), classColors(layer.style.coloring, look)];
  const entry = (label: string, color: string): LegendEntry => ({ label, color, shape });
  const sections: LegendSection[] = [];
  if ("heat" in coloring) {
    const gradient = colors.slice(0, -1);
    const entries = [entry(t("Low"), gradient[0]), entry(t("High"), gradient.at(-1)!)];
    const { field } = coloring.heat;
    sections.push({ title: field ? t("Density of {field}", { field }) : t("Density"), entries, gradient });
  } else if (!("single" in coloring)) {
    const labels = [...classLabels(layer), restLabel(tally)].filter((label) => label !== undefined);
    sections.push({ title: colorField(coloring)!, entries: labels.map((label, at) => entry(label, colors[at])) });
  }
  if (sizing) {
    const color = "single" in coloring ? colors[0] : "#9aa0a9";
    const sizes = sizeSteps(layer, sizing, shape);
    if (tally?.unsized) sizes.push([t("No data"), shape === "line" ? LEAST_WIDTH : LEAST_RADIUS]);
    sections.push({ title: sizing.field, entries: sizes.map(([label, size]) => ({ ...entry(label, color), size })) });
  }
  if (sections.length === 0) sections.push({ title: "", entries: [entry(legend.title || layer.name, colors[0])] });
  else sections[0].title = legend.title || sections[0].title;
  return { shape, sections };
}

/** What carries the layer's colours. */
export function shapeOf(layer: Layer): Shape {
  const { areas, lines } = dimensionsOf(layer);
  return areas ? (layer.style.sizing ? "point" : "area") : lines ? "line" : "point";
}

/** One for each class that has a colour of its own. */
export function classLabels(layer: Layer): string[] {
  const { coloring, legend } = layer.style;
  if ("categorised" in coloring) return coloring.categorised.categories.map(({ value }) => value || t("(empty)"));
  if (!("graduated" in coloring)) return [];
  const { edges, field } = coloring.graduated;
  return rangeLabels(edges, {
    whole: isWhole(layer, field),
    typed: layer.style.recipe.method === "manual",
    percent: legend.percent,
  });
}

/** For the rows that are in no class, if there are any. */
export function restLabel(tally?: Tally): string | undefined {
  const rest = tally?.counts.at(-1);
  if (!tally || !rest) return undefined;
  return tally.nulls === rest ? t("No data") : tally.nulls === 0 ? t("Other") : t("Other, or no data");
}

function isWhole(layer: Layer, field: string): boolean {
  return layer.data.fields.some(({ name, type }) => name === field && type.startsWith("int"));
}

/** Up to three round values, from the greatest, each with its size. */
function sizeSteps(layer: Layer, { field, most, largest }: Sizing, shape: Shape): [string, number][] {
  const roundDown = (value: number) => {
    const unit = 10 ** Math.floor(Math.log10(value));
    return Number((Math.floor(value / unit + 1e-9) * unit).toPrecision(1));
  };
  const { coloring, legend } = layer.style;
  const isShare = legend.percent && (colorField(coloring) ?? field) === field;
  const shares = shape === "line" ? [1, 1 / 2, 1 / 5] : [1, 1 / 3, 1 / 12];
  const values = [...new Set(shares.map((share) => roundDown(most * share)))];
  return values
    .filter((value) => value >= 1 || !isWhole(layer, field))
    .map((value) => [
      formatNumber(value, isShare ? { style: "percent", maximumSignificantDigits: 3 } : undefined),
      shape === "line"
        ? Math.max(LEAST_WIDTH, (largest * value) / most)
        : Math.max(LEAST_RADIUS, largest * Math.sqrt(value / most)),
    ]);
}
