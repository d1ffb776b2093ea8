// Rotating and scaling the selected features about their middle.
import { html, nothing } from "lit";
import { askView } from "../editor/ask-view.ts";
import { formatNumber, t } from "../i18n.ts";
import { type Bounds, fittable, wrapped } from "../map/bounds.ts";
import { bare } from "../map/scene.ts";
import { isTouch } from "../touch.ts";
import { edit, type Features } from "./actions.ts";
import { selectedIn } from "./commands.ts";
import { moved, pathsOf, pixelsBetween, polygonOf, rectangle, turned, turnTowards } from "./geometry.ts";
import type { Pixel, Position, Shape } from "./geometry.ts";
import { ask, type Board, coalesced, type Drag, type Marks, pixelOf, positionOf } from "./tool.ts";
import type { Pointer, Spot, Tool } from "./tool.ts";

/** The arguments of `transform_features`. */
interface Change {
  degrees: number;
  scale: number;
}

const UNCHANGED: Change = { degrees: 0, scale: 1 };
/** More than this are shown by their box alone. */
const MOST_OUTLINED = 500;
/** In pixels. */
const [MARGIN, STALK] = [10, 30];
/** The bars over the map reach about this far down. */
const COVERED = 190;
const LEAST_SCALE = 0.01;

export class Turn implements Tool {
  readonly snaps = false;
  readonly #board: Board;
  #held?: Features & { box: Bounds | null; outline: Shape[] };
  #asked = "";
  /** During a drag, and until it is stored. */
  #change?: Change;
  /** Which side of the box has the dot. It stays during a drag. */
  #side: "top" | "bottom" = "top";

  constructor(board: Board) {
    this.#board = board;
  }

  hint(): string {
    if (this.#held?.box) return t("Drag the dot to rotate, or a corner to scale.");
    return isTouch() ? t("Tap a feature to rotate or scale it.") : t("Click a feature to rotate or scale it.");
  }

  controls() {
    if (!this.#held?.box) return nothing;
    const amount = (label: string, hint: string, change: (amount: number) => Partial<Change>) => {
      const enter = ({ key, target }: KeyboardEvent) => {
        const input = target as HTMLInputElement;
        if (key !== "Enter" || Number.isNaN(input.valueAsNumber)) return;
        const wanted = { ...UNCHANGED, ...change(input.valueAsNumber) };
        input.value = "";
        this.#board.inTurn(() => this.#store(wanted));
      };
      return html`<input type="number" step="any" enterkeyhint="go" placeholder=${hint} aria-label=${label} title=${label} @keydown=${enter} />`;
    };
    return [
      amount(t("Degrees clockwise, then Enter"), t("Angle, °"), (degrees) => ({ degrees })),
      amount(t("New size in percent, then Enter"), t("Size, %"), (percent) => ({ scale: percent / 100 })),
    ];
  }

  marks(): Marks {
    const [frame, change] = [this.#frame(), this.#change];
    if (!frame) return {};
    const { centre, corners, root, knob } = frame;
    const { degrees, scale } = change ?? UNCHANGED;
    const [sin, cos] = [Math.sin, Math.cos].map((part) => scale * part((degrees * Math.PI) / 180));
    const place = ({ x, y }: Pixel) => {
      const [east, south] = [x - centre.x, y - centre.y];
      return positionOf(this.#board, {
        x: centre.x + east * cos - south * sin,
        y: centre.y + east * sin + south * cos,
      });
    };
    const follow = (shape: Shape) => {
      const turn = turnTowards(pathsOf(shape)[0]?.[0] ?? [0, 0], frame.middle[0]);
      return moved(shape, (at) => place(pixelOf(this.#board, turned(at, turn))));
    };
    const box: Shape = { type: "LineString", coordinates: polygonOf(corners.map(place)).coordinates[0] };
    const stalk: Shape = { type: "LineString", coordinates: [root, knob].map(place) };
    const text =
      scale === 1
        ? formatNumber(degrees, { style: "unit", unit: "degree", unitDisplay: "narrow" })
        : formatNumber(scale, { style: "percent" });
    return {
      shapes: this.#held!.outline.map(follow),
      guides: [box, stalk],
      vertices: corners.map(place),
      middles: [place(centre)],
      active: place(knob),
      label: change && { at: place(knob), text },
    };
  }

  readonly refresh = coalesced(() => this.#load());

  cursor(pointer: Pointer): string {
    return this.#handleAt(pointer) ? "pointer" : "";
  }

  tap(_: Spot, pointer: Pointer): void {
    if (!this.#handleAt(pointer)) this.#board.desk.frame.map.selectAt(pointer, pointer.shift);
  }

  grab(pointer: Pointer): Drag | undefined {
    const [handle, frame] = [this.#handleAt(pointer), this.#frame()];
    if (!handle || !frame || this.#change) return undefined;
    const reach = pixelsBetween(handle.pixel, frame.centre) / 2 ** this.#board.map.getZoom();
    const up = this.#side === "top" ? 1 : -1;
    const move = ({ at }: Spot) => {
      const [to, centre] = [at, frame.middle].map((at) => pixelOf(this.#board, at));
      const degrees = Math.round((Math.atan2(up * (to.x - centre.x), up * (centre.y - to.y)) * 180) / Math.PI);
      const scale = pixelsBetween(to, centre) / 2 ** this.#board.map.getZoom() / reach;
      this.#change = handle.rotates
        ? { ...UNCHANGED, degrees }
        : { ...UNCHANGED, scale: Math.max(LEAST_SCALE, Number(scale.toFixed(2))) };
    };
    const end = (spot: Spot) => {
      move(spot);
      return this.#store(this.#change!);
    };
    return { anchor: handle.pixel, move, end, cancel: () => (this.#change = undefined) };
  }

  /** Brings the next handle under the keyboard's crosshair. */
  key(key: string): boolean {
    const [{ map }, frame] = [this.#board, this.#frame()];
    if (!frame || (key !== "[" && key !== "]")) return false;
    const [handles, centre] = [[frame.knob, ...frame.corners], map.project(map.getCenter())];
    const now = handles.findIndex((handle) => pixelsBetween(handle, centre) <= 1);
    const next = now < 0 ? frame.knob : handles.at((now + (key === "]" ? 1 : -1)) % handles.length)!;
    map.jumpTo({ center: positionOf(this.#board, next) as [number, number] });
    return true;
  }

  /** On the screen, but for `middle`. */
  #frame() {
    if (!this.#held?.box) return undefined;
    const [board, [west, south, east, north]] = [this.#board, this.#held.box];
    const own = [(west + east) / 2, (south + north) / 2];
    const turn = turnTowards(own, board.map.getCenter().lng);
    const [middle, ...ends] = [own, [west, north], [east, south]].map((at) => turned(at, turn));
    const [centre, first, last] = [middle, ...ends].map((at) => pixelOf(board, at));
    const corners = rectangle([first.x - MARGIN, first.y - MARGIN], [last.x + MARGIN, last.y + MARGIN]);
    const hasRoomBelow = last.y + MARGIN + STALK < board.map.getCanvas().clientHeight;
    if (!this.#change) this.#side = first.y - MARGIN - STALK < COVERED && hasRoomBelow ? "bottom" : "top";
    const [root, knob] = [MARGIN, MARGIN + STALK].map((out) => ({
      x: centre.x,
      y: this.#side === "top" ? first.y - out : last.y + out,
    }));
    return { middle, centre, root, knob, corners: corners.map(([x, y]: Position) => ({ x, y })) };
  }

  #handleAt(pointer: Pointer): { pixel: Pixel; rotates: boolean } | undefined {
    const frame = this.#frame();
    const pixel = frame && [frame.knob, ...frame.corners].find((at) => pixelsBetween(at, pointer) <= pointer.reach);
    return pixel && { pixel, rotates: pixel === frame.knob };
  }

  async #load(): Promise<void> {
    const { desk, map } = this.#board;
    const features = selectedIn(desk).find(({ layer }) => layer.visible && layer.data.geometry);
    const bbox = fittable(wrapped(map.getBounds().toArray().flat() as Bounds));
    const few = features && features.ids.length <= MOST_OUTLINED ? features.ids : undefined;
    const subject = features && [features.layer.id, features.layer.data.geometry?.chunks];
    const asked = JSON.stringify([subject, bbox]);
    if (asked === this.#asked && features?.ids === this.#held?.ids)
      return void (this.#held &&= { ...this.#held, ...features });
    if (features) {
      const data = bare(features.layer.data);
      const rows = { source: { layer: { ...features.layer, data } }, search: "", condition: "", ids: null, sort: null };
      const [box, outline] = await Promise.all([
        askView<Bounds | null>(desk.session, { table: { rows, question: { bounds: features.ids } } }),
        few && ask<Shape[] | null>(desk, { outline: { data, ids: few, bbox } }),
      ]);
      this.#held = { ...features, box, outline: outline ?? [] };
    } else this.#held = undefined;
    this.#asked = asked;
    this.#board.redraw();
  }

  async #store({ degrees, scale }: Change): Promise<void> {
    try {
      if (!this.#held || (degrees % 360 === 0 && scale === 1)) return;
      const { layer, ids } = this.#held;
      await edit(this.#board.desk, "transform_features", { layer: layer.id, ids, degrees, scale });
      await this.#load();
    } finally {
      this.#change = undefined;
    }
  }
}
