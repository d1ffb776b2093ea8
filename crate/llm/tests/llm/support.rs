//! Plays the host of an exchange or a probe.

use alidade_llm::*;
use alidade_message::Error;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

pub const FIXTURES: [(Dialect, &str); 3] = [
    (Dialect::Chat, include_str!("../fixtures/chat.sse")),
    (Dialect::Messages, include_str!("../fixtures/messages.sse")),
    (Dialect::Responses, include_str!("../fixtures/responses.sse")),
];
pub const KEY: &str = "f3a9c1d7e5b24680aceb13579bdf0246";

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() }
}

pub fn endpoint(dialect: Dialect, base_url: &str) -> Endpoint {
    Endpoint { dialect, base_url: base_url.into(), model: "m".into(), api_key: Some(KEY.into()), ..Endpoint::default() }
}

pub fn local(dialect: Dialect) -> Endpoint {
    endpoint(dialect, "http://127.0.0.1:9/v1")
}

pub fn inspected(quirks: &[Quirk]) -> Learned {
    Learned { quirks: quirks.into(), inspected: true, ..Learned::default() }
}

pub fn user(text: &str) -> Said {
    Said::User { text: text.into(), images: vec![] }
}

pub fn result(id: &str, images: Vec<Image>) -> Said {
    Said::Result { call_id: id.into(), content: "queued".into(), is_error: false, images }
}

pub fn picture() -> Vec<Image> {
    vec![Image { media_type: "image/png".into(), base64: "UElDVFVSRQ==".into() }]
}

pub fn prompt(messages: Vec<Said>) -> Prompt {
    let schema = json!({ "type": "object", "properties": { "layer": { "type": "string" } } });
    let tools = vec![ToolSpec { name: "buffer".into(), description: "Buffers a layer.".into(), schema }];
    Prompt { system: "Be brief.".into(), tools, messages, not_now: None }
}

pub fn stream(events: &[Value]) -> String {
    events.iter().map(|event| format!("data: {event}\n\n")).collect()
}

/// A Chat stream of these deltas.
pub fn deltas(deltas: &[Value], finish: &str) -> String {
    let mut events: Vec<Value> = deltas.iter().map(|delta| json!({ "choices": [{ "delta": delta }] })).collect();
    events.push(json!({ "choices": [{ "delta": {}, "finish_reason": finish }] }));
    stream(&events) + "data: [DONE]\n\n"
}

pub fn says(text: &str) -> String {
    deltas(&[json!({ "content": text })], "stop")
}

pub fn complaint(message: &str) -> String {
    json!({ "error": { "message": message } }).to_string()
}

pub struct Run {
    step: Box<dyn FnMut(Incoming) -> Vec<Action>>,
    pub requests: Vec<HttpRequest>,
    pub text: String,
    pub reasoning: String,
    pub timers: Vec<u32>,
    pub retries: Vec<(u32, Error)>,
    pub learned: Option<Learned>,
    pub log: Vec<LogEntry>,
    pub outcome: Option<Result<Turn, Error>>,
    pub report: Option<Report>,
}

impl Run {
    pub fn new(endpoint: Endpoint, learned: Learned, prompt: Prompt) -> Run {
        Run::of(Exchange::start(endpoint, learned, prompt))
    }

    pub fn plain(dialect: Dialect) -> Run {
        Run::new(local(dialect), inspected(&[]), prompt(vec![user("Go.")]))
    }

    pub fn of((mut exchange, actions): (Exchange, Vec<Action>)) -> Run {
        Run::hosting(Box::new(move |incoming| exchange.step(incoming)), actions)
    }

    pub fn probe(endpoint: Endpoint, kind: ProbeKind) -> Run {
        let (mut probe, actions) = Probe::start(endpoint, Learned::default(), kind);
        Run::hosting(Box::new(move |incoming| probe.step(incoming)), actions)
    }

    fn hosting(step: Box<dyn FnMut(Incoming) -> Vec<Action>>, actions: Vec<Action>) -> Run {
        let mut run = Run {
            step,
            requests: vec![],
            text: String::new(),
            reasoning: String::new(),
            timers: vec![],
            retries: vec![],
            learned: None,
            log: vec![],
            outcome: None,
            report: None,
        };
        run.perform(actions);
        run
    }

    fn perform(&mut self, actions: Vec<Action>) {
        for action in actions {
            assert!(self.outcome.is_none() && self.report.is_none(), "{action:?} came after the end");
            match action {
                Action::Send(request) => self.requests.push(request),
                Action::Wake { after_ms } => self.timers.push(after_ms),
                Action::Text(text) => self.text += &text,
                Action::Reasoning(text) => self.reasoning += &text,
                Action::Restart => (self.text, self.reasoning) = Default::default(),
                Action::Retrying { after_ms, cause, .. } => self.retries.push((after_ms, cause)),
                Action::Learned(learned) => self.learned = Some(learned),
                Action::Log(entry) => self.log.push(entry),
                Action::Done(turn) => {
                    assert_eq!((&self.text, &self.reasoning), (&turn.text, &turn.reasoning));
                    self.outcome = Some(Ok(turn));
                }
                Action::Failed(error) => self.outcome = Some(Err(error)),
                Action::Probed(report) => self.report = Some(report),
            }
        }
    }

    pub fn feed(&mut self, incoming: Incoming) -> &mut Run {
        let actions = (self.step)(incoming);
        self.perform(actions);
        self
    }

    pub fn open(&mut self, status: u16, body: &str) -> &mut Run {
        self.feed(Incoming::Head { status, headers: vec![] }).feed(Incoming::Bytes(body.into()))
    }

    pub fn reply(&mut self, status: u16, body: &str) -> &mut Run {
        self.reply_in_pieces(status, &[body.as_bytes()])
    }

    /// Like a real host, it drops the rest of a response once another request has been sent.
    pub fn reply_in_pieces(&mut self, status: u16, pieces: &[&[u8]]) -> &mut Run {
        let sent = self.requests.len();
        self.feed(Incoming::Head { status, headers: vec![] });
        for incoming in pieces.iter().map(|piece| Incoming::Bytes(piece.to_vec())).chain([Incoming::End]) {
            if self.requests.len() == sent {
                self.feed(incoming);
            }
        }
        self
    }

    pub fn last(&self) -> &HttpRequest {
        self.requests.last().unwrap()
    }

    pub fn raw(&self) -> String {
        self.last().body.clone().unwrap()
    }

    pub fn body(&self) -> Value {
        serde_json::from_str(&self.raw()).unwrap()
    }

    pub fn turn(&self) -> Turn {
        self.outcome.clone().expect("not over").unwrap()
    }

    pub fn error(&self) -> Error {
        self.outcome.clone().expect("not over").unwrap_err()
    }

    pub fn quirks(&self) -> Vec<Quirk> {
        self.learned.clone().unwrap_or_default().quirks
    }
}
