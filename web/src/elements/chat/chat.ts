import { html, LitElement, nothing, type PropertyValues } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { ArrowDown, Bookmark, ChevronDown, FileUp, ScrollText, Settings, SquarePen, X } from "lucide";
import type { Mode } from "../../../generated/protocol.ts";
import type { AlidadeError, Project } from "../../api.ts";
import { define } from "../define.ts";
import { deviceFetch, deviceStatus, isOnDevice } from "../device/on-demand.ts";
import { language, t } from "../i18n.ts";
import { icon } from "../icons.ts";
import { FollowLanguage } from "../language.ts";
import { isolation, theme } from "../theme.ts";
import { isTouch } from "../touch.ts";
import { Actions } from "./actions.ts";
import "./composer.ts";
import type { Composer } from "./composer.ts";
import { Follow } from "./follow.ts";
import "./log.ts";
import { conversationList, meter, noteList, Panels, titleOf, usage } from "./panels.ts";
import { iconButton, problem } from "./parts.ts";
import { isKeyMissing, recall } from "./remembered.ts";
import "./settings.ts";
import { conversationStyles } from "./styles/conversation.ts";
import { dialogStyles } from "./styles/dialogs.ts";
import { frameStyles } from "./styles/frame.ts";
import { Transcript } from "./transcript.ts";
import { announcement, checklist, importing, turn } from "./turn.ts";
import { askForKey, connect, welcome } from "./welcome.ts";

/** `device` is the settings, turned to the models that run in the page. */
type Dialog = "settings" | "device" | "log";

/** `<alidade-chat>`: the conversation with a project's agent, and its settings. */
export class AlidadeChat extends LitElement {
  static override styles = [theme, isolation, frameStyles, conversationStyles, dialogStyles];
  static override properties = {
    project: { attribute: false },
    suggestions: { attribute: false },
    rememberSettings: { type: Boolean, attribute: "remember-settings" },
  };

  declare project: Project | undefined;
  /** Requests to offer while the conversation is empty. */
  declare suggestions: string[];
  /** Keeps the person's settings in localStorage, and gives them to each project that is shown. */
  declare rememberSettings: boolean;
  /** @internal Set by the editor, which has a table for the draft's rows. */
  showRows?: (layer: string) => void;
  /** @internal Set by the editor, which has the canvas. */
  makeWorkflow?: (steps: string[]) => void;

  #actions?: Actions;
  #unsubscribe?: () => void;
  #follow = new Follow(this, () => this.renderRoot.querySelector(".scroller"));
  #transcript = new Transcript(this.#follow);
  #panels = new Panels(this);
  #language = new FollowLanguage(this);
  #dialog?: Dialog;
  #frame = 0;
  #isDropping = false;
  /** What had the focus before this render. */
  #focused?: Element | null;
  /** What the last render showed. */
  #seen?: { conversation: number; mode: Mode };
  /** A conversation that was only loaded is not read out. */
  #announces = false;

  constructor() {
    super();
    this.suggestions = [];
    this.rememberSettings = false;
  }

  get #composer(): Composer | null {
    return this.renderRoot.querySelector("alidade-chat-composer");
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.#subscribe();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#unsubscribe?.();
    this.#dialog = undefined;
  }

  override focus(): void {
    this.#composer?.focus();
  }

  protected override scheduleUpdate(): void | Promise<unknown> {
    return this.#language.whenReady(() => super.scheduleUpdate());
  }

  protected override willUpdate(changed: PropertyValues): void {
    if (changed.has("project")) {
      this.#actions = this.project && this.#actionsFor(this.project);
      this.#dialog = this.#seen = undefined;
      this.#announces = false;
      this.#subscribe();
    }
    const actions = this.#actions;
    if (actions) actions.session.device ??= deviceFetch;
    if (actions && this.rememberSettings && (changed.has("project") || changed.has("rememberSettings"))) {
      recall(actions.session).catch((error: AlidadeError) => {
        actions.refusal = error;
        this.requestUpdate();
      });
    }
    if (actions && actions.session.state.conversation !== this.#seen?.conversation) this.#follow.toEnd();
    this.#announces ||= actions?.isBusy ?? false;
    this.#focused = this.shadowRoot?.activeElement;
  }

  protected override updated(): void {
    if (!this.#actions || !this.#composer) return;
    const { conversation, mode } = this.#actions.session.state;

    // A run that a button or the host began sets the mode too.
    if (!this.#seen || (mode !== this.#seen.mode && this.#actions.isBusy)) this.#composer.mode = mode;
    this.#seen = { conversation, mode };
    if (this.#focused?.isConnected === false && !this.shadowRoot?.activeElement) this.#keepFocus();
  }

  protected override render() {
    const actions = this.#actions;
    if (!actions) return nothing;
    const { state, settings } = actions.session;
    const { label, face } = meter(state);
    const aside =
      state.model === null ? nothing : this.#panels.render("usage", label, face, () => usage(actions, this.#panels));
    const closed = () => this.#show(undefined);
    return keyed(
      actions,
      html`<div
          class="chat"
          lang=${language}
          @keydown=${this.#pressed}
          @dragenter=${this.#dragged}
          @dragover=${this.#dragged}
          @dragleave=${this.#dragged}
          @drop=${this.#dragged}
        >
          ${this.#header(actions)}
          <div class="middle">
            <div
              class="scroller"
              role="log"
              aria-live="off"
              aria-label=${t("Conversation")}
              tabindex="0"
              @scroll=${this.#follow.scrolled}
              @click=${this.#follow.clicked}
            >
              <div class="column">${keyed(`${state.conversation} ${language}`, this.#conversation(actions))}</div>
            </div>
            ${this.#follow.following ? nothing : html`<div class="latest">${iconButton(ArrowDown, t("Jump to the latest"), () => this.#acted())}</div>`}
          </div>
          <div class="dock">
            ${checklist(state.checklist)}
            ${isOnDevice(settings.model) ? deviceStatus(settings.model!.model) : nothing}
            ${this.rememberSettings && isKeyMissing(settings.model) ? askForKey(actions) : nothing}
            ${
              actions.refusal
                ? html`<div class="refusal" role="alert">
                    ${problem(actions.refusal, "boxed")}${iconButton(X, t("Dismiss"), actions.dismiss)}
                  </div>`
                : nothing
            }
            <alidade-chat-composer .actions=${actions} .aside=${aside}></alidade-chat-composer>
          </div>
          ${this.#isDropping ? html`<div class="drop">${icon(FileUp)}${t("Drop files to attach them")}</div>` : nothing}
          <p class="visually-hidden" role="status">${this.#announces ? announcement(state) : ""}</p>
        </div>
        ${actions.renderConfirmation()}
        ${
          this.#dialog === "settings" || this.#dialog === "device"
            ? html`<alidade-chat-settings
                .session=${actions.session}
                .remembers=${this.rememberSettings}
                .onDevice=${this.#dialog === "device"}
                @close=${closed}
              ></alidade-chat-settings>`
            : nothing
        }
        ${this.#dialog === "log" ? html`<alidade-chat-log .project=${this.project} @close=${closed}></alidade-chat-log>` : nothing}`,
    );
  }

  #header(actions: Actions) {
    const { conversations, conversation } = actions.session.state;
    const title = html`<span class="truncate">${titleOf(conversations.find(({ id }) => id === conversation))}</span
      >${icon(ChevronDown)}`;
    const begin = async () => (await actions.request("new_conversation")) && this.#acted();
    return html`<header class="top">
      ${this.#panels.render("conversations", t("Conversations"), title, () => conversationList(actions, this.#panels))}
      ${iconButton(SquarePen, t("New conversation"), begin)}
      ${this.#panels.render("notes", t("Remembered notes"), icon(Bookmark), () => noteList(actions))}
      ${iconButton(ScrollText, t("Model log"), () => this.#show("log"))}
      ${iconButton(Settings, t("Settings"), () => this.#show("settings"))}
    </header>`;
  }

  #conversation(actions: Actions) {
    const { state, items } = actions.session;
    const task = this.#composer?.importing && !state.activity ? state.tasks[0] : undefined;
    if (!task && !state.activity && state.run.batch.length === 0 && !items.some(Boolean)) {
      return welcome(actions, this.suggestions, (text) => {
        if (state.model !== null) return void this.#composer?.send(text);
        this.#composer?.restore(text);
        this.#show("settings");
      });
    }
    return html`${this.#transcript.render(actions)} ${turn(actions)} ${task ? importing(task, actions) : nothing}
    ${state.model === null ? connect(actions) : nothing}`;
  }

  #actionsFor(project: Project): Actions {
    return new Actions(project, {
      element: this,
      acted: () => this.#acted(),
      openSettings: (onDevice) => this.#show(onDevice ? "device" : "settings"),
      restore: (text, mode) => {
        if (!this.#composer) return;
        this.#composer.restore(text);
        this.#composer.mode = mode;
        this.#acted();
      },
    });
  }

  #subscribe(): void {
    this.#unsubscribe?.();
    this.#unsubscribe = this.isConnected ? this.#actions?.session.subscribe(this.#changed) : undefined;
  }

  /** A fast model sends many pieces of text in one frame. */
  #changed = () => {
    cancelAnimationFrame(this.#frame);
    const streaming = this.#actions?.session.streaming;
    if (streaming?.text || streaming?.reasoning) this.#frame = requestAnimationFrame(() => this.requestUpdate());
    else this.requestUpdate();
  };

  #show(dialog?: Dialog): void {
    this.#dialog = dialog;
    this.requestUpdate();
  }

  #acted(): void {
    this.#follow.toEnd();
    this.#keepFocus();
  }

  /** A button that was pressed may vanish, and Escape must still stop the run. A phone's keyboard must not rise. */
  #keepFocus(): void {
    if (!isTouch()) this.focus();
  }

  #pressed = (event: KeyboardEvent) => {
    if (event.key !== "Escape" || event.isComposing) return;
    if (!this.#panels.close()) {
      if (!this.#actions?.isBusy) return;
      void this.#actions.run((agent) => agent.stop());
    }
    event.preventDefault();
    event.stopPropagation();
  };

  /** Marked as handled, so that an editor round the chat does not import the same files. */
  #dragged = (event: DragEvent) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    const hasLeft = event.type === "dragleave" && !this.renderRoot.contains(event.relatedTarget as Node | null);
    this.#isDropping = event.type !== "drop" && !hasLeft;
    this.requestUpdate();
    if (event.type !== "drop") return;
    this.#composer?.attach(event.dataTransfer.files);
    this.focus();
  };
}

define("alidade-chat", AlidadeChat);
