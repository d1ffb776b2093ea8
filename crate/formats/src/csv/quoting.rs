//! What the writer does to keep text text, which the reader undoes.

use crate::cells::{looks_typed, number_at};

/// Whether a text is written in quotes: to keep it whole in any spreadsheet, or to keep it from being read as a value.
pub fn needs_quotes(text: &str) -> bool {
    text.bytes().any(|byte| b",;\t|\"\n\r".contains(&byte)) || text.trim_ascii().len() < text.len() || looks_typed(text)
}

/// Whether a spreadsheet could run this text, so that it is written behind an apostrophe. Text that already has
/// apostrophes there gets one more, so that taking one away always gives the text back.
pub fn is_formula(text: &str) -> bool {
    let is_number = number_at(text, 0).is_some_and(|(_, end)| end == text.len());
    text.trim_start_matches(['\'', ' ']).starts_with(['=', '+', '-', '@', '\t', '\r', '\n']) && !is_number
}

pub fn unguarded(text: &str) -> &str {
    text.strip_prefix('\'').filter(|rest| is_formula(rest)).unwrap_or(text)
}
