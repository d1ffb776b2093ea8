// The Style panel's choices for the legend.
import { html, nothing } from "lit";
import { field, tickBox, valueOf } from "../chat/fields.ts";
import { t } from "../i18n.ts";
import { legendFrom } from "../map/legend.ts";
import type { Styling } from "./controls.ts";

const LONGEST_TITLE = 120;

export function renderWording({ layer, call }: Styling) {
  const { coloring, sizing, legend } = layer.style;
  const usual = legendFrom({ ...layer, style: { ...layer.style, legend: { title: "", percent: false } } });
  const title = html`<input
    id="legend-title"
    autocomplete="off"
    maxlength=${LONGEST_TITLE}
    placeholder=${usual.sections[0].title || layer.name}
    .value=${legend.title}
    @change=${(event: Event) => call("set_legend", { title: valueOf(event) })}
  />`;
  const percent = { id: "percent", label: t("Show as percentages"), hint: t("For shares: 0.05 is written as 5%.") };
  const hasFigures = "graduated" in coloring || ("single" in coloring && sizing);
  return html`${field({ id: "legend-title", label: t("Legend's title") }, title)}
  ${hasFigures ? tickBox(percent, legend.percent, (percent) => call("set_legend", { percent })) : nothing}`;
}
