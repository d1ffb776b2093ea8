// What is inside a grid's cells.
import { html, nothing } from "lit";
import type { RowChange } from "../../../generated/protocol.ts";
import { t } from "../i18n.ts";
import type { Field } from "./columns.ts";
import { shortFloat } from "./figures.ts";
import type { Cell, Row } from "./pager.ts";

export function changeLabel({ change, reshaped }: { change?: RowChange; reshaped?: boolean }): string {
  if (reshaped) return t("Reshaped");
  return change ? { added: t("Added"), changed: t("Changed"), removed: t("Removed") }[change] : "";
}

export function renderChange(row: Row) {
  return row.change ? html`<span class="badge ${row.change}">${changeLabel(row)}</span>` : nothing;
}

/** Computed floats are shortened, unless a draft's change is only in the digits that would go. */
export function shownCells(type: Field["type"], value: Cell | undefined, old = value): (Cell | undefined)[] {
  const short = [value, old].map((cell) => (type === "float" && cell ? shortFloat(cell) : cell));
  return short[0] === short[1] && value !== old ? [value, old] : short;
}

/** `old` is what it held before the draft. While it is loading, a value is undefined. */
export function renderValue(value: Cell | undefined, old = value) {
  const text = (cell: Cell | undefined) => (cell === null ? html`<i>${t("No value")}</i>` : cell);
  return old === value ? text(value) : html`<del>${text(old)}</del> <ins>${text(value)}</ins>`;
}
