import { html, type PropertyValues } from "lit";
import { classMap } from "lit/directives/class-map.js";
import { repeat } from "lit/directives/repeat.js";
import { ChevronDown, ChevronUp, FileUp, Layers, Map as MapIcon, MessageSquare } from "lucide";
import type { Project } from "../../api.ts";
import "../chat/chat.ts";
import { addFiles } from "../data/commands.ts";
import { define } from "../define.ts";
import { Desk, type Sheet } from "../desk/desk.ts";
import { renderDock, renderSide, waitingDot } from "../desk/panels.ts";
import { commandsOf } from "../desk/registry.ts";
import { listenForShortcuts } from "../desk/shortcuts.ts";
import { language, t } from "../i18n.ts";
import { icon } from "../icons.ts";
import { FollowLanguage } from "../language.ts";
import "../layers/layer-list.ts";
import type { Bounds } from "../map/bounds.ts";
import { showTable } from "../table/commands.ts";
import { isolation, theme } from "../theme.ts";
import { toolboxPanel } from "../toolbox/commands.ts";
import { makeWorkflow, revealWorkflow } from "../workflow/commands.ts";
import { editorStyles } from "./editor.styles.ts";
import "./map-view.ts";
import type { MapView } from "./map-view.ts";
import { type Notice, noticeStyles, renderNotice, renderTask } from "./notices.ts";
import { OwnProject } from "./own-project.ts";
import { SessionElement } from "./session-element.ts";
import "./top-bar.ts";

/** In pixels: the top bar, and a strip of map. */
const ROOM_ABOVE_DOCK = 200;

/** `<alidade-editor>`. Its public side is described in `../api.ts`. */
export class AlidadeEditor extends SessionElement {
  static override properties = {
    suggestions: { attribute: false },
    rememberSettings: { type: Boolean, attribute: "remember-settings" },
    projectName: { attribute: "project-name" },
    view: { attribute: false },
    dockHeight: { state: true },
    folded: { state: true },
    peek: { state: true },
    dropping: { state: true },
  };
  declare suggestions?: string[];
  declare rememberSettings?: boolean;
  declare projectName?: string;
  declare view?: [number, number, number, number];
  declare private dockHeight: number;
  declare private folded?: boolean;
  declare private peek?: boolean;
  declare private dropping?: boolean;
  #desk?: Desk;
  private readonly own: OwnProject = new OwnProject(this);
  readonly #language = new FollowLanguage(this);
  #stopShortcuts?: () => void;

  static override styles = [theme, isolation, editorStyles, noticeStyles];

  constructor() {
    super();
    this.dockHeight = 300;
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.#stopShortcuts = listenForShortcuts(this, () => (this.#desk ? commandsOf(this.#desk) : []));
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#stopShortcuts?.();
  }

  override requestUpdate(...args: Parameters<SessionElement["requestUpdate"]>): void {
    // Lit's own constructor calls it too, before there are any fields.
    if (args[0] === "project" && this.own) this.own.wasSet();
    super.requestUpdate(...args);
  }

  /** Gives the editor the keyboard's shortcuts. */
  override focus(): void {
    void this.updateComplete.then(() => this.#part(".layout").focus({ preventScroll: true }));
  }

  protected override scheduleUpdate(): void | Promise<unknown> {
    return this.#language.whenReady(() => super.scheduleUpdate());
  }

  protected override willUpdate(changed: PropertyValues): void {
    super.willUpdate(changed);
    if (changed.has("project")) {
      this.#desk = this.project && this.#newDesk(this.project);
      this.renderRoot.querySelector(".dialogs")?.replaceChildren();
    }
    if (!this.state?.draft) this.peek = false;
    if (this.#desk) revealWorkflow(this.#desk);
    if (this.#desk?.renaming) this.folded = false;
  }

  protected override updated(changed: PropertyValues): void {
    if (changed.has("dockHeight")) this.#part(".layout").style.setProperty("--dock", `${this.dockHeight}px`);
    if (changed.has("view") && this.view) this.#part<MapView>("alidade-map-view").lookAt(this.view);
  }

  protected override render() {
    const { project, state } = this;
    const desk = this.#desk;
    const bare = !(state?.project.layers.length || state?.draft?.layers.length);
    const fold = this.folded ? t("Show the layers") : t("Fold the layers away");
    return html`
      <div
        class=${classMap({ layout: true, selecting: desk?.tool === "select", folded: !!this.folded })}
        lang=${language}
        data-tab=${desk?.tab ?? "chat"}
        data-sheet=${desk?.sheet ?? "none"}
        tabindex="-1"
        @notice=${(event: CustomEvent<Notice>) => desk?.notify(event.detail)}
        @dragover=${this.#dragOver}
        @dragleave=${() => (this.dropping = false)}
        @drop=${this.#drop}
      >
        <alidade-top-bar .desk=${desk}>
          <slot name="menu"></slot>
        </alidade-top-bar>
        <section class="layers" aria-labelledby="layers">
          <header>
            <h2 id="layers">${t("Layers")}</h2>
            <button class="quiet square" aria-label=${fold} title=${fold} @click=${() => (this.folded = !this.folded)}>
              ${icon(this.folded ? ChevronDown : ChevronUp)}
            </button>
          </header>
          ${bare ? html`<p class="muted">${t("No layers yet. Add data, or draw on the map.")}</p>` : null}
          <alidade-layer-list .desk=${desk} .peek=${!!this.peek}></alidade-layer-list>
        </section>
        <alidade-map-view
          .desk=${desk}
          .peek=${!!this.peek}
          .remembers=${!!this.rememberSettings}
          @peek=${(event: CustomEvent<boolean>) => (this.peek = event.detail)}
          @move=${({ detail }: CustomEvent<Bounds>) => this.dispatchEvent(new CustomEvent("viewchange", { detail }))}
        ></alidade-map-view>
        <div class="over">
          ${this.own.failure ? this.#notOpened(this.own.failure) : null}
          ${state && bare && state.tasks.length === 0 && desk?.tool === "select" && !desk.panels.dock ? this.#empty() : null}
          <div role="status">
            ${repeat(
              state?.tasks ?? [],
              ({ request }) => request,
              (task) =>
                renderTask(task, () =>
                  desk?.attempt(t("It was not cancelled"), () => this.session!.request({ cancel: task.request })),
                ),
            )}
            ${repeat(
              desk?.notices ?? [],
              (notice) => notice,
              (notice) => renderNotice(notice, () => desk?.dismiss(notice)),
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
        ${renderDock(desk, this.dockHeight, this.clientHeight - ROOM_ABOVE_DOCK, (height) => (this.dockHeight = height))}
        <div class="side">
          ${renderSide(desk)}
          <alidade-chat
            .project=${project}
            .suggestions=${this.suggestions ?? []}
            .showRows=${(layer: string) => showTable(desk!, layer, true)}
            .makeWorkflow=${(steps: string[]) => makeWorkflow(desk!, { steps })}
            ?remember-settings=${this.rememberSettings}
          ></alidade-chat>
        </div>
        ${this.#sheets()}
      </div>
      <input type="file" multiple hidden @change=${this.#chosen} />
      <div class="dialogs" lang=${language}></div>
    `;
  }

  #newDesk(project: Project): Desk {
    const part = this.#part.bind(this);
    const desk = new Desk(project, {
      get map() {
        return part<MapView>("alidade-map-view");
      },
      get dialogs() {
        return part(".dialogs");
      },
      chooseFiles: () => this.#choose(),
      focusChat: () => void this.updateComplete.then(() => part("alidade-chat").focus()),
      growDock: (height) => (this.dockHeight = Math.max(this.dockHeight, Math.min(height, this.clientHeight >> 1))),
      drawn: () => this.updateComplete,
    });
    desk.subscribe(() => this.requestUpdate());
    return desk;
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
      <p class="small muted">${t("Or draw, with the tools above.")}</p>
    </section>`;
  }

  #notOpened(cause: string) {
    return html`<section class="empty" role="alert">
      <h2>${t("The project could not be opened")}</h2>
      <p class="muted">${cause}</p>
    </section>`;
  }

  #sheets() {
    const desk = this.#desk;
    const now = desk?.sheet ?? "none";
    const button = (sheet: Sheet, label: string, face: typeof Layers, run = () => desk?.show(sheet)) =>
      html`<button class="quiet" aria-pressed=${now === sheet} @click=${run}>
        ${icon(face)} <span class="truncate">${label}</span>
        ${sheet === "chat" ? waitingDot(desk, now === "chat") : null}
      </button>`;
    const { side, dock } = desk?.panels ?? {};
    const toolbox = toolboxPanel();
    return html`<nav aria-label=${t("Panels")}>
      ${button("none", t("Map"), MapIcon)} ${button("layers", t("Layers"), Layers)}
      ${button("chat", t("Chat"), MessageSquare)}
      ${side ? button("side", side.label, side.icon) : button("side", toolbox.label, toolbox.icon, () => desk?.open(toolbox))}
      ${dock ? button("dock", dock.label, dock.icon) : null}
    </nav>`;
  }

  #choose(): void {
    this.#part('input[type="file"]').click();
  }

  #chosen(event: Event): void {
    const input = event.target as HTMLInputElement;
    if (this.#desk) addFiles(this.#desk, [...(input.files ?? [])]);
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
    if (this.#desk) addFiles(this.#desk, files);
  }
}

define("alidade-editor", AlidadeEditor);
