import { css } from "lit";

export const tableStyles = css`
  :host {
    display: flex;
    flex-direction: column;
    color-scheme: inherit;
    font-size: 13px;
    container: table / inline-size;
  }
  @media (pointer: fine) {
    :host,
    alidade-menu {
      --control: 28px;
    }
  }
  .bar {
    display: flex;
    flex-wrap: wrap;
    gap: 6px;
    align-items: center;
    padding: 6px 8px 6px 16px;
    border-bottom: 1px solid var(--border);
  }
  .bar :is(input, select) {
    padding-block: 0;
  }
  .bar button:not(.square) {
    padding: 0 8px;
    white-space: nowrap;
  }
  .bar .combo {
    flex: 0 1 150px;
    font-weight: 550;
  }
  .bar select {
    text-overflow: ellipsis;
  }
  input[type="search"] {
    flex: 0 1 170px;
    width: 0;
  }
  [role="status"] {
    flex: 1;
    padding-inline: 4px;
    font-variant-numeric: tabular-nums;
    white-space: nowrap;
  }
  button[aria-pressed="true"],
  button[aria-expanded="true"] {
    border-color: transparent;
    background: var(--accent-soft);
    color: var(--accent);
  }
  .condition input {
    flex: 1;
    width: 0;
    font-family: var(--mono);
  }
  .condition input[aria-invalid="true"] {
    border-color: var(--danger);
    outline-color: var(--danger);
  }
  .fault {
    color: var(--danger);
    overflow-wrap: anywhere;
  }
  .bar .fault {
    flex-basis: 100%;
    max-height: 4lh;
    overflow: auto;
  }
  .bar.drafted {
    padding-block: 3px;
    border-bottom: 1px dashed var(--draft);
    background: var(--sunken);
  }
  /* Only a phone's table takes the place of the panel that made the preview. */
  @container editor (width > 760px) {
    .drafted .back {
      display: none;
    }
  }
  .drafted .now {
    margin-left: auto;
  }
  .rows {
    position: relative;
    display: grid;
    flex: 1;
    min-height: 0;
  }
  .rows > progress {
    position: absolute;
    z-index: 4;
    height: 2px;
    border-radius: 0;
    /* Most rows come before a bar could be seen. */
    animation:
      sweep 1.2s ease-in-out infinite,
      wait 0.2s step-end;
  }
  @keyframes wait {
    from {
      opacity: 0;
    }
  }
  .advice {
    display: grid;
    flex: 1;
    gap: 8px;
    place-content: center;
    justify-items: center;
    padding: 12px;
    text-align: center;
  }
  .rows > .advice {
    position: absolute;
    inset: 40px 0 12px;
  }
  @container table (max-width: 560px) {
    .bar {
      gap: 2px 6px;
      padding: 4px 6px 4px 10px;
    }
    .bar .combo,
    input[type="search"] {
      /* With the filter button they fill a line, so the count always starts the next. */
      flex: 1 1 calc(50% - 26px);
    }
    .wide {
      display: none;
    }
  }
`;
