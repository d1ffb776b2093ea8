// The print page's legend, in columns.
import type { Layer } from "../../../generated/protocol.ts";
import type { Session } from "../../contract.ts";
import { plural } from "../i18n.ts";
import { type LegendEntry, legendOf, type LegendSection } from "../map/legend.ts";
import { usualOpacity } from "../map/paint.ts";
import { type Box, LEADING, MUTED, type Pen, POINTS_A_PIXEL, type Type } from "./pen.ts";

interface Row {
  width: number;
  height: number;
  isHeading?: boolean;
  /** It is in the same column as the row under it. */
  staysWithNext?: boolean;
  /** Room above it, unless it is first in its column. */
  gap?: number;
  draw(x: number, y: number): void;
}

export const COLUMN_GAP = 14;
const WIDEST_COLUMN = 128;
/** A list this short is easier to read whole than dealt out over columns. */
const SHORT_LIST = 125;
const [LABEL, LAYER, FIELD] = [{ size: 8.5 }, { size: 9, weight: 600 }, { size: 8, color: MUTED }];
const [SWATCH_WIDTH, SWATCH_HEIGHT] = [16, 9];
/** Enough for the longest title. */
const MOST_HEADING_LINES = 6;
const EDGE = "#1b1f2755";

export class PrintedLegend {
  readonly #pen: Pen;
  readonly #rows: Row[] = [];

  private constructor(pen: Pen) {
    this.#pen = pen;
  }

  /** `layers` are from the top. */
  static async of(session: Session, layers: Layer[], pen: Pen): Promise<PrintedLegend> {
    const legend = new PrintedLegend(pen);
    for (const layer of layers) {
      const { sections } = await legendOf(session, layer);
      const first = legend.#rows.length;
      const wording = layer.style.legend.title;
      if (sections[0].title) legend.#addHeading(wording || layer.name, LAYER);
      if (wording) sections[0].title = "";
      sections.forEach((section) => legend.#addSection(section, layer));
      const own = legend.#rows.slice(first);
      if (own[0]) own[0].gap = 7;
      if (own.reduce((sum, { height }) => sum + height, 0) < SHORT_LIST)
        own.slice(0, -1).forEach((row) => (row.staysWithNext = true));
    }
    return legend;
  }

  /** The width that it takes up in `box`. */
  widthIn(box: Box): number {
    const placed = this.#place(box);
    return placed.length < this.#rows.length
      ? box.width
      : Math.max(...placed.map(([x], at) => x + this.#rows[at].width));
  }

  /** The least height at which it fits in the width of `box`, or else that of `box`. */
  heightIn(box: Box): number {
    for (let height = 12; height < box.height; height += 2) {
      const placed = this.#place({ ...box, height });
      if (placed.length === this.#rows.length && (height >= SHORT_LIST || placed.at(-1)![0] === 0)) return height;
    }
    return box.height;
  }

  /** Gives the number of rows that found no room. */
  draw(box: Box): number {
    let placed = this.#place(box);
    const overflows = placed.length < this.#rows.length;
    if (overflows) placed = this.#place({ ...box, height: box.height - 14 });
    placed.forEach(([x, y], at) => this.#rows[at].draw(box.x + x, box.y + y));
    const rest = this.#rows.slice(placed.length).filter(({ isHeading }) => !isHeading).length;
    const more = plural(rest, "and {count} more", "and {count} more");
    if (overflows) this.#pen.write([more], FIELD, box.x + box.width, box.y + box.height - 11, 1);
    return rest;
  }

  /** The left and top of each row that fits. A column is as wide as its widest row. */
  #place({ width, height }: Box): [number, number][] {
    const placed: [number, number][] = [];
    let [x, y, right] = [0, 0, 0];
    for (const [at, row] of this.#rows.entries()) {
      let needed = row.height;
      for (let next = at; this.#rows[next].staysWithNext && this.#rows[next + 1];) needed += this.#rows[++next].height;
      if (y > 0) y += row.gap ?? 0;
      if (y + needed > height) [x, y] = [right + COLUMN_GAP, 0];
      if (x + row.width > width || needed > height) break;
      placed.push([x, y]);
      [y, right] = [y + row.height, Math.max(right, x + row.width)];
    }
    return placed;
  }

  #addHeading(text: string, type: Type): void {
    const lines = this.#pen.wrap(text, type, WIDEST_COLUMN, MOST_HEADING_LINES);
    const draw = (x: number, y: number) => this.#pen.write(lines, type, x, y);
    this.#rows.push({
      width: this.#pen.widest(lines, type),
      height: lines.length * type.size * LEADING + 2,
      isHeading: true,
      staysWithNext: true,
      draw,
    });
  }

  #addSection({ title, entries, gradient }: LegendSection, layer: Layer): void {
    const pen = this.#pen;
    if (title) this.#addHeading(title, FIELD);
    if (gradient) return this.#addGradient(gradient, entries[0].label, entries.at(-1)!.label);
    const across = ({ shape, size = layer.style.size ?? (shape === "line" ? 2 : 4) }: LegendEntry) =>
      shape === "area" ? SWATCH_HEIGHT : size * POINTS_A_PIXEL * (shape === "point" ? 2 : 1);
    const swatch = Math.max(SWATCH_WIDTH, ...entries.filter(({ shape }) => shape === "point").map(across));
    for (const entry of entries) {
      const lines = pen.wrap(entry.label, LABEL, WIDEST_COLUMN - swatch - 6, 2);
      const [size, textHeight] = [across(entry), lines.length * LABEL.size * LEADING];
      const height = Math.max(size, textHeight) + 2;
      const draw = (x: number, y: number) => {
        const path = new Path2D();
        if (entry.shape === "point") path.arc(x + swatch / 2, y + height / 2, size / 2, 0, 2 * Math.PI);
        else path.rect(x, y + (height - size) / 2, swatch, size);
        this.#paint(path, entry, layer);
        pen.write(lines, LABEL, x + swatch + 6, y + (height - textHeight) / 2);
      };
      this.#rows.push({ width: swatch + 6 + pen.widest(lines, LABEL), height, draw });
    }
  }

  /** As faint as on the map, where a plain area is mostly its outline. */
  #paint(path: Path2D, { shape, color }: LegendEntry, layer: Layer): void {
    const [pen, { opacity, outline, coloring }] = [this.#pen, layer.style];
    pen.context.globalAlpha = opacity ?? usualOpacity(layer);
    pen.shape(path, color);
    pen.context.globalAlpha = 1;
    const isPlainArea = shape === "area" && "single" in coloring;
    if (shape !== "line") pen.shape(path, undefined, outline ?? (isPlainArea ? color : EDGE));
  }

  #addGradient(colors: string[], low: string, high: string): void {
    const [pen, width] = [this.#pen, 110];
    const draw = (x: number, y: number) => {
      const fill = pen.context.createLinearGradient(x, 0, x + width, 0);
      colors.forEach((color, at) => fill.addColorStop(at / Math.max(1, colors.length - 1), color));
      pen.box({ x, y: y + 2, width, height: SWATCH_HEIGHT }, fill, EDGE);
      pen.write([low], LABEL, x, y + 12);
      pen.write([high], LABEL, x + width, y + 12, 1);
    };
    this.#rows.push({ width, height: 25, draw });
  }
}
