use alidade_message::{Error, msg};
use std::ops::Range;

/// Why an expression was refused, and what would have been accepted.
#[derive(Debug)]
pub struct Fault {
    pub error: Box<Error>,
    /// The whole expression, put right. It has been checked.
    pub corrected: Option<String>,
    /// What to write over a part of the text to get past this one error.
    pub(super) fix: Option<(Range<usize>, String)>,
}

impl Fault {
    pub(super) fn fixed_by(error: Error, span: Option<Range<usize>>, text: String) -> Self {
        Fault { fix: span.map(|span| (span, text)), ..error.into() }
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Fault { error: Box::new(error), corrected: None, fix: None }
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        match fault.corrected {
            Some(text) => fault.error.then(msg!("If that is what you meant, write: {expression}", expression = text)),
            None => *fault.error,
        }
    }
}
