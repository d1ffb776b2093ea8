//! Dates and times. Their parts are those of the clock that they were written in.

use super::cell::{Cell, NULL, int};
use super::text;
use alidade_message::{Result, bail};
use alidade_project::{Timestamp, Value, date_from_ymd, ymd_from_date};
use std::fmt::Write;

const SECOND: i64 = 1_000_000;
const MINUTE: i64 = 60 * SECOND;
const HOUR: i64 = 60 * MINUTE;
const DAY: i64 = 24 * HOUR;

/// ISO 8601: a date, then perhaps a time to the minute or finer, then perhaps an offset.
pub fn parse(text: &str) -> Option<Value<'static>> {
    let text = text.trim();
    let digits = |text: &str, from: usize, to: usize, most: i64| {
        let digits = text.get(from..to).filter(|digits| digits.bytes().all(|digit| digit.is_ascii_digit()))?;
        digits.parse::<i64>().ok().filter(|&number| number <= most)
    };
    let (year, month, day) = (digits(text, 0, 4, 9999)?, digits(text, 5, 7, 12)?, digits(text, 8, 10, 31)?);
    let days = date_from_ymd(year as i32, month as u32, day as u32)?;
    let time = match text.as_bytes() {
        [_, _, _, _, b'-', _, _, b'-', _, _] => return Some(Value::Date(days)),
        [_, _, _, _, b'-', _, _, b'-', _, _, b'T' | b' ', _, _, b':', ..] => &text[11..],
        _ => return None,
    };
    let (clock, zone) = time.split_at(time.find(['Z', '+', '-']).unwrap_or(time.len()));
    let seconds = match clock.get(5..)?.trim_end() {
        "" => 0.0,
        rest => rest.strip_prefix(':')?.parse().ok().filter(|seconds| (0.0..60.0).contains(seconds))?,
    };
    let offset = match zone.as_bytes() {
        [] => None,
        [b'Z'] => Some(0),
        [sign @ (b'+' | b'-'), _, _, rest @ ..] if matches!(rest, [] | [_, _] | [b':', _, _]) => {
            let minutes = if rest.is_empty() { 0 } else { digits(zone, zone.len() - 2, zone.len(), 59)? };
            Some((digits(zone, 1, 3, 23)? * 60 + minutes) * if *sign == b'-' { -1 } else { 1 })
        }
        _ => return None,
    };
    let minutes = digits(clock, 0, 2, 23)? * 60 + digits(clock, 3, 5, 59)? - offset.unwrap_or(0);
    let micros = i64::from(days) * DAY + minutes * MINUTE + (seconds * 1e6f64).round() as i64;
    Some(Value::Timestamp(Timestamp { micros, offset: offset.map(|minutes| minutes as i16) }))
}

fn moment(value: Value) -> Option<Timestamp> {
    match value {
        Value::Date(days) => Some(Timestamp { micros: i64::from(days).checked_mul(DAY)?, offset: None }),
        Value::Timestamp(time) => Some(time),
        Value::Text(text) => moment(parse(text)?),
        _ => None,
    }
}

fn offset_of(time: Timestamp) -> i64 {
    i64::from(time.offset.unwrap_or(0)) * MINUTE
}

/// Microseconds since 1970 on the clock that it was written in.
pub fn wall_clock(value: Value) -> Option<i64> {
    moment(value).and_then(|time| time.micros.checked_add(offset_of(time)))
}

pub fn day(value: Value) -> Option<i32> {
    wall_clock(value).map(|micros| micros.div_euclid(DAY) as i32)
}

/// Since 1970, in UTC.
pub fn seconds(value: Value) -> Option<f64> {
    moment(value).map(|time| time.micros as f64 / 1e6)
}

/// Year, month, day, hour, minute and second.
fn parts(wall: i64) -> [i64; 6] {
    let ((year, month, day), clock) = (ymd_from_date(wall.div_euclid(DAY) as i32), wall.rem_euclid(DAY));
    [year.into(), month.into(), day.into(), clock / HOUR, clock / MINUTE % 60, clock / SECOND % 60]
}

pub fn part(value: Value, nth: usize) -> Cell<'static> {
    wall_clock(value).map_or(NULL, |wall| int(parts(wall)[nth]))
}

/// The start of a month, counted from January of year 0.
fn month_start(months: i64) -> Option<i64> {
    let days = date_from_ymd(months.div_euclid(12).try_into().ok()?, months.rem_euclid(12) as u32 + 1, 1)?;
    Some(i64::from(days) * DAY)
}

/// As in SQLite, 31 January and a month run over into March.
fn modified(wall: i64, modifier: &str) -> Option<i64> {
    let ([year, month, ..], modifier) = (parts(wall), modifier.trim().to_ascii_lowercase());
    let months = year * 12 + month - 1;
    let (amount, unit) = modifier.rsplit_once(' ')?;
    let moved = match (amount.trim(), unit.trim_end_matches('s')) {
        ("start of", "day") => wall - wall.rem_euclid(DAY),
        ("start of", "month") => month_start(months)?,
        ("start of", "year") => month_start(year * 12)?,
        (amount, unit @ ("month" | "year")) => {
            let more = i64::from(amount.parse::<i32>().ok()?) * if unit == "year" { 12 } else { 1 };
            month_start(months + more)?.checked_add(wall.checked_sub(month_start(months)?)?)?
        }
        (amount, unit) => {
            let units = [("second", SECOND), ("minute", MINUTE), ("hour", HOUR), ("day", DAY)];
            let size = units.iter().find(|(name, _)| *name == unit)?.1 as f64;
            wall.checked_add((amount.parse::<f64>().ok().filter(|amount| amount.is_finite())? * size) as i64)?
        }
    };
    (0..=9999).contains(&parts(moved)[0]).then_some(moved)
}

pub fn datetime(args: &[Value]) -> Cell<'static> {
    let moved = moment(args[0]).and_then(|time| {
        let wall = args[1..].iter().try_fold(wall_clock(args[0])?, |wall, &by| modified(wall, &text::of(by)))?;
        Some(Timestamp { micros: wall - offset_of(time), ..time })
    });
    moved.map_or(NULL, |time| Cell::Plain(Value::Timestamp(time)))
}

pub fn date(args: &[Value]) -> Cell<'static> {
    day(datetime(args).value()).map_or(NULL, |days| Cell::Plain(Value::Date(days)))
}

fn formatted(format: &str, value: Value) -> Option<String> {
    let (wall, days) = (wall_clock(value)?, i64::from(day(value)?));
    let (parts, mut out) = (parts(wall), String::new());
    let mut letters = format.chars();
    while let Some(letter) = letters.next() {
        let (number, width) = match if letter == '%' { Some(letters.next()?) } else { None } {
            None | Some('%') => {
                out.push(letter);
                continue;
            }
            Some('Y') => (parts[0], 4),
            Some('j') => (days - month_start(parts[0] * 12)? / DAY + 1, 3),
            Some('w') => ((days + 4).rem_euclid(7), 1),
            Some('W') => ((days - month_start(parts[0] * 12)? / DAY + 7 - (days + 3).rem_euclid(7)) / 7, 2),
            Some('s') => (moment(value)?.micros.div_euclid(SECOND), 1),
            Some(code) => (parts["mdHMS".find(code)? + 1], 2),
        };
        write!(out, "{number:0width$}").ok()?;
    }
    Some(out)
}

pub fn strftime(args: &[Value]) -> Cell<'static> {
    formatted(&text::of(args[0]), args[1]).map_or(NULL, Cell::Text)
}

/// Whether [`strftime`] has all the codes of a format. The others are left to `to_char`.
pub fn is_plain_format(literal: Option<Value>) -> Result<bool> {
    let Some(text) = literal.map(text::of) else { return Ok(false) };
    let is_known =
        |rest: &str| rest.trim_start_matches('-').starts_with(|code| "YmdHMSjwWsyebBaAIpFTRuUVGfz".contains(code));
    if !text.replace("%%", "").split('%').skip(1).all(is_known) {
        bail!(
            "invalid_expression",
            "strftime takes a format first, which may hold %Y %y %m %b %B %d %e %a %A %H %I %p %M %S %f %z %F %T %j %w %u %W %V %G and %s."
        );
    }
    Ok(formatted(&text, Value::Date(0)).is_some())
}

/// One that is not understood would make every row null.
pub fn check_modifier(literal: Option<Value>) -> Result<()> {
    if literal.is_some_and(|literal| modified(0, &text::of(literal)).is_none()) {
        bail!("invalid_expression", "A date is moved by a text like '+7 days', '-1 month' or 'start of year'.");
    }
    Ok(())
}
