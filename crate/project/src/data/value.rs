use chrono::{Datelike, NaiveDate};
use serde::{Deserialize, Serialize};
use std::{cmp::Ordering, fmt};
use ts_rs::TS;

const MICROS_PER_DAY: i64 = 86_400_000_000;
/// 1970-01-01, counted from the first day of year 1.
const EPOCH_DAY: i32 = 719_163;
const LARGEST_SAFE_INTEGER: u64 = (1 << 53) - 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum FieldType {
    Boolean,
    Int32,
    Int64,
    Float,
    Text,
    Date,
    Timestamp,
    Json,
}

impl FieldType {
    pub fn is_numeric(self) -> bool {
        matches!(self, FieldType::Int32 | FieldType::Int64 | FieldType::Float)
    }

    pub fn name(self) -> &'static str {
        ["boolean", "int32", "int64", "float", "text", "date", "timestamp", "json"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Timestamp {
    /// Microseconds since 1970: in UTC when there is an offset, else on the wall clock.
    pub micros: i64,
    /// Minutes east of UTC that the time was written in.
    pub offset: Option<i16>,
}

/// One cell, borrowed from its column.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value<'a> {
    Null,
    Boolean(bool),
    Int(i64),
    Float(f64),
    Text(&'a str),
    /// Days since 1970-01-01.
    Date(i32),
    Timestamp(Timestamp),
    /// Well-formed JSON text.
    Json(&'a str),
}

/// Days since 1970-01-01, if the calendar has such a day.
pub fn date_from_ymd(year: i32, month: u32, day: u32) -> Option<i32> {
    Some(NaiveDate::from_ymd_opt(year, month, day)?.num_days_from_ce() - EPOCH_DAY)
}

pub fn ymd_from_date(days: i32) -> (i32, u32, u32) {
    let date = NaiveDate::from_num_days_from_ce_opt(days.saturating_add(EPOCH_DAY));
    let date = date.unwrap_or(if days < 0 { NaiveDate::MIN } else { NaiveDate::MAX });
    (date.year(), date.month(), date.day())
}

impl Value<'_> {
    pub fn is_null(self) -> bool {
        matches!(self, Value::Null)
    }

    pub fn as_f64(self) -> Option<f64> {
        match self {
            Value::Int(number) => Some(number as f64),
            Value::Float(number) => Some(number),
            _ => None,
        }
    }

    /// An integer that JavaScript would round becomes text, so that it keeps its digits.
    pub fn to_json(self) -> serde_json::Value {
        match self {
            Value::Null => serde_json::Value::Null,
            Value::Boolean(flag) => flag.into(),
            Value::Int(number) if number.unsigned_abs() <= LARGEST_SAFE_INTEGER => number.into(),
            Value::Float(number) => number.into(),
            Value::Json(text) => serde_json::from_str(text).unwrap_or_else(|_| text.into()),
            _ => self.to_string().into(),
        }
    }

    /// A total order for sorting and grouping: nulls, then numbers, then times, then text.
    pub fn total_cmp(self, other: Value) -> Ordering {
        match (self, other) {
            (Value::Int(a), Value::Int(b)) => a.cmp(&b),
            (Value::Text(a) | Value::Json(a), Value::Text(b) | Value::Json(b)) => a.cmp(b),
            _ => {
                let ((rank_a, number_a, time_a), (rank_b, number_b, time_b)) = (self.sort_key(), other.sort_key());
                rank_a.cmp(&rank_b).then(number_a.total_cmp(&number_b)).then(time_a.cmp(&time_b))
            }
        }
    }

    fn sort_key(self) -> (u8, f64, i64) {
        match self {
            Value::Null => (0, 0.0, 0),
            Value::Boolean(flag) => (1, f64::from(u8::from(flag)), 0),
            Value::Int(number) => (1, number as f64, 0),
            // Adding zero turns -0 into 0, so that the two group together.
            Value::Float(number) => (1, number + 0.0, 0),
            Value::Date(days) => (2, 0.0, i64::from(days).saturating_mul(MICROS_PER_DAY)),
            Value::Timestamp(time) => (2, 0.0, time.micros),
            Value::Text(_) | Value::Json(_) => (3, 0.0, 0),
        }
    }
}

/// Null is empty; dates and times are ISO 8601.
impl fmt::Display for Value<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Value::Null => Ok(()),
            Value::Boolean(flag) => flag.fmt(out),
            Value::Int(number) => number.fmt(out),
            Value::Float(number) => number.fmt(out),
            Value::Text(text) | Value::Json(text) => out.write_str(text),
            Value::Date(days) => {
                let (year, month, day) = ymd_from_date(days);
                write!(out, "{year:04}-{month:02}-{day:02}")
            }
            Value::Timestamp(time) => time.fmt(out),
        }
    }
}

impl fmt::Display for Timestamp {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let wall = self.micros.saturating_add(i64::from(self.offset.unwrap_or(0)) * 60_000_000);
        let of_day = wall.rem_euclid(MICROS_PER_DAY);
        let (seconds, micros) = (of_day / 1_000_000, of_day % 1_000_000);
        let date = Value::Date(wall.div_euclid(MICROS_PER_DAY) as i32);
        write!(out, "{date}T{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)?;
        match micros {
            0 => {}
            _ if micros % 1000 == 0 => write!(out, ".{:03}", micros / 1000)?,
            _ => write!(out, ".{micros:06}")?,
        }
        match self.offset.map(|minutes| (minutes < 0, minutes.unsigned_abs())) {
            None => Ok(()),
            Some((_, 0)) => out.write_str("Z"),
            Some((west, minutes)) => {
                write!(out, "{}{:02}:{:02}", if west { '-' } else { '+' }, minutes / 60, minutes % 60)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_are_written_as_iso_8601() {
        // The instants are those of `date -u -d ... +%s`.
        let text = |micros, offset| Timestamp { micros, offset }.to_string();
        assert_eq!(text(1_709_208_000_000_000, Some(0)), "2024-02-29T12:00:00Z");
        assert_eq!(text(1_709_208_000_250_000, Some(-210)), "2024-02-29T08:30:00.250-03:30");
        assert_eq!(text(-1, None), "1969-12-31T23:59:59.999999");
        assert_eq!(date_from_ymd(2024, 2, 29), Some(19_782));
        assert_eq!(date_from_ymd(2023, 2, 29), None);
    }

    #[test]
    fn long_integers_keep_their_digits_in_json() {
        assert_eq!(Value::Int(9_007_199_254_740_993).to_json(), "9007199254740993");
        assert_eq!(Value::Int(-42).to_json(), -42);
    }
}
