//! One model turn, with every retry and fallback inside.

use crate::{
    Action, Dialect, Endpoint, Host, Incoming, Learned, Prompt, Quirk, Said, Turn,
    attempt::Attempt,
    complaint::Complaint,
    dialect::Plan,
    failure,
    json::{Json, head},
    lookup::Lookup,
    redact::conceal,
    schema,
};
use alidade_message::{Error, error, msg};
use serde_json::Value;

/// A slow local model may read a long prompt for minutes.
const FIRST_WORD_MINUTES: u32 = 10;
const NEXT_WORD_MINUTES: u32 = 3;
/// For what follows the finish reason, and for the body of an error.
const CLOSING_MS: u32 = 10_000;
const MAX_CONTENT: usize = 1 << 20;
const MAX_RECEIVED: usize = 32 << 20;
const RETRIES: u32 = 3;
const MAX_RETRY_AFTER_MS: u32 = 60_000;
const MAX_PAUSES: u32 = 4;

/// Dropping it is Stop.
pub struct Exchange {
    setting: Setting,
    /// What the host has stored. `setting.learned` also holds changes that are still on trial.
    stored: Learned,
    phase: Phase,
    attempt: Attempt,
    actions: Vec<Action>,
    retries: u32,
    pauses: u32,
    /// The turn so far and the pages that it found, if the host has paused it.
    earlier: (Turn, Vec<(String, String)>),
    /// The complaint that named the Responses API.
    responses_advice: Option<String>,
    must_inspect: bool,
}

struct Setting {
    endpoint: Endpoint,
    learned: Learned,
    prompt: Prompt,
    searches: bool,
    strips_opaque: bool,
    paused: Vec<Value>,
}

enum Phase {
    Inspecting(Lookup),
    Asking,
    BackingOff,
    Over,
}

impl Setting {
    fn plan(&self) -> Plan<'_> {
        let Setting { endpoint, learned, prompt, searches, strips_opaque, paused } = self;
        let host = endpoint.host(learned);
        let switches = learned.has(Quirk::Responses) || (*searches && host == Host::OpenAi);
        let dialect = if switches { Dialect::Responses } else { endpoint.dialect };
        Plan { endpoint, learned, prompt, host, dialect, searches: *searches, strips_opaque: *strips_opaque, paused }
    }
}

impl Exchange {
    pub fn start(endpoint: Endpoint, learned: Learned, prompt: Prompt) -> (Exchange, Vec<Action>) {
        Exchange::begin(endpoint, learned, prompt, false)
    }

    /// Runs the host's own web search, if it has one, in a request that holds only the query. The turn's text gives
    /// the findings and their addresses. If it fails, the caller should try its next way to search.
    pub fn search(endpoint: Endpoint, learned: Learned, query: &str) -> Option<(Exchange, Vec<Action>)> {
        let can_search = matches!(
            (endpoint.host(&learned), endpoint.dialect),
            (Host::Anthropic, Dialect::Messages) | (Host::OpenRouter, Dialect::Chat) | (Host::OpenAi, _)
        );
        let prompt = Prompt {
            not_now: None,
            system: "Search the web for the user's query. Report briefly what you find, with each source's address."
                .into(),
            tools: Vec::new(),
            messages: vec![Said::User { text: query.into(), images: Vec::new() }],
        };
        can_search.then(|| Exchange::begin(endpoint, learned, prompt, true))
    }

    fn begin(endpoint: Endpoint, learned: Learned, mut prompt: Prompt, searches: bool) -> (Exchange, Vec<Action>) {
        for tool in &mut prompt.tools {
            tool.schema = schema::flatten(&tool.schema);
        }
        let must_inspect = !learned.inspected && !searches;
        let mut exchange = Exchange {
            stored: learned.clone(),
            setting: Setting { endpoint, learned, prompt, searches, strips_opaque: false, paused: Vec::new() },
            phase: Phase::Asking,
            attempt: Attempt::default(),
            actions: Vec::new(),
            retries: 0,
            pauses: 0,
            earlier: Default::default(),
            responses_advice: None,
            must_inspect,
        };
        match exchange.setting.endpoint.check() {
            Ok(()) => exchange.inspect_and_ask(),
            Err(error) => exchange.fail(error),
        }
        let actions = std::mem::take(&mut exchange.actions);
        (exchange, actions)
    }

    pub fn step(&mut self, incoming: Incoming) -> Vec<Action> {
        match &mut self.phase {
            Phase::Inspecting(lookup) => {
                let Setting { endpoint, learned, .. } = &mut self.setting;
                let dropped_tools = learned.has(Quirk::DropsTools);
                if !lookup.step(incoming, endpoint, learned, &mut self.actions) {
                    // The server's own word needs no trial, and the caller may want to ask a simpler question.
                    if learned.has(Quirk::DropsTools) != dropped_tools {
                        self.stored.set(Quirk::DropsTools, !dropped_tools);
                        self.actions.push(Action::Learned(self.stored.clone()));
                    }
                    learned.inspected = lookup.is_settled;
                    self.must_inspect = lookup.was_early;
                    self.store_window();
                    self.ask();
                }
            }
            Phase::Asking => self.receive(incoming),
            Phase::BackingOff if incoming == Incoming::Timer => self.inspect_and_ask(),
            Phase::BackingOff | Phase::Over => {}
        }
        std::mem::take(&mut self.actions)
    }

    /// The log entry of the request in flight, for a caller that is about to stop it.
    pub fn unfinished_log(&self) -> Option<Action> {
        matches!(self.phase, Phase::Asking).then(|| self.attempt.log(&self.setting.endpoint))
    }

    pub(crate) fn was_streamed(&self) -> bool {
        self.attempt.reply.is_streamed()
    }

    /// Makes the first failure final.
    pub(crate) fn forgo_retries(&mut self) {
        self.retries = RETRIES;
    }

    fn inspect_and_ask(&mut self) {
        let Setting { endpoint, learned, .. } = &self.setting;
        let mut lookup = Lookup::new(endpoint, learned, false);
        if self.must_inspect && lookup.send(endpoint, &mut self.actions) {
            self.phase = Phase::Inspecting(lookup);
        } else {
            self.ask();
        }
    }

    fn ask(&mut self) {
        self.attempt.retract(&mut self.actions);
        let plan = self.setting.plan();
        self.attempt = Attempt::new(&plan);
        // Ollama would drop the oldest messages without a word.
        let window = plan.endpoint.known_window(plan.learned).filter(|_| plan.host == Host::Ollama);
        if window.is_some_and(|window| self.attempt.estimate > window) {
            return self.fail(failure::overflow().then(msg!("For Ollama, raise OLLAMA_CONTEXT_LENGTH.")));
        }
        self.phase = Phase::Asking;
        self.actions.push(self.attempt.send(plan.endpoint));
        self.wake(FIRST_WORD_MINUTES * 60_000);
    }

    fn wake(&mut self, after_ms: u32) {
        self.actions.push(Action::Wake { after_ms });
    }

    fn receive(&mut self, incoming: Incoming) {
        let attempt = &mut self.attempt;
        match incoming {
            Incoming::Head { status, headers } => {
                let header = |name: &str| {
                    let (_, value) = headers.iter().find(|header| header.0.eq_ignore_ascii_case(name))?;
                    crate::json::parse(value).as_f64()
                };
                let after_ms = header("retry-after-ms").or(header("retry-after").map(|seconds| seconds * 1000.0));
                attempt.status = Some(status);
                if !attempt.is_accepted() {
                    attempt.retry_after_ms = after_ms.map(|after_ms| after_ms as u32);
                    self.wake(CLOSING_MS);
                }
            }
            Incoming::Bytes(bytes) => {
                let (size, was_finished) = (attempt.reply.size, !attempt.reply.finish.is_empty());
                attempt.receive(&bytes);
                attempt.show(&mut self.actions);
                let reply = &attempt.reply;
                if reply.is_over() || reply.size > MAX_CONTENT || attempt.received > MAX_RECEIVED {
                    self.conclude(Incoming::End);
                } else if !was_finished && !reply.finish.is_empty() {
                    self.wake(CLOSING_MS);
                } else if reply.size > size {
                    // Keep-alives do not count, or a stream of them would never end.
                    self.wake(NEXT_WORD_MINUTES * 60_000);
                }
            }
            ending => self.conclude(ending),
        }
    }

    fn conclude(&mut self, ending: Incoming) {
        let (attempt, endpoint) = (&mut self.attempt, &self.setting.endpoint);
        attempt.reply.end(attempt.dialect);
        self.actions.push(attempt.log(endpoint));
        let reply = &attempt.reply;
        if let Some(status) = attempt.status.filter(|_| !attempt.is_accepted()) {
            let complaint = Complaint::from_body(status, &attempt.response());
            return self.answer(complaint);
        }
        if let Some(error) = &reply.error {
            let complaint = Complaint::in_stream(error);
            return self.answer(complaint);
        }
        if reply.is_runaway() || reply.size > MAX_CONTENT || attempt.received > MAX_RECEIVED {
            return self.fail(error!(
                "endless_reply",
                "The model's reply went on past the size limit. Try again, or try another model."
            ));
        }
        let is_complete = reply.is_understood && (reply.is_closed || !reply.finish.is_empty());
        match ending {
            _ if is_complete && !reply.is_garbled => self.finish(),
            Incoming::Timer => {
                let minutes = if reply.size == 0 { FIRST_WORD_MINUTES } else { NEXT_WORD_MINUTES };
                self.fail(error!(
                    "timeout",
                    "The model sent nothing for {minutes} minutes. Try again, or try a faster model.",
                    minutes = minutes
                ));
            }
            Incoming::Unreachable(cause) if attempt.status.is_none() => {
                let error = failure::unreachable(endpoint, endpoint.host(&self.setting.learned));
                self.retry(self.quoting(error, &cause));
            }
            Incoming::Unreachable(cause) => self.retry(self.quoting(failure::cut(), &cause)),
            _ if reply.is_foreign(&attempt.response()) => {
                let response = attempt.response();
                self.fail(self.quoting(failure::unreadable(), head(&response, 500)));
            }
            _ => self.retry(failure::cut()),
        }
    }

    /// Answers a complaint with a changed request, a later one, or failure.
    fn answer(&mut self, complaint: Complaint) {
        if complaint.says("tool_use_failed") && !self.setting.prompt.tools.is_empty() {
            let cause = conceal(&complaint.words, self.setting.endpoint.key());
            self.attempt.reject_call(complaint.error.text("failed_generation"), &cause);
            return self.finish();
        }
        // The prompt fits, but not beside the output cap, which a known window makes smaller.
        let learned = &mut self.setting.learned;
        if complaint.says("tokens' is too large") && complaint.window().is_some() && learned.window.is_none() {
            learned.window = complaint.window();
            return self.ask();
        }
        let error = match failure::of_account(&complaint, &self.setting.endpoint) {
            Some(error) => error,
            None if self.adapt(&complaint) => return self.ask(),
            None => failure::of_request(&complaint, &self.setting.endpoint),
        };
        if error.kind == "context_overflow" {
            self.setting.learned.window = complaint.window().or(self.setting.learned.window);
            self.store_window();
        }
        // If the advised API is not there, the complaint that gave the advice is the one to show.
        let words = self.responses_advice.as_ref().filter(|_| error.kind == "bad_address").unwrap_or(&complaint.words);
        let error = self.quoting(error, words);
        if failure::can_retry(&error) { self.retry(error) } else { self.fail(error) }
    }

    /// Changes the request to meet a complaint. No change is made twice, so this ends.
    fn adapt(&mut self, complaint: &Complaint) -> bool {
        let setting = &mut self.setting;
        if complaint.is_about_opaque_parts() {
            return !std::mem::replace(&mut setting.strips_opaque, true);
        }
        if complaint.says("v1/responses|responses api") && self.attempt.dialect == Dialect::Chat {
            self.responses_advice = Some(complaint.words.clone());
        }
        let Some(quirk) = complaint.remedy(&setting.plan(), &self.attempt.sent, self.responses_advice.is_some()) else {
            return false;
        };
        if matches!(quirk, Quirk::NoReasoning | Quirk::Responses) {
            setting.learned.set(Quirk::EffortNone, false);
        }
        setting.learned.set(quirk, true);
        true
    }

    fn finish(&mut self) {
        let reply = &self.attempt.reply;
        match &*reply.finish {
            reason if matches!(reason, "content_filter" | "refusal") || !reply.refusal.is_empty() => {
                let words = if reply.refusal.is_empty() { reason } else { &reply.refusal };
                return self.fail(self.quoting(failure::refused(), words));
            }
            reason @ ("error" | "insufficient_system_resource" | "network_error") => {
                return self.retry(self.quoting(failure::overloaded(&self.setting.endpoint), reason));
            }
            reason @ ("model_context_window_exceeded" | "model_length") if reply.size == 0 => {
                return self.fail(self.quoting(failure::overflow(), reason));
            }
            _ if self.tools_were_dropped() => {
                self.setting.learned.set(Quirk::DropsTools, true);
                return self.ask();
            }
            _ => {}
        }
        let is_paused = reply.finish == "pause_turn" && self.pauses < MAX_PAUSES;
        let search_error =
            reply.parts.iter().map(|part| part.1.text("content.error_code")).find(|code| !code.is_empty());
        let search_error = search_error.map(String::from);
        if is_paused {
            let blocks = self.attempt.take_parts();
            self.setting.paused.extend(blocks);
        }
        let mut turn = self.attempt.turn(&self.setting.plan());
        let (earlier, sources) = &mut self.earlier;
        sources.append(&mut self.attempt.reply.sources);
        turn.text.insert_str(0, &earlier.text);
        turn.usage.input = turn.usage.input.saturating_add(earlier.usage.input);
        turn.usage.cached = turn.usage.cached.saturating_add(earlier.usage.cached);
        turn.usage.output = turn.usage.output.saturating_add(earlier.usage.output);
        if is_paused {
            (*earlier, self.pauses) = (turn, self.pauses + 1);
            return self.ask();
        }
        if self.setting.searches {
            if let Some(code) = search_error.filter(|_| sources.is_empty()) {
                return self.fail(
                    error!("search_failed", "The model's host could not search the web. Try again later.")
                        .with_server(code),
                );
            }
            for (number, (title, url)) in sources.iter().enumerate() {
                turn.text += &[if number == 0 { "\n\nSources:" } else { "" }, "\n- ", title, " ", url].concat();
            }
        } else if self.setting.learned != self.stored {
            self.actions.push(Action::Learned(self.setting.learned.clone()));
        }
        self.attempt.show_finished(&turn, &mut self.actions);
        self.actions.push(Action::Done(turn));
        self.phase = Phase::Over;
    }

    /// For a llama.cpp server whose `/props` is out of reach: it counted too few tokens to have read the tools.
    fn tools_were_dropped(&self) -> bool {
        let Attempt { reply, sent, estimate, .. } = &self.attempt;
        if !reply.is_llama_cpp || !reply.calls.is_empty() || !self.setting.plan().uses_native_tools() {
            return false;
        }
        let tools = (sent.at("tools").to_string().len() / 4) as u32;
        let rest = estimate.saturating_sub(tools);
        // Where the tools are a small part of the prompt, the estimate's error would hide them.
        tools >= rest / 2 && (1..rest + tools / 4).contains(&reply.usage.input)
    }

    fn retry(&mut self, cause: Error) {
        let after_ms = self.attempt.retry_after_ms.unwrap_or(1000 << self.retries);
        if after_ms > MAX_RETRY_AFTER_MS {
            let minutes = after_ms.div_ceil(60_000);
            return self.fail(cause.then(msg!("It asks for a wait of {minutes} minutes.", minutes = minutes)));
        }
        if self.retries == RETRIES {
            return self.fail(cause);
        }
        self.retries += 1;
        self.phase = Phase::BackingOff;
        self.attempt.retract(&mut self.actions);
        self.actions.push(Action::Retrying { after_ms, attempt: self.retries, cause });
        self.wake(after_ms);
    }

    /// The window is a fact whether or not the turn works, and a caller that compacts needs it at once.
    fn store_window(&mut self) {
        if self.stored.window != self.setting.learned.window {
            self.stored.window = self.setting.learned.window;
            self.actions.push(Action::Learned(self.stored.clone()));
        }
    }

    fn quoting(&self, error: Error, words: &str) -> Error {
        if words.is_empty() { error } else { error.with_server(conceal(words, self.setting.endpoint.key())) }
    }

    fn fail(&mut self, error: Error) {
        self.actions.push(Action::Failed(error));
        self.phase = Phase::Over;
    }
}
