// A shape made click by click, for whatever purpose.
import { html, nothing } from "lit";
import { Undo2 } from "lucide";
import { iconButton } from "../chat/parts.ts";
import { formatNumber, t } from "../i18n.ts";
import { isTouch } from "../touch.ts";
import {
  atRoundAngle,
  circleThrough,
  home,
  pixelsBetween,
  polygonOf,
  rectangle,
  shortestWay,
  squareCorner,
} from "./geometry.ts";
import type { Pixel, Position, Shape } from "./geometry.ts";
import { ask, type Board, coalesced, type Drag, type Marks, pixelOf, positionOf } from "./tool.ts";
import type { Pointer, Spot, Tool } from "./tool.ts";

export type Form = "point" | "line" | "polygon" | "rectangle" | "circle";

export interface Purpose {
  /** How to begin. */
  hint: string;
  /** Without it, the sketch is a measurement, and stays until the next begins. */
  finish?(spots: Spot[]): Promise<void> | void;
  /** The map will show the result, and the sketch stands in for it until then. */
  isDrawn?: boolean;
  controls?(): unknown;
}

export interface Size {
  length_m: number;
  area_m2: number | null;
}

const FEWEST: Record<Form, number> = { point: 1, line: 2, polygon: 3, rectangle: 2, circle: 2 };
/** As a share of the pointer's reach. */
const ON_A_POINT = 0.7;
const DOUBLE_CLICK_MS = 400;

export class Sketch implements Tool {
  readonly snaps = true;
  readonly #board: Board;
  readonly #form: Form;
  readonly #purpose: Purpose;
  #spots: Spot[] = [];
  #cursor?: Spot;
  #isFinished = false;
  #stored: Shape[] = [];
  #size?: Size;
  #lastTap?: Pointer;

  constructor(board: Board, form: Form, purpose: Purpose) {
    [this.#board, this.#form, this.#purpose] = [board, form, purpose];
  }

  get #isOpenEnded(): boolean {
    return this.#form === "line" || this.#form === "polygon";
  }

  get #canFinish(): boolean {
    return !this.#isFinished && this.#spots.length >= FEWEST[this.#form];
  }

  /** With the pointer as its last vertex. */
  get #path(): Position[] {
    const isLive = !this.#isFinished && this.#cursor && this.#spots.length > 0;
    return [...this.#spots, ...(isLive ? [this.#cursor!] : [])].map(({ at }) => at);
  }

  hint(): string {
    if (this.#spots.length === 0 || this.#isFinished) return this.#purpose.hint;
    if (this.#form === "rectangle") return t("Now the opposite corner.");
    if (this.#form === "circle") return t("Now a point on its edge.");
    if (isTouch()) return this.#canFinish ? t("Tap more points, or Finish.") : t("Tap the next point.");
    if (!this.#canFinish) return t("Click the next point.");
    return this.#form === "line"
      ? t("Click more points. To finish, click the last one again.")
      : t("Click more corners. To finish, click the first one.");
  }

  controls() {
    const size = this.#purpose.finish ? undefined : this.#sizeText();
    const isOpen = this.#isOpenEnded && this.#spots.length > 0 && !this.#isFinished;
    return html`${size ? html`<output aria-label=${t("Measurement")}>${size}</output>` : nothing}
    ${
      isOpen
        ? html`${iconButton(Undo2, t("Take back the last point"), () => this.key("Backspace"))}
            <button class="primary" ?disabled=${!this.#canFinish} @click=${() => this.key("Enter")}>${t("Finish")}</button>`
        : this.#purpose.controls?.()
    }`;
  }

  marks(): Marks {
    const [path, text] = [this.#path, this.#sizeText(true)];
    return {
      shapes: [...this.#stored, ...(path.length > 1 ? [this.#shapeOf(path)] : [])],
      isDashed: !this.#purpose.finish,
      vertices: this.#spots.map(({ at }) => at),
      label: text ? { at: path.at(-1)!, text } : undefined,
    };
  }

  constrain(pointer: Pointer): Pixel | undefined {
    const [first, before, last] = [0, -2, -1]
      .map((at) => this.#spots.at(at))
      .map((spot) => spot && pixelOf(this.#board, spot.at));
    if (!last || this.#isFinished || this.#form === "circle") return undefined;
    if (this.#form === "rectangle") return squareCorner(pointer, last);
    // It must still be possible to close the ring.
    if (this.#form === "polygon" && pixelsBetween(first!, pointer) < pointer.reach * ON_A_POINT) return undefined;
    return atRoundAngle(pointer, last, before ? { x: last.x - before.x, y: last.y - before.y } : { x: 1, y: 0 });
  }

  hover(spot?: Spot): void {
    this.#cursor = spot;
    this.#measure();
  }

  async tap(spot: Spot, pointer: Pointer): Promise<void> {
    const last = this.#lastTap;
    this.#lastTap = pointer;
    const isRepeat = last && pointer.time - last.time < DOUBLE_CLICK_MS && pixelsBetween(last, pointer) < pointer.reach;
    // The second half of a double click must not begin the next shape.
    if (isRepeat && (this.#isFinished || this.#spots.length === 0)) return;
    if (this.#isFinished) this.#clear();
    const ends = this.#isEnd(spot, pointer);
    if (!ends) this.#spots.push(spot);
    this.hover(undefined);
    if (ends || !this.#isOpenEnded) await this.#finish();
  }

  /** A rectangle or circle can be dragged out, too. */
  grab(start: Pointer): Drag | undefined {
    if ((this.#form !== "rectangle" && this.#form !== "circle") || this.#spots.length > 0) return undefined;
    let hasBegun = false;
    const at = positionOf(this.#board, start);
    const begin = async () =>
      void (this.#spots = [await this.#board.locate({ ...start, ...pixelOf(this.#board, at) })]);
    return {
      move: (spot) => {
        if (!hasBegun) this.#board.inTurn(begin);
        hasBegun = true;
        this.hover(spot);
      },
      end: (spot, pointer) => this.tap(spot, pointer),
      cancel: () => this.#board.inTurn(() => this.#clear()),
    };
  }

  key(key: string): boolean {
    const inTurn = this.#board.inTurn.bind(this.#board);
    if (key === "Enter") inTurn(() => this.#finish());
    // One Backspace too many must not delete the selection.
    else if (this.#spots.length === 0) return key === "Backspace";
    else if (key === "Escape") inTurn(() => this.#clear());
    else if (key === "Backspace" || key === "Undo") inTurn(() => this.#takeBack());
    else return false;
    return true;
  }

  /** Whether a tap is on the last point again, or on a polygon's first. Either may have been snapped from afar. */
  #isEnd(spot: Spot, pointer: Pointer): boolean {
    if (this.#spots.length === 0) return false;
    const [first, last, snapped] = [this.#spots[0], this.#spots.at(-1)!, spot].map(({ at }) =>
      pixelOf(this.#board, at),
    );
    const isOn = (earlier: Pixel) =>
      [pointer, snapped].some((tap) => pixelsBetween(earlier, tap) < pointer.reach * ON_A_POINT);
    // A border that is being traced may have its next vertex as near as that.
    const isNextVertex = spot.snap?.vertex && pixelsBetween(snapped, pointer) + 1 < pixelsBetween(last, pointer);
    const closes = this.#form === "polygon" && this.#canFinish && isOn(first);
    return closes || (isOn(last) && !isNextVertex);
  }

  #takeBack(): void {
    this.#spots.pop();
    this.#isFinished = false;
    this.#measure();
  }

  #clear(): void {
    [this.#spots, this.#isFinished, this.#size] = [[], false, undefined];
  }

  async #finish(): Promise<void> {
    if (!this.#canFinish) return;
    this.#isFinished = true;
    this.#measure();
    if (!this.#purpose.finish) return;
    try {
      await this.#purpose.finish(this.#spots);
      if (this.#purpose.isDrawn) this.#showUntilDrawn(this.#shapeOf(this.#path));
      this.#clear();
    } catch (error) {
      // A long outline is not lost to a refusal.
      if (this.#isOpenEnded) this.#isFinished = false;
      else this.#clear();
      throw error;
    }
  }

  #showUntilDrawn(shape: Shape): void {
    const { map } = this.#board;
    this.#stored.push(shape);
    void map.once("idle").then(() => {
      this.#stored = [];
      this.#board.redraw();
    });
    map.triggerRepaint();
  }

  #shapeOf(path: Position[]): Shape {
    if (this.#form === "point") return { type: "MultiPoint", coordinates: path };
    if (this.#form === "rectangle") return polygonOf(rectangle(path[0], path[1]));
    if (this.#form === "circle") return polygonOf(circleThrough(path[0], path[1]));
    if (this.#form === "polygon") return polygonOf(path);
    return { type: "LineString", coordinates: this.#purpose.finish ? path : shortestWay(path) };
  }

  readonly #measure = coalesced(async () => {
    const path = this.#path;
    const closed = this.#form === "rectangle" || (this.#form === "polygon" && path.length > 2);
    if (path.length < 2) return void (this.#size = undefined);
    this.#size = await measure(this.#board, this.#form === "rectangle" ? rectangle(path[0], path[1]) : path, closed);
    this.#board.redraw();
  });

  #sizeText(isBrief = false): string | undefined {
    if (!this.#size || this.#path.length < 2) return undefined;
    const length = lengthText(this.#size.length_m);
    if (this.#form === "circle") return t("Radius {length}", { length });
    if (this.#size.area_m2 === null) return length;
    const area = areaText(this.#size.area_m2);
    return isBrief ? area : t("{area}, perimeter {length}", { area, length });
  }
}

export function measure({ desk }: Board, path: Position[], closed: boolean): Promise<Size> {
  return ask<Size>(desk, { measure: { path: home(path) as [number, number][], closed } });
}

function figure(value: number): string {
  return formatNumber(value, { maximumFractionDigits: value < 100 ? 2 : value < 1000 ? 1 : 0 });
}

function lengthText(metres: number): string {
  return metres < 1000
    ? t("{number} m", { number: figure(metres) })
    : t("{number} km", { number: figure(metres / 1000) });
}

function areaText(squareMetres: number): string {
  if (squareMetres < 1e4) return t("{number} m²", { number: figure(squareMetres) });
  if (squareMetres < 1e6) return t("{number} ha", { number: figure(squareMetres / 1e4) });
  return t("{number} km²", { number: figure(squareMetres / 1e6) });
}
