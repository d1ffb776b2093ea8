// The map's tools, and what can be done to the selection.
import {
  Circle,
  Copy,
  Crosshair,
  type IconNode,
  LandPlot,
  LassoSelect,
  LayersPlus,
  MapPin,
  MousePointer2,
  Pentagon,
  RotateCwSquare,
  Ruler,
  Scissors,
  SplinePointer,
  Square,
  SquareDashed,
  SquareDashedMousePointer,
  SquareFunction,
  SquareSquare,
  SquaresUnite,
  Trash2,
  Waypoints,
} from "lucide";
import type { Layer } from "../../../generated/protocol.ts";
import type { Command, Feature } from "../desk/command.ts";
import type { Desk } from "../desk/desk.ts";
import { t } from "../i18n.ts";

export type ToolName = keyof ReturnType<typeof tools>;

const tools = () =>
  ({
    select: [t("Select"), MousePointer2, "V", t("click pointer")],
    box: [t("Select by box"), SquareDashedMousePointer, "B", t("rectangle")],
    lasso: [t("Select by lasso"), LassoSelect, "Shift+B", t("freehand")],
    edit: [t("Move and reshape"), SplinePointer, "E", t("edit vertex vertices node border drag")],
    turn: [t("Rotate and scale"), RotateCwSquare, "Shift+E", t("turn resize transform")],
    point: [t("Draw a point"), MapPin, "P", t("add marker")],
    line: [t("Draw a line"), Waypoints, "L", t("add path route")],
    polygon: [t("Draw a polygon"), Pentagon, "G", t("add area shape")],
    rectangle: [t("Draw a rectangle"), Square, "R", t("add box square")],
    circle: [t("Draw a circle"), Circle, "C", t("add radius")],
    split: [t("Split by a line"), Scissors, "X", t("cut divide")],
    hole: [t("Cut a hole"), SquareSquare, "Shift+X", t("erase remove inner ring")],
    length: [t("Measure a distance"), Ruler, "M", t("length ruler")],
    area: [t("Measure an area"), LandPlot, "Shift+M", t("size ruler")],
    pickPoint: [t("Pick a point for the agent"), Crosshair, "A", t("place here chat")],
    pickArea: [t("Pick an area for the agent"), Crosshair, "Shift+A", t("place here chat")],
  }) satisfies Record<string, [label: string, icon: IconNode, shortcut: string, keywords: string]>;

export function toolCommand(desk: Desk, tool: ToolName): Command {
  const [label, icon, shortcut, keywords] = tools()[tool];
  const run = () => {
    desk.set({ tool, sheet: desk.sheet === "dock" ? desk.sheet : "none" });
    desk.frame.map.map?.getCanvas().focus({ preventScroll: true });
  };
  return { id: `tool-${tool}`, label, icon, keywords, shortcuts: [shortcut], run };
}

/** The selected features of each applied layer, the active one first. What is only in the draft cannot be edited. */
export function selectedIn({ session, state, activeLayer }: Desk): { layer: Layer; ids: number[] }[] {
  const selected = session.selection.flatMap(([id, ids]) =>
    state.project.layers.filter((layer) => layer.id === id).map((layer) => ({ layer, ids })),
  );
  return selected.sort((a, b) => Number(b.layer.id === activeLayer) - Number(a.layer.id === activeLayer));
}

function act(desk: Desk, failure: string, work: (actions: typeof import("./actions.ts")) => Promise<unknown>) {
  return () => desk.attempt(failure, async () => work(await import("./actions.ts")));
}

export function selectionCommands(desk: Desk): Command[] {
  const selected = selectedIn(desk);
  const shaped = selected.filter(({ layer }) => layer.data.geometry);
  return [
    {
      id: "merge-selected",
      label: t("Merge the selected features"),
      keywords: t("union join dissolve combine"),
      icon: SquaresUnite,
      shortcuts: ["U"],
      disabled: shaped.length !== 1 || shaped[0].ids.length < 2,
      run: act(desk, t("Nothing was merged"), ({ merge }) => merge(desk, shaped[0])),
    },
    {
      id: "duplicate-selected",
      label: t("Duplicate the selected features"),
      keywords: t("copy"),
      icon: Copy,
      shortcuts: ["D"],
      disabled: shaped.length === 0,
      run: act(desk, t("Nothing was duplicated"), ({ duplicate }) => duplicate(desk, shaped)),
    },
    {
      id: "delete-selected",
      label: t("Delete the selected features"),
      keywords: t("remove"),
      icon: Trash2,
      shortcuts: ["Delete", "Backspace"],
      danger: true,
      disabled: selected.length === 0,
      run: act(desk, t("Nothing was deleted"), ({ remove }) => remove(desk, selected)),
    },
  ];
}

export function expressionCommand(desk: Desk, layer = desk.activeLayer): Command {
  const ask = async () => {
    const { ExpressionDialog } = await import("./expression.ts");
    const notice = await new ExpressionDialog().show(desk.frame.dialogs, desk.project, layer);
    if (notice) desk.notify(notice);
  };
  return {
    id: "select-by-expression",
    group: "select",
    label: t("Select by expression…"),
    keywords: t("where condition query find"),
    icon: SquareFunction,
    disabled: desk.state.project.layers.length === 0,
    run: () => desk.attempt(t("The dialog could not be loaded"), ask),
  };
}

export const draw: Feature = {
  commands: (desk) => [
    ...(Object.keys(tools()) as ToolName[]).map((tool) => toolCommand(desk, tool)),
    { ...expressionCommand(desk), shortcuts: ["Shift+V"] },
    ...selectionCommands(desk),
    {
      id: "new-layer",
      group: "file",
      place: "add",
      label: t("Empty layer"),
      detail: t("To draw points, lines or polygons in"),
      keywords: t("new create draw"),
      icon: LayersPlus,
      run: act(desk, t("The layer was not made"), ({ createLayer }) => createLayer(desk)),
    },
  ],

  layerCommands: (desk, { applied }) =>
    applied
      ? [
          {
            id: "select-all",
            group: "look",
            label: t("Select all"),
            icon: SquareDashed,
            run: () =>
              desk.attempt(t("Nothing was selected"), (project) =>
                project.call("select_features", { layer: applied.id }),
              ),
          },
        ]
      : [],
};
