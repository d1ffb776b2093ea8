//! Text functions. Positions and lengths are in characters.

use super::cell::{Cell, LONGEST_TEXT, NULL, boolean, int, real};
use alidade_project::Value;
use std::borrow::Cow;

/// Any value as text, the way tables and exports write it.
pub fn of(value: Value<'_>) -> Cow<'_, str> {
    match value {
        Value::Text(text) | Value::Json(text) => text.into(),
        _ => value.to_string().into(),
    }
}

fn position(value: Value) -> i64 {
    (real(value) as i32).into()
}

fn slice(text: &str, from: i64, to: i64) -> Cell<'static> {
    let from = from.max(0);
    Cell::Text(text.chars().skip(from as usize).take((to - from).clamp(0, i32::MAX.into()) as usize).collect())
}

pub fn concat(args: &[Value]) -> Cell<'static> {
    let mut joined = String::new();
    args.iter().for_each(|&arg| joined.push_str(&of(arg)));
    if joined.len() > LONGEST_TEXT { Cell::TooLong } else { Cell::Text(joined) }
}

pub fn trim(args: &[Value], start: bool, end: bool) -> Cell<'static> {
    let (text, unwanted) = (of(args[0]), args.get(1).map_or(" ".into(), |&unwanted| of(unwanted)));
    let text = text.trim_start_matches(|letter| start && unwanted.contains(letter));
    Cell::Text(text.trim_end_matches(|letter| end && unwanted.contains(letter)).into())
}

/// Positions start at 1, and negative ones count from the end. A negative length takes what comes before.
pub fn substr(args: &[Value]) -> Cell<'static> {
    let (text, start) = (of(args[0]), position(args[1]));
    let start = if start < 0 { text.chars().count() as i64 + start } else { start - 1 };
    let end = args.get(2).map_or(i32::MAX.into(), |&length| start + position(length));
    slice(&text, start.min(end), start.max(end))
}

/// The first or last characters; with a negative count, all but that many.
pub fn end(args: &[Value], last: bool) -> Cell<'static> {
    let (text, count) = (of(args[0]), position(args[1]));
    let length = text.chars().count() as i64;
    let count = if count < 0 { length + count } else { count };
    if last { slice(&text, length - count, length) } else { slice(&text, 0, count) }
}

/// A text that is longer already is left whole.
pub fn pad(args: &[Value], before: bool) -> Cell<'static> {
    let (text, filler) = (of(args[0]), args.get(2).map_or(" ".into(), |&filler| of(filler)));
    let missing = (position(args[1]) - text.chars().count() as i64).max(0) as usize;
    if missing > LONGEST_TEXT {
        return Cell::TooLong;
    }
    let padding: String = filler.chars().cycle().take(missing).collect();
    Cell::Text(if before { padding + &text } else { text.into_owned() + &padding })
}

pub fn replace(args: &[Value]) -> Cell<'static> {
    let (text, old, new) = (of(args[0]), of(args[1]), of(args[2]));
    if old.is_empty() {
        return Cell::Text(text.into());
    }
    let growth = new.len().saturating_sub(old.len());
    if growth > 0 && text.matches(&*old).count().saturating_mul(growth) > LONGEST_TEXT.saturating_sub(text.len()) {
        return Cell::TooLong;
    }
    Cell::Text(text.replace(&*old, &new))
}

pub fn instr(args: &[Value]) -> Cell<'static> {
    let text = of(args[0]);
    int(text.find(&*of(args[1])).map_or(0, |at| text[..at].chars().count() as i64 + 1))
}

pub fn split_part(args: &[Value]) -> Cell<'static> {
    let (text, separator, nth) = (of(args[0]), of(args[1]), position(args[2]));
    let at = if nth < 0 { text.split(&*separator).count() as i64 + nth } else { nth - 1 };
    let part = usize::try_from(at).ok().and_then(|at| text.split(&*separator).nth(at));
    Cell::Text(part.unwrap_or_default().into())
}

/// Takes the pattern first, as SQLite's `like()` does.
pub fn like(args: &[Value]) -> Cell<'static> {
    let escape = args.get(2).map(|&escape| of(escape));
    if escape.as_ref().is_some_and(|escape| escape.chars().count() != 1) {
        return NULL;
    }
    boolean(fits(&of(args[1]), &of(args[0]), escape.and_then(|escape| escape.chars().next())))
}

/// Only the latest `%` is ever tried again, so the cost is at most the product of the two lengths.
fn fits(text: &str, pattern: &str, escape: Option<char>) -> bool {
    let same = |a: char, b: char| match a.is_ascii() && b.is_ascii() {
        true => a.eq_ignore_ascii_case(&b),
        false => a.to_lowercase().eq(b.to_lowercase()),
    };
    let (mut text, mut pattern, mut retry) = (text.chars(), pattern.chars(), None);
    loop {
        let matched = match pattern.next() {
            wanted @ Some(_) if wanted == escape => pattern.next().zip(text.next()).is_some_and(|(a, b)| same(a, b)),
            Some('%') if pattern.as_str().is_empty() => return true,
            Some('%') => {
                retry = Some((text.clone(), pattern.clone()));
                true
            }
            Some(wanted) => text.next().is_some_and(|letter| wanted == '_' || same(wanted, letter)),
            None if text.as_str().is_empty() => return true,
            None => false,
        };
        if !matched {
            let Some((from, after)) = &mut retry else { return false };
            if from.next().is_none() {
                return false;
            }
            (text, pattern) = (from.clone(), after.clone());
        }
    }
}
