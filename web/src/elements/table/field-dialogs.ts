import { html, nothing } from "lit";
import type { Layer } from "../../../generated/protocol.ts";
import { field as labelled, selectField, textField, tickBox } from "../chat/fields.ts";
import { define } from "../define.ts";
import { askView } from "../editor/ask-view.ts";
import { Dialog, noticeOf, type Option, radios } from "../editor/dialogs/dialog.ts";
import type { Notice } from "../editor/notices.ts";
import { code, inserter } from "../form/controls.ts";
import { controlStyles } from "../form/form.styles.ts";
import { plural, t } from "../i18n.ts";
import { bare } from "../map/scene.ts";
import type { Field } from "./columns.ts";
import type { Sheet } from "./sheet.ts";
import { fieldTypes, isNumeric } from "./types.ts";

export interface OfField {
  sheet: Sheet;
  field: Field;
}

abstract class FieldDialog<Given> extends Dialog<Given> {
  static override styles = [...Dialog.styles, controlStyles];

  protected formula(layer: Layer, value: string, change: (value: string) => void, isRequired: boolean) {
    const names = layer.data.fields.map(({ name }) => name);
    const hint = isRequired
      ? t("In SQL. Text goes in single quotes.")
      : t("In SQL. Leave it empty for a field with no values yet.");
    const example = layer.data.geometry ? "ST_Area(geometry) / 10000" : undefined;
    return labelled(
      { id: "formula", label: t("Formula"), hint },
      html`${code({ id: "formula", describedBy: "formula-hint", isRequired }, value, this.setter(change), example)}
      ${inserter("formula", t("Insert a field"), names, this.setter(change))}`,
    );
  }

  protected nameField(value: string, change: (name: string) => void) {
    return textField({ id: "name", label: t("Name"), isRequired: true }, value, this.setter(change));
  }

  protected typeField(value: string, change: (type: string) => void, more: [string, string][] = []) {
    const types = Object.entries(fieldTypes()).map(([type, { label }]): [string, string] => [type, label]);
    return selectField({ id: "type", label: t("Type") }, [...more, ...types], value, this.setter(change));
  }
}

export class AddFieldDialog extends FieldDialog<Layer> {
  #name = "";
  #type = "";
  #formula = "";

  protected get heading(): string {
    return t("Add a field to {layer}", { layer: this.given.name });
  }

  protected get action(): string {
    return t("Add");
  }

  protected content() {
    return html`<div class="pair">
        ${this.nameField(this.#name, (name) => (this.#name = name))}
        ${this.typeField(this.#type, (type) => (this.#type = type), [["", t("Automatic")]])}
      </div>
      ${this.formula(this.given, this.#formula, (formula) => (this.#formula = formula), false)}`;
  }

  protected async submit(): Promise<Notice> {
    const args = { layer: this.given.id, name: this.#name, type: this.#type || undefined, expression: this.#formula };
    return noticeOf(t("Added the field {field}", { field: this.#name }), await this.call("add_field", args));
  }
}

export class CalculateDialog extends FieldDialog<OfField> {
  #formula = "";
  #rows: "all" | "shown" | "selected" = "all";

  protected get heading(): string {
    return t("Calculate {field}", { field: this.given.field.name });
  }

  protected get action(): string {
    return t("Calculate");
  }

  protected override start(): void {
    if (this.given.sheet.isFiltered) this.#rows = "shown";
  }

  protected content() {
    const { layer, selected, isFiltered, pager } = this.given.sheet;
    const options: Option<"all" | "shown" | "selected">[] = [
      ["all", plural(layer.data.rows, "The {count} row", "All {count} rows")],
    ];
    if (isFiltered) options.push(["shown", t("Those shown ({count})", { count: pager.listing?.count ?? 0 })]);
    if (selected.length > 0) options.push(["selected", t("The selection ({selected})", { selected: selected.length })]);
    return html`${this.formula(layer, this.#formula, (formula) => (this.#formula = formula), true)}
    ${radios(
      t("Rows"),
      options,
      this.#rows,
      this.setter((rows) => (this.#rows = rows)),
    )}`;
  }

  protected async submit(): Promise<Notice> {
    const { sheet, field } = this.given;
    const { layer, pager, selected } = sheet;
    // Either word is the feature's id, unless a field has that name.
    const id = layer.data.fields.some(({ name }) => /^rowid$/i.test(name)) ? "fid" : "rowid";
    const { where } = this.#rows === "shown" ? await pager.ask<{ where: string | null }>("count") : { where: null };
    const isOfSelection = this.#rows === "selected" || (this.#rows === "shown" && sheet.selectedOnly);
    const condition = [where, isOfSelection && `${id} IN (${selected.join()})`].filter(Boolean).join(" AND ");
    const args = { layer: layer.id, field: field.name, expression: this.#formula, where: condition || undefined };
    return noticeOf(t("Calculated {field}", { field: field.name }), await this.call("update_values", args));
  }
}

export class RenameDialog extends FieldDialog<OfField> {
  #name = "";

  protected get heading(): string {
    return t("Rename {field}", { field: this.given.field.name });
  }

  protected get action(): string {
    return t("Rename");
  }

  protected override start(): void {
    this.#name = this.given.field.name;
  }

  protected content() {
    return this.nameField(this.#name, (name) => (this.#name = name));
  }

  protected async submit(): Promise<Notice> {
    const { sheet, field } = this.given;
    const answer = await this.call("rename_field", { layer: sheet.layer.id, field: field.name, name: this.#name });
    return noticeOf(t("Renamed {field} as {name}", { field: field.name, name: this.#name }), answer);
  }
}

export class RetypeDialog extends FieldDialog<OfField> {
  #type: Field["type"] = "text";
  #format = "";
  #dropsUnfit = false;
  /** Until it has been shown or overruled, nothing can be submitted. */
  #suggesting?: Promise<unknown>;

  protected get heading(): string {
    return t("Change the type of {field}", { field: this.given.field.name });
  }

  protected get action(): string {
    return t("Change type");
  }

  protected override get canSubmit(): boolean {
    return this.#type !== this.given.field.type && !this.#suggesting;
  }

  protected override start(): void {
    this.#type = this.given.field.type;
  }

  protected override get labels() {
    return { format: t("Written like"), null_if_unfit: t("Drop the values that do not fit") };
  }

  #setType(to: Field["type"]): void {
    [this.#type, this.#format, this.#suggesting] = [to, "", undefined];
    if (this.#formats.length === 0) return;
    const { sheet, field } = this.given;
    const question = { format: { data: bare(sheet.layer.data), field: field.name, to } };
    // It is only a suggestion. The change itself says so if the layer cannot be read.
    const suggested = askView<string | null>(this.session!, question).catch(() => null);
    this.#suggesting = suggested;
    void suggested.then((format) => {
      if (this.#suggesting !== suggested) return;
      [this.#format, this.#suggesting] = [format ?? "", undefined];
      this.requestUpdate();
    });
  }

  /** The ways in which text may give the new type. */
  get #formats(): [string, string][] {
    if (this.given.field.type !== "text") return [];
    const [numbers, dates]: Record<string, string>[] = [
      { "": "1234.5", decimal_point: "1,234.5", decimal_comma: "1.234,5" },
      { "": "2024-01-31", day_first: "31/01/2024", month_first: "01/31/2024" },
    ];
    return Object.entries(isNumeric(this.#type) ? numbers : ["date", "timestamp"].includes(this.#type) ? dates : {});
  }

  protected content() {
    const format = this.setter((format: string) => ([this.#format, this.#suggesting] = [format, undefined]));
    return html`<div class="pair">
        ${this.typeField(this.#type, (type) => this.#setType(type as Field["type"]))}
        ${this.#formats.length > 0 ? selectField({ id: "format", label: this.labels.format }, this.#formats, this.#format, format) : nothing}
      </div>
      ${tickBox(
        {
          id: "unfit",
          label: this.labels.null_if_unfit,
          hint: t("Otherwise they are listed, and nothing changes."),
        },
        this.#dropsUnfit,
        this.setter((drops) => (this.#dropsUnfit = drops)),
      )}`;
  }

  protected async submit(): Promise<Notice> {
    const { sheet, field } = this.given;
    const params = {
      layer: sheet.layer.id,
      fields: [field.name],
      type: this.#type,
      format: this.#format || undefined,
      null_if_unfit: this.#dropsUnfit,
    };
    const answer = await this.call("run_algorithm", { algorithm: "retype_fields", params, replace: true });
    return noticeOf(t("Changed the type of {field}", { field: field.name }), answer);
  }
}

define("alidade-add-field-dialog", AddFieldDialog);
define("alidade-calculate-dialog", CalculateDialog);
define("alidade-rename-field-dialog", RenameDialog);
define("alidade-retype-dialog", RetypeDialog);
