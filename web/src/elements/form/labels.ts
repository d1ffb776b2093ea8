import { t } from "../i18n.ts";

/** `points_from_xy` is "Points from XY". */
export function titleOf(name: string): string {
  const words = name.replaceAll("_", " ").replace(/\b(crs|wkt|xy|dbscan)\b/g, (short) => short.toUpperCase());
  return words.replace("kmeans", "k-means").replace(/^./, (first) => first.toUpperCase());
}

/** For the params whose names alone would not do. */
export function labelOf(name: string): string {
  const labels: Record<string, string> = {
    aggregates: t("Totals"),
    all: t("Whole layer"),
    bbox: t("Area"),
    by: t("Group by"),
    cell_m: t("Cell size"),
    cell_units: t("Cell size in the layer's units"),
    crs: t("Coordinate system"),
    distance_by: t("Distance for each feature"),
    k: t("How many"),
    old: t("Old layer"),
    on: t("Key fields"),
    planar_crs: t("Measure on a plane"),
    target_on: t("Target's key fields"),
    where: t("Condition"),
  };
  return labels[name] ?? titleOf(name.replace(/_m$/, ""));
}

/** A description marks the names in it as Markdown does. */
export function plain(description: string): string {
  return description.replace(/`([^`]*)`/g, "“$1”");
}
