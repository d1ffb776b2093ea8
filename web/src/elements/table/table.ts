import { html, nothing, type PropertyValues } from "lit";
import { guard } from "lit/directives/guard.js";
import { keyed } from "lit/directives/keyed.js";
import { until } from "lit/directives/until.js";
import { ArrowLeft, Ellipsis, Funnel, ListChecks, Table2, X } from "lucide";
import type { RowChange } from "../../../generated/protocol.ts";
import { valueOf } from "../chat/fields.ts";
import { dialogStyles } from "../chat/styles/dialogs.ts";
import { define } from "../define.ts";
import { DeskElement } from "../desk/desk-element.ts";
import { vacancy } from "../desk/vacancy.ts";
import { askView } from "../editor/ask-view.ts";
import "../editor/menu.ts";
import { causeOf } from "../editor/notices.ts";
import { select } from "../form/controls.ts";
import { quoted } from "../form/schema.ts";
import { plural, t } from "../i18n.ts";
import { icon } from "../icons.ts";
import { type Entry, entriesOf } from "../map/draft.ts";
import { bare } from "../map/scene.ts";
import { theme } from "../theme.ts";
import "./grid.ts";
import type { Grid } from "./grid.ts";
import { addField, tableActions } from "./menus.ts";
import { Sheet } from "./sheet.ts";
import { tableStyles } from "./table.styles.ts";
import { isNumeric } from "./types.ts";

const SEARCH_AFTER_MS = 200;

/** The rows of the active layer. Each layer keeps its own sort, filter and widths. */
export class AttributeTable extends DeskElement {
  static override properties = { filtering: { state: true } };
  static override styles = [theme, dialogStyles, tableStyles];
  /** Whether the condition's field is open, though empty. */
  declare private filtering?: boolean;

  readonly #sheets = new Map<string, Sheet>();
  #entries: Entry[] = [];
  #sheet?: Sheet;
  #searching?: ReturnType<typeof setTimeout>;

  /** Shows the draft's changes, with no filter to hide any, or else the rows as they are. */
  async turnTo(draft: boolean): Promise<void> {
    await this.updateComplete;
    const sheet = this.#sheet;
    if (draft) sheet?.arrange({ hidesDraft: false, only: null, search: "", condition: "", selectedOnly: false });
    else if (sheet?.showsDraft) sheet.arrange({ hidesDraft: true });
  }

  override focus(): void {
    void this.#grid?.updateComplete.then(() => this.#grid?.focus());
  }

  get #grid(): Grid | null {
    return this.renderRoot.querySelector("alidade-grid");
  }

  protected override willUpdate(changed: PropertyValues): void {
    super.willUpdate(changed);
    const { desk, state } = this;
    if (!desk || !state) return;
    const entries = (this.#entries = entriesOf(state.project, state.draft).reverse());
    const named = (id?: string) => entries.find(({ layer }) => layer.id === id);
    for (const id of this.#sheets.keys()) if (!named(id)) this.#sheets.delete(id);
    const entry = named(desk.activeLayer) ?? named(this.#sheet?.entry.layer.id) ?? entries.at(0);
    this.#sheet = entry && (this.#sheets.get(entry.layer.id) ?? new Sheet(desk, () => this.requestUpdate()));
    if (!entry) return;
    this.#sheets.set(entry.layer.id, this.#sheet!);
    this.#sheet!.follow(entry);
  }

  protected override updated(): void {
    const [sheet, grid] = [this.#sheet, this.#grid];
    if (!sheet || !grid) return;
    grid.requestUpdate();
    sheet.newlySelected().then(
      (row) => row !== null && grid.reveal(row),
      // The table shows why its rows cannot be listed.
      () => {},
    );
  }

  protected override render() {
    const sheet = this.#sheet;
    if (!sheet) return vacancy(this.desk, Table2, t("Add data, and its rows are shown here."));
    return html`${this.#bar(sheet)} ${this.filtering || sheet.condition ? keyed(sheet, this.#condition(sheet)) : nothing}
      ${sheet.hasDraft ? this.#draft(sheet) : nothing}
      <div class="rows">
        ${sheet.pager.isListing ? html`<progress aria-label=${t("Loading the rows")}></progress>` : nothing}
        ${keyed(sheet, html`<alidade-grid .sheet=${sheet}></alidade-grid>`)} ${this.#advice(sheet)}
      </div>`;
  }

  #bar(sheet: Sheet) {
    const { layer, selected, selectedOnly, pager } = sheet;
    const layers = this.#entries.map(({ layer }): [string, string] => [layer.id, layer.name]);
    const search = (event: Event) => {
      const text = valueOf(event);
      clearTimeout(this.#searching);
      this.#searching = setTimeout(() => sheet.arrange({ search: text }), SEARCH_AFTER_MS);
    };
    const count = pager.listing?.count;
    const counted =
      count === undefined
        ? ""
        : sheet.isFiltered && !sheet.showsDraft
          ? plural(layer.data.rows, "{shown} of {count} row", "{shown} of {count} rows", { shown: count })
          : plural(count, "{count} row", "{count} rows");
    const [add, isFiltering] = [addField(sheet), !!(this.filtering || sheet.condition)];
    const box = html`<input
      type="search"
      aria-label=${t("Search the rows")}
      placeholder=${t("Search")}
      .value=${sheet.search}
      @input=${search}
    />`;
    return html`<div class="bar">
      ${select({ id: "layer", label: t("Layer of the table") }, layers, layer.id, (activeLayer) => this.desk!.set({ activeLayer }))}
      ${keyed(sheet, box)}
      <button
        class="quiet"
        aria-label=${t("Filter")}
        title=${t("Filter by a SQL condition")}
        aria-expanded=${isFiltering}
        @click=${() => this.#setFiltering(sheet, !isFiltering)}
      >
        ${icon(Funnel)}<span class="wide">${t("Filter")}</span>
      </button>
      <span class="muted" role="status">${counted}</span>
      ${
        selected.length > 0
          ? html`<button
              class="quiet"
              aria-pressed=${selectedOnly}
              @click=${() => sheet.arrange({ selectedOnly: !selectedOnly })}
            >
              ${icon(ListChecks)}${t("Selected only ({count})", { count: selected.length })}
            </button>`
          : nothing
      }
      ${
        sheet.showsDraft
          ? nothing
          : html`<button class="quiet" aria-label=${add.label} @click=${add.run}>
              ${icon(add.icon)}<span class="wide">${add.label}</span>
            </button>`
      }
      <alidade-menu label=${t("Actions for the table")} .groups=${tableActions(sheet)}>${icon(Ellipsis)}</alidade-menu>
    </div>`;
  }

  #condition(sheet: Sheet) {
    const error = sheet.condition ? sheet.pager.error : undefined;
    const field = sheet.fields.find(({ type }) => isNumeric(type));
    const example = field ? `${quoted(field.name)} > 100` : `${quoted(sheet.fields.at(0)?.name ?? "name")} LIKE 'A%'`;
    const apply = (event: Event) => {
      event.preventDefault();
      sheet.arrange({ condition: (event.target as HTMLFormElement).querySelector("input")!.value.trim() });
    };
    return html`<form class="bar condition" @submit=${apply}>
      <input
        autocomplete="off"
        autocapitalize="off"
        spellcheck="false"
        aria-label=${t("SQL condition")}
        aria-invalid=${!!error}
        aria-describedby=${error ? "fault" : nothing}
        placeholder=${t("A SQL condition, such as {example}", { example })}
        .value=${sheet.condition}
      />
      <button>${t("Apply the filter")}</button>
      <button
        type="button"
        class="quiet square"
        aria-label=${t("Remove the filter")}
        @click=${() => this.#setFiltering(sheet, false)}
      >
        ${icon(X)}
      </button>
      ${error ? html`<p id="fault" class="fault" role="alert">${causeOf(error)}</p>` : nothing}
    </form>`;
  }

  async #setFiltering(sheet: Sheet, filtering: boolean): Promise<void> {
    this.filtering = filtering;
    if (!filtering) sheet.arrange({ condition: "" });
    await this.updateComplete;
    this.renderRoot.querySelector<HTMLElement>(filtering ? ".condition input" : "[aria-expanded]")?.focus();
  }

  #draft(sheet: Sheet) {
    const { layer, applied, edited } = sheet.entry;
    const choice = (label: string, only: RowChange | null) =>
      html`<button
        class="quiet"
        aria-pressed=${sheet.showsDraft && sheet.only === only}
        @click=${() => sheet.arrange({ only, hidesDraft: false })}
      >
        ${label}
      </button>`;
    const kinds = async () => {
      const difference = { before: bare(applied!.data), after: bare(layer.data) };
      const { added, changed, removed } = await askView<Record<RowChange, number>>(this.session!, { difference });
      return [
        added ? choice(t("{added} added", { added }), "added") : nothing,
        changed ? choice(t("{changed} changed", { changed }), "changed") : nothing,
        removed ? choice(t("{removed} removed", { removed }), "removed") : nothing,
      ];
    };
    const side = this.state!.preview && this.desk!.panels.side;
    // Rows that were only asked for to look at, such as a join's unmatched ones.
    const isAside = side && side.content.wayBack;
    const back =
      side &&
      (side.content.wayBack ?? {
        label: t("Back to {panel}", { panel: side.label }),
        run: () => this.desk!.show("side"),
      });
    const key = JSON.stringify([applied?.data, layer.data, sheet.only, sheet.showsDraft]);
    return html`<div class="bar drafted" role="group" aria-label=${t("The draft's rows")}>
      ${back ? html`<button class="back" @click=${back.run}>${icon(ArrowLeft)}${back.label}</button>` : nothing}
      <span class="badge draft">${t("Draft")}</span>
      ${applied ? choice(t("All changes"), null) : html`<p class="muted">${isAside ? t("For viewing") : t("“{layer}” is not applied yet.", { layer: layer.name })}</p>`}
      ${edited ? guard([sheet, key], () => until(kinds().catch(causeOf))) : nothing}
      ${
        applied
          ? html`<button
              class="quiet now"
              aria-pressed=${!sheet.showsDraft}
              @click=${() => sheet.arrange({ hidesDraft: true })}
            >
              ${t("Rows as they are now")}
            </button>`
          : nothing
      }
    </div>`;
  }

  #advice(sheet: Sheet) {
    const { error, listing, isListing } = sheet.pager;
    if (error && !sheet.condition) return html`<p class="advice fault" role="alert">${causeOf(error)}</p>`;
    if (listing?.count !== 0 || isListing) return nothing;
    if (!sheet.isFiltered)
      return html`<p class="advice muted">${sheet.showsDraft ? t("No row changes") : t("This layer has no rows.")}</p>`;
    return html`<div class="advice">
      <p class="muted">${t("No row matches.")}</p>
      <button @click=${() => sheet.arrange({ search: "", condition: "", selectedOnly: false })}>
        ${t("Show all rows")}
      </button>
    </div>`;
  }
}

define("alidade-table", AttributeTable);
