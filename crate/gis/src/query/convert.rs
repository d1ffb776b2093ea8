//! A column as another type. Unlike `CAST`, it says which values do not fit.

use crate::expr::{parse_number, parse_time};
use alidade_message::{Arg, Error, Message, Result, count, list, msg, private};
use alidade_project::{Column, FieldType, Receipt, Timestamp, Value, date_from_ymd};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const DAY: i64 = 86_400_000_000;
const EXAMPLES: usize = 5;

/// How text is written, where that is not as in SQL.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    /// 1,234.5
    DecimalPoint,
    /// 1.234,5
    DecimalComma,
    /// 31/01/2024
    DayFirst,
    /// 01/31/2024
    MonthFirst,
}

pub struct Conversion {
    pub to: FieldType,
    pub format: Option<Format>,
    /// Otherwise a value that does not fit is an error.
    pub null_if_unfit: bool,
}

impl Conversion {
    pub fn to(kind: FieldType) -> Conversion {
        Conversion { to: kind, format: None, null_if_unfit: false }
    }

    /// The format in which the most of a column's texts fit the type. None if two do as well, as for 1,234 and
    /// 01/02/2024, or if it would change as many readings as it adds.
    pub fn likely_format(column: &Column, to: FieldType) -> Option<Format> {
        let rivals = match to {
            FieldType::Date | FieldType::Timestamp => [Format::DayFirst, Format::MonthFirst],
            _ if to.is_numeric() => [Format::DecimalPoint, Format::DecimalComma],
            _ => return None,
        };
        // As floats, so that the fractions of a column that is wanted as integers still tell its format.
        let to = if to.is_numeric() { FieldType::Float } else { to };
        let texts = || column.iter().filter(|value| matches!(value, Value::Text(_)));
        let read = |format, value| Conversion { format, ..Conversion::to(to) }.value(value);
        let [first, second] = rivals.map(|rival| texts().filter(|&text| read(Some(rival), text).is_some()).count());
        let best = rivals[usize::from(second > first)];
        // A stray 3,5 is no reason to read many a 52.375 as thousands.
        let gain = |text| match (read(None, text), read(Some(best), text)) {
            (None, Some(_)) => 1,
            (plain, formatted) => -i64::from(plain != formatted),
        };
        (first != second && texts().map(gain).sum::<i64>() > 0).then_some(best)
    }

    /// `ids` are those of the column's rows. An error has the kind `unfit_values`.
    pub fn apply(&self, name: &str, column: &Column, ids: &[u32], receipt: &mut Receipt) -> Result<Column> {
        if column.kind() == self.to {
            return Ok(column.clone());
        }
        let (mut converted, mut unfit, mut shortened, mut blanks) = (Column::new(self.to), Vec::new(), Vec::new(), 0);
        for (row, value) in column.iter().enumerate() {
            let is_blank = matches!(value, Value::Text(text) if text.trim().is_empty());
            let new = if is_blank || value.is_null() { Some(Value::Null) } else { self.value(value) };
            blanks += usize::from(is_blank);
            unfit.extend(new.is_none().then_some(row));
            shortened.extend(new.filter(|&new| loses_some(value, new)).map(|_| row));
            match (self.to, value) {
                (FieldType::Json, Value::Date(_) | Value::Timestamp(_)) => {
                    converted.push(Value::Json(&format!("\"{value}\"")))
                }
                (FieldType::Json, Value::Boolean(_) | Value::Int(_) | Value::Float(_)) if new.is_some() => {
                    converted.push(Value::Json(&value.to_string()));
                }
                _ => converted.push(new.unwrap_or(Value::Null)),
            }
        }
        let such_as = |rows: &[usize]| {
            let example = |&row: &usize| msg!("{value} (id {id})", value = shown(column.get(row)), id = ids[row]);
            let examples = list(rows.iter().take(EXAMPLES).map(example));
            msg!(
                "{values} of \"{field}\", such as {examples}",
                values = count(rows.len(), "value", "values"),
                field = name,
                examples = examples
            )
        };
        let kind = self.to.name();
        if !unfit.is_empty() && !self.null_if_unfit {
            let cause = msg!("The type {kind} cannot hold {values}.", kind = kind, values = such_as(&unfit));
            return Err(Error::new("unfit_values", cause));
        }
        let mut warn = |rows: &[usize], warning: &dyn Fn(Message) -> Message| {
            receipt.warnings.extend((!rows.is_empty()).then(|| warning(such_as(rows))));
        };
        warn(&unfit, &|values| {
            msg!("The type {kind} cannot hold {values}. They are now null.", kind = kind, values = values)
        });
        warn(&shortened, &|values| match self.to {
            FieldType::Date => msg!("The time of day was dropped from {values}.", values = values),
            _ => msg!("Leading zeros were dropped from {values}. A code is better kept as text.", values = values),
        });
        if blanks > 0 {
            let texts = count(blanks, "blank text", "blank texts");
            receipt.notes.push(msg!("In \"{field}\", {texts} became null.", field = name, texts = texts));
        }
        Ok(converted)
    }

    /// The value in a form that the new column takes, if it fits.
    pub(super) fn value<'a>(&self, value: Value<'a>) -> Option<Value<'a>> {
        use FieldType::*;
        match (self.to, value) {
            (Text, _) => Some(value),
            (Json, Value::Text(text)) => {
                serde_json::from_str::<serde::de::IgnoredAny>(text).ok().map(|_| Value::Json(text))
            }
            (Json, _) => value.as_f64().is_none_or(f64::is_finite).then_some(value),
            (_, Value::Json("null")) => Some(Value::Null),
            (_, Value::Json(json)) => self.value(Value::Text(json.trim_matches('"'))),
            (Boolean, Value::Text(text)) => match &*text.trim().to_lowercase() {
                "true" | "t" | "yes" | "y" | "1" => Some(Value::Boolean(true)),
                "false" | "f" | "no" | "n" | "0" => Some(Value::Boolean(false)),
                _ => None,
            },
            (Boolean, _) => value
                .as_f64()
                .filter(|&number| number == 0.0 || number == 1.0)
                .map(|number| Value::Boolean(number == 1.0)),
            (Int32 | Int64 | Float, Value::Text(text)) => self.value(self.number(text.trim())?),
            (Int32 | Int64 | Float, Value::Boolean(flag)) => Some(Value::Int(flag.into())),
            (Int32 | Int64, Value::Float(number)) => self.value(
                Some(Value::Int(number as i64)).filter(|_| number.fract() == 0.0 && number.abs() <= 2f64.powi(53))?,
            ),
            (Int32, Value::Int(number)) => i32::try_from(number).ok().map(|_| value),
            (Float, Value::Int(number)) => (number as f64 as i128 == i128::from(number)).then_some(value),
            (Date | Timestamp, Value::Text(text)) => self.value(self.time(text.trim())?),
            (Date | Timestamp, Value::Int(digits)) => self.value(self.time(&digits.to_string())?),
            (Date, Value::Timestamp(time)) => Some(Value::Date(wall_clock(time).div_euclid(DAY) as i32)),
            (Timestamp, Value::Date(days)) => Some(Value::Timestamp(alidade_project::Timestamp {
                micros: i64::from(days).checked_mul(DAY)?,
                offset: None,
            })),
            (Int64, Value::Int(_))
            | (Float, Value::Float(_))
            | (Date, Value::Date(_))
            | (Timestamp, Value::Timestamp(_)) => Some(value),
            _ => None,
        }
    }

    fn number(&self, text: &str) -> Option<Value<'static>> {
        let (mark, separator) = match self.format {
            Some(Format::DecimalPoint) => ('.', ','),
            Some(Format::DecimalComma) => (',', '.'),
            _ => return parse_number(text),
        };
        let (whole, fraction) = text.split_once(mark).map_or((text, None), |(whole, fraction)| (whole, Some(fraction)));
        let groups: Vec<&str> = whole.split([separator, ' ', '\u{a0}', '\u{202f}', '\'']).collect();
        // 1,5 is no number with a decimal point. In India, all but the last group have two digits.
        let is_grouped =
            groups[1..].iter().rev().enumerate().all(|(at, group)| group.len() == 3 || (at > 0 && group.len() == 2));
        // Nor does 0,125 or 1234,567 have a thousands separator.
        let first = groups[0].trim_start_matches(['-', '+']);
        let is_grouped = is_grouped && (groups.len() == 1 || (matches!(first.len(), 1..=3) && !first.starts_with('0')));
        let digits = groups.concat() + &fraction.map_or_else(String::new, |fraction| format!(".{fraction}"));
        parse_number(&digits).filter(|_| is_grouped)
    }

    fn time(&self, text: &str) -> Option<Value<'static>> {
        parse_time(text).or_else(|| {
            let (date, clock) = text.split_once([' ', 'T']).unwrap_or((text, ""));
            let parts: Vec<&str> = date.split(['/', '.', '-']).collect();
            let (year, month, day) = match (&parts[..], self.format) {
                (&[all], _) if all.len() == 8 => (all.get(..4)?, all.get(4..6)?, all.get(6..)?),
                (&[year, month, day], _) if year.len() == 4 => (year, month, day),
                (&[day, month, year], Some(Format::DayFirst)) | (&[month, day, year], Some(Format::MonthFirst)) => {
                    (year, month, day)
                }
                _ => return None,
            };
            // Two digits do not say which century.
            let year = year.parse().ok().filter(|_| year.len() == 4)?;
            let date = Value::Date(date_from_ymd(year, month.parse().ok()?, day.parse().ok()?)?);
            if clock.is_empty() { Some(date) } else { parse_time(&format!("{date}T{}", iso_clock(clock.trim())?)) }
        })
    }
}

/// 9:30 PM as 21:30.
fn iso_clock(clock: &str) -> Option<String> {
    let clock = clock.to_ascii_uppercase();
    let (hour, rest) = clock.split_once(':')?;
    let (hour, rest) = match (hour.parse::<u8>().ok()?, rest.strip_suffix("AM"), rest.strip_suffix("PM")) {
        (hour @ 1..=12, Some(rest), _) => (hour % 12, rest),
        (hour @ 1..=12, _, Some(rest)) => (hour % 12 + 12, rest),
        (hour, ..) => (hour, rest),
    };
    Some(format!("{hour:02}:{}", rest.trim_end()))
}

fn wall_clock(time: Timestamp) -> i64 {
    time.micros.saturating_add(i64::from(time.offset.unwrap_or(0)) * 60_000_000)
}

pub(super) fn loses_some(old: Value, new: Value) -> bool {
    match (old, new) {
        (Value::Text(text), Value::Int(_)) => matches!(text.trim().as_bytes(), [b'0', b'0'..=b'9', ..]),
        (Value::Text(text), Value::Date(_)) => text.split_once(':').is_some_and(|(before, after)| {
            !before.ends_with("00") || after.bytes().take(5).any(|digit| matches!(digit, b'1'..=b'9'))
        }),
        (Value::Timestamp(time), Value::Date(_)) => wall_clock(time) % DAY != 0,
        _ => false,
    }
}

/// A value as a receipt quotes it.
pub fn shown(value: Value) -> Arg {
    match value {
        Value::Null => private("null"),
        Value::Text(text) | Value::Json(text) => match text.char_indices().nth(40) {
            Some((end, _)) => private(format!("'{}…'", &text[..end])),
            None => private(format!("'{text}'")),
        },
        _ => private(value),
    }
}
