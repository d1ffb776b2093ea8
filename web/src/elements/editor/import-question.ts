// Asks what an ambiguous file leaves open, so that its import can be tried again.
import { css, html } from "lit";
import { ref } from "lit/directives/ref.js";
import type { ImportOptions } from "../../api.ts";
import { t } from "../i18n.ts";
import { causeOf, kindOf } from "./notices.ts";

export interface ImportQuestion {
  title: string;
  /** The ways to answer, the likeliest last. With none, a CRS is asked for. */
  choices: [label: string, options: ImportOptions][];
  cause: string;
  files: File[];
  /** What has been answered so far. */
  options: ImportOptions;
}

/** The question that `error` asks, if it is one. */
export function importQuestion(error: unknown, files: File[], options: ImportOptions): ImportQuestion | undefined {
  const ask = (title: string, ...choices: ImportQuestion["choices"]) => ({
    title,
    choices,
    cause: causeOf(error),
    files,
    options,
  });
  const kind = kindOf(error);
  if (kind === "swapped_axes") {
    return ask(
      t("Swap longitude and latitude?"),
      [t("Keep as they are"), { swapAxes: false }],
      [t("Swap them"), { swapAxes: true }],
    );
  }
  if (kind === "ambiguous_dates") {
    return ask(
      t("How are these dates written?"),
      [t("Month first"), { dayFirst: false }],
      [t("Day first"), { dayFirst: true }],
    );
  }
  // A mistyped code is asked for again.
  if (kind === "needs_crs" || (options.crs && kind?.endsWith("_crs")))
    return ask(t("Which coordinate system is this in?"));
}

function open(dialog?: Element): void {
  queueMicrotask(() => dialog?.isConnected && (dialog as HTMLDialogElement).showModal());
}

/** `answer` gets the options to try, or none if the person gives up. */
export function renderImportQuestion(question: ImportQuestion, answer: (options?: ImportOptions) => void) {
  const { title, cause, choices, options } = question;
  const choice = ([label, more]: (typeof choices)[number], at: number) =>
    html`<button
      type="button"
      class=${at === choices.length - 1 ? "primary" : ""}
      @click=${() => answer({ ...options, ...more })}
    >
      ${label}
    </button>`;
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    const crs = (event.target as HTMLFormElement).querySelector("input")?.value.trim();
    answer({ ...options, crs });
  };
  const crsField = html`<label class="field">
    ${t("Coordinate system")}
    <input
      required
      list="systems"
      placeholder="EPSG:27700"
      autocomplete="off"
      spellcheck="false"
      .value=${options.crs ?? ""}
    />
    <span class="small muted"
      >${t("An EPSG code. Whoever made the file usually says which, in its notes or on its download page.")}</span
    >
    <datalist id="systems">
      <option value="EPSG:3857">${t("Web Mercator")}</option>
      <option value="EPSG:27700">${t("British National Grid")}</option>
      <option value="EPSG:2154">${t("France, Lambert-93")}</option>
      <option value="EPSG:25832">${t("Europe, UTM zone 32N")}</option>
      <option value="EPSG:3035">${t("Europe, equal area")}</option>
      <option value="EPSG:5070">${t("United States, Albers")}</option>
    </datalist>
  </label>`;
  return html`<dialog class="question" aria-labelledby="question" ${ref(open)} @close=${() => answer()}>
    <form @submit=${submit}>
      <h2 id="question">${title}</h2>
      <p class="muted">${cause}</p>
      ${choices.length > 0 ? null : crsField}
      <footer>
        <button type="button" @click=${() => answer()}>${t("Cancel")}</button>
        ${choices.length > 0 ? choices.map(choice) : html`<button class="primary">${t("Import")}</button>`}
      </footer>
    </form>
  </dialog>`;
}

export const importQuestionStyles = css`
  .question form {
    display: grid;
    gap: 14px;
  }
`;
