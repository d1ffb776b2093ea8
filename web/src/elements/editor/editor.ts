import { html, type PropertyValues } from "lit";
import { classMap } from "lit/directives/class-map.js";
import { repeat } from "lit/directives/repeat.js";
import { ChevronDown, ChevronUp, FileUp, Layers, Map as MapIcon, MessageSquare } from "lucide";
import type { Layer } from "../../../generated/protocol.ts";
import "../chat/chat.ts";
import { define } from "../define.ts";
import { t } from "../i18n.ts";
import { icon } from "../icons.ts";
import type { Bounds } from "../map/bounds.ts";
import { theme } from "../theme.ts";
import { editorStyles } from "./editor.styles.ts";
import { dialogs, importFiles } from "./importing.ts";
import "./layer-list.ts";
import "./map-view.ts";
import type { MapView } from "./map-view.ts";
import { type Notice, noticeStyles, renderNotice, renderTask } from "./notices.ts";
import { SessionElement } from "./session-element.ts";
import { listenForShortcuts } from "./shortcuts.ts";
import "./top-bar.ts";
import type { DataSource, TopBar } from "./top-bar.ts";

type Tab = "map" | "layers" | "chat";

const MOST_NOTICES = 3;
const DONE_NOTICE_MS = 4000;

/**
 * `<alidade-editor>`: the map, the layers and the chat of its `project`. It fills its parent's height.
 *
 * The slot `menu` is at the start of the top bar, and `empty` is beside the button of a project with no layers.
 * The event `viewchange` carries, as its `detail`, the new value for `view`.
 */
export class AlidadeEditor extends SessionElement {
  static override properties = {
    suggestions: { attribute: false },
    rememberSettings: { type: Boolean, attribute: "remember-settings" },
    view: { attribute: false },
    tab: { state: true },
    folded: { state: true },
    peek: { state: true },
    dropping: { state: true },
    notices: { state: true },
  };
  /** Requests that the chat offers while the conversation is empty. */
  declare suggestions?: string[];
  /** Keep the model settings in `localStorage`. */
  declare rememberSettings?: boolean;
  /** Setting it moves the map to this west, south, east and north. Without it, a project opens on all of its data. */
  declare view?: [number, number, number, number];
  declare private tab: Tab;
  declare private folded?: boolean;
  declare private peek?: boolean;
  declare private dropping?: boolean;
  declare private notices: Notice[];
  #stopShortcuts?: () => void;

  static override styles = [theme, editorStyles, noticeStyles];

  constructor() {
    super();
    this.tab = "map";
    this.notices = [];
  }

  override connectedCallback(): void {
    super.connectedCallback();
    const bar = () => this.#part<TopBar>("alidade-top-bar");
    this.#stopShortcuts = listenForShortcuts(this, {
      undo: () => bar().undo(),
      redo: () => bar().redo(),
      save: () => bar().save(),
    });
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#stopShortcuts?.();
  }

  /** Gives the editor the keyboard's shortcuts. */
  override focus(): void {
    void this.updateComplete.then(() => this.#part(".layout").focus({ preventScroll: true }));
  }

  protected override willUpdate(changed: PropertyValues): void {
    super.willUpdate(changed);
    if (changed.has("project")) {
      this.notices = [];
      this.renderRoot.querySelector(".dialogs")?.replaceChildren();
    }
    if (!this.state?.draft) this.peek = false;
  }

  protected override updated(changed: PropertyValues): void {
    if (changed.has("view") && this.view) this.#part<MapView>("alidade-map-view").lookAt(this.view);
  }

  protected override render() {
    const { project, state } = this;
    const bare = !(state?.project.layers.length || state?.draft?.layers.length);
    const fold = this.folded ? t("Show the layers") : t("Fold the layers away");
    return html`
      <div
        class=${classMap({ layout: true, bare, folded: !!this.folded })}
        data-tab=${this.tab}
        tabindex="-1"
        @notice=${(event: CustomEvent<Notice>) => this.notify(event.detail)}
        @dragover=${this.#dragOver}
        @dragleave=${() => (this.dropping = false)}
        @drop=${this.#drop}
      >
        <alidade-top-bar .project=${project} @add=${(event: CustomEvent<DataSource>) => this.#add(event.detail)}>
          <slot name="menu"></slot>
        </alidade-top-bar>
        <section class="layers" aria-labelledby="layers">
          <header>
            <h2 id="layers">${t("Layers")}</h2>
            <button class="quiet square" aria-label=${fold} title=${fold} @click=${() => (this.folded = !this.folded)}>
              ${icon(this.folded ? ChevronDown : ChevronUp)}
            </button>
          </header>
          ${bare ? html`<p class="muted">${t("No layers yet. Add data to make one.")}</p>` : null}
          <alidade-layer-list
            .project=${project}
            .peek=${!!this.peek}
            @zoom=${(event: CustomEvent<Bounds>) => this.#part<MapView>("alidade-map-view").fit(event.detail)}
            @export=${(event: CustomEvent<Layer>) => this.#export(event.detail)}
            @crs=${(event: CustomEvent<Layer>) => this.#open((show) => show.crs(event.detail))}
          ></alidade-layer-list>
        </section>
        <alidade-map-view
          .project=${project}
          .peek=${!!this.peek}
          .remembers=${!!this.rememberSettings}
          @peek=${(event: CustomEvent<boolean>) => (this.peek = event.detail)}
          @move=${({ detail }: CustomEvent<Bounds>) => this.dispatchEvent(new CustomEvent("viewchange", { detail }))}
        ></alidade-map-view>
        <div class="over">
          ${state && bare && state.tasks.length === 0 ? this.#empty() : null}
          <div role="status">
            ${repeat(
              state?.tasks ?? [],
              ({ request }) => request,
              (task) =>
                renderTask(task, () =>
                  this.attempt(t("It was not cancelled"), () => this.session!.request({ cancel: task.request })),
                ),
            )}
            ${repeat(
              this.notices,
              (notice) => notice,
              (notice) => renderNotice(notice, () => this.#dismiss(notice)),
            )}
          </div>
        </div>
        ${
          this.dropping
            ? html`<div class="drop">
                ${icon(FileUp)}
                <h2>${t("Drop to add to the map")}</h2>
              </div>`
            : null
        }
        <alidade-chat
          .project=${project}
          .suggestions=${this.suggestions ?? []}
          ?remember-settings=${this.rememberSettings}
        ></alidade-chat>
        ${this.#tabs()}
      </div>
      <input type="file" multiple hidden @change=${this.#chosen} />
      <div class="dialogs"></div>
    `;
  }

  protected override notify(notice: Notice): void {
    const words = JSON.stringify(notice);
    this.notices = [...this.notices.filter((other) => JSON.stringify(other) !== words), notice].slice(-MOST_NOTICES);
    if (notice.tone === "done") setTimeout(() => this.#dismiss(notice), DONE_NOTICE_MS);
  }

  #dismiss(notice: Notice): void {
    this.notices = this.notices.filter((other) => other !== notice);
  }

  #part<Part extends HTMLElement>(selector: string): Part {
    return this.renderRoot.querySelector<Part>(selector)!;
  }

  #empty() {
    return html`<section class="empty">
      ${icon(FileUp)}
      <h2>${t("Start with your data")}</h2>
      <p class="muted">
        ${t("Drop a Shapefile, GeoPackage, GeoJSON, KML, CSV, Excel or other file on the map. Files are read in this browser, and not uploaded.")}
      </p>
      <div class="choices">
        <button class="primary" @click=${this.#choose}>${t("Choose files")}</button>
        <slot name="empty"></slot>
      </div>
    </section>`;
  }

  #tabs() {
    const waiting = this.tab !== "chat" && this.state?.run.status.startsWith("awaiting");
    const tab = (name: Tab, label: string, face: typeof Layers) =>
      html`<button class="quiet" aria-pressed=${this.tab === name} @click=${() => (this.tab = name)}>
        ${icon(face)} ${label}
        ${name === "chat" && waiting ? html`<span class="dot" role="img" aria-label=${t("waiting for you")}></span>` : null}
      </button>`;
    return html`<nav aria-label=${t("Panels")}>
      ${tab("map", t("Map"), MapIcon)} ${tab("layers", t("Layers"), Layers)} ${tab("chat", t("Chat"), MessageSquare)}
    </nav>`;
  }

  #choose(): void {
    this.#part('input[type="file"]').click();
  }

  #chosen(event: Event): void {
    const input = event.target as HTMLInputElement;
    this.#import([...(input.files ?? [])]);
    input.value = "";
  }

  /** The chat takes what is dropped on it as part of a message, and says so by preventing the default. */
  #dragOver(event: DragEvent): void {
    this.dropping = !event.defaultPrevented && !!this.project && !!event.dataTransfer?.types.includes("Files");
    if (this.dropping) event.preventDefault();
  }

  #drop(event: DragEvent): void {
    const files = [...(event.dataTransfer?.files ?? [])];
    this.dropping = false;
    if (event.defaultPrevented || files.length === 0) return;
    event.preventDefault();
    this.#import(files);
  }

  #import(files: File[], credits?: string[]): void {
    if (files.length === 0) return;
    const [parent, notify] = [this.#part(".dialogs"), (notice: Notice) => this.notify(notice)];
    this.attempt(t("Nothing was imported"), (project) => importFiles({ project, parent, notify, files, credits }));
  }

  #add(source: DataSource): void {
    if (source === "files") return this.#choose();
    this.#open(async (show) => {
      if (source === "url") {
        const downloaded = await show.url();
        return downloaded && void this.#import(downloaded.files, downloaded.credits);
      }
      if (source !== "place") return show[source]();
      const place = await show.place();
      if (place) this.#part<MapView>("alidade-map-view").fit(place.bounds);
      return place?.notice;
    });
  }

  #export(layer: Layer): void {
    this.#open((show) =>
      show.export({ layer, selected: this.#part<MapView>("alidade-map-view").selectedIn(layer.id) }),
    );
  }

  #open(use: (show: Awaited<ReturnType<typeof dialogs>>) => Promise<Notice | undefined>): void {
    this.attempt(t("The dialog could not be loaded"), async (project) => {
      const notice = await use(await dialogs(this.#part(".dialogs"), project));
      if (notice) this.notify(notice);
    });
  }
}

define("alidade-editor", AlidadeEditor);

declare global {
  interface HTMLElementTagNameMap {
    "alidade-editor": AlidadeEditor;
  }
}
