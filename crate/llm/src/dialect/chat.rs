//! OpenAI's Chat Completions, and the many hosts that nearly speak it.

use super::Plan;
use crate::{
    Host, Image, Quirk, Usage,
    history::{Entry, Spoken},
    json::{Json, mentions, object},
    reply::{Reply, raw_arguments},
};
use serde_json::Value;

pub(super) fn write(plan: &Plan, system: String, entries: Vec<Entry>) -> Value {
    let mut body = object! { "model": plan.endpoint.model() };
    if !plan.has(Quirk::NoStreaming) {
        body.set("stream", true.into());
        // Mistral reports usage unasked, and refuses a field that it does not know.
        if !plan.has(Quirk::NoStreamUsage) && plan.host != Host::Mistral {
            body.set("stream_options", object! { "include_usage": true });
        }
    }
    let has_new_name = matches!(plan.host, Host::OpenAi | Host::Azure | Host::Xai) != plan.has(Quirk::OtherCapName);
    body.set(if has_new_name { "max_completion_tokens" } else { "max_tokens" }, plan.cap().into());
    ask_for_reasoning(plan, &mut body);

    let mut tools = Vec::new();
    for tool in plan.prompt.tools.iter().filter(|_| plan.uses_native_tools()) {
        let function =
            object! { "name": &*tool.name, "description": &*tool.description, "parameters": tool.schema.clone() };
        tools.push(object! { "type": "function", "function": function });
    }
    if plan.searches {
        tools.push(object! { "type": "openrouter:web_search" });
    }
    if !tools.is_empty() {
        body.set("tools", tools.into());
    }
    if let Some(schema) = plan.reply_schema() {
        let format = object! { "name": "reply", "schema": schema };
        body.set("response_format", object! { "type": "json_schema", "json_schema": format });
    }

    let mut messages = Messages { list: Vec::new(), plan };
    if !system.is_empty() {
        let role = if plan.has(Quirk::NoSystem) { "user" } else { "system" };
        let mut content = Value::from(system);
        if plan.host == Host::OpenRouter && is_claude(plan) && !plan.has(Quirk::NoCache) {
            let cache = object! { "type": "ephemeral" };
            content = vec![object! { "type": "text", "text": content, "cache_control": cache.clone() }].into();
            // A mark on the last message would move with each request. This one covers the history and stays put.
            body.set("cache_control", cache);
        }
        messages.list.push(object! { "role": role, "content": content });
    }
    // A tool message is text only, so its pictures wait until after the last result.
    let mut pictures = Vec::new();
    for entry in entries {
        if !matches!(entry, Entry::Result { .. }) {
            messages.pictures(&mut pictures);
        }
        match entry {
            Entry::User { text, images } => messages.user(&text, images),
            Entry::Assistant(spoken) => messages.assistant(spoken),
            Entry::Result { id, content, images, .. } => {
                messages.list.push(object! { "role": "tool", "tool_call_id": id, "content": content });
                pictures.extend_from_slice(images);
            }
        }
    }
    messages.pictures(&mut pictures);
    body.set("messages", messages.list.into());
    body
}

fn is_claude(plan: &Plan) -> bool {
    mentions(plan.endpoint.model(), "claude|anthropic")
}

fn ask_for_reasoning(plan: &Plan, body: &mut Value) {
    let is_on = plan.reasons();
    let effort = match plan.host {
        _ if plan.has(Quirk::EffortNone) => "none",
        _ if plan.has(Quirk::NoReasoning) => return,
        Host::DeepSeek => return body.set("thinking", object! { "type": if is_on { "enabled" } else { "disabled" } }),
        Host::Vllm | Host::LlamaCpp => {
            body.set("chat_template_kwargs", object! { "enable_thinking": is_on });
            if is_on { "medium" } else { return }
        }
        Host::Ollama if !is_on => "none",
        _ if !is_on => return,
        Host::OpenRouter => return body.set("reasoning", object! { "effort": "medium" }),
        Host::Mistral | Host::Xai => "high",
        _ => "medium",
    };
    body.set("reasoning_effort", effort.into());
}

struct Messages<'a> {
    list: Vec<Value>,
    plan: &'a Plan<'a>,
}

impl Messages<'_> {
    fn pictures(&mut self, pictures: &mut Vec<Image>) {
        if !pictures.is_empty() {
            self.user("The pictures from the results above:", &std::mem::take(pictures));
        }
    }

    fn user(&mut self, text: &str, images: &[Image]) {
        let plan = self.plan;
        let alternates = plan.host == Host::Mistral || plan.has(Quirk::Alternate) || plan.has(Quirk::NoSystem);
        let mut content = Value::from("");
        match self.list.last().map(|last| last.text("role")) {
            Some("tool") if alternates => self.assistant(Spoken { text: "Noted.".into(), ..Spoken::default() }),
            Some("user") if alternates || plan.uses_protocol() => {
                content = self.list.pop().unwrap_or_default().unset("content")
            }
            _ => {}
        }
        let part = |text: &str| object! { "type": "text", "text": text };
        let mut parts = content.items("").to_vec();
        let earlier = content.text("");
        let text = [earlier, if earlier.is_empty() { "" } else { "\n\n" }, text].concat();
        let content = if parts.is_empty() && images.is_empty() {
            Value::from(text)
        } else {
            parts.push(part(&text));
            for image in images {
                parts.push(object! { "type": "image_url", "image_url": object! { "url": image.data_url() } });
            }
            parts.into()
        };
        self.list.push(object! { "role": "user", "content": content });
    }

    fn assistant(&mut self, spoken: Spoken) {
        let plan = self.plan;
        let content = if spoken.text.is_empty() { Value::Null } else { spoken.text.into() };
        let mut message = object! { "role": "assistant", "content": content };
        let is_deepseek =
            plan.host == Host::DeepSeek || (plan.host == Host::Other && plan.endpoint.model().starts_with("deepseek"));
        if is_deepseek != plan.has(Quirk::OtherReasoningEcho) {
            message.set("reasoning_content", spoken.reasoning.into());
        }
        // Only Claude binds its reasoning to the prefix. Gemini needs its own back whatever has changed.
        let is_bound = is_claude(plan) || spoken.parts.iter().any(|part| part.text("format").starts_with("anthropic"));
        if !spoken.parts.is_empty() && (spoken.same_prefix || !is_bound) {
            message.set("reasoning_details", spoken.parts.into());
        }
        let mut calls = Vec::new();
        for call in spoken.calls {
            let function = object! { "name": call.name, "arguments": call.args.to_string() };
            let mut sent = object! { "id": call.id, "type": "function", "function": function };
            if let Some(signature) = call.signature {
                sent.set("extra_content", signature.clone());
            } else if calls.is_empty() && (plan.host == Host::Gemini || plan.endpoint.model().starts_with("gemini")) {
                // Google's published stand-in for a call that another model made.
                let stand_in = object! { "thought_signature": "skip_thought_signature_validator" };
                sent.set("extra_content", object! { "google": stand_in });
            }
            calls.push(sent);
        }
        if !calls.is_empty() {
            message.set("tool_calls", calls.into());
        }
        self.list.push(message);
    }
}

/// Reads a chunk, or a whole completion.
pub(crate) fn read(reply: &mut Reply, chunk: &Value) {
    reply.is_understood |= chunk.at("choices").is_array();
    reply.is_llama_cpp |= chunk.count("timings.prompt_n").is_some();
    for usage in ["x_groq.usage", "choices.0.usage", "usage"].map(|path| chunk.at(path)) {
        if let Some(input) = usage.count("prompt_tokens") {
            let cached = usage.count("prompt_tokens_details.cached_tokens").or(usage.count("prompt_cache_hit_tokens"));
            // xAI counts reasoning only in the total.
            let rest = usage.count("total_tokens").unwrap_or(0).saturating_sub(input);
            let output = usage.count("completion_tokens").unwrap_or(0).max(rest);
            reply.usage = Usage { input, cached: cached.unwrap_or(0), output };
        }
    }
    let choice = chunk.at("choices.0");
    if choice.at("error").is_object() {
        reply.error = Some(choice.clone());
    }
    if !choice.text("finish_reason").is_empty() {
        reply.finish = choice.text("finish_reason").into();
    }
    let is_whole = choice.at("delta").is_null();
    let delta = choice.at(if is_whole { "message" } else { "delta" });

    let reasoning = delta.first_text("reasoning_content reasoning");
    reply.think(reasoning);
    for detail in delta.items("reasoning_details") {
        if reasoning.is_empty() {
            reply.think(detail.first_text("text summary"));
        }
        read_detail(reply, detail);
    }
    reply.say(delta.text("content"));
    for part in delta.items("content") {
        reply.think(part.text("thinking"));
        part.items("thinking").iter().for_each(|thought| reply.think(thought.text("text")));
        reply.say(part.text("text"));
    }
    reply.refusal.push_str(delta.text("refusal"));
    delta.items("annotations").iter().for_each(|annotation| reply.cite(annotation.at("url_citation")));
    for call in delta.items("tool_calls") {
        read_call(reply, call, is_whole);
    }
    if delta.at("function_call").is_object() {
        read_call(reply, &object! { "function": delta.at("function_call").clone() }, is_whole);
    }
}

/// Joins the fragments of one of OpenRouter's `reasoning_details` into the block that the model wrote.
fn read_detail(reply: &mut Reply, detail: &Value) {
    let index = detail.count("index");
    let continues = |(at, last): &&mut (Option<u32>, Value)| {
        let is_sealed = !last.first_text("signature data").is_empty() && !detail.first_text("text data").is_empty();
        *at == index && last.at("type") == detail.at("type") && !is_sealed
    };
    let Some((_, last)) = reply.parts.last_mut().filter(continues) else {
        return reply.parts.push((index, detail.clone()));
    };
    for (key, value) in detail.as_object().into_iter().flatten() {
        match &**key {
            "text" | "summary" => last.append(key, value.text("")),
            _ if value.is_null() || value == "" => {}
            _ => last.set(key, value.clone()),
        }
    }
}

fn read_call(reply: &mut Reply, delta: &Value, is_whole: bool) {
    let (index, id, name) = (delta.count("index"), delta.text("id"), delta.text("function.name"));
    let arguments = raw_arguments(delta.at("function.arguments"));
    let known = reply.calls.iter().rposition(|(at, call)| {
        let same_index = index.is_none() || *at == index;
        // Some hosts give every call the same id, or none: a name with a fresh object is then the only sign.
        let starts_anew = !name.is_empty()
            && !call.name.is_empty()
            && (name != call.name || arguments.starts_with('{') && crate::json::parse(&call.arguments).is_object());
        let same_call = match id {
            "" => same_index,
            _ if call.id == id => same_index || name.is_empty(),
            _ => same_index && (name.is_empty() || call.name.is_empty()),
        };
        same_call && !starts_anew && !is_whole
    });
    if known.is_none() {
        if id.is_empty() && name.is_empty() && arguments.is_empty() || reply.is_runaway() {
            return;
        }
        reply.open_call(index, id, name, String::new());
    }
    reply.size += arguments.len();
    let at = known.unwrap_or(reply.calls.len() - 1);
    let call = &mut reply.calls[at].1;
    for (field, value) in [(&mut call.id, id), (&mut call.name, name)] {
        if field.is_empty() {
            field.push_str(value);
        }
    }
    call.arguments.push_str(&arguments);
    if delta.at("extra_content").is_object() {
        call.signature = Some(delta.at("extra_content").clone());
    }
}
