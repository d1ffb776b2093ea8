import { css, html, nothing } from "lit";
import type { AlidadeError } from "../../api.ts";
import { problem, verbatim, warning } from "../chat/parts.ts";
import { conversationStyles } from "../chat/styles/conversation.ts";
import { define } from "../define.ts";
import { DeskElement } from "../desk/desk-element.ts";
import { renderShortcut } from "../desk/shortcuts.ts";
import { download } from "../download.ts";
import type { Called } from "../editor/dialogs/dialog.ts";
import { kindOf } from "../editor/notices.ts";
import { type Choice, code, select } from "../form/controls.ts";
import { controlStyles } from "../form/form.styles.ts";
import { t } from "../i18n.ts";
import { consoleStyles } from "../sql/console.styles.ts";
import { theme } from "../theme.ts";
import { previewStyles } from "../toolbox/previewing.ts";

const FUNCTIONS = [
  "listLayers()",
  "readLayer(name)",
  "writeLayer(name, features)",
  "runAlgorithm(name, params, output)",
];

/** The person's own script, in the sandbox that the agent's run in. It is applied at once, as one undo step. */
export class ScriptConsole extends DeskElement {
  static override styles = [
    theme,
    conversationStyles,
    controlStyles,
    previewStyles,
    consoleStyles,
    css`
      @container editor (width > 760px) {
        :host {
          grid-template-columns: minmax(0, 3fr) minmax(0, 2fr);
        }
      }
      footer .combo {
        flex: 1;
        min-width: 0;
      }
      /* So that a line's number in an error can be counted. */
      .code {
        min-height: 6lh;
        white-space: pre;
      }
      .remark p {
        white-space: pre-line;
      }
      .advice code {
        display: block;
      }
    `,
  ];

  #code = "";
  /** The layer that it may overwrite. */
  #output = "";
  #answer?: Called;
  #error?: AlidadeError;
  #working?: AbortController;

  override focus(): void {
    this.renderRoot.querySelector("textarea")?.focus();
  }

  override disconnectedCallback(): void {
    this.#working?.abort();
    super.disconnectedCallback();
  }

  protected override render() {
    const names = (this.state?.project.layers ?? []).map(({ name }) => name).reverse();
    if (!names.includes(this.#output)) this.#output = "";
    const outputs = names.map((layer): Choice => [layer, t("Overwrite {layer}", { layer })]);
    const key = (event: KeyboardEvent) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && this.#run();
    const control = { id: "code", label: t("Script"), isRequired: true, isInvalid: !!this.#error };
    const example = names[0] && `return readLayer(${JSON.stringify(names[0])}).length;`;
    const working = this.#working;
    return html`<div class="query" @keydown=${key}>
        ${code(control, this.#code, (written) => (this.#code = written), example)}
        <footer>
          <label for="output" class="small muted">${t("Outputs")}</label>
          ${select({ id: "output" }, [["", t("New layers only")], ...outputs], this.#output, (layer) => (this.#output = layer))}
          ${working ? html`<button @click=${() => working.abort()}>${t("Cancel")}</button>` : nothing}
          <button class="primary" ?disabled=${!!working} @click=${this.#run}>${t("Run")}</button>
        </footer>
      </div>
      <div class="answer">${this.#renderAnswer()}</div>`;
  }

  #renderAnswer() {
    if (this.#error) return html`<div role="alert">${problem(this.#error, "boxed")}</div>`;
    if (this.#working) return nothing;
    if (!this.#answer)
      return html`<div class="advice small muted">
        <p>${t("JavaScript, with no network. A layer is an array of GeoJSON features.")}</p>
        <p>${FUNCTIONS.map((call) => html`<code>${call}</code>`)}</p>
        ${renderShortcut("Mod+Enter")}
      </div>`;
    const { layers, written, notes } = this.#answer;
    const { rows = [], result } = this.#answer.result as { rows?: string[][]; result?: unknown };
    const part = (label: string, text?: string) =>
      text ? [html`<p class="small muted">${label}</p>`, verbatim(text)] : nothing;
    const names = [...layers, ...written].map(({ name }) => name).join(", ");
    return html`<section class="result" role="status">
      <h3>${names ? t("Written: {names}", { names }) : t("It ran, and changed nothing.")}</h3>
      ${notes.map((note) => warning(note))} ${part(t("Log"), rows.join("\n"))} ${part(t("Returned"), JSON.stringify(result, null, 2))}
    </section>`;
  }

  async #run(): Promise<void> {
    if (this.#working || !this.renderRoot.querySelector("textarea")!.reportValidity()) return;
    const { signal } = (this.#working = new AbortController());
    const args = { code: this.#code, intent: t("from the console"), outputs: this.#output ? [this.#output] : [] };
    this.#answer = this.#error = undefined;
    this.requestUpdate();
    try {
      this.#answer = (await this.session!.request({ call: { tool: "run_script", args } }, { signal })) as Called;
      this.#answer.written.forEach(download);
    } catch (error) {
      if (kindOf(error) !== "cancelled") this.#error = error as AlidadeError;
    }
    this.#working = undefined;
    this.requestUpdate();
  }
}

define("alidade-script-console", ScriptConsole);
