// A batch of steps: while it waits for Apply, and once it has been dealt with.
import { html, nothing } from "lit";
import { repeat } from "lit/directives/repeat.js";
import {
  Check,
  CircleCheck,
  CircleDashed,
  CircleHelp,
  CircleSlash,
  CircleX,
  FileDown,
  Table2,
  Undo2,
  Workflow,
  X,
} from "lucide";
import type { Card, OutputFile, StepView, Verdict } from "../../../generated/protocol.ts";
import { download } from "../download.ts";
import { plural, say, t } from "../i18n.ts";
import { icon } from "../icons.ts";
import { type Actions, withNeeds } from "./actions.ts";
import { argumentList, receipt } from "./call.ts";
import { fold, iconButton, problem, warning } from "./parts.ts";

const stepCount = (steps: StepView[]) => plural(steps.length, "{count} step", "{count} steps");

export function pendingCard(batch: StepView[], actions: Actions) {
  return html`<section class="card pending" aria-label=${t("Proposed changes")}>
    <header>
      ${icon(CircleDashed)}
      <h3>${t("Proposed changes")}</h3>
      <span class="muted small">${stepCount(batch)}</span>
    </header>
    <ol>
      ${repeat(
        batch,
        (step) => step.id,
        (step) => pendingStep(step, batch, actions),
      )}
    </ol>
    <footer>
      <span class="muted small grow">${t("Not applied yet")}</span>
      <span class="buttons">
        <button @click=${() => actions.run((agent) => agent.discard())}>${t("Discard")}</button>
        <button class="primary" @click=${() => actions.apply()}>${t("Apply")}</button>
      </span>
    </footer>
  </section>`;
}

function pendingStep(step: StepView, batch: StepView[], actions: Actions) {
  const numberOf = (step: StepView) => batch.indexOf(step) + 1;
  const number = numberOf(step);
  const others = (steps: StepView[]) =>
    steps
      .filter((other) => other !== step)
      .map(numberOf)
      .join(", ");
  const needs = others(withNeeds(step, batch));
  const dependants = others(batch.filter((other) => withNeeds(other, batch).includes(step)));
  const accept = needs
    ? t("Accept step {number}, with those it needs ({needs})", { number, needs })
    : t("Accept step {number}", { number });
  const reject = dependants
    ? t("Reject step {number}, with those that need it ({dependants})", { number, dependants })
    : t("Reject step {number}", { number });
  const mark = (className: string, name: string, meaning: string) =>
    html`<p class="mark"><span class="badge ${className}">${name}</span> ${meaning}</p>`;
  const [{ showRows }, writes] = [actions.host.element, step.state === "ready" && step.writes];
  return html`<li>
    <span class="ordinal" aria-hidden="true">${number}</span>
    <div class="step">
      ${fold(html`<span class="label">${say(step.summary)}</span>`, () => argumentList(step.args, step.tool))}
      ${receipt(step.receipt)} ${step.error ? problem(step.error) : nothing}
      ${
        showRows && writes
          ? html`<p><button class="small" @click=${() => showRows(writes)}>${icon(Table2)}${t("Show the rows")}</button></p>`
          : nothing
      }
      ${step.safety === "destructive" ? mark("danger", t("Destructive"), t("It needs its own confirmation.")) : nothing}
      ${step.state === "waiting" ? mark("", t("Waiting"), t("It runs only once you accept it, so there is no preview.")) : nothing}
      ${
        step.state === "stale"
          ? mark("warning", t("Stale"), t("Its input has changed. Apply works it out again and shows you first."))
          : nothing
      }
    </div>
    ${
      batch.length > 1
        ? html`<span class="choose">
            ${iconButton(Check, accept, () => actions.apply(step))}
            ${iconButton(X, reject, () => actions.run((agent) => agent.reject(step.id)))}
          </span>`
        : nothing
    }
  </li>`;
}

export function settledCard(card: Card, place: number, actions: Actions) {
  const [mark, title] = {
    applied: [icon(CircleCheck, "success"), t("Applied")] as const,
    undone: [icon(Undo2), t("Undone")] as const,
    discarded: [icon(CircleSlash), t("Discarded")] as const,
  }[card.state];
  const isApplied = card.state === "applied";
  const undo = () => actions.request({ undo_card: place });
  return html`<section class="card ${card.state}" aria-label=${title}>
    <header>
      ${mark}
      <h3>${title}</h3>
      <span class="muted small grow">${stepCount(card.steps)}</span>
      ${
        isApplied && card.changes
          ? html`<button class="quiet small" ?disabled=${actions.isBusy} @click=${undo}>
              ${icon(Undo2)}${t("Undo this plan")}
            </button>`
          : nothing
      }
    </header>
    <ol>
      ${card.steps.map((step, at) => settledStep(step, at + 1, isApplied))}
    </ol>
    ${card.files.map((file) => writtenFile(file, actions))}
    ${isApplied ? workflowButton(card.steps, actions) : nothing}
  </section>`;
}

function writtenFile(file: OutputFile, { session }: Actions) {
  const kept = session.keptFile(file);
  return html`<div class="file small">
    ${icon(FileDown)}<span class="grow">${t("Wrote {name}", { name: file.name })}</span>
    ${kept ? html`<button class="small" @click=${() => download(kept)}>${t("Download")}</button>` : nothing}
  </div>`;
}

function workflowButton(steps: StepView[], { host, isBusy }: Actions) {
  const { makeWorkflow } = host.element;
  const isAnalysis = steps.some(({ tool }) => tool === "run_algorithm" || tool === "run_sql");
  if (!makeWorkflow || !isAnalysis) return nothing;
  const make = () => makeWorkflow(steps.map(({ id }) => id));
  return html`<footer>
    <span class="muted small grow">${t("Need it again?")}</span>
    <button class="small" ?disabled=${isBusy} @click=${make}>${icon(Workflow)}${t("Make a workflow")}</button>
  </footer>`;
}

function settledStep(step: StepView, number: number, isApplied: boolean) {
  const verdict = isApplied && step.verdict ? explained(step.verdict) : undefined;
  const body = () => html`${receipt({ ...step.receipt, warnings: [] })} ${argumentList(step.args, step.tool)}`;
  return html`<li>
    ${
      verdict
        ? html`<span class="verdict" role="img" aria-label=${verdict.name} title=${verdict.name}>${verdict.mark}</span>`
        : html`<span class="ordinal" aria-hidden="true">${number}</span>`
    }
    <div class="step">
      ${fold(html`<span class="label">${say(step.summary)}</span>`, body)}
      ${verdict?.reason ? html`<p class="mark"><span class="badge ${verdict.tone}">${verdict.name}</span> ${verdict.reason}</p>` : nothing}
      ${isApplied ? step.receipt.warnings.map((message) => warning(message)) : nothing} ${step.error ? problem(step.error) : nothing}
    </div>
  </li>`;
}

function explained(verdict: Verdict) {
  if (verdict === "done") return { name: t("Done"), mark: icon(Check, "success") };
  if ("failed" in verdict)
    return { name: t("Failed"), mark: icon(CircleX, "danger"), tone: "danger", reason: say(verdict.failed) };
  return { name: t("Unsure"), mark: icon(CircleHelp, "warning"), tone: "warning", reason: say(verdict.unsure) };
}
