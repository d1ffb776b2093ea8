import { css, html, nothing, type PropertyValues } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { ChartColumn, ChartColumnBig, ChartLine, ChartScatter, ChevronRight, type IconNode, Table2 } from "lucide";
import type { Chart, ChartKind, Layer, ResultTable } from "../../../generated/protocol.ts";
import type { AlidadeError } from "../../api.ts";
import { problem } from "../chat/parts.ts";
import { conversationStyles } from "../chat/styles/conversation.ts";
import { define } from "../define.ts";
import { DeskElement } from "../desk/desk-element.ts";
import { vacancy } from "../desk/vacancy.ts";
import { askView } from "../editor/ask-view.ts";
import { kindOf } from "../editor/notices.ts";
import { type Choice, number, select, text } from "../form/controls.ts";
import { controlStyles } from "../form/form.styles.ts";
import { t } from "../i18n.ts";
import { icon } from "../icons.ts";
import { bare } from "../map/scene.ts";
import { theme } from "../theme.ts";
import "./chart-view.ts";
import { type Choices, fieldsFor, fitted, type Term, usualAggregate } from "./choices.ts";

/** A choice that no field can be called. */
const EXPRESSION = "\0";
const TYPING_PAUSE_MS = 350;

/** A form for `make_chart`, whose chart follows it and the layer. */
export class ChartPanel extends DeskElement {
  static override styles = [
    theme,
    conversationStyles,
    controlStyles,
    css`
      :host {
        overflow-y: auto;
        overscroll-behavior: contain;
      }
      .stack {
        gap: 12px;
        padding: 12px 14px 16px;
      }
      .kinds {
        display: flex;
        gap: 2px;
        padding: 2px;
        border-radius: calc(var(--radius) + 2px);
        background: var(--sunken);
      }
      .kinds label {
        position: relative;
        display: grid;
        flex: auto;
        gap: 2px;
        justify-items: center;
        padding: 6px 4px 4px;
        border-radius: var(--radius);
        color: var(--muted);
        font-size: 12px;
      }
      .kinds label:has(:checked) {
        background: var(--raised);
        box-shadow: var(--shadow);
        color: var(--text);
      }
      .kinds label:has(:focus-visible) {
        outline: 2px solid var(--accent);
      }
      .kinds input {
        position: absolute;
        inset: 0;
        width: 100%;
        height: 100%;
        margin: 0;
        opacity: 0;
        cursor: pointer;
      }
      .pairs {
        display: grid;
        grid-template-columns: repeat(2, minmax(0, 1fr));
        gap: 10px;
        align-items: start;
      }
      details .pairs {
        padding-top: 6px;
        font-size: 14px;
      }
      [role="alert"]:empty {
        position: absolute;
      }
      select {
        text-overflow: ellipsis;
      }
      .pairs .whole {
        grid-column: 1 / -1;
      }
      .answer[aria-busy="true"] {
        opacity: 0.5;
        transition: opacity 0s 0.3s;
      }
      .working {
        display: flex;
        gap: 12px;
        align-items: center;
      }
      .advice {
        padding: 24px 16px;
        text-align: center;
      }
    `,
  ];

  #layerId?: string;
  #choices?: Choices;
  /** Choices that wait for a better first field. */
  #guessed?: Choices;
  /** The terms that are being written as expressions. */
  readonly #written = new Set<Term>();
  /** The call and the data that the answer is, or will be, of. */
  #asked = "";
  #answer?: ResultTable & { chart?: Chart };
  #error?: AlidadeError;
  #working?: AbortController;
  #pause?: ReturnType<typeof setTimeout>;

  choose(layer: Layer, kind = this.#choices?.kind ?? "bar"): void {
    const old = layer.id === this.#layerId ? this.#choices : undefined;
    const choices = (this.#choices = fitted(layer, kind, old));
    this.#layerId = layer.id;
    this.#written.clear();
    if ((kind === "bar" || kind === "table") && choices.x !== old?.x) void this.#suggestGrouping(layer, choices);
    this.requestUpdate();
  }

  async #suggestGrouping({ data }: Layer, choices: Choices): Promise<void> {
    this.#guessed = choices;
    // It is only a suggestion. The chart says so if the layer cannot be read.
    const x = await askView<string | null>(this.session!, { grouping: bare(data) }).catch(() => null);
    if (this.#choices === choices) this.#set(x ? { x } : {});
  }

  override focus(): void {
    this.renderRoot.querySelector<HTMLElement>(".kinds :checked, .vacancy p")?.focus();
  }

  get #layers(): Layer[] {
    return [...(this.state?.project.layers ?? [])].reverse();
  }

  get #layer(): Layer | undefined {
    return this.#layers.find(({ id }) => id === this.#layerId);
  }

  protected override willUpdate(changed: PropertyValues): void {
    super.willUpdate(changed);
    const first = this.#layers.find(({ id }) => id === this.desk?.activeLayer) ?? this.#layers[0];
    if (!this.#layer && first) this.choose(first);
    // One call at a time: ending one would end its worker, which takes longer to start again than most charts take.
    if (this.isConnected && !this.#working && !this.#pause) void this.#compute();
  }

  protected override render() {
    const [layer, choices] = [this.#layer, this.#choices];
    if (!layer || !choices) return vacancy(this.desk, ChartColumn, t("Add a layer or a table to chart its values."));
    const { kind } = choices;
    const layers = this.#layers.map(({ id, name }): Choice => [id, name]);
    const pick = (id: string) => this.choose(this.#layers.find((layer) => layer.id === id)!);
    const xLabel = {
      bar: t("Categories"),
      table: t("Group by"),
      histogram: t("Values"),
      line: t("Horizontal axis"),
      scatter: t("Horizontal axis"),
    }[kind];
    const aggregates: Choice[] = [
      ["sum", t("Sum")],
      ["mean", t("Mean")],
      ["median", t("Median")],
      ["min", t("Minimum")],
      ["max", t("Maximum")],
    ];
    return html`<div class="stack">
      ${this.#kinds(layer, kind)}
      <div class="pairs">
        ${field("layer", t("Layer"), select({ id: "layer" }, layers, layer.id, pick))} ${this.#term(layer, "x", xLabel)}
        ${kind === "histogram" ? nothing : kind === "scatter" ? this.#term(layer, "y", t("Vertical axis")) : this.#term(layer, "y", t("Measure"), t("Number of features"))}
        ${
          choices.y && kind !== "scatter"
            ? field(
                "aggregate",
                t("Summarise as"),
                select({ id: "aggregate" }, aggregates, choices.aggregate, (aggregate) => this.#set({ aggregate })),
              )
            : nothing
        }
        ${this.#term(layer, "series", t("Split by"), t("Nothing"))}
      </div>
      <details class="fold small">
        <summary>${t("Filter and title")}${icon(ChevronRight, "chevron")}</summary>
        <div class="pairs">
          ${field(
            "where",
            t("Only features where"),
            text(
              { id: "where" },
              choices.where,
              (where) => this.#type({ where }),
              t("A condition, such as depth > 50"),
            ),
            "whole",
          )}
          ${
            kind === "table"
              ? nothing
              : field(
                  "title",
                  t("Title"),
                  text({ id: "title" }, choices.title, (title) => this.#type({ title })),
                )
          }
          ${
            kind === "bar" || kind === "histogram"
              ? keyed(
                  kind,
                  field(
                    "bars",
                    t("Number of bars"),
                    number({ id: "bars", isWhole: true, least: 1, most: 100 }, choices.bars, (bars) =>
                      this.#type({ bars }),
                    ),
                  ),
                )
              : nothing
          }
        </div>
      </details>
      <div role="alert">${this.#error ? problem(this.#error, "boxed") : nothing}</div>
      <div class="answer" aria-busy=${!!this.#working}>${this.#renderAnswer()}</div>
      ${
        this.#working
          ? html`<div class="working small">
              <progress aria-label=${t("Computing the chart")}></progress>
              <button @click=${() => this.#working?.abort()}>${t("Cancel")}</button>
            </div>`
          : nothing
      }
    </div>`;
  }

  #kinds(layer: Layer, chosen: ChartKind) {
    const kinds: [ChartKind, string, IconNode][] = [
      ["bar", t("Bar"), ChartColumn],
      ["line", t("Line"), ChartLine],
      ["scatter", t("Scatter"), ChartScatter],
      ["histogram", t("Histogram"), ChartColumnBig],
      ["table", t("Table"), Table2],
    ];
    return html`<div class="kinds" role="radiogroup" aria-label=${t("Kind of chart")}>
      ${kinds.map(
        ([kind, name, face]) =>
          html`<label><input type="radio" name="kind" .checked=${kind === chosen} @change=${() => this.choose(layer, kind)} />${icon(face)}${name}</label>`,
      )}
    </div>`;
  }

  /** A field or an expression. `none` names the choice of neither, if there is one. */
  #term(layer: Layer, term: Term, label: string, none?: string) {
    const { kind, [term]: value } = this.#choices!;
    const isWritten = this.#written.has(term);
    const choices: Choice[] = fieldsFor(layer, kind, term).map((name) => [name, name]);
    if (none || !value) choices.unshift(["", none ?? t("Choose…")]);
    const change = (choice: string) => {
      if (choice === EXPRESSION) this.#written.add(term);
      else this.#written.delete(term);
      const isUsual = this.#choices!.aggregate === usualAggregate(layer, kind, this.#choices!.y);
      const aggregate = term === "y" && isUsual && { aggregate: usualAggregate(layer, kind, choice) };
      this.#set({ [term]: choice === EXPRESSION ? "" : choice, ...aggregate });
    };
    const expression = { id: `${term}-expression`, label: t("{name}, as an expression", { name: label }) };
    return field(
      term,
      label,
      html`${select({ id: term }, [...choices, [EXPRESSION, t("An expression…")]], isWritten ? EXPRESSION : value, change)}
      ${isWritten ? text(expression, value, (written) => this.#type({ [term]: written }), "ST_Area(geometry) / 1e6") : nothing}`,
    );
  }

  #renderAnswer() {
    const answer = this.#answer;
    if (answer?.chart) return html`<alidade-chart .chart=${answer.chart} .project=${this.project}></alidade-chart>`;
    if (answer)
      return keyed(
        answer,
        html`<alidade-chat-table .table=${answer} .label=${t("Summary table")} .project=${this.project}></alidade-chat-table>`,
      );
    if (this.#error || this.#working || this.#choices === this.#guessed) return nothing;
    return html`<p class="advice small muted">${t("Choose what to chart. Where no field fits, write an expression.")}</p>`;
  }

  #set(change: Partial<Choices>): void {
    this.#choices = { ...this.#choices!, ...change };
    this.requestUpdate();
  }

  #type(change: Partial<Choices>): void {
    clearTimeout(this.#pause);
    this.#pause = setTimeout(() => {
      this.#pause = undefined;
      this.requestUpdate();
    }, TYPING_PAUSE_MS);
    this.#set(change);
  }

  async #compute(): Promise<void> {
    const [layer, choices] = [this.#layer, this.#choices];
    if (!layer || !choices || choices === this.#guessed) return;
    const args = { ...choices, layer: layer.id, aggregate: choices.y ? choices.aggregate : "count" };
    const asked = JSON.stringify([args, layer.data]);
    if (asked === this.#asked) return;
    [this.#asked, this.#error] = [asked, undefined];
    if (!args.x.trim() || (args.kind === "scatter" && !args.y.trim())) return void (this.#answer = undefined);
    const { signal } = (this.#working = new AbortController());
    try {
      this.#answer = (await this.project!.call("make_chart", args, { signal })) as ResultTable;
    } catch (error) {
      this.#answer = undefined;
      if (kindOf(error) !== "cancelled") this.#error = error as AlidadeError;
    }
    this.#working = undefined;
    this.requestUpdate();
  }
}

function field(id: string, label: string, control: unknown, className = "") {
  return html`<div class="field ${className}"><label for=${id}>${label}</label>${control}</div>`;
}

define("alidade-chart-panel", ChartPanel);
