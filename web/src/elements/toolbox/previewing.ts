// A panel whose call is computed, shown in grey with its receipt, and only then applied.
import { css, html, nothing } from "lit";
import { CircleDashed, Table2 } from "lucide";
import type { StepView } from "../../../generated/protocol.ts";
import type { AlidadeError } from "../../api.ts";
import { receipt } from "../chat/call.ts";
import { DeskElement } from "../desk/desk-element.ts";
import type { Called } from "../editor/dialogs/dialog.ts";
import { kindOf } from "../editor/notices.ts";
import { type Labels, say, t } from "../i18n.ts";
import { icon } from "../icons.ts";
import { showTable } from "../table/commands.ts";

export abstract class Previewing extends DeskElement {
  protected abstract readonly tool: string;
  protected error?: AlidadeError;
  /** Set while work runs. */
  protected working?: AbortController;

  protected abstract applied(answer: Called): void;

  /** The session has one preview at a time, which may be another panel's. */
  protected get preview(): StepView | undefined {
    const preview = this.state?.preview;
    return preview?.tool === this.tool ? preview : undefined;
  }

  /** Of the params that a receipt may name. */
  protected get labels(): Labels | undefined {
    return undefined;
  }

  override disconnectedCallback(): void {
    this.discard();
    super.disconnectedCallback();
  }

  protected async perform(work: (signal: AbortSignal) => Promise<unknown>): Promise<void> {
    this.working?.abort();
    const working = (this.working = new AbortController());
    this.error = undefined;
    this.requestUpdate();
    try {
      await work(working.signal);
    } catch (error) {
      if (kindOf(error) !== "cancelled") this.error = error as AlidadeError;
    }
    if (this.working === working) this.working = undefined;
    this.requestUpdate();
  }

  protected async compute(args: object): Promise<void> {
    await this.perform((signal) => this.session!.request({ preview: { tool: this.tool, args } }, { signal }));
    await this.updateComplete;
    this.renderRoot.querySelector<HTMLElement>(".result")?.focus();
  }

  /** Also for when the call is edited, so that what is applied is always what is shown. */
  protected discard(): void {
    this.working?.abort();
    // It is refused only by a session that has closed, and has no preview.
    if (this.preview) this.session!.request("discard_preview").catch(() => {});
  }

  protected renderPreview() {
    const { preview } = this;
    if (!preview) return nothing;
    const stale = html`<p class="small muted">${t("Its input has changed since. Preview it again.")}</p>`;
    return html`<section class="result" tabindex="0" aria-label=${t("Preview")}>
      <h3>${icon(CircleDashed)}<span>${say(preview.summary)}</span></h3>
      ${preview.state === "stale" ? stale : receipt(preview.receipt, this.labels)}
      ${preview.state === "ready" ? html`<div class="links">${this.renderPreviewLinks()}</div>` : nothing}
    </section>`;
  }

  protected renderPreviewLinks(): unknown {
    // A panel in the dock would lose its place, and with it the preview, to the table.
    const writes = this.desk?.panels.dock?.content !== this && this.preview?.writes;
    if (!writes) return nothing;
    return html`<button @click=${() => showTable(this.desk!, writes, true)}>${icon(Table2)}${t("Show the rows")}</button>`;
  }

  protected apply(): Promise<void> {
    return this.perform(async () => this.applied((await this.session!.request("apply_preview")) as Called));
  }

  /** `label` is that of the button that starts the work. It steps back once the work `isDone`. */
  protected renderButtons(label: string, start: () => void, isDone = false) {
    const isReady = this.preview?.state === "ready";
    const secondary = isReady ? t("Discard") : t("Cancel");
    return html`
      ${isReady ? html`<span class="small muted">${t("Not applied yet")}</span>` : nothing}
      ${isReady || this.working ? html`<button @click=${this.discard}>${secondary}</button>` : nothing}
      <button class=${isDone ? "" : "primary"} ?disabled=${!!this.working} @click=${isReady ? this.apply : start}>
        ${isReady ? t("Apply") : label}
      </button>
    `;
  }
}

export const previewStyles = css`
  .result {
    display: grid;
    gap: 6px;
    align-content: start;
    padding: 12px 16px;
    overflow-y: auto;
    outline-offset: -2px;
    overflow-wrap: anywhere;
  }
  .links {
    display: flex;
    flex-wrap: wrap;
    gap: 6px;
    min-width: 0;
  }
  .links button {
    max-width: 100%;
    font-size: 13px;
  }
  /* A phone's sheet has no room for all of a receipt, so its notes go after the buttons. */
  @container editor (max-width: 760px) {
    .result .receipt {
      display: contents;
    }
    .result .receipt > p {
      order: 1;
    }
  }
  .result h3 {
    display: flex;
    gap: 8px;
    font-size: 13px;
  }
  .result h3 .icon {
    height: 1lh;
    color: var(--draft);
  }
  footer {
    display: flex;
    gap: 8px;
    align-items: center;
    justify-content: end;
  }
  footer > span:first-child {
    margin-right: auto;
  }
`;
