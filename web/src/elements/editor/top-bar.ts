import { css, html, noChange } from "lit";
import { live } from "lit/directives/live.js";
import { Check, CircleAlert, LoaderCircle, Plus, Search } from "lucide";
import type { Saving } from "../../../generated/protocol.ts";
import type { Project } from "../../api.ts";
import { define } from "../define.ts";
import { type Command, grouped } from "../desk/command.ts";
import { DeskElement } from "../desk/desk-element.ts";
import { commandsOf } from "../desk/registry.ts";
import { keysOf, renderShortcut } from "../desk/shortcuts.ts";
import { say, t } from "../i18n.ts";
import { icon } from "../icons.ts";
import { theme } from "../theme.ts";
import "./menu.ts";

/** The title, whether the project is saved, and the commands that have a place here. */
export class TopBar extends DeskElement {
  static override styles = [
    theme,
    css`
      :host {
        display: flex;
        gap: 4px;
        align-items: center;
        height: 52px;
        padding: 0 10px;
        border-bottom: 1px solid var(--border);
        background: var(--surface);
      }
      input {
        flex: 0 1 auto;
        width: 40ch;
        padding-inline: 8px;
        border-color: transparent;
        font-weight: 600;
        text-overflow: ellipsis;
      }
      @supports (field-sizing: content) {
        input {
          width: auto;
          field-sizing: content;
        }
      }
      input:hover {
        border-color: var(--border);
      }
      .saving {
        display: flex;
        flex: none;
        gap: 4px;
        align-items: center;
        margin-right: auto;
      }
      .saving .icon {
        width: 14px;
        height: 14px;
      }
      .saving.failed {
        color: var(--danger);
      }
      .rule {
        height: 20px;
        margin-inline: 4px;
        border-left: 1px solid var(--border);
      }
      .labelled {
        flex: none;
      }
      .search {
        gap: 8px;
        flex: none;
        margin-inline: 8px;
        padding: 0 6px 0 10px;
        border-color: transparent;
        background: var(--sunken);
        color: var(--muted);
        font-size: 13px;
        font-weight: 400;
      }
      .search .keys {
        margin-left: 16px;
      }
      @container editor (width > 1500px) {
        .short {
          display: none;
        }
      }
      @container editor (max-width: 1500px) {
        .long {
          display: none;
        }
      }
      @container editor (max-width: 1260px) {
        button.search {
          min-width: var(--control);
          margin: 0;
          padding: 0;
          background: none;
          color: inherit;
        }
        .search > span {
          display: none;
        }
      }
      @container editor (max-width: 1020px) {
        :host {
          gap: 0;
        }
        .labelled {
          width: var(--control);
          padding: 0;
        }
        .words {
          position: absolute;
          width: 1px;
          overflow: hidden;
          clip-path: inset(50%);
        }
        alidade-menu {
          --opener-padding: 0;
          --opener-border: transparent;
        }
      }
      @container editor (max-width: 760px) {
        :host {
          padding: 0 4px;
        }
        /* The palette has the rest. */
        .rule,
        [data-command]:not([data-command="undo"], [data-command="redo"]) {
          display: none;
        }
        button.search,
        button.square {
          width: 38px;
          padding: 0;
          border: 0;
          background: none;
        }
        input {
          padding-inline: 4px;
        }
      }
    `,
  ];
  #reported?: string;

  protected override render() {
    const { state, desk } = this;
    const commands = desk ? commandsOf(desk) : [];
    const placed = (wanted: Command["place"]) => commands.filter(({ place }) => place === wanted);
    const title = state?.project.title ?? "";
    // What is being typed must outlast a change of state.
    const typing = this.shadowRoot?.activeElement instanceof HTMLInputElement;
    return html`
      <slot></slot>
      <input
        aria-label=${t("Project title")}
        placeholder=${t("Untitled map")}
        .value=${typing ? noChange : live(title)}
        ?disabled=${!state}
        @blur=${this.#rename}
        @keydown=${this.#key}
      />
      ${this.#saving(state?.saving)}
      ${this.#search(commands.find(({ id }) => id === "palette"))} ${grouped(placed("icon")).map((group, at) => html`${at > 0 ? html`<span class="rule"></span>` : null}${group.map(this.#button)}`)}
      <span class="rule"></span>
      ${placed("button").map(this.#button)}
      <alidade-menu outlined label=${t("Add data")} .groups=${grouped(placed("add"))}>
        ${icon(Plus)}<span class="words">${t("Add data")}</span>
      </alidade-menu>
    `;
  }

  protected override updated(): void {
    const saving = this.state?.saving;
    const cause = saving?.type === "failed" ? say(saving.error.message) : undefined;
    if (cause && cause !== this.#reported) {
      const taken = saving?.type === "failed" && saving.error.kind === "project_locked";
      const advice = taken ? t("Reload this page to use it here.") : t("Save it to a file before you close this page.");
      const details = [cause, advice];
      this.notify({ tone: "failure", title: t("The project is not being saved"), details });
    }
    if (saving?.type !== "saving") this.#reported = cause;
  }

  #search(command?: Command) {
    if (!command) return null;
    return html`<button class="search" title=${command.label} @click=${command.run}>
      ${icon(Search)}<span class="long">${command.label}</span>
      <span class="short">${t("Search|a field's name")}</span>${renderShortcut(command.shortcuts![0])}
    </button>`;
  }

  #button({ id, label, icon: face, place, shortcuts, disabled, run }: Command) {
    const hint = shortcuts ? t("{action} ({keys})", { action: label, keys: keysOf(shortcuts[0]).join("+") }) : label;
    return html`<button
      class="quiet ${place === "icon" ? "square" : "labelled"}"
      data-command=${id}
      aria-label=${label}
      title=${hint}
      ?disabled=${disabled}
      @click=${run}
    >
      ${icon(face)}${place === "icon" ? null : html`<span class="words">${label}</span>`}
    </button>`;
  }

  #saving(saving?: Saving) {
    if (!saving) return html`<span class="saving"></span>`;
    const [face, words, hint] = (
      {
        saved: [Check, t("Saved"), t("Saved in this browser")],
        saving: [LoaderCircle, t("Saving"), t("Saving in this browser")],
        off: [
          CircleAlert,
          t("Not stored"),
          t("This project lasts only while the page is open. Save it to a file to keep it."),
        ],
        failed: [CircleAlert, t("Not saved"), saving.type === "failed" ? say(saving.error.message) : ""],
      } as const
    )[saving.type];
    return html`<span class="saving small muted ${saving.type === "failed" ? "failed" : ""}" title=${hint}>
      ${icon(face, saving.type === "saving" ? "spin" : "")}<span class="words">${words}</span>
    </span>`;
  }

  #rename(event: Event): void {
    const title = (event.target as HTMLInputElement).value.trim();
    if (!title || title === this.state?.project.title) return this.requestUpdate();
    const rename = (project: Project) => project.call("rename_project", { title }).finally(() => this.requestUpdate());
    this.attempt(t("The project was not renamed"), rename);
  }

  #key(event: KeyboardEvent): void {
    const input = event.target as HTMLInputElement;
    if (event.key === "Escape") input.value = this.state?.project.title ?? "";
    if (!event.isComposing && (event.key === "Escape" || event.key === "Enter")) input.blur();
  }
}

define("alidade-top-bar", TopBar);
