// Small pieces that the chat and its dialogs share.
import { html, LitElement, nothing } from "lit";
import { AsyncDirective, directive } from "lit/async-directive.js";
import { ref } from "lit/directives/ref.js";
import { ChevronRight, CircleAlert, type IconNode, TriangleAlert } from "lucide";
import type { Failure, Message } from "../../../generated/protocol.ts";
import type { AlidadeError } from "../../api.ts";
import { causeOf, type Labels, sayWith, t } from "../i18n.ts";
import { icon } from "../icons.ts";

/** An element inside the chat. It has no shadow root, so it shares the chat's styles and ids. */
export class Part extends LitElement {
  protected override createRenderRoot() {
    return this;
  }
}

export function iconButton(node: IconNode, label: string, click: (event: Event) => unknown, disabled = false) {
  return html`<button
    type="button"
    class="quiet square"
    aria-label=${label}
    title=${label}
    ?disabled=${disabled}
    @click=${click}
  >
    ${icon(node)}
  </button>`;
}

class Fold extends AsyncDirective {
  #isOpen = false;

  render(head: unknown, body: () => unknown, className = ""): unknown {
    const toggled = (event: Event) => {
      this.#isOpen = (event.target as HTMLDetailsElement).open;
      if (this.isConnected) this.setValue(this.render(head, body, className));
    };
    return html`<details class="fold ${className}" @toggle=${toggled}>
      <summary>${head}${icon(ChevronRight, "chevron")}</summary>
      ${this.#isOpen ? html`<div class="unfolded">${body()}</div>` : nothing}
    </details>`;
  }
}

/** A row that opens. Its body is made only while it is open. */
export const fold = directive(Fold);

/** For a `dialog` that is in the template only while it is open. */
export const modal = () => ref(showModal);

function showModal(dialog?: Element): void {
  // The template is not in the document yet.
  queueMicrotask(
    () => dialog?.isConnected && !dialog.hasAttribute("open") && (dialog as HTMLDialogElement).showModal(),
  );
}

export function closeDialog(event: Event, result = ""): void {
  (event.target as Element).closest("dialog")?.close(result);
}

/** Text that may scroll, and so must be reachable by keyboard. */
export const verbatim = (text: string) => html`<pre class="verbatim" tabindex="0">${text}</pre>`;

export function serverWords(words?: string | null) {
  return words ? fold(html`<span>${t("What the server said")}</span>`, () => verbatim(words), "small") : nothing;
}

/** A failure in the state, or the error of a refused call. */
export function problem(error: Failure | AlidadeError, className = "", labels?: Labels) {
  const sentence = typeof error.message === "string" ? causeOf(error, labels) : sayWith(error.message, labels);
  return html`<div class="remark danger ${className}">
    ${icon(CircleAlert)}
    <div>
      <p>${sentence}</p>
      ${serverWords(error.server)}
    </div>
  </div>`;
}

export function warning(message: Message, labels?: Labels) {
  return html`<div class="remark warning">
    ${icon(TriangleAlert)}
    <p><span class="visually-hidden">${t("Warning:")} </span>${sayWith(message, labels)}</p>
  </div>`;
}
