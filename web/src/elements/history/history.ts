import { css, html, nothing, type PropertyValues } from "lit";
import { repeat } from "lit/directives/repeat.js";
import { Sparkles, User } from "lucide";
import type { ChangeInfo } from "../../../generated/protocol.ts";
import { define } from "../define.ts";
import { DeskElement } from "../desk/desk-element.ts";
import { formatTime, say, t } from "../i18n.ts";
import { icon } from "../icons.ts";
import { theme } from "../theme.ts";

/** Every change that can be undone or redone, the latest first. Choosing one puts the project as that left it. */
export class HistoryPanel extends DeskElement {
  static override properties = { changes: { state: true } };
  declare private changes?: ChangeInfo[];
  /** The latest change in effect when the list was asked for. */
  #listedAt?: number;

  static override styles = [
    theme,
    css`
      :host {
        overflow-y: auto;
      }
      p {
        padding: 12px 16px 6px;
        outline: 0 !important;
      }
      ol {
        margin: 0;
        padding: 4px 8px 12px;
        list-style: none;
      }
      button.quiet {
        gap: 10px;
        align-items: start;
        width: 100%;
        padding: 8px;
        font-size: 13px;
        font-weight: 400;
        text-align: start;
        outline-offset: -2px;
      }
      button[aria-current="true"] {
        background: var(--accent-soft);
      }
      .icon {
        width: 26px;
        height: 26px;
        padding: 6px;
        border-radius: 50%;
        background: var(--hover);
        color: var(--muted);
      }
      .icon.agent {
        color: var(--accent);
      }
      .words {
        display: grid;
        flex: 1;
        overflow-wrap: anywhere;
      }
      .undone {
        color: var(--muted);
      }
      [aria-current="true"] .badge {
        background: var(--accent);
        color: var(--on-accent);
      }
    `,
  ];

  override focus(): void {
    this.renderRoot.querySelector<HTMLElement>("p")?.focus();
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.#listedAt = undefined;
  }

  protected override willUpdate(changed: PropertyValues): void {
    super.willUpdate(changed);
    if (this.#listedAt === this.state?.change) return;
    this.#listedAt = this.state?.change;
    this.attempt(t("The history could not be read"), async () => {
      const answer = await this.session!.request("history");
      if (answer.type === "history") this.changes = answer.changes.reverse();
    });
  }

  protected override render() {
    const { changes = [] } = this;
    const advice =
      changes.length === 1
        ? t("Each change that you or the agent make will be listed here.")
        : t("Choose a change to go back to just after it. The later ones stay until you change something else.");
    return html`<p class="small muted" tabindex="-1">${advice}</p>
      <ol aria-label=${t("Changes")}>
        ${repeat(
          changes,
          ({ id }) => id,
          (change) => this.#row(change),
        )}
      </ol>`;
  }

  #row({ id, actor, label, time }: ChangeInfo) {
    const now = this.state!.change;
    const when = { time: formatTime(time) };
    const go = () => this.attempt(t("The project was not changed"), () => this.session!.request({ go_to: id }));
    return html`<li>
      <button class="quiet" aria-current=${id === now} @click=${go}>
        ${icon(actor === "agent" ? Sparkles : User, actor)}
        <span class="words ${id > now ? "undone" : ""}">
          <span>${say(label)}</span>
          <span class="small muted">${actor === "agent" ? t("The agent · {time}", when) : t("You · {time}", when)}</span>
        </span>
        ${id >= now ? html`<span class="badge">${id === now ? t("Now") : t("Undone")}</span>` : nothing}
      </button>
    </li>`;
  }
}

define("alidade-history", HistoryPanel);
