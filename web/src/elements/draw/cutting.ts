// Splitting by a line, and cutting an area out.
import type { Layer } from "../../../generated/protocol.ts";
import type { Desk } from "../desk/desk.ts";
import { t } from "../i18n.ts";
import { dimensionsOf } from "../map/paint.ts";
import { isTouch } from "../touch.ts";
import { edit, type Features, neighboursOf } from "./actions.ts";
import { selectedIn } from "./commands.ts";
import { type Position, rectangle, wktOf } from "./geometry.ts";
import { Sketch } from "./sketch.ts";
import { idsWithin, visibleLayers } from "./sweep.ts";
import { type Board, placesOf, type Spot, type Tool } from "./tool.ts";

const hasAreas = (layer: Layer) => layer.visible && dimensionsOf(layer).areas;
const canBeSplit = (layer: Layer) => hasAreas(layer) || (layer.visible && dimensionsOf(layer).lines);

export function splitting(board: Board): Tool {
  const { desk } = board;
  const finish = async (spots: Spot[]) => {
    const line = placesOf(spots);
    const subject = await subjectOf(desk, canBeSplit, boxRound(line));
    if (!subject) throw new Error(t("The line crosses no line or polygon."));
    const { layer, ids } = subject;
    const neighbours = await neighboursNear(desk, layer, spots);
    const args = { layer: layer.id, ids, wkt: wktOf("LINESTRING", line), neighbours };
    await edit(desk, "split_features", args, t("Split|it has been"));
    desk.set({ tool: "select", activeLayer: layer.id });
  };
  return new Sketch(board, "line", {
    get hint() {
      const [click, tap] = selectedIn(desk).some(({ layer }) => canBeSplit(layer))
        ? [
            t("Click the points of a line right across the selection."),
            t("Tap the points of a line right across the selection."),
          ]
        : [
            t("Click the points of a line right across what you want to split."),
            t("Tap the points of a line right across what you want to split."),
          ];
      return isTouch() ? tap : click;
    },
    finish,
  });
}

export function cuttingOut(board: Board): Tool {
  const { desk } = board;
  const finish = async (spots: Spot[]) => {
    const ring = placesOf(spots);
    const subject = await subjectOf(desk, hasAreas, ring);
    if (!subject) throw new Error(t("The area overlaps no polygon."));
    const { layer, ids } = subject;
    const args = {
      layer: layer.id,
      ids,
      cut_out: wktOf("POLYGON", ring),
      neighbours: await neighboursNear(desk, layer, spots),
    };
    await edit(desk, "reshape_features", args);
    desk.set({ activeLayer: layer.id });
  };
  return new Sketch(board, "polygon", { hint: t("Draw round the area to cut out of a polygon."), finish });
}

/** The selection, or else what meets the ring in the active layer or the top one that has anything there. */
async function subjectOf(desk: Desk, fits: (layer: Layer) => boolean, ring: Position[]): Promise<Features | undefined> {
  const selected = selectedIn(desk).find(({ layer }) => fits(layer));
  if (selected) return selected;
  const isActive = ({ id }: Layer) => Number(id === desk.activeLayer);
  const layers = visibleLayers(desk).filter(fits);
  for (const layer of layers.sort((a, b) => isActive(b) - isActive(a))) {
    const ids = await idsWithin(desk, layer, ring);
    if (ids.length > 0) return { layer, ids };
  }
  return undefined;
}

/** What was snapped to, and what may share a border that is cut. */
async function neighboursNear(desk: Desk, layer: Layer, spots: Spot[]) {
  return [...neighboursOf(spots), { layer: layer.id, ids: await idsWithin(desk, layer, boxRound(placesOf(spots))) }];
}

/** With a margin, so that a line due north has an inside too. */
function boxRound(line: Position[]): Position[] {
  const axes = [0, 1].map((axis) => line.map((at) => at[axis]));
  const [low, high] = [Math.min, Math.max].map((extreme) => axes.map((all) => extreme(...all)));
  const margin = (high[0] - low[0] + high[1] - low[1]) / 20;
  return rectangle(
    low.map((edge) => edge - margin),
    high.map((edge) => edge + margin),
  );
}
