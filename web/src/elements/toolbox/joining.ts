// What the toolbox adds to the form of a join: its likely keys, and the way to its unmatched rows.
import type { Layer, StepView } from "../../../generated/protocol.ts";
import type { Session } from "../../contract.ts";
import { askView } from "../editor/ask-view.ts";
import { filled, type Params } from "../form/schema.ts";
import { bare } from "../map/scene.ts";

/** One side's rows that found no match. `keep` is the value of that param which gives them. */
export interface Unmatched {
  layer: string;
  keep: string;
}

/** Nothing if the person has chosen a key. */
export async function likelyKeys(session: Session, params: Params, layers: Layer[]): Promise<Params | undefined> {
  const [layer, target] = [params.layer, params.target].map((wanted) => layers.find(({ id }) => id === wanted));
  if (!layer || !target || layer === target || filled([params.on, params.target_on])) return;
  const keys = { layer: bare(layer.data), target: bare(target.data) };
  // The form works without a suggestion, and Preview says so if a layer cannot be read.
  const pair = await askView<[string, string] | null>(session, { keys }).catch(() => null);
  return pair ? { on: [pair[0]], target_on: [pair[1]] } : undefined;
}

export function unmatchedIn(preview?: StepView): Unmatched[] {
  const params = preview?.args.params as Record<string, string>;
  return (preview?.receipt.unmatched ?? []).map((side) => ({
    layer: params[side],
    keep: side === "target" ? "unmatched_target" : "unmatched",
  }));
}

export function changesRows({ keep, one_to_many }: Params): boolean {
  return (keep || "all") !== "all" || !!one_to_many;
}
