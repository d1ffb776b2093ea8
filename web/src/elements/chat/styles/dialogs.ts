// Confirmations, the settings and the model log.
import { css } from "lit";

export const dialogStyles = css`
  .confirmation[open] {
    display: grid;
    grid-template: auto minmax(0, 1fr) auto / minmax(0, 1fr);
    gap: 14px;
  }
  .confirmation > .stack {
    overflow: auto;
  }
  .confirmation:has(.verbatim) {
    width: min(640px, 100vw - 24px);
  }
  .confirmation .verbatim {
    max-height: none;
  }
  .edits {
    padding: 10px 12px;
    border-radius: var(--radius);
    background: var(--sunken);
    font-size: 13px;
  }
  .edits.own {
    background: var(--warning-soft);
  }
  .edits ul {
    margin-top: 4px;
    padding-inline-start: 18px;
  }

  dialog.sheet {
    width: min(520px, 100vw - 16px);
    max-height: min(860px, 100dvh - 24px);
    padding: 0;
    overflow: hidden;
  }
  .sheet[open],
  .sheet > form {
    display: flex;
    flex-direction: column;
    min-height: 0;
  }
  .sheet :is(header, footer) {
    display: flex;
    align-items: center;
    padding: 10px 20px;
  }
  .sheet header {
    padding-inline-end: 12px;
    border-bottom: 1px solid var(--border);
  }
  .sheet footer {
    border-top: 1px solid var(--border);
  }
  .sheet .content {
    padding: 0 20px;
    overflow: auto;
    overscroll-behavior: contain;
    scroll-padding: 16px;
  }

  .settings section,
  alidade-chat-connection {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 12px;
  }
  .settings section {
    padding: 16px 0 18px;
  }
  .settings section + section {
    border-top: 1px solid var(--border);
  }
  .settings h3 + p {
    margin-top: -10px;
  }
  .settings label {
    font-size: 13px;
    font-weight: 500;
  }
  .settings .field {
    grid-template-columns: minmax(0, 1fr);
  }
  .settings [role="alert"] .remark {
    border-radius: 0;
  }
  .pair {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(160px, 1fr));
    align-items: start;
    gap: 12px;
  }
  .tick {
    display: flex;
    gap: 10px;
  }
  .tick input {
    flex: none;
    width: 16px;
    height: 16px;
    margin: 3px 0 0;
  }
  .combo {
    position: relative;
    display: grid;
  }
  .combo :is(input, select) {
    appearance: none;
    padding-inline-end: var(--control);
  }
  .combo > .sign {
    color: var(--muted);
    pointer-events: none;
  }
  .combo > :is(button, .sign) {
    position: absolute;
    inset-block: 0;
    inset-inline-end: 0;
    display: grid;
    place-items: center;
    width: var(--control);
  }
  .combo .listbox {
    top: calc(100% + 4px);
  }
  .tested:empty {
    margin-top: -12px;
  }
  .checks {
    display: grid;
    gap: 6px;
    padding: 10px 12px;
    border-radius: var(--radius);
    background: var(--sunken);
    font-size: 13px;
  }
  .checks li {
    display: grid;
    grid-template-columns: 16px 5.6em minmax(0, 1fr);
    gap: 8px;
  }
  .checks .icon {
    display: block;
    height: 1lh;
  }
  .checks .skipped {
    color: var(--muted);
  }

  dialog.log {
    width: min(820px, 100vw - 16px);
    height: min(680px, 100dvh - 24px);
  }
  .log .content {
    flex: 1;
  }
  .log .content > p {
    padding: 40px 0;
    text-align: center;
  }
  .run-log {
    border-bottom: 1px solid var(--border);
  }
  .run-log > summary {
    padding: 10px 0;
  }
  .run-log > .unfolded {
    gap: 0;
    padding: 0 0 10px;
  }
  .run {
    display: grid;
    flex: 1;
    grid-template-columns: minmax(0, 1fr);
  }
  .record {
    display: flex;
    align-items: center;
    gap: 8px;
    min-height: 28px;
    color: var(--muted);
    font-size: 13px;
  }
  .when {
    flex: none;
    min-width: 3.6em;
    font-size: 12px;
    font-variant-numeric: tabular-nums;
    text-align: end;
  }
`;
