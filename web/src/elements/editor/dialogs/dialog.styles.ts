import { css } from "lit";

/** What the editor's dialogs add to the sheet of the chat's. */
export const formStyles = css`
  :host {
    display: contents;
  }
  dialog.sheet.wide {
    width: min(720px, 100vw - 16px);
  }
  header h2 {
    flex: 1;
  }
  fieldset {
    min-width: 0;
    margin: 0;
    padding: 0;
    border: 0;
  }
  .content > fieldset,
  .stack {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 14px;
  }
  .content > fieldset {
    padding: 16px 0 18px;
  }
  .field {
    grid-template-columns: minmax(0, 1fr);
  }
  .field > label,
  .legend,
  legend,
  summary {
    padding: 0;
    font-size: 13px;
    font-weight: 500;
  }
  summary {
    color: var(--muted);
    cursor: pointer;
  }
  details[open] > summary {
    margin-bottom: 10px;
  }
  .legend {
    display: flex;
    justify-content: space-between;
  }
  button.link {
    min-height: 0;
    padding: 0;
    border: 0;
    background: none;
    color: var(--accent);
  }
  label.tick {
    gap: 8px;
    min-width: 0;
    cursor: pointer;
  }
  label.tick:has(:disabled) {
    color: var(--muted);
    cursor: default;
  }
  .hint {
    display: block;
  }
  .radios {
    display: grid;
    gap: 8px;
  }
  .radios.inline {
    display: flex;
    flex-wrap: wrap;
    gap: 8px 20px;
  }
  legend {
    margin-bottom: 6px;
  }
  .checklist {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(128px, 1fr));
    gap: 6px 12px;
    max-height: 132px;
    padding: 8px 10px;
    overflow-y: auto;
    border-radius: var(--radius);
    background: var(--sunken);
  }
  @media (pointer: coarse) {
    label.tick {
      padding-block: 5px;
    }
  }
  .chips {
    display: flex;
    flex-wrap: wrap;
    gap: 6px;
  }
  .chips button {
    min-height: calc(var(--control) - 6px);
    padding: 0 10px;
    font-size: 12px;
  }
  .leaves,
  .remark {
    display: flex;
    gap: 8px;
  }
  :is(.leaves, .remark) > .icon {
    height: 1lh;
  }
  .remark {
    font-size: 13px;
  }
  .remark > div {
    min-width: 0;
  }
  .remark.boxed {
    padding: 10px 20px;
    background: var(--danger-soft);
  }
  .content .remark.boxed {
    padding: 10px 12px;
    border-radius: var(--radius);
  }
  .remark.danger > .icon {
    color: var(--danger);
  }
  .remark.boxed.warning {
    background: var(--warning-soft);
  }
  .remark.warning > .icon {
    color: var(--warning);
  }
  .remark .chevron {
    display: none;
  }
  .verbatim {
    max-height: 96px;
    margin: 0;
    overflow: auto;
    white-space: pre-wrap;
  }
  form > progress {
    flex: none;
    border-radius: 0;
  }

  alidade-crs-picker {
    display: grid;
    gap: 4px;
  }
  .listbox {
    max-width: none;
    max-height: 218px;
    margin: 2px 0;
    overflow-y: auto;
    list-style: none;
  }
  .listbox li {
    display: grid;
    padding: 5px 10px;
    border-radius: var(--radius);
    cursor: pointer;
  }
  .listbox li:hover {
    background: var(--hover);
  }
  .listbox li[aria-selected="true"] {
    background: var(--accent-soft);
  }

  .places {
    margin: 0;
    padding: 0;
    list-style: none;
  }
  .places li {
    display: flex;
    gap: 6px;
    align-items: center;
    padding-block: 8px;
    border-top: 1px solid var(--border);
  }
  .places li > span {
    flex: 1;
    min-width: 0;
  }
  .places button {
    flex: none;
  }

  .preview {
    display: flex;
    flex-wrap: wrap;
    gap: 14px;
    align-items: start;
    transition: opacity 0.15s;
  }
  .preview[aria-busy="true"] {
    opacity: 0.45;
  }
  .preview figure {
    display: grid;
    flex: 1 1 220px;
    grid-template-columns: minmax(0, 1fr);
    gap: 4px;
    min-width: 0;
    margin: 0;
  }
  .preview figure.rows {
    flex: 2 1 340px;
  }
  .preview .frame {
    width: 100%;
    height: 184px;
    border: 1px solid var(--border);
    border-radius: var(--radius);
  }
  .rows .frame {
    overflow: auto;
  }
  table {
    min-width: 100%;
    border-collapse: collapse;
    font-size: 12px;
    font-variant-numeric: tabular-nums;
  }
  th,
  td {
    max-width: 180px;
    padding: 4px 10px;
    overflow: hidden;
    border-bottom: 1px solid var(--border);
    text-align: start;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
  th {
    background: var(--sunken);
    font-weight: 600;
  }
  th .hint {
    font-size: 11px;
    font-weight: 400;
  }
  svg.frame {
    background: light-dark(#cfdfe8, #11161d);
  }
  svg .land {
    fill: light-dark(#f7f6f2, #2d333b);
  }
  svg .borders {
    fill: none;
    stroke: light-dark(#b9b4ae, #59616d);
    stroke-width: 0.7;
  }
  svg .data {
    fill: var(--accent);
    stroke: var(--surface);
  }
  svg .extent {
    fill: color-mix(in srgb, var(--accent) 12%, transparent);
    stroke: var(--accent);
  }
  .notes {
    display: grid;
    gap: 4px;
  }
`;
