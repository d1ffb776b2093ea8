//! One layer as the XML of a sheet.

use super::styles::Style;
use super::{END_OF_DAYS, EPOCH_1900, FIRST_SURE_DAY, MOST_DIGITS};
use crate::cells::MICROS_PER_DAY;
use crate::csv::{Added, header};
use crate::markup::XmlWriter;
use crate::tally::Tally;
use crate::{WriteOptions, limits, wkt};
use alidade_message::{Result, bail, count, list, msg};
use alidade_project::{Column, Receipt, Shape, Table, Value};
use std::fmt::Write;

pub const MAIN: &str = "http://schemas.openxmlformats.org/spreadsheetml/2006/main";
const MOST_ROWS: usize = 1_048_575;
const MOST_COLUMNS: usize = 16_384;
/// In UTF-16 units.
const LONGEST_TEXT: usize = 32_767;

/// At most so many UTF-16 units of a text.
pub fn cut(text: &str, most: usize) -> &str {
    let mut units = 0;
    let beyond = text.char_indices().take_while(|_| text.len() > most).find(|(_, letter)| {
        units += letter.len_utf16();
        units > most
    });
    beyond.map_or(text, |(at, _)| &text[..at])
}

/// Such as `AB7`, from a row and a column that count from 0.
pub fn address((row, column): (u32, u32)) -> String {
    let places = std::iter::successors(Some(column), |&column| (column / 26).checked_sub(1));
    let letters: Vec<char> = places.map(|place| char::from(b'A' + (place % 26) as u8)).collect();
    format!("{}{}", letters.iter().rev().collect::<String>(), u64::from(row) + 1)
}

pub fn sheet(table: &Table, options: WriteOptions, receipt: &mut Receipt, progress: &dyn Fn(f64)) -> Result<String> {
    let added = Added::to(table, options);
    let names = header(table, added, receipt);
    if names.is_empty() {
        bail!("invalid_arguments", "There is no column to write.");
    }
    if table.len() > MOST_ROWS || names.len() > MOST_COLUMNS {
        bail!(
            "too_large",
            "A sheet holds at most {rows} and {columns}. Export fewer, or choose CSV.",
            rows = count(MOST_ROWS, "row", "rows"),
            columns = count(MOST_COLUMNS, "column", "columns")
        );
    }
    let letters = (0..names.len() as u32).map(|column| address((0, column)).replace('1', "")).collect();
    let mut sheet = Sheet { xml: XmlWriter::new(), letters, line: 1, losses: Losses::default() };
    sheet.start(table, &names);
    let columns: Vec<_> = table.fields.iter().map(|field| (&field.column, Habits::of(&field.column))).collect();
    for row in 0..table.len() {
        (sheet.xml.row, sheet.line) = (row, row + 2);
        sheet.xml.raw(&format!("<row r=\"{}\">", row + 2));
        let start = sheet.xml.out.len();
        columns.iter().enumerate().for_each(|(at, (column, habits))| sheet.value(at, column.get(row), *habits));
        if let Some(shape) = table.shapes().and_then(|shapes| shapes.get(row)) {
            sheet.geometry(columns.len(), shape, added);
        }
        if sheet.xml.out.len() == start {
            sheet.losses.blank.add(row);
        }
        sheet.xml.raw("</row>\n");
        limits::check_unpacked(sheet.xml.out.len() as u64)?;
        if row % 4096 == 0 {
            progress(row as f64 / table.len() as f64);
        }
    }
    sheet.xml.raw("</sheetData></worksheet>");
    sheet.losses.report(receipt);
    let zoned = table.fields.iter().zip(&columns).filter(|(_, (_, habits))| habits.zones > 0);
    let (local, mixed): (Vec<_>, Vec<_>) = zoned.partition(|(_, (_, habits))| habits.zones == 1);
    let listed = |fields: &[(&alidade_project::Field, _)]| list(fields.iter().map(|(field, _)| &field.name));
    if !local.is_empty() {
        receipt
            .warnings
            .push(msg!("A sheet has no time zones, so they were left out of: {fields}.", fields = listed(&local)));
    }
    if !mixed.is_empty() {
        receipt
            .warnings
            .push(msg!("A sheet has no time zones, so these are in UTC: {fields}.", fields = listed(&mixed)));
    }
    if let Some(crs) = table.crs().filter(|crs| !crs.is_wgs84()) {
        receipt.warnings.push(msg!("The coordinates are in {crs}, which this format cannot record.", crs = &crs.id));
    }
    Ok(sheet.xml.out)
}

/// What a column's values have in common, which decides how each is written.
#[derive(Clone, Copy, Default)]
struct Habits {
    is_whole: bool,
    /// How many time zones it has: 0, 1, or 2 for more.
    zones: usize,
}

impl Habits {
    fn of(column: &Column) -> Habits {
        let mut zones =
            column.iter().filter_map(|value| if let Value::Timestamp(time) = value { time.offset } else { None });
        Habits {
            is_whole: column.iter().filter_map(Value::as_f64).all(|number| number.fract() == 0.0),
            zones: zones.next().map_or(0, |first| if zones.all(|zone| zone == first) { 1 } else { 2 }),
        }
    }
}

#[derive(Default)]
struct Losses {
    long_integer: Tally,
    long_text: Tally,
    long_shape: Tally,
    early: Tally,
    fine: Tally,
    infinite: Tally,
    timed: Tally,
    blank: Tally,
}

impl Losses {
    fn report(&self, receipt: &mut Receipt) {
        let Receipt { notes, warnings, .. } = receipt;
        let most = || count(LONGEST_TEXT, "character", "characters");
        self.long_integer
            .report(notes, msg!("Integers of more than 15 digits were written as text, since Excel rounds them."));
        self.early.report(notes, msg!("Dates outside March 1900 to the year 9999 were written as text."));
        self.long_text.report(warnings, msg!("A cell holds at most {most}, so longer text was cut.", most = most()));
        self.long_shape
            .report(warnings, msg!("A cell holds at most {most}, so longer geometry was left out.", most = most()));
        self.fine.report(warnings, msg!("A sheet keeps times only to the millisecond."));
        self.infinite.report(warnings, msg!("Infinity was written as null."));
        self.timed.report(warnings, msg!("The time at each vertex was left out."));
        self.blank.report(warnings, msg!("Rows that are all null are empty in a sheet, and readers skip them."));
    }
}

struct Sheet {
    xml: XmlWriter,
    /// Of each column's address.
    letters: Vec<String>,
    /// The row's number on the sheet.
    line: usize,
    losses: Losses,
}

impl Sheet {
    /// The header stays in view, and each column is wide enough for its first values: a date that is not shows as ####.
    fn start(&mut self, table: &Table, names: &[String]) {
        let end = address((table.len() as u32, names.len() as u32 - 1));
        self.xml.raw(&format!(
            r#"<worksheet xmlns="{MAIN}"><dimension ref="A1:{end}"/><sheetViews><sheetView workbookViewId="0">"#
        ));
        self.xml.raw(r#"<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews><cols>"#);
        for (at, name) in names.iter().enumerate() {
            let values =
                table.fields.get(at).into_iter().flat_map(|field| field.column.iter().filter(|value| !value.is_null()));
            let widest = values
                .take(100)
                .map(|value| value.to_string())
                .chain([name.clone()])
                .map(|text| text.chars().count())
                .max();
            let (number, width) = (at + 1, widest.unwrap_or(0).clamp(10, 50) + 2);
            self.xml.raw(&format!(r#"<col min="{number}" max="{number}" width="{width}" customWidth="1"/>"#));
        }
        self.xml.raw("</cols><sheetData>\n<row r=\"1\">");
        names.iter().enumerate().for_each(|(at, name)| self.text(at, name, Style::Header));
        self.xml.raw("</row>\n");
    }

    fn value(&mut self, column: usize, value: Value, habits: Habits) {
        let row = self.xml.row;
        match value {
            Value::Null => {}
            Value::Text(text) => self.text(column, text, Style::Text),
            Value::Json(json) => self.text(column, json, Style::General),
            Value::Boolean(flag) => drop(self.open(column, Style::General, " t=\"b\"").raw(if flag {
                "<v>1</v></c>"
            } else {
                "<v>0</v></c>"
            })),
            Value::Int(number) if number.unsigned_abs() >= 10u64.pow(MOST_DIGITS as u32) => {
                self.losses.long_integer.add(row);
                self.text(column, &number.to_string(), Style::General);
            }
            Value::Int(_) => self.number(column, value, Style::Integer),
            Value::Float(number) if number.is_infinite() => self.losses.infinite.add(row),
            Value::Float(_) => {
                self.number(column, value, if habits.is_whole { Style::Decimal } else { Style::General })
            }
            Value::Date(days) => self.time(column, value, i64::from(days).saturating_mul(MICROS_PER_DAY), Style::Date),
            Value::Timestamp(time) => {
                let offset = time.offset.filter(|_| habits.zones == 1).map_or(0, i64::from);
                self.time(column, value, time.micros.saturating_add(offset * 60_000_000), Style::Timestamp);
            }
        }
    }

    fn time(&mut self, column: usize, value: Value, micros: i64, style: Style) {
        let (day, rest) = (micros.div_euclid(MICROS_PER_DAY) + EPOCH_1900, micros.rem_euclid(MICROS_PER_DAY));
        if !(FIRST_SURE_DAY..END_OF_DAYS).contains(&day) {
            self.losses.early.add(self.xml.row);
            return self.text(column, &value.to_string(), Style::General);
        }
        if rest % 1000 != 0 {
            self.losses.fine.add(self.xml.row);
        }
        let count =
            if rest == 0 { Value::Int(day) } else { Value::Float(day as f64 + rest as f64 / MICROS_PER_DAY as f64) };
        self.number(column, count, style);
    }

    fn geometry(&mut self, column: usize, shape: Shape, added: Added) {
        if (0..shape.vertices().len()).any(|at| !shape.measures(at).time.is_nan()) {
            self.losses.timed.add(self.xml.row);
        }
        if added == Added::Wkt {
            let mut text = Vec::new();
            wkt::write(&mut text, shape);
            match text.len() {
                ..=LONGEST_TEXT => self.text(column, &String::from_utf8_lossy(&text), Style::Text),
                _ => self.losses.long_shape.add(self.xml.row),
            }
        } else if let Some(place) = shape.vertices().first() {
            let numbers = [place.x, place.y, shape.measures(0).z].into_iter().take(added.names().len());
            for (at, number) in numbers.enumerate().filter(|(_, number)| number.is_finite()) {
                self.number(column + at, Value::Float(number), Style::General);
            }
        }
    }

    fn number(&mut self, column: usize, value: Value, style: Style) {
        self.open(column, style, "").element("v", value).raw("</c>");
    }

    /// A cell of this type is never a formula, whatever it starts with.
    fn text(&mut self, column: usize, text: &str, style: Style) {
        let kept = cut(text, LONGEST_TEXT);
        if kept.len() < text.len() {
            self.losses.long_text.add(self.xml.row);
        }
        let mut escaped = String::with_capacity(kept.len());
        for (at, letter) in kept.char_indices() {
            // Excel spells what XML cannot hold as `_x0001_`, so text that looks like that needs it too.
            let is_lookalike = matches!(kept.as_bytes()[at..], [b'_', b'x', _, _, _, _, b'_', ..]);
            match is_lookalike || matches!(letter, '\0'..'\t' | '\u{b}'..' ' | '\u{fffe}' | '\u{ffff}') {
                true => escaped.push_str(&format!("_x{:04X}_", letter as u32)),
                false => escaped.push(letter),
            }
        }
        self.open(column, style, " t=\"inlineStr\"")
            .raw("<is><t xml:space=\"preserve\">")
            .text(&escaped)
            .raw("</t></is></c>");
    }

    fn open(&mut self, column: usize, style: Style, kind: &str) -> &mut XmlWriter {
        write!(self.xml.out, "<c r=\"{}{}\" s=\"{}\"{kind}>", self.letters[column], self.line, style as u8)
            .expect("a string takes any text");
        &mut self.xml
    }
}
