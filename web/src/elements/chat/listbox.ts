import { html, nothing, type ReactiveControllerHost } from "lit";
import type { Choice } from "./completion.ts";

/** Choices beside a text field, which keeps the focus while the arrow keys move through them. */
export class Listbox {
  readonly id: string;
  #host: ReactiveControllerHost & Element;
  #pick: (choice: Choice) => void;
  #choices: Choice[] = [];
  #active = -1;

  constructor(host: ReactiveControllerHost & Element, id: string, pick: (choice: Choice) => void) {
    this.#host = host;
    this.id = id;
    this.#pick = pick;
  }

  get isOpen(): boolean {
    return this.#choices.length > 0;
  }

  /** For `aria-activedescendant`. */
  get activeId(): string | typeof nothing {
    return this.isOpen && this.#active >= 0 ? `${this.id}-${this.#active}` : nothing;
  }

  show(choices: Choice[], active = 0): void {
    this.#choices = choices;
    this.#active = active;
    this.#host.requestUpdate();
  }

  close = (): void => this.show([]);

  /** Whether it took the key. */
  press(event: KeyboardEvent): boolean {
    if (!this.isOpen || event.isComposing) return false;
    const count = this.#choices.length;
    if (event.key === "ArrowDown") this.#move((this.#active + 1) % count);
    else if (event.key === "ArrowUp") this.#move((Math.max(this.#active, 0) + count - 1) % count);
    else if (event.key === "Escape") this.close();
    else if (["Enter", "Tab"].includes(event.key) && !event.shiftKey && this.#active >= 0) this.#choose(this.#active);
    else return false;
    event.preventDefault();
    event.stopPropagation();
    return true;
  }

  render(label: string) {
    if (!this.isOpen) return nothing;
    const keepFocus = (event: Event) => event.preventDefault();
    return html`<ul
      class="menu listbox"
      id=${this.id}
      role="listbox"
      tabindex="-1"
      aria-label=${label}
      @mousedown=${keepFocus}
    >
      ${this.#choices.map(
        ({ name, detail }, at) =>
          html`<li
            id="${this.id}-${at}"
            role="option"
            aria-selected=${at === this.#active}
            @click=${() => this.#choose(at)}
          >
            <span class="truncate">${name}</span> <span class="truncate muted small" title=${detail}>${detail}</span>
          </li>`,
      )}
    </ul>`;
  }

  #move(to: number): void {
    this.show(this.#choices, to);
    this.#host.querySelector(`#${this.id}-${to}`)?.scrollIntoView({ block: "nearest" });
  }

  #choose(at: number): void {
    const choice = this.#choices[at];
    this.close();
    this.#pick(choice);
  }
}
