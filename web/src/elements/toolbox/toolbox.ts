import { html, nothing } from "lit";
import { live } from "lit/directives/live.js";
import { ArrowLeft, CircleCheck, Paintbrush, Sparkles, Table2, Unlink } from "lucide";
import type { Layer } from "../../../generated/protocol.ts";
import type { AlidadeError } from "../../api.ts";
import { textField, tickBox, valueOf } from "../chat/fields.ts";
import { markdown } from "../chat/markdown.ts";
import { fold, iconButton, problem } from "../chat/parts.ts";
import { conversationStyles } from "../chat/styles/conversation.ts";
import { define } from "../define.ts";
import type { Called } from "../editor/dialogs/dialog.ts";
import "../form/form.ts";
import { controlStyles } from "../form/form.styles.ts";
import type { AlgorithmForm } from "../form/form.ts";
import { plain, titleOf } from "../form/labels.ts";
import { type Described, filled, firstParams, isComplete, type Params } from "../form/schema.ts";
import { type Labels, t, translation } from "../i18n.ts";
import { icon } from "../icons.ts";
import { openStyle } from "../style/commands.ts";
import { showTable } from "../table/commands.ts";
import { theme } from "../theme.ts";
import { findAlgorithms, groups, type Listed } from "./catalogue.ts";
import { changesRows, likelyKeys, type Unmatched, unmatchedIn } from "./joining.ts";
import { Previewing, previewStyles } from "./previewing.ts";
import { toolboxStyles } from "./toolbox.styles.ts";

const TYPING_PAUSE_MS = 400;

/** The list of algorithms, and the form of the one that is chosen. */
export class Toolbox extends Previewing {
  static override styles = [theme, conversationStyles, controlStyles, previewStyles, toolboxStyles];

  protected readonly tool = "run_algorithm";
  #query = "";
  #found?: Listed[];
  #algorithm?: Described;
  #params: Params = {};
  #output = "";
  #replaces = false;
  /** The layer that was last applied. */
  #made?: Layer;
  /** The unmatched rows of the last preview of the form's own call. */
  #unmatched: Unmatched[] = [];
  /** Set while the preview is of some of those rows instead. */
  #aside?: Unmatched;
  /** The params as they were once keys had been suggested. */
  #suggested?: Params;
  #checking?: ReturnType<typeof setTimeout>;

  async choose(name: string, given?: Params, replaces = false): Promise<void> {
    const algorithm = (await this.desk!.project.call("describe_algorithm", { algorithm: name })) as Described;
    this.#turnTo(algorithm);
    this.#replaces = replaces;
    this.#params = { ...firstParams(algorithm, this.#layers, this.desk!.activeLayer), ...given };
    void this.#suggestKeys();
    await this.updateComplete;
    await this.#form?.updateComplete;
  }

  override get wayBack() {
    const run = () => {
      if (this.desk!.panels.dock?.id === "table") this.desk!.close("dock");
      void this.#start();
    };
    return this.#aside && this.preview ? { label: t("Back to the join"), run } : undefined;
  }

  override focus(): void {
    (this.#form ?? this.renderRoot.querySelector("input"))?.focus();
  }

  protected override firstUpdated(): void {
    this.#search("");
  }

  protected override render() {
    return this.#algorithm ? this.#renderForm(this.#algorithm) : this.#renderList();
  }

  protected applied({ layers: [layer] }: Called): void {
    [this.#made, this.#output] = [layer, this.#aside ? this.#output : ""];
    this.#aside = undefined;
    this.desk!.set({ activeLayer: layer.id });
    this.requestUpdate();
    void this.updateComplete.then(() => this.renderRoot.querySelector<HTMLElement>(".done button")?.focus());
  }

  protected override get labels(): Labels | undefined {
    return this.#form?.labels;
  }

  get #form(): AlgorithmForm | null {
    return this.renderRoot.querySelector("alidade-algorithm-form");
  }

  /** From the top, as the layer list has them. */
  get #layers(): Layer[] {
    return [...this.desk!.state.project.layers].reverse();
  }

  get #args() {
    const [algorithm, params] = [this.#algorithm!.name, filled(this.#params) ?? {}];
    return {
      algorithm,
      params,
      ...(this.#replaces ? { replace: true } : { output: this.#output.trim() || undefined }),
    };
  }

  #turnTo(algorithm?: Described): void {
    this.discard();
    clearTimeout(this.#checking);
    [this.#algorithm, this.#output, this.#replaces] = [algorithm, "", false];
    this.#made = this.#aside = this.error = undefined;
    this.renderRoot.querySelector(".body")?.scrollTo(0, 0);
    this.requestUpdate();
  }

  #search(query: string): void {
    this.#query = query;
    void this.perform(async () => {
      const found = await findAlgorithms(this.project!, query);
      if (query === this.#query) this.#found = found;
    });
  }

  #renderList() {
    const found = this.#found;
    const row = ({ name, description }: Listed) => {
      const choose = () => this.perform(() => this.choose(name).then(() => this.focus()));
      return html`<button class="quiet" @click=${choose}>
        <span>${titleOf(name)}</span> <span class="small muted">${plain(description)}</span>
      </button>`;
    };
    const byGroup = (all: Listed[]) =>
      Object.entries(groups()).map(
        ([name, { label, icon: face }]) =>
          html`<h3>${icon(face)}${label}</h3>
            ${all.filter(({ group }) => group === name).map(row)}`,
      );
    return html`<input
        class="search"
        type="search"
        aria-label=${t("Search the algorithms")}
        placeholder=${t("Search the algorithms")}
        .value=${live(this.#query)}
        @input=${(event: Event) => this.#search(valueOf(event))}
      />
      <div class="body list">
        ${this.error ? html`<div role="alert">${problem(this.error, "boxed")}</div>` : nothing}
        ${!found && this.working ? html`<p class="muted" role="status">${t("Loading the tools")}</p>` : nothing}
        ${found?.length === 0 ? html`<p class="muted">${t("No algorithm matches. Try other words, or ask in the chat.")}</p>` : nothing}
        ${found && (this.#query.trim() ? found.map(row) : byGroup(found))}
      </div>`;
  }

  #renderForm(algorithm: Described) {
    const back = async () => {
      this.#turnTo(undefined);
      await this.updateComplete;
      this.focus();
    };
    const start = () => void this.#start();
    // The rules are wrapped as comments are, and a model's Markdown keeps its line breaks.
    const details = translation(algorithm.details) ?? algorithm.details.replace(/(?<!\n)\n(?!\n|\s*[-|])/g, " ");
    const rules = () => html`<div class="prose">${markdown(details)}</div>`;
    const input = this.#layers.find(({ id }) => id === this.#params[Object.keys(algorithm.layers)[0]]);
    const usualName =
      input && t("{layer} {algorithm}", { layer: input.name, algorithm: algorithm.name.replaceAll("_", " ") });
    return html`<div class="body stack">
        <header>
          ${iconButton(ArrowLeft, t("All algorithms"), back)}
          <h2>${titleOf(algorithm.name)}</h2>
        </header>
        <p class="muted small">${plain(algorithm.description)}</p>
        ${this.#hasSuggestedKeys ? html`<p class="small suggested" role="status">${icon(Sparkles)}${t("The key fields were filled in: {field} and {other}, whose values match.", { field: String(this.#params.on), other: String(this.#params.target_on) })}</p>` : nothing}
        <alidade-algorithm-form
          .project=${this.project}
          .algorithm=${algorithm}
          .layers=${this.#layers}
          .params=${this.#params}
          .error=${this.error}
          @params=${({ detail }: CustomEvent<Params>) => this.#setParams(detail)}
          @submit=${start}
        ></alidade-algorithm-form>
        <div class="stack output">
          ${
            this.#replaces
              ? nothing
              : textField(
                  { id: "output", label: t("Name of the new layer"), placeholder: usualName },
                  this.#output,
                  (name) => this.#edit(() => (this.#output = name)),
                )
          }
          ${
            input || this.#replaces
              ? tickBox(
                  { id: "replace", label: t("Change the layer itself, instead of making a new one") },
                  this.#replaces,
                  (on) => this.#edit(() => (this.#replaces = on)),
                )
              : nothing
          }
        </div>
        ${fold(t("How it works"), rules)}
      </div>
      ${this.renderPreview()} ${this.#renderMade()}
      <footer>${this.wayBack ? this.#renderAsideButtons(this.wayBack) : this.renderButtons(t("Preview"), start, !!this.#made)}</footer>`;
  }

  async #start(): Promise<void> {
    if (!this.#form!.reportValidity()) return;
    clearTimeout(this.#checking);
    this.#made = this.#aside = undefined;
    await this.compute(this.#args);
    this.#unmatched = unmatchedIn(this.preview).filter(({ keep }) => keep !== this.#params.keep);
    this.requestUpdate();
    await this.#form?.updateComplete;
    this.#form?.renderRoot.querySelector(".fault")?.scrollIntoView({ block: "center" });
  }

  protected override renderPreviewLinks() {
    if (this.#aside) return nothing;
    const link = (unmatched: Unmatched) =>
      html`<button @click=${() => this.#showUnmatched(unmatched)}>
        ${icon(Unlink)}<span class="truncate">${t("Unmatched rows of {layer}", { layer: unmatched.layer })}</span>
      </button>`;
    return [this.#unmatched.map(link), super.renderPreviewLinks()];
  }

  async #showUnmatched(unmatched: Unmatched): Promise<void> {
    const { algorithm, params } = this.#args;
    const output = t("{layer} unmatched", { layer: unmatched.layer });
    this.#aside = unmatched;
    await this.compute({ algorithm, params: { ...params, keep: unmatched.keep }, output });
    if (this.preview?.writes) showTable(this.desk!, this.preview.writes, true);
  }

  #renderAsideButtons({ label, run }: { label: string; run: () => void }) {
    return html`<button ?disabled=${!!this.working} @click=${this.apply}>${t("Keep as a layer")}</button>
      <button class="primary" ?disabled=${!!this.working} @click=${run}>${label}</button>`;
  }

  #setParams(params: Params): void {
    const isOtherPair = params.layer !== this.#params.layer || params.target !== this.#params.target;
    const stale = isOtherPair && this.#hasSuggestedKeys && { on: undefined, target_on: undefined };
    // Such a join is no longer the layer's own rows with more fields, so it is not to take their place unasked.
    if (this.#algorithm?.name === "join" && changesRows(params) && !changesRows(this.#params)) this.#replaces = false;
    this.#edit(() => (this.#params = { ...params, ...stale }));
    if (isOtherPair) void this.#suggestKeys();
  }

  get #hasSuggestedKeys(): boolean {
    const suggested = this.#suggested;
    return !!suggested && suggested.on === this.#params.on && suggested.target_on === this.#params.target_on;
  }

  async #suggestKeys(): Promise<void> {
    const params = this.#params;
    if (this.#algorithm?.name !== "join") return;
    const keys = await likelyKeys(this.session!, params, this.#layers);
    const now = this.#params;
    const stillFits = now.layer === params.layer && now.target === params.target && !filled([now.on, now.target_on]);
    if (keys && stillFits && this.#algorithm?.name === "join")
      this.#edit(() => (this.#params = this.#suggested = { ...now, ...keys }));
  }

  #renderMade() {
    const layer = this.#layers.find(({ id }) => id === this.#made?.id);
    if (!layer) return nothing;
    return html`<section class="result done" role="status">
      <h3>${icon(CircleCheck)}<span>${t("Applied. The result is {layer}.", { layer: layer.name })}</span></h3>
      <div class="links">
        ${layer.data.geometry ? html`<button class="primary" @click=${() => openStyle(this.desk!, layer)}>${icon(Paintbrush)}${t("Style it")}</button>` : nothing}
        <button @click=${() => showTable(this.desk!, layer.id)}>${icon(Table2)}${t("Show its rows")}</button>
      </div>
    </section>`;
  }

  #edit(change: () => void): void {
    change();
    this.discard();
    this.#made = this.#aside = undefined;
    this.requestUpdate();
    clearTimeout(this.#checking);
    const checking = setTimeout(() => {
      void this.#check().then((error) => {
        if (checking !== this.#checking || this.working) return;
        this.error = error;
        this.requestUpdate();
      });
    }, TYPING_PAUSE_MS);
    this.#checking = checking;
  }

  /** What is wrong with the call, once there is enough of it to tell. */
  async #check(): Promise<AlidadeError | undefined> {
    const args = this.#args;
    if (!isComplete(args.params, this.#algorithm!.params)) return;
    return this.session!.request({ check: { tool: this.tool, args } }).then(
      () => undefined,
      // Params that do not go together yet are no fault until the person asks for a preview.
      (error: AlidadeError) => (error.kind === "invalid_arguments" ? undefined : error),
    );
  }
}

define("alidade-toolbox", Toolbox);
