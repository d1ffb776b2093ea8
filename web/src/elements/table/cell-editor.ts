import { css, html, LitElement, nothing } from "lit";
import type { FieldType } from "../../../generated/protocol.ts";
import { define } from "../define.ts";
import { t } from "../i18n.ts";
import { theme } from "../theme.ts";

/** A cell that is being edited. */
export interface Entry {
  field: { name: string; type: FieldType };
  text: string;
  /** Whether `text` is other than what the cell holds. */
  isChanged?: boolean;
  /** Why `text` was refused. */
  error?: string;
}

export interface Finish {
  /** Absent if the cell is to stay as it is. */
  value?: string | null;
  /** The key that ended it, unless the focus left. A button counts as Escape, since the cursor stays. */
  key?: "Enter" | "Tab" | "Shift+Tab" | "Escape";
}

const EXAMPLES: Partial<Record<FieldType, string>> = {
  boolean: "true / false",
  date: "2024-01-31",
  timestamp: "2024-01-31T14:30",
};

/** Takes the focus, and fires `finish` once for each `entry`, with a `Finish`. */
export class CellEditor extends LitElement {
  static override properties = { entry: { attribute: false } };
  declare entry: Entry;
  #isTyped = false;
  #isFinished = false;

  static override styles = [
    theme,
    css`
      :host {
        display: flex;
        flex-direction: column;
        border-radius: 4px;
        background: var(--raised);
        box-shadow:
          0 0 0 2px var(--accent),
          var(--shadow);
        color-scheme: inherit;
        font-size: 13px;
      }
      :host([upward]) {
        flex-direction: column-reverse;
      }
      textarea {
        width: 100%;
        min-height: var(--row, 28px);
        max-height: 5lh;
        padding: calc((var(--row, 28px) - 1lh) / 2) 10px;
        border: 0;
        outline: 0;
        background: none;
        resize: none;
        field-sizing: content;
      }
      textarea:focus-visible {
        outline: 0;
        box-shadow: none;
      }
      p {
        padding: 4px 10px;
        background: var(--danger-soft);
        color: var(--danger);
        overflow-wrap: anywhere;
      }
      button {
        justify-content: start;
        min-height: calc(var(--control) - 8px);
        padding: 0 10px;
        border-radius: 0;
        color: var(--muted);
        font-weight: 400;
      }
      div {
        display: flex;
        flex-wrap: wrap;
      }
      button.keep {
        margin-left: auto;
        color: var(--accent);
        font-weight: 600;
      }
    `,
  ];

  protected override render() {
    const { field, error } = this.entry;
    return html`
      <textarea
        rows="1"
        autocapitalize="off"
        spellcheck="false"
        enterkeyhint="done"
        placeholder=${EXAMPLES[field.type] ?? nothing}
        aria-label=${t("Value of {field}", { field: field.name })}
        aria-invalid=${!!error}
        @input=${() => (this.#isTyped = true)}
        @keydown=${this.#key}
        @blur=${this.#blur}
      ></textarea>
      ${error ? html`<p class="small" role="alert">${error}</p>` : nothing}
      <div @mousedown=${(event: Event) => event.preventDefault()}>
        <button class="quiet small" tabindex="-1" @click=${() => this.#finish({ value: null, key: "Escape" })}>${t("Set to no value")}</button>
        <button class="quiet small keep" tabindex="-1" @click=${() => this.#finish({ value: this.#value, key: "Escape" })}>${t("Save|a value")}</button>
      </div>
    `;
  }

  protected override updated(): void {
    this.#isTyped = this.#isFinished = false;
    this.#input.value = this.entry.text;
    this.#input.focus({ preventScroll: true });
    if (!this.entry.isChanged || this.entry.error) this.#input.select();
  }

  get #input(): HTMLTextAreaElement {
    return this.renderRoot.querySelector("textarea")!;
  }

  get #value(): string | undefined {
    return this.#isTyped || this.entry.isChanged ? this.#input.value : undefined;
  }

  #key(event: KeyboardEvent): void {
    const { key, shiftKey } = event;
    event.stopPropagation();
    if (event.isComposing || !(key === "Escape" || key === "Tab" || (key === "Enter" && !shiftKey))) return;
    event.preventDefault();
    this.#finish({
      value: key === "Escape" ? undefined : this.#value,
      key: key === "Tab" && shiftKey ? "Shift+Tab" : key,
    });
  }

  #blur(): void {
    // Going to another window, to copy something, is no end to the edit.
    if (!this.ownerDocument.hasFocus()) return;
    this.#finish({ value: this.entry.error && !this.#isTyped ? undefined : this.#value });
  }

  #finish(detail: Finish): void {
    if (this.#isFinished) return;
    this.#isFinished = true;
    this.dispatchEvent(new CustomEvent("finish", { detail }));
  }
}

define("alidade-cell-editor", CellEditor);
