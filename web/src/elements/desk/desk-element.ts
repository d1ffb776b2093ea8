import type { PropertyDeclarations, PropertyValues } from "lit";
import { SessionElement } from "../editor/session-element.ts";
import type { Desk } from "./desk.ts";

/** A part of the editor. It draws again when its desk, or the state of the desk's project, changes. */
export class DeskElement extends SessionElement {
  static override properties: PropertyDeclarations = { desk: { attribute: false } };
  declare desk?: Desk;
  #unsubscribe?: () => void;

  /** What a panel in the side column offers the table, when that has taken its place on a phone. */
  get wayBack(): { label: string; run: () => void } | undefined {
    return undefined;
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.#subscribe();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#subscribe();
  }

  protected override willUpdate(changed: PropertyValues): void {
    if (changed.has("desk")) {
      this.project = this.desk?.project;
      this.#subscribe();
    }
    super.willUpdate(changed);
  }

  #subscribe(): void {
    this.#unsubscribe?.();
    this.#unsubscribe = this.isConnected ? this.desk?.subscribe(() => this.requestUpdate()) : undefined;
  }
}
