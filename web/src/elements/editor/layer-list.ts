import { css, html } from "lit";
import { classMap } from "lit/directives/class-map.js";
import { guard } from "lit/directives/guard.js";
import { repeat } from "lit/directives/repeat.js";
import { until } from "lit/directives/until.js";
import { Ellipsis, Pencil } from "lucide";
import type { Layer } from "../../../generated/protocol.ts";
import { define } from "../define.ts";
import { grouped } from "../desk/command.ts";
import { DeskElement } from "../desk/desk-element.ts";
import { layerCommandsOf } from "../desk/registry.ts";
import { plural, t } from "../i18n.ts";
import { icon } from "../icons.ts";
import { moveLayer, positionOf, visibility } from "../layers/commands.ts";
import { type Entry, entriesOf } from "../map/draft.ts";
import { bare } from "../map/scene.ts";
import { theme } from "../theme.ts";
import { askView } from "./ask-view.ts";
import { legendStyles, renderLegend, renderSwatch } from "./legend.ts";
import "./menu.ts";
import type { Action } from "./menu.ts";

/** The layers from the top down, with the draft's among them. */
export class LayerList extends DeskElement {
  static override properties = { peek: { type: Boolean }, dropTarget: { state: true } };
  declare peek: boolean;
  declare private dropTarget?: string;
  #dragged?: Layer;

  static override styles = [
    theme,
    legendStyles,
    css`
      ol {
        margin: 0;
        padding: 0 6px 6px;
        list-style: none;
      }
      .layer {
        border-radius: var(--radius);
      }
      .layer.active > .row {
        background: var(--accent-soft);
      }
      .layer.above {
        box-shadow: 0 -2px var(--accent);
      }
      .layer.below {
        box-shadow: 0 2px var(--accent);
      }
      .layer.pending {
        margin-block: 2px;
        background: var(--sunken);
        outline: 1px dashed color-mix(in srgb, var(--draft) 55%, transparent);
        outline-offset: -1px;
      }
      .row {
        display: flex;
        align-items: center;
        min-height: 46px;
        padding: 0 2px 0 8px;
        border-radius: inherit;
      }
      .words {
        display: grid;
        flex: 1;
        min-width: 0;
        margin: 4px 4px 4px 10px;
        line-height: 18px;
      }
      .name {
        font-size: 13px;
        font-weight: 550;
      }
      .removed .name {
        text-decoration: line-through;
      }
      .off .name {
        color: var(--muted);
      }
      .off .swatch {
        opacity: 0.35;
      }
      .row .icon {
        color: var(--muted);
      }
      @media (hover: hover) {
        .row:hover {
          background: var(--hover);
        }
      }
    `,
  ];

  protected override render() {
    if (!this.state) return null;
    const entries = entriesOf(this.state.project, this.state.draft).reverse();
    return html`<ol aria-label=${t("Layers")}>
      ${repeat(
        entries,
        ({ layer }) => layer.id,
        (entry) => this.#row(entry),
      )}
    </ol>`;
  }

  protected override updated(): void {
    const input = this.renderRoot.querySelector("input");
    if (!input || input === this.shadowRoot?.activeElement) return;
    input.select();
    input.focus();
  }

  #row(entry: Entry) {
    const { layer, applied, change } = entry;
    const desk = this.desk!;
    const look = !this.peek && (change === "added" || entry.restyled) ? "draft" : "own";
    const over = this.dropTarget === layer.id && this.#dragged && applied;
    const upward = !!over && positionOf(desk, applied) < positionOf(desk, this.#dragged!);
    const pending = change !== "none";
    const classes = {
      layer: true,
      pending,
      active: desk.activeLayer === layer.id,
      removed: change === "removed",
      off: !layer.visible,
      above: upward,
      below: !!over && !upward,
    };
    return html`<li
      class=${classMap(classes)}
      @dragover=${(event: DragEvent) => this.#dragOver(event, applied)}
      @click=${() => desk.set({ activeLayer: layer.id })}
      @drop=${() => this.#drop(applied)}
    >
      <div
        class="row"
        draggable=${!!applied && desk.renaming !== layer.id}
        @dragstart=${(event: DragEvent) => this.#dragStart(event, applied)}
        @dragend=${() => (this.#dragged = this.dropTarget = undefined)}
      >
        ${renderSwatch(layer, look)}
        <div class="words">${applied && desk.renaming === layer.id ? this.#nameField(applied) : this.#name(entry)}</div>
        ${pending ? html`<span class="badge draft">${t("Draft")}</span>` : null}
        ${applied?.data.geometry && !pending ? this.#eye(applied) : null}
        <alidade-menu label=${t("Actions for {layer}", { layer: layer.name })} .groups=${this.#actions(entry)}>
          ${icon(Ellipsis)}
        </alidade-menu>
      </div>
      ${layer.visible && change !== "removed" ? renderLegend(layer, look) : null}
    </li>`;
  }

  #name({ layer, applied, change, edited }: Entry) {
    const { rows, geometry } = layer.data;
    const count = geometry
      ? plural(rows, "{count} feature", "{count} features")
      : plural(rows, "{count} row", "{count} rows");
    const difference = () =>
      until(
        this.#difference(applied!, layer).catch(() => count),
        count,
      );
    return html`
      <span class="name truncate" title=${layer.name} @dblclick=${() => this.desk!.set({ renaming: applied?.id })}
        >${layer.name}</span
      >
      <span class="small muted">
        ${change === "removed" ? t("To be removed") : edited ? guard([JSON.stringify([applied?.data, layer.data])], difference) : count}
      </span>
    `;
  }

  async #difference(before: Layer, after: Layer): Promise<string> {
    const request = { difference: { before: bare(before.data), after: bare(after.data) } };
    const { added, changed, removed } = await askView<Record<string, number>>(this.session!, request);
    const parts = [
      added && t("{added} added", { added }),
      changed && t("{changed} changed", { changed }),
      removed && t("{removed} removed", { removed }),
    ];
    return parts.filter(Boolean).join(", ") || t("No row changes");
  }

  #nameField(layer: Layer) {
    const desk = this.desk!;
    const finish = (event: Event) => {
      const name = (event.target as HTMLInputElement).value.trim();
      if (desk.renaming !== layer.id) return;
      desk.set({ renaming: undefined });
      if (name && name !== layer.name)
        desk.attempt(t("The layer was not renamed"), (project) =>
          project.call("rename_layer", { layer: layer.id, name }),
        );
    };
    const key = (event: KeyboardEvent) => {
      if (event.isComposing || (event.key !== "Enter" && event.key !== "Escape")) return;
      event.preventDefault();
      if (event.key === "Escape") desk.set({ renaming: undefined });
      (event.target as Element).closest(".row")?.querySelector<HTMLElement>("alidade-menu")?.focus();
    };
    return html`<input aria-label=${t("Layer name")} .value=${layer.name} @blur=${finish} @keydown=${key} />`;
  }

  #eye(layer: Layer) {
    const { label, icon: face, run } = visibility(this.desk!, layer);
    return html`<button class="quiet square" aria-label=${label} title=${label} @click=${run}>${icon(face)}</button>`;
  }

  #actions(entry: Entry): Action[][] {
    const groups = grouped(layerCommandsOf(this.desk!, entry));
    const nothingYet = { label: t("Apply the draft to use this table"), icon: Pencil, disabled: true, run() {} };
    return groups.length > 0 ? groups : [[nothingYet]];
  }

  #dragStart(event: DragEvent, layer?: Layer): void {
    this.#dragged = layer;
    event.dataTransfer?.setData("application/x-alidade-layer", layer?.id ?? "");
  }

  #dragOver(event: DragEvent, target?: Layer): void {
    this.dropTarget = this.#dragged && this.#dragged.id !== target?.id ? target?.id : undefined;
    if (this.dropTarget) event.preventDefault();
  }

  #drop(target?: Layer): void {
    if (this.#dragged && target) moveLayer(this.desk!, this.#dragged, positionOf(this.desk!, target));
  }
}

define("alidade-layer-list", LayerList);
