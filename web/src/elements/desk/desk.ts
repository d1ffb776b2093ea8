import type { IconNode } from "lucide";
import type { State } from "../../../generated/protocol.ts";
import type { Project } from "../../api.ts";
import { type Session, sessionOf } from "../../contract.ts";
import type { ToolName } from "../draw/commands.ts";
import type { MapView } from "../editor/map-view.ts";
import { failureNotice, type Notice } from "../editor/notices.ts";
import { t } from "../i18n.ts";
import type { DeskElement } from "./desk-element.ts";

/** `side` is the tab beside the chat, and `dock` is under the map. Each holds one panel at a time. */
export type Place = "side" | "dock";

/** What a phone shows under the map. */
export type Sheet = "none" | "layers" | "chat" | Place;

export interface Panel<Content extends DeskElement = DeskElement> {
  id: string;
  label: string;
  icon: IconNode;
  place: Place;
  /** In pixels, if it needs more of the dock than is usual. */
  height?: number;
  /** Imports its element's class. */
  load(): Promise<new () => Content>;
}

/** What the editor lends its desk. */
export interface Frame {
  readonly map: MapView;
  /** Where dialogs go. */
  readonly dialogs: HTMLElement;
  chooseFiles(): void;
  focusChat(): void;
  growDock(height: number): void;
  /** Resolves once the editor shows the desk as it is now. */
  drawn(): Promise<unknown>;
}

const MOST_NOTICES = 3;
const DONE_NOTICE_MS = 4000;

/** What the person is looking at in one project. None of it is stored or undone. The selection is the session's. */
export class Desk {
  readonly project: Project;
  readonly frame: Frame;
  readonly panels: Partial<Record<Place, Panel & { content: DeskElement }>> = {};
  /** Which tab of the right column is in front. */
  tab: "chat" | "side" = "chat";
  sheet: Sheet = "none";
  /** The id of the layer that tools start from. */
  activeLayer?: string;
  /** The id of the layer whose name is being edited. */
  renaming?: string;
  /** What the pointer does on the map. */
  tool: ToolName = "select";
  notices: readonly Notice[] = [];

  readonly #listeners = new Set<() => void>();
  /** By panel, so that one that is opened again is as it was left. */
  readonly #contents = new Map<string, DeskElement>();

  constructor(project: Project, frame: Frame) {
    [this.project, this.frame] = [project, frame];
  }

  get session(): Session {
    return sessionOf(this.project);
  }

  get state(): State {
    return this.session.state;
  }

  subscribe(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  set(change: Partial<Pick<Desk, "tab" | "sheet" | "activeLayer" | "renaming" | "tool" | "notices">>): void {
    Object.assign(this, change);
    for (const listener of this.#listeners) listener();
  }

  /** Brings the chat or an open panel to the front. */
  show(sheet: Sheet): void {
    this.set({ sheet, tab: sheet === "chat" || sheet === "side" ? sheet : this.tab });
  }

  /** `prepare` can turn the panel's element to something, before it takes the focus. */
  open<Content extends DeskElement>(panel: Panel<Content>, prepare?: (content: Content) => unknown): void {
    this.attempt(t("The panel could not be opened"), async () => {
      const Kind = await panel.load();
      const content = (this.#contents.get(panel.id) ?? new Kind()) as Content;
      this.#contents.set(panel.id, Object.assign(content, { desk: this }));
      this.panels[panel.place] = { ...panel, content };
      if (panel.height) this.frame.growDock(panel.height);
      this.show(panel.place);
      await this.frame.drawn();
      await prepare?.(content);
      await content.updateComplete;
      content.focus();
    });
  }

  close(place: Place): void {
    delete this.panels[place];
    // A preview's Apply must not be left out of sight.
    const next = this.state.preview && this.panels.side ? "side" : "none";
    this.set({ tab: place === "side" ? "chat" : this.tab, sheet: this.sheet === place ? next : this.sheet });
  }

  notify(notice: Notice): void {
    const words = JSON.stringify(notice);
    const others = this.notices.filter((other) => JSON.stringify(other) !== words);
    this.set({ notices: [...others, notice].slice(-MOST_NOTICES) });
    if (notice.tone === "done") setTimeout(() => this.dismiss(notice), DONE_NOTICE_MS);
    if (notice.tone === "note" && !notice.details?.length) this.#dismissAtNextChange(notice);
  }

  #dismissAtNextChange(notice: Notice): void {
    const { change } = this.state;
    const stop = this.session.subscribe(() => {
      if (this.state.change === change) return;
      stop();
      this.dismiss(notice);
    });
  }

  dismiss(notice: Notice): void {
    this.set({ notices: this.notices.filter((other) => other !== notice) });
  }

  /** Does something for the person, and tells them under `title` if it is refused. */
  attempt(title: string, work: (project: Project) => Promise<unknown>): void {
    work(this.project).catch((error: unknown) => {
      const notice = failureNotice(title, error);
      if (notice) this.notify(notice);
    });
  }
}
