//! What passes between a state machine of this crate and the host that does its I/O.

use crate::{Learned, Report, Turn};
use alidade_message::Error;
use serde::{Deserialize, Serialize};
use std::fmt;
use ts_rs::TS;

#[derive(Clone, Debug, PartialEq)]
pub enum Incoming {
    Head {
        status: u16,
        headers: Vec<(String, String)>,
    },
    Bytes(Vec<u8>),
    End,
    /// The request was rejected without a response, or its body broke off.
    Unreachable(String),
    Timer,
}

/// After `Done`, `Failed` or `Probed` the host aborts the request and the timer.
#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// Replaces and aborts any earlier request, whose late input the host drops.
    Send(HttpRequest),
    /// Sets the one timer, replacing the earlier.
    Wake {
        after_ms: u32,
    },
    Text(String),
    Reasoning(String),
    /// Forget the text and reasoning streamed so far.
    Restart,
    /// Only for showing: a `Wake` comes with it. `attempt` counts the retries from 1.
    Retrying {
        after_ms: u32,
        attempt: u32,
        cause: Error,
    },
    /// To be stored under [`Endpoint::memory_key`](crate::Endpoint::memory_key).
    Learned(Learned),
    Log(LogEntry),
    Done(Turn),
    Failed(Error),
    Probed(Report),
}

#[derive(Clone, PartialEq, Serialize, TS)]
pub struct HttpRequest {
    pub method: String,
    pub url: String,
    pub headers: Vec<(String, String)>,
    pub body: Option<String>,
}

/// Leaves out the headers, which hold the key.
impl fmt::Debug for HttpRequest {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} {} {}", self.method, crate::redact(&self.url), self.body.as_deref().unwrap_or(""))
    }
}

/// One completion request and its response, without headers or secrets. Long bodies lose their middle.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct LogEntry {
    pub url: String,
    /// Absent when no response came.
    pub status: Option<u16>,
    pub request: String,
    pub response: String,
}
