//! Tool calls as JSON in the text, for a model or server without native ones.
//!
//! A reply is `{"tool": name, "arguments": {...}}` or `{"answer": text}`. Small models manage one flat object best.

use crate::{
    Call, ToolSpec,
    history::Spoken,
    json::{Json, head, object, parse},
    reply::raw_arguments,
    turn::cut_short,
};
use alidade_message::error;
use serde_json::Value;

/// What follows the system prompt.
pub(crate) fn instructions(tools: &[ToolSpec]) -> String {
    let mut text = String::from("\n\n# Tools\n");
    for tool in tools {
        text += &["\n", &tool.name, ": ", &tool.description, "\nArguments: ", &tool.schema.to_string(), "\n"].concat();
    }
    text + r#"
# How to reply

Reply with one JSON object and nothing else.
To use a tool: {"tool":"<name>","arguments":{<its arguments>}}
The next message then gives its result. Nothing is done unless you use a tool.
When the work is done, or needs no tool: {"answer":"<what you tell the user>"}"#
}

/// The schema of a reply, for servers that can hold a model to one.
pub(crate) fn schema(tools: &[ToolSpec], not_now: Option<&str>) -> Value {
    let exactly = |properties: Value, required: &[&str]| {
        object! { "type": "object", "properties": properties, "required": required, "additionalProperties": false }
    };
    let mut replies = Vec::new();
    for tool in tools.iter().filter(|tool| Some(&*tool.name) != not_now) {
        let properties = object! { "tool": object! { "enum": &[&*tool.name][..] }, "arguments": tool.schema.clone() };
        replies.push(exactly(properties, &["tool", "arguments"]));
    }
    replies.push(exactly(object! { "answer": object! { "type": "string" } }, &["answer"]));
    object! { "anyOf": replies }
}

/// An earlier turn, as the model would have written it.
pub(crate) fn write(spoken: &Spoken) -> String {
    if spoken.calls.is_empty() {
        return object! { "answer": &*spoken.text }.to_string();
    }
    let mut text = spoken.text.clone();
    for call in &spoken.calls {
        text += if text.is_empty() { "" } else { "\n" };
        text += &object! { "tool": &*call.name, "arguments": call.args.clone() }.to_string();
    }
    text
}

pub(crate) fn result(name: &str, content: &str, is_error: bool) -> String {
    [if is_error { "Error from " } else { "Result of " }, name, ":\n", content].concat()
}

/// What chat templates put around a call, which a server passes on as text when it cannot parse the call.
const MARKERS: [&str; 3] = ["<tool_call>", "[TOOL_REQUEST]", "[TOOL_CALLS]"];

pub(crate) fn has_stray_call(text: &str) -> bool {
    !text.contains("```") && text.lines().any(|line| MARKERS.iter().any(|marker| line.trim_start().starts_with(marker)))
}

/// The text and calls of a reply. It allows for prose, code fences, and the keys that models were trained on.
pub(crate) fn read(reply: &str, tools: &[ToolSpec]) -> (String, Vec<Call>) {
    let (mut calls, mut answer) = (Vec::new(), None);
    let mut prose_end = None;
    let mut from = 0;
    while let Some(start) = reply[from..].find('{').map(|at| at + from) {
        let rest = &reply[start..];
        let (length, is_closed) = object_length(rest).map_or((rest.len(), false), |length| (length, true));
        from = start + length;
        let value = parse(&rest[..length]);
        let listed = [value.items("calls"), value.items("tool_calls"), std::slice::from_ref(&value)];
        let before = calls.len();
        calls.extend(listed.into_iter().flatten().filter_map(|value| call(value, tools)));
        if value.is_null() {
            calls.extend(broken_call(&rest[..length], is_closed, tools));
        }
        if calls.len() > before {
            prose_end.get_or_insert(start);
        } else if calls.is_empty() && answer.is_none() {
            // An answer after a call is the model imagining the result.
            answer = match value.at("answer") {
                Value::Null => answer_start(rest).map(|at| unescape(&rest[at..]).0),
                answer => Some(raw_arguments(answer)),
            };
        }
    }
    let text = answer.unwrap_or_else(|| match prose_end {
        None => reply.into(),
        Some(end) => {
            let openers = ["[", "```json", "```"].iter().chain(&MARKERS);
            openers.fold(reply[..end].trim(), |prose, opener| prose.trim_end_matches(opener).trim_end()).into()
        }
    });
    (text, calls)
}

fn call(value: &Value, tools: &[ToolSpec]) -> Option<Call> {
    let value = value.get("function").filter(|function| function.is_object()).unwrap_or(value);
    let name = value.first_text("tool name");
    let arguments = ["arguments", "args", "parameters", "input"].iter().find_map(|key| value.get(key));
    // Data may have a `name` too, so that key counts only with arguments or a known tool.
    let is_call = !value.text("tool").is_empty() || value.get("arguments").is_some() || is_offered(name, tools);
    let arguments = arguments.map(raw_arguments).unwrap_or_else(|| {
        let mut beside = value.clone();
        beside.unset(if value.text("tool").is_empty() { "name" } else { "tool" });
        beside.to_string()
    });
    (is_call && !name.is_empty()).then(|| Call { name: name.into(), arguments, ..Call::default() })
}

fn is_offered(name: &str, tools: &[ToolSpec]) -> bool {
    tools.iter().any(|tool| tool.name == name)
}

/// A call that is not JSON still has to be answered, so that the model can send it again.
fn broken_call(text: &str, is_closed: bool, tools: &[ToolSpec]) -> Option<Call> {
    let mut words = text.split(|letter: char| "{}:,\"' \n\r\t".contains(letter)).filter(|word| !word.is_empty());
    let (key, name) = (words.next()?, head(words.next().unwrap_or("unnamed"), 64));
    let fault = match is_closed {
        true => error!("bad_arguments", "The call is not valid JSON, so it did not run. Send it again."),
        false => cut_short(),
    };
    let is_call = key == "tool" || (key == "name" && is_offered(name, tools));
    is_call.then(|| Call { name: name.into(), arguments: text.into(), fault: Some(fault), ..Call::default() })
}

/// The length of the braced text that `text` starts with.
fn object_length(text: &str) -> Option<usize> {
    let (mut depth, mut is_quoted, mut is_escaped) = (0, false, false);
    let closes = |byte| {
        match byte {
            _ if is_escaped => is_escaped = false,
            b'\\' => is_escaped = is_quoted,
            b'"' => is_quoted = !is_quoted,
            b'{' if !is_quoted => depth += 1,
            b'}' if !is_quoted => depth -= 1,
            _ => {}
        }
        depth == 0
    };
    text.bytes().position(closes).map(|at| at + 1)
}

/// Where the answer's characters begin, in a reply that starts as an answer.
fn answer_start(reply: &str) -> Option<usize> {
    let opening = ["{", "\"answer\"", ":", "\""];
    let rest = opening.iter().try_fold(reply, |rest, token| rest.trim_start().strip_prefix(token))?;
    Some(reply.len() - rest.len())
}

/// Decodes a JSON string's characters up to its closing quote or an incomplete escape. Also gives the bytes read.
fn unescape(escaped: &str) -> (String, usize) {
    let mut text = String::new();
    let mut rest = escaped;
    loop {
        let (plain, after) = rest.split_at(rest.find(['"', '\\']).unwrap_or(rest.len()));
        text.push_str(plain);
        rest = after;
        let decode =
            |length: usize| Some((parse(&["\"", after.get(..length)?, "\""].concat()).as_str()?.to_owned(), length));
        let Some((letter, length)) = [2, 6, 12].into_iter().find_map(decode) else {
            return (text, escaped.len() - rest.len());
        };
        text.push_str(&letter);
        rest = &rest[length..];
    }
}

/// The part of a growing reply that can be shown from byte `from` on, and where to go on from. Prose is shown as it
/// is, an answer without its JSON, and a call not at all.
pub(crate) fn visible(reply: &str, from: usize) -> (String, usize) {
    if let Some(start) = answer_start(reply) {
        let from = from.max(start);
        let (text, length) = unescape(&reply[from..]);
        return (text, from + length);
    }
    let end = reply[from..].find(['{', '`', '<', '[']).map_or(reply.len(), |at| from + at);
    if reply[..end].trim_start().is_empty() { (String::new(), from) } else { (reply[from..end].into(), end) }
}
