import { Combine, Wrench } from "lucide";
import type { Layer } from "../../../generated/protocol.ts";
import type { Feature } from "../desk/command.ts";
import type { Desk, Panel } from "../desk/desk.ts";
import { t } from "../i18n.ts";
import type { Toolbox } from "./toolbox.ts";

export function toolboxPanel(): Panel<Toolbox> {
  const load = async () => (await import("./toolbox.ts")).Toolbox;
  return { id: "toolbox", label: t("Toolbox"), icon: Wrench, place: "side", load };
}

export function openAlgorithm(desk: Desk, name: string): void {
  desk.open(toolboxPanel(), (toolbox) => toolbox.choose(name));
}

/** The other side is filled in too, if just one layer is of the other kind. */
function joinedFrom({ state }: Desk, { id, data }: Layer, side: string) {
  const others = state.project.layers.filter((other) => !other.data.geometry !== !data.geometry);
  return { [side]: id, [side === "layer" ? "target" : "layer"]: others.length === 1 ? others[0].id : undefined };
}

export const toolbox: Feature = {
  commands(desk) {
    const panel = toolboxPanel();
    const { id, label, icon } = panel;
    return [{ id, label, icon, detail: t("Every algorithm, by kind"), place: "button", run: () => desk.open(panel) }];
  },

  layerCommands(desk, { applied }) {
    if (!applied || desk.state.project.layers.length < 2) return [];
    const [label, side] = applied.data.geometry
      ? [t("Join a table to it…"), "layer"]
      : [t("Join it to a layer…"), "target"];
    const run = () =>
      desk.open(toolboxPanel(), (toolbox) => toolbox.choose("join", joinedFrom(desk, applied, side), true));
    return [{ id: "join-layer", group: "data", label, icon: Combine, run }];
  },
};
