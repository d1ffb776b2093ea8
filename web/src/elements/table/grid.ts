import { html, LitElement, nothing } from "lit";
import { live } from "lit/directives/live.js";
import { ArrowDown, ArrowUp, ChevronDown, Scan } from "lucide";
import { define } from "../define.ts";
import "../editor/menu.ts";
import type { Action, Menu } from "../editor/menu.ts";
import { causeOf, failureNotice, kindOf } from "../editor/notices.ts";
import { t } from "../i18n.ts";
import { icon } from "../icons.ts";
import { theme } from "../theme.ts";
import { isTouch } from "../touch.ts";
import "./cell-editor.ts";
import type { Entry, Finish } from "./cell-editor.ts";
import { renderChange, renderValue, shownCells } from "./cells.ts";
import type { Field } from "./columns.ts";
import type { Place } from "./cursor.ts";
import { gridStyles } from "./grid.styles.ts";
import { cellActions, fieldActions } from "./menus.ts";
import { LONGEST_CELL } from "./pager.ts";
import { paste } from "./pasting.ts";
import type { Sheet } from "./sheet.ts";
import { copyRange } from "./taking-out.ts";
import { fieldTypes, isNumeric } from "./types.ts";

/** In pixels. */
const RESIZE_STEP = 24;
const NARROWEST_EDITOR = 220;
/** The columns fetched beyond each side of the view. */
const NEAR_COLUMNS = 5;

type Editing = Entry & Place & { id: number };

/** A sheet's cells. Only those in view exist, so the grid keeps the focus itself and points at the cursor's cell. */
export class Grid extends LitElement {
  static override properties = { sheet: { attribute: false }, editing: { state: true }, actions: { state: true } };
  static override styles = [theme, gridStyles];
  declare sheet: Sheet;
  declare private editing?: Editing;
  declare private actions?: Action[][];

  readonly #rowHeight = isTouch() ? 38 : 28;
  readonly #observer = new ResizeObserver(() => this.#measure());
  #view = { width: 0, height: 0, left: 0 };
  #fields: Field[] = [];
  #edges = [0];
  /** Until the person scrolls, since columns are fitted to their cells as those come. */
  #keepsCursorInView = false;
  /** Where the rows were last drawn. If they move without a scroll, the scrollbar has to follow. */
  #drawn = "";
  #press?: { place: Place; wasAtCursor: boolean; isTouch: boolean };
  /** The row whose box was last ticked, where a range of them starts. */
  #ticked?: number;

  override focus(): void {
    this.#scroller?.focus({ preventScroll: true });
  }

  moveTo(place: Place, extend = false): void {
    this.sheet.cursor.moveTo(place, extend);
    this.#keepsCursorInView = true;
    this.requestUpdate();
  }

  /** A row that is out of sight comes to the middle, with its neighbours round it. */
  reveal(row: number): void {
    const [{ scroll, cursor }, height] = [this.sheet, this.#rowHeight];
    const isInView = row * height >= scroll.top && (row + 1) * height <= scroll.top + this.#room;
    if (!isInView) scroll.moveTo((row - Math.floor(this.#room / height / 2)) * height);
    this.moveTo({ ...cursor.at, row });
  }

  override connectedCallback(): void {
    super.connectedCallback();
    // Browsers differ in where they send it, when what has the focus takes no text.
    this.ownerDocument.addEventListener("paste", this.#paste);
    this.style.setProperty("--row", `${this.#rowHeight}px`);
    void this.updateComplete.then(() => this.isConnected && this.#observer.observe(this.#scroller!));
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.ownerDocument.removeEventListener("paste", this.#paste);
    this.#observer.disconnect();
  }

  get #scroller(): HTMLElement | null {
    return this.renderRoot.querySelector(".grid");
  }

  get #count(): number {
    return this.sheet.pager.listing?.count ?? 0;
  }

  /** The height that the rows have under the headings. */
  get #room(): number {
    return Math.max(0, this.#view.height - this.#rowHeight);
  }

  /** The width of the first column, which has the ids. */
  get #lead(): number {
    const { layer, marksChanges } = this.sheet;
    const zoom = layer.data.geometry ? this.#rowHeight : 8;
    return 42 + String(layer.data.next_id).length * 8 + zoom + (marksChanges ? 84 : 0);
  }

  protected override willUpdate(): void {
    const { widths, pager, cursor, scroll } = this.sheet;
    this.#fields = this.sheet.fields;
    this.#edges = widths.edges(this.#fields, pager.isListing ? undefined : pager.page);
    if (!pager.listing) return;
    cursor.keepWithin(this.#count, this.#fields.length);
    scroll.resize(this.#count * this.#rowHeight, this.#room);
    if (!this.#keepsCursorInView) return;
    const { row, column } = cursor.at;
    const into = (now: number, start: number, end: number, room: number) => Math.min(start, Math.max(now, end - room));
    if (row >= 0) scroll.moveTo(into(scroll.top, row * this.#rowHeight, (row + 1) * this.#rowHeight, this.#room));
    const [view, edges] = [this.#view, this.#edges];
    if (column >= 0) view.left = into(view.left, edges[column], edges[column + 1], view.width - this.#lead);
  }

  protected override render() {
    const { sheet } = this;
    const { scroll, cursor, pager } = sheet;
    const [height, view, edges] = [this.#rowHeight, this.#view, this.#edges];
    const [first, end] = [Math.floor(scroll.top / height), Math.ceil((scroll.top + this.#room) / height)];
    const rows = Array.from({ length: Math.max(0, Math.min(end, this.#count) - first) }, (_, at) => first + at);
    const isInView = (at: number) => edges[at + 1] > view.left && edges[at] < view.left + view.width - this.#lead;
    const columns = [...this.#fields.keys()].filter(isInView);
    const names = (margin: number) =>
      this.#fields.slice(Math.max(0, columns[0] - margin), columns.at(-1)! + margin + 1).map(({ name }) => name);
    if (view.height > 0) pager.look({ first, end, fields: names(0) }, names(NEAR_COLUMNS));
    const { row, column } = cursor.at;
    const hasCursor = (row < 0 || rows.includes(row)) && (column < 0 || columns.includes(column));
    return html`<div
        class="grid"
        role="grid"
        tabindex="0"
        aria-label=${t("Rows of {layer}", { layer: sheet.layer.name })}
        aria-rowcount=${this.#count + 1}
        aria-colcount=${this.#fields.length + 1}
        aria-multiselectable="true"
        aria-readonly=${sheet.showsDraft}
        aria-busy=${pager.isListing}
        aria-activedescendant=${hasCursor ? "cursor" : nothing}
        @scroll=${this.#scrolled}
        @scrollend=${() => scroll.settle(this.#scroller!)}
        @keydown=${this.#key}
        @pointerdown=${this.#down}
        @pointermove=${this.#drag}
        @pointercancel=${() => (this.#press = undefined)}
        @mousedown=${this.#keepFocus}
        @click=${this.#click}
        @contextmenu=${this.#context}
      >
        <div .style=${`width:${this.#lead + edges.at(-1)!}px;height:${scroll.extent + height}px`}>
          <div class="window" .style=${`height:${Math.min(view.height, scroll.extent + height)}px`}>
            ${this.#headings(columns)} ${rows.map((place) => this.#row(place, columns))}
          </div>
        </div>
      </div>
      ${this.#editor()}
      <alidade-menu pointed label=${t("Table actions")} .groups=${this.actions ?? []}></alidade-menu>`;
  }

  protected override updated(): void {
    const scroller = this.#scroller!;
    if (this.#drawn !== this.#position) this.sheet.scroll.settle(scroller);
    this.#drawn = this.#position;
    if (this.#keepsCursorInView && Math.abs(scroller.scrollLeft - this.#view.left) >= 1)
      scroller.scrollLeft = this.#view.left;
  }

  get #position(): string {
    return `${this.sheet.scroll.top} ${this.#count} ${this.#room}`;
  }

  #box(column: number): string {
    return `left:${this.#lead + this.#edges[column]}px;width:${this.#edges[column + 1] - this.#edges[column]}px`;
  }

  #idAt(row: number, column: number) {
    const { at } = this.sheet.cursor;
    return at.row === row && at.column === column ? "cursor" : nothing;
  }

  #headings(columns: number[]) {
    const { sheet } = this;
    const types = fieldTypes();
    const heading = (column: number) => {
      const field = this.#fields[column];
      const sort = sheet.sort?.field === field.name ? sheet.sort : undefined;
      const menu = t("Actions for the field {field}", { field: field.name });
      return html`<div
        role="columnheader"
        id=${this.#idAt(-1, column)}
        aria-colindex=${column + 2}
        aria-label=${field.name}
        aria-sort=${sort ? (sort.descending ? "descending" : "ascending") : nothing}
        title=${t("{field} ({type})", { field: field.name, type: types[field.type].label })}
        .style=${this.#box(column)}
      >
        ${sort ? icon(sort.descending ? ArrowDown : ArrowUp, "sorted") : icon(types[field.type].icon)}
        <span class="truncate ${column < sheet.layer.data.fields.length ? "" : "gone"}">${field.name}</span>
        <button class="quiet" tabindex="-1" aria-label=${menu} title=${menu}>${icon(ChevronDown)}</button>
        <span class="grip"></span>
      </div>`;
    };
    const some = sheet.selected.length > 0;
    const isAll = some && sheet.selected.length >= (sheet.selectedOnly ? 0 : sheet.layer.data.rows);
    return html`<div role="row" class="head" aria-rowindex="1">
      <div role="columnheader" class="lead" id=${this.#idAt(-1, -1)} aria-colindex="1" .style=${`width:${this.#lead}px`}>
        <label title=${t("Feature id")}>
          <input
            type="checkbox"
            tabindex="-1"
            aria-label=${t("Select the rows shown")}
            .checked=${live(isAll)}
            .indeterminate=${live(some && !isAll)}
          />#
        </label>
      </div>
      ${columns.map(heading)}
    </div>`;
  }

  #row(place: number, columns: number[]) {
    const { sheet } = this;
    const row = sheet.pager.row(place);
    const isSelected = !!row && sheet.isSelected(row.id);
    const { first, end, left, right } = sheet.cursor.range;
    const isRange = (end - first) * (right - left) > 1;
    const cell = (column: number) => {
      const { name, type } = this.#fields[column];
      const value = sheet.cell(place, name);
      const old = row?.old?.[sheet.pager.page!.fields.indexOf(name)];
      const [shown, shownOld] = shownCells(type, value, old);
      const isCut =
        shown !== value || (!!value && value.length * 7 > this.#edges[column + 1] - this.#edges[column] - 20);
      return html`<div
        role="gridcell"
        id=${this.#idAt(place, column)}
        class="${isNumeric(type) ? "number" : ""} ${isRange && sheet.cursor.holds({ row: place, column }) ? "ranged" : ""}"
        aria-colindex=${column + 2}
        title=${isCut ? value : nothing}
        .style=${this.#box(column)}
      >
        ${renderValue(shown, shownOld)}
      </div>`;
    };
    const lead = (id: string) => {
      const zoom = t("Zoom to row {id}", { id });
      return html`<label>
          <input type="checkbox" tabindex="-1" aria-label=${t("Select row {id}", { id })} .checked=${live(isSelected)} />
          ${id}
        </label>
        ${sheet.marksChanges ? renderChange(row!) : nothing}
        ${sheet.layer.data.geometry ? html`<button class="quiet" tabindex="-1" aria-label=${zoom} title=${zoom}>${icon(Scan)}</button>` : nothing}`;
    };
    return html`<div
      role="row"
      class=${(sheet.marksChanges && row?.change) || ""}
      aria-rowindex=${place + 2}
      aria-selected=${isSelected}
      .style=${`top:${(place + 1) * this.#rowHeight - Math.round(sheet.scroll.top)}px`}
    >
      <div role="rowheader" class="lead" id=${this.#idAt(place, -1)} aria-colindex="1" .style=${`width:${this.#lead}px`}>
        ${row ? lead(String(row.id)) : nothing}
      </div>
      ${columns.map(cell)}
    </div>`;
  }

  #editor() {
    const { editing } = this;
    if (!editing) return nothing;
    const [view, height, column] = [this.#view, this.#rowHeight, Math.min(editing.column, this.#fields.length - 1)];
    const width = Math.min(view.width - 4, Math.max(NARROWEST_EDITOR, this.#edges[column + 1] - this.#edges[column]));
    const left = Math.max(2, Math.min(this.#lead + this.#edges[column] - view.left, view.width - width - 2));
    const top = Math.max(height, Math.min((editing.row + 1) * height - this.sheet.scroll.top, view.height - height));
    const isUpward = top > view.height / 2;
    const place = isUpward ? `top:${top + height}px;translate:0 -100%` : `top:${top}px`;
    return html`<alidade-cell-editor
      ?upward=${isUpward}
      .entry=${editing}
      .style=${`left:${left}px;width:${width}px;${place}`}
      @finish=${({ detail }: CustomEvent<Finish>) => this.#finish(editing, detail)}
    ></alidade-cell-editor>`;
  }

  #measure(): void {
    const { clientWidth: width, clientHeight: height, scrollLeft: left } = this.#scroller!;
    this.#view = { width, height, left };
    // An element that was hidden has lost its scroll position.
    this.#drawn = "";
    this.requestUpdate();
  }

  #scrolled(): void {
    const [scroller, { scroll }] = [this.#scroller!, this.sheet];
    const [top, left] = [scroll.top, this.#view.left];
    scroll.follow(scroller);
    this.#view.left = scroller.scrollLeft;
    if (scroll.top !== top || Math.abs(scroller.scrollLeft - left) >= 1) this.#keepsCursorInView = false;
    if (scroll.top !== top) this.#drawn = this.#position;
    this.requestUpdate();
  }

  #placeOf({ target }: Event): Place | undefined {
    const cell = (target as Element).closest("[aria-colindex]");
    if (!cell) return undefined;
    const index = (element: Element, name: string) => Number(element.getAttribute(name)) - 2;
    return { row: index(cell.parentElement!, "aria-rowindex"), column: index(cell, "aria-colindex") };
  }

  #keepFocus(event: MouseEvent): void {
    if (!this.#placeOf(event)) return;
    event.preventDefault();
    this.focus();
  }

  #down(event: PointerEvent): void {
    const [place, { cursor }] = [this.#placeOf(event), this.sheet];
    this.#press = undefined;
    if (!place || event.button !== 0) return;
    if ((event.target as Element).matches(".grip")) return this.#resize(event, this.#fields[place.column]);
    const [isTouch, isFocused] = [event.pointerType === "touch", this.shadowRoot!.activeElement === this.#scroller];
    const wasAtCursor = isFocused && cursor.at.row === place.row && cursor.at.column === place.column;
    this.#press = { place, isTouch, wasAtCursor };
    // A finger may be about to scroll.
    if (!isTouch) this.#point(place, event.shiftKey && place.row >= 0 && place.column >= 0);
  }

  /** Moves the cursor to a cell that is under the pointer, and so must not be scrolled from under it. */
  #point(place: Place, extend = false): void {
    this.moveTo(place, extend);
    this.#keepsCursorInView = false;
  }

  #drag(event: PointerEvent): void {
    const [press, place] = [this.#press, this.#placeOf(event)];
    if (!press || !place || press.isTouch || event.buttons !== 1) return;
    if (Math.min(press.place.row, press.place.column, place.row, place.column) >= 0) this.#point(place, true);
  }

  #resize(event: PointerEvent, field: Field): void {
    const [grip, { widths }] = [event.target as HTMLElement, this.sheet];
    const start = widths.of(field) - event.clientX;
    this.#keepsCursorInView = false;
    grip.setPointerCapture(event.pointerId);
    grip.onpointermove = ({ clientX }) => {
      widths.set(field, start + clientX);
      this.requestUpdate();
    };
    grip.onlostpointercapture = () => (grip.onpointermove = null);
    grip.ondblclick = () => {
      widths.forget(field);
      this.requestUpdate();
    };
  }

  #click(event: MouseEvent): void {
    const [{ sheet }, place, press, target] = [this, this.#placeOf(event), this.#press, event.target as Element];
    // A click on a label comes again as one on its box.
    if (!place || target.matches(".grip, label")) return;
    const { row, column } = place;
    if (press?.isTouch) this.#point(place);
    if (target.matches("input")) {
      const from = event.shiftKey ? (this.#ticked ?? row) : row;
      if (row < 0) this.#toggleAll();
      else sheet.toggleRows(Math.min(from, row), Math.max(from, row) + 1);
      this.#ticked = row < 0 ? undefined : row;
      this.focus();
      this.requestUpdate();
    } else if (target.closest("button")) {
      if (row < 0) this.#openMenu(place, target.closest("button")!.getBoundingClientRect());
      else sheet.zoomTo([sheet.pager.row(row)!.id]);
    } else if (row < 0 && column >= 0) sheet.sortBy(this.#fields[column]);
    else if (press?.wasAtCursor && !event.shiftKey) this.#edit();
  }

  #toggleAll(): void {
    if (this.sheet.selected.length > 0) this.sheet.select([]);
    else this.sheet.toggleRows(0, this.#count);
  }

  #context(event: MouseEvent): void {
    const place = this.#placeOf(event);
    event.preventDefault();
    // The menu key's event comes to the grid itself.
    if (!place) return this.#openMenuAtCursor();
    if (!this.sheet.cursor.holds(place)) this.#point(place);
    const open = () => this.#openMenu(place, new DOMRect(event.clientX, event.clientY));
    // A popover that opens while the button is down is dismissed when it comes up.
    if (event.buttons === 0) open();
    else this.ownerDocument.addEventListener("pointerup", () => setTimeout(open), { once: true });
  }

  #openMenuAtCursor(): void {
    const cell = this.renderRoot.querySelector("#cursor") ?? this;
    this.#openMenu(this.sheet.cursor.at, cell.getBoundingClientRect());
  }

  #openMenu({ row, column }: Place, beside: DOMRect): void {
    const [{ sheet }, field, id] = [this, this.#fields[column], this.sheet.pager.row(row)?.id];
    if (row < 0 ? !field : id === undefined) return;
    this.actions = row < 0 ? fieldActions(sheet, field) : cellActions(sheet, id!, field && (() => this.#edit()));
    void this.updateComplete.then(() => this.renderRoot.querySelector<Menu>("alidade-menu")!.openAt(beside));
  }

  #key(event: KeyboardEvent): void {
    if (this.#takeKey(event)) event.preventDefault();
  }

  /** Whether the key meant something here. */
  #takeKey(event: KeyboardEvent): boolean {
    const [{ sheet }, { key, code, shiftKey, altKey }] = [this, event];
    const isMod = (event.ctrlKey || event.metaKey) && !altKey;
    const [{ row, column }, { first, end }] = [sheet.cursor.at, sheet.cursor.range];
    const field: Field | undefined = this.#fields[column];
    const isLetter = (letter: string) => isMod && (/^[a-z]$/i.test(key) ? key.toUpperCase() : code.slice(3)) === letter;
    const next = sheet.cursor.after(event, Math.max(1, Math.floor(this.#room / this.#rowHeight)));

    if ((altKey && key === "ArrowDown") || (shiftKey && key === "F10")) this.#openMenuAtCursor();
    else if (row < 0 && field && shiftKey && (key === "ArrowLeft" || key === "ArrowRight")) {
      sheet.widths.set(field, sheet.widths.of(field) + (key === "ArrowLeft" ? -RESIZE_STEP : RESIZE_STEP));
      this.requestUpdate();
    } else if (next && !altKey) {
      this.moveTo(next, shiftKey && row >= 0);
      sheet.cursor.keepWithin(this.#count, this.#fields.length);
    } else if (isLetter("A")) sheet.toggleRows(0, this.#count);
    else if (isLetter("C")) copyRange(sheet);
    else if (key === "Escape" && sheet.selected.length > 0) sheet.select([]);
    else if (row < 0 && (key === "Enter" || key === " ")) {
      if (field) sheet.sortBy(field);
      else this.#toggleAll();
    } else if (row < 0) return key === "Delete" || key === "Backspace";
    else if (key === " ") sheet.toggleRows(first, end);
    else if (key === "Enter" && !field) this.#zoomToRow(row);
    else if (key === "Enter" || key === "F2") this.#edit();
    else if (key === "Delete" || key === "Backspace") this.#delete(field);
    else if (field && !sheet.showsDraft && !isMod && [...key].length === 1) this.#edit(key);
    else return false;
    return true;
  }

  readonly #paste = (event: ClipboardEvent): void => {
    const [{ sheet }, text] = [this, event.clipboardData?.getData("text/plain")];
    const { row, column } = sheet.cursor.at;
    if (!text || this.shadowRoot!.activeElement !== this.#scroller || sheet.showsDraft || row < 0 || column < 0) return;
    event.preventDefault();
    paste(sheet, text);
  };

  #zoomToRow(place: number): void {
    const row = this.sheet.pager.row(place);
    if (row && this.sheet.layer.data.geometry) this.sheet.zoomTo([row.id]);
  }

  /** Among the ids it deletes the selected rows, and elsewhere only values. */
  #delete(field?: Field): void {
    const { sheet } = this;
    if (sheet.showsDraft) return;
    if (field) sheet.clearCells();
    else if (sheet.selected.length > 0) sheet.deleteRows(sheet.selected);
  }

  /** `typed` takes the place of the cell's text. */
  #edit(typed?: string): void {
    const { sheet } = this;
    const { at } = sheet.cursor;
    const [field, id] = [this.#fields[at.column], sheet.pager.row(at.row)?.id];
    const value = field && sheet.cell(at.row, field.name);
    if (sheet.showsDraft || id === undefined || value === undefined) return;
    this.moveTo(at);
    const begin = (text: string | null | undefined) =>
      (this.editing = { ...at, id, field, text: text ?? "", isChanged: !!typed });
    if (typed || (value?.length ?? 0) <= LONGEST_CELL) begin(typed ?? value);
    else sheet.desk.attempt(t("The value could not be read"), () => sheet.wholeCell(id, field.name).then(begin));
  }

  #finish(editing: Editing, { value, key }: Finish): void {
    const [{ sheet }, { row, column, id, field }] = [this, editing];
    this.editing = undefined;
    if (key) {
      const [down, across] = { Enter: [1, 0], Tab: [0, 1], "Shift+Tab": [0, -1], Escape: [0, 0] }[key];
      this.moveTo({ row: row + down, column: Math.max(0, column + across) });
      this.focus();
    }
    if (value === undefined) return;
    sheet.setCell(id, field.name, value).catch((error: unknown) => {
      const mayReopen = kindOf(error) === "unfit_values" && !this.editing && sheet.pager.row(row)?.id === id;
      if (mayReopen && this.isConnected) {
        this.moveTo({ row, column });
        this.editing = { ...editing, text: value ?? "", isChanged: true, error: causeOf(error) };
      } else {
        const notice = failureNotice(t("The value was not set"), error);
        if (notice) sheet.desk.notify(notice);
      }
    });
  }
}

define("alidade-grid", Grid);
