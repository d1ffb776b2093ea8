//! OpenAI's Responses, used without state: nothing is stored there, and encrypted reasoning is sent back.

use super::Plan;
use crate::{
    Image, Quirk, Usage,
    history::{Entry, SentCall, Spoken},
    json::{Json, object},
    reply::{Reply, raw_arguments},
};
use serde_json::Value;

pub(super) fn write(plan: &Plan, system: String, entries: Vec<Entry>) -> Value {
    let mut body = object! { "model": plan.endpoint.model(), "store": false, "max_output_tokens": plan.cap() };
    if !plan.has(Quirk::NoStreaming) {
        body.set("stream", true.into());
    }
    // The newest models reason whatever the switch says.
    if !plan.has(Quirk::NoEncryptedReasoning) && !plan.searches {
        body.set("include", ["reasoning.encrypted_content"][..].into());
    }
    if plan.reasons() {
        let mut reasoning = object! { "effort": "medium" };
        if !plan.has(Quirk::NoReasoningSummary) {
            reasoning.set("summary", "auto".into());
        }
        body.set("reasoning", reasoning);
    }
    let mut tools = Vec::new();
    for tool in plan.prompt.tools.iter().filter(|_| plan.uses_native_tools()) {
        // Here strict is the default, and it would make every optional argument required.
        tools.push(object! {
            "type": "function",
            "name": &*tool.name,
            "description": &*tool.description,
            "parameters": tool.schema.clone(),
            "strict": false,
        });
    }
    if plan.searches {
        tools.push(object! { "type": "web_search" });
    }
    if !tools.is_empty() {
        body.set("tools", tools.into());
    }
    if let Some(schema) = plan.reply_schema() {
        let format = object! { "type": "json_schema", "name": "reply", "schema": schema, "strict": false };
        body.set("text", object! { "format": format });
    }
    if !system.is_empty() {
        body.set("instructions", system.into());
    }
    let mut input = Vec::new();
    for entry in entries {
        match entry {
            Entry::User { text, images } => input.push(object! { "role": "user", "content": content(text, images) }),
            Entry::Assistant(spoken) => assistant(spoken, &mut input),
            Entry::Result { id, content: text, images, .. } => {
                input.push(object! { "type": "function_call_output", "call_id": id, "output": content(text, images) })
            }
        }
    }
    body.set("input", input.into());
    body
}

fn content(text: String, images: &[Image]) -> Value {
    if images.is_empty() {
        return text.into();
    }
    let mut parts = vec![object! { "type": "input_text", "text": text }];
    for image in images {
        parts.push(object! { "type": "input_image", "image_url": image.data_url(), "detail": "auto" });
    }
    parts.into()
}

fn assistant(spoken: Spoken, input: &mut Vec<Value>) {
    let fill = |mut item: Value, call: SentCall| {
        item.set("call_id", call.id.into());
        item.set("name", call.name.into());
        item.set("arguments", call.args.to_string().into());
        item
    };
    let mut calls = spoken.calls.into_iter();
    // Reasoning is refused without the item that followed it.
    let end = spoken.parts.iter().rposition(|part| part.text("type") != "reasoning").map_or(0, |last| last + 1);
    for part in &spoken.parts[..end] {
        match part.text("type") {
            "function_call" => input.extend(calls.next().map(|call| fill(part.clone(), call))),
            _ => input.push(part.clone()),
        }
    }
    if end == 0 && !spoken.text.is_empty() {
        input.push(object! { "role": "assistant", "content": spoken.text });
    }
    input.extend(calls.map(|call| fill(object! { "type": "function_call" }, call)));
}

/// Reads an event, or a whole response.
pub(crate) fn read(reply: &mut Reply, event: &Value) {
    let (index, delta) = (event.count("output_index"), event.text("delta"));
    let kind = event.text("type").strip_prefix("response.");
    reply.is_understood |= kind.is_some();
    match kind {
        Some("output_item.added") => open_item(reply, index, event.at("item")),
        Some("output_item.done") => close_item(reply, index, event.at("item")),
        Some("output_text.delta") => {
            reply.say(delta);
            note_streamed(reply, index);
        }
        Some("reasoning_summary_text.delta" | "reasoning_text.delta") => {
            reply.think(delta);
            note_streamed(reply, index);
        }
        Some("reasoning_summary_part.added") if !reply.words.reasoning.is_empty() => reply.think("\n\n"),
        Some("function_call_arguments.delta") => {
            reply.size += delta.len();
            if let Some(call) = reply.call(index) {
                call.arguments.push_str(delta);
            }
        }
        Some("completed" | "incomplete" | "failed") => close(reply, event.at("response")),
        None if event.at("output").is_array() => close(reply, event),
        _ => {}
    }
}

/// Marks an open item whose words have been read from deltas, so that they are not read again when it closes.
const STREAMED: &str = "streamed";

fn note_streamed(reply: &mut Reply, index: Option<u32>) {
    if reply.part(index).is_none() {
        reply.parts.push((index, object! {}));
    }
    if let Some(item) = reply.part(index) {
        item.set(STREAMED, true.into());
    }
}

fn open_item(reply: &mut Reply, index: Option<u32>, item: &Value) {
    if item.text("type") == "function_call" {
        reply.open_call(index, item.text("call_id"), item.text("name"), raw_arguments(item.at("arguments")));
    }
    reply.parts.push((index, item.clone()));
}

fn close_item(reply: &mut Reply, index: Option<u32>, item: &Value) {
    if reply.part(index).is_none() {
        open_item(reply, index, item);
    }
    let was_streamed = reply.part(index).is_some_and(|open| std::mem::replace(open, item.clone()).at(STREAMED) == true);
    if let Some(call) = reply.call(index).filter(|_| !item.text("arguments").is_empty()) {
        call.arguments = item.text("arguments").into();
    }
    for part in item.items("summary").iter().chain(item.items("content")) {
        match part.text("type") {
            "refusal" => reply.refusal.push_str(part.text("refusal")),
            _ if was_streamed => {}
            "output_text" => reply.say(part.text("text")),
            _ => reply.think(part.text("text")),
        }
        part.items("annotations").iter().for_each(|annotation| reply.cite(annotation));
    }
}

fn close(reply: &mut Reply, response: &Value) {
    // Some servers give an item only here.
    for (index, item) in (0..).zip(response.items("output")) {
        let is_known = reply.parts.len() > index as usize;
        if !is_known && !reply.is_runaway() {
            close_item(reply, Some(index), item);
        }
    }
    if response.text("status") == "failed" {
        reply.error = Some(object! { "error": response.at("error").clone() });
    }
    let [input, cached, output] = ["input_tokens", "input_tokens_details.cached_tokens", "output_tokens"]
        .map(|path| response.at("usage").count(path).unwrap_or(0));
    reply.usage = Usage { input, cached, output };
    reply.finish = response.first_text("incomplete_details.reason status").into();
    (reply.is_understood, reply.is_closed) = (true, true);
}

/// A finished item as it must be sent back. A call leaves its place and id, since the turn holds the rest.
pub(crate) fn keep(mut item: Value) -> Option<Value> {
    let is_open = item.unset(STREAMED) == true;
    match item.text("type") {
        "function_call" => {
            for key in ["call_id", "name", "arguments", "status"] {
                item.unset(key);
            }
            Some(item)
        }
        "reasoning" if item.text("encrypted_content").is_empty() => None,
        _ => (!is_open).then_some(item),
    }
}
