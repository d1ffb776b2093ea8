// Edits to the selection. Each is a call of the tool that the agent has.
import type { Answer, Layer } from "../../../generated/protocol.ts";
import type { Selection } from "../../contract.ts";
import type { Desk } from "../desk/desk.ts";
import { plural, say, t } from "../i18n.ts";
import type { Spot } from "./tool.ts";

export interface Features {
  layer: Layer;
  ids: number[];
}

interface Edited {
  /** As it is now. */
  layer: Layer;
  /** Of the first features that were made or changed. */
  ids: number[];
}

/** Tells the person of the receipt's warnings, and says `done` if there is something to say. */
export async function edit(desk: Desk, tool: string, args: object, done?: string): Promise<Edited> {
  const answer = (await desk.session.request({ call: { tool, args } })) as Extract<Answer, { type: "called" }>;
  const { ids = [] } = answer.result as Partial<Edited>;
  const notes = answer.notes.map(say);
  const warnings = notes.splice(0, answer.warnings);
  if (warnings.length > 0) desk.notify({ tone: "note", title: done ?? t("Check the result"), details: warnings });
  else if (done) desk.notify({ tone: "done", title: done, details: tool === "delete_features" ? [] : notes });
  return { layer: answer.layers[0], ids };
}

/** What was snapped to, so that a tool takes its exact coordinates and need not search the layer. */
export function neighboursOf(spots: Spot[]): { layer: string; ids: number[] }[] {
  return spots.flatMap(({ snap }) => (snap ? [{ layer: snap.layer, ids: [snap.id] }] : []));
}

export async function merge(desk: Desk, { layer, ids }: Features): Promise<void> {
  const done = plural(ids.length, "Merged {count} feature", "Merged {count} features");
  desk.session.select([[layer.id, (await edit(desk, "merge_features", { layer: layer.id, ids }, done)).ids]]);
}

export async function duplicate(desk: Desk, selected: Features[]): Promise<void> {
  const copies: Selection = [];
  for (const { layer, ids } of selected) {
    const { data } = (await edit(desk, "duplicate_features", { layer: layer.id, ids })).layer;
    copies.push([layer.id, ids.map((_, at) => data.next_id - ids.length + at)]);
  }
  desk.session.select(copies);
  desk.set({ tool: "edit" });
  desk.notify({ tone: "done", title: t("The copy lies on its original. Drag it to move it.") });
}

export async function remove(desk: Desk, selected: Features[]): Promise<void> {
  for (const { layer, ids } of selected) {
    const done = plural(ids.length, "Deleted {count} feature from {layer}", "Deleted {count} features from {layer}", {
      layer: layer.name,
    });
    await edit(desk, "delete_features", { layer: layer.id, ids }, done);
  }
}

export async function createLayer(desk: Desk): Promise<void> {
  const { layer } = await edit(desk, "create_layer", { name: t("Drawing") });
  desk.set({ activeLayer: layer.id, renaming: layer.id, sheet: "layers" });
}
