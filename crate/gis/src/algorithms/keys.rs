//! The keys that match the rows of two layers.

use super::grouping::key_columns;
use crate::expr::{parse_number, parse_time};
use crate::query::{Groups, shown};
use alidade_message::{Arg, list, msg};
use alidade_project::{Column, FieldType, Table, Value};
use rustc_hash::FxHashMap;
use std::io::Write;

const EXAMPLES: usize = 5;

/// The differences that keys are matched in spite of.
#[derive(Clone, Copy, Default)]
pub struct Ignoring {
    pub zeros: bool,
    pub case: bool,
    pub spaces: bool,
}

/// The key fields of two layers, pair by pair. Side 0 is the first layer.
pub struct Keys<'a> {
    pub sides: [Vec<&'a Column>; 2],
    rows: [usize; 2],
}

/// For each row of the first layer, the rows of the second that have its key.
pub struct Pairing {
    /// The rows of the second layer, a group for each key.
    pub groups: Groups,
    pub group_of: Vec<Option<usize>>,
}

impl Pairing {
    pub fn of(&self, row: usize) -> &[usize] {
        self.group_of[row].map_or(&[], |group| self.groups.get(group))
    }
}

impl<'a> Keys<'a> {
    pub fn new(tables: [&'a Table; 2], names: [&[String]; 2]) -> Self {
        Keys::of([0, 1].map(|side| key_columns(tables[side], names[side])))
    }

    /// Each side has the same number of columns, and at least one.
    pub fn of(sides: [Vec<&'a Column>; 2]) -> Self {
        Keys { rows: [sides[0][0].len(), sides[1][0].len()], sides }
    }

    pub fn pair(&self, ignoring: Ignoring) -> Pairing {
        let (mut known, mut bytes, mut members) = (FxHashMap::<Vec<u8>, usize>::default(), Vec::new(), Vec::new());
        for row in 0..self.rows[1] {
            if self.write(1, row, ignoring, &mut bytes) {
                let next = known.len();
                members.push((*known.entry(bytes.clone()).or_insert(next), row));
            }
        }
        members.sort_unstable();
        let mut groups = Groups::default();
        for group in members.chunk_by(|a, b| a.0 == b.0) {
            groups.members.extend(group.iter().map(|member| member.1));
            groups.ends.push(groups.members.len());
        }
        let find = |row| self.write(0, row, ignoring, &mut bytes).then(|| known.get(&bytes).copied()).flatten();
        Pairing { groups, group_of: (0..self.rows[0]).map(find).collect() }
    }

    /// Whether a part of the row's key is null or blank, so that it matches nothing.
    pub fn is_missing(&self, side: usize, row: usize) -> bool {
        self.sides[side].iter().any(|column| is_blank(column.get(row)))
    }

    pub fn shown(&self, side: usize, row: usize) -> Arg {
        match &self.sides[side][..] {
            [only] => shown(only.get(row)),
            all => msg!("({values})", values = list(all.iter().map(|column| shown(column.get(row))))).into(),
        }
    }

    /// The first few different keys of these rows.
    pub fn examples(&self, side: usize, rows: &[usize]) -> Arg {
        let mut examples = Vec::new();
        for key in rows.iter().take(1000).map(|&row| self.shown(side, row)) {
            if examples.len() < EXAMPLES && !examples.contains(&key) {
                examples.push(key);
            }
        }
        list(examples)
    }

    fn write(&self, side: usize, row: usize, ignoring: Ignoring, out: &mut Vec<u8>) -> bool {
        out.clear();
        for (column, other) in self.sides[side].iter().zip(&self.sides[1 - side]) {
            let written = match read_as(column.get(row), other.kind()) {
                value if is_blank(value) => return false,
                Value::Text(text) | Value::Json(text) => out.write_all(ignoring.apply(text).as_bytes()),
                Value::Float(number) => write!(out, "{}", number + 0.0),
                Value::Boolean(flag) if other.kind().is_numeric() => write!(out, "{}", u8::from(flag)),
                Value::Date(days) => write!(out, "@{}", i128::from(days) * 86_400_000_000),
                Value::Timestamp(time) => write!(out, "@{}", time.micros),
                value => write!(out, "{value}"),
            };
            written.expect("a vector takes any bytes");
            // No UTF-8 text holds this byte.
            out.push(0xff);
        }
        true
    }
}

fn is_blank(value: Value) -> bool {
    value.is_null() || matches!(value, Value::Text(text) if text.trim().is_empty())
}

/// Text that is compared with numbers or times is read as one, if it can be.
pub fn read_as(value: Value, other: FieldType) -> Value {
    match (value, other) {
        // In a code such as 1E3, the letter is no exponent.
        (Value::Text(text), _) if other.is_numeric() && !text.contains(['e', 'E']) => {
            parse_number(text).unwrap_or(value)
        }
        (Value::Text(text), FieldType::Date | FieldType::Timestamp) => parse_time(text).unwrap_or(value),
        _ => value,
    }
}

impl Ignoring {
    pub const ALL: Ignoring = Ignoring { zeros: true, case: true, spaces: true };

    fn apply(self, text: &str) -> std::borrow::Cow<'_, str> {
        let mut text = std::borrow::Cow::from(text);
        if self.spaces {
            text = text.replace(char::is_whitespace, "").into();
        }
        if self.zeros && text.starts_with('0') {
            text = text.trim_start_matches('0').to_owned().into();
        }
        if self.case { text.to_lowercase().into() } else { text }
    }
}
