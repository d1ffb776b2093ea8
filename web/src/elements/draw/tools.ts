// Each of the map's tools, made of a gesture and a purpose.
import { html } from "lit";
import { live } from "lit/directives/live.js";
import { ChevronDown } from "lucide";
import type { Layer } from "../../../generated/protocol.ts";
import { addPlace } from "../chat/places.ts";
import { t } from "../i18n.ts";
import { icon } from "../icons.ts";
import { dimensionsOf } from "../map/paint.ts";
import { isTouch } from "../touch.ts";
import { edit, neighboursOf } from "./actions.ts";
import { toolCommand, type ToolName } from "./commands.ts";
import { cuttingOut, splitting } from "./cutting.ts";
import { polygonOf, type Position, rectangle, wktOf } from "./geometry.ts";
import { Reshape } from "./reshape.ts";
import { type Form, measure, Sketch } from "./sketch.ts";
import { Sweep } from "./sweep.ts";
import { type Board, placesOf, type Spot, type Tool } from "./tool.ts";
import { Turn } from "./turn.ts";

export function makeTool(name: ToolName, board: Board): Tool | undefined {
  switch (name) {
    case "select":
      return undefined;
    case "box":
    case "lasso":
      return new Sweep(board, name === "box");
    case "edit":
      return new Reshape(board);
    case "turn":
      return new Turn(board);
    case "split":
      return splitting(board);
    case "hole":
      return cuttingOut(board);
    case "length":
    case "area":
      return new Sketch(board, name === "area" ? "polygon" : "line", {
        hint: isTouch()
          ? t("Tap the points to measure.")
          : name === "area"
            ? t("Click the corners of the area.")
            : t("Click where the distance starts."),
        controls: () => switches(board, { length: t("Distance"), area: t("Area|how large") }),
      });
    case "pickPoint":
    case "pickArea":
      return picking(board, name === "pickArea");
    default:
      return drawing(board, name);
  }
}

function switches({ desk }: Board, labels: Partial<Record<ToolName, string>>) {
  return Object.entries(labels).map(
    ([tool, label]) =>
      html`<button class="quiet" aria-pressed=${tool === desk.tool} @click=${toolCommand(desk, tool as ToolName).run}>
        ${label}
      </button>`,
  );
}

function drawing(board: Board, form: Form): Tool {
  const { desk, settings } = board;
  const dimension = form === "point" ? 0 : form === "line" ? 1 : 2;
  const fits = (layer: Layer) => {
    const { points, lines, areas } = dimensionsOf(layer);
    return layer.visible && (layer.data.geometry?.kinds.length === 0 || [points, lines, areas][dimension]);
  };
  let wantsNew = false;
  const target = () =>
    [desk.activeLayer, settings.drawnIn[dimension]]
      .flatMap((id) => desk.state.project.layers.filter((layer) => layer.id === id && fits(layer) && !wantsNew))
      .at(0);
  const choose = ({ target: select }: Event) => {
    const { value } = select as HTMLSelectElement;
    wantsNew = !value;
    desk.set(value ? { activeLayer: value } : {});
  };
  const controls = () => {
    const chosen = target();
    return html`<label class="target">
      <span class="muted">${t("Draw in")}</span>
      <select aria-label=${t("Draw in")} @change=${choose}>
        <option value="" .selected=${live(!chosen)}>${t("A new layer")}</option>
        ${desk.state.project.layers
          .filter(fits)
          .reverse()
          .map(({ id, name }) => html`<option value=${id} .selected=${live(id === chosen?.id)}>${name}</option>`)}
      </select>
      ${icon(ChevronDown)}
    </label>`;
  };
  const finish = async (spots: Spot[]) => {
    const args = { features: [await featureOf(board, form, placesOf(spots))], neighbours: neighboursOf(spots) };
    const [into, name] = [target(), [t("Points"), t("Lines"), t("Polygons")][dimension]];
    const { layer } = await (into
      ? edit(desk, "add_features", { layer: into.id, ...args })
      : edit(desk, "create_layer", { name, ...args }));
    [wantsNew, settings.drawnIn[dimension]] = [false, layer.id];
    desk.set({ activeLayer: layer.id });
  };
  const [click, tap] = {
    point: [t("Click where the point goes."), t("Tap where the point goes.")],
    line: [t("Click where the line starts."), t("Tap where the line starts.")],
    polygon: [t("Click the first corner."), t("Tap the first corner.")],
    rectangle: [t("Click a corner, or drag."), t("Tap a corner, or drag.")],
    circle: [t("Click the centre, or drag from it."), t("Tap the centre, or drag from it.")],
  }[form];
  return new Sketch(board, form, { hint: isTouch() ? tap : click, controls, finish, isDrawn: true });
}

async function featureOf(board: Board, form: Form, path: Position[]): Promise<object> {
  if (form === "circle")
    return { wkt: wktOf("POINT", [path[0]]), radius_m: (await measure(board, path, false)).length_m };
  if (form === "rectangle") return { wkt: wktOf("POLYGON", rectangle(path[0], path[1])) };
  return { wkt: wktOf(form === "point" ? "POINT" : form === "line" ? "LINESTRING" : "POLYGON", path) };
}

function picking(board: Board, isArea: boolean): Tool {
  const { desk } = board;
  const finish = (spots: Spot[]) => {
    const path = placesOf(spots);
    const shape = isArea ? polygonOf(path) : ({ type: "MultiPoint", coordinates: path } as const);
    addPlace(desk.session, { shape, wkt: wktOf(isArea ? "POLYGON" : "POINT", path) });
    desk.set({ tool: "select" });
    desk.show("chat");
    // What is typed next is the message, and must not be taken for the map's shortcuts.
    if (!isTouch()) desk.frame.focusChat();
  };
  const [click, tap] = isArea
    ? [t("Click the corners of an area to tell the agent of."), t("Tap the corners of an area to tell the agent of.")]
    : [t("Click a place to tell the agent of."), t("Tap a place to tell the agent of.")];
  return new Sketch(board, isArea ? "polygon" : "point", {
    hint: isTouch() ? tap : click,
    controls: () => switches(board, { pickPoint: t("Point"), pickArea: t("Area") }),
    finish,
  });
}
