// One control for each kind of value. None knows of schemas.
import { html, nothing } from "lit";
import { live } from "lit/directives/live.js";
import { ChevronDown, X } from "lucide";
import { valueOf } from "../chat/fields.ts";
import { t } from "../i18n.ts";
import { icon } from "../icons.ts";
import { quoted } from "./schema.ts";

export interface Control {
  id: string;
  /** For one that no `label` element names. */
  label?: string;
  /** The id of its hint and its error. */
  describedBy?: string;
  isRequired?: boolean;
  isInvalid?: boolean;
}

export type Choice = [value: string, label: string];

export function select(control: Control, choices: Choice[], value: string, change: (value: string) => void) {
  return html`<div class="combo">
    <select
      id=${control.id}
      aria-label=${control.label ?? nothing}
      aria-describedby=${control.describedBy ?? nothing}
      aria-invalid=${!!control.isInvalid}
      ?required=${control.isRequired}
      @change=${(event: Event) => change(valueOf(event))}
    >
      ${choices.map(([choice, name]) => html`<option value=${choice} .selected=${live(choice === value)}>${name}</option>`)}</select
    ><span class="sign">${icon(ChevronDown)}</span>
  </div>`;
}

/** Some of `choices`, in the order in which they were chosen. */
export function several(control: Control, choices: Choice[], chosen: string[], change: (chosen: string[]) => void) {
  const chip = (value: string) => {
    const name = choices.find(([choice]) => choice === value)?.[1] ?? value;
    const remove = (event: Event) => {
      (event.target as Element).closest(".field")?.querySelector("select")?.focus();
      change(chosen.filter((other) => other !== value));
    };
    return html`<button type="button" aria-label=${t("Remove {name}", { name })} @click=${remove}>
      <span class="truncate">${name}</span>${icon(X)}
    </button>`;
  };
  const left = choices.filter(([choice]) => !chosen.includes(choice));
  const prompt = choices.length === 0 ? t("Nothing to choose from") : chosen[0] ? t("Add another…") : t("Choose…");
  const adder = { ...control, isRequired: control.isRequired && chosen.length === 0 };
  return html`${chosen.length > 0 ? html`<div class="chips">${chosen.map(chip)}</div>` : nothing}
  ${select(adder, [["", prompt], ...left], "", (value) => change(value ? [...chosen, value] : chosen))}`;
}

export function text(control: Control, value: string, change: (value: string) => void, placeholder?: string) {
  return html`<input
    id=${control.id}
    autocomplete="off"
    spellcheck="false"
    placeholder=${placeholder ?? nothing}
    aria-label=${control.label ?? nothing}
    aria-describedby=${control.describedBy ?? nothing}
    aria-invalid=${!!control.isInvalid}
    ?required=${control.isRequired}
    .value=${live(value)}
    @input=${(event: Event) => change(valueOf(event))}
  />`;
}

export function number(
  control: Control & { isWhole?: boolean; least?: number; most?: number },
  value: number | undefined,
  change: (value?: number) => void,
) {
  // As an attribute, the value leaves alone what is being typed, such as "1." or "-".
  return html`<input
    id=${control.id}
    type="number"
    step=${control.isWhole ? 1 : "any"}
    min=${control.least ?? nothing}
    max=${control.most ?? nothing}
    placeholder=${control.label ?? nothing}
    aria-label=${control.label ?? nothing}
    aria-describedby=${control.describedBy ?? nothing}
    aria-invalid=${!!control.isInvalid}
    ?required=${control.isRequired}
    value=${value ?? ""}
    @input=${(event: Event) => change(valueOf(event) === "" ? undefined : Number(valueOf(event)))}
  />`;
}

/** A menu that puts a name at the caret of the text area beside it. */
export function inserter(id: string, prompt: string, names: string[], change: (value: string) => void) {
  if (names.length === 0) return nothing;
  const insert = (event: Event) => {
    const menu = event.target as HTMLSelectElement;
    const area = (menu.getRootNode() as ShadowRoot).getElementById(id) as HTMLTextAreaElement;
    area.setRangeText(quoted(menu.value), area.selectionStart, area.selectionEnd, "end");
    menu.value = "";
    area.focus();
    change(area.value);
  };
  return html`<select class="inserter" aria-label=${prompt} @change=${insert}>
    <option value="">${prompt}</option>
    ${names.map((name) => html`<option value=${name}>${name}</option>`)}
  </select>`;
}

export function code(control: Control, value: string, change: (value: string) => void, placeholder?: string) {
  return html`<textarea
    id=${control.id}
    class="code"
    rows="2"
    autocapitalize="off"
    spellcheck="false"
    placeholder=${placeholder ?? nothing}
    aria-label=${control.label ?? nothing}
    aria-describedby=${control.describedBy ?? nothing}
    aria-invalid=${!!control.isInvalid}
    ?required=${control.isRequired}
    .value=${live(value)}
    @input=${(event: Event) => change(valueOf(event))}
  ></textarea>`;
}
