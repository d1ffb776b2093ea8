import { css, html, LitElement, nothing, type PropertyValues } from "lit";
import { ChevronLeft, ChevronRight, Pencil, Table2, X } from "lucide";
import { iconButton } from "../chat/parts.ts";
import { define } from "../define.ts";
import type { Desk } from "../desk/desk.ts";
import { t } from "../i18n.ts";
import { icon } from "../icons.ts";
import { bare, type Picked } from "../map/scene.ts";
import "../table/cell-editor.ts";
import type { Entry, Finish } from "../table/cell-editor.ts";
import { showTable } from "../table/commands.ts";
import { shortFloat } from "../table/figures.ts";
import { theme } from "../theme.ts";
import { askView } from "./ask-view.ts";
import { legendStyles, renderSwatch } from "../layers/legend.ts";
import { causeOf, failureNotice, kindOf } from "./notices.ts";

/** The most of one value that is shown. A cell may hold megabytes. */
const LONGEST_VALUE = 2000;

/**
 * The values of `picked`, one of the `features` under a click. Fires `pick` with another of them, or with none, and
 * `leave` when the table takes over.
 */
export class FeatureCard extends LitElement {
  static override properties = {
    desk: { attribute: false },
    features: { attribute: false },
    picked: { attribute: false },
    shown: { state: true },
    editing: { state: true },
  };
  declare desk: Desk;
  declare features: Picked[];
  declare picked: Picked;
  /** The feature whose values have come, which stay until the next one's have. */
  declare private shown?: Picked & { values: (string | null)[]; error?: string };
  declare private editing?: Entry;

  static override styles = [
    theme,
    legendStyles,
    css`
      :host,
      section {
        display: flex;
        flex-direction: column;
        min-height: 0;
      }
      section {
        border-radius: var(--radius-large);
        background: var(--surface);
        box-shadow: var(--shadow);
        font-size: 13px;
      }
      header {
        display: flex;
        align-items: center;
        padding: 4px 4px 4px 14px;
        border-bottom: 1px solid var(--border);
        white-space: nowrap;
      }
      h2 {
        flex: 1;
        margin-left: 8px;
      }
      .values {
        padding: 10px 14px;
        overflow-y: auto;
        overflow-wrap: anywhere;
      }
      dl {
        display: grid;
        grid-template-columns: fit-content(45%) minmax(0, 1fr);
        gap: 5px 14px;
        margin: 0;
      }
      dd {
        display: flex;
        align-items: start;
        margin: 0;
      }
      dd > :first-child {
        flex: 1;
        min-width: 0;
      }
      .value {
        white-space: pre-wrap;
      }
      dd button {
        --control: 24px;
        margin: -3px -6px -3px 0;
        color: var(--muted);
      }
      dd .icon {
        width: 13px;
      }
      @media (hover: hover) {
        dd:not(:hover) button:not(:focus-visible) {
          opacity: 0.45;
        }
      }
    `,
  ];

  protected override willUpdate(changed: PropertyValues): void {
    if (changed.has("picked")) void this.#load(this.picked);
  }

  protected override render() {
    const { features, picked } = this;
    const at = features.indexOf(picked);
    const button = (label: string, face: typeof X, next?: Picked) => {
      const pick = () => this.dispatchEvent(new CustomEvent("pick", { detail: next }));
      return html`<button class="quiet square" aria-label=${label} title=${label} @click=${pick}>
        ${icon(face)}
      </button>`;
    };
    const pager = html`
      ${button(t("Previous feature here"), ChevronLeft, features.at(at - 1))}
      <span class="small muted">${t("{place} of {total}", { place: at + 1, total: features.length })}</span>
      ${button(t("Next feature here"), ChevronRight, features[(at + 1) % features.length])}
    `;
    return html`<section aria-label=${t("Feature values")}>
      <header>
        ${renderSwatch(picked.layer, "own")}
        <h2 class="truncate" title=${picked.layer.name}>${picked.layer.name}</h2>
        ${features.length > 1 ? pager : null}
        ${iconButton(Table2, t("Show it in the table"), () => this.#showInTable())}
        ${button(t("Close"), X)}
      </header>
      <div class="values" tabindex="0" aria-live="polite">
        ${this.#values()}
      </div>
    </section>`;
  }

  #showInTable(): void {
    showTable(this.desk, this.picked.layer.id, !this.#isApplied(this.picked));
    this.dispatchEvent(new Event("leave"));
  }

  async #load(picked: Picked): Promise<void> {
    const request = { values: { data: bare(picked.layer.data), id: picked.id } };
    const loaded = await askView<(string | null)[] | null>(this.desk.session, request).then(
      (values) => ({ values: values ?? [] }),
      (error: unknown) => ({ values: [], error: causeOf(error) }),
    );
    if (picked !== this.picked) return;
    if (picked.id !== this.shown?.id || picked.layer.id !== this.shown.layer.id) this.editing = undefined;
    this.shown = { ...picked, ...loaded };
  }

  /** A draft's values cannot be edited. */
  #isApplied({ layer }: Picked): boolean {
    const applied = this.desk.state.project.layers.find(({ id }) => id === layer.id);
    return JSON.stringify(applied?.data) === JSON.stringify(layer.data);
  }

  #values() {
    const { shown, editing } = this;
    if (!shown) return nothing;
    if (shown.values.length === 0) return html`<p class="muted">${shown.error ?? t("This feature has no values.")}</p>`;
    const mayEdit = this.#isApplied(shown);
    const text = (value: string | null) =>
      value === null
        ? html`<i class="muted">${t("No value")}</i>`
        : value.length > LONGEST_VALUE
          ? `${value.slice(0, LONGEST_VALUE)}…`
          : value;
    const row = (value: string | null, at: number) => {
      const field = shown.layer.data.fields[at];
      const edit = () => mayEdit && (this.editing = { field, text: value ?? "" });
      const finish = ({ detail }: CustomEvent<Finish>) => void this.#finish(shown, at, detail);
      return html`<dt class="muted">${field.name}</dt>
        <dd>
          ${
            editing?.field.name === field.name
              ? html`<alidade-cell-editor .entry=${editing} @finish=${finish}></alidade-cell-editor>`
              : html`<span class="value" @dblclick=${edit}>${text(value && field.type === "float" ? shortFloat(value) : value)}</span>
                  ${mayEdit ? iconButton(Pencil, t("Edit {field}", { field: field.name }), edit) : nothing}`
          }
        </dd>`;
    };
    return html`<dl>${shown.values.map(row)}</dl>`;
  }

  async #finish({ layer, id }: Picked, at: number, { value, key }: Finish): Promise<void> {
    const field = layer.data.fields[at];
    this.editing = undefined;
    if (key)
      void this.updateComplete.then(() => this.renderRoot.querySelectorAll<HTMLElement>("dd button")[at]?.focus());
    if (value === undefined) return;
    try {
      await this.desk.project.call("set_values", { layer: layer.id, ids: [id], values: { [field.name]: value } });
    } catch (error) {
      const isStillHere = this.isConnected && this.picked.id === id && this.picked.layer.id === layer.id;
      const notice = failureNotice(t("The value was not set"), error);
      if (kindOf(error) === "unfit_values" && isStillHere && !this.editing)
        this.editing = { field, text: value ?? "", isChanged: true, error: causeOf(error) };
      else if (notice) this.desk.notify(notice);
    }
  }
}

define("alidade-feature-card", FeatureCard);
