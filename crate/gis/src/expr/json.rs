//! Lists and objects as values. Each function takes its arguments in one at a time, after an empty one.

use super::cell::{Cell, LONGEST_TEXT};
use super::text;
use alidade_project::Value;

pub fn append(args: &[Value]) -> Cell<'static> {
    grown(args[0], args[1].to_json().to_string())
}

pub fn append_key(args: &[Value]) -> Cell<'static> {
    grown(args[0], serde_json::Value::from(text::of(args[1])).to_string() + ":")
}

/// Puts `more` before the closing bracket.
fn grown(so_far: Value, more: String) -> Cell<'static> {
    let so_far = text::of(so_far);
    let (start, end) = so_far.split_at(so_far.len().saturating_sub(1));
    let comma = if start.len() == 1 || start.ends_with(':') { "" } else { "," };
    if start.len() + more.len() > LONGEST_TEXT {
        Cell::TooLong
    } else {
        Cell::Json([start, comma, &more, end].concat())
    }
}
