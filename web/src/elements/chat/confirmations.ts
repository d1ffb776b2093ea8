// What the person reads before something is deleted, run or taken back.
import { html, nothing } from "lit";
import type { ConversationInfo, Message, RewindPreview, StepView } from "../../../generated/protocol.ts";
import { plural, say, t } from "../i18n.ts";
import { argumentList, receipt } from "./call.ts";
import { verbatim } from "./parts.ts";

export interface Confirmation {
  title: string;
  body: unknown;
  action: string;
  isDangerous: boolean;
}

export function destructiveStep(step: StepView, at: number, total: number): Confirmation {
  const place = total > 1 ? t("Confirmation {number} of {total}", { number: at + 1, total }) : "";
  const counter = place ? html`<p class="muted small">${place}</p>` : nothing;
  if (step.tool === "run_script") {
    const { code, intent, ...others } = step.args;
    const body = html`${counter}
      <p><span class="muted">${t("The model says it will:")}</span> <strong>${String(intent)}</strong></p>
      ${verbatim(String(code))} ${argumentList(others)}
      <p class="muted">
        ${t("Nothing has checked that the code does what the model says. It can change your layers and write files, but cannot reach the network.")}
      </p>`;
    return { title: t("Run this script?"), body, action: t("Run script"), isDangerous: true };
  }
  const body = html`${counter}
    <p><strong>${say(step.summary)}</strong></p>
    ${receipt(step.receipt)} ${argumentList(step.args)}
    <p class="muted">${t("This step removes or overwrites data. You can undo it afterwards.")}</p>`;
  return { title: t("Confirm this change?"), body, action: t("Confirm"), isDangerous: true };
}

export function rewinding({ own_edits: own, agent_edits: agents }: RewindPreview, pending: number): Confirmation {
  const list = (heading: string, edits: Message[], className: string) =>
    edits.length === 0
      ? nothing
      : html`<section class=${className}>
          <h3>${heading}</h3>
          <ul>
            ${edits.map((edit) => html`<li>${say(edit)}</li>`)}
          </ul>
        </section>`;
  const yours = plural(
    own.length,
    "This takes back {count} edit of your own",
    "This takes back {count} edits of your own",
  );
  const body = html`<p>
      ${t("The project and the conversation go back to just before this message. You can then change it and send it again.")}
    </p>
    ${list(yours, own, "edits own")} ${list(t("The agent's changes that are taken back"), agents, "edits")}
    ${pending > 0 ? html`<p>${plural(pending, "{count} proposed step is discarded.", "{count} proposed steps are discarded.")}</p>` : nothing}
    ${own.length === 0 ? html`<p class="muted">${t("None of your own edits is taken back.")}</p>` : nothing}`;
  return { title: t("Rewind to here?"), body, action: t("Rewind"), isDangerous: own.length > 0 };
}

export function deleting({ title }: ConversationInfo): Confirmation {
  const body = html`<p>${t("“{title}” will be deleted for good. Your layers stay as they are.", { title })}</p>`;
  return { title: t("Delete this conversation?"), body, action: t("Delete"), isDangerous: true };
}
