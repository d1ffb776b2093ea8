//! What the person does by hand. It runs beside the agent, one thing after another, straight into the history.

use super::engine::needs_engine;
use super::{Handled, Session};
use crate::protocol::{self, Answer};
use crate::{Effect, Ticket};
use alidade_llm::Image;
use alidade_message::{Result, bail, error, msg};
use alidade_project::{Actor, ChangeId, Edit, LayerId};
use alidade_tools::{Directive, Outcome, Prepared, Report, Runs, Scope, find_any, find_tool, run_instantly};
use serde_json::{Value, json};

pub struct Task {
    request: u32,
    chore: Chore,
    running: Option<Running>,
    awaits_engine: Option<Ticket>,
}

#[derive(Clone)]
pub enum Chore {
    Run { tool: String, args: Value },
    Check { tool: String, args: Value },
    Preview { tool: String, args: Value },
    ApplyPreview,
    Save { history: bool },
    Open { with_run: bool, recover: bool },
    Undo,
    Redo,
    GoTo(ChangeId),
}

struct Running {
    ticket: Ticket,
    call: Prepared,
    base: ChangeId,
    progress: Option<f64>,
}

impl Task {
    pub fn view(&self) -> Option<protocol::Task> {
        let running = self.running.as_ref()?;
        Some(protocol::Task { request: self.request, label: running.call.summary.clone(), progress: running.progress })
    }

    fn has(&self, ticket: Ticket) -> bool {
        self.running.as_ref().is_some_and(|running| running.ticket == ticket)
    }
}

impl Session {
    pub(super) fn call(&mut self, request: u32, name: &str, args: Value) -> Result<Handled> {
        let tool = self
            .settings
            .public_tool(name)
            .ok_or_else(|| error!("unknown_tool", "There is no tool \"{name}\".", name = name))?;
        self.offer().check_available(tool)?;
        // Hiding or moving a layer need not wait for an import.
        if tool.visual
            && tool.runs == Runs::Instantly
            && let Ok(call) = self.prepare_task(name, args.clone())
        {
            let outcome = run_instantly(&self.job(&call, 0, self.history.project().clone(), false))?;
            return self.deliver(&call, outcome).map(Handled::Now);
        }
        Ok(self.queue_task(request, Chore::Run { tool: name.into(), args }))
    }

    pub(super) fn queue_task(&mut self, request: u32, chore: Chore) -> Handled {
        self.tasks.push_back(Task { request, chore, running: None, awaits_engine: None });
        Handled::Later
    }

    pub(super) fn advance_tasks(&mut self) {
        while let Some(task) = self.tasks.front().filter(|task| task.running.is_none() && task.awaits_engine.is_none())
        {
            match self.start_task(task.request, task.chore.clone()).transpose() {
                None => {}
                Some(Err(error)) if needs_engine(&error) => {
                    self.tasks[0].awaits_engine = Some(self.outbox.start(Effect::LinkEngine));
                }
                Some(result) => self.end_task(result),
            }
        }
    }

    pub(super) fn task_has_engine(&mut self, ticket: Ticket, linked: Result<()>) {
        let awaited = self.tasks.front_mut().and_then(|task| task.awaits_engine.take_if(|own| *own == ticket));
        if let (Some(_), Err(error)) = (awaited, linked) {
            self.end_task(Err(error));
        }
    }

    /// Gives the answer, unless the task is now running.
    fn start_task(&mut self, request: u32, chore: Chore) -> Result<Option<Answer>> {
        let (name, args) = match chore {
            Chore::Run { tool, args } => (tool, args),
            Chore::Check { tool, args } => return self.prepare_task(&tool, args).map(|_| Some(Answer::Ok)),
            Chore::Preview { tool, args } => {
                if find_tool(&tool).is_none_or(|tool| tool.network || tool.runs != Runs::InWorker) {
                    bail!("no_preview", "There is no preview of {tool}.", tool = tool);
                }
                (tool, args)
            }
            Chore::ApplyPreview => return self.apply_preview().map(Some),
            Chore::GoTo(change) => return self.go_to(change).map(|()| Some(Answer::Ok)),
            Chore::Save { history } => ("save_archive".into(), self.archive_contents(history)),
            Chore::Open { recover, .. } => ("open_archive".into(), json!({ "recover": recover })),
            Chore::Undo | Chore::Redo => {
                self.travel(matches!(chore, Chore::Undo));
                return Ok(Some(Answer::Ok));
            }
        };
        let tool = self.settings.tool(&name)?;
        let call = self.prepare_task(&name, args)?;
        let number = self.next_number();
        let job = self.job(&call, number, self.history.project().clone(), false);
        let ticket = if tool.runs == Runs::Instantly {
            let outcome = run_instantly(&job)?;
            let Some(Directive::RenderMap(bbox)) = outcome.report.directive else {
                return self.deliver(&call, outcome).map(Some);
            };
            self.outbox.start(|ticket| Effect::RenderMap(ticket, bbox))
        } else {
            self.outbox.start(|ticket| Effect::RunJob { ticket, job, request: Some(request), network: tool.network })
        };
        self.tasks[0].running = Some(Running { ticket, call, base: self.history.head(), progress: None });
        Ok(None)
    }

    fn prepare_task(&self, tool: &str, args: Value) -> Result<Prepared> {
        self.settings.prepare(
            tool,
            args,
            Scope::new(self.history.project(), Actor::Person, &self.environment(&self.viewpoint.selection)),
        )
    }

    fn travel(&mut self, back: bool) {
        let change = if back { self.history.undoable() } else { self.history.redoable() };
        let Some(label) = change.map(|change| change.label.clone()) else { return };
        if back {
            self.history.undo();
            self.tell(msg!("Undid: {change}", change = label));
        } else {
            self.history.redo();
            self.tell(msg!("Redid: {change}", change = label));
        }
        self.mark_cards();
    }

    pub(super) fn task_progressed(&mut self, ticket: Ticket, fraction: Option<f64>) {
        if let Some(running) =
            self.tasks.front_mut().filter(|task| task.has(ticket)).and_then(|task| task.running.as_mut())
        {
            running.progress = fraction;
        }
    }

    fn take_running(&mut self, ticket: Ticket) -> Option<Running> {
        self.tasks.front_mut().filter(|task| task.has(ticket))?.running.take()
    }

    pub(super) fn task_ran(&mut self, ticket: Ticket, mut result: Result<Outcome>) {
        let Some(Running { mut call, base, .. }) = self.take_running(ticket) else { return };
        result.iter_mut().for_each(|outcome| call.amend(outcome));
        if let Ok(outcome) = &result
            && base != self.history.head()
            && !outcome.edits.is_empty()
            && !self.still_holds(&call, &outcome.edits, base)
        {
            // The project moved on meanwhile, so the job is run again, unless that would repeat a request or a host's tool.
            self.store.may_have_garbage = true;
            if find_any(&call.tool).ok().is_none_or(|tool| tool.network) {
                self.end_task(Err(error!("conflict", "The project changed meanwhile, so nothing was added.")));
            }
            return;
        }
        let answer = result.and_then(|outcome| match self.tasks[0].chore {
            Chore::Open { with_run, .. } => self.open_archive(outcome, with_run).map(|()| Answer::Ok),
            Chore::Preview { .. } => Ok(self.hold_preview(call, outcome)),
            _ => self.deliver(&call, outcome),
        });
        self.end_task(answer);
    }

    /// Whether nothing since the change `base` has touched what a call read or wrote.
    pub(super) fn still_holds(&self, call: &Prepared, edits: &[Edit], base: ChangeId) -> bool {
        let (now, then) = (self.history.project(), self.history.changes().get(&base).map(|change| &change.project));
        let is_untouched = |id: &LayerId| {
            then.is_some_and(|then| then.layer(id).map(|layer| &layer.data) == now.layer(id).map(|layer| &layer.data))
        };
        call.holds_in(now) && edits.iter().filter_map(Edit::layer).all(is_untouched) && now.with(edits).is_ok()
    }

    pub(super) fn task_pictured(&mut self, ticket: Ticket, picture: Result<Image>) {
        let Some(Running { call, .. }) = self.take_running(ticket) else { return };
        let report = picture
            .map(|picture| Report::default().value("media_type", picture.media_type).value("base64", picture.base64));
        let answer = report.and_then(|report| self.deliver(&call, Outcome { report, ..Outcome::default() }));
        self.end_task(answer);
    }

    /// Commits a call's edits, and makes its answer.
    pub(super) fn deliver(&mut self, call: &Prepared, Outcome { edits, mut report, files }: Outcome) -> Result<Answer> {
        self.select_as_reported(&mut report);
        match report.directive.take() {
            None => {}
            Some(Directive::Remember(note)) => self.remember(&note, false),
            Some(Directive::LoadSkill(name)) => {
                report = report.fact("rules", self.settings.skill(&name)?.rules(false));
            }
            Some(_) => bail!("agent_only", "Only the agent has a use for {tool}.", tool = &call.tool),
        }
        if !edits.is_empty() {
            let (id, summary) = (self.next_number(), report.summary.take().unwrap_or_else(|| call.summary.clone()));
            self.history.commit(id, &edits, Actor::Person, summary.clone(), self.now)?;
            self.history.record_call(call.repeatable(id, &edits));
            self.tell(summary);
        }
        self.move_view(report.view);
        let mut result = Value::from(report.to_json(true, usize::MAX));
        report.chart.into_iter().for_each(|chart| result["chart"] = chart);
        report.picture.into_iter().for_each(|picture| result["base64"] = picture.into());
        let warnings = report.receipt.warnings.len();
        let notes = report.receipt.warnings.into_iter().chain(report.receipt.notes).collect();
        let written = edits.iter().filter(|edit| edit.data().is_some()).filter_map(Edit::layer);
        let layers = written.filter_map(|id| self.history.project().layer(id)).cloned().collect();
        Ok(Answer::Called { result, notes, warnings, doubt: report.doubt, layers, files })
    }

    fn end_task(&mut self, answer: Result<Answer>) {
        let task = self.tasks.pop_front().expect("a task is in hand");
        self.store.may_have_garbage |= answer.is_err();
        self.reply(task.request, answer);
    }

    pub(super) fn cancel_task(&mut self, request: u32) {
        let place = self.tasks.iter().position(|task| task.request == request);
        if let Some(task) = place.and_then(|place| self.tasks.remove(place)) {
            self.outbox.cancel(task.running.map(|running| running.ticket).or(task.awaits_engine));
            self.reply(request, Err(cancelled()));
        }
    }
}

pub fn cancelled() -> alidade_message::Error {
    error!("cancelled", "It was cancelled, and nothing was changed.")
}
