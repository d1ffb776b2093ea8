//! Writes requests and reads events, one module a dialect.

pub(crate) mod chat;
pub(crate) mod messages;
pub(crate) mod responses;

use crate::{
    Dialect, Endpoint, Host, Learned, Prompt, Quirk,
    history::{Digest, History},
    protocol,
};
use serde_json::Value;

/// All that decides how one request is written.
pub(crate) struct Plan<'a> {
    pub endpoint: &'a Endpoint,
    pub learned: &'a Learned,
    pub prompt: &'a Prompt,
    pub host: Host,
    pub dialect: Dialect,
    /// The host's own web search is the only tool.
    pub searches: bool,
    /// The host has refused the opaque parts of earlier turns.
    pub strips_opaque: bool,
    /// The blocks of a turn that the host paused, to go on from.
    pub paused: &'a [Value],
}

pub(crate) struct Written {
    pub route: &'static str,
    pub body: Value,
    /// The digest that the reply's opaque parts will be bound to.
    pub prefix: String,
}

impl Plan<'_> {
    pub fn write(&self) -> Written {
        let mut system = self.prompt.system.clone();
        if self.uses_protocol() {
            system += &protocol::instructions(&self.prompt.tools);
        }
        let mut digest = Digest::of(&system);
        for tool in &self.prompt.tools {
            digest.add(&tool.name);
            digest.add(&tool.description);
            digest.add(&tool.schema.to_string());
        }
        let History { entries, digest, .. } = History::repair(self, digest);
        // Each body ends with its messages, so that the next request extends its bytes.
        let (route, body) = match self.dialect {
            Dialect::Chat => ("/chat/completions", chat::write(self, system, entries)),
            Dialect::Messages => ("/messages", messages::write(self, system, entries)),
            Dialect::Responses => ("/responses", responses::write(self, system, entries)),
        };
        Written { route, body, prefix: digest.name() }
    }

    pub fn has(&self, quirk: Quirk) -> bool {
        self.learned.has(quirk)
    }

    pub fn origin(&self) -> String {
        let mut digest = Digest::of(&self.endpoint.memory_key());
        digest.add(if self.dialect == self.endpoint.dialect { "" } else { "switched" });
        digest.name()
    }

    pub fn uses_protocol(&self) -> bool {
        !self.prompt.tools.is_empty() && self.learned.tools_in_prompt()
    }

    pub fn uses_native_tools(&self) -> bool {
        !self.prompt.tools.is_empty() && !self.learned.tools_in_prompt()
    }

    /// Some hosts refuse earlier calls in a request that offers no tools, such as one for a summary.
    pub fn calls_as_text(&self) -> bool {
        !self.uses_native_tools()
    }

    fn reply_schema(&self) -> Option<Value> {
        (self.uses_protocol() && !self.has(Quirk::NoSchema))
            .then(|| protocol::schema(&self.prompt.tools, self.prompt.not_now))
    }

    fn reasons(&self) -> bool {
        self.endpoint.reasoning && !self.searches && !self.has(Quirk::NoReasoning)
    }

    /// The output cap. Some servers count it against the window, of which a prompt takes up to 70 %.
    fn cap(&self) -> u32 {
        let wanted = if self.has(Quirk::SmallCap) { 4096 } else { 16_384 };
        let share = if matches!(self.host, Host::Ollama | Host::LmStudio | Host::LlamaCpp) { 2 } else { 4 };
        wanted.min(self.endpoint.window(self.learned) / share).max(256)
    }
}
