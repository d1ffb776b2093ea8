// One call of a tool: a row that opens to its arguments and receipt, and what it has to show.
import { html, nothing } from "lit";
import { guard } from "lit/directives/guard.js";
import { until } from "lit/directives/until.js";
import { Check, CircleSlash, CircleX, PencilLine, TriangleAlert } from "lucide";
import type { Chart, Image, Item, Receipt } from "../../../generated/protocol.ts";
import type { AlidadeError, Project } from "../../api.ts";
import { type Labels, plural, say, sayWith, t } from "../i18n.ts";
import { icon } from "../icons.ts";
import { fold, problem, verbatim, warning } from "./parts.ts";
import "./table.ts";

type Call = Extract<Item, { call: unknown }>["call"];

export function callRow(call: Call, project: Project) {
  const { error, table, chart, picture } = call;
  const hasWarnings = call.receipt.warnings.length > 0;
  const excuse = error && { denied: t("Denied"), stopped: t("Stopped") }[error.kind];
  const mark = excuse
    ? icon(CircleSlash)
    : error
      ? icon(CircleX, "danger")
      : hasWarnings
        ? icon(TriangleAlert, "warning")
        : icon(call.step === null ? Check : PencilLine);
  const head = html`${mark}<span class="label" title=${say(call.summary)}>${say(call.summary)}</span>
    ${error ? html`<span class="badge">${excuse ?? t("Failed")}</span>` : nothing}`;
  const body = () =>
    html`${error ? problem(error) : nothing} ${receipt(call.receipt)} ${argumentList(call.args, call.tool)}`;
  return html`${fold(head, body, "row")}
  ${table ? html`<alidade-chat-table .table=${table} .label=${say(call.summary)} .project=${project}></alidade-chat-table>` : nothing}
  ${chart ? guard([chart], () => until(drawnChart(chart, project))) : nothing}
  ${picture ? mapPicture(picture, call.tool) : nothing}`;
}

function drawnChart(chart: Chart, project: Project) {
  return import("../charts/chart-view.ts").then(
    () => html`<alidade-chart .chart=${chart} .project=${project}></alidade-chart>`,
    (error: AlidadeError) => problem(error, "boxed"),
  );
}

export function receipt({ rows_in: before, rows_out: after, notes, warnings }: Receipt, labels?: Labels) {
  const rows = (count: number) => plural(count, "{count} row", "{count} rows");
  const counts =
    before !== null && after !== null
      ? t("{before} in, {after} out", { before: rows(before), after })
      : before !== null
        ? t("{rows} read", { rows: rows(before) })
        : after !== null && rows(after);
  const line = (text: string) => html`<p>${text}</p>`;
  const lines = [
    ...(counts ? [line(counts)] : []),
    ...warnings.map((message) => warning(message, labels)),
    ...notes.map((note) => line(sayWith(note, labels))),
  ];
  return lines.length > 0 ? html`<div class="receipt">${lines}</div>` : nothing;
}

/** Every argument, unshortened: this is what runs. A call that failed may have anything for arguments. */
export function argumentList(args: unknown, tool?: string) {
  const given = isRecord(args) ? flattened(args) : args == null ? [] : [[t("Arguments"), args] as const];
  const entries = tool ? [[t("Tool"), tool] as const, ...given] : given;
  if (entries.length === 0) return nothing;
  return html`<dl class="arguments">
    ${entries.map(([name, value]) => {
      const text = typeof value === "string" ? value : JSON.stringify(value);
      return html`<dt>${name}</dt>
        ${text.includes("\n") ? html`<dd class="wide">${verbatim(text)}</dd>` : html`<dd>${text}</dd>`}`;
    })}
  </dl>`;
}

function flattened(args: Record<string, unknown>): [string, unknown][] {
  return Object.entries(args).flatMap(([name, value]): [string, unknown][] =>
    name === "params" && isRecord(value) ? flattened(value) : value == null ? [] : [[name, value]],
  );
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function mapPicture(picture: Image, tool: string) {
  return html`<figure class="picture">
    ${guard([picture.base64], () => painted(picture))}
    <figcaption class="muted small">${tool === "preview_page" ? t("The page as the model saw it") : t("The map as the model saw it")}</figcaption>
  </figure>`;
}

/** A canvas, since a host's content security policy may allow no `data:` or `blob:` images. */
function painted({ base64, mediaType: type }: Image): HTMLCanvasElement {
  const canvas = Object.assign(document.createElement("canvas"), { role: "img", ariaLabel: t("Picture of the map") });
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  void createImageBitmap(new Blob([bytes], { type })).then((bitmap) => {
    Object.assign(canvas, { width: bitmap.width, height: bitmap.height });
    canvas.getContext("bitmaprenderer")?.transferFromImageBitmap(bitmap);
  });
  return canvas;
}
