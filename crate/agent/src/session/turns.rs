//! One exchange with the model.

use super::compaction::Compaction;
use super::{Purpose, Session, Work};
use crate::Ticket;
use crate::batch::Step;
use crate::conversation::Entry;
use crate::link::Link;
use crate::prompt::{self, Size};
use crate::protocol::{Activity, Event, Item, Tokens};
use alidade_llm::{Action, Endpoint, Exchange, Finish, Incoming, LogEntry, Prompt, Said, Turn, Usage};
use alidade_message::{Result, msg};

pub struct Talk {
    exchange: Exchange,
    link: Link,
    memory_key: String,
    topic: Topic,
    /// What has been streamed, to be kept if the turn is cut short.
    text: String,
    reasoning: String,
    retrying: Option<Activity>,
    /// When the request in flight went.
    sent_at: f64,
    /// Whether the last input brought nothing but text.
    streaming: bool,
}

pub enum Topic {
    Turn,
    Summary(Compaction),
    /// The provider's own web search, for an approved call.
    Search(Box<Step>),
}

impl Talk {
    pub fn is_streaming(&self) -> bool {
        self.streaming
    }

    pub fn activity(&self) -> Activity {
        self.retrying.clone().unwrap_or_else(|| match &self.topic {
            Topic::Turn => Activity::Thinking,
            Topic::Summary(_) => Activity::Compacting,
            Topic::Search(step) => Activity::Working { label: step.call.summary.clone(), progress: None },
        })
    }
}

impl Session {
    pub(super) fn ask_model(&mut self) -> Result<()> {
        let endpoint = self.endpoint()?;
        self.keep_values_out_of_window();
        if !self.conversation.window().any(|(_, entry, _)| entry.briefs) {
            let brief = format!("{}\n\nThe request in hand: {}", self.take_context(None), self.run.request.clone());
            self.append(Entry { briefs: true, ..Entry::telling(brief) });
        } else if !self.news.is_empty() {
            let context = self.take_context(None);
            self.append(Entry::telling(context));
        }
        let offer = self.offer();
        let (system, tools) = (offer.system(), offer.tools(&self.conversation.skills()));
        let tool_bytes = tools.iter().map(|tool| tool.description.len() + tool.schema.to_string().len() + 60);
        self.prefix_tokens = prompt::tokens_of_bytes(system.len() + tool_bytes.sum::<usize>());
        if let Some(compaction) = self.compaction_if_full() {
            return self.compact(compaction);
        }
        let messages = self.conversation.window().map(|(_, _, said)| said.clone()).collect();
        // Left to itself, a very small model goes on loading skills.
        let has_just_loaded =
            self.conversation.window().next_back().is_some_and(|(_, entry, _)| !entry.skills.is_empty());
        let not_now = (has_just_loaded && self.offer().size == Size::Guided).then_some("load_skill");
        self.start_talk(endpoint, Prompt { system, tools, messages, not_now }, Topic::Turn);
        Ok(())
    }

    pub(super) fn start_talk(&mut self, endpoint: Endpoint, prompt: Prompt, topic: Topic) {
        let learned = self.learned_of(&endpoint);
        self.talk(endpoint.memory_key(), Exchange::start(endpoint, learned, prompt), topic);
    }

    pub(super) fn talk(&mut self, memory_key: String, (exchange, actions): (Exchange, Vec<Action>), topic: Topic) {
        let (link, text, reasoning) = (Link::default(), String::new(), String::new());
        let talk = Talk {
            exchange,
            link,
            memory_key,
            topic,
            text,
            reasoning,
            retrying: None,
            sent_at: self.now,
            streaming: false,
        };
        self.act(Box::new(talk), actions);
    }

    pub(super) fn on_wire(&mut self, ticket: Ticket, incoming: Incoming) {
        match self.work.take_if(|work| matches!(work, Work::Turn(talk) if talk.link.owns(ticket))) {
            Some(Work::Turn(mut talk)) => {
                let was_retrying = matches!(incoming, Incoming::Head { .. }) && talk.retrying.take().is_some();
                let actions = talk.exchange.step(incoming);
                let is_text =
                    |action: &Action| matches!(action, Action::Text(_) | Action::Reasoning(_) | Action::Wake { .. });
                talk.streaming = !was_retrying && actions.iter().all(is_text);
                self.act(talk, actions);
            }
            _ => self.on_probe_wire(ticket, incoming),
        }
    }

    fn act(&mut self, mut talk: Box<Talk>, actions: Vec<Action>) {
        let (size, mut end) = (self.offer().size, None);
        for action in &actions {
            if let Action::Learned(learned) = action {
                self.learned.insert(talk.memory_key.clone(), learned.clone());
            }
        }
        // The host has only now told what its model can take, and the prompt that is about to go is the wrong one for it.
        let sends = actions.iter().any(|action| matches!(action, Action::Send(_)));
        if sends && size != self.offer().size && matches!(talk.topic, Topic::Turn) {
            return self.cut_short(*talk);
        }
        for action in talk.link.perform(actions, &mut self.outbox) {
            match action {
                Action::Text(text) => self.stream(&mut talk, text, String::new()),
                Action::Reasoning(reasoning) => self.stream(&mut talk, String::new(), reasoning),
                Action::Restart => self.void_stream(&mut talk),
                Action::Retrying { after_ms, attempt, cause } => {
                    self.record("error", cause.to_string(), cause.server.as_deref().unwrap_or_default());
                    talk.retrying = Some(Activity::Retrying { cause, attempt, after_ms });
                }
                Action::Log(entry) => self.record_wire(entry, talk.sent_at),
                Action::Done(turn) => end = Some(Ok(turn)),
                Action::Failed(error) => end = Some(Err(error)),
                Action::Send(_) | Action::Wake { .. } | Action::Learned(_) | Action::Probed(_) => {}
            }
        }
        if sends {
            talk.sent_at = self.now;
        }
        match end {
            None => self.work = Some(Work::Turn(talk)),
            Some(result) => self.end_talk(*talk, result),
        }
    }

    fn record_wire(&mut self, entry: LogEntry, sent_at: f64) {
        self.log.record(sent_at, "request", self.redact(&entry.url), &self.redact(&entry.request));
        self.record("response", entry.status.map_or("none".into(), |status| status.to_string()), &entry.response);
    }

    fn stream(&mut self, talk: &mut Talk, text: String, reasoning: String) {
        if matches!(talk.topic, Topic::Turn) {
            talk.text += &text;
            talk.reasoning += &reasoning;
            self.outbox.emit(Event::Stream { text, reasoning, restart: false });
        }
    }

    fn void_stream(&mut self, talk: &mut Talk) {
        (talk.text, talk.reasoning) = Default::default();
        self.outbox.emit(Event::Stream { text: String::new(), reasoning: String::new(), restart: true });
    }

    fn end_talk(&mut self, mut talk: Talk, result: Result<Turn>) {
        match &result {
            Ok(turn) => self.count_tokens(turn.usage),
            Err(error) => {
                self.record("error", error.to_string(), error.server.as_deref().unwrap_or_default());
                self.show_unfinished(&talk);
            }
        }
        self.void_stream(&mut talk);
        talk.link.close(&mut self.outbox);
        match (talk.topic, result) {
            (Topic::Turn, Ok(turn)) => self.take_turn(turn),
            (Topic::Turn, Err(error)) => {
                let compaction = self.compaction(false).filter(|_| error.kind == "context_overflow");
                if let Err(error) = compaction.ok_or(error).and_then(|compaction| self.compact(compaction)) {
                    self.fail(error);
                }
            }
            (Topic::Summary(compaction), result) => self.compacted(compaction, result),
            (Topic::Search(step), Ok(turn)) => self.answer_searched(&step, &turn.text),
            // Many models of a provider that has search do not.
            (Topic::Search(step), Err(_)) => self.run_step(*step, Purpose::Call, self.draft().project),
        }
    }

    fn take_turn(&mut self, turn: Turn) {
        self.run.turns += 1;
        self.run.text.clone_from(&turn.text);
        let was_cut = turn.finish == Finish::Length && turn.calls.is_empty();
        let is_silent = turn.text.trim().is_empty() && turn.calls.is_empty();
        let shown = self.model_item(&turn.text, &turn.reasoning);
        self.append(Entry { sent: Some(Said::Assistant(turn)), shown, ..Entry::default() });
        if was_cut {
            self.notice(msg!("The answer was cut short at the model's output limit."));
            self.run.distrusted = true;
        } else if is_silent && self.batch.is_empty() {
            self.notice(msg!("The model ended its turn without an answer."));
        }
    }

    fn model_item(&self, text: &str, reasoning: &str) -> Option<Item> {
        let has_words = !text.trim().is_empty() || !reasoning.trim().is_empty();
        has_words.then(|| Item::Model { text: text.into(), reasoning: reasoning.into() })
    }

    /// The chat keeps what was streamed. The model is not sent half a turn.
    fn show_unfinished(&mut self, talk: &Talk) {
        if let Some(item) = self.model_item(&talk.text, &talk.reasoning) {
            self.append(Entry::showing(item));
        }
    }

    pub(super) fn cut_short(&mut self, mut talk: Talk) {
        if let Some(Action::Log(entry)) = talk.exchange.unfinished_log() {
            self.record_wire(entry, talk.sent_at);
        }
        self.show_unfinished(&talk);
        if !talk.text.is_empty() {
            self.run.text.clone_from(&talk.text);
        }
        self.void_stream(&mut talk);
        talk.link.close(&mut self.outbox);
    }

    /// Drops the request in flight. The loop then makes it again, under the settings as they are.
    pub(super) fn abandon_turn(&mut self) {
        if let Some(Work::Turn(mut talk)) = self.work.take_if(|work| matches!(work, Work::Turn(_))) {
            self.void_stream(&mut talk);
            talk.link.close(&mut self.outbox);
        }
    }

    fn count_tokens(&mut self, usage: Usage) {
        let add = |tokens: &mut Tokens| {
            tokens.input = tokens.input.saturating_add(usage.input);
            tokens.cached = tokens.cached.saturating_add(usage.cached);
            tokens.output = tokens.output.saturating_add(usage.output);
        };
        add(&mut self.conversation.heading.tokens);
        self.log.runs.last_mut().map(|log| &mut log.tokens).map(add);
        self.run.spent =
            self.run.spent.saturating_add(usage.input.saturating_sub(usage.cached).saturating_add(usage.output));
        self.record("turn", format!("{} tokens in ({} cached), {} out", usage.input, usage.cached, usage.output), "");
    }
}
