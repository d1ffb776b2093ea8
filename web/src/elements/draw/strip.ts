// The map's tools, and under them what the selection can have done to it.
import { css, html, nothing } from "lit";
import { ChevronDown, SquareDashed, X } from "lucide";
import { define } from "../define.ts";
import type { Command } from "../desk/command.ts";
import type { Desk } from "../desk/desk.ts";
import { DeskElement } from "../desk/desk-element.ts";
import { keysOf } from "../desk/shortcuts.ts";
import "../editor/menu.ts";
import { plural, t } from "../i18n.ts";
import { icon } from "../icons.ts";
import { theme } from "../theme.ts";
import { expressionCommand, selectedIn, selectionCommands, toolCommand, type ToolName } from "./commands.ts";

const SHAPES: ToolName[] = ["polygon", "point", "line", "rectangle", "circle"];

function commandButton({ label, icon: face, shortcuts = [], disabled, run }: Command, isPressed?: boolean) {
  const keys = shortcuts.slice(0, 1).map((shortcut) => keysOf(shortcut).join("+"))[0];
  return html`<button
    class="quiet square"
    aria-label=${label}
    aria-pressed=${isPressed ?? nothing}
    title=${keys ? t("{action} ({keys})", { action: label, keys }) : label}
    ?disabled=${disabled}
    @click=${run}
  >
    ${icon(face)}
  </button>`;
}

export function renderSelection(desk: Desk, clear: () => void) {
  const count = desk.session.selection.reduce((sum, [, ids]) => sum + ids.length, 0);
  if (count === 0) return nothing;
  const hasShapes = selectedIn(desk).some(({ layer }) => layer.data.geometry);
  const take = (tool: ToolName, label: string) => ({
    ...toolCommand(desk, tool),
    label,
    disabled: desk.tool === tool || !hasShapes,
  });
  const tools = [
    take("edit", t("Reshape the selected features")),
    take("turn", t("Rotate or scale the selected features")),
  ];
  // On a phone, a tool's own bar needs the room.
  const givesWay = !["select", "box", "lasso"].includes(desk.tool);
  return html`<div class="chip selection ${givesWay ? "wide-only" : ""}" role="group" aria-label=${t("Selection")}>
    ${icon(SquareDashed, "wide-only")}
    <span role="status">${plural(count, "{count} feature selected", "{count} features selected")}</span>
    <div class="actions">
      ${[...tools, ...selectionCommands(desk)].filter(({ disabled }) => !disabled).map((command) => commandButton(command))}
      ${commandButton({ id: "clear", label: t("Clear the selection"), icon: X, shortcuts: ["Esc"], run: clear })}
    </div>
  </div>`;
}

export class ToolStrip extends DeskElement {
  static override styles = [
    theme,
    css`
      :host {
        display: var(--tools, block);
        flex: none;
        width: 100%;
        color-scheme: inherit;
        container-type: inline-size;
        pointer-events: none !important;
      }
      .strip {
        display: flex;
        flex-wrap: wrap;
        gap: 2px;
        justify-content: center;
        width: fit-content;
        margin: auto;
        padding: 4px;
        border-radius: var(--radius-large);
        background: var(--surface);
        box-shadow: var(--shadow);
        pointer-events: auto;
      }
      .icon {
        width: 18px;
        height: 18px;
      }
      .icon.more {
        width: 12px;
        margin-left: -2px;
        color: var(--muted);
      }
      button[aria-pressed="true"] {
        background: var(--accent);
        color: var(--on-accent);
      }
      alidade-menu.on {
        border-radius: var(--radius);
        background: var(--accent);
      }
      alidade-menu.on .icon {
        color: var(--on-accent);
      }
      hr {
        margin: 6px 3px;
        border: 0;
        border-left: 1px solid var(--border);
      }
      .wide {
        display: contents;
      }
      .narrow {
        display: none;
      }
      @container (width < 480px) {
        .wide {
          display: none;
        }
        .narrow {
          display: block;
        }
      }
    `,
  ];

  protected override render() {
    const { desk } = this;
    if (!desk) return nothing;
    const command = (tool: ToolName) => toolCommand(desk, tool);
    const button = (...tools: ToolName[]) => commandButton(command(tools[0]), tools.includes(desk.tool));
    const menu = (label: string, tools: ToolName[], more: Command[], className = "") => {
      const on = tools.find((tool) => tool === desk.tool);
      return html`<alidade-menu
        class="${className} ${on ? "on" : ""}"
        label=${label}
        .groups=${[[...tools.map(command), ...more]]}
      >
        ${icon(command(on ?? tools[0]).icon)}${icon(ChevronDown, "more")}
      </alidade-menu>`;
    };
    return html`<div class="strip" role="group" aria-label=${t("Map tools")}>
      ${button("select")} ${menu(t("More ways to select"), ["box", "lasso"], [expressionCommand(desk)])}
      <hr aria-hidden="true" />
      <div class="wide">${(["point", "line", "polygon", "rectangle", "circle"] as const).map((tool) => button(tool))}</div>
      ${menu(t("Draw"), [...SHAPES, "hole"], (["edit", "turn", "split"] as const).map(command), "narrow")}
      <div class="wide"><hr aria-hidden="true" /></div>
      ${button("edit", "turn")} ${button("split")}
      <div class="wide">${button("hole")}</div>
      <hr aria-hidden="true" />
      ${button("length", "area")} ${button("pickPoint", "pickArea")}
    </div>`;
  }
}

define("alidade-tool-strip", ToolStrip);
