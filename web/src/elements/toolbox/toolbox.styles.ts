import { css } from "lit";

export const toolboxStyles = css`
  :host {
    display: flex;
    flex-direction: column;
  }
  .search {
    margin: 12px 12px 4px;
  }
  .body {
    flex: 1;
    min-height: 0;
    overflow-y: auto;
    overscroll-behavior: contain;
  }
  .list {
    padding: 0 6px 12px;
  }
  .list h3 {
    display: flex;
    gap: 6px;
    align-items: center;
    padding: 14px 10px 4px;
    color: var(--muted);
    font-size: 12px;
  }
  .list > p {
    padding: 24px 10px;
    text-align: center;
  }
  .list button {
    display: grid;
    gap: 0;
    justify-content: stretch;
    width: 100%;
    padding: 6px 9px;
    text-align: start;
    outline-offset: -2px;
  }
  .list button .small {
    font-weight: 400;
  }
  header {
    display: flex;
    gap: 2px;
    align-items: center;
    margin: -6px 0 -12px -8px;
  }
  h2 {
    font-size: 15px;
  }
  .body.stack {
    grid-auto-rows: max-content;
    padding: 14px 16px 16px;
  }
  .output {
    padding-top: 14px;
    border-top: 1px solid var(--border);
  }
  .prose {
    font-size: 13px;
    overflow-wrap: anywhere;
  }
  .result {
    flex: none;
    max-height: 68%;
    border-top: 1px solid var(--border);
    background: var(--sunken);
  }
  @container editor (max-width: 760px) {
    .body:has(~ .result:not(.done)) {
      display: none;
    }
    .result:not(.done) {
      flex: 1;
      max-height: none;
    }
  }
  .result.done h3 .icon {
    color: var(--success);
  }
  .suggested {
    display: flex;
    gap: 6px;
    color: var(--accent);
  }
  .suggested .icon {
    width: 14px;
    height: 1lh;
  }
  footer {
    padding: 8px 16px;
    border-top: 1px solid var(--border);
  }
`;
