//! A project with its agent, as a state machine: [`Session::step`] takes an [`Input`] and returns [`Effect`]s.
//!
//! There is no I/O here. Time, bytes and job results are arguments, so any race can be replayed in a test.

mod batch;
mod conversation;
mod link;
mod log;
mod prompt;
pub mod protocol;
mod records;
mod run;
mod session;
mod shorten;

pub use records::Records;
pub use session::Session;

use alidade_llm::{HttpRequest, Image, Incoming};
use alidade_message::Result;
use alidade_project::Hash;
use alidade_tools::{JobRequest, Outcome};
use protocol::{Command, Event};

/// Names a fetch, timer, job or picture. Input with a ticket that was cancelled is ignored.
pub type Ticket = u32;

#[derive(Debug)]
pub enum Input {
    /// With a number that its reply will carry.
    Command(u32, Box<Command>),
    /// From a fetch, or from a timer.
    Wire(Ticket, Incoming),
    JobProgress(Ticket, f64),
    JobDone(Ticket, Result<Box<Outcome>>),
    Picture(Ticket, Result<Image>),
    EngineLinked(Ticket, Result<()>),
    /// Once for each [`Effect::Store`], in order.
    Stored(Result<()>),
}

#[derive(Debug)]
pub enum Effect {
    Emit(Event),
    /// Write the chunks that jobs have added, then these records in one transaction. `None` deletes.
    Store(Vec<(String, Option<String>)>),
    /// No job is running, and only the chunks under these lists are still wanted.
    Collect(Vec<Hash>),
    Fetch(Ticket, HttpRequest),
    Wake {
        ticket: Ticket,
        after_ms: u32,
    },
    RunJob {
        ticket: Ticket,
        job: Box<JobRequest>,
        /// The request whose attachments it may read.
        request: Option<u32>,
        /// Whether it has been approved to use the network.
        network: bool,
    },
    RenderMap(Ticket, Option<[f64; 4]>),
    /// Start an engine on this thread, and give it to [`alidade_tools::link_engine`].
    LinkEngine(Ticket),
    /// Aborts the fetch, clears the timer, or ends the job's worker.
    Cancel(Ticket),
}

/// The effects of the current step.
#[derive(Default)]
struct Outbox {
    effects: Vec<Effect>,
    last_ticket: Ticket,
}

impl Outbox {
    fn start(&mut self, effect: impl FnOnce(Ticket) -> Effect) -> Ticket {
        self.last_ticket += 1;
        self.effects.push(effect(self.last_ticket));
        self.last_ticket
    }

    fn cancel(&mut self, ticket: Option<Ticket>) {
        self.effects.extend(ticket.map(Effect::Cancel));
    }

    fn emit(&mut self, event: Event) {
        self.effects.push(Effect::Emit(event));
    }
}
