// Every feature's commands. They are loaded with the editor, so each imports its real code only when it is run.
import { charts } from "../charts/commands.ts";
import { data } from "../data/commands.ts";
import { draw } from "../draw/commands.ts";
import { history } from "../history/commands.ts";
import { layers } from "../layers/commands.ts";
import type { Entry } from "../map/draft.ts";
import { marks } from "../marks/commands.ts";
import { palette } from "../palette/commands.ts";
import { print } from "../print/commands.ts";
import { script } from "../script/commands.ts";
import { sql } from "../sql/commands.ts";
import { table } from "../table/commands.ts";
import { style } from "../style/commands.ts";
import { toolbox } from "../toolbox/commands.ts";
import { workflow } from "../workflow/commands.ts";
import type { Command, Feature } from "./command.ts";
import type { Desk } from "./desk.ts";

const features: Feature[] = [
  history,
  toolbox,
  workflow,
  layers,
  style,
  marks,
  table,
  sql,
  script,
  charts,
  print,
  data,
  draw,
  palette,
];

/** The order of a layer's menu. What cannot be taken lightly comes after them all. */
const LAYER_GROUPS = ["look", "data", "list"];

/** For the app round the editor, before it gives the editor a project. */
export function addFeature(feature: Feature): void {
  features.push(feature);
}

export function commandsOf(desk: Desk): Command[] {
  return features.flatMap((feature) => feature.commands?.(desk) ?? []);
}

export function layerCommandsOf(desk: Desk, entry: Entry): Command[] {
  const commands = features.flatMap((feature) => feature.layerCommands?.(desk, entry) ?? []);
  const rank = ({ group = "", danger }: Command) => (danger ? LAYER_GROUPS.length : LAYER_GROUPS.indexOf(group));
  return commands.sort((a, b) => rank(a) - rank(b));
}
