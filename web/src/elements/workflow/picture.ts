// What the canvas shows: the open workflow with the agent's draft over it, and what the check has found.
import type { Item, Message, NodeResult, State, StepView, WorkflowNode } from "../../../generated/protocol.ts";
import { labelOf } from "../form/labels.ts";
import { t } from "../i18n.ts";
import { inputsOf, knownType, takesList } from "./node-types.ts";

/** How the draft differs from the project here, and the step that makes it so. */
export interface Proposal {
  change: "added" | "removed";
  step?: StepView;
}

/** A line of a node: an input that takes a layer, or a param. */
export interface Row {
  /** The input that a connection to it takes. Empty for a query's next table. */
  name: string;
  label: string;
  takes: "layer" | "value";
  value?: string;
  proposal?: Proposal;
}

export interface ShownNode {
  id: string;
  node: WorkflowNode;
  rows: Row[];
  /** What an input or a parameter holds, which its head shows in place of a row. */
  held?: string;
  /** For its state. An input or a parameter mostly has none to show. */
  hasFoot: boolean;
  gives: "layer" | "value" | "nothing";
  proposal?: Proposal;
  problem?: Message;
  result?: NodeResult;
  /** Something before it has changed since its result was computed. */
  isOutdated: boolean;
  explanation?: Explanation;
}

export interface ShownEdge {
  from: string;
  to: string;
  input: string;
  proposal?: Proposal;
  explanation?: Explanation;
}

export interface Explanation {
  /** In the conversation. */
  place: number;
  text: string;
  /** It is of the latest answer. */
  isFresh: boolean;
}

export interface Picture {
  id: string;
  name: string;
  description?: string;
  /** The workflow itself is only proposed, or its opening is. */
  isProposed: boolean;
  nodes: ShownNode[];
  edges: ShownEdge[];
  explanation?: Explanation;
}

/** The answer of `check_workflow`. */
export interface Checked {
  problems: Map<string, Message>;
  upToDate: string[];
  gives: Map<string, { geometry: string[] | null; fields: Record<string, string> }>;
}

const MOST_VALUES = 4;

export function pictureOf(state: State, items: readonly (Item | null)[], checked?: Checked): Picture {
  const [applied, draft] = [state.project.workflows, (state.draft ?? state.project).workflows];
  const id = draft.open;
  const { name, description, nodes } = draft.graphs[id];
  const [before, after] = [new Map(Object.entries(applied.graphs[id]?.nodes ?? {})), new Map(Object.entries(nodes))];
  const results = new Map(Object.entries(draft.runs[id]?.results ?? {}));
  const isRunProposed = !isSame(draft.runs[id], applied.runs[id]);
  const explained = explanations(items, id);
  const proposed = (change: Proposal["change"], ...path: string[]): Proposal => {
    const whole = ["graphs", id, "nodes", ...path];
    const sets = (step: StepView) => step.sets.some((set) => set.every((name, at) => name === whole[at]));
    return { change, step: state.run.batch.findLast((step) => step.state === "ready" && sets(step)) };
  };
  const all = new Map([...before, ...after]);
  const isLinked = (nodes: typeof all, to: string, input: string, from: string) =>
    nodes.get(to)?.inputs[input] === from && nodes.has(from);

  const edges: ShownEdge[] = [];
  const shownNodes = [...all].map(([to, node]): ShownNode => {
    const old = before.get(to);
    const links = [...Object.entries(node.inputs), ...Object.entries(old?.inputs ?? {})];
    for (const [input, from] of links) {
      const [was, is] = [isLinked(before, to, input, from), isLinked(after, to, input, from)];
      if (!(was || is) || edges.some((edge) => edge.to === to && edge.input === input && edge.from === from)) continue;
      const proposal = was === is ? undefined : proposed(is ? "added" : "removed", to, "inputs", input);
      edges.push({ from, to, input, proposal, explanation: is ? explained.get(keyOf(to, input)) : undefined });
    }
    const proposal = old && after.has(to) ? undefined : proposed(old ? "removed" : "added", to);
    const proposalOf = (param: string) => {
      const own = isSame(old?.params[param], node.params[param]) ? undefined : proposed("added", to, "params", param);
      return own?.step === proposal?.step ? undefined : own;
    };
    const fed = edges.filter((edge) => edge.to === to);
    const fedBy = (takes: boolean) =>
      fed.filter(({ from }) => (all.get(from)!.type === "parameter") !== takes).map(({ input }) => input);
    const isAsChecked = checked && id === applied.open && isSame(old, after.get(to));
    const problem = isAsChecked ? checked.problems.get(to) : undefined;
    const rows = [...layerRows(node, fedBy(true)), ...valueRows(node, old, fedBy(false), proposalOf)];
    const isStart = node.type === "input" || node.type === "parameter";
    const held = isStart ? rows.find((row) => !row.proposal && row.value !== undefined) : undefined;
    return {
      id: to,
      node,
      rows: rows.filter((row) => row !== held),
      held: held && t("{label}: {value}", { label: held.label, value: held.value! }),
      hasFoot: !isStart || !!proposal || !!problem,
      gives: node.type === "parameter" ? "value" : (knownType(node.type)?.gives ?? "layer"),
      proposal,
      problem,
      result: results.get(to),
      isOutdated: !isRunProposed && !!checked && !(isAsChecked && checked.upToDate.includes(to)),
      explanation: explained.get(keyOf(to)),
    };
  });
  const isProposed = id !== applied.open;
  return {
    id,
    name,
    description,
    isProposed,
    nodes: inFlowOrder(shownNodes, edges),
    edges,
    explanation: explained.get(keyOf()),
  };
}

/** Each after those that feed it, which is the order that Tab takes. */
function inFlowOrder(nodes: ShownNode[], edges: ShownEdge[]): ShownNode[] {
  const [waiting, ordered] = [new Map(nodes.map((node) => [node.id, node])), [] as ShownNode[]];
  const visit = (id: string) => {
    const node = waiting.get(id);
    if (!node) return;
    waiting.delete(id);
    for (const { from, to } of edges) if (to === id) visit(from);
    ordered.push(node);
  };
  for (const { id } of nodes) if (!edges.some(({ from }) => from === id)) visit(id);
  // Those in a cycle lead to no end.
  return [...ordered, ...waiting.values()];
}

function layerRows(node: WorkflowNode, connected: string[]): Row[] {
  const row = (name: string, label: string): Row => ({ name, label, takes: "layer" });
  const [type, inputs] = [knownType(node.type), [...new Set(connected)]];
  if (node.type === "sql") return [...inputs.map((name) => row(name, name)), row("", t("Another table"))];
  if (!type) return inputs.map((name) => row(name, labelOf(name)));
  return Object.keys(type.layers).flatMap((port) => {
    const taken = takesList(type, port) ? inputsOf(port, inputs) : [];
    let free = port;
    for (let place = 2; taken.includes(free); place++) free = `${port}_${place}`;
    // More layers for one file are rare, and the form offers them.
    const isShown = node.type !== "export" || port === "layer" || taken.length > 0;
    return isShown ? [...taken, free].map((name) => row(name, labelOf(name, type.name))) : [];
  });
}

function valueRows(
  node: WorkflowNode,
  old: WorkflowNode | undefined,
  fed: string[],
  proposalOf: (param: string) => Proposal | undefined,
): Row[] {
  const sql = [node.params.sql, node.params.where, node.params.expression, node.params.distance_by];
  const outsideQuotes = sql
    .map((text) => (typeof text === "string" ? text.replace(/'[^']*'|"[^"]*"|::/g, "") : ""))
    .join(" ");
  const bound = [...outsideQuotes.matchAll(/:([\p{L}\p{N}_]+)/gu)].map(([, name]) => name);
  const names = new Set([...Object.keys(node.params), ...Object.keys(old?.params ?? {}), ...fed, ...bound]);
  const rows = [...names].map((name): Row => {
    const isParam = !bound.includes(name);
    const value = fed.includes(name) || !isParam ? undefined : textOf(node.params[name]);
    return {
      name,
      label: name === "sql" ? t("Query") : isParam ? labelOf(name) : `:${name}`,
      takes: "value",
      value,
      proposal: proposalOf(name),
    };
  });
  return rows.filter((row, at) => at < MOST_VALUES || row.proposal || row.value === undefined);
}

/** As its node shows the input. */
export function labelOfInput({ nodes }: Picture, { to, input }: ShownEdge): string {
  return nodes.find(({ id }) => id === to)?.rows.find(({ name }) => name === input)?.label ?? input;
}

function textOf(value: unknown): string {
  if (typeof value === "boolean") return value ? t("Yes") : t("No");
  if (Array.isArray(value)) return value.map(textOf).join(", ");
  return typeof value === "string" ? value : (JSON.stringify(value) ?? t("None"));
}

export function isSame(one: unknown, other: unknown): boolean {
  return JSON.stringify(one) === JSON.stringify(other);
}

function keyOf(node?: unknown, input?: unknown): string {
  return JSON.stringify([node, input]);
}

/** The latest of each thing. */
function explanations(items: readonly (Item | null)[], workflow: string): Map<string, Explanation> {
  const found = new Map<string, Explanation>();
  const asked = items.findLastIndex((item) => item && "person" in item);
  for (const [place, item] of items.entries()) {
    if (!item || !("call" in item) || item.call.tool !== "explain" || item.call.error) continue;
    const args = item.call.args as { text: string; workflow: string; node?: string; input?: string };
    if (args.workflow === workflow)
      found.set(keyOf(args.node, args.input), { place, text: args.text, isFresh: place > asked });
  }
  return found;
}
