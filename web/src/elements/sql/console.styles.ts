import { css } from "lit";

/** Code beside its answer. */
export const consoleStyles = css`
  :host {
    display: grid;
    grid-template: minmax(0, 1fr) / minmax(280px, 2fr) minmax(0, 3fr);
  }
  .query {
    display: flex;
    flex-direction: column;
    gap: 6px;
    padding: 10px 12px;
    border-right: 1px solid var(--border);
  }
  .code {
    flex: 1;
    resize: none;
  }
  .helpers {
    display: flex;
    gap: 12px;
  }
  .query input {
    flex: 1;
    width: 0;
  }
  .query footer > span {
    display: none;
  }
  .answer {
    display: grid;
    grid-template: minmax(0, 1fr) / minmax(0, 1fr);
    overflow: auto;
  }
  .advice {
    display: grid;
    gap: 8px;
    place-content: center;
    justify-items: center;
    padding: 16px;
    text-align: center;
  }
  alidade-chat-table {
    display: flex;
    flex-direction: column;
    margin: 0;
    border: 0;
    border-radius: 0;
  }
  .rows {
    flex: 1;
    max-height: none;
  }
  @container editor (max-width: 760px) {
    :host {
      grid-template: auto minmax(0, 1fr) / minmax(0, 1fr);
    }
    .query {
      border-right: 0;
      border-bottom: 1px solid var(--border);
    }
  }
`;
