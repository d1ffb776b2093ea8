// One layer's table, as the person has arranged it, and what they can do to it. Each edit is a call of a tool.
import type { Layer, RowChange, TableRows, TableSort } from "../../../generated/protocol.ts";
import type { Desk } from "../desk/desk.ts";
import { askView } from "../editor/ask-view.ts";
import { type Called, noticeOf } from "../editor/dialogs/dialog.ts";
import { plural, t } from "../i18n.ts";
import type { Bounds } from "../map/bounds.ts";
import type { Entry } from "../map/draft.ts";
import { bare } from "../map/scene.ts";
import { type Field, Widths } from "./columns.ts";
import { Cursor } from "./cursor.ts";
import { type Cell, Pager } from "./pager.ts";
import { TallScroll } from "./scroll.ts";

const NONE: number[] = [];

export class Sheet {
  readonly desk: Desk;
  readonly pager: Pager;
  readonly cursor = new Cursor();
  readonly scroll = new TallScroll();
  search = "";
  condition = "";
  sort: TableSort | null = null;
  selectedOnly = false;
  /** The one kind of the draft's changes to show. */
  only: RowChange | null = null;
  /** Show the rows as they are now, though the draft changes them. */
  hidesDraft = false;
  /** Set by `follow`. */
  entry!: Entry;

  readonly #changed: () => void;
  readonly #widths = new Widths();
  /** A draft's cells hold the old value beside the new. */
  #draftWidths = new Widths();
  #rows?: TableRows;
  #key?: string;
  /** The selection as last seen, and whether the next change to it is one made here. */
  #seen = NONE;
  #isSelecting = false;
  /** What has been entered, until a page has it. */
  #entered: { id: number; field: string; value: Cell; isStored: boolean }[] = [];

  constructor(desk: Desk, changed: () => void) {
    [this.desk, this.#changed] = [desk, changed];
    this.pager = new Pager(desk.session, changed);
  }

  get hasDraft(): boolean {
    return this.entry.edited || this.entry.change === "added" || this.entry.change === "removed";
  }

  /** A draft's rows cannot be edited. */
  get showsDraft(): boolean {
    return this.hasDraft && !(this.hidesDraft && this.entry.applied);
  }

  get widths(): Widths {
    return this.showsDraft ? this.#draftWidths : this.#widths;
  }

  get layer(): Layer {
    return this.showsDraft ? this.entry.layer : this.entry.applied!;
  }

  /** Every row of a new layer is added, so none is marked as such. */
  get marksChanges(): boolean {
    return this.showsDraft && !!this.entry.applied;
  }

  /** The layer's, and after them any that the draft removes. */
  get fields(): Field[] {
    const { fields } = this.layer.data;
    if (!this.showsDraft) return fields;
    const names = new Set(fields.map(({ name }) => name));
    return [...fields, ...(this.entry.applied?.data.fields.filter(({ name }) => !names.has(name)) ?? [])];
  }

  /** Ascending. */
  get selected(): number[] {
    return this.desk.session.selection.find(([id]) => id === this.entry.layer.id)?.[1] ?? NONE;
  }

  get isFiltered(): boolean {
    return !!(this.search.trim() || this.condition.trim() || this.selectedOnly);
  }

  /** Takes up the layer as it is now. */
  follow(entry: Entry): void {
    this.entry = entry;
    if (!this.hasDraft) [this.hidesDraft, this.only, this.#draftWidths] = [false, null, new Widths()];
    if (!this.fields.some(({ name }) => name === this.sort?.field)) this.sort = null;
    if (this.selected.length === 0) this.selectedOnly = false;
    const light = (layer: Layer) => ({ ...layer, data: bare(layer.data) });
    const [before, after] = [entry.applied ? light(entry.applied) : null, light(this.layer)];
    const source = this.showsDraft
      ? { changes: { before, after: entry.change === "removed" ? null : after, only: this.only } }
      : { layer: after };
    const rows = { source, search: this.search, condition: this.condition, sort: this.sort };
    const [key, ids] = [JSON.stringify(rows), this.selectedOnly ? this.selected : null];
    if (key !== this.#key || ids !== this.#rows?.ids) [this.#key, this.#rows] = [key, { ...rows, ids }];
    this.pager.show(this.#rows);
    const isCurrent = this.pager.listing?.rows === this.#rows;
    this.#entered = this.#entered.filter(({ isStored }) => !(isStored && isCurrent));
  }

  /** Changes which rows are shown, and goes to the first. */
  arrange(
    change: Partial<Pick<Sheet, "search" | "condition" | "sort" | "selectedOnly" | "only" | "hidesDraft">>,
  ): void {
    Object.assign(this, change);
    this.scroll.moveTo(0);
    this.cursor.moveTo({ ...this.cursor.at, row: Math.min(0, this.cursor.at.row) });
    this.#changed();
  }

  /** Ascending, then descending, then not at all. */
  sortBy({ name: field }: Field): void {
    const now = this.sort?.field === field ? this.sort : undefined;
    this.arrange({ sort: now?.descending ? null : { field, descending: !!now } });
  }

  /** Undefined while it is loading. */
  cell(place: number, field: string): Cell | undefined {
    const row = this.pager.row(place);
    const entered = this.#entered.findLast((cell) => cell.id === row?.id && cell.field === field);
    return entered ? entered.value : row?.cells[this.pager.page!.fields.indexOf(field)];
  }

  async wholeCell(id: number, field: string): Promise<Cell | undefined> {
    const { data } = this.layer;
    const values = await askView<Cell[] | null>(this.desk.session, { values: { data: bare(data), id } });
    return values?.[data.fields.findIndex(({ name }) => name === field)];
  }

  isSelected(id: number): boolean {
    const ids = this.selected;
    let [low, high] = [0, ids.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (ids[middle] < id) low = middle + 1;
      else high = middle;
    }
    return ids[low] === id;
  }

  /** Adds the rows at these places to the selection, or takes them out if they are all in it. */
  toggleRows(first: number, end: number): void {
    this.desk.attempt(t("The rows were not selected"), async () => {
      const one = end === first + 1 ? this.pager.row(first) : undefined;
      const ids = one ? [one.id] : await this.pager.ids(first, end);
      const leaving = ids.every((id) => this.isSelected(id)) && new Set(ids);
      this.select(leaving ? this.selected.filter((id) => !leaving.has(id)) : this.selected.concat(ids));
    });
  }

  select(ids: number[]): void {
    const { session } = this.desk;
    this.#isSelecting = ids.length !== this.selected.length;
    session.select([...session.selection.filter(([id]) => id !== this.layer.id), [this.layer.id, ids]]);
  }

  /** The place of the first selected row, once after each change to the selection that was made elsewhere. */
  async newlySelected(): Promise<number | null> {
    const { selected } = this;
    if (selected === this.#seen || !this.pager.listing) return null;
    const isOwn = this.#isSelecting;
    [this.#seen, this.#isSelecting] = [selected, false];
    return isOwn || selected.length === 0 ? null : this.pager.ask<number | null>({ place: selected }, this.#rows);
  }

  zoomTo(ids: number[]): void {
    this.desk.attempt(t("The map was not moved"), async () => {
      const bounds = await this.pager.ask<Bounds | null>({ bounds: ids });
      if (bounds) this.desk.frame.map.fit(bounds);
      else this.desk.notify({ tone: "done", title: t("There is no shape to zoom to") });
    });
  }

  /** The cell shows the value at once, and its own again if that is refused. */
  async setCell(id: number, field: string, value: Cell): Promise<void> {
    const entered = { id, field, value, isStored: false };
    this.#entered.push(entered);
    try {
      await this.call("set_values", { ids: [id], values: { [field]: value } });
      entered.isStored = true;
    } catch (error) {
      this.#entered = this.#entered.filter((other) => other !== entered);
      throw error;
    } finally {
      this.#changed();
    }
  }

  /** Makes the cursor's cells null. */
  clearCells(): void {
    const { first, end, left, right } = this.cursor.range;
    const values = Object.fromEntries(this.fields.slice(left, right).map(({ name }) => [name, null]));
    if (first < end && left < right)
      this.desk.attempt(t("The cells were not cleared"), async () =>
        this.call("set_values", { ids: await this.pager.ids(first, end), values }),
      );
  }

  deleteRows(ids: number[]): void {
    this.desk.attempt(t("The rows were not deleted"), async () => {
      const title = plural(ids.length, "Deleted {count} row", "Deleted {count} rows");
      this.desk.notify(noticeOf(title, await this.call("delete_features", { ids })));
    });
  }

  deleteField({ name }: Field): void {
    this.desk.attempt(t("The field was not deleted"), async () => {
      const title = t("Deleted the field {field}", { field: name });
      this.desk.notify(noticeOf(title, await this.call("delete_fields", { fields: [name] })));
    });
  }

  call(tool: string, args: object): Promise<Called> {
    return this.desk.session.request({ call: { tool, args: { layer: this.layer.id, ...args } } }) as Promise<Called>;
  }
}
