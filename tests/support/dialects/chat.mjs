// Chat Completions with OpenAI's rules, and Gemini's signature on the first call of a turn that reasoned.
import { checkTools, demand, isJsonObject, pieces, sign } from "./common.mjs";

export const route = "/v1/chat/completions";

export function check({ model, tools, messages }, signed) {
  demand(tools?.length !== 0, "Invalid 'tools': empty array.");
  checkTools((tools ?? []).map((tool) => [tool.function.name, tool.function.parameters]));
  const ids = new Set();
  const open = new Set();
  for (const [index, message] of messages.entries()) {
    const at = `messages[${index}]`;
    if (message.role === "tool") {
      demand(open.delete(message.tool_call_id), `${at}: role 'tool' must answer a preceding message's 'tool_calls'.`);
      demand(typeof message.content === "string", `${at}: a result must be text.`);
      continue;
    }
    demand(open.size === 0, `${at}: these tool_call_ids have no response: ${[...open]}.`);
    demand(message.content?.length || message.tool_calls?.length, `${at}: the message must not be empty.`);
    for (const { id, function: called, extra_content: extra } of message.tool_calls ?? []) {
      demand(id && id.length <= 40 && !ids.has(id), `${at}: the id '${id}' is empty, too long or used twice.`);
      demand(isJsonObject(called.arguments), `${at}: the arguments are not a JSON object.`);
      const signature = signed.get(id) === sign(model, id) ? signed.get(id) : undefined;
      demand(extra?.google?.thought_signature === signature, `${at}: the thought_signature is missing or corrupted.`);
      ids.add(id);
      open.add(id);
    }
  }
  demand(open.size === 0, `These tool_call_ids have no response: ${[...open]}.`);
}

export function events({ text, reasoning, calls, usage, cut, hang }, { model, stream_options: options }, signed) {
  const chunk = (delta, finish = null) => ({ choices: [{ index: 0, delta, finish_reason: finish }] });
  const events = [
    chunk({ role: "assistant", content: "" }),
    ...pieces(reasoning).map((piece) => chunk({ reasoning_content: piece })),
    ...pieces(text).map((content) => chunk({ content })),
  ];
  for (const [index, call] of calls.entries()) {
    const opening = { index, id: call.id, type: "function", function: { name: call.name, arguments: "" } };
    if (reasoning && index === 0) {
      signed.set(call.id, sign(model, call.id));
      opening.extra_content = { google: { thought_signature: signed.get(call.id) } };
    }
    events.push(chunk({ tool_calls: [opening] }));
    for (const piece of pieces(call.arguments)) {
      events.push(chunk({ tool_calls: [{ index, function: { arguments: piece } }] }));
    }
  }
  if (hang) return events;
  events.push(chunk({}, cut ? "length" : calls.length ? "tool_calls" : "stop"));
  if (options?.include_usage) {
    const details = { cached_tokens: usage.cached };
    events.push({
      choices: [],
      usage: { prompt_tokens: usage.input, completion_tokens: usage.output, prompt_tokens_details: details },
    });
  }
  return [...events, "[DONE]"];
}
