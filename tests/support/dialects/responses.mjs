// Responses without stored state: reasoning must come back encrypted, before the item that followed it.
import { checkTools, demand, isJsonObject, pieces, sign } from "./common.mjs";

export const route = "/v1/responses";

export function check({ model, store, tools = [], input }, signed) {
  demand(store === false, "This endpoint stores nothing.");
  checkTools(tools.map((tool) => [tool.name, tool.parameters]));
  const ids = new Set();
  const open = new Set();
  const encrypted = new Set();
  for (const [index, item] of input.entries()) {
    if (item.type === "reasoning") {
      demand(item.encrypted_content === sign(model, item.id), `The content of ${item.id} could not be decrypted.`);
      const next = input[index + 1];
      const isFollowed = next?.type === "function_call" || next?.role === "assistant";
      demand(isFollowed, `Item '${item.id}' of type 'reasoning' was provided without its required following item.`);
      encrypted.add(item.id);
    } else if (item.type === "function_call") {
      const { call_id: id } = item;
      demand(
        id && id.length <= 64 && !ids.has(id),
        `input[${index}]: the id '${id}' is empty, too long or used twice.`,
      );
      demand(isJsonObject(item.arguments), `input[${index}]: the arguments are not a JSON object.`);
      const due = signed.get(id);
      demand(
        due?.model !== model || encrypted.has(due.id),
        `'${id}' was provided without its required 'reasoning' item.`,
      );
      ids.add(id);
      open.add(id);
    } else if (item.type === "function_call_output") {
      demand(open.delete(item.call_id), `No call found for the output with call_id ${item.call_id}.`);
    } else {
      demand(item.content?.length, `input[${index}]: the message must not be empty.`);
    }
  }
  demand(open.size === 0, `No output found for the call ${[...open]}.`);
}

export function events({ serial, text, reasoning, calls, usage, cut, hang }, { model, include }, signed) {
  const events = [{ type: "response.created", response: { status: "in_progress", error: null, output: [] } }];
  const output = [];
  function item(opening, deltaType, whole, closing) {
    const at = { output_index: output.length };
    output.push({ ...opening, ...closing });
    events.push({ type: "response.output_item.added", ...at, item: opening });
    for (const delta of pieces(whole)) events.push({ type: `response.${deltaType}.delta`, ...at, delta });
    events.push({ type: "response.output_item.done", ...at, item: output.at(-1) });
  }

  if (reasoning) {
    const id = `rs_${serial}`;
    item({ type: "reasoning", id, summary: [] }, "reasoning_summary_text", reasoning, {
      summary: [{ type: "summary_text", text: reasoning }],
      encrypted_content: include?.includes("reasoning.encrypted_content") ? sign(model, id) : null,
    });
    for (const call of calls) signed.set(call.id, { model, id });
  }
  if (text) {
    const closing = { status: "completed", content: [{ type: "output_text", text, annotations: [] }] };
    item({ type: "message", id: `msg_${serial}`, role: "assistant", content: [] }, "output_text", text, closing);
  }
  for (const { id, name, arguments: written } of calls) {
    const opening = { type: "function_call", id: `fc_${id}`, call_id: id, name, arguments: "" };
    item(opening, "function_call_arguments", written, { arguments: written });
  }
  if (hang) return events;
  const status = cut ? "incomplete" : "completed";
  const response = {
    status,
    output,
    incomplete_details: cut ? { reason: "max_output_tokens" } : null,
    usage: {
      input_tokens: usage.input,
      input_tokens_details: { cached_tokens: usage.cached },
      output_tokens: usage.output,
    },
  };
  return [...events, { type: `response.${status}`, response }];
}
