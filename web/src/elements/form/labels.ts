import { type Labels, t, translation } from "../i18n.ts";
import type { Described } from "./schema.ts";

export function titleOf(algorithm: string): string {
  return translation(`algorithm:${algorithm}`) ?? inWords(algorithm);
}

/** One of the values that a param can have. */
export function optionOf(value: string): string {
  // Not translated: as for `labelOf`.
  const options: Record<string, string> = { unmatched_target: "Unmatched, of the other side" };
  return translation(`option:${value}`) ?? options[value] ?? inWords(value);
}

/** `points_from_xy` is "Points from XY". */
function inWords(name: string): string {
  const words = name.replaceAll("_", " ").replace(/\b(crs|wkt|xy|dbscan)\b/g, (short) => short.toUpperCase());
  return words.replace("kmeans", "k-means").replace(/^./, (first) => first.toUpperCase());
}

export function labelOf(name: string, algorithm = ""): string {
  // Elsewhere a join's target is the layer that gets the fields, so the form avoids the word.
  if (name === "target" && algorithm.endsWith("join")) return t("Take fields from");
  // Not translated: these stand in for the names that would not do in English. A catalogue goes by the name.
  const labels: Record<string, string> = {
    aggregates: "Totals",
    all: "Whole layer",
    bbox: "Area",
    by: "Group by",
    cell_m: "Cell size",
    cell_units: "Cell size in the layer's units",
    color: "Colour",
    colors: "Colours",
    crs: "Coordinate system",
    distance_by: "Distance for each feature",
    k: "How many",
    loose: "Match loosely",
    null_if_unfit: "Drop the values that do not fit",
    old: "Old layer",
    on: "Key fields",
    planar_crs: "Measure on a plane",
    target_on: "Key fields of the other side",
    where: "Condition",
  };
  return translation(`param:${name}`) ?? labels[name] ?? inWords(name.replace(/_m$/, ""));
}

/** `layerOf` names the layer that a param has now, if it has one. */
export function labelsOf(
  { name: algorithm, params }: Described,
  layerOf?: (param: string) => string | undefined,
): Labels {
  const labels = Object.fromEntries(
    Object.keys(params.properties ?? {}).map((name) => [name, labelOf(name, algorithm)]),
  );
  for (const [keys, side] of Object.entries(algorithm === "join" ? { on: "layer", target_on: "target" } : {})) {
    const layer = layerOf?.(side);
    if (layer) labels[keys] = t("Key fields of {layer}", { layer });
  }
  return labels;
}

/** A description marks the names in it as Markdown does. Those among `labels` are given as the form has them. */
export function plain(description: string, labels: Labels = {}): string {
  const quoted = (_: string, name: string) =>
    t("“{name}”", { name: Object.hasOwn(labels, name) ? labels[name] : name });
  return (translation(description) ?? description).replace(/`([^`]*)`/g, quoted);
}
