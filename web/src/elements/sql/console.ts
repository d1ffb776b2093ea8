import { html, nothing } from "lit";
import { keyed } from "lit/directives/keyed.js";
import type { Layer, ResultTable } from "../../../generated/protocol.ts";
import { problem } from "../chat/parts.ts";
import { conversationStyles } from "../chat/styles/conversation.ts";
import "../chat/table.ts";
import { define } from "../define.ts";
import { renderShortcut } from "../desk/shortcuts.ts";
import type { Called } from "../editor/dialogs/dialog.ts";
import { code, inserter, text } from "../form/controls.ts";
import { controlStyles } from "../form/form.styles.ts";
import { quoted } from "../form/schema.ts";
import { t } from "../i18n.ts";
import { theme } from "../theme.ts";
import { Previewing, previewStyles } from "../toolbox/previewing.ts";
import { consoleStyles } from "./console.styles.ts";

const FIRST_ROWS = 100;

/** One SELECT over the layers. It gives rows, or with a name the preview of a layer. */
export class SqlConsole extends Previewing {
  static override styles = [theme, conversationStyles, controlStyles, previewStyles, consoleStyles];

  protected readonly tool = "run_sql";
  #sql = "";
  #output = "";
  #table?: ResultTable;

  async showRows({ name, data }: Layer): Promise<void> {
    const fields = data.fields.map((field) => quoted(field.name)).join(", ");
    this.#edit(`SELECT ${fields || "*"}\nFROM ${quoted(name)}`, "");
    await this.updateComplete;
    this.#run();
  }

  override focus(): void {
    // On a touch screen, the keyboard would cover the rows.
    if (!this.#sql || matchMedia("(pointer: fine)").matches) this.renderRoot.querySelector("textarea")?.focus();
  }

  protected applied({ layers: [layer] }: Called): void {
    this.#output = "";
    this.notify({ tone: "done", title: t("Added {layer}", { layer: layer.name }) });
  }

  protected override render() {
    const layers = [...(this.state?.project.layers ?? [])].reverse();
    const named = layers.filter(({ name }) => this.#sql.includes(name));
    const fields = new Set(named.flatMap(({ data }) => data.fields.map(({ name }) => name)));
    const write = (sql: string) => this.#edit(sql, this.#output);
    const key = (event: KeyboardEvent) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey || event.target instanceof HTMLInputElement))
        this.#run();
    };
    const example = layers[0] && `SELECT count(*) FROM ${quoted(layers[0].name)}`;
    const output = { id: "output", label: t("Name of a new layer to make of the result") };
    return html`<div class="query" @keydown=${key}>
        ${code({ id: "sql", label: t("Query"), isRequired: true, isInvalid: !!this.error }, this.#sql, write, example)}
        <div class="helpers">
          ${inserter(
            "sql",
            t("Insert a layer"),
            layers.map(({ name }) => name),
            write,
          )}
          ${inserter("sql", t("Insert a field"), [...fields], write)}
        </div>
        <footer>
          ${text(output, this.#output, (name) => this.#edit(this.#sql, name), t("New layer (optional)"))}
          ${this.renderButtons(this.#output.trim() ? t("Preview") : t("Run"), () => this.#run())}
        </footer>
      </div>
      <div class="answer">${this.#answer()}</div>`;
  }

  #answer() {
    if (this.error) return html`<div role="alert">${problem(this.error, "boxed")}</div>`;
    if (this.preview) return this.renderPreview();
    const table = this.#table;
    if (table)
      return keyed(
        table,
        html`<alidade-chat-table .table=${table} .label=${t("Result")} .project=${this.project} .shown=${FIRST_ROWS}></alidade-chat-table>`,
      );
    if (this.working) return nothing;
    return html`<div class="advice small muted">
      <p>${t("Each layer is a table. Write one SELECT in SQLite's dialect, with functions such as ST_Area(geometry).")}</p>
      ${renderShortcut("Mod+Enter")}
    </div>`;
  }

  #edit(sql: string, output: string): void {
    [this.#sql, this.#output] = [sql, output];
    this.discard();
    this.requestUpdate();
  }

  #run(): void {
    if (!this.renderRoot.querySelector("textarea")!.reportValidity()) return;
    const [sql, output] = [this.#sql, this.#output.trim()];
    this.#table = undefined;
    if (output) return void this.compute({ sql, output });
    void this.perform(async (signal) => {
      this.#table = (await this.project!.call("run_sql", { sql, show: true }, { signal })) as ResultTable;
    });
  }
}

define("alidade-sql-console", SqlConsole);
