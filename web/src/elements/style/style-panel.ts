import { html, nothing, type PropertyValues } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { CircleAlert, EyeOff, Info, Paintbrush, RotateCcw } from "lucide";
import type { Labels, Layer } from "../../../generated/protocol.ts";
import { valueOf } from "../chat/fields.ts";
import { define } from "../define.ts";
import { DeskElement } from "../desk/desk-element.ts";
import { vacancy } from "../desk/vacancy.ts";
import { askView } from "../editor/ask-view.ts";
import { causeOf, kindOf } from "../editor/notices.ts";
import { controlStyles } from "../form/form.styles.ts";
import { formatNumber, say, t } from "../i18n.ts";
import { icon } from "../icons.ts";
import { visibility } from "../layers/commands.ts";
import { legendStyles, Tallies } from "../layers/legend.ts";
import { usualLabelColors } from "../map/labels.ts";
import { classColors, dimensionsOf, usualOpacity } from "../map/paint.ts";
import { theme } from "../theme.ts";
import { renderColoring } from "./colors.ts";
import { choice, colorLine, fieldChoice, numberFields, pixels, slider, type Styling } from "./controls.ts";
import { stylePanelStyles } from "./style-panel.styles.ts";
import { renderWording } from "./wording.ts";

type Section = "colors" | "legend" | "shapes" | "labels";

/** No field's name starts with a line break. */
const EXPRESSION = "\nexpression";

/** How the active layer is drawn. Each choice is applied at once, as one undo step. */
export class StylePanel extends DeskElement {
  static override properties = { ramps: { state: true }, writing: { state: true } };
  declare private ramps?: Styling["ramps"];
  /** The id of the layer whose labels are being written as an expression. */
  declare private writing?: string;
  /** What the last call had to say. It is shown while the project stays as that left it. */
  #remarks?: { section: Section; layer: string; change: number; lines: string[]; failed: boolean };
  #calls: Promise<unknown> = Promise.resolve();
  #waiting = 0;
  readonly #tallies = new Tallies(this);

  static override styles = [theme, controlStyles, legendStyles, stylePanelStyles];

  override focus(): void {
    this.renderRoot.querySelector<HTMLElement>("select, p")?.focus();
  }

  protected override firstUpdated(): void {
    this.desk!.attempt(t("The colours could not be loaded"), async () => {
      this.ramps = await askView<Styling["ramps"]>(this.session!, "ramps");
    });
  }

  /** Until a choice has been applied, drawing would put its control back. */
  protected override shouldUpdate(changed: PropertyValues): boolean {
    return this.#waiting === 0 || changed.has("desk");
  }

  protected override render() {
    const desk = this.desk!;
    const layers = desk.state.project.layers.filter(({ data }) => data.geometry).reverse();
    const layer = layers.find(({ id }) => id === desk.activeLayer) ?? layers[0];
    if (!layer) return vacancy(desk, Paintbrush, t("Add a layer with points, lines or polygons to style it."));
    const tally = this.#tallies.of(desk.session, layer);
    const showing: Styling["showing"] = (edit) => (value) => {
      if (value === undefined) return desk.frame.map.tryOn();
      const style = structuredClone(layer.style);
      edit(style, value);
      desk.frame.map.tryOn({ layer: layer.id, style });
    };
    const section = (section: Section, heading: string, content: (styling: Styling) => unknown) => {
      const call: Styling["call"] = (tool, args) => this.#call(section, layer.id, tool, args);
      return html`<section aria-labelledby="${section}-heading">
        <h3 id="${section}-heading">${heading}</h3>
        ${content({ layer, tally, ramps: this.ramps ?? [], call, showing })}
        <div class="remarks" role="status">${this.#renderRemarks(section, layer)}</div>
      </section>`;
    };
    const names = layers.map(({ id, name }): [string, string] => [id, name]);
    const hidden = html`<p class="remark small">
      ${icon(EyeOff)}<span>${t("This layer is hidden.")}</span>
      <button @click=${visibility(desk, layer).run}>${t("Show")}</button>
    </p>`;
    return html`<section>
        ${choice("layer", t("Layer"), names, layer.id, (activeLayer) => desk.set({ activeLayer }))}
        ${layer.visible ? nothing : hidden}
      </section>
      ${keyed(layer.id, [
        section("colors", t("Colour"), renderColoring),
        section("legend", t("Legend"), renderWording),
        section("shapes", t("Appearance"), (styling) => this.#appearance(styling)),
        section("labels", t("Labels"), (styling) => this.#labels(styling)),
      ])}`;
  }

  #appearance({ layer, call, showing }: Styling) {
    const { coloring, opacity, size, outline, sizing } = layer.style;
    const { points, lines, areas } = dimensionsOf(layer);
    const set = (args: object) => call("style_layer", args);
    const percent = (value: number) => formatNumber(value / 100, { style: "percent" });
    const fade = slider(
      { id: "opacity", label: t("Opacity"), range: [0, 100, 1], write: percent },
      Math.round(100 * (opacity ?? usualOpacity(layer))),
      (value) => set({ opacity: value / 100 }),
      showing((style, value) => (style.opacity = value / 100)),
    );
    if ("heat" in coloring) return fade;
    const sizes = { id: "sizing", label: t("Size by"), none: areas ? t("No circles") : t("One size") };
    const largest = { id: "largest", label: t("Largest"), write: pixels };
    const plain = { id: "size", label: points ? t("Radius") : t("Width"), write: pixels, isAutomatic: size === null };
    const usualOutline = areas && "single" in coloring ? classColors(coloring)[0] : usualLabelColors(this.#dark).halo;
    const reset = html`<button class="quiet add" @click=${() => set({ reset: true })}>
      ${icon(RotateCcw)}${t("Back to the defaults")}
    </button>`;
    const showLargest = showing<number>(({ sizing }, largest) => (sizing!.largest = largest));
    const showSize = showing<number>((style, size) => (style.size = size));
    const showOutline = showing<string>((style, outline) => (style.outline = outline));
    return html`
      ${fieldChoice(sizes, numberFields(layer), sizing?.field, (field) => call("size_by_field", { field }))}
      ${sizing ? slider({ ...largest, range: [2, 80, 1] }, sizing.largest, (largest) => call("size_by_field", { largest }), showLargest) : nothing}
      ${!sizing && (points || lines) ? slider({ ...plain, range: [0.5, 20, 0.5] }, size ?? (points ? 4 : 2), (size) => set({ size }), showSize) : nothing}
      ${fade}
      ${points || areas ? colorLine(t("Outline"), outline ?? usualOutline, (outline) => set({ outline }), showOutline) : nothing}
      ${(opacity ?? size ?? outline) === null ? nothing : reset}
    `;
  }

  #labels({ layer, call, showing }: Styling) {
    const { labels } = layer.style;
    const set = (args: object) => call("label_layer", args);
    const names = layer.data.fields.map(({ name }) => name);
    const isField = !labels || names.includes(labels.text);
    const isWritten = !isField || this.writing === layer.id;
    const choices: [string, string][] = [
      ["", t("No labels")],
      ...names.map((name): [string, string] => [name, name]),
      [EXPRESSION, t("SQL expression…")],
    ];
    const choose = (text: string) => {
      this.writing = text === EXPRESSION ? layer.id : undefined;
      if (text !== EXPRESSION && text !== (labels?.text ?? "")) set({ text });
    };
    const expression = html`<div class="field">
      <input
        class="code"
        aria-label=${t("Label expression")}
        aria-describedby="expression-hint"
        autocomplete="off"
        autocapitalize="off"
        spellcheck="false"
        .value=${labels && isField ? quoted(labels.text) : (labels?.text ?? "")}
        @change=${(event: Event) => set({ text: valueOf(event) })}
      />
      <p id="expression-hint" class="small muted">
        ${t("Such as {example}. Press Enter to apply it.", { example: exampleFor(layer) })}
      </p>
    </div>`;
    const usual = usualLabelColors(this.#dark);
    const show = <Key extends keyof Labels>(key: Key) =>
      showing<Labels[Key]>(({ labels }, value) => (labels![key] = value));
    return html`
      ${choice("text", t("Label with"), choices, isWritten ? EXPRESSION : (labels?.text ?? ""), choose)}
      ${isWritten ? expression : nothing}
      ${
        labels
          ? html`${slider({ id: "text-size", label: t("Text size"), range: [8, 32, 1], write: pixels }, labels.size, (size) => set({ text_size: size }), show("size"))}
            ${colorLine(t("Text colour"), labels.color ?? usual.color, (color) => set({ color }), show("color"))}
            ${colorLine(t("Halo"), labels.halo ?? usual.halo, (halo) => set({ halo }), show("halo"))}`
          : nothing
      }
    `;
  }

  get #dark(): boolean {
    return this.desk!.frame.map.dark;
  }

  #renderRemarks(section: Section, { id }: Layer) {
    const remarks = this.#remarks;
    if (remarks?.section !== section || remarks.layer !== id || remarks.change !== this.state!.change) return nothing;
    return remarks.lines.map(
      (line) =>
        html`<p class="remark small ${remarks.failed ? "fault" : "muted"}">
          ${icon(remarks.failed ? CircleAlert : Info)}<span>${line}</span>
        </p>`,
    );
  }

  #call(section: Section, id: string, ...[tool, args]: Parameters<Styling["call"]>): void {
    const { session, frame } = this.desk!;
    const remark = (lines: string[], failed: boolean) =>
      (this.#remarks = { section, layer: id, change: session.state.change, lines, failed });
    const run = async () => {
      const layer = session.state.project.layers.find((layer) => layer.id === id);
      if (!layer) return;
      const given = typeof args === "function" ? (args(layer) as object) : args;
      const answer = await session.request({
        call: { tool, args: JSON.parse(JSON.stringify({ ...given, layer: id })) as Record<string, unknown> },
      });
      remark(answer.type === "called" ? answer.notes.map(say) : [], false);
    };
    this.#waiting++;
    this.#calls = this.#calls
      .then(run)
      .catch((error: unknown) => {
        frame.map.tryOn();
        remark(kindOf(error) === "cancelled" ? [] : [causeOf(error)], true);
      })
      .finally(() => {
        this.#waiting--;
        this.requestUpdate();
        void this.updateComplete.then(() =>
          this.renderRoot.querySelector(".fault")?.scrollIntoView({ block: "nearest" }),
        );
      });
  }
}

function quoted(field: string): string {
  return /^[a-z_]\w*$/i.test(field) ? field : `"${field.replaceAll('"', '""')}"`;
}

/** In the layer's own fields, where it has the kinds. */
function exampleFor({ data: { fields } }: Layer): string {
  const texts = fields.filter(({ type }) => type === "text");
  const text = (texts.find(({ name }) => /name/i.test(name)) ?? texts[0])?.name;
  const number = fields.findLast(({ type }) => type === "float")?.name;
  if (!number) return `upper(${quoted(text ?? "name")})`;
  return `${text ? `${quoted(text)} || ' ' || ` : ""}round(${quoted(number)}, 1)`;
}

define("alidade-style-panel", StylePanel);
