// A tool's marks, as SVG over the map. Unlike a map layer, it follows the pointer without the map being painted again.
import { nothing, svg } from "lit";
import { pathsOf, type Position, type Shape } from "./geometry.ts";
import { type Board, type Marks, pixelOf, type Spot } from "./tool.ts";

/** In pixels. */
const LABEL_ROOM = 120;

export function renderMarks(
  board: Board,
  { shapes = [], isDashed, guides = [], vertices = [], middles = [], active, label }: Marks,
) {
  const xy = (at: Position) => {
    const { x, y } = pixelOf(board, at);
    return `${x.toFixed(1)} ${y.toFixed(1)}`;
  };
  // One path of round dots is far lighter than an element for each.
  const dots = (places: Position[], kind: string) => {
    const path = places.map((at) => `M${xy(at)}h0`).join("");
    return path ? svg`<path class="${kind} rim" d=${path} /><path class="${kind} core" d=${path} />` : nothing;
  };
  const trace = (shape: Shape) =>
    pathsOf(shape)
      .map((path) => `M${bent(path).map(xy).join("L")}`)
      .join("");
  const outline = (shape: Shape) => {
    const path = trace(shape);
    const classes = `outline ${shape.type === "Polygon" ? "filled" : ""} ${isDashed ? "dashed" : ""}`;
    return svg`<path class="casing" d=${path} /><path class=${classes} d=${path} />`;
  };
  const points = shapes.flatMap((shape) => (shape.type === "MultiPoint" ? shape.coordinates : []));
  const text = label && pixelOf(board, label.at);
  const fitsRight = text && text.x + LABEL_ROOM < board.map.getCanvas().clientWidth;
  return svg`
    ${guides.map((guide) => svg`<path class="guide" d=${trace(guide)} />`)}
    ${shapes.filter(({ type }) => type !== "MultiPoint").map(outline)}
    ${dots(points, "active")} ${dots(middles, "middle")} ${dots(vertices, "vertex")} ${dots(active ? [active] : [], "active")}
    ${text ? svg`<text x=${text.x + (fitsRight ? 14 : -14)} y=${text.y - 12} text-anchor=${fitsRight ? "start" : "end"}>${label.text}</text>` : nothing}
  `;
}

/** A square on a vertex, and a diamond on an edge. */
export function renderSnap(board: Board, spot: Spot | undefined) {
  if (!spot?.snap) return nothing;
  const { x, y } = pixelOf(board, spot.at);
  const turn = spot.snap.vertex ? 0 : 45;
  return svg`<rect class="snap" x="-7" y="-7" width="14" height="14" rx="2" transform="translate(${x} ${y}) rotate(${turn})" />`;
}

/** An edge that is straight in degrees bends on the map, as the tiles draw it. */
function bent(path: Position[]): Position[] {
  return path.flatMap((to, index) => {
    const from = path[index - 1] ?? to;
    const steps = from[0] === to[0] ? 1 : Math.ceil(Math.abs(to[1] - from[1])) || 1;
    return Array.from({ length: steps }, (_, step) =>
      to.map((end, axis) => end + ((from[axis] - end) * (steps - 1 - step)) / steps),
    );
  });
}
