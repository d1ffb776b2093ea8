import { css, html, LitElement } from "lit";
import { guard } from "lit/directives/guard.js";
import { until } from "lit/directives/until.js";
import { ChevronLeft, ChevronRight, X } from "lucide";
import type { Session } from "../../contract.ts";
import { define } from "../define.ts";
import { t } from "../i18n.ts";
import { icon } from "../icons.ts";
import { bare, type Picked } from "../map/scene.ts";
import { theme } from "../theme.ts";
import { askView } from "./ask-view.ts";
import { legendStyles, renderSwatch } from "./legend.ts";
import { causeOf } from "./notices.ts";

/** The most of one value that is shown. A cell may hold megabytes. */
const LONGEST_VALUE = 2000;

/** The values of `picked`, one of the `features` under a click. Fires `pick` with another of them, or with none. */
export class FeatureCard extends LitElement {
  static override properties = {
    session: { attribute: false },
    features: { attribute: false },
    picked: { attribute: false },
  };
  declare session: Session;
  declare features: Picked[];
  declare picked: Picked;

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
        grid-template-columns: fit-content(45%) 1fr;
        gap: 5px 14px;
        margin: 0;
      }
      dd {
        margin: 0;
        white-space: pre-wrap;
      }
    `,
  ];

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
        ${features.length > 1 ? pager : null} ${button(t("Close"), X)}
      </header>
      <div class="values" tabindex="0" aria-live="polite">
        ${guard([picked], () => until(this.#values(picked).catch(causeOf)))}
      </div>
    </section>`;
  }

  async #values({ layer, id }: Picked) {
    const values = await askView<(string | null)[] | null>(this.session, { values: { data: bare(layer.data), id } });
    if (!values?.length) return html`<p class="muted">${t("This feature has no values.")}</p>`;
    const cell = (value: string | null) =>
      value === null
        ? html`<i class="muted">${t("No value")}</i>`
        : value.length > LONGEST_VALUE
          ? `${value.slice(0, LONGEST_VALUE)}…`
          : value;
    const row = (value: string | null, at: number) =>
      html`<dt class="muted">${layer.data.fields[at].name}</dt>
        <dd>${cell(value)}</dd>`;
    return html`<dl>${values.map(row)}</dl>`;
  }
}

define("alidade-feature-card", FeatureCard);
