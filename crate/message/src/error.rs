use crate::Message;
use serde::{Deserialize, Serialize};
use std::{borrow::Cow, fmt};
use ts_rs::TS;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Something refused or failed. A broken invariant is a panic instead.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(rename = "Failure")]
pub struct Error {
    /// For programs: `needs_crs`, `unknown_layer`, `rate_limit`.
    pub kind: Cow<'static, str>,
    /// The cause, and what to do about it.
    pub message: Message,
    /// A server's own words.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub server: Option<String>,
}

impl Error {
    #[cold]
    pub fn new(kind: &'static str, message: Message) -> Self {
        Error { kind: kind.into(), message, server: None }
    }

    /// Adds a sentence after the cause.
    pub fn then(self, next: Message) -> Self {
        Error { message: self.message.then(next), ..self }
    }

    pub fn with_server(self, words: impl Into<String>) -> Self {
        Error { server: Some(words.into()), ..self }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.message.fmt(formatter)
    }
}

impl std::error::Error for Error {}
