import { css, html, nothing } from "lit";
import { Search, X } from "lucide";
import { valueOf } from "../chat/fields.ts";
import { closeDialog, iconButton, modal } from "../chat/parts.ts";
import { define } from "../define.ts";
import type { Command } from "../desk/command.ts";
import { DeskElement } from "../desk/desk-element.ts";
import { commandsOf, layerCommandsOf } from "../desk/registry.ts";
import { renderShortcut } from "../desk/shortcuts.ts";
import { causeOf } from "../editor/notices.ts";
import { plain, titleOf } from "../form/labels.ts";
import { t } from "../i18n.ts";
import { icon } from "../icons.ts";
import { entriesOf } from "../map/draft.ts";
import { theme } from "../theme.ts";
import { findAlgorithms, groups, hasWords, type Listed, titled } from "../toolbox/catalogue.ts";
import { openAlgorithm } from "../toolbox/commands.ts";

/** Finds any command, of the project or of a layer, and any algorithm. */
export class Palette extends DeskElement {
  static override styles = [
    theme,
    css`
      dialog[open] {
        display: flex;
        flex-direction: column;
        width: min(600px, 100vw - 16px);
        max-height: min(480px, 80dvh);
        margin-top: 12dvh;
        padding: 0;
      }
      header {
        display: flex;
        gap: 10px;
        align-items: center;
        padding: 6px 10px 6px 16px;
        border-bottom: 1px solid var(--border);
        color: var(--muted);
      }
      input {
        flex: 1;
        height: 40px;
        padding: 0;
        border: 0;
        outline: 0 !important;
        color: var(--text);
        font-size: 16px;
      }
      ul {
        margin: 0;
        padding: 6px;
        overflow-y: auto;
        list-style: none;
        scroll-padding: 6px;
      }
      li {
        display: flex;
        gap: 10px;
        align-items: center;
        min-height: calc(var(--control) + 4px);
        padding: 0 10px;
        border-radius: var(--radius);
        cursor: pointer;
      }
      li > .icon {
        color: var(--muted);
      }
      li[aria-selected="true"] {
        background: var(--accent-soft);
      }
      li[aria-selected="true"] > .icon {
        color: var(--accent);
      }
      .detail {
        flex: 1 1 0;
      }
      [role="status"]:not(:empty) {
        padding: 14px 16px;
      }
    `,
  ];

  #query = "";
  #algorithms: Listed[] = [];
  /** Set until the algorithms are those of the query. */
  #searching?: Promise<void>;
  #failure?: string;
  #active = 0;

  protected override firstUpdated(): void {
    this.#search("");
  }

  protected override render() {
    const found = this.#found();
    const row = ({ label, detail, icon: face, shortcuts }: Command, at: number) =>
      html`<li
        id="found-${at}"
        role="option"
        aria-selected=${at === this.#active}
        @pointermove=${() => this.#move(at)}
        @click=${() => this.#run(found[at])}
      >
        ${icon(face)} <span class="truncate">${label}</span>
        <span class="detail truncate small muted">${detail}</span>
        ${shortcuts ? renderShortcut(shortcuts[0]) : nothing}
      </li>`;
    const label = t("Search tools and actions");
    const none = this.#searching ? t("Searching…") : t("Nothing matches. Try other words, or ask in the chat.");
    const outside = (event: Event) => event.target === event.currentTarget && closeDialog(event);
    return html`<dialog aria-label=${label} ${modal()} @close=${() => this.remove()} @click=${outside}>
      <header>
        ${icon(Search)}
        <input
          role="combobox"
          autocomplete="off"
          spellcheck="false"
          aria-label=${label}
          aria-autocomplete="list"
          aria-controls="found"
          aria-expanded=${found.length > 0}
          aria-activedescendant=${found[this.#active] ? `found-${this.#active}` : nothing}
          placeholder=${t("Buffer, join, export…")}
          @input=${(event: Event) => this.#search(valueOf(event))}
          @keydown=${this.#key}
        />
        ${iconButton(X, t("Close"), closeDialog)}
      </header>
      <ul id="found" role="listbox" tabindex="-1" aria-label=${t("Matches")} ?hidden=${found.length === 0}>
        ${found.map(row)}
      </ul>
      <p class="muted" role="status">${this.#failure ?? (found.length === 0 ? none : nothing)}</p>
    </dialog>`;
  }

  /** First what the query names, and then what it only describes. */
  #found(): Command[] {
    const [desk, query] = [this.desk!, this.#query.trim()];
    const entries = query ? entriesOf(desk.state.project, desk.state.draft).reverse() : [];
    const ofLayers = entries.flatMap((entry) =>
      layerCommandsOf(desk, entry).map((command) => ({
        ...command,
        label: command.name ?? command.label,
        detail: entry.layer.name,
      })),
    );
    const fits = ({ id, label, name = label, detail = "", keywords = "", disabled }: Command) =>
      !disabled && id !== "palette" && hasWords(`${name} ${detail} ${keywords}`, query);
    const algorithms = this.#algorithms.map(({ name, group, description }) => ({
      id: name,
      label: titleOf(name),
      detail: plain(description),
      icon: groups()[group].icon,
      run: () => openAlgorithm(desk, name),
    }));
    const rank = ({ label, name = label, danger }: Command) => (hasWords(name, query) ? 0 : 2) + (danger ? 1 : 0);
    return [...[...commandsOf(desk), ...ofLayers].filter(fits), ...algorithms].sort((a, b) => rank(a) - rank(b));
  }

  #search(query: string): void {
    [this.#query, this.#active, this.#failure] = [query, 0, undefined];
    this.#algorithms = titled(this.#algorithms, query);
    const settle = (algorithms: Listed[], failure?: string) => {
      if (query !== this.#query) return;
      [this.#algorithms, this.#failure, this.#searching] = [algorithms, failure, undefined];
      this.requestUpdate();
    };
    this.#searching = findAlgorithms(this.project!, query).then(settle, (error) => settle([], causeOf(error)));
    this.requestUpdate();
    this.renderRoot.querySelector("ul")?.scrollTo(0, 0);
  }

  #move(to: number): void {
    if (to === this.#active) return;
    this.#active = to;
    this.requestUpdate();
  }

  async #key(event: KeyboardEvent): Promise<void> {
    const step = { ArrowDown: 1, ArrowUp: -1, Enter: 0 }[event.key];
    if (step === undefined || event.isComposing) return;
    event.preventDefault();
    if (step === 0) {
      // Someone who types fast means the best match, and not the best so far.
      const [best] = this.#found();
      const isAction = best && !best.danger && !this.#algorithms.some(({ name }) => name === best.id);
      const isSure = this.#active > 0 || (isAction && hasWords(best.name ?? best.label, this.#query));
      if (!isSure) await this.#searching;
      return this.#run(this.#found()[this.#active]);
    }
    const count = this.#found().length || 1;
    this.#move((this.#active + step + count) % count);
    this.renderRoot.querySelector(`#found-${this.#active}`)?.scrollIntoView({ block: "nearest" });
  }

  #run(command?: Command): void {
    const dialog = this.renderRoot.querySelector("dialog")!;
    if (!command || !dialog.open) return;
    dialog.close();
    command.run();
  }
}

define("alidade-palette", Palette);
