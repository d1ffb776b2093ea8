import { css } from "lit";

/** In pixels. On a map no wider, a feature's card lies along the foot. */
export const NARROW_MAP = 520;

/** What MapLibre needs of its own style sheet, which is mostly for controls that we do not use. */
const maplibre = css`
  .map {
    position: absolute;
    inset: 0;
    overflow: hidden;
  }
  .maplibregl-canvas {
    position: absolute;
    top: 0;
    left: 0;
    outline-offset: -2px;
    cursor: grab;
    touch-action: none;
    user-select: none;
  }
  .maplibregl-canvas:active {
    cursor: grabbing;
  }
  .maplibregl-boxzoom {
    position: absolute;
    top: 0;
    left: 0;
    border: 1px solid var(--accent);
    background: color-mix(in srgb, var(--accent) 15%, transparent);
  }
  .maplibregl-ctrl-bottom-left {
    position: absolute;
    bottom: 10px;
    left: 12px;
    pointer-events: none;
  }
  .maplibregl-ctrl-scale {
    padding-left: 4px;
    border: solid var(--muted);
    border-width: 0 1px 1px;
    background: color-mix(in srgb, var(--surface) 70%, transparent);
    font-size: 11px;
    white-space: nowrap;
  }
`;

const own = css`
  :host {
    position: relative;
    background: var(--sunken);
    container-type: size;
  }
  .frame {
    position: absolute;
    inset: 3px;
    border: 2px dashed var(--draft);
    border-radius: var(--radius);
    opacity: 0.7;
    pointer-events: none;
  }
  .top {
    position: absolute;
    z-index: 1;
    inset: 12px 12px 110px calc(12px + var(--covered, 0px));
    display: flex;
    flex-direction: column;
    gap: 8px;
    align-items: center;
    pointer-events: none;
  }
  .top > * {
    max-width: 100%;
    pointer-events: auto;
  }
  .chip {
    display: flex;
    flex: none;
    gap: 8px;
    align-items: center;
    padding: 4px 12px;
    border-radius: 24px;
    background: var(--surface);
    box-shadow: var(--shadow);
    font-size: 13px;
  }
  .chip.draft {
    padding-right: 4px;
    white-space: nowrap;
  }
  .chip.selection {
    padding-right: 4px;
  }
  .chip .actions {
    display: flex;
  }
  .chip button {
    border-radius: 20px;
  }
  .chip button[aria-pressed="true"] {
    border-color: var(--accent);
    background: var(--accent-soft);
    color: var(--accent);
  }
  .key {
    flex: none;
    width: 14px;
    height: 14px;
    border: 1.5px dashed var(--text);
    border-radius: 4px;
    background: #9aa0a988;
  }
  .key.removed {
    border-color: #d0382c;
    background: none;
  }
  alidade-feature-card {
    align-self: end;
    width: 310px;
  }
  .zoom {
    position: absolute;
    right: 12px;
    bottom: 30px;
    display: grid;
    border-radius: var(--radius);
    background: var(--surface);
    box-shadow: var(--shadow);
  }
  .chip.asking {
    max-width: 100%;
    padding-right: 4px;
  }
  .chip.asking span {
    min-width: 0;
    overflow-wrap: anywhere;
  }
  .chip.asking button {
    flex: none;
  }
  .credits {
    position: absolute;
    right: 0;
    bottom: 0;
    max-width: calc(100% - 130px);
    padding: 2px 8px;
    border-top-left-radius: var(--radius);
    background: color-mix(in srgb, var(--surface) 85%, transparent);
    color: var(--muted);
    font-size: 11px;
  }
  .credits[open] {
    max-width: min(420px, 100%);
    max-height: 100%;
    padding: 6px 10px;
    overflow-y: auto;
    background: var(--surface);
  }
  .credits summary {
    cursor: pointer;
  }
  .credits p {
    margin-top: 4px;
  }
  .broken {
    position: absolute;
    inset: 0 0 0 var(--covered, 0px);
    display: grid;
    gap: 4px;
    place-content: center;
    padding: 24px;
    text-align: center;
  }
  @container (max-width: ${NARROW_MAP}px) {
    .top {
      bottom: 28px;
    }
    .wide-only {
      display: none;
    }
    alidade-feature-card {
      z-index: 1;
      width: 100%;
      max-height: max(42%, 140px);
      margin-top: auto;
    }
  }
  @container (max-height: 320px) {
    .zoom,
    .chip.selection:has(~ alidade-feature-card) {
      display: none;
    }
  }
`;

export const mapViewStyles = [maplibre, own];
