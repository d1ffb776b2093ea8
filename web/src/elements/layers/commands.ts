import { ArrowDown, ArrowUp, Eye, EyeOff, Pencil, Scan, SquareDashed, Trash2 } from "lucide";
import type { Layer } from "../../../generated/protocol.ts";
import type { Command, Feature } from "../desk/command.ts";
import type { Desk } from "../desk/desk.ts";
import { t } from "../i18n.ts";
import { boundsOf } from "../map/bounds.ts";

export const layers: Feature = {
  commands: (desk) => [
    {
      id: "clear-selection",
      label: t("Clear the selection"),
      icon: SquareDashed,
      disabled: desk.session.selection.length === 0,
      run: () => desk.session.select([]),
    },
  ],

  layerCommands(desk, { layer, applied }) {
    const bounds = boundsOf(layer);
    const looking: Command[] = bounds
      ? [{ id: "zoom", group: "look", label: t("Zoom to layer"), icon: Scan, run: () => desk.frame.map.fit(bounds) }]
      : [];
    if (!applied) return looking;
    const position = positionOf(desk, applied);
    const move = (id: string, label: string, icon: Command["icon"], to: number): Command => {
      const disabled = to < 0 || to >= desk.state.project.layers.length;
      return { id, group: "list", label, icon, disabled, run: () => moveLayer(desk, applied, to) };
    };
    const rename = () => desk.set({ renaming: applied.id, sheet: "layers" });
    const remove = () =>
      desk.attempt(t("The layer was not removed"), (project) => project.call("remove_layer", { layer: applied.id }));
    return [
      ...looking,
      ...(applied.data.geometry ? [visibility(desk, applied)] : []),
      { id: "rename", group: "list", label: t("Rename"), icon: Pencil, run: rename },
      move("move-up", t("Move up"), ArrowUp, position - 1),
      move("move-down", t("Move down"), ArrowDown, position + 1),
      { id: "remove", label: t("Remove"), keywords: t("delete"), icon: Trash2, danger: true, run: remove },
    ];
  },
};

export function visibility(desk: Desk, { id, name, visible }: Layer): Command {
  return {
    id: "visibility",
    name: visible ? t("Hide") : t("Show"),
    group: "look",
    label: visible ? t("Hide {layer}", { layer: name }) : t("Show {layer}", { layer: name }),
    icon: visible ? Eye : EyeOff,
    run: () =>
      desk.attempt(t("The layer was not changed"), (project) =>
        project.call("set_layer_visibility", { layer: id, visible: !visible }),
      ),
  };
}

/** In the applied project, counted from the top. */
export function positionOf(desk: Desk, layer: Layer): number {
  const { layers } = desk.state.project;
  return layers.length - 1 - layers.findIndex(({ id }) => id === layer.id);
}

export function moveLayer(desk: Desk, { id }: Layer, position: number): void {
  desk.attempt(t("The layer was not moved"), (project) => project.call("move_layer", { layer: id, position }));
}
