use crate::Message;
use serde::{Deserialize, Serialize};
use std::ops::{Deref, DerefMut};
use std::{borrow::Cow, fmt};
use ts_rs::TS;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Something refused or failed. A broken invariant is a panic instead.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(rename = "Failure")]
// Boxed, because each `?` would otherwise compile to a copy of it.
pub struct Error(#[ts(inline)] Box<ErrorParts>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct ErrorParts {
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
    #[inline(never)]
    pub fn new(kind: &'static str, message: Message) -> Self {
        Error(Box::new(ErrorParts { kind: kind.into(), message, server: None }))
    }

    /// Adds a sentence after the cause.
    pub fn then(self, next: Message) -> Self {
        self.reworded(|message| message.then(next))
    }

    pub fn reworded(mut self, reword: impl FnOnce(Message) -> Message) -> Self {
        self.0.message = reword(self.0.message);
        self
    }

    pub fn into_message(self) -> Message {
        self.0.message
    }

    pub fn with_server(mut self, words: impl Into<String>) -> Self {
        self.server = Some(words.into());
        self
    }
}

impl Deref for Error {
    type Target = ErrorParts;

    fn deref(&self) -> &ErrorParts {
        &self.0
    }
}

impl DerefMut for Error {
    fn deref_mut(&mut self) -> &mut ErrorParts {
        &mut self.0
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.message.fmt(formatter)
    }
}

impl std::error::Error for Error {}
