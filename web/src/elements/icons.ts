import { guard } from "lit/directives/guard.js";
import { createElement, type IconNode } from "lucide";

/** Draws an icon imported from `lucide`. It is decoration: the control round it carries the label. */
export function icon(node: IconNode, className = "") {
  return guard([node, className], () => createElement(node, { class: `icon ${className}`, "aria-hidden": "true" }));
}
