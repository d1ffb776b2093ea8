import { css } from "lit";

export const surfaceStyles = css`
  :host {
    position: relative;
    flex: none;
    width: 100%;
    margin-top: -8px;
    color-scheme: inherit;
    pointer-events: none !important;
    /* A colour that few maps use, so that marks stand out from data and from the interface alike. */
    --mark: light-dark(#d6246e, #ff6fae);
    --paper: light-dark(#ffffff, #15171b);
  }
  .bar {
    display: flex;
    gap: 0 12px;
    align-items: center;
    justify-content: center;
    width: fit-content;
    margin: 8px auto 0;
    padding: 4px 4px 4px 14px;
    border-radius: var(--radius-large);
    background: var(--surface);
    box-shadow: var(--shadow);
    font-size: 13px;
    pointer-events: auto;
  }
  .bar p {
    line-height: 1.25;
    text-wrap: balance;
  }
  .controls {
    flex: none;
    max-width: 100%;
  }
  .controls,
  .target {
    display: flex;
    gap: 4px;
    align-items: center;
    min-width: 0;
    white-space: nowrap;
  }
  .target {
    gap: 8px;
  }
  .target select {
    max-width: 160px;
    padding: 0 28px 0 10px;
    text-overflow: ellipsis;
    appearance: none;
  }
  .target .icon {
    margin: 0 8px 0 -32px;
    color: var(--muted);
    pointer-events: none;
  }
  .controls input {
    width: 104px;
  }
  output {
    margin-right: 4px;
    font-weight: 600;
    font-variant-numeric: tabular-nums;
    white-space: normal;
  }
  .toggle {
    padding-inline: 8px;
  }
  @container (width < 520px) {
    .bar {
      flex-wrap: wrap;
    }
    .bar p {
      padding-block: 5px;
    }
    .controls {
      flex-wrap: wrap;
      justify-content: center;
    }
    .target ~ .toggle {
      width: var(--control);
    }
    .target ~ .toggle span {
      display: none;
    }
  }
  button[aria-pressed="true"] {
    background: var(--accent-soft);
    color: var(--accent);
  }

  :host > svg {
    position: absolute;
    z-index: -1;
    fill: none;
    stroke-linecap: round;
    stroke-linejoin: round;
  }
  .casing {
    stroke: var(--paper);
    stroke-width: 4.5;
  }
  .outline {
    stroke: var(--mark);
    stroke-width: 2;
  }
  .guide {
    stroke: var(--mark);
    stroke-dasharray: 3 4;
  }
  .filled {
    fill: var(--mark);
    fill-opacity: 0.1;
    fill-rule: evenodd;
  }
  .dashed {
    stroke-dasharray: 5 5;
  }
  .vertex.rim {
    stroke: var(--mark);
    stroke-width: 11;
  }
  .vertex.core {
    stroke: var(--paper);
    stroke-width: 7;
  }
  .middle.rim,
  .active.rim {
    stroke: var(--paper);
    stroke-width: 8;
  }
  .middle.core,
  .active.core {
    stroke: var(--mark);
    stroke-width: 5.5;
  }
  .active.rim {
    stroke-width: 16;
  }
  .active.core {
    stroke-width: 12;
  }
  .snap {
    stroke: var(--mark);
    stroke-width: 2;
    filter: drop-shadow(0 0 1px var(--paper));
  }
  text {
    fill: var(--text);
    stroke: var(--paper);
    stroke-width: 4;
    paint-order: stroke;
    font-size: 13px;
    font-weight: 600;
  }
  .crosshair {
    display: none;
    overflow: visible;
    stroke: var(--text);
    stroke-width: 2;
  }
  .aiming .crosshair {
    display: block;
  }
`;
