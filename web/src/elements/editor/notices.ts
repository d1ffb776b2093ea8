// What the editor has to tell: work in progress, an import's notes, a refusal.
import { css, html, nothing } from "lit";
import { CircleAlert, CircleCheck, Info, X } from "lucide";
import type { Task } from "../../../generated/protocol.ts";
import { causeOf, plural, say, t } from "../i18n.ts";
import { icon } from "../icons.ts";

export interface Notice {
  /** `done` goes away by itself, and a `note` without details at the project's next change. */
  tone: "done" | "note" | "failure";
  title: string;
  details?: string[];
  action?: { label: string; run: () => void };
}

/** More would cover the map, so they are folded. Warnings come first. */
const MOST_DETAILS = 3;

export function kindOf(error: unknown): string | undefined {
  return (error as { kind?: string } | undefined)?.kind;
}

export { causeOf };

/** There is nothing to tell someone who cancelled it themselves. */
export function failureNotice(title: string, error: unknown): Notice | undefined {
  return kindOf(error) === "cancelled" ? undefined : { tone: "failure", title, details: [causeOf(error)] };
}

export function renderTask({ label, progress }: Task, cancel: () => void) {
  return html`<div class="notice task">
    <div class="words">
      <p class="truncate">${say(label)}</p>
      <progress aria-label=${say(label)} value=${progress ?? nothing}></progress>
    </div>
    <button @click=${cancel}>${t("Cancel")}</button>
  </div>`;
}

export function renderNotice({ tone, title, details = [], action }: Notice, dismiss: () => void) {
  const act = () => {
    dismiss();
    action?.run();
  };
  const line = (detail: string) => html`<p class="muted">${detail}</p>`;
  const shown = details.length > MOST_DETAILS ? MOST_DETAILS - 1 : MOST_DETAILS;
  const rest = details.slice(shown);
  return html`<div class="notice ${tone} ${details.length === 0 ? "brief" : ""}" role=${tone === "failure" ? "alert" : nothing}>
    ${icon({ done: CircleCheck, note: Info, failure: CircleAlert }[tone])}
    <div class="words" tabindex=${details.length > 0 ? 0 : nothing}>
      <h3>${title}</h3>
      ${details.slice(0, shown).map(line)}
      ${
        rest.length > 0
          ? html`<details><summary>${plural(rest.length, "{count} more note", "{count} more notes")}</summary>${rest.map(line)}</details>`
          : nothing
      }
      ${action ? html`<button @click=${act}>${action.label}</button>` : nothing}
    </div>
    <button class="quiet square" aria-label=${t("Dismiss")} @click=${dismiss}>${icon(X)}</button>
  </div>`;
}

export const noticeStyles = css`
  .notice {
    display: flex;
    gap: 10px;
    align-items: start;
    width: min(440px, 100%);
    min-height: 0;
    padding: 6px 6px 6px 14px;
    border-radius: var(--radius-large);
    background: var(--raised);
    box-shadow: var(--shadow);
    pointer-events: auto;
  }
  .notice > .icon {
    margin-top: calc(var(--control) / 2 - 8px);
    color: var(--accent);
  }
  .notice.failure > .icon {
    color: var(--danger);
  }
  .notice .words {
    display: grid;
    flex: 1;
    gap: 4px;
    min-width: 0;
    max-height: min(320px, 42vh);
    padding-block: calc(var(--control) / 2 - 10px);
    overflow-y: auto;
    overflow-wrap: anywhere;
    font-size: 13px;
    line-height: 20px;
  }
  .notice summary {
    width: fit-content;
    color: var(--accent);
    cursor: pointer;
  }
  .notice details p {
    margin-top: 4px;
  }
  .notice .words button {
    position: sticky;
    bottom: 0;
    margin-top: 2px;
    box-shadow: 0 8px 0 14px var(--raised);
  }
  .notice.brief {
    width: auto;
    max-width: min(520px, 100%);
  }
  .notice.brief .words {
    display: flex;
    flex-wrap: wrap;
    gap: 0 12px;
    align-items: center;
    min-height: var(--control);
    padding: 0;
  }
  .notice.brief .words button {
    margin: 0;
    box-shadow: none;
    outline-offset: -2px;
  }
  .notice.task {
    align-items: center;
    padding-right: 10px;
    /* Most tasks are over before a card could be read. */
    animation: wait 0.3s step-end;
  }
  @keyframes wait {
    from {
      opacity: 0;
    }
  }
`;
