//! The settings' two questions to an endpoint: which models it has, and whether it works.

use crate::{
    Action, Endpoint, Exchange, Host, Incoming, Learned, ModelInfo, Prompt, Said, ToolSpec, Turn,
    complaint::Complaint,
    failure,
    json::{head, parse},
    lookup::Lookup,
    redact::conceal,
};
use alidade_message::{Error, Message, count, msg};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// Below this the agent has to leave tools and rules out of its prompt.
const ROOMY_WINDOW: u32 = 16_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ProbeKind {
    /// Lists the models and learns the window, with GETs only.
    Models,
    /// Also asks for one short completion with a tool. What had been learned is found out afresh.
    Connection,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
pub struct Report {
    pub models: Vec<ModelInfo>,
    /// For a connection test, one for each subject, in order.
    pub checks: Vec<Check>,
    /// Why there is no list, or why the connection test failed.
    pub error: Option<Error>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Check {
    pub subject: CheckSubject,
    pub state: CheckState,
    /// What was found and, unless it passed, the remedy.
    pub message: Message,
    pub server: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum CheckSubject {
    Reachable,
    Key,
    Model,
    Tools,
    Streaming,
    Window,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum CheckState {
    Passed,
    /// It works, with a drawback.
    Warning,
    Failed,
    Skipped,
}

pub struct Probe {
    endpoint: Endpoint,
    learned: Learned,
    kind: ProbeKind,
    lookup: Lookup,
    exchange: Option<Exchange>,
    is_over: bool,
}

impl Probe {
    pub fn start(endpoint: Endpoint, learned: Learned, kind: ProbeKind) -> (Probe, Vec<Action>) {
        let learned = if kind == ProbeKind::Connection { Learned::default() } else { learned };
        let lookup = Lookup::new(&endpoint, &learned, true);
        let mut probe = Probe { endpoint, learned, kind, lookup, exchange: None, is_over: false };
        let mut actions = Vec::new();
        match probe.endpoint.check() {
            Ok(()) => drop(probe.lookup.send(&probe.endpoint, &mut actions)),
            Err(error) => probe.report(Err(error), &mut actions),
        }
        (probe, actions)
    }

    pub fn step(&mut self, incoming: Incoming) -> Vec<Action> {
        let mut actions = Vec::new();
        if self.is_over {
            return actions;
        }
        let from_exchange = if let Some(exchange) = &mut self.exchange {
            exchange.step(incoming)
        } else if self.lookup.step(incoming, &self.endpoint, &mut self.learned, &mut actions) {
            return actions;
        } else if self.kind == ProbeKind::Models {
            let outcome = self.listing_error().map_or(Ok(Turn::default()), Err);
            self.report(outcome, &mut actions);
            return actions;
        } else {
            let learned = Learned { inspected: true, ..self.learned.clone() };
            let (mut exchange, first) = Exchange::start(self.endpoint.clone(), learned, test_prompt());
            exchange.forgo_retries();
            self.exchange = Some(exchange);
            first
        };
        for action in from_exchange {
            match action {
                Action::Learned(learned) => self.learned = learned,
                Action::Done(turn) => self.report(Ok(turn), &mut actions),
                Action::Failed(error) => self.report(Err(error), &mut actions),
                Action::Send(_) | Action::Wake { .. } | Action::Log(_) => actions.push(action),
                _ => {}
            }
        }
        actions
    }

    fn listing_error(&self) -> Option<Error> {
        let (status, body) = self.lookup.refusal.as_ref()?;
        let endpoint = &self.endpoint;
        let complaint = Complaint::from_body(status.unwrap_or(0), body);
        let error = match status {
            None => failure::unreachable(endpoint, endpoint.host(&self.learned)),
            Some(200..300) => failure::unreadable(),
            Some(404 | 405) => Error::new(
                "no_model_list",
                msg!("The endpoint gives no list of models. Check the base URL, or type the model's name."),
            ),
            Some(_) => {
                failure::of_account(&complaint, endpoint).unwrap_or_else(|| failure::of_request(&complaint, endpoint))
            }
        };
        Some(error.with_server(conceal(head(&complaint.words, 500), endpoint.key())))
    }

    fn report(&mut self, outcome: Result<Turn, Error>, actions: &mut Vec<Action>) {
        self.is_over = true;
        let mut checks = Vec::new();
        if self.kind == ProbeKind::Connection {
            self.learned.inspected = self.lookup.is_settled;
            checks = self.checks(&outcome);
        }
        if outcome.is_ok() {
            actions.push(Action::Learned(self.learned.clone()));
        }
        actions.push(Action::Probed(Report {
            models: std::mem::take(&mut self.lookup.models),
            checks,
            error: outcome.err(),
        }));
    }

    fn checks(&self, outcome: &Result<Turn, Error>) -> Vec<Check> {
        use {CheckState::*, CheckSubject::*};
        let host = self.endpoint.host(&self.learned);
        let with_hint = |message: Message| match host.hint().filter(|_| matches!(host, Host::Vllm | Host::LlamaCpp)) {
            Some(hint) => message.then(hint),
            None => message,
        };
        let failed = outcome.as_ref().err().map(|error| match &*error.kind {
            "unreachable" | "bad_address" | "unreadable_reply" => Reachable,
            "bad_key" | "no_credit" => Key,
            _ => Model,
        });
        let has_call = outcome.as_ref().is_ok_and(|turn| turn.calls.iter().any(|call| call.args().is_ok()));
        let window = self.endpoint.window(&self.learned);
        let tokens = || count(window as usize, "token", "tokens");
        let is_known = self.endpoint.known_window(&self.learned).is_some();
        let mut checks: Vec<Check> = Vec::new();
        for subject in [Reachable, Key, Model, Tools, Streaming, Window] {
            let is_after_failure = checks.iter().any(|check| check.state == Failed);
            let error = outcome.as_ref().err().filter(|_| failed == Some(subject));
            let (state, message) = match (subject, error) {
                (_, Some(error)) => (Failed, error.message.clone()),
                _ if is_after_failure => (Skipped, msg!("Not checked.")),
                (Reachable, _) if self.exchange.is_none() => (Skipped, msg!("Not checked.")),
                (Reachable, _) => (Passed, msg!("The endpoint answers.")),
                (Key, _) if self.endpoint.key().is_empty() => (Passed, msg!("No key is needed.")),
                (Key, _) => (Passed, msg!("The key is accepted.")),
                (Model, _) => (Passed, msg!("The model answers.")),
                (Tools, _) if !has_call => (
                    Warning,
                    msg!(
                        "The model did not call the test tool, so it may do little for you. Choose one that is trained to use tools."
                    ),
                ),
                (Tools, _) if self.learned.tools_in_prompt() => (
                    Warning,
                    with_hint(msg!(
                        "There are no native tool calls here, so tools are described in the prompt. A model with tool support does better."
                    )),
                ),
                (Tools, _) => (Passed, msg!("Tool calls work.")),
                (Streaming, _) if self.exchange.as_ref().is_some_and(Exchange::was_streamed) => {
                    (Passed, msg!("Replies stream."))
                }
                (Streaming, _) => (
                    Warning,
                    msg!(
                        "Replies do not stream, so each appears when it is complete. To change that, allow streaming at the host or its proxy."
                    ),
                ),
                (Window, _) if !is_known => (
                    Warning,
                    msg!(
                        "The endpoint does not tell its context window, so {tokens} are assumed. Enter the real size in the settings.",
                        tokens = tokens()
                    ),
                ),
                (Window, _) if window < ROOMY_WINDOW => (
                    Warning,
                    msg!(
                        "The context window is only {tokens}, so the agent has fewer tools. Load the model with 16,384 or more if it allows.",
                        tokens = tokens()
                    ),
                ),
                (Window, _) => (Passed, msg!("The context window is {tokens}.", tokens = tokens())),
            };
            checks.push(Check { subject, state, message, server: error.and_then(|error| error.server.clone()) });
        }
        checks
    }
}

fn test_prompt() -> Prompt {
    let schema = r#"{"type":"object","properties":{"word":{"type":"string"}},"required":["word"]}"#;
    Prompt {
        not_now: None,
        system: "This is a connection test.".into(),
        tools: vec![ToolSpec { name: "echo".into(), description: "Repeats a word.".into(), schema: parse(schema) }],
        messages: vec![Said::User { text: "Use the echo tool with the word \"ready\".".into(), images: Vec::new() }],
    }
}
