use alidade_message::Message;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// What became of the rows in one step. The model reads it before it goes on, and the person before Apply.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Receipt {
    pub rows_in: Option<usize>,
    pub rows_out: Option<usize>,
    /// Totals before and after, and what was assumed.
    pub notes: Vec<Message>,
    /// What was dropped, repaired or unmatched.
    pub warnings: Vec<Message>,
    /// A join's inputs, by param, that have rows with no match.
    #[serde(default)]
    pub unmatched: Vec<String>,
}

impl Receipt {
    pub fn rows(rows_in: usize, rows_out: usize) -> Self {
        Receipt { rows_in: Some(rows_in), rows_out: Some(rows_out), ..Receipt::default() }
    }
}
