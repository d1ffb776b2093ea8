//! A call that the person looks at before they apply it. It is computed on the applied project, so it neither needs
//! nor changes the agent's batch, and it is not stored.

use super::{Session, Work};
use crate::batch::Step;
use crate::protocol::{Answer, StepState, StepView};
use alidade_message::{Result, bail};
use alidade_project::{ChangeId, Snapshot};
use alidade_tools::{Outcome, Prepared};
use std::rc::Rc;

pub struct Preview {
    pub step: Step,
    /// The change that it was computed on.
    base: ChangeId,
}

impl Session {
    pub(super) fn hold_preview(&mut self, call: Prepared, outcome: Outcome) -> Answer {
        self.discard_preview();
        let step = Step { number: self.next_number(), call, waits: false, servers: None, outcome, error: None };
        self.preview = Some(Preview { step, base: self.history.head() });
        Answer::Ok
    }

    pub(super) fn discard_preview(&mut self) {
        self.store.may_have_garbage |= self.preview.take().is_some();
    }

    pub(super) fn apply_preview(&mut self) -> Result<Answer> {
        let Some(Step { call, outcome, .. }) = self.fresh_preview().cloned() else {
            bail!("stale", "There is no preview of the project as it is now. Preview it again.");
        };
        let answer = self.deliver(&call, outcome)?;
        self.preview = None;
        Ok(answer)
    }

    pub(super) fn preview_view(&self) -> Option<StepView> {
        let state = if self.fresh_preview().is_some() { StepState::Ready } else { StepState::Stale };
        self.preview.as_ref().map(|preview| preview.step.view(state))
    }

    /// What the map draws in grey: the agent's draft with the preview on it, or where they clash the preview alone.
    pub(super) fn shown_draft(&self, draft: Snapshot) -> Option<Snapshot> {
        // A picture for the model is of its own work.
        let preview = self.fresh_preview().filter(|_| !matches!(self.work, Some(Work::Picture { .. })));
        let Some(edits) = preview.map(|step| &step.outcome.edits) else {
            return (!self.batch.is_empty()).then_some(draft);
        };
        draft.with(edits).or_else(|_| self.history.project().with(edits)).ok().map(Rc::new)
    }

    fn fresh_preview(&self) -> Option<&Step> {
        let Preview { step, base } = self.preview.as_ref()?;
        self.still_holds(&step.call, &step.outcome.edits, *base).then_some(step)
    }
}
