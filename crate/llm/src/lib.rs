//! Talks to any model endpoint. It knows no GIS and does no I/O.
//!
//! An [`Exchange`] is one model turn, with its retries and fallbacks. The host performs each [`Action`] and feeds back
//! what happened as [`Incoming`]. Until [`Learned::inspected`] is set, an exchange begins with a GET or two for the
//! model's details; any answer to those will do.

mod attempt;
mod complaint;
mod dialect;
mod endpoint;
mod exchange;
mod failure;
mod history;
mod host;
mod io;
mod json;
mod learned;
mod lookup;
mod probe;
mod prompt;
mod protocol;
mod redact;
mod reply;
mod schema;
mod sse;
mod think;
mod turn;

pub use endpoint::{Dialect, Endpoint};
pub use exchange::Exchange;
pub use host::{Host, Preset, presets};
pub use io::{Action, HttpRequest, Incoming, LogEntry};
pub use learned::{Learned, Quirk};
pub use lookup::ModelInfo;
pub use probe::{Check, CheckState, CheckSubject, Probe, ProbeKind, Report};
pub use prompt::{Image, Prompt, Said, ToolSpec};
pub use redact::{is_secret_field, redact, without_key};
pub use turn::{Call, Finish, Opaque, Turn, Usage};
