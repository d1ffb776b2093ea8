import { css } from "lit";
import { dialogStyles } from "../chat/styles/dialogs.ts";
import { formStyles } from "../editor/dialogs/dialog.styles.ts";

const own = css`
  :host {
    display: block;
    color-scheme: inherit;
  }
  form,
  .item {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 14px;
  }
  .item {
    gap: 10px;
    padding: 10px;
    border-radius: var(--radius);
    background: var(--sunken);
  }
  .beside {
    display: flex;
    gap: 6px;
    align-items: start;
  }
  .beside > :first-child {
    flex: 1;
    min-width: 0;
  }
  .corners {
    display: grid;
    grid-template-columns: 1fr 1fr;
    gap: 6px;
  }
  .chips button {
    max-width: 100%;
    padding-right: 6px;
    border-color: transparent;
    background: var(--accent-soft);
  }
  .chips .icon {
    width: 14px;
  }
  .add {
    justify-self: start;
    padding: 0 8px 0 4px;
    color: var(--accent);
    font-size: 13px;
  }
  .tick label {
    font-size: 13px;
    font-weight: 500;
  }
  [aria-invalid="true"] {
    border-color: var(--danger);
    outline-color: var(--danger);
  }
  .field > div:not([class], :has(p)) {
    display: none;
  }
  .fault {
    color: var(--danger);
    overflow-wrap: anywhere;
  }
  select:has(option[value=""]:checked) {
    color: var(--muted);
  }
  option {
    background: var(--surface);
    color: var(--text);
  }
  .code {
    font-family: var(--mono);
    resize: vertical;
  }
  @media (pointer: fine) {
    .code {
      font-size: 12.5px;
    }
  }
  .inserter {
    justify-self: start;
    max-width: 170px;
    min-height: calc(var(--control) - 8px);
    padding: 0;
    border: 0;
    background: none;
    font-size: 12px;
    cursor: pointer;
    field-sizing: content;
  }
`;

/** For any element that uses the controls. */
export const controlStyles = [dialogStyles, formStyles, own];
