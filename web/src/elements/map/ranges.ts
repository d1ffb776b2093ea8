// Names the classes of a number field.
import { formatNumber, t } from "../i18n.ts";

interface Edges {
  /** The field holds whole numbers. */
  whole: boolean;
  /** The limits are the person's own, so they are not rounded, and may lie beyond the values. */
  typed: boolean;
  /** They are shares, and 0.05 is written as 5%. */
  percent: boolean;
}

/** A class holds its upper edge, so one of whole numbers starts at the next after its lower edge. */
export function rangeLabels(edges: number[], { whole, typed, percent }: Edges): string[] {
  const format = percent ? percentFormat(edges, typed) : whole ? wholeFormat(edges) : decimalFormat(edges, typed);
  return edges.slice(1).map((upper, at) => {
    const lower = edges[at];
    const ends = whole ? [at === 0 ? Math.ceil(lower) : Math.floor(lower) + 1, Math.floor(upper)] : [lower, upper];
    const [from, to] = ends.map(format);
    if (lower === upper && at > 0) return t("Over {from}", { from: to });
    if (lower === upper && typed) return t("Up to {to}", { to });
    if (ends[0] > ends[1]) return t("None");
    if (from === to) return to;
    // A dash would run into a minus sign.
    return edges[0] < 0 ? t("{from} to {to}", { from, to }) : t("{from} – {to}", { from, to });
  });
}

function wholeFormat(edges: number[]) {
  const mayBeYears = edges.every((edge) => edge >= 1000 && edge < 2500);
  return (edge: number) => formatNumber(edge || 0, { useGrouping: !mayBeYears });
}

function percentFormat(edges: number[], exact: boolean) {
  const hundredfold = (share: number) => Number((share * 100).toPrecision(15));
  const format = decimalFormat(edges.map(hundredfold), exact);
  return (edge: number) => t("{number}%", { number: format(hundredfold(edge)) });
}

/** With the fewest digits that tell the edges apart. */
function decimalFormat(edges: number[], exact: boolean) {
  const write = (digits: number) => (edge: number) =>
    formatNumber(
      edge,
      Math.abs(edge) >= 10 ** digits ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: digits },
    );
  const tellsApart = (digits: number) => new Set(edges.map(write(digits))).size === new Set(edges).size;
  const digits = (!exact && [3, 4, 6, 9].find(tellsApart)) || 15;
  const decimals = Math.max(...edges.map((edge) => `${Number(edge.toPrecision(digits))}`.split(".")[1]?.length ?? 0));
  // Edges of like size read best with the same decimals.
  const areAlike = edges.every((edge) => Math.abs(edge) * 10 ** decimals < 1e4 && !`${edge}`.includes("e"));
  const even = { minimumFractionDigits: decimals, maximumFractionDigits: decimals };
  return areAlike ? (edge: number) => formatNumber(edge, even) : write(digits);
}
