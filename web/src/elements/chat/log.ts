import { html, nothing } from "lit";
import { until } from "lit/directives/until.js";
import { Download, X } from "lucide";
import type { LogRecord, RunLog } from "../../../generated/protocol.ts";
import type { AlidadeError, Project } from "../../api.ts";
import { sessionOf } from "../../contract.ts";
import { define } from "../define.ts";
import { download } from "../download.ts";
import { formatNumber, formatTime, plural, t } from "../i18n.ts";
import { icon } from "../icons.ts";
import { closeDialog, fold, iconButton, modal, Part, problem, verbatim } from "./parts.ts";

/** The model log as it was when the dialog opened. Fires `close`. */
class LogDialog extends Part {
  static override properties = { project: { attribute: false } };
  declare project: Project;

  protected override render() {
    const runs = sessionOf(this.project)
      .request("model_log")
      .then((answer) => (answer.type === "log" ? answer.runs : []))
      .then(
        (runs) =>
          runs.length > 0
            ? runs.toSorted((a, b) => b.time - a.time).map(runRow)
            : html`<p class="muted">${t("The model has not been asked anything yet.")}</p>`,
        (error: AlidadeError) => problem(error),
      );
    return html`<dialog
      class="sheet log"
      aria-labelledby="log-title"
      ${modal()}
      @close=${() => this.dispatchEvent(new Event("close"))}
    >
      <header>
        <h2 id="log-title" class="grow">${t("Model log")}</h2>
        ${iconButton(X, t("Close"), closeDialog)}
      </header>
      <div class="content">${until(runs)}</div>
      <footer>
        <span class="muted small grow">${t("Keys are left out, but it may hold values from your data.")}</span>
        <button @click=${this.#export}>${icon(Download)}${t("Export")}</button>
      </footer>
    </dialog>`;
  }

  #export = async () =>
    download(new File([await this.project.agent.exportLog()], "model-log.json", { type: "application/json" }));
}

function runRow({ request, model, time, tokens, dropped, records }: RunLog) {
  const facts = [formatTime(time), model, t("{input} tokens sent, {output} received", { ...tokens })];
  const head = html`<span class="run"
      ><strong class="truncate">${request}</strong><span class="muted small">${facts.join(" · ")}</span></span
    >
    ${records.some((record) => record.kind === "error") ? html`<span class="badge danger">${t("Error")}</span>` : nothing}`;
  const cut = plural(dropped, "{count} earlier record was dropped.", "{count} earlier records were dropped.");
  return fold(
    head,
    () => html`${dropped > 0 ? html`<p class="muted small">${cut}</p>` : nothing}${records.map(recordRow)}`,
    "run-log",
  );
}

function recordRow({ ms, kind, title, body }: LogRecord) {
  const seconds = formatNumber(ms / 1000, { minimumFractionDigits: 2, maximumFractionDigits: 2 });
  const head = html`<span class="when">${t("{seconds} s", { seconds })}</span>
    <span class="badge ${kind === "error" ? "danger" : ""}">${kind}</span><span class="label">${title}</span>`;
  return body ? fold(head, () => verbatim(indented(body)), "row") : html`<p class="record">${head}</p>`;
}

function indented(body: string): string {
  try {
    return JSON.stringify(JSON.parse(body), null, 2);
  } catch {
    return body;
  }
}

define("alidade-chat-log", LogDialog);
