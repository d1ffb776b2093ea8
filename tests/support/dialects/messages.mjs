// Messages with the rules of the newest Claude models, whose thinking is bound to all that came before it.
import { checkTools, demand, pieces, sign } from "./common.mjs";

export const route = "/v1/messages";

const blocksOf = ({ content }) => (typeof content === "string" ? [{ type: "text", text: content }] : content);
const prefixOf = ({ model, system, tools, messages }, length) => sign(model, system, tools, messages.slice(0, length));

export function check(body, signed, headers) {
  const { messages, tools = [], thinking, max_tokens: cap } = body;
  demand(headers["anthropic-version"], "anthropic-version: header is required");
  demand(cap > 0, "max_tokens: Field required");
  demand(
    thinking?.type !== "enabled" || (thinking.budget_tokens >= 1024 && thinking.budget_tokens < cap),
    "Bad budget.",
  );
  demand(messages.at(-1)?.role === "user", "The conversation must end with a user message.");
  // A tool with a type is the host's own, and has no schema.
  checkTools(tools.filter((tool) => !tool.type).map((tool) => [tool.name, tool.input_schema]));
  const ids = new Set();
  const open = new Set();
  for (const [index, message] of messages.entries()) {
    const at = `messages.${index}`;
    const blocks = blocksOf(message);
    demand(message.role === (index % 2 ? "assistant" : "user"), `${at}: roles must alternate, starting with user.`);
    demand(blocks.length > 0, `${at}: all messages must have non-empty content.`);
    for (const block of blocks) {
      if (block.type === "tool_result") {
        demand(open.delete(block.tool_use_id), `${at}: unexpected \`tool_use_id\` found in \`tool_result\` blocks.`);
      } else if (message.role === "user") {
        demand(open.size === 0, `${at}: \`tool_use\` ids were found without \`tool_result\` blocks: ${[...open]}.`);
      }
      demand(block.type !== "text" || block.text.trim(), `${at}: text content blocks must be non-empty.`);
      if (block.type === "thinking") {
        const [words, prefix] = (block.signature ?? "").split(".");
        demand(words === sign(block.thinking), `${at}: Invalid \`signature\` in \`thinking\` block.`);
        demand(prefix === prefixOf(body, index), `${at}: the \`thinking\` block is bound to a different conversation.`);
      }
      if (block.type === "tool_use") {
        demand(
          /^[\w-]{1,64}$/.test(block.id) && !ids.has(block.id),
          `${at}: \`tool_use\` ids must be plain and unique.`,
        );
        demand(block.input?.constructor === Object, `${at}: input must be an object.`);
        // Under a changed prefix, leaving the thinking out is the only way to go on.
        const isDue = signed.get(block.id) === prefixOf(body, index);
        demand(!isDue || blocks[0].type === "thinking", `${at}: the turn must start with its thinking block.`);
        ids.add(block.id);
        open.add(block.id);
      }
    }
    demand(message.role === "assistant" || open.size === 0, `${at}: no \`tool_result\` for ${[...open]}.`);
  }
}

export function events({ text, reasoning, calls, usage, cut, hang }, body, signed) {
  const counters = {
    input_tokens: usage.input - usage.cached,
    cache_read_input_tokens: usage.cached,
    output_tokens: 1,
  };
  const events = [
    { type: "message_start", message: { type: "message", role: "assistant", content: [], usage: counters } },
    { type: "ping" },
  ];
  let index = 0;
  function block(opening, deltas) {
    events.push({ type: "content_block_start", index, content_block: opening });
    for (const delta of deltas) events.push({ type: "content_block_delta", index, delta });
    events.push({ type: "content_block_stop", index: index++ });
  }
  const deltas = (type, field, whole) => pieces(whole).map((piece) => ({ type, [field]: piece }));

  if (reasoning) {
    const prefix = prefixOf(body, body.messages.length);
    const signature = { type: "signature_delta", signature: `${sign(reasoning)}.${prefix}` };
    block({ type: "thinking", thinking: "" }, [...deltas("thinking_delta", "thinking", reasoning), signature]);
    for (const call of calls) signed.set(call.id, prefix);
  }
  if (text) block({ type: "text", text: "" }, deltas("text_delta", "text", text));
  for (const { id, name, arguments: written } of calls) {
    block({ type: "tool_use", id, name, input: {} }, deltas("input_json_delta", "partial_json", written));
  }
  if (hang) return events;
  const delta = { stop_reason: cut ? "max_tokens" : calls.length ? "tool_use" : "end_turn" };
  return [
    ...events,
    { type: "message_delta", delta, usage: { output_tokens: usage.output } },
    { type: "message_stop" },
  ];
}
