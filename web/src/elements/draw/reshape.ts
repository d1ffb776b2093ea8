// Moving features, and moving, adding and deleting their vertices.
import { html, nothing } from "lit";
import { Link, Trash2, Unlink } from "lucide";
import { t } from "../i18n.ts";
import { icon } from "../icons.ts";
import { type Bounds, fittable, wrapped } from "../map/bounds.ts";
import { bare } from "../map/scene.ts";
import { isTouch } from "../touch.ts";
import { edit, type Features, neighboursOf } from "./actions.ts";
import { selectedIn } from "./commands.ts";
import { isSame, moved, pathsOf, pixelsBetween, pixelsFromEdge, turned, turnTowards } from "./geometry.ts";
import type { Pixel, Position, Shape } from "./geometry.ts";
import { ask, type Board, coalesced, type Drag, type Marks, pixelOf, positionOf } from "./tool.ts";
import type { Pointer, Spot, Tool } from "./tool.ts";

/** A vertex, or the middle of an edge. */
interface Handle {
  /** As the layer has it. `turn` takes it to the copy of the world that is on the screen. */
  at: Position;
  turn: number;
  pixel: Pixel;
  isMiddle: boolean;
}

interface Grip {
  at: Position[];
  outline: Shape[] | null;
  moving: number[];
  neighbours: number[];
}

/** More than this are dragged without their outlines. */
const MOST_OUTLINED = 500;
/** In pixels. A shorter edge has no room for a handle in its middle. */
const SHORTEST_DIVIDED_EDGE = 36;
const DOUBLE_CLICK_MS = 400;

export class Reshape implements Tool {
  readonly snaps = true;
  readonly #board: Board;
  /** The outline is null where it has too many vertices to show. */
  #held?: Features & { outline: Shape[] | null };
  #asked = "";
  /** How things look during a drag, and until it is stored. */
  #preview?: { shapes: Shape[]; at: Position };
  #active?: { at: Position; turn: number; since: number };

  constructor(board: Board) {
    this.#board = board;
  }

  hint(): string {
    const held = this.#held;
    if (!held)
      return isTouch() ? t("Tap a feature to move or reshape it.") : t("Click a feature to move or reshape it.");
    if (held.ids.length > 1) return t("Drag the features to move them.");
    if (!held.outline) return t("Zoom in to see its vertices.");
    if (!this.#hasHandles) return t("Drag the point to move it.");
    if (this.#active) return t("Drag the vertex, or delete it.");
    return t("Drag a vertex, an edge or the whole shape. A small dot adds a vertex.");
  }

  controls() {
    const { settings } = this.#board;
    const toggle = () => {
      settings.sharedBorders = !settings.sharedBorders;
      this.#board.redraw();
    };
    return html`${this.#active ? html`<button class="danger" @click=${() => this.key("Backspace")}>${icon(Trash2)} ${t("Delete vertex")}</button>` : nothing}
      <button
        class="quiet toggle"
        aria-pressed=${settings.sharedBorders}
        aria-label=${t("Shared borders")}
        title=${t("Move shared borders together")}
        @click=${toggle}
      >
        ${icon(settings.sharedBorders ? Link : Unlink)} <span>${t("Shared borders")}</span>
      </button>`;
  }

  marks(): Marks {
    const shown = (shapes: Shape[]) => shapes.map((shape) => moved(shape, (at) => turned(at, this.#turnOf(shape))));
    if (this.#preview) return { shapes: shown(this.#preview.shapes), active: this.#preview.at };
    const handles = this.#held?.ids.length === 1 ? this.#handles() : [];
    const places = (isMiddle: boolean) =>
      handles.filter((handle) => handle.isMiddle === isMiddle).map(({ at, turn }) => turned(at, turn));
    return {
      shapes: shown(this.#held?.outline ?? []),
      vertices: places(false),
      middles: places(true),
      active: this.#active && turned(this.#active.at, this.#active.turn),
    };
  }

  readonly refresh = coalesced(() => this.#load());

  cursor(pointer: Pointer): string {
    const handle = this.#handleAt(pointer);
    if (handle) return handle.isMiddle ? "copy" : "pointer";
    return this.#edgeAt(pointer) ? "pointer" : this.#isOnBody(pointer) ? "move" : "";
  }

  async tap(_: Spot, pointer: Pointer): Promise<void> {
    await this.#load();
    const [handle, active] = [pointer.shift ? undefined : this.#handleAt(pointer), this.#active];
    this.#active = undefined;
    if (!handle) return this.#board.desk.frame.map.selectAt(pointer, pointer.shift);
    if (handle.isMiddle) return this.#change("add", await this.#grip([handle]), []);
    const isDouble = active && isSame(active.at, handle.at) && pointer.time - active.since < DOUBLE_CLICK_MS;
    if (isDouble) return this.#change("delete", await this.#grip([handle]), []);
    this.#active = { ...handle, since: pointer.time };
  }

  grab(pointer: Pointer): Drag | undefined {
    if (!this.#held || this.#preview || pointer.shift) return undefined;
    const handle = this.#handleAt(pointer);
    const handles = handle ? [handle] : this.#edgeAt(pointer);
    if (handles) return this.#dragVertices(handles);
    return this.#isOnBody(pointer) ? this.#dragWhole(pointer) : undefined;
  }

  key(key: string): boolean {
    const active = this.#active;
    if (key === "[" || key === "]") return this.#step(key === "]" ? 1 : -1);
    if (!active || (key !== "Escape" && key !== "Backspace")) return false;
    this.#active = undefined;
    if (key === "Backspace")
      this.#board.inTurn(async () => this.#change("delete", await this.#grip([{ ...active, isMiddle: false }]), []));
    return true;
  }

  /** A lone point has none: it is moved as a whole. */
  get #hasHandles(): boolean {
    const held = this.#held;
    return held?.ids.length === 1 && (held.outline?.flatMap(pathsOf).flat().length ?? 0) > 1;
  }

  get #bbox(): Bounds {
    return fittable(wrapped(this.#board.map.getBounds().toArray().flat() as Bounds));
  }

  #turnOf(shape: Shape): number {
    return turnTowards(pathsOf(shape)[0]?.[0] ?? [0, 0], this.#board.map.getCenter().lng);
  }

  async #load(): Promise<void> {
    const { desk } = this.#board;
    const features = selectedIn(desk).find(({ layer }) => layer.visible && layer.data.geometry);
    const subject = features && [features.layer.id, features.layer.data.geometry?.chunks, features.ids.length];
    const ids = features && features.ids.length <= MOST_OUTLINED ? features.ids : undefined;
    const asked = JSON.stringify([subject, ids, this.#bbox]);
    if (asked === this.#asked) return void (this.#held &&= { ...this.#held, ...features });
    const question = ids && { outline: { data: bare(features!.layer.data), ids, bbox: this.#bbox } };
    const outline = question ? await ask<Shape[] | null>(desk, question) : null;
    [this.#held, this.#asked] = [features && { ...features, outline }, asked];
    const active = this.#active;
    if (active && !this.#handles().some(({ at }) => isSame(at, active.at))) this.#active = undefined;
    this.#board.redraw();
  }

  /** Along each line and ring. */
  #paths(): { handles: Handle[]; type: Shape["type"] }[] {
    return (this.#held?.outline ?? []).flatMap((shape) => {
      const turn = this.#turnOf(shape);
      const handle = (at: Position) => ({ at, turn, pixel: pixelOf(this.#board, turned(at, turn)), isMiddle: false });
      return pathsOf(shape).map((path) => ({ handles: path.map(handle), type: shape.type }));
    });
  }

  #handles(): Handle[] {
    return this.#paths().flatMap(({ handles, type }) =>
      handles.flatMap((to, index) => {
        const from = handles[index - 1] as Handle | undefined;
        const own = type === "Polygon" && index === handles.length - 1 ? [] : [to];
        if (!from || type === "MultiPoint" || pixelsBetween(from.pixel, to.pixel) < SHORTEST_DIVIDED_EDGE) return own;
        const at = [(from.at[0] + to.at[0]) / 2, (from.at[1] + to.at[1]) / 2];
        return [{ at, turn: to.turn, pixel: pixelOf(this.#board, turned(at, to.turn)), isMiddle: true }, ...own];
      }),
    );
  }

  #handleAt(pointer: Pointer): Handle | undefined {
    const nearest = this.#hasHandles ? nearestTo(pointer, this.#handles()) : undefined;
    return nearest && pixelsBetween(nearest.pixel, pointer) <= pointer.reach ? nearest : undefined;
  }

  /** The ends of a polygon's edge, the nearer first. A line has nothing but its edges to be moved by. */
  #edgeAt(pointer: Pointer): Handle[] | undefined {
    for (const { handles } of this.#hasHandles ? this.#paths().filter(({ type }) => type === "Polygon") : []) {
      const isOn = (to: Handle, at: number) =>
        at > 0 && pixelsFromEdge(pointer, handles[at - 1].pixel, to.pixel) <= pointer.reach / 2;
      const end = handles.findIndex(isOn);
      const off = ({ pixel }: Handle) => pixelsBetween(pixel, pointer);
      if (end > 0) return handles.slice(end - 1, end + 1).sort((a, b) => off(a) - off(b));
    }
    return undefined;
  }

  #isOnBody(pointer: Pointer): boolean {
    const held = this.#held;
    if (!held) return false;
    const points = this.#paths().flatMap(({ handles, type }) => (type === "MultiPoint" ? handles : []));
    if (points.some(({ pixel }) => pixelsBetween(pixel, pointer) <= pointer.reach)) return true;
    const under = this.#board.desk.frame.map.featuresAt(pointer);
    return under.some(({ layer, id }) => layer.id === held.layer.id && held.ids.includes(id));
  }

  /** Brings the next handle under the keyboard's crosshair. */
  #step(by: number): boolean {
    const { map } = this.#board;
    const [handles, centre] = [this.#handles(), map.project(map.getCenter())];
    const nearest = nearestTo(centre, handles);
    if (!nearest) return false;
    const next =
      pixelsBetween(nearest.pixel, centre) > 1
        ? nearest
        : handles.at((handles.indexOf(nearest) + by) % handles.length)!;
    this.#active = next.isMiddle || !this.#hasHandles ? undefined : { ...next, since: -Infinity };
    map.jumpTo({ center: turned(next.at, next.turn) as [number, number] });
    return true;
  }

  #grip(handles: Pick<Handle, "at" | "isMiddle">[]): Promise<Grip> {
    const { layer, ids } = this.#held!;
    const [at, alone] = [handles.map(({ at }) => at as [number, number]), !this.#board.settings.sharedBorders];
    const grip = { data: bare(layer.data), ids, at, on_edge: handles[0].isMiddle, alone, bbox: this.#bbox };
    return ask<Grip>(this.#board.desk, { grip });
  }

  #dragVertices(handles: Handle[]): Drag {
    const [board, { layer, ids }, [first]] = [this.#board, this.#held!, handles];
    const gripping = this.#grip(handles);
    let [grip, last]: [Grip?, Spot?] = [];
    const targets = ({ at }: Spot) =>
      handles.map((handle) => turned(handle === first ? at : alongWith(board, first, at, handle), -handle.turn));
    const move = (spot: Spot) => {
      const [to, held] = [targets((last = spot)), grip];
      const follow = (at: Position) => to[held!.at.findIndex((gripped) => isSame(gripped, at))] ?? at;
      const shapes = held?.outline?.map((shape) => moved(shape, follow));
      this.#preview = { shapes: shapes ?? this.#held?.outline ?? [], at: spot.at };
    };
    // A failure is reported when the drag ends.
    void gripping.then(
      (answer) => {
        grip = answer;
        if (last && this.#preview) move(last);
        board.redraw();
      },
      () => {},
    );
    return {
      anchor: first.pixel,
      moving: () => ({ layer, ids: grip?.moving ?? ids }),
      move,
      end: (spot) =>
        this.#showing(spot, move, async () =>
          this.#change(first.isMiddle ? "add" : "move", await gripping, targets(spot), spot),
        ),
      cancel: () => (this.#preview = undefined),
    };
  }

  #dragWhole(pointer: Pointer): Drag {
    const [board, held] = [this.#board, this.#held!];
    const loose = { at: positionOf(board, pointer), turn: 0, pixel: pointer, isMiddle: false };
    const vertex = nearestTo(
      pointer,
      this.#paths().flatMap(({ handles }) => handles),
    );
    const isInView = vertex && board.map.getBounds().contains(turned(vertex.at, vertex.turn) as [number, number]);
    const anchor = isInView ? vertex : loose;
    const move = ({ at }: Spot) => {
      const slid = (shape: Shape) =>
        moved(shape, (own) => alongWith(board, anchor, at, { at: own, turn: this.#turnOf(shape) }));
      const arrow: Shape = { type: "LineString", coordinates: [turned(anchor.at, anchor.turn), at] };
      this.#preview = { shapes: held.outline?.map(slid) ?? [arrow], at };
    };
    const store = async (spot: Spot) => {
      const turn = isInView ? -anchor.turn : turnTowards(anchor.at, 0);
      const [from, to] = [isInView ? anchor.at : turned(anchor.at, turn), turned(spot.at, turn)];
      const args = { layer: held.layer.id, ids: held.ids, from, to, neighbours: neighboursOf([spot]) };
      await edit(board.desk, "move_features", args);
    };
    return {
      anchor: anchor.pixel,
      moving: () => held,
      move,
      end: (spot) => this.#showing(spot, move, () => store(spot)),
      cancel: () => (this.#preview = undefined),
    };
  }

  /** Keeps the end of a drag in sight until the stored outline can take its place. */
  async #showing(spot: Spot, move: (spot: Spot) => void, store: () => Promise<void>): Promise<void> {
    move(spot);
    try {
      await store();
      await this.#load();
    } finally {
      this.#preview = this.#active = undefined;
    }
  }

  async #change(action: string, grip: Grip, targets: Position[], spot?: Spot): Promise<void> {
    const { layer, ids } = this.#held!;
    const vertices = grip.at.map((at, index) => ({ action, at, to: targets[index] }));
    const neighbours = [{ layer: layer.id, ids: grip.neighbours }, ...neighboursOf(spot ? [spot] : [])];
    const alone = !this.#board.settings.sharedBorders;
    await edit(this.#board.desk, "reshape_features", { layer: layer.id, ids, vertices, alone, neighbours });
  }
}

function nearestTo(pixel: Pixel, handles: Handle[]): Handle | undefined {
  const off = handles.map((handle) => pixelsBetween(handle.pixel, pixel));
  return handles[off.indexOf(Math.min(...off))];
}

/** Where something goes on the screen when `leader` goes `to` a place. */
function alongWith(board: Board, leader: Handle, to: Position, { at, turn }: Pick<Handle, "at" | "turn">): Position {
  const [start, end, own] = [turned(leader.at, leader.turn), to, turned(at, turn)].map((at) => pixelOf(board, at));
  return positionOf(board, { x: own.x + end.x - start.x, y: own.y + end.y - start.y });
}
