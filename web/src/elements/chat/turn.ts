// Below the conversation: what the agent is doing, or what it needs from the person.
import { html, nothing } from "lit";
import { AsyncDirective, directive } from "lit/async-directive.js";
import { Circle, CircleCheck, CircleDot, Globe, ListChecks, LoaderCircle, Play, RotateCw } from "lucide";
import type { Activity, ChecklistItem, State, StepView, Task } from "../../../generated/protocol.ts";
import { plural, say, t } from "../i18n.ts";
import { icon } from "../icons.ts";
import type { Actions } from "./actions.ts";
import { argumentList } from "./call.ts";
import { pendingCard } from "./cards.ts";
import { fold, serverWords } from "./parts.ts";

/** Failures that a change of settings may cure. */
const OF_SETTINGS = [
  "bad_key",
  "no_credit",
  "unknown_model",
  "bad_address",
  "bad_request",
  "unreachable",
  "unreadable_reply",
  "no_model",
];

export function turn(actions: Actions) {
  const { activity, run, steering } = actions.session.state;
  const steer = (text: string) =>
    html`<div class="entry person steering">
      <div class="bubble"><p dir="auto">${text}</p></div>
      <span class="muted small">${t("The model will read this before its next step")}</span>
    </div>`;
  // Each queued step already has its row, so the card waits until the run rests.
  const hasCard = run.batch.length > 0 && !activity && !run.approval && run.status !== "awaiting_answer";
  return html`${steering.map(steer)} ${activity ? working(activity, actions) : waiting(actions)}
  ${hasCard ? html`<div class="entry">${pendingCard(run.batch, actions)}</div>` : nothing}`;
}

function working(activity: Activity, actions: Actions) {
  if (activity.type === "retrying") {
    return html`<div class="entry remark warning boxed">
      ${icon(RotateCw)}
      <div>
        <p><strong>${countdown(activity.attempt, activity.after_ms)}</strong></p>
        <p>${say(activity.cause.message)}</p>
        ${serverWords(activity.cause.server)}
      </div>
    </div>`;
  }
  if (activity.type === "working") return progress(say(activity.label), activity.progress);
  if (activity.type === "compacting") return progress(t("Compacting the conversation…"));
  return progress(actions.session.streaming.text ? t("Writing…") : t("Thinking…"));
}

/** The import of the files that came with a message. Cancelling it gives the message back. */
export function importing(task: Task, actions: Actions) {
  return html`${progress(say(task.label), task.progress)}
    <div class="entry buttons">
      <button @click=${() => actions.request({ cancel: task.request })}>${t("Cancel")}</button>
    </div>`;
}

function progress(label: string, share: number | null = null) {
  return html`<div class="entry call activity">
    <p>${icon(LoaderCircle, "spin")}<span class="truncate">${label}</span></p>
    ${share === null ? nothing : html`<progress aria-label=${label} value=${share}></progress>`}
  </div>`;
}

class Countdown extends AsyncDirective {
  #key = "";
  #due = 0;
  #timer?: ReturnType<typeof setTimeout>;

  render(attempt: number, wait: number): string {
    if (this.#key !== `${attempt} ${wait}`) this.#due = performance.now() + wait;
    this.#key = `${attempt} ${wait}`;
    const seconds = Math.ceil((this.#due - performance.now()) / 1000);
    clearTimeout(this.#timer);
    if (seconds <= 0) return t("Trying again (retry {attempt})", { attempt });
    this.#timer = setTimeout(() => this.isConnected && this.setValue(this.render(attempt, wait)), 250);
    return t("Trying again in {seconds} s (retry {attempt})", { seconds, attempt });
  }
}

const countdown = directive(Countdown);

function waiting(actions: Actions) {
  const { state, items } = actions.session;
  const { status, approval, question, error, text } = state.run;
  const resume = () => actions.run((agent) => agent.resume());
  if (approval) return approvalCard(approval, actions);
  switch (status) {
    case "awaiting_answer":
      return html`<div class="entry options" role="group" aria-label=${t("Answers")}>
        ${question?.options.map((option) => html`<button @click=${() => actions.send(option, state.mode)}>${option}</button>`)}
      </div>`;
    case "paused":
    case "stopped":
      return html`<div class="entry buttons">
        <button class=${status === "paused" ? "primary" : ""} @click=${resume}>${icon(Play)}${t("Continue")}</button>
      </div>`;
    case "failed":
      return html`<div class="entry buttons">
        <button @click=${resume}>${icon(RotateCw)}${t("Try again")}</button>
        ${
          error && OF_SETTINGS.includes(error.kind)
            ? html`<button @click=${() => actions.host.openSettings()}>${t("Check the connection")}</button>`
            : nothing
        }
        ${
          error?.kind === "context_overflow"
            ? html`<button @click=${() => actions.run((agent) => agent.compact())}>${t("Compact now")}</button>`
            : nothing
        }
      </div>`;
    case "done": {
      if (state.mode !== "plan" || !text || items.length === 0) return nothing;
      const carryOut = (mode: "ask" | "auto") => () => actions.send(t("Carry out the plan."), mode);
      return html`<div class="entry buttons">
        <button class="primary" @click=${carryOut("ask")}>${icon(Play)}${t("Run in Ask")}</button>
        <button @click=${carryOut("auto")}>${t("Run in Auto")}</button>
      </div>`;
    }
    default:
      return nothing;
  }
}

function approvalCard(step: StepView, actions: Actions) {
  return html`<section class="entry card approval" aria-label=${t("Request to the web")}>
    <header>
      ${icon(Globe)}
      <h3>${t("Allow this request to the web?")}</h3>
    </header>
    <div class="stack">
      <p>${say(step.summary)}</p>
      ${argumentList(step.args)}
    </div>
    <footer>
      <span class="muted small grow">${t("Just this once")}</span>
      <span class="buttons">
        <button @click=${() => actions.run((agent) => agent.deny(step.id))}>${t("Deny")}</button>
        <button class="primary" @click=${() => actions.run((agent) => agent.approve(step.id))}>${t("Allow")}</button>
      </span>
    </footer>
  </section>`;
}

export function checklist(items: ChecklistItem[]) {
  if (items.length === 0) return nothing;
  const done = items.filter((item) => item.state === "done").length;
  const current = items.find((item) => item.state === "doing") ?? items.find((item) => item.state === "todo");
  const marks = {
    todo: [icon(Circle), t("To do")] as const,
    doing: [icon(CircleDot, "accent"), t("In progress")] as const,
    done: [icon(CircleCheck, "success"), t("Done")] as const,
  };
  const head = html`${icon(ListChecks)}<span class="label if-closed">${current?.text ?? t("Checklist")}</span
    ><span class="label if-open">${t("Checklist")}</span>
    <span class="badge">${t("{done} of {total}", { done, total: items.length })}</span>`;
  const row = ({ state, text }: ChecklistItem) =>
    html`<li class=${state}><span role="img" aria-label=${marks[state][1]}>${marks[state][0]}</span>${text}</li>`;
  return html`<section class="checklist" aria-label=${t("Checklist")}>
    ${fold(
      head,
      () =>
        html`<ul>
          ${items.map(row)}
        </ul>`,
      "row",
    )}
  </section>`;
}

/** For a screen reader: it changes when a run begins and when it rests, and not in between. */
export function announcement({ activity, run }: State): string {
  if (activity) return activity.type === "retrying" ? say(activity.cause.message) : t("The agent is working.");
  switch (run.status) {
    case "awaiting_apply":
      return `${run.text} ${plural(run.batch.length, "{count} step is waiting for Apply.", "{count} steps are waiting for Apply.")}`;
    case "awaiting_approval":
      return t("A request to the web is waiting for your approval.");
    case "paused":
      return t("The agent has paused.");
    case "stopped":
      return t("The agent has stopped.");
    case "failed":
      return run.error ? say(run.error.message) : "";
    default:
      return run.text;
  }
}
