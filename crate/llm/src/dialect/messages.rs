//! Anthropic's Messages.

use super::Plan;
use crate::{
    Image, Quirk, Usage,
    history::{Entry, SentCall, Spoken},
    json::{Json, object, parse},
    reply::Reply,
};
use serde_json::Value;

pub(super) fn write(plan: &Plan, system: String, entries: Vec<Entry>) -> Value {
    let mut messages: Vec<Value> = Vec::new();
    // Whether the tool loop now open began with thinking.
    let mut loop_thinks = None;
    for entry in entries {
        let (role, blocks) = match entry {
            Entry::User { text, images } => ("user", content(text, images)),
            Entry::Result { id, content: text, is_error, images } => {
                let content = if images.is_empty() { Value::from(text) } else { content(text, images).into() };
                let mut block = object! { "type": "tool_result", "tool_use_id": id, "content": content };
                if is_error {
                    block.set("is_error", true.into());
                }
                ("user", vec![block])
            }
            Entry::Assistant(spoken) => {
                let has_calls = !spoken.calls.is_empty();
                let blocks = assistant(spoken);
                let thinks = blocks.first().is_some_and(|block| block.text("type").ends_with("thinking"));
                loop_thinks = has_calls.then(|| loop_thinks.unwrap_or(thinks));
                ("assistant", blocks)
            }
        };
        match messages.last_mut().filter(|last| last.text("role") == role).and_then(|last| last.get_mut("content")) {
            Some(Value::Array(earlier)) => earlier.extend(blocks),
            _ => messages.push(object! { "role": role, "content": blocks }),
        }
    }
    if !plan.paused.is_empty() {
        messages.push(object! { "role": "assistant", "content": plan.paused });
    }

    let mut body = object! { "model": plan.endpoint.model(), "max_tokens": plan.cap() };
    if !plan.has(Quirk::NoStreaming) {
        body.set("stream", true.into());
    }
    if plan.reasons() && !plan.strips_opaque {
        if !plan.has(Quirk::ThinkingBudget) {
            body.set("thinking", object! { "type": "adaptive", "display": "summarized" });
        } else if loop_thinks != Some(false) && plan.cap() >= 2048 {
            // With a budget, a tool loop whose thinking is gone must end without any.
            body.set("thinking", object! { "type": "enabled", "budget_tokens": plan.cap() / 2 });
        }
    }
    // At the top level the mark follows the last block by itself, so no earlier byte changes.
    if !plan.has(Quirk::NoCache) && !plan.searches {
        body.set("cache_control", object! { "type": "ephemeral" });
    }
    let mut tools = Vec::new();
    for tool in plan.prompt.tools.iter().filter(|_| plan.uses_native_tools()) {
        let schema = tool.schema.clone();
        tools.push(object! { "name": &*tool.name, "description": &*tool.description, "input_schema": schema });
    }
    if plan.searches {
        tools.push(object! { "type": "web_search_20250305", "name": "web_search", "max_uses": 3 });
    }
    if !tools.is_empty() {
        body.set("tools", tools.into());
    }
    if !system.is_empty() {
        body.set("system", system.into());
    }
    body.set("messages", messages.into());
    body
}

fn content(text: String, images: &[Image]) -> Vec<Value> {
    let mut blocks = vec![object! { "type": "text", "text": text }];
    for image in images {
        let source = object! { "type": "base64", "media_type": &*image.media_type, "data": &*image.base64 };
        blocks.push(object! { "type": "image", "source": source });
    }
    blocks
}

fn assistant(spoken: Spoken) -> Vec<Value> {
    let tool_use =
        |call: SentCall| object! { "type": "tool_use", "id": call.id, "name": call.name, "input": call.args };
    let mut calls = spoken.calls.into_iter().map(tool_use);
    let mut blocks = Vec::new();
    if spoken.same_prefix && !spoken.parts.is_empty() {
        for part in spoken.parts {
            blocks.extend(if part.text("type") == "tool_use" { calls.next() } else { Some(part.clone()) });
        }
    } else if !spoken.text.is_empty() {
        blocks = content(spoken.text, &[]);
    }
    blocks.extend(calls);
    blocks
}

/// Reads an event, or a whole message.
pub(crate) fn read(reply: &mut Reply, event: &Value) {
    let index = event.count("index");
    match event.text("type") {
        "message_start" => read_message(reply, event.at("message")),
        "content_block_start" => open_block(reply, index, event.at("content_block")),
        "content_block_delta" => read_delta(reply, index, event.at("delta")),
        "message_delta" => {
            reply.finish = event.text("delta.stop_reason").into();
            reply.refusal.push_str(event.text("delta.stop_details.explanation"));
            count(reply, event.at("usage"));
        }
        "message_stop" => reply.is_closed = true,
        _ if event.at("content").is_array() => read_message(reply, event),
        _ => return,
    }
    reply.is_understood = true;
}

fn read_message(reply: &mut Reply, message: &Value) {
    for (index, block) in (0..).zip(message.items("content")) {
        open_block(reply, Some(index), block);
    }
    reply.finish = message.text("stop_reason").into();
    count(reply, message.at("usage"));
}

/// The counters are running totals, and an event may repeat only some of them.
fn count(reply: &mut Reply, usage: &Value) {
    if reply.counters.is_null() {
        reply.counters = object! {};
    }
    let names = ["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens", "output_tokens"];
    let [fresh, written, cached, output] = names.map(|name| {
        let total = usage.count(name).or(reply.counters.count(name)).unwrap_or(0);
        reply.counters.set(name, total.into());
        total
    });
    reply.usage = Usage { input: fresh.saturating_add(written).saturating_add(cached), cached, output };
}

fn open_block(reply: &mut Reply, index: Option<u32>, block: &Value) {
    match block.text("type") {
        "text" => reply.say(block.text("text")),
        "thinking" => reply.think(block.text("thinking")),
        "tool_use" => {
            let input = block.at("input").as_object().filter(|input| !input.is_empty());
            let arguments = input.map_or(String::new(), |_| block.at("input").to_string());
            reply.open_call(index, block.text("id"), block.text("name"), arguments);
        }
        "web_search_tool_result" => block.items("content").iter().for_each(|found| reply.cite(found)),
        _ => {}
    }
    reply.parts.push((index, block.clone()));
}

fn read_delta(reply: &mut Reply, index: Option<u32>, delta: &Value) {
    let field = match delta.text("type") {
        "text_delta" => "text",
        "thinking_delta" => "thinking",
        "signature_delta" => "signature",
        "input_json_delta" => "partial_json",
        "citations_delta" => {
            reply.cite(delta.at("citation"));
            if let Some(block) = reply.part(index) {
                let mut citations = block.unset("citations").as_array_mut().map(std::mem::take).unwrap_or_default();
                citations.push(delta.at("citation").clone());
                block.set("citations", citations.into());
            }
            return;
        }
        _ => return,
    };
    let more = delta.text(field);
    match field {
        "text" => reply.say(more),
        "thinking" => reply.think(more),
        _ => reply.size += more.len(),
    }
    if let Some(call) = reply.call(index).filter(|_| field == "partial_json") {
        call.arguments.push_str(more);
    } else if let Some(block) = reply.part(index) {
        block.append(field, more);
    }
}

/// A finished block as it must be sent back. A call leaves only its place, since the turn holds the rest.
pub(crate) fn keep(mut block: Value) -> Option<Value> {
    let input = parse(block.unset("partial_json").text(""));
    if input.is_object() {
        block.set("input", input);
    }
    match block.text("type") {
        "tool_use" => Some(object! { "type": "tool_use" }),
        "text" if block.text("text").trim().is_empty() => None,
        "thinking" if block.text("signature").is_empty() => None,
        _ => Some(block),
    }
}
