import { css, html } from "lit";
import { guard } from "lit/directives/guard.js";
import { Table2 } from "lucide";
import type { Layer } from "../../../generated/protocol.ts";
import { formatNumber, t } from "../i18n.ts";
import { icon } from "../icons.ts";
import { classColors, dimensionsOf, type Look } from "../map/paint.ts";

/** The layer's shape in its colours. */
export function renderSwatch(layer: Layer, look: Look) {
  if (!layer.data.geometry) return icon(Table2, "muted");
  const colors = classColors(layer.style.coloring, look);
  return chip(layer, colors.length > 1 ? colors.slice(0, -1) : colors);
}

export function renderLegend(layer: Layer, look: Look) {
  const { coloring } = layer.style;
  if ("single" in coloring || !layer.data.geometry) return null;
  const colors = classColors(coloring, look);
  const [field, labels] =
    "graduated" in coloring
      ? [
          coloring.graduated.field,
          [...classLabels(coloring.graduated.edges, isWhole(layer, coloring.graduated.field)), t("No data")],
        ]
      : [
          coloring.categorised.field,
          [...coloring.categorised.categories.map(({ value }) => value || t("(empty)")), t("Other")],
        ];
  return html`<div class="legend small">
    <p class="muted truncate">${field}</p>
    <ul aria-label=${t("Legend of {layer}", { layer: layer.name })} tabindex=${labels.length > 9 ? 0 : -1}>
      ${labels.map((label, at) => html`<li>${chip(layer, [colors[at]])}<span class="truncate" title=${label}>${label}</span></li>`)}
    </ul>
  </div>`;
}

function isWhole(layer: Layer, field: string): boolean {
  return layer.data.fields.some(({ name, type }) => name === field && type.startsWith("int"));
}

/** A class holds its upper edge, so one of whole numbers starts at the next after its lower edge. */
function classLabels(edges: number[], whole: boolean): string[] {
  const write = (digits: number) => (edge: number) =>
    formatNumber(
      edge,
      whole || Math.abs(edge) >= 10 ** digits ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: digits },
    );
  const tellsApart = (digits: number) => new Set(edges.map(write(digits))).size === new Set(edges).size;
  const format = write([3, 4, 6, 9].find(tellsApart) ?? 15);
  return edges.slice(1).map((upper, at) => {
    const lower = edges[at];
    const [from, to] = (
      whole ? [at === 0 ? Math.ceil(lower) : Math.floor(lower) + 1, Math.floor(upper)] : [lower, upper]
    ).map(format);
    return from === to
      ? to
      : whole && Math.floor(lower) >= Math.floor(upper)
        ? t("None")
        : t("{from} – {to}", { from, to });
  });
}

function chip(layer: Layer, colors: string[]) {
  const { areas, lines } = dimensionsOf(layer);
  const shown =
    colors.length > 5 ? [0, 1, 2, 3, 4].map((at) => colors[Math.round((at * (colors.length - 1)) / 4)]) : colors;
  const band = (color: string) => {
    const band = document.createElement("i");
    // Not a style attribute, which a strict content security policy refuses.
    band.style.backgroundColor = color;
    return band;
  };
  return html`<span class="swatch ${areas ? "area" : lines ? "line" : "point"}" aria-hidden="true">
    ${guard(shown, () => shown.map(band))}
  </span>`;
}

export const legendStyles = css`
  .swatch {
    display: flex;
    flex: none;
    width: 16px;
    height: 16px;
    overflow: hidden;
    border-radius: 4px;
    outline: 1px solid color-mix(in srgb, var(--text) 16%, transparent);
    outline-offset: -1px;
  }
  .swatch i {
    flex: 1;
  }
  .swatch.line {
    height: 4px;
  }
  .swatch.point {
    border-radius: 50%;
    scale: 0.75;
  }
  .legend {
    padding: 0 8px 8px 34px;
  }
  .legend ul {
    max-height: 190px;
    margin: 2px 0 0;
    padding: 0;
    overflow-y: auto;
  }
  .legend li {
    display: flex;
    gap: 8px;
    align-items: center;
    height: 21px;
    font-variant-numeric: tabular-nums;
  }
  .legend .area {
    height: 12px;
    border-radius: 3px;
  }
`;
