// Selecting by a box or a lasso.
import type { Layer } from "../../../generated/protocol.ts";
import type { Desk } from "../desk/desk.ts";
import { t } from "../i18n.ts";
import { bare } from "../map/scene.ts";
import { isTouch } from "../touch.ts";
import { home, pixelsBetween, polygonOf, type Position, rectangle } from "./geometry.ts";
import { ask, type Board, type Drag, type Marks, pixelOf, positionOf } from "./tool.ts";
import type { Pointer, Spot, Tool } from "./tool.ts";

/** In pixels, between a lasso's vertices. */
const STEP = 4;

/** From the top down. */
export function visibleLayers({ state }: Desk): Layer[] {
  return state.project.layers.filter(({ visible, data }) => visible && data.geometry?.extent).reverse();
}

export function idsWithin(desk: Desk, { data }: Layer, ring: Position[]): Promise<number[]> {
  return ask<number[]>(desk, { within: { data: bare(data), ring: home(ring) as [number, number][] } });
}

export class Sweep implements Tool {
  readonly snaps = false;
  readonly #board: Board;
  readonly #isBox: boolean;
  #ring: Position[] = [];

  constructor(board: Board, isBox: boolean) {
    [this.#board, this.#isBox] = [board, isBox];
  }

  hint(): string {
    if (isTouch()) return this.#isBox ? t("Drag a box over features.") : t("Drag round features.");
    return this.#isBox
      ? t("Drag a box over features. With Shift, it adds to the selection.")
      : t("Drag round features. With Shift, it adds to the selection.");
  }

  marks(): Marks {
    return { shapes: this.#ring.length > 1 ? [polygonOf(this.#ring)] : [], isDashed: true };
  }

  tap(_: Spot, pointer: Pointer): void {
    this.#board.desk.frame.map.selectAt(pointer, pointer.shift);
  }

  grab(start: Pointer): Drag {
    const board = this.#board;
    const path = [positionOf(board, start)];
    const move = ({ at }: Spot) => {
      if (pixelsBetween(pixelOf(board, at), pixelOf(board, path.at(-1)!)) >= STEP) path.push(at);
      this.#ring = this.#isBox ? rectangle(path[0], at) : path;
    };
    const cancel = () => void (this.#ring = []);
    const end = async (spot: Spot, { shift }: Pointer) => {
      move(spot);
      await this.#select(this.#ring, shift || start.shift).finally(cancel);
    };
    return { move, end, cancel };
  }

  async #select(ring: Position[], adds: boolean): Promise<void> {
    const { desk } = this.#board;
    const selection = new Map(adds ? desk.session.selection : []);
    for (const layer of visibleLayers(desk))
      selection.set(layer.id, (selection.get(layer.id) ?? []).concat(await idsWithin(desk, layer, ring)));
    desk.session.select([...selection]);
  }
}
