// The frames of the side column and the dock.
import { html, nothing } from "lit";
import { MessageSquare, X } from "lucide";
import { iconButton } from "../chat/parts.ts";
import { t } from "../i18n.ts";
import { icon } from "../icons.ts";
import type { Desk, Place } from "./desk.ts";

const LEAST_DOCK_HEIGHT = 140;
const KEY_STEP = 24;

export function waitingDot(desk: Desk | undefined, isChatInSight: boolean) {
  const waits = !isChatInSight && desk?.state.run.status.startsWith("awaiting");
  return waits ? html`<span class="dot" role="img" aria-label=${t("waiting for you")}></span>` : nothing;
}

function closeButton(desk: Desk, place: Place) {
  return iconButton(X, t("Close {panel}", { panel: desk.panels[place]!.label }), () => desk.close(place));
}

/** The tabs, and the panel that shares the column with the chat. */
export function renderSide(desk: Desk | undefined) {
  const panel = desk?.panels.side;
  if (!panel) return nothing;
  const key = (event: KeyboardEvent) => {
    if (event.key !== "ArrowLeft" && event.key !== "ArrowRight") return;
    (event.currentTarget as Element).querySelector<HTMLElement>('[aria-selected="false"]')?.focus();
    desk.show(desk.tab === "chat" ? "side" : "chat");
  };
  const tab = (name: Desk["tab"], face: unknown) =>
    html`<button
      role="tab"
      class="quiet"
      aria-selected=${desk.tab === name}
      tabindex=${desk.tab === name ? 0 : -1}
      @click=${() => desk.show(name)}
    >
      ${face}
    </button>`;
  return html`<div class="tabs">
      <div role="tablist" aria-label=${t("Side panels")} @keydown=${key}>
        ${tab("chat", html`${icon(MessageSquare)} ${t("Chat")} ${waitingDot(desk, desk.tab === "chat")}`)}
        ${tab("side", html`${icon(panel.icon)} ${panel.label}`)}
      </div>
      ${closeButton(desk, "side")}
    </div>
    <div class="panel" role="tabpanel" aria-label=${panel.label}>${panel.content}</div>`;
}

/** `most` is the room that there is for it, in pixels. */
export function renderDock(desk: Desk | undefined, height: number, most: number, resize: (height: number) => void) {
  const panel = desk?.panels.dock;
  if (!panel) return nothing;
  const to = (wanted: number) => resize(Math.round(Math.max(LEAST_DOCK_HEIGHT, Math.min(wanted, most))));
  const grip = (event: Event) => event.currentTarget as HTMLElement;
  const drag = (event: PointerEvent) => {
    if (grip(event).hasPointerCapture(event.pointerId))
      to(grip(event).parentElement!.getBoundingClientRect().bottom - event.clientY);
  };
  const key = (event: KeyboardEvent) => {
    const step = { ArrowUp: KEY_STEP, ArrowDown: -KEY_STEP }[event.key];
    if (!step) return;
    event.preventDefault();
    to(height + step);
  };
  return html`<section class="dock" aria-labelledby="dock">
    <div
      class="grip"
      role="separator"
      tabindex="0"
      aria-label=${t("Height of {panel}", { panel: panel.label })}
      aria-valuenow=${height}
      aria-valuemin=${LEAST_DOCK_HEIGHT}
      aria-valuemax=${most}
      @pointerdown=${(event: PointerEvent) => grip(event).setPointerCapture(event.pointerId)}
      @pointermove=${drag}
      @keydown=${key}
    ></div>
    <header>
      <h2 id="dock">${panel.label}</h2>
      ${closeButton(desk, "dock")}
    </header>
    <div class="panel">${panel.content}</div>
  </section>`;
}
