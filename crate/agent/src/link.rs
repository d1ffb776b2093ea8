use crate::{Effect, Outbox, Ticket};
use alidade_llm::Action;

/// The one request and the one timer of an exchange with an endpoint.
#[derive(Default)]
pub struct Link {
    fetch: Option<Ticket>,
    timer: Option<Ticket>,
}

impl Link {
    pub fn owns(&self, ticket: Ticket) -> bool {
        [self.fetch, self.timer].contains(&Some(ticket))
    }

    /// Carries out the actions that are I/O, and returns the others.
    pub fn perform(&mut self, actions: Vec<Action>, outbox: &mut Outbox) -> Vec<Action> {
        let mut rest = Vec::new();
        for action in actions {
            match action {
                Action::Send(request) => {
                    outbox.cancel(self.fetch);
                    self.fetch = Some(outbox.start(|ticket| Effect::Fetch(ticket, request)));
                }
                Action::Wake { after_ms } => {
                    outbox.cancel(self.timer);
                    self.timer = Some(outbox.start(|ticket| Effect::Wake { ticket, after_ms }));
                }
                other => rest.push(other),
            }
        }
        rest
    }

    pub fn close(self, outbox: &mut Outbox) {
        outbox.cancel(self.fetch);
        outbox.cancel(self.timer);
    }
}
