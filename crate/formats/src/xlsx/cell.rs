//! A cell's value as text that reads back exactly, with what kind of value it is.

use super::{END_OF_DAYS, EPOCH_1900, FIRST_SURE_DAY};
use crate::cells::MICROS_PER_DAY;
use alidade_project::{Timestamp, Value};
use calamine::{DataRef, ExcelDateTime, ExcelDateTimeType};
use std::borrow::Cow;

/// The days from the start of the 1900 count to that of the 1904 count.
const SHIFT_1904: f64 = 1462.0;
pub const LARGEST_EXACT: f64 = (1u64 << 53) as f64;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// A number, a boolean or a time.
    Typed,
    /// Text that may spell a value of another type.
    Text,
    /// Text by the cell's format.
    Literal,
    Error,
}

/// `format` is the cell's number format. `None` for an empty cell.
pub fn spelled<'a>(value: &'a DataRef, format: &str) -> Option<(Kind, Cow<'a, str>)> {
    Some(match value {
        DataRef::Empty => return None,
        DataRef::String(text) => return text_cell(text, format),
        DataRef::SharedString(text) => return text_cell(text, format),
        DataRef::Int(number) => (Kind::Typed, number.to_string().into()),
        DataRef::Float(number) => number_cell(*number, format),
        DataRef::Bool(flag) => (Kind::Typed, flag.to_string().into()),
        DataRef::DateTime(time) => time_cell(time),
        DataRef::DateTimeIso(text) => (Kind::Typed, text.trim_end_matches("T00:00:00").into()),
        DataRef::DurationIso(text) => (Kind::Literal, clock_of_duration(text).map_or(text.into(), Cow::from)),
        DataRef::Error(error) => (Kind::Error, error.to_string().into()),
    })
}

fn text_cell<'a>(text: &'a str, format: &str) -> Option<(Kind, Cow<'a, str>)> {
    match text.trim_ascii() {
        _ if format == "@" => Some((Kind::Literal, text.into())),
        "" => None,
        text => Some((Kind::Text, text.into())),
    }
}

fn number_cell(number: f64, format: &str) -> (Kind, Cow<'static, str>) {
    let is_whole = number.fract() == 0.0 && number.abs() <= LARGEST_EXACT;
    if let Some(code) = (is_whole && number >= 0.0).then(|| padded(number as u64, format)).flatten() {
        return (Kind::Literal, code.into());
    }
    let text = if is_whole && !format.contains("0.0") { (number as i64).to_string() } else { format!("{number:?}") };
    (if number.is_finite() { Kind::Typed } else { Kind::Error }, text.into())
}

/// A number as a format such as `00000` or `000-00-0000` shows it, which makes it a code.
fn padded(number: u64, format: &str) -> Option<String> {
    let pattern = || format.chars().filter(|letter| !matches!(letter, '\\' | '"'));
    let width = pattern().filter(|&letter| letter == '0').count();
    if !format.starts_with("00") || !pattern().all(|letter| matches!(letter, '0' | '-' | ' ' | '/')) || width > 32 {
        return None;
    }
    let digits = format!("{number:0width$}");
    let (extra, rest) = digits.split_at(digits.len() - width);
    let mut rest = rest.chars();
    Some(
        extra
            .chars()
            .chain(pattern().filter_map(|letter| if letter == '0' { rest.next() } else { Some(letter) }))
            .collect(),
    )
}

fn time_cell(time: &ExcelDateTime) -> (Kind, Cow<'static, str>) {
    let count = time.as_f64();
    let is_1904 = *time == ExcelDateTime::new(count, ExcelDateTimeType::DateTime, true);
    if !(-SHIFT_1904..END_OF_DAYS as f64).contains(&count) || (count < 0.0 && !is_1904 && !time.is_duration()) {
        return number_cell(count, "");
    }
    if time.is_duration() || (0.0..1.0).contains(&count) {
        return (Kind::Literal, clock(count * 86_400.0).into());
    }
    let shift = if is_1904 { SHIFT_1904 } else { f64::from(u8::from(count < (FIRST_SURE_DAY - 1) as f64)) };
    // The count is not exact beyond milliseconds.
    let micros = ((count + shift - EPOCH_1900 as f64) * 86_400_000.0).round() as i64 * 1000;
    let value = match micros % MICROS_PER_DAY {
        0 => Value::Date((micros / MICROS_PER_DAY) as i32),
        _ => Value::Timestamp(Timestamp { micros, offset: None }),
    };
    (Kind::Typed, value.to_string().into())
}

fn clock(seconds: f64) -> String {
    let (sign, millis) = (if seconds < 0.0 { "-" } else { "" }, (seconds.abs() * 1000.0).round() as u64);
    let text = format!("{sign}{:02}:{:02}:{:02}", millis / 3_600_000, millis / 60_000 % 60, millis / 1000 % 60);
    if millis % 1000 == 0 { text } else { format!("{text}.{:03}", millis % 1000) }
}

/// OpenDocument writes a time of day as `PT14H30M00S`.
fn clock_of_duration(text: &str) -> Option<String> {
    let (hours, rest) = text.strip_prefix("PT")?.strip_suffix('S')?.split_once('H')?;
    let (minutes, seconds) = rest.split_once('M')?;
    Some(clock(
        hours.parse::<f64>().ok()? * 3600.0 + minutes.parse::<f64>().ok()? * 60.0 + seconds.parse::<f64>().ok()?,
    ))
}
