//! Reads one response body, streamed or whole, in any dialect.

use crate::{
    Call, Dialect, Usage,
    dialect::{chat, messages, responses},
    json::{Json, head, object, parse},
    sse::{Event, Events},
    think::Words,
};
use serde_json::Value;

/// More calls or blocks than this in one turn is a runaway.
pub(crate) const MAX_PARTS: usize = 1000;

#[derive(Default)]
pub(crate) struct Reply {
    pub words: Words,
    /// Each with the index that the stream gave it.
    pub calls: Vec<(Option<u32>, Call)>,
    /// Messages blocks, Responses items or Chat `reasoning_details`, each with its index.
    pub parts: Vec<(Option<u32>, Value)>,
    /// In the host's own word.
    pub finish: String,
    pub usage: Usage,
    /// Messages' running totals.
    pub counters: Value,
    pub refusal: String,
    /// An error that came after status 200.
    pub error: Option<Value>,
    /// Titles and addresses of the pages that a search cited.
    pub sources: Vec<(String, String)>,
    /// Bytes of content so far. Keep-alives add nothing.
    pub size: usize,
    /// Something in it belonged to the dialect.
    pub is_understood: bool,
    /// An event was not JSON, so content may be missing.
    pub is_garbled: bool,
    /// The closing event has come.
    pub is_closed: bool,
    pub is_llama_cpp: bool,
    /// A JSON value has been read, whether or not it belonged to the dialect.
    has_json: bool,
    framing: Framing,
}

#[derive(Default)]
enum Framing {
    #[default]
    Unknown,
    Stream(Events),
    Whole(Vec<u8>),
}

impl Reply {
    /// The first byte tells the framing, since hosts ignore `stream` and proxies change the content type.
    pub fn push(&mut self, dialect: Dialect, mut bytes: &[u8]) {
        if let Framing::Unknown = self.framing {
            bytes = bytes.trim_ascii_start();
            self.framing = match bytes.first() {
                None => return,
                Some(b'{' | b'[') => Framing::Whole(Vec::new()),
                Some(_) => Framing::Stream(Events::default()),
            };
        }
        match &mut self.framing {
            Framing::Whole(body) => body.extend_from_slice(bytes),
            Framing::Stream(events) => events.push(bytes).iter().for_each(|event| self.event(dialect, event)),
            Framing::Unknown => {}
        }
    }

    pub fn end(&mut self, dialect: Dialect) {
        if let Framing::Whole(body) = &self.framing {
            let body = parse(&String::from_utf8_lossy(body));
            self.read(dialect, if body.is_array() { body.at("0") } else { &body });
            self.is_closed |= self.is_understood;
        } else {
            // A last event may lack its blank line. If it is incomplete, the stream was cut, not garbled.
            let was_garbled = self.is_garbled;
            self.push(dialect, b"\n\n\n");
            self.is_garbled = was_garbled;
        }
        self.words.flush();
    }

    pub fn is_streamed(&self) -> bool {
        matches!(self.framing, Framing::Stream(_))
    }

    /// Whether `body` is something other than a reply in the dialect, or the start of one.
    pub fn is_foreign(&self, body: &str) -> bool {
        let start = head(body.trim_start(), 5);
        let is_stream =
            [":", "data:", "event"].iter().any(|field| field.starts_with(start) || start.starts_with(field));
        self.is_garbled || !self.is_understood && (self.has_json || !is_stream)
    }

    pub fn is_over(&self) -> bool {
        self.is_closed || self.is_garbled || self.error.is_some() || self.is_runaway()
    }

    pub fn is_runaway(&self) -> bool {
        self.calls.len().max(self.parts.len()).max(self.sources.len()) > MAX_PARTS
    }

    fn event(&mut self, dialect: Dialect, event: &Event) {
        let data = event.data.trim();
        if self.is_over() || matches!(&*event.name, "ping" | "keepalive") {
            return;
        }
        match parse(data) {
            Value::Null if event.name == "error" => self.error = Some(object! { "message": data }),
            value if event.name == "error" => self.error = Some(value),
            Value::Null if data == "[DONE]" => self.is_closed = true,
            Value::Null => self.is_garbled = true,
            value => self.read(dialect, &value),
        }
    }

    fn read(&mut self, dialect: Dialect, value: &Value) {
        self.has_json = true;
        if !value.at("error").is_null() || value.first_text("type object") == "error" {
            self.error = Some(value.clone());
            return;
        }
        match dialect {
            Dialect::Chat => chat::read(self, value),
            Dialect::Messages => messages::read(self, value),
            Dialect::Responses => responses::read(self, value),
        }
    }

    pub fn say(&mut self, text: &str) {
        self.size += text.len();
        self.words.push(text);
    }

    pub fn think(&mut self, reasoning: &str) {
        self.size += reasoning.len();
        self.words.reasoning.push_str(reasoning);
    }

    pub fn cite(&mut self, source: &Value) {
        let url = source.text("url");
        if !url.is_empty() && !self.is_runaway() && self.sources.iter().all(|known| known.1 != url) {
            self.sources.push((source.text("title").into(), url.into()));
        }
    }

    pub fn open_call(&mut self, index: Option<u32>, id: &str, name: &str, arguments: String) {
        self.size += name.len() + arguments.len();
        self.calls.push((index, Call { id: id.into(), name: name.into(), arguments, ..Call::default() }));
    }

    pub fn call(&mut self, index: Option<u32>) -> Option<&mut Call> {
        self.calls.iter_mut().rfind(|call| call.0 == index).map(|call| &mut call.1)
    }

    pub fn part(&mut self, index: Option<u32>) -> Option<&mut Value> {
        self.parts.iter_mut().rfind(|part| part.0 == index).map(|part| &mut part.1)
    }
}

/// Arguments as text. Some hosts send an object where the dialect has a string.
pub(crate) fn raw_arguments(arguments: &Value) -> String {
    match arguments {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}
