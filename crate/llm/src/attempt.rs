//! One completion request in flight: what it sent, what has come back, and what has been shown of that.

use crate::{
    Action, Call, Dialect, Endpoint, Finish, LogEntry, Opaque, Said, Turn,
    dialect::{Plan, Written, messages, responses},
    history::unique_id,
    json::{Json, head, parse},
    protocol,
    redact::conceal,
    reply::{Reply, raw_arguments},
    turn::cut_short,
};
use alidade_message::error;
use serde_json::Value;

/// How much of a body is kept for the log and for reading an error.
const KEPT_BYTES: usize = 128 << 10;
/// What a picture costs, roughly, at most hosts.
const IMAGE_TOKENS: usize = 1000;

#[derive(Default)]
pub(crate) struct Attempt {
    pub sent: Value,
    pub status: Option<u16>,
    pub retry_after_ms: Option<u32>,
    pub reply: Reply,
    pub received: usize,
    /// The prompt's tokens, by its bytes.
    pub estimate: u32,
    pub dialect: Dialect,
    url: String,
    request: String,
    prefix: String,
    response: Vec<u8>,
    uses_protocol: bool,
    /// How far the reply's text has been read for showing.
    cursor: usize,
    shown_text: String,
    shown_reasoning: usize,
}

impl Attempt {
    pub fn new(plan: &Plan) -> Self {
        let Written { route, body, prefix } = plan.write();
        let request = body.to_string();
        Attempt {
            estimate: estimate(&body),
            url: plan.endpoint.address().url(route),
            request,
            sent: body,
            prefix,
            dialect: plan.dialect,
            uses_protocol: plan.uses_protocol(),
            ..Attempt::default()
        }
    }

    pub fn send(&self, endpoint: &Endpoint) -> Action {
        Action::Send(endpoint.request(self.url.clone(), Some(self.request.clone())))
    }

    pub fn is_accepted(&self) -> bool {
        matches!(self.status, Some(200..300))
    }

    pub fn receive(&mut self, bytes: &[u8]) {
        self.received += bytes.len();
        self.response.extend_from_slice(bytes);
        if self.response.len() > 2 * KEPT_BYTES {
            let gap = KEPT_BYTES / 2..self.response.len() - KEPT_BYTES / 2;
            self.response.splice(gap, *b"\n[...]\n");
        }
        if self.is_accepted() {
            self.reply.push(self.dialect, bytes);
        }
    }

    pub fn response(&self) -> String {
        String::from_utf8_lossy(&self.response).into()
    }

    pub fn log(&self, endpoint: &Endpoint) -> Action {
        let tidy = |text: &str| {
            let text = conceal(text, endpoint.key());
            if text.len() <= KEPT_BYTES {
                return text;
            }
            let tail = &text[head(&text, text.len() - KEPT_BYTES / 2).len()..];
            [head(&text, KEPT_BYTES / 2), "\n[...]\n", tail].concat()
        };
        let mut sent = self.sent.clone();
        drop_pictures(&mut sent);
        let (url, request, response) = (tidy(&self.url), tidy(&sent.to_string()), tidy(&self.response()));
        Action::Log(LogEntry { url, status: self.status, request, response })
    }

    /// Gives out the words that have come since the last time.
    pub fn show(&mut self, actions: &mut Vec<Action>) {
        if std::mem::take(&mut self.reply.words.revised) {
            self.retract(actions);
        }
        let words = &self.reply.words;
        if words.reasoning.len() > self.shown_reasoning {
            actions.push(Action::Reasoning(words.reasoning[self.shown_reasoning..].into()));
            self.shown_reasoning = words.reasoning.len();
        }
        let (text, cursor) = match self.uses_protocol {
            true => protocol::visible(&words.text, self.cursor),
            false => (words.text[self.cursor..].into(), words.text.len()),
        };
        self.cursor = cursor;
        if !text.is_empty() {
            self.shown_text.push_str(&text);
            actions.push(Action::Text(text));
        }
    }

    pub fn retract(&mut self, actions: &mut Vec<Action>) {
        if !self.shown_text.is_empty() || self.shown_reasoning > 0 {
            actions.push(Action::Restart);
        }
        (self.cursor, self.shown_reasoning) = (0, 0);
        self.shown_text.clear();
    }

    /// Makes what has been shown equal to the finished turn.
    pub fn show_finished(&mut self, turn: &Turn, actions: &mut Vec<Action>) {
        if !turn.text.starts_with(&self.shown_text) {
            self.retract(actions);
        }
        let unshown = |all: &str, shown: usize| all.get(shown..).filter(|rest| !rest.is_empty()).map(String::from);
        actions.extend(unshown(&turn.reasoning, self.shown_reasoning).map(Action::Reasoning));
        actions.extend(unshown(&turn.text, self.shown_text.len()).map(Action::Text));
    }

    /// Groq checks arguments itself and fails the request. The model has to hear of that as a failed call.
    pub fn reject_call(&mut self, generation: &str, cause: &str) {
        let value = parse(generation);
        let name = Some(value.text("name")).filter(|name| !name.is_empty()).unwrap_or("unnamed");
        let fault = error!(
            "bad_arguments",
            "The call did not run, because the server found it invalid: {cause}",
            cause = cause
        );
        let arguments = if value.is_object() { raw_arguments(value.at("arguments")) } else { generation.into() };
        self.reply.calls.push((None, Call { name: name.into(), arguments, fault: Some(fault), ..Call::default() }));
    }

    /// The parts that the host may want back.
    pub fn take_parts(&mut self) -> Vec<Value> {
        let keep = match self.dialect {
            Dialect::Chat => Some,
            Dialect::Messages => messages::keep,
            Dialect::Responses => responses::keep,
        };
        std::mem::take(&mut self.reply.parts).into_iter().filter_map(|part| keep(part.1)).collect()
    }

    pub fn turn(&mut self, plan: &Plan) -> Turn {
        let mut parts = self.take_parts();
        let reply = &mut self.reply;
        let mut text = std::mem::take(&mut reply.words.text);
        let mut calls: Vec<Call> = std::mem::take(&mut reply.calls).into_iter().map(|call| call.1).collect();
        if calls.is_empty() && (self.uses_protocol || plan.uses_native_tools() && protocol::has_stray_call(&text)) {
            (text, calls) = protocol::read(&text, &plan.prompt.tools);
            parts.clear();
        }

        let is_cut = matches!(
            &*reply.finish,
            "length" | "model_length" | "max_tokens" | "max_output_tokens" | "model_context_window_exceeded"
        );
        // No arguments at all would otherwise pass for `{}`.
        if let Some(last) = calls.last_mut().filter(|last| is_cut && !parse(&last.arguments).is_object()) {
            last.fault = Some(cut_short());
        }
        let mut ids = Vec::new();
        for said in &plan.prompt.messages {
            if let Said::Assistant(turn) = said {
                ids.extend(turn.calls.iter().map(|call| call.id.clone()));
            }
        }
        for call in &mut calls {
            call.id = unique_id(&call.id, &self.prefix, &ids);
            ids.push(call.id.clone());
        }

        let is_opaque = |part: &Value| match self.dialect {
            Dialect::Chat => plan.host == crate::Host::OpenRouter || !part.first_text("signature data").is_empty(),
            Dialect::Messages => !matches!(part.text("type"), "text" | "tool_use"),
            Dialect::Responses => part.text("type") == "reasoning" || !part.text("phase").is_empty(),
        };
        if !parts.iter().any(is_opaque) {
            parts.clear();
        }
        let is_signed = !parts.is_empty() || calls.iter().any(|call| call.signature.is_some());
        let mut usage = reply.usage;
        if usage.input == 0 {
            usage.input = self.estimate;
        }
        if usage.output == 0 {
            usage.output = reply.size.div_ceil(4) as u32;
        }
        usage.cached = usage.cached.min(usage.input);
        Turn {
            text,
            reasoning: std::mem::take(&mut reply.words.reasoning),
            finish: match (is_cut, calls.is_empty()) {
                (true, _) => Finish::Length,
                (false, true) => Finish::Stop,
                (false, false) => Finish::Calls,
            },
            calls,
            usage,
            opaque: is_signed.then(|| Opaque { origin: plan.origin(), prefix: self.prefix.clone(), parts }),
        }
    }
}

/// Four bytes a token, apart from pictures and the schema of the reply, which is no part of the prompt.
fn estimate(body: &Value) -> u32 {
    let mut body = body.clone();
    body.unset("response_format");
    body.unset("text");
    let pictures = drop_pictures(&mut body);
    (body.to_string().len().div_ceil(4) + pictures * IMAGE_TOKENS) as u32
}

/// Replaces each picture's bytes with a note, and counts them.
fn drop_pictures(value: &mut Value) -> usize {
    if value.text("type") == "base64" || value.text("").starts_with("data:image/") {
        *value = "[picture]".into();
        return 1;
    }
    match value {
        Value::Array(items) => items.iter_mut().map(drop_pictures).sum(),
        Value::Object(fields) => fields.values_mut().map(drop_pictures).sum(),
        _ => 0,
    }
}
