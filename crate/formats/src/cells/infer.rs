//! Columns of text into columns of the type that every one of their cells has.

use super::date::{MICROS_PER_DAY, moment};
use super::number::{any_number, plain_number, respell};
use crate::growing_column::GrowingColumn;
use crate::json::{Scanner, Token};
use crate::tally::Tally;
use crate::text::excerpt;
use alidade_message::{Result, bail, list, msg, private};
use alidade_project::{Column, Field, FieldType, Receipt, Timestamp, Value};

/// What a file's layout and the person say of how its values are spelled.
pub struct Typing {
    pub day_first: Option<bool>,
    pub decimal_comma: Option<bool>,
    /// Semicolons between cells suggest commas inside numbers.
    pub has_semicolons: bool,
}

/// A column that can be read in two ways, with either reading if it fits.
enum Readings {
    /// With a decimal point, and with a decimal comma.
    Numbers([Option<Column>; 2]),
    /// With the month first, and with the day first.
    Dates([Option<Column>; 2]),
    Settled(Option<Column>),
}

/// Gives each field its type. One that can be read in two ways follows the fields that cannot.
pub fn type_columns(fields: &mut [&mut Field], typing: &Typing, receipt: &mut Receipt) -> Result<()> {
    let (mut decimals, mut orders) = ([false; 2], [false; 2]);
    let (mut open, mut respelled) = (Vec::new(), Vec::new());
    for field in fields {
        let (pair, seen, is_date) = match readings(&field.column) {
            Readings::Settled(column) => {
                adopt(field, column, &mut respelled, receipt);
                continue;
            }
            Readings::Numbers(pair) => (pair, &mut decimals, false),
            Readings::Dates(pair) => (pair, &mut orders, true),
        };
        match pair {
            [None, Some(_)] if !is_date && has_stray_commas(&field.column, typing) => explain_text(field, receipt),
            [Some(one), Some(other)] => open.push((field, [one, other], is_date)),
            [one, other] => {
                seen[usize::from(one.is_none())] = true;
                adopt(field, one.or(other), &mut respelled, receipt);
            }
        }
    }
    let shown = |seen: [bool; 2]| (seen[0] != seen[1]).then_some(seen[1]);
    for (field, [one, other], is_date) in open {
        let row = (0..one.len()).find(|&row| one.get(row) != other.get(row)).unwrap_or_default();
        let text = text_of(field.column.get(row));
        let told = if is_date { typing.day_first.or(shown(orders)) } else { typing.decimal_comma.or(shown(decimals)) };
        if is_date && told.is_none() {
            bail!(
                "ambiguous_dates",
                "The dates in \"{field}\" may have the day or the month first: row {row} has {value}. Say which.",
                field = &field.name,
                row = row + 1,
                value = private(text)
            );
        }
        let column = if told.unwrap_or(typing.has_semicolons && text.contains(',')) { other } else { one };
        if text.contains(',') || (text.contains('.') && (typing.has_semicolons || told == Some(true))) {
            let lines = if told.is_some() { &mut receipt.notes } else { &mut receipt.warnings };
            lines.push(msg!(
                "In \"{field}\", {text} could be read in two ways, and was read as {value}.",
                field = &field.name,
                text = private(text),
                value = private(column.get(row))
            ));
        }
        adopt(field, Some(column), &mut respelled, receipt);
    }
    if !respelled.is_empty() {
        receipt.notes.push(msg!("Numbers and dates were read so: {examples}.", examples = list(respelled)));
    }
    Ok(())
}

/// A few cells such as 52,13 are no reason to read many a 52.123 as thousands.
fn has_stray_commas(cells: &Column, typing: &Typing) -> bool {
    let count = |is: fn(&str) -> bool| cells.iter().filter(|&cell| is(text_of(cell))).count();
    !typing.decimal_comma.unwrap_or(typing.has_semicolons)
        && count(|text| text.contains('.') && plain_number(text).is_some()) > count(|text| text.contains(','))
}

fn readings(cells: &Column) -> Readings {
    let Some(first) = cells.iter().map(text_of).find(|text| !is_missing(text)) else { return Readings::Settled(None) };
    if any_number(first).is_some() {
        let point = numbers(cells, '.');
        let has_marks = || cells.iter().any(|cell| text_of(cell).contains(['.', ',']));
        return if has_marks() { Readings::Numbers([point, numbers(cells, ',')]) } else { Readings::Settled(point) };
    }
    if moment(first, true).or(moment(first, false)).is_some() {
        let day_first = dates(cells, true);
        let year_is_first = |cell| text_of(cell).bytes().take(4).all(|byte| byte.is_ascii_digit());
        let month_first = if cells.iter().all(year_is_first) { None } else { Some(dates(cells, false)) };
        return match month_first {
            Some(month_first) if month_first != day_first => Readings::Dates([month_first, day_first]),
            _ => Readings::Settled(day_first),
        };
    }
    Readings::Settled(convert(cells, &mut |text, row, column| {
        match boolean(text) {
            Some(flag) => column.set(row, Value::Boolean(flag)),
            None => column.set(row, Value::Json(&nested(text)?)),
        }
        Some(())
    }))
}

/// The column that `set` makes, unless it fails on a cell that is not a mark for a missing value.
fn convert(cells: &Column, set: &mut dyn FnMut(&str, usize, &mut GrowingColumn) -> Option<()>) -> Option<Column> {
    let mut column = GrowingColumn::new();
    for (row, text) in cells.iter().map(text_of).enumerate() {
        if set(text, row, &mut column).is_none() && !is_missing(text) {
            return None;
        }
    }
    (column.kind() != FieldType::Text).then(|| column.finish(cells.len()))
}

fn numbers(cells: &Column, decimal: char) -> Option<Column> {
    let (mut plain, mut unit) = (String::new(), ' ');
    convert(cells, &mut |text, row, column| {
        if let Some(number) = plain_number(text).filter(|_| decimal == '.') {
            column.set_number(row, number, text);
            return Some(());
        }
        let sign = respell(text, decimal, &mut plain)?;
        if sign != ' ' && ![' ', sign].contains(&std::mem::replace(&mut unit, sign)) {
            return None;
        }
        plain_number(&plain).map(|number| column.set_number(row, number, &plain))
    })
}

fn dates(cells: &Column, day_first: bool) -> Option<Column> {
    let has_times = cells.iter().any(|cell| text_of(cell).contains(':'));
    convert(cells, &mut |text, row, column| {
        let value = match moment(text, day_first)? {
            Value::Date(days) if has_times => {
                Value::Timestamp(Timestamp { micros: i64::from(days) * MICROS_PER_DAY, offset: None })
            }
            value => value,
        };
        column.set(row, value);
        Some(())
    })
}

/// Puts `typed` in the field's place, and says what that changed, or why a column of numbers stays text.
fn adopt(
    field: &mut Field,
    typed: Option<Column>,
    respelled: &mut Vec<alidade_message::Message>,
    receipt: &mut Receipt,
) {
    let Some(typed) = typed else { return explain_text(field, receipt) };
    let (mut missing, mut example) = (Tally::default(), None);
    for (row, text) in field.column.iter().map(text_of).enumerate() {
        let is_usual = |byte: u8| byte.is_ascii_digit() || b".-+eE".contains(&byte);
        match typed.get(row) {
            Value::Null if !text.is_empty() => missing.add(row),
            Value::Int(_) | Value::Float(_) if example.is_none() && !text.bytes().all(is_usual) => example = Some(row),
            Value::Date(_) | Value::Timestamp(_) if text.as_bytes().get(4) != Some(&b'-') => {
                example = example.or(Some(row))
            }
            _ => {}
        }
    }
    let quoted = |row| private(text_of(field.column.get(row)));
    if let Some(row) = example {
        let value = private(typed.get(row));
        respelled.push(msg!(
            "{text} in \"{field}\" as {value}",
            text = quoted(row),
            field = &field.name,
            value = value
        ));
    }
    if missing.rows > 0 {
        let what = msg!(
            "In \"{field}\", marks such as {mark} were read as null.",
            field = &field.name,
            mark = quoted(missing.first)
        );
        missing.report(&mut receipt.notes, what);
    }
    note_day_counts(&field.name, &typed, receipt);
    field.column = typed;
}

pub fn note_day_counts(name: &str, typed: &Column, receipt: &mut Receipt) {
    // These are the years 1954 to 2064 in a spreadsheet's count of days.
    let is_day_count = |cell: Value| cell.as_f64().is_none_or(|days| (20_000.0..60_000.0).contains(&days));
    let lower = name.to_lowercase();
    let is_named_so =
        ["date", "datum", "fecha", "time", "day", "start", "seen"].iter().any(|word| lower.contains(word))
            || ["ed", "_at", "_on", "end"].iter().any(|end| lower.ends_with(end));
    if typed.kind().is_numeric() && is_named_so && typed.iter().all(is_day_count) {
        receipt.notes.push(msg!("\"{field}\" was read as numbers, but may be a spreadsheet's dates.", field = name));
    }
}

/// Says so when most of a column's first values are numbers or dates, perhaps with a unit, and the column is not.
fn explain_text(field: &Field, receipt: &mut Receipt) {
    let cells = || field.column.iter().map(text_of).enumerate().filter(|(_, text)| !is_missing(text));
    let is_value = |text: &str| any_number(text).is_some() || moment(text, true).or(moment(text, false)).is_some();
    let unit = cells().next().and_then(|(_, text)| text.rsplit_once(' ')).map_or("", |(_, unit)| unit);
    let with_unit = |text: &str| is_value(text) || text.strip_suffix(unit).is_some_and(|text| is_value(text.trim()));
    let (values, all) =
        cells().take(20).fold((0, 0), |(values, all), (_, text)| (values + usize::from(with_unit(text)), all + 1));
    if values == 0 || values * 2 < all {
        return;
    }
    receipt.notes.push(match cells().find(|(_, text)| !is_value(text)) {
        Some((row, text)) => msg!(
            "\"{field}\" was kept as text, since row {row} has {value}.",
            field = &field.name,
            row = row + 1,
            value = private(excerpt(text))
        ),
        None => msg!("\"{field}\" was kept as text, since no one type holds all its values.", field = &field.name),
    });
}

/// A text column as dates or timestamps, if it would be written back letter for letter.
pub fn exact_times(cells: &Column) -> Option<Column> {
    let mut column = GrowingColumn::new();
    for (row, cell) in cells.iter().enumerate().filter(|(_, cell)| !cell.is_null()) {
        let Value::Text(text) = cell else { return None };
        column.set(row, moment(text, true).filter(|value| value.to_string() == text)?);
    }
    (column.kind() != FieldType::Text).then(|| column.finish(cells.len()))
}

/// Whether a cell like this could be read as something other than text.
pub fn looks_typed(text: &str) -> bool {
    is_missing(text)
        || boolean(text).is_some()
        || any_number(text).is_some()
        || moment(text, true).or(moment(text, false)).is_some()
        || nested(text).is_some()
}

/// A text cell without the spaces round it. Any other cell is empty.
#[inline]
pub fn text_of(cell: Value<'_>) -> &str {
    if let Value::Text(text) = cell { text.trim_ascii() } else { "" }
}

/// Whether it is empty, or what people and programs write for "no value".
pub fn is_missing(text: &str) -> bool {
    const MARKS: [&str; 13] =
        ["na", "n/a", "n.a.", "nan", "null", "none", "nil", "inf", "-inf", "infinity", "-infinity", "?", "\\n"];
    const SPREADSHEET_ERRORS: [&str; 7] = ["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"];
    text.trim_start_matches(['-', '–', '—', '.']).is_empty()
        || MARKS.iter().chain(&SPREADSHEET_ERRORS).any(|mark| mark.eq_ignore_ascii_case(text))
}

fn boolean(text: &str) -> Option<bool> {
    ["false", "true"].iter().position(|word| word.eq_ignore_ascii_case(text)).map(|at| at == 1)
}

/// The text without its spacing, if it is a JSON list or object.
pub fn nested(text: &str) -> Option<String> {
    let mut scanner = Scanner::new(text);
    if !matches!(scanner.peek(), b'[' | b'{') {
        return None;
    }
    if let Token::Nested(json) = scanner.token().ok()? { scanner.is_done().then_some(json) } else { None }
}
