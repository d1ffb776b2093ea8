// What a tool is to the surface that drives it.
import type { Map as MapLibreMap } from "maplibre-gl";
import type { Layer, Pointing } from "../../../generated/protocol.ts";
import type { Desk } from "../desk/desk.ts";
import { askView } from "../editor/ask-view.ts";
import type { Pixel, Position, Shape } from "./geometry.ts";

/** Where a pointer is, or the map's centre for the keyboard. */
export interface Pointer extends Pixel {
  /** In pixels: how near it must be to hit something. A finger's is greater. */
  reach: number;
  time: number;
  shift: boolean;
  alt: boolean;
}

/** A place in the copy of the world that is on the screen. */
export interface Spot {
  at: Position;
  snap?: { layer: string; id: number; vertex: boolean };
}

export interface Drag {
  /** What follows the pointer and is snapped, if not the pointer itself. */
  anchor?: Pixel;
  /** Features that move along, and so are not snapped to. */
  moving?: () => { layer: Layer; ids: number[] };
  move(spot: Spot): void;
  end(spot: Spot, pointer: Pointer): Promise<void>;
  cancel(): void;
}

/** What a tool shows on the map. */
export interface Marks {
  shapes?: Shape[];
  isDashed?: boolean;
  /** Thin lines that are no part of a feature. */
  guides?: Shape[];
  vertices?: Position[];
  /** Where a vertex can be added. */
  middles?: Position[];
  active?: Position;
  label?: { at: Position; text: string };
}

export interface Tool {
  readonly snaps: boolean;
  /** What to do next. */
  hint(): string;
  marks(): Marks;
  /** Buttons and choices beside the hint. */
  controls?(): unknown;
  /** A CSS cursor. */
  cursor?(pointer: Pointer): string;
  /** Where the pointer counts as being while Shift is held. */
  constrain?(pointer: Pointer): Pixel | undefined;
  hover?(spot?: Spot): void;
  tap(spot: Spot, pointer: Pointer): Promise<void> | void;
  /** Without a drag, the map pans. */
  grab?(pointer: Pointer): Drag | undefined;
  /** Whether it has a use for the key. Delete comes as `Backspace`, and Ctrl+Z as `Undo`. */
  key?(key: string): boolean;
  /** The project, the selection or the view has changed. */
  refresh?(): void;
}

/** What the surface lends its tool. */
export interface Board {
  readonly desk: Desk;
  readonly map: MapLibreMap;
  readonly settings: Settings;
  locate(pointer: Pointer): Promise<Spot>;
  /** Runs after the gestures so far, so that none overtakes another. */
  inTurn(work: () => Promise<void> | void): void;
  redraw(): void;
}

/** They outlast a change of tool. */
export interface Settings {
  snapping: boolean;
  sharedBorders: boolean;
  /** The id of the layer that points, lines and polygons were last drawn in. */
  drawnIn: (string | undefined)[];
}

export function ask<Answer>({ session }: Desk, pointing: Pointing): Promise<Answer> {
  return askView<Answer>(session, { pointing });
}

export function placesOf(spots: Spot[]): Position[] {
  return spots.map(({ at }) => at);
}

export function pixelOf({ map }: Board, [x, y]: Position): Pixel {
  return map.project([x, Math.max(-90, Math.min(90, y))]);
}

/** To about a millimetre, since further digits of a pointer's place are noise. */
export function positionOf({ map }: Board, { x, y }: Pixel): Position {
  return map
    .unproject([x, y])
    .toArray()
    .map((degrees) => Number(degrees.toFixed(8)));
}

/** Runs `work` now, or once more when the run in hand ends. So a slow answer never builds a queue. */
export function coalesced(work: () => Promise<void>): () => void {
  let [isRunning, isWanted] = [false, false];
  const run = () => {
    isWanted = isRunning;
    if (isRunning) return;
    isRunning = true;
    // These only adorn the map. A real fault comes up again in the edit, where it is reported.
    void work()
      .catch(() => {})
      .then(() => {
        isRunning = false;
        if (isWanted) run();
      });
  };
  return run;
}
