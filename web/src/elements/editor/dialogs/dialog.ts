import { html, nothing, type PropertyValues } from "lit";
import { Globe, X } from "lucide";
import type { Answer } from "../../../../generated/protocol.ts";
import type { AlidadeError, Project } from "../../../api.ts";
import { closeDialog, iconButton, modal, problem } from "../../chat/parts.ts";
import { dialogStyles } from "../../chat/styles/dialogs.ts";
import { type Labels, say, t } from "../../i18n.ts";
import { icon } from "../../icons.ts";
import { webHost } from "../../map/background.ts";
import { theme } from "../../theme.ts";
import { kindOf, type Notice } from "../notices.ts";
import { SessionElement } from "../session-element.ts";
import { formStyles } from "./dialog.styles.ts";

export type Called = Extract<Answer, { type: "called" }> & { written: File[] };

/** A modal form. It stays open while its work runs, and if that is refused. Closing it cancels the work. */
export abstract class Dialog<Given, Result = Notice> extends SessionElement {
  static override styles = [theme, dialogStyles, formStyles];

  protected given!: Given;
  protected error?: AlidadeError;
  /** Set while work runs. */
  protected working?: AbortController;
  protected isWide = false;
  #result?: Result;
  #settle?: (result?: Result) => void;

  protected abstract get heading(): string;
  /** The label of the button that submits. */
  protected abstract get action(): string;
  protected abstract content(): unknown;
  /** With a result, the dialog closes. */
  protected abstract submit(): Promise<Result | undefined>;

  protected get canSubmit(): boolean {
    return true;
  }

  /** Of the fields for the params that an error may name. */
  protected get labels(): Labels | undefined {
    return undefined;
  }

  /** Sets the form's first values. */
  protected start(): void {}

  show(parent: ParentNode, project: Project, given: Given): Promise<Result | undefined> {
    [this.project, this.given] = [project, given];
    this.start();
    parent.append(this);
    return new Promise((settle) => (this.#settle = settle));
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.working?.abort();
    this.#settle?.(this.#result);
  }

  protected override firstUpdated(changed: PropertyValues): void {
    super.firstUpdated(changed);
    // The browser would start on the button that closes it.
    queueMicrotask(() => this.#focusField());
  }

  /** A field's handler that draws the form again. */
  protected setter<Value>(set: (value: Value) => void): (value: Value) => void {
    return (value) => {
      set(value);
      this.error = undefined;
      this.requestUpdate();
    };
  }

  protected call(tool: string, args: object): Promise<Called> {
    return this.session!.request({ call: { tool, args } }, { signal: this.working?.signal }) as Promise<Called>;
  }

  protected async perform(work: () => Promise<Result | undefined>): Promise<void> {
    if (this.working) return;
    [this.working, this.error] = [new AbortController(), undefined];
    this.requestUpdate();
    try {
      this.#result = await work();
      if (this.#result !== undefined) this.renderRoot.querySelector("dialog")?.close();
    } catch (error) {
      if (kindOf(error) !== "cancelled") this.error = error as AlidadeError;
    }
    this.working = undefined;
    this.requestUpdate();
    await this.updateComplete;
    if (!this.shadowRoot?.activeElement) this.#focusField();
  }

  /** Buttons beside Cancel while work runs. */
  protected whileWorking(): unknown {
    return nothing;
  }

  protected override render() {
    const { working, error } = this;
    const submit = (event: Event) => {
      event.preventDefault();
      if (this.canSubmit) void this.perform(() => this.submit());
    };
    return html`<dialog
      class="sheet ${this.isWide ? "wide" : ""}"
      aria-labelledby="heading"
      ${modal()}
      @close=${() => this.remove()}
    >
      <form @submit=${submit}>
        <header>
          <h2 id="heading">${this.heading}</h2>
          ${iconButton(X, t("Close"), closeDialog)}
        </header>
        <div class="content"><fieldset ?disabled=${!!working}>${this.content()}</fieldset></div>
        <div role="alert">${error ? problem(error, "boxed", this.labels) : nothing}</div>
        ${working ? html`<progress aria-label=${this.heading} value=${this.state?.tasks[0]?.progress ?? nothing}></progress>` : nothing}
        <footer>
          <button type="button" @click=${closeDialog}>${t("Cancel")}</button>
          ${working ? this.whileWorking() : nothing}
          <button class="primary" ?disabled=${!!working || !this.canSubmit}>${this.action}</button>
        </footer>
      </form>
    </dialog>`;
  }

  #focusField(): void {
    const first = this.renderRoot.querySelector<HTMLInputElement>(".content :is(input, select, textarea):enabled");
    const chosen = first?.type === "radio" && first.closest("fieldset")?.querySelector<HTMLElement>(":checked");
    (chosen || first)?.focus();
  }
}

/** It stays until it is dismissed if there is something to read. */
export function noticeOf(title: string, { notes, doubt }: Called): Notice {
  const details = [...(doubt ? [doubt] : []), ...notes].map(say);
  return { tone: details.length > 0 ? "note" : "done", title, details };
}

export function added(answer: Called): Notice {
  return noticeOf(t("Added {layer}", { layer: answer.layers[0].name }), answer);
}

/** Says what a dialog's button will send, and where. */
export function leaves(sentence: string) {
  return html`<p class="leaves small muted">${icon(Globe)}<span>${sentence}</span></p>`;
}

export function hostIn(address: string | null | undefined, usual: string): string {
  return address?.trim() ? (webHost(address) ?? address) : usual;
}

export type Option<Value> = [value: Value, label: string, hint?: string, isDisabled?: boolean];

export function radios<Value>(legend: string, options: Option<Value>[], chosen: Value, change: (value: Value) => void) {
  const radio = ([value, label, hint, isDisabled]: Option<Value>) =>
    html`<label class="tick">
      <input
        type="radio"
        name=${legend}
        .checked=${value === chosen}
        ?disabled=${isDisabled}
        @change=${() => change(value)}
      />
      <span>${label}${hint ? html`<span class="hint small muted">${hint}</span>` : nothing}</span>
    </label>`;
  return html`<fieldset class="radios ${options.some(([, , hint]) => hint) ? "" : "inline"}">
    <legend>${legend}</legend>
    ${options.map(radio)}
  </fieldset>`;
}

/** Some of `names`, in their order. */
export function checklist(legend: string, names: string[], chosen: string[], change: (chosen: string[]) => void) {
  const toggle = (name: string) => change(names.filter((other) => chosen.includes(other) !== (other === name)));
  const isAll = chosen.length === names.length;
  return html`<div class="field" role="group" aria-label=${legend}>
    <div class="legend">
      ${legend}
      ${names.length > 4 ? html`<button type="button" class="link" @click=${() => change(isAll ? [] : names)}>${isAll ? t("Choose none") : t("Choose all")}</button>` : nothing}
    </div>
    <div class="checklist">
      ${names.map(
        (name) =>
          html`<label class="tick">
            <input type="checkbox" .checked=${chosen.includes(name)} @change=${() => toggle(name)} />
            <span class="truncate" title=${name}>${name}</span>
          </label>`,
      )}
    </div>
  </div>`;
}
