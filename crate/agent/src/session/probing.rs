//! "Test connection" and the list of models, which the person asks for in the settings.

use super::tasks::cancelled;
use super::{Handled, Session};
use crate::Ticket;
use crate::link::Link;
use crate::protocol::Answer;
use alidade_llm::{Action, Endpoint, Incoming, Probe, ProbeKind};

pub struct Probing {
    request: u32,
    probe: Probe,
    link: Link,
    memory_key: String,
}

impl Session {
    pub(super) fn probe(&mut self, request: u32, endpoint: Endpoint, kind: ProbeKind) -> Handled {
        let (memory_key, learned) = (endpoint.memory_key(), self.learned_of(&endpoint));
        let (probe, actions) = Probe::start(endpoint, learned, kind);
        self.act_on_probe(Probing { request, probe, link: Link::default(), memory_key }, actions);
        Handled::Later
    }

    pub(super) fn on_probe_wire(&mut self, ticket: Ticket, incoming: Incoming) {
        if let Some(place) = self.probes.iter().position(|probing| probing.link.owns(ticket)) {
            let mut probing = self.probes.swap_remove(place);
            let actions = probing.probe.step(incoming);
            self.act_on_probe(probing, actions);
        }
    }

    fn act_on_probe(&mut self, mut probing: Probing, actions: Vec<Action>) {
        let mut end = None;
        for action in probing.link.perform(actions, &mut self.outbox) {
            match action {
                Action::Learned(learned) => drop(self.learned.insert(probing.memory_key.clone(), learned)),
                Action::Probed(report) => end = Some(Ok(Answer::Probe { report })),
                Action::Failed(error) => end = Some(Err(error)),
                _ => {}
            }
        }
        match end {
            None => self.probes.push(probing),
            Some(answer) => {
                probing.link.close(&mut self.outbox);
                self.reply(probing.request, answer);
            }
        }
    }

    pub(super) fn cancel_probe(&mut self, request: u32) {
        if let Some(place) = self.probes.iter().position(|probing| probing.request == request) {
            self.probes.swap_remove(place).link.close(&mut self.outbox);
            self.reply(request, Err(cancelled()));
        }
    }
}
