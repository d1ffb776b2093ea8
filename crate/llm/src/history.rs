//! Repairs a history into one that every host accepts. What a message becomes never depends on a later turn, so a
//! prompt that only grew gives a request that only grew.

use crate::{Call, Dialect, Host, Image, Quirk, Said, Turn, dialect::Plan, json::object, protocol};
use serde_json::Value;

pub(crate) enum Entry<'a> {
    User { text: String, images: &'a [Image] },
    Assistant(Spoken<'a>),
    Result { id: String, content: String, is_error: bool, images: &'a [Image] },
}

#[derive(Default)]
pub(crate) struct Spoken<'a> {
    pub text: String,
    pub reasoning: &'a str,
    pub calls: Vec<SentCall<'a>>,
    /// The opaque parts, if this model made them.
    pub parts: &'a [Value],
    /// Nothing before the turn has changed since it was made.
    pub same_prefix: bool,
}

pub(crate) struct SentCall<'a> {
    pub id: String,
    pub name: String,
    pub args: Value,
    pub signature: Option<&'a Value>,
}

/// FNV-1a, which unlike the standard hasher stays the same from one release to the next.
#[derive(Clone, Copy)]
pub(crate) struct Digest(u64);

impl Digest {
    pub fn of(text: &str) -> Self {
        let mut digest = Digest(0xcbf2_9ce4_8422_2325);
        digest.add(text);
        digest
    }

    #[inline(never)]
    pub fn add(&mut self, text: &str) {
        for byte in text.bytes().chain([0xff]) {
            self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        }
    }

    /// Nine letters and digits, which is also a call id that every host takes.
    pub fn name(self) -> String {
        (0..9).filter_map(|place| char::from_digit((self.0 / 36u64.pow(place) % 36) as u32, 36)).collect()
    }
}

pub(crate) struct History<'a> {
    pub entries: Vec<Entry<'a>>,
    /// Of the system prompt, the tools and all the entries.
    pub digest: Digest,
    plan: &'a Plan<'a>,
    ids: Vec<String>,
}

const NO_REPLY: &str = "(No reply.)";
const NO_RESULT: &str = "The call was stopped before it gave a result.";

impl<'a> History<'a> {
    pub fn repair(plan: &'a Plan<'a>, digest: Digest) -> Self {
        let mut history = History { entries: Vec::new(), digest, plan, ids: Vec::new() };
        let origin = plan.origin();
        for round in plan.prompt.messages.chunk_by(|_, next| !matches!(next, Said::Assistant(_))) {
            let mut rest: Vec<&Said> = round.iter().collect();
            if let Said::Assistant(turn) = &round[0] {
                history.begin();
                let ids = history.assistant(turn, &origin);
                for (call, id) in turn.calls.iter().zip(ids) {
                    let answers = |said: &&Said| matches!(said, Said::Result { call_id, .. } if *call_id == call.id);
                    match rest.iter().position(answers).map(|at| rest.remove(at)) {
                        Some(Said::Result { content, is_error, images, .. }) => {
                            history.result(call, id, content, *is_error, images)
                        }
                        _ => history.result(call, id, NO_RESULT, true, &[]),
                    }
                }
            }
            for said in rest {
                match said {
                    Said::User { text, images } => history.user(text, images),
                    Said::Result { content, images, .. } => {
                        history.user(&["Result of an earlier call: ", content].concat(), images)
                    }
                    Said::Assistant(_) => {}
                }
            }
        }
        // Hosts read a last assistant message as words to go on from, or refuse it.
        if matches!(history.entries.last(), None | Some(Entry::Assistant(_))) {
            history.user("Continue.", &[]);
        }
        history
    }

    /// Makes sure that a user message comes before an assistant's.
    fn begin(&mut self) {
        if matches!(self.entries.last(), None | Some(Entry::Assistant(_))) {
            self.user("Continue.", &[]);
        }
    }

    fn content(&mut self, text: &str, images: &'a [Image]) -> (String, &'a [Image]) {
        let content = if !images.is_empty() && self.plan.has(Quirk::NoImages) {
            ([text, "\n(A picture was left out, because this model cannot see pictures.)"].concat(), &[][..])
        } else {
            (if text.trim().is_empty() { "(No text.)" } else { text }.to_owned(), images)
        };
        self.digest.add(&content.0);
        content.1.iter().for_each(|image| self.digest.add(&image.base64));
        content
    }

    fn user(&mut self, text: &str, images: &'a [Image]) {
        if !text.trim().is_empty() || !images.is_empty() {
            let (text, images) = self.content(text, images);
            self.entries.push(Entry::User { text, images });
        }
    }

    fn result(&mut self, call: &Call, id: String, content: &str, is_error: bool, images: &'a [Image]) {
        if self.plan.calls_as_text() {
            return self.user(&protocol::result(&call.name, content, is_error), images);
        }
        self.digest.add(if is_error { "error" } else { "result" });
        let (content, images) = self.content(content, images);
        self.entries.push(Entry::Result { id, content, is_error, images });
    }

    /// Returns the ids that the calls are sent under.
    fn assistant(&mut self, turn: &'a Turn, origin: &str) -> Vec<String> {
        let opaque = turn.opaque.as_ref().filter(|opaque| opaque.origin == origin && !self.plan.strips_opaque);
        let mut spoken = Spoken {
            text: if turn.text.trim().is_empty() { String::new() } else { turn.text.clone() },
            reasoning: &turn.reasoning,
            calls: Vec::new(),
            parts: opaque.map_or(&[], |opaque| &opaque.parts),
            same_prefix: opaque.is_some_and(|opaque| opaque.prefix == self.digest.name()),
        };
        for call in &turn.calls {
            spoken.calls.push(SentCall {
                id: self.id(&call.id),
                name: plain_name(&call.name),
                // Hosts parse the arguments of earlier calls, and fail on broken ones.
                args: call.args().unwrap_or_else(|_| object! {}),
                signature: opaque.and(call.signature.as_ref()),
            });
            self.digest.add(&call.id);
            self.digest.add(&call.name);
            self.digest.add(&call.arguments);
        }
        self.digest.add(if spoken.same_prefix { "kept" } else { "stripped" });
        self.digest.add(&turn.text);
        let ids = spoken.calls.iter().map(|call| call.id.clone()).collect();
        if spoken.text.is_empty() && spoken.calls.is_empty() {
            (spoken.text, spoken.parts) = (NO_REPLY.into(), &[]);
        }
        if self.plan.uses_protocol() || (self.plan.calls_as_text() && !spoken.calls.is_empty()) {
            spoken = Spoken { text: protocol::write(&spoken), reasoning: spoken.reasoning, ..Spoken::default() };
        }
        self.entries.push(Entry::Assistant(spoken));
        ids
    }

    fn id(&mut self, given: &str) -> String {
        let fits = if self.plan.host == Host::Mistral || self.plan.has(Quirk::ShortIds) {
            given.len() == 9 && given.bytes().all(|byte| byte.is_ascii_alphanumeric())
        } else if self.plan.dialect == Dialect::Chat {
            (1..=40).contains(&given.len())
        } else {
            plain_name(given) == given
        };
        let id = unique_id(if fits { given } else { "" }, given, &self.ids);
        self.ids.push(id.clone());
        id
    }
}

/// `wanted` if it is neither empty nor taken, else an id made from `seed`.
pub(crate) fn unique_id(wanted: &str, seed: &str, taken: &[String]) -> String {
    let mut id = wanted.to_owned();
    let mut digest = Digest::of(seed);
    digest.add(&taken.len().to_string());
    while id.is_empty() || taken.contains(&id) {
        digest.add(seed);
        id = digest.name();
    }
    id
}

/// At most 64 letters, digits, `_` and `-`. A model may have invented any name.
fn plain_name(name: &str) -> String {
    let plain = |letter: char| if letter.is_ascii_alphanumeric() || letter == '-' { letter } else { '_' };
    if name.is_empty() { "unnamed".into() } else { name.chars().take(64).map(plain).collect() }
}
