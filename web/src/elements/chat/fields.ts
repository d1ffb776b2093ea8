// The controls of the settings dialog.
import { html, nothing } from "lit";
import { live } from "lit/directives/live.js";
import { ChevronDown } from "lucide";
import { icon } from "../icons.ts";

interface Field {
  id: string;
  label: string;
  hint?: string;
}

export const valueOf = (event: Event) => (event.target as HTMLInputElement).value;

export function field({ id, label, hint }: Field, control: unknown) {
  return html`<div class="field"><label for=${id}>${label}</label>${control}${hinted(id, hint)}</div>`;
}

export function textField(
  options: Field & { type?: "password" | "url"; placeholder?: string; isRequired?: boolean; commit?: () => void },
  value: string,
  change: (value: string) => void,
) {
  return field(
    options,
    html`<input
      id=${options.id}
      type=${options.type ?? "text"}
      autocomplete="off"
      autocapitalize="off"
      spellcheck="false"
      placeholder=${options.placeholder ?? nothing}
      aria-describedby=${options.hint ? `${options.id}-hint` : nothing}
      ?required=${options.isRequired}
      .value=${live(value)}
      @input=${(event: Event) => change(valueOf(event))}
      @change=${options.commit}
    />`,
  );
}

/** For a whole number above zero. Left empty, it gives `undefined`. */
export function countField(
  options: Field & { placeholder?: string },
  value: number | undefined,
  change: (value?: number) => void,
) {
  return field(
    options,
    html`<input
      id=${options.id}
      type="number"
      inputmode="numeric"
      min="1"
      max="4000000000"
      placeholder=${options.placeholder ?? nothing}
      aria-describedby=${options.hint ? `${options.id}-hint` : nothing}
      value=${value ?? ""}
      @input=${(event: Event) => change(valueOf(event) === "" ? undefined : Number(valueOf(event)))}
    />`,
  );
}

export function selectField(
  options: Field,
  choices: [value: string, name: string][],
  value: string,
  change: (value: string) => void,
) {
  return field(
    options,
    html`<div class="combo">
      <select
        id=${options.id}
        aria-describedby=${options.hint ? `${options.id}-hint` : nothing}
        @change=${(event: Event) => change(valueOf(event))}
      >
        ${choices.map(([choice, name]) => html`<option value=${choice} .selected=${live(choice === value)}>${name}</option>`)}</select
      ><span class="sign">${icon(ChevronDown)}</span>
    </div>`,
  );
}

export function tickBox({ id, label, hint }: Field, isTicked: boolean, change: (isTicked: boolean) => void) {
  return html`<div class="tick">
    <input
      id=${id}
      type="checkbox"
      aria-describedby=${hint ? `${id}-hint` : nothing}
      .checked=${live(isTicked)}
      @change=${(event: Event) => change((event.target as HTMLInputElement).checked)}
    />
    <div><label for=${id}>${label}</label>${hinted(id, hint)}</div>
  </div>`;
}

function hinted(id: string, hint?: string) {
  return hint ? html`<p id="${id}-hint" class="muted small">${hint}</p>` : nothing;
}
