import { LitElement, type PropertyDeclarations, type PropertyValues } from "lit";
import type { State } from "../../../generated/protocol.ts";
import type { Project } from "../../api.ts";
import { type Session, sessionOf } from "../../contract.ts";
import { failureNotice, type Notice } from "./notices.ts";

/** An element that shows the state of its `project`, and draws again when that or the selection changes. */
export class SessionElement extends LitElement {
  static override properties: PropertyDeclarations = { project: { attribute: false } };
  declare project?: Project;
  #unsubscribe?: () => void;

  protected get session(): Session | undefined {
    return this.project && sessionOf(this.project);
  }

  protected get state(): State | undefined {
    return this.session?.state;
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.#subscribe();
    this.requestUpdate();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#subscribe();
  }

  protected override willUpdate(changed: PropertyValues): void {
    if (changed.has("project")) this.#subscribe();
  }

  /** Shows a notice in the editor that holds this element. */
  protected notify(notice: Notice): void {
    this.dispatchEvent(new CustomEvent("notice", { detail: notice, bubbles: true }));
  }

  /** Does something for the person, and tells them if it is refused. */
  protected attempt(title: string, work: (project: Project) => Promise<unknown>): void {
    if (!this.project) return;
    work(this.project).catch((error: unknown) => {
      const notice = failureNotice(title, error);
      if (notice) this.notify(notice);
    });
  }

  #subscribe(): void {
    this.#unsubscribe?.();
    let [shown, selected] = [this.state, this.session?.selection];
    // The session also calls for each piece of streamed text, which only the chat shows.
    const listener = () => {
      if (shown !== this.state || selected !== this.session?.selection) this.requestUpdate();
      [shown, selected] = [this.state, this.session?.selection];
    };
    this.#unsubscribe = this.isConnected ? this.session?.subscribe(listener) : undefined;
  }
}
