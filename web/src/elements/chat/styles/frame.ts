// The header, the panels, the composer, and what the rest is built from.
import { css } from "lit";

const shared = css`
  ul,
  ol,
  dl,
  dd,
  figure,
  pre {
    margin: 0;
    padding: 0;
  }
  :where(ul, ol):where(:not(.prose *, .edits *)) {
    list-style: none;
  }
  strong {
    font-weight: 600;
  }
  .grow {
    flex: 1;
    min-width: 0;
  }
  .stack {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 10px;
  }
  .buttons {
    display: flex;
    flex-wrap: wrap;
    gap: 8px;
  }
  button.small {
    min-height: calc(var(--control) - 4px);
    padding: 0 8px;
    font-size: 12px;
  }
  button.quiet.square {
    color: var(--muted);
  }
  .accent {
    color: var(--accent);
  }
  .icon.success {
    color: var(--success);
  }
  .icon.warning,
  .remark.warning > .icon {
    color: var(--warning);
  }
  .icon.danger,
  .remark.danger > .icon {
    color: var(--danger);
  }
  .badge.danger {
    background: var(--danger-soft);
    color: var(--danger);
  }
  .badge.warning {
    background: var(--warning-soft);
    color: var(--warning);
  }
  .remark {
    display: flex;
    gap: 8px;
    font-size: 13px;
  }
  .remark > .icon {
    height: 1lh;
  }
  .remark > div {
    flex: 1;
    min-width: 0;
  }
  .remark.boxed {
    padding: 10px 12px;
    border-radius: var(--radius);
    background: var(--danger-soft);
  }
  .remark.boxed.warning {
    background: var(--warning-soft);
  }
  .verbatim {
    max-height: 280px;
    padding: 8px 10px;
    overflow: auto;
    border: 1px solid var(--border);
    border-radius: var(--radius);
    background: var(--sunken);
    color: var(--text);
    font-size: 12px;
    white-space: pre-wrap;
    tab-size: 2;
  }
  .chip {
    display: inline-flex;
    align-items: center;
    gap: 5px;
    max-width: 100%;
    min-height: 26px;
    padding: 0 8px;
    border: 1px solid var(--border);
    border-radius: var(--radius);
    background: var(--surface);
    font-size: 12px;
  }
  .chip .icon {
    width: 13px;
    color: var(--muted);
  }
  .listbox {
    position: absolute;
    z-index: 2;
    inset-inline: 0;
    max-width: none;
    max-height: 220px;
    overflow: auto;
  }
  .listbox li {
    display: flex;
    align-items: center;
    gap: 10px;
    min-height: var(--control);
    padding: 0 10px;
    border-radius: var(--radius);
    cursor: pointer;
  }
  .listbox li > :last-child {
    flex: 1;
    text-align: end;
  }
  .listbox li:hover {
    background: var(--hover);
  }
  .listbox li[aria-selected="true"] {
    background: var(--accent-soft);
  }
`;

const frame = css`
  :host {
    height: 100%;

    background: var(--surface);
  }
  .chat {
    --gutter: max(14px, (100% - 740px) / 2);
    position: relative;
    display: flex;
    flex-direction: column;
    height: 100%;

    max-height: inherit;
    container-type: inline-size;
    overflow-wrap: anywhere;
  }
  .top,
  .dock {
    flex: none;
  }
  .top {
    position: relative;
    display: flex;
    align-items: center;
    padding: 6px;
    border-bottom: 1px solid var(--border);
  }
  .middle {
    position: relative;
    /* The basis counts in a page that gives the chat no height. */
    flex: 1 1 420px;
    min-height: 0;
  }
  .scroller {
    position: absolute;
    inset: 0;
    overflow: hidden auto;
    overscroll-behavior: contain;
    outline-offset: -2px;
  }
  .column {
    display: flex;
    flex-direction: column;
    min-height: 100%;
    padding: 2px var(--gutter) 16px;
  }
  .latest {
    position: absolute;
    bottom: 8px;
    left: 50%;
    translate: -50%;
  }
  .latest button.quiet {
    border-radius: 50%;
    background-color: var(--raised);
    box-shadow: var(--shadow);
  }
  .dock {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 8px;
    padding: 0 max(10px, var(--gutter) - 4px) 4px;
  }
  .dock > .remark {
    align-items: center;
    padding-block: 6px;
  }
  .refusal {
    position: relative;
  }
  .refusal .remark {
    max-height: 30vh;
    padding-inline-end: 40px;
    overflow: auto;
  }
  .refusal > button {
    position: absolute;
    inset-block-start: 3px;
    inset-inline-end: 3px;
  }
  .drop {
    position: absolute;
    z-index: 4;
    inset: 0;
    display: flex;
    align-items: center;
    justify-content: center;
    gap: 8px;
    outline: 2px dashed var(--accent);
    outline-offset: -10px;
    background: color-mix(in srgb, var(--accent-soft) 92%, transparent);
    color: var(--accent);
    font-weight: 600;
  }
  .drop * {
    pointer-events: none;
  }
`;

const panels = css`
  .anchor {
    display: flex;
  }
  .anchor > button[aria-expanded="true"] {
    background: var(--hover);
  }
  .anchor.conversations {
    flex: 1;
    min-width: 0;
  }
  .anchor.conversations > button {
    min-width: 0;
    padding: 0 8px;
    font-weight: 600;
  }
  .anchor.notes > button {
    width: var(--control);
    padding: 0;
  }
  .anchor > button .icon {
    color: var(--muted);
  }
  .panel {
    position: absolute;
    z-index: 3;
    top: calc(100% - 2px);
    inset-inline-end: 6px;
    width: min(340px, 100% - 12px);
    max-width: none;
    max-height: min(420px, 60vh);
    overflow: auto;
    color: var(--text);
    font-size: 13px;
  }
  .conversations .panel {
    inset-inline: 6px auto;
  }
  .usage .panel {
    top: auto;
    bottom: 100%;
    inset-inline-end: 0;
    width: min(300px, 100%);
    padding: 14px;
  }
  .panel > :is(h3, p),
  .panel li > p {
    padding: 6px 10px;
  }
  .panel li {
    display: flex;
    align-items: center;
    border-radius: var(--radius);
  }
  .panel li:has([aria-current="true"]) {
    background: var(--accent-soft);
  }
  .panel button.square {
    justify-content: center;
    width: var(--control);
    padding: 0;
  }
  .panel button.conversation {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 0;
    padding-block: 6px;
  }
  .usage .panel button {
    justify-content: center;
    border: 1px solid var(--border);
    font-weight: 500;
  }
  .figures {
    display: grid;
    grid-template-columns: 1fr auto;
    gap: 2px 12px;
  }
  .figures dd {
    font-variant-numeric: tabular-nums;
    text-align: end;
  }
  .ring {
    width: 14px;
    fill: none;
    stroke: var(--border);
    stroke-width: 2.5;
    rotate: -90deg;
  }
  .ring :last-child {
    stroke: var(--accent);
  }
`;

const composer = css`
  .box {
    position: relative;
    border: 1px solid color-mix(in srgb, var(--muted) 40%, var(--surface));
    border-radius: var(--radius-large);
    background: var(--raised);
    box-shadow: 0 1px 3px #0000000d;
  }
  .box:has(textarea:focus) {
    border-color: var(--accent);
    box-shadow: 0 0 0 1px var(--accent);
  }
  .box .listbox {
    bottom: calc(100% + 6px);
  }
  .attachments {
    display: flex;
    flex-wrap: wrap;
    gap: 6px;
    max-height: 104px;
    padding: 8px 8px 0;
    overflow: auto;
  }
  .attachments .chip {
    padding-inline-end: 0;
  }
  .attachments button.square {
    width: 24px;
    min-height: 24px;
  }
  /* A hidden copy of the text gives the box its height. */
  .growing {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
  }
  .growing::after {
    content: attr(data-text) " ";
    overflow: hidden;
    visibility: hidden;
    white-space: pre-wrap;
  }
  .growing::after,
  .growing textarea {
    grid-area: 1 / 1;
    max-height: min(220px, 30vh);
    padding: 10px 12px 6px;
  }
  .growing textarea {
    border: 0;
    outline: 0;
    background: none;
    resize: none;
  }
  @media (pointer: coarse) {
    .growing {
      font-size: 16px;
    }
  }
  .bar {
    display: flex;
    align-items: center;
    gap: 4px;
    padding: 2px 6px 6px;
  }
  .bar .primary:disabled {
    background: var(--hover);
    color: var(--muted);
    opacity: 1;
  }
  .stop .icon {
    width: 12px;
    fill: currentColor;
  }
  .modes {
    display: flex;
    padding: 2px;
    border-radius: var(--radius);
    background: var(--hover);
  }
  .modes label {
    position: relative;
    padding: 0 9px;
    border-radius: calc(var(--radius) - 2px);
    color: var(--muted);
    font-size: 12px;
    font-weight: 500;
    line-height: calc(var(--control) - 8px);
    white-space: nowrap;
  }
  .modes input {
    position: absolute;
    inset: 0;
    width: 100%;
    height: 100%;
    margin: 0;
    border-radius: inherit;
    appearance: none;
    cursor: pointer;
  }
  .modes label:has(:checked) {
    background: var(--surface);
    box-shadow: 0 1px 2px #00000024;
    color: var(--text);
  }
  @media (forced-colors: active) {
    .modes label:has(:checked),
    .listbox li[aria-selected="true"] {
      outline: 1px solid;
    }
  }
  .below {
    position: relative;
    display: flex;
    align-items: center;
    min-height: 28px;
    padding: 2px 0 0 6px;
    font-size: 11.5px;
  }
  @container (width < 400px) {
    .usage .roomy {
      display: none;
    }
  }
  @container (width >= 400px) {
    .usage .tight {
      display: none;
    }
  }
  .usage > button {
    gap: 4px;
    min-height: 24px;
    padding: 0 5px;
    font-weight: 400;
    white-space: nowrap;
  }
`;

export const frameStyles = [shared, frame, panels, composer];
