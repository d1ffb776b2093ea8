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
      "map chat" minmax(0, 1fr) / minmax(0, 1fr) clamp(330px, 29%, 440px);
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
  .bare alidade-map-view,
  .bare .over,
  .folded alidade-map-view,
  .folded .over {
    --covered: 0px;
  }
  alidade-chat {
    grid-area: chat;
    min-width: 0;
    height: 100%;
    min-height: 0;
    border-left: 1px solid var(--border);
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
    pointer-events: none;
  }
  .over > [role="status"] {
    display: grid;
    gap: 8px;
    justify-items: center;
    width: 100%;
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
    .bare .layers,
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
    .layout[data-tab="map"] {
      grid-template-rows: auto minmax(0, 1fr) 0 auto;
    }
    alidade-map-view,
    .over {
      --covered: 0px;
    }
    .over {
      padding: 12px 12px 32px;
    }
    .layers,
    alidade-chat {
      z-index: 1;
      grid-area: sheet;
      place-self: stretch;
      width: auto;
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
    .layout:not([data-tab="layers"]) .layers,
    .layout:not([data-tab="chat"]) alidade-chat,
    .layout:not([data-tab="map"]) .empty {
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
      flex: 1;
      color: var(--muted);
    }
    nav button[aria-pressed="true"] {
      background: var(--accent-soft);
      color: var(--accent);
    }
    .dot {
      width: 7px;
      height: 7px;
      border-radius: 50%;
      background: var(--accent);
    }
  }
`;
