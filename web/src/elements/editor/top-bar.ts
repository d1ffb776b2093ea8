import { css, html, noChange } from "lit";
import { live } from "lit/directives/live.js";
import {
  Check,
  CircleAlert,
  Download,
  Earth,
  FileUp,
  Link,
  LoaderCircle,
  Map as MapIcon,
  MapPin,
  Plus,
  Redo2,
  Search,
  Undo2,
} from "lucide";
import type { Saving } from "../../../generated/protocol.ts";
import type { Project } from "../../api.ts";
import { define } from "../define.ts";
import { download } from "../download.ts";
import { say, t } from "../i18n.ts";
import { icon } from "../icons.ts";
import { theme } from "../theme.ts";
import { fileName } from "./file-name.ts";
import "./menu.ts";
import type { Action } from "./menu.ts";
import { SessionElement } from "./session-element.ts";

export type DataSource = "files" | "url" | "osm" | "place" | "geocode" | "background";

/** The title, the history and the project's files. Fires `add` with the `DataSource` that the person chooses. */
export class TopBar extends SessionElement {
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
      @container editor (max-width: 760px) {
        :host {
          gap: 0;
          padding: 0 4px;
        }
        alidade-menu {
          --opener-padding: 0;
          --opener-border: transparent;
        }
        .rule {
          display: none;
        }
        .words {
          position: absolute;
          width: 1px;
          overflow: hidden;
          clip-path: inset(50%);
        }
        button.labelled,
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

  undo(): void {
    if (this.state?.undo) this.attempt(t("Nothing was undone"), (project) => project.undo());
  }

  redo(): void {
    if (this.state?.redo) this.attempt(t("Nothing was redone"), (project) => project.redo());
  }

  save(): void {
    this.attempt(t("The project was not saved to a file"), async (project) => {
      download(new File([await project.save()], fileName(this.state?.project.title ?? "", "alidade")));
    });
  }

  protected override render() {
    const { state } = this;
    const undo = state?.undo ? t("Undo: {change}", { change: say(state.undo) }) : t("Undo");
    const redo = state?.redo ? t("Redo: {change}", { change: say(state.redo) }) : t("Redo");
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
      <button class="quiet square" aria-label=${undo} title=${undo} ?disabled=${!state?.undo} @click=${this.undo}>
        ${icon(Undo2)}
      </button>
      <button class="quiet square" aria-label=${redo} title=${redo} ?disabled=${!state?.redo} @click=${this.redo}>
        ${icon(Redo2)}
      </button>
      <span class="rule"></span>
      <button class="quiet labelled" ?disabled=${!state} @click=${this.save}>
        ${icon(Download)}<span class="words">${t("Save to a file")}</span>
      </button>
      <alidade-menu outlined label=${t("Add data")} .groups=${this.#sources()}>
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

  #sources(): Action[][] {
    const { state } = this;
    const item = (source: DataSource, face: Action["icon"], label: string, detail: string, disabled = !state) => {
      const run = () => this.dispatchEvent(new CustomEvent("add", { detail: source }));
      return { label, detail, icon: face, disabled, run };
    };
    return [
      [
        item("files", FileUp, t("Files"), t("Shapefile, GeoPackage, CSV and more")),
        item("url", Link, t("File by URL"), t("Download it into the project")),
      ],
      [
        item("osm", Earth, "OpenStreetMap", t("Features by tag and area")),
        item("place", Search, t("Find a place"), t("Go there, or add it as a point")),
        item("geocode", MapPin, t("Geocode a column"), t("Points from a table's addresses"), !state?.project.layers[0]),
      ],
      [item("background", MapIcon, t("Background map"), t("Streets, XYZ tiles, WMS or PMTiles"))],
    ];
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
