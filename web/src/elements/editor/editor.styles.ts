import { css } from "lit";

export const editorStyles = css`
  :host {
    position: relative;
    height: 100%;
    min-height: 360px;
    overflow: hidden;
    background: var(--surface);
    container: editor / inline-size;
    isolation: isolate;
  }
  .layout {
    position: absolute;
    inset: 0;
    display: grid;
    grid-template:
      "bar bar" auto
      "map side" minmax(148px, 1fr)
      "dock side" minmax(0, auto) / minmax(0, 1fr) clamp(330px, 29%, 440px);
    outline: 0;
  }
  alidade-top-bar {
    grid-area: bar;
  }
  alidade-map-view,
  .layers,
  .over {
    grid-area: map;
  }
  alidade-map-view,
  .over {
    --covered: 284px;
  }
  .folded alidade-map-view,
  .folded .over {
    --covered: 0px;
  }
  .side,
  .dock {
    display: flex;
    flex-direction: column;
    min-width: 0;
    min-height: 0;
    background: var(--surface);
  }
  .side {
    grid-area: side;
    border-left: 1px solid var(--border);
  }
  alidade-chat,
  .panel {
    flex: 1;
    height: auto;
    min-height: 0;
  }
  .panel > * {
    height: 100%;
  }
  [data-tab="chat"] .side .panel,
  [data-tab="side"] alidade-chat {
    display: none;
  }
  .tabs,
  .dock header {
    display: flex;
    align-items: center;
    justify-content: space-between;
    padding: 0 8px;
    border-bottom: 1px solid var(--border);
  }
  [role="tablist"] {
    display: flex;
  }
  button[role="tab"] {
    min-height: 42px;
    padding: 0 10px;
    border-radius: 0;
    color: var(--muted);
    outline-offset: -2px;
  }
  button[aria-selected="true"] {
    box-shadow: inset 0 -2px var(--accent);
    color: var(--text);
  }
  .dot {
    flex: none;
    width: 7px;
    height: 7px;
    border-radius: 50%;
    background: var(--accent);
  }
  .dock {
    position: relative;
    z-index: 2;
    grid-area: dock;
    height: var(--dock);
    max-height: 100%;
    border-top: 1px solid var(--border);
  }
  .dock header {
    padding: 2px 8px 2px 16px;
  }
  .grip {
    position: absolute;
    inset: -5px 0 auto;
    height: 9px;
    outline-offset: -3px;
    cursor: row-resize;
    touch-action: none;
  }
  .grip:hover {
    background: linear-gradient(var(--accent) 0 0) center / 100% 2px no-repeat;
  }

  .layers {
    z-index: 1;
    display: flex;
    flex-direction: column;
    place-self: start;
    width: 272px;
    max-height: calc(100% - 56px);
    margin: 12px;
    border-radius: var(--radius-large);
    background: var(--surface);
    box-shadow: var(--shadow);
  }
  .layers header {
    display: flex;
    align-items: center;
    justify-content: space-between;
    padding: 4px 8px 4px 14px;
  }
  .layers header .icon {
    color: var(--muted);
  }
  alidade-layer-list {
    overflow-y: auto;
  }
  .layers > p {
    padding: 24px;
    text-align: center;
  }

  .over {
    z-index: 2;
    display: flex;
    flex-direction: column;
    gap: 8px;
    align-items: center;
    justify-content: end;
    min-height: 0;
    padding: 12px 56px 32px calc(12px + var(--covered));
    overflow: clip;
    pointer-events: none;
  }
  .over > [role="status"] {
    display: grid;
    gap: 8px;
    justify-items: center;
    width: 100%;
  }
  /* Notices give way to a feature's card, and go under the tools. */
  [card-at-foot] + .over > [role="status"] {
    margin-block: 58px auto;
  }
  /* A notice that comes or goes must not move the buttons of the empty map. */
  @media (min-height: 640px) {
    .over:has(.empty) {
      display: grid;
      grid-template: minmax(0, 1fr) / minmax(0, 1fr);
      align-items: end;
    }
    .over:has(.empty) > * {
      grid-area: 1 / 1;
      max-height: 100%;
    }
  }
  .empty {
    display: grid;
    gap: 8px;
    justify-items: center;
    width: min(400px, 100%);
    margin: auto;
    padding: 28px;
    overflow-y: auto;
    border-radius: calc(var(--radius) * 2);
    background: var(--surface);
    box-shadow: var(--shadow);
    text-align: center;
    pointer-events: auto;
  }
  .empty h2,
  .drop h2 {
    font-size: 18px;
    letter-spacing: -0.01em;
  }
  .empty > .icon,
  .drop .icon {
    width: 48px;
    height: 48px;
    padding: 12px;
    border-radius: 14px;
    background: var(--accent-soft);
    color: var(--accent);
  }
  .choices {
    display: flex;
    flex-wrap: wrap;
    gap: 8px;
    justify-content: center;
    margin-top: 10px;
  }
  .drop {
    z-index: 3;
    display: grid;
    grid-area: map;
    gap: 10px;
    place-content: center;
    justify-items: center;
    margin: 8px;
    border: 2px dashed var(--accent);
    border-radius: var(--radius-large);
    background: color-mix(in srgb, var(--surface) 88%, transparent);
    pointer-events: none;
  }
  nav {
    display: none;
  }

  @container editor (width > 760px) {
    .folded alidade-layer-list {
      display: none;
    }
    .folded .layers {
      width: auto;
    }
  }

  /* On a phone the map stays in sight above one sheet, so that a draft can be judged beside its Apply. */
  @container editor (max-width: 760px) {
    .layout {
      grid-template:
        "bar" auto
        "map" minmax(0, 2fr)
        "sheet" minmax(0, 3fr)
        "tabs" auto / minmax(0, 1fr);
    }
    .layout[data-sheet="none"] {
      grid-template-rows: auto minmax(0, 1fr) 0 auto;
    }
    .layout[data-sheet="dock"] {
      grid-template-rows: auto minmax(0, 1fr) minmax(0, 2.4fr) auto;
    }
    .layout.selecting:not([data-sheet="none"]) {
      --tools: none;
    }
    alidade-map-view,
    .over {
      --covered: 0px;
    }
    button[aria-selected="true"] {
      box-shadow: none;
      font-weight: 600;
    }
    .over {
      padding: 12px 12px 32px;
    }
    .layers,
    .side,
    .dock {
      z-index: 1;
      grid-area: sheet;
      place-self: stretch;
      width: auto;
      height: auto;
      max-height: none;
      margin: 0;
      border: 0;
      border-radius: 0;
      box-shadow: 0 -1px var(--border);
    }
    alidade-layer-list {
      padding-top: 6px;
    }
    .layers header,
    .grip,
    button[aria-selected="false"],
    .layout[data-sheet="chat"] .tabs,
    .layout:not([data-sheet="layers"]) .layers,
    .layout:not([data-sheet="chat"], [data-sheet="side"]) .side,
    .layout:not([data-sheet="dock"]) .dock,
    .layout:not([data-sheet="none"]) .empty {
      display: none;
    }
    nav {
      display: flex;
      grid-area: tabs;
      gap: 4px;
      padding: 4px 8px max(4px, env(safe-area-inset-bottom));
      border-top: 1px solid var(--border);
    }
    nav button {
      position: relative;
      flex: 1;
      flex-direction: column;
      gap: 1px;
      min-width: 0;
      padding: 4px 2px 2px;
      color: var(--muted);
      font-size: 11px;
    }
    nav .truncate {
      max-width: 100%;
    }
    nav .dot {
      position: absolute;
      top: 4px;
      left: calc(50% + 10px);
    }
    nav button[aria-pressed="true"] {
      background: var(--accent-soft);
      color: var(--accent);
    }
  }
`;
