//! Waiting for the engine. The core can prepare only the everyday calls; it puts any other off until the host has
//! linked an engine, and then comes to it again.

use super::{Session, Work};
use crate::{Effect, Ticket};
use alidade_message::{Error, Result};

pub fn needs_engine(error: &Error) -> bool {
    error.kind == "needs_engine"
}

impl Session {
    /// `for_call` says that it is the model's next call that needs it, and not a step of the batch.
    pub(super) fn wait_for_engine(&mut self, for_call: bool) {
        let ticket = self.outbox.start(Effect::LinkEngine);
        self.work = Some(Work::Engine { ticket, for_call });
    }

    pub(super) fn on_engine(&mut self, ticket: Ticket, linked: Result<()>) {
        match (self.work.take_if(|work| work.has(ticket)), linked) {
            (None, linked) => self.task_has_engine(ticket, linked),
            (Some(_), Ok(())) => {}
            (Some(Work::Engine { for_call: true, .. }), Err(error)) => self.answer_error(None, error),
            (Some(_), Err(error)) => {
                self.applying = None;
                self.fail(error);
            }
        }
    }
}
