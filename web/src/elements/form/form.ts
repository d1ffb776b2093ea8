import { html, LitElement, nothing, type PropertyValues } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { Plus, X } from "lucide";
import type { Layer } from "../../../generated/protocol.ts";
import type { AlidadeError, Project } from "../../api.ts";
import { tickBox } from "../chat/fields.ts";
import { iconButton } from "../chat/parts.ts";
import { define } from "../define.ts";
import { crsPicker } from "../editor/dialogs/crs-picker.ts";
import { causeOf, type Labels, t } from "../i18n.ts";
import { icon } from "../icons.ts";
import { theme } from "../theme.ts";
import { type Choice, code, type Control, inserter, number, select, several, text } from "./controls.ts";
import { controlStyles } from "./form.styles.ts";
import { labelOf, labelsOf, optionOf, plain } from "./labels.ts";
import * as schemas from "./schema.ts";
import type { Described, Params, Schema } from "./schema.ts";

/** A param, or a member of an item of one. */
interface Slot {
  /** Unique in the form. */
  id: string;
  name: string;
  schema: Schema;
  isRequired: boolean;
  value: unknown;
  set: (value: unknown) => void;
}

const METRES_IN: Record<string, number> = { m: 1, km: 1000, ft: 0.3048, mi: 1609.344 };
const EXPRESSION_FAULTS = ["invalid_expression", "unknown_field", "no_geometry"];

/**
 * The params of one algorithm. It runs nothing: it fires `params` with each new value, which may have blanks (see
 * `filled`), and `submit` on Enter. It shows `error` at the field that caused it.
 */
export class AlgorithmForm extends LitElement {
  static override properties = {
    project: { attribute: false },
    algorithm: { attribute: false },
    layers: { attribute: false },
    params: { attribute: false },
    error: { attribute: false },
  };
  declare project: Project;
  declare algorithm: Described;
  /** Those to choose from. */
  declare layers: Layer[];
  declare params: Params;
  declare error?: AlidadeError;

  static override styles = [theme, controlStyles];

  /** By slot. Params are in metres. */
  readonly #units = new Map<string, string>();
  #lastExpression?: string;
  #fault?: { id?: string; message: string };

  get labels(): Labels {
    return labelsOf(this.algorithm, (param) => this.#layer(this.params[param])?.name);
  }

  /** Points at the first field that is blank or out of range, if there is one. */
  reportValidity(): boolean {
    return this.renderRoot.querySelector("form")!.reportValidity();
  }

  override focus(): void {
    this.renderRoot.querySelector<HTMLElement>("select, input, textarea")?.focus();
  }

  protected override willUpdate(changed: PropertyValues): void {
    if (changed.has("algorithm")) {
      this.#units.clear();
      this.#lastExpression = undefined;
    }
    // The same error stays where it was, whatever has been typed elsewhere since.
    const { error } = this;
    const message = error && causeOf(error, this.labels);
    if (message !== this.#fault?.message) this.#fault = error && { id: this.#blame(error), message: message! };
  }

  protected override render() {
    const submit = (event: Event) => {
      event.preventDefault();
      this.dispatchEvent(new Event("submit"));
    };
    const members = this.#members("param", this.algorithm.params, this.params, (params) => this.#change(params));
    return keyed(
      this.algorithm,
      html`<form @submit=${submit}>${members} ${this.#faultAt(undefined)}<button hidden></button></form>`,
    );
  }

  #blame({ kind, message }: AlidadeError): string | undefined {
    if (EXPRESSION_FAULTS.includes(kind) && this.#lastExpression) return this.#lastExpression;
    const names = Object.keys(this.algorithm.params.properties ?? {});
    const named = [...message.matchAll(/"(\w+)"/g)].find(([, name]) => names.includes(name));
    return named && `param-${named[1]}`;
  }

  #faultAt(id: string | undefined) {
    const fault = this.#fault;
    return fault && fault.id === id ? html`<p class="fault small" role="alert">${fault.message}</p>` : nothing;
  }

  /** Fields that the new layer lacks are dropped. */
  #change(params: Params): void {
    for (const [name, layer] of Object.entries(this.algorithm.fields_of)) {
      if (params[layer] === this.params[layer]) continue;
      const has = (field: unknown) => this.#layer(params[layer])?.data.fields.some((known) => known.name === field);
      const value = params[name];
      params[name] = Array.isArray(value) ? value.filter(has) : has(value) ? value : undefined;
    }
    this.params = params;
    this.dispatchEvent(new CustomEvent("params", { detail: params }));
  }

  #layer(id: unknown): Layer | undefined {
    return this.layers.find((layer) => layer.id === id);
  }

  #members(parent: string, { properties = {}, required = [] }: Schema, values: Params, set: (values: Params) => void) {
    return Object.entries(properties).map(([name, schema]) =>
      this.#field({
        id: `${parent}-${name}`,
        name,
        schema,
        isRequired: required.includes(name),
        value: values[name],
        set: (value) => set({ ...values, [name]: value }),
      }),
    );
  }

  #field(slot: Slot): unknown {
    const { id, name, schema, isRequired, value, set } = slot;
    const { labels } = this;
    const [label, hint] = [
      id === `param-${name}` ? labels[name] : labelOf(name),
      plain(schema.description ?? "", labels),
    ];
    if (schema.type === "boolean" && !schemas.isThreeWay(name))
      return html`<div>${tickBox({ id, label, hint }, !!value, (on) => set(on || undefined))}${this.#faultAt(id)}</div>`;
    const about = html`<div id="${id}-about">
      ${this.#faultAt(id)} ${hint ? html`<p class="muted small">${hint}</p>` : nothing}
    </div>`;
    if (schemas.isCrs(name)) {
      const picker = crsPicker(this.project, { label, isRequired }, (value as string) ?? "", set);
      return html`<div class="field">${picker}${about}</div>`;
    }
    const control = { id, describedBy: `${id}-about`, isRequired, isInvalid: this.#fault?.id === id };
    const hasRows = schema.type === "array" && !this.#choices(slot);
    return hasRows
      ? html`<div class="field" role="group" aria-label=${label}>
          <span class="legend">${label}</span>${name === "bbox" ? this.#box(slot) : this.#rows(slot)}${about}
        </div>`
      : html`<div class="field"><label for=${id}>${label}</label>${this.#control(slot, control)}${about}</div>`;
  }

  #fieldsOf(name: string) {
    return schemas.fieldsFor(name, this.#layer(this.params[schemas.layerParamOf(this.algorithm, name)]));
  }

  #choices({ id, name, schema }: Slot): Choice[] | undefined {
    const isParam = id === `param-${name}`;
    const takes = isParam && this.algorithm.layers[name];
    if (takes) return this.layers.filter((layer) => schemas.fits(layer, takes)).map(({ id, name }) => [id, name]);
    if (isParam ? name in this.algorithm.fields_of : name === "field")
      return this.#fieldsOf(name).map(({ name, type }) => [name, `${name} (${type})`]);
    return (schema.items ?? schema).enum?.map((option) => [option, optionOf(option)]);
  }

  #control(slot: Slot, control: Control): unknown {
    const { id, name, schema, isRequired, value, set } = slot;
    const choices = this.#choices(slot);
    if (choices && schema.type === "array") return several(control, choices, (value as string[]) ?? [], set);
    if (choices) {
      const usual = schema.enum ? t("Default") : t("None");
      const blank = choices.length === 0 ? t("Nothing to choose from") : isRequired ? t("Choose…") : usual;
      return select(control, [["", blank], ...choices], (value as string) ?? "", set);
    }
    if (schema.type === "boolean") {
      const ways: Choice[] = [
        ["", t("Default")],
        ["true", t("Yes")],
        ["false", t("No")],
      ];
      return select(control, ways, JSON.stringify(value) ?? "", (way) => set(way ? way === "true" : undefined));
    }
    if (schemas.isDistance(name)) return this.#distance(slot, control);
    if (schema.type !== "string") {
      const range = { isWhole: schema.type === "integer", least: schema.minimum, most: schema.maximum };
      return number({ ...control, ...range }, value as number | undefined, set);
    }
    if (!schemas.isExpression(name)) return text(control, (value as string) ?? "", set);
    const write = (expression: string) => {
      this.#lastExpression = id;
      set(expression);
    };
    const fields = this.#fieldsOf(name).map(({ name }) => name);
    return [code(control, (value as string) ?? "", write), inserter(id, t("Insert a field"), fields, write)];
  }

  #distance({ id, name, value, set }: Slot, control: Control) {
    const unit = this.#units.get(id) ?? "m";
    const rounded = (size: number) => Number(size.toPrecision(14));
    const shown = value === undefined ? undefined : rounded((value as number) / METRES_IN[unit]);
    const give = (size: number | undefined, unit: string) => {
      this.#units.set(id, unit);
      set(size === undefined ? undefined : rounded(size * METRES_IN[unit]));
    };
    const units: Choice[] = [
      ["m", t("metres")],
      ["km", t("kilometres")],
      ["ft", t("feet")],
      ["mi", t("miles")],
    ];
    const label = t("Unit of {param}", { param: labelOf(name) });
    return html`<div class="beside">
      ${number(control, shown, (size) => give(size, unit))}
      ${select({ id: `${id}-unit`, label }, units, unit, (unit) => give(shown, unit))}
    </div>`;
  }

  #box({ id, value, set }: Slot) {
    const sides = (value as (number | undefined)[]) ?? [];
    const isRequired = sides.some((side) => side !== undefined);
    const side = (label: string, at: number) =>
      number({ id: `${id}-${at}`, label, isRequired }, sides[at], (degrees) =>
        set(Object.assign([...sides], { [at]: degrees })),
      );
    return html`<div class="corners">${[t("West"), t("South"), t("East"), t("North")].map(side)}</div>`;
  }

  #rows(slot: Slot) {
    const [items, schema] = [(slot.value as unknown[]) ?? [], slot.schema.items!];
    const row = (value: unknown, at: number) => {
      const id = `${slot.id}-${at}`;
      const label = t("{param} {number}", { param: labelOf(slot.name), number: at + 1 });
      const set = (item: unknown) => slot.set(items.map((other, place) => (place === at ? item : other)));
      const control = { id, label, isRequired: true, isInvalid: this.#fault?.id === id };
      const remove = () => slot.set(items.filter((_, place) => place !== at));
      return html`<div class="beside">
        ${
          schema.type === "object"
            ? html`<div class="item" role="group" aria-label=${label}>
                ${this.#members(id, schema, (value as Params) ?? {}, set)}
              </div>`
            : html`<div class="field">
                ${this.#control({ ...slot, id, schema, value, set }, control)}${this.#faultAt(id)}
              </div>`
        }
        ${iconButton(X, t("Remove {name}", { name: label }), remove, slot.isRequired && items.length === 1)}
      </div>`;
    };
    const add = async () => {
      slot.set([...items, undefined]);
      await this.updateComplete;
      this.renderRoot.querySelector<HTMLElement>(`[id^="${slot.id}-${items.length}"]`)?.focus();
    };
    return html`${items.map(row)}<button type="button" class="quiet add" @click=${add}>${icon(Plus)}${t("Add")}</button>`;
  }
}

define("alidade-algorithm-form", AlgorithmForm);
