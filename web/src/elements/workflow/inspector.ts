// Beside the graph: all about what is selected, or else about the workflow.
import { html, nothing } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { repeat } from "lit/directives/repeat.js";
import { Boxes, Copy, Eye, EyeOff, MessageSquareText, Trash2, Unlink } from "lucide";
import type { StepView } from "../../../generated/protocol.ts";
import { argumentList, receipt } from "../chat/call.ts";
import { field, selectField, valueOf } from "../chat/fields.ts";
import { iconButton, problem } from "../chat/parts.ts";
import { labelOf, labelsOf, plain } from "../form/labels.ts";
import { plural, say, t } from "../i18n.ts";
import { icon } from "../icons.ts";
import type { Bench } from "./bench.ts";
import "./node-form.ts";
import { knownType, lookOf } from "./node-types.ts";
import { decision } from "./parts.ts";
import { type Explanation, labelOfInput, type ShownEdge, type ShownNode } from "./picture.ts";

export function inspect(bench: Bench, closeButton: unknown) {
  const { node, edge, selected, picture } = bench;
  const content = node
    ? ofNode(bench, node)
    : edge
      ? ofEdge(bench, edge)
      : selected.length > 1
        ? ofGroup(bench)
        : ofWorkflow(bench);
  return keyed(
    JSON.stringify([picture.id, selected, edge?.to, edge?.input]),
    html`<div class="stack"><span class="close">${closeButton}</span>${content}</div>`,
  );
}

/** Stored when the field is left. Until then it is the person's, whatever is drawn again. */
export function textBox(id: string, label: string, value: string, store: (text: string) => unknown, isLong = false) {
  const changed = (event: Event) => store(valueOf(event));
  const control = isLong
    ? html`<textarea id=${id} rows="2" .value=${value} @change=${changed}></textarea>`
    : html`<input id=${id} autocomplete="off" .value=${value} @change=${changed} />`;
  return field({ id, label }, control);
}

function ofNode(bench: Bench, shown: ShownNode) {
  const { id, node, proposal, gives } = shown;
  const isOwn = proposal?.change !== "added" && !bench.picture.isProposed;
  const rename = (to: string) => bench.rename(id, to.trim());
  const annotate = (note: string) => bench.edit("annotate_node", { node: id, note });
  const concerns = (step: StepView) =>
    step.sets.some(([top, workflow, , node]) => top === "graphs" && workflow === bench.picture.id && node === id);
  return html`<header>
      <h3 class="truncate">${lookOf(node.type).title}</h3>
      ${explainButton(bench, t('Explain the node "{node}".', { node: id }))} ${isOwn ? nodeButtons(bench) : nothing}
    </header>
    ${proposals(bench, concerns)} ${explanation(shown.explanation)}
    ${problemOf(shown)}
    ${resultOf(bench, shown, isOwn)} ${isOwn ? feeds(bench, shown) : nothing}
    ${isOwn ? html`<alidade-node-form .bench=${bench} node=${id}></alidade-node-form>` : argumentList(node.params)}
    ${isOwn && gives === "value" ? feedChooser(bench, id) : nothing}
    ${isOwn ? [textBox("id", t("Node's name"), id, rename), textBox("note", t("Note"), node.note ?? "", annotate, true)] : node.note}
    <p class="muted small">${plain(knownType(node.type)?.description ?? "")}</p>`;
}

function problemOf({ node, problem: message }: ShownNode) {
  const type = knownType(node.type);
  return message
    ? html`<div role="status">${problem({ kind: "problem", message }, "", type && labelsOf(type))}</div>`
    : nothing;
}

function nodeButtons(bench: Bench) {
  return [
    iconButton(Copy, t("Duplicate"), () => bench.duplicate()),
    iconButton(Trash2, t("Delete"), () => bench.remove()),
  ];
}

function resultOf(bench: Bench, { id, result, gives, isOutdated, problem }: ShownNode, isOwn: boolean) {
  const canBeShown = isOwn && gives === "layer" && !problem;
  const lines = result && gives !== "value" ? receipt(result.receipt) : nothing;
  if (lines === nothing && !canBeShown) return nothing;
  return html`<section class="result" aria-label=${t("Receipt")}>
    ${lines !== nothing && isOutdated ? html`<h4>${t("From before the change")}</h4>` : nothing} ${lines}
    ${canBeShown ? resultButtons(bench, id) : nothing}
  </section>`;
}

function resultButtons(bench: Bench, id: string) {
  const keep = () =>
    bench.desk.attempt(t("The layer was not added"), () => bench.desk.session.request("apply_preview"));
  const isShown = bench.shownResult?.args.node === id;
  return html`<div class="buttons">
    <button @click=${() => (isShown ? bench.hideResult() : bench.showResult(id))}>
      ${icon(isShown ? EyeOff : Eye)}${isShown ? t("Hide") : t("Show on the map")}
    </button>
    ${isShown ? html`<button @click=${keep}>${t("Keep as a layer")}</button>` : nothing}
  </div>`;
}

/** The connections between parameters and params, which the form does not show. */
function feeds(bench: Bench, { id }: ShownNode) {
  const { nodes, edges } = bench.picture;
  const isParameter = (id: string) => nodes.some((node) => node.id === id && node.gives === "value");
  const own = edges.filter(({ from, to, proposal }) => !proposal && isParameter(from) && (from === id || to === id));
  const line = (edge: ShownEdge) => {
    const [{ to, input }, words] = [edge, inWords(bench, edge)];
    return html`<div class="entry-line">
      <span>${words}</span>${iconButton(Unlink, t("Disconnect: {connection}", { connection: words }), () => bench.edit("disconnect_nodes", { to, input }))}
    </div>`;
  };
  return own.map(line);
}

function feedChooser(bench: Bench, id: string) {
  const paramsOf = ({ id: to, node, rows }: ShownNode) => {
    const type = knownType(node.type);
    const params = Object.keys(type?.params.properties ?? {}).filter((name) => !(name in type!.layers));
    const names = new Set([...rows.filter(({ takes }) => takes === "value").map(({ name }) => name), ...params]);
    return [...names].map((input): [string, string] => [
      JSON.stringify([to, input]),
      t("{param} of {node}", { param: labelOf(input), node: to }),
    ]);
  };
  const targets = bench.picture.nodes.filter((node) => node.gives !== "value" && !node.proposal).flatMap(paramsOf);
  const connect = (choice: string) => choice && bench.connect(id, ...(JSON.parse(choice) as [string, string]));
  return selectField({ id: "feeds", label: t("Give its value to") }, [["", t("Choose…")], ...targets], "", connect);
}

function inWords({ picture }: Bench, edge: ShownEdge): string {
  const { from, to } = edge;
  return t('{input} of "{to}" comes from "{from}"', { input: labelOfInput(picture, edge), from, to });
}

function ofEdge(bench: Bench, edge: ShownEdge) {
  const { to, input, proposal, explanation: explained } = edge;
  return html`<header>
      <h3 class="truncate">${t("Connection|between nodes")}</h3>
      ${explainButton(bench, t('Explain the connection to the input {input} of "{to}".', { input, to }))}
      ${proposal ? nothing : iconButton(Trash2, t("Delete"), () => bench.remove())}
    </header>
    <p>${inWords(bench, edge)}</p>
    ${proposals(bench, (step) => step === proposal?.step)} ${explanation(explained)}`;
}

function ofGroup(bench: Bench) {
  const { selected: nodes } = bench;
  const create = async (event: SubmitEvent) => {
    event.preventDefault();
    const { name, description } = Object.fromEntries(new FormData(event.target as HTMLFormElement));
    if (!bench.areAccepted(nodes) || !(await bench.edit("create_component", { name, description, nodes }))) return;
    bench.desk.notify({ tone: "done", title: t("The component is now under Add a node") });
    bench.select([]);
  };
  return html`<header>
      <h3 class="truncate">${plural(nodes.length, "{count} node", "{count} nodes")}</h3>
      ${nodeButtons(bench)}
    </header>
    <form class="stack" @submit=${create}>
      ${field({ id: "name", label: t("Component's name") }, html`<input id="name" name="name" autocomplete="off" required />`)}
      ${field({ id: "about", label: t("What it does") }, html`<textarea id="about" name="description" rows="2"></textarea>`)}
      <div class="buttons"><button>${icon(Boxes)}${t("Keep as a component")}</button></div>
    </form>`;
}

function ofWorkflow(bench: Bench) {
  const { name, description = "", nodes, isProposed } = bench.picture;
  const isOfNoNode = (step: StepView) => step.sets.some((path) => path[0] !== "layouts" && path[2] !== "nodes");
  const starts = nodes.filter(
    ({ node, proposal }) => !proposal && (node.type === "input" || node.type === "parameter"),
  );
  const layers = bench.desk.state.project.layers.map(({ name }): [string, string] => [name, name]).reverse();
  const start = ({ id, node }: ShownNode, at: number) => {
    if (node.type === "parameter") {
      const fed = nodes.filter((other) => Object.values(other.node.inputs).includes(id));
      return html`<alidade-node-form .bench=${bench} node=${id} label=${id}></alidade-node-form>${fed.map(problemOf)}`;
    }
    const layer = layers.find(([name]) => name === node.params.layer)?.[0] ?? "";
    const choose = (value: string) => bench.edit("set_parameter", { node: id, name: "layer", value });
    const choices: [string, string][] = layer ? layers : [["", t("Choose…")], ...layers];
    return selectField(
      { id: `input-${at}`, label: t("Layer for {node}", { node: id }) },
      choices,
      layer,
      (value) => void choose(value),
    );
  };
  const own = html`${repeat(starts, ({ id }) => id, start)}
  ${textBox("name", t("Workflow's name"), name, (name) => bench.edit("document_workflow", { name }))}
  ${textBox("about", t("The process"), description, (description) => bench.edit("document_workflow", { description }), true)}`;
  return html`<header>
      <h3 class="truncate">${name}</h3>
      ${nodes.length > 0 ? explainButton(bench, t("Explain this workflow.")) : nothing}
    </header>
    ${proposals(bench, isOfNoNode)} ${explanation(bench.picture.explanation)} ${isProposed ? description : own}`;
}

function proposals(bench: Bench, concerns: (step: StepView) => boolean) {
  const line = (step: StepView) =>
    html`<li class="entry-line"><span>${say(step.summary)}</span>${decision(bench, step)}</li>`;
  const steps = bench.desk.state.run.batch.filter((step) => step.state === "ready" && concerns(step));
  return steps.length > 0
    ? html`<ul class="proposals" aria-label=${t("Proposed here")}>${steps.map(line)}</ul>`
    : nothing;
}

function explanation(explained?: Explanation) {
  return explained
    ? html`<p class="explained" role="note" aria-label=${t("Explanation")}>${explained.text}</p>`
    : nothing;
}

function explainButton(bench: Bench, request: string) {
  if (!bench.desk.state.model) return nothing;
  return iconButton(
    MessageSquareText,
    t("Ask the agent to explain it"),
    () => bench.askToExplain(request),
    bench.isAgentBusy,
  );
}
