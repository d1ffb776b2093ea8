//! What an interface is told at the end of a step.

use super::{Session, Work};
use crate::Effect;
use crate::batch::{self, Draft};
use crate::protocol::{Activity, ContextUse, Event, RunReport, State, Status, StepState};
use crate::run::Blocked;
use alidade_tools::OutputFile;

impl Session {
    pub(super) fn publish(&mut self) {
        let unsaved = self.conversation.take_unsaved();
        let is_shown = self.published.as_ref().is_some_and(|state| state.conversation == self.conversation.id());
        if let Some(from) = if is_shown { unsaved.map(|(first, _)| first) } else { Some(0) } {
            let items = self.conversation.entries()[from..].iter().map(|entry| entry.shown.clone()).collect();
            self.outbox.emit(Event::Items { from, items });
        }
        self.write_records(unsaved);
        self.publish_state();
        self.release_replies();
        // The map must know of the draft before it is asked for a picture of it.
        let effects = &mut self.outbox.effects;
        if let Some(at) = effects.iter().position(|effect| matches!(effect, Effect::RenderMap(..))) {
            effects[at..].rotate_left(1);
        }
    }

    pub(super) fn publish_state(&mut self) {
        let state = self.state();
        if self.published.as_ref() != Some(&state) {
            self.outbox.emit(Event::State { state: Box::new(state.clone()) });
            self.published = Some(state);
        }
    }

    fn state(&self) -> State {
        let draft = self.draft();
        let mut conversations = vec![self.conversation.heading.info.clone()];
        for other in &self.other_conversations {
            let place = conversations.partition_point(|info| info.id > other.id());
            conversations.insert(place, other.heading.info.clone());
        }
        State {
            project: self.history.project().clone(),
            run: self.run_report(&draft, Vec::new()),
            draft: self.shown_draft(draft.project),
            preview: self.preview_view(),
            change: self.history.head(),
            undo: self.history.undoable().map(|change| change.label.clone()),
            redo: self.history.redoable().map(|change| change.label.clone()),
            saving: self.store.saving(),
            tasks: self.tasks.iter().filter_map(|task| task.view()).collect(),
            model: self.settings.model.as_ref().map(|endpoint| endpoint.model.clone()),
            activity: self.work.as_ref().map(Work::activity),
            mode: self.run.mode,
            steering: self.run.inbox.iter().map(|letter| letter.text.clone()).collect(),
            checklist: self.conversation.heading.checklist.clone(),
            context: ContextUse { used: self.context_used(), window: self.window().unwrap_or(0) },
            tokens: self.conversation.heading.tokens,
            conversation: self.conversation.id(),
            conversations,
            notes: self.notes.iter().map(|note| note.text.clone()).collect(),
            skills: self.offer().skills().map(|skill| (skill.name.into(), skill.description.into())).collect(),
        }
    }

    pub(super) fn run_report(&self, draft: &Draft, files: Vec<OutputFile>) -> RunReport {
        let (approval, question) = match &self.run.blocked {
            Some(Blocked::Approval(step)) => (Some(step.view(StepState::Waiting)), None),
            Some(Blocked::Answer(question)) => (None, Some(question.clone())),
            _ => (None, None),
        };
        let is_pending = self.run.status == Status::Done && !self.batch.is_empty();
        RunReport {
            status: if is_pending { Status::AwaitingApply } else { self.run.status },
            text: question.as_ref().map_or(&self.run.text, |question| &question.question).clone(),
            batch: batch::views(&self.batch, &draft.states),
            approval,
            question,
            files,
            error: self.run.error.clone(),
        }
    }
}

impl Work {
    fn activity(&self) -> Activity {
        match self {
            Work::Turn(talk) => talk.activity(),
            Work::Job { step, progress, .. } => {
                Activity::Working { label: step.call.summary.clone(), progress: *progress }
            }
            Work::Picture { call, .. } => Activity::Working { label: call.summary.clone(), progress: None },
            Work::Engine { .. } => {
                Activity::Working { label: alidade_message::msg!("Loading the tools"), progress: None }
            }
        }
    }
}
