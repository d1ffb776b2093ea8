import type { StoredField } from "../../../generated/protocol.ts";
import { shownCells } from "./cells.ts";
import type { Cell, Pager } from "./pager.ts";

export type Field = Pick<StoredField, "name" | "type">;

/** In pixels. */
const LEAST_WIDTH = 56;
const WIDEST_FIT = 280;
const LETTER = 7.6;
/** A heading's padding, type and menu. */
const HEADING_EXTRAS = 84;

/** "No value" takes room too. */
const lengthOf = (cell?: Cell) => cell?.length ?? 8;

/** The widths of a table's columns: as dragged, or else fitted once to the first cells that were seen. */
export class Widths {
  readonly #known = new Map<string, number>();

  of({ name }: Field): number {
    return this.#known.get(name) ?? Math.min(WIDEST_FIT, Math.round(name.length * LETTER) + HEADING_EXTRAS);
  }

  set({ name }: Field, width: number): void {
    this.#known.set(name, Math.max(LEAST_WIDTH, Math.round(width)));
  }

  forget({ name }: Field): void {
    this.#known.delete(name);
  }

  /** Where each column starts, and where the last ends. */
  edges(fields: Field[], page: Pager["page"]): number[] {
    const edges = [0];
    for (const field of fields) {
      const at = page?.rows.length && !this.#known.has(field.name) ? page.fields.indexOf(field.name) : -1;
      if (at >= 0) {
        const lengths = page!.rows.map(({ cells, old }) => {
          const [now, before] = shownCells(field.type, cells[at], old?.[at]);
          return lengthOf(now) + (before === now ? 0 : lengthOf(before) + 1);
        });
        this.set(field, Math.max(this.of(field), Math.min(WIDEST_FIT, Math.max(...lengths) * LETTER + 24)));
      }
      edges.push(edges.at(-1)! + this.of(field));
    }
    return edges;
  }
}
