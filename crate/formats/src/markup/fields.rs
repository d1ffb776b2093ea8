//! Attributes that come as text, a row at a time and in any order, and get their types at the end.

use crate::cells::{MICROS_PER_DAY, Number, Typing, is_missing, moment, nested, plain_number, text_of, type_columns};
use crate::{ReadOptions, json, limits};
use alidade_message::{Result, list, msg};
use alidade_project::{Column, Field, FieldType, Receipt, Table, Timestamp, Value, sort_by};
use std::collections::HashMap;

struct Entry {
    name: String,
    cells: Column,
    /// `None` leaves it to the values.
    kind: Option<FieldType>,
    is_declared: bool,
    /// Where it stands among the fields.
    rank: usize,
    /// The entry of the first value, if this holds a row's second or later value under one name.
    repeats: Option<usize>,
    /// The entries of the later values, and how many of them the last row has used.
    later: (Vec<usize>, usize),
}

#[derive(Default)]
pub struct Fields {
    entries: Vec<Entry>,
    by_name: HashMap<String, usize>,
    ranks: usize,
    row: usize,
    /// The values that the row has at its vertices: a name, a JSON list that is still open, and its length.
    lists: Vec<(String, Vec<u8>, usize)>,
}

impl Fields {
    /// A value of the current row. `kind` is the type that the format gives to values of this name.
    pub fn set(&mut self, name: &str, text: &str, kind: Option<FieldType>) -> Result<()> {
        let first = self.entry(name, kind)?;
        let mut at = first;
        if self.entries[first].cells.len() > self.row {
            let (later, used) = &self.entries[first].later;
            at = match later.get(*used) {
                Some(&at) => at,
                None => {
                    let at = self.add(name, kind, Some(first))?;
                    self.entries[first].later.0.push(at);
                    at
                }
            };
            self.entries[first].later.1 += 1;
        } else {
            self.entries[first].later.1 = 0;
        }
        let cells = &mut self.entries[at].cells;
        (cells.len()..self.row).for_each(|_| cells.push(Value::Null));
        cells.push(Value::Text(text));
        Ok(())
    }

    /// A value at one vertex of the current row. They become a list, and must come in order.
    pub fn set_at(&mut self, name: &str, vertex: usize, text: &str, is_text: bool) -> Result<()> {
        let at = self.lists.iter().position(|(own, ..)| own == name).unwrap_or(self.lists.len());
        if at == self.lists.len() {
            self.lists.push((name.into(), Vec::new(), 0));
        }
        limits::check_table(vertex, self.lists.len())?;
        let (_, list, length) = &mut self.lists[at];
        while *length <= vertex {
            list.push(if *length == 0 { b'[' } else { b',' });
            let value = match plain_number(text) {
                _ if *length < vertex || text.is_empty() => Value::Null,
                Some(Number::Int(number)) if !is_text => Value::Int(number),
                Some(Number::Float(number)) if !is_text => Value::Float(number),
                _ => Value::Text(text),
            };
            json::write_value(list, value);
            *length += 1;
        }
        Ok(())
    }

    /// A field that the file lists with its type, whether or not any row has a value for it.
    pub fn declare(&mut self, name: &str, kind: FieldType) -> Result<()> {
        let at = self.entry(name, None)?;
        let entry = &mut self.entries[at];
        if !entry.is_declared {
            self.ranks += 1;
            (entry.kind, entry.is_declared, entry.rank) = (Some(kind), true, self.ranks);
            if entry.later.0.is_empty() && entry.cells.len() <= self.row + 1 && !name.trim().is_empty() {
                entry.name = name.trim().into();
            }
        } else if entry.kind != Some(kind) {
            entry.kind = None;
        }
        Ok(())
    }

    /// Lists of values at vertices are filled up to `vertices`.
    pub fn end_row(&mut self, vertices: usize) -> Result<()> {
        for (name, mut list, length) in std::mem::take(&mut self.lists) {
            (length..vertices).for_each(|_| list.extend_from_slice(b",null"));
            list.push(b']');
            self.set(&name, &String::from_utf8_lossy(&list), Some(FieldType::Json))?;
        }
        self.row += 1;
        limits::check_table(self.row, self.entries.len())
    }

    /// Adds the fields to a table of as many rows, except those that only repeat another.
    pub fn finish(mut self, table: &mut Table, options: ReadOptions, receipt: &mut Receipt) -> Result<()> {
        for Entry { cells, .. } in &mut self.entries {
            (cells.len()..self.row).for_each(|_| cells.push(Value::Null));
        }
        let is_copy = |entry: &Entry| {
            let first = entry.repeats.map(|first| &self.entries[first].cells);
            first.is_some_and(|first| {
                entry.cells.iter().zip(first.iter()).all(|(own, first)| own.is_null() || own == first)
            })
        };
        let mut order: Vec<_> = (0..self.entries.len()).filter(|&at| !is_copy(&self.entries[at])).collect();
        sort_by(&mut order, |&a, &b| self.entries[a].rank.cmp(&self.entries[b].rank));
        let (mut is_open, mut misfits, mut numbered) = (vec![false; table.fields.len()], Vec::new(), Vec::new());
        let earlier = table.fields.len();
        for at in order {
            let entry = &mut self.entries[at];
            let cells = std::mem::replace(&mut entry.cells, Column::new(FieldType::Text));
            if table.fields[..earlier]
                .iter()
                .any(|own| own.name.eq_ignore_ascii_case(&entry.name) && own.column == cells)
            {
                continue;
            }
            let typed = entry.kind.filter(|&kind| kind != FieldType::Text).map(|kind| as_type(&cells, kind));
            if matches!(typed, Some(None)) && entry.is_declared {
                misfits.push(entry.name.clone());
            }
            is_open.push(entry.kind.is_none() || (matches!(typed, Some(None)) && entry.is_declared));
            let name = table.add_field(&entry.name, typed.flatten().unwrap_or(cells));
            numbered.extend((name != entry.name).then_some(name));
        }
        if !misfits.is_empty() {
            let fields = list(misfits);
            receipt
                .notes
                .push(msg!("Values do not have the type that the file declares in: {fields}.", fields = fields));
        }
        if !numbered.is_empty() {
            receipt.notes.push(msg!("Columns that repeat a name were numbered: {fields}.", fields = list(numbered)));
        }
        let mut open: Vec<&mut Field> =
            table.fields.iter_mut().zip(is_open).filter_map(|(field, is_open)| is_open.then_some(field)).collect();
        let typing =
            Typing { day_first: options.day_first, decimal_comma: options.decimal_comma, has_semicolons: false };
        type_columns(&mut open, &typing, receipt)
    }

    /// Makes sure that there is a field of this name.
    pub fn entry(&mut self, name: &str, kind: Option<FieldType>) -> Result<usize> {
        let key = name.trim().to_ascii_lowercase();
        if let Some(&at) = self.by_name.get(&key) {
            return Ok(at);
        }
        self.by_name.insert(key, self.entries.len());
        self.add(name, kind, None)
    }

    fn add(&mut self, name: &str, kind: Option<FieldType>, repeats: Option<usize>) -> Result<usize> {
        limits::check_table(self.row, self.entries.len() + 1)?;
        let name = Some(name.trim()).filter(|name| !name.is_empty()).unwrap_or("field").into();
        self.ranks += 1;
        let (cells, rank, later) = (Column::new(FieldType::Text), self.ranks, (Vec::new(), 0));
        self.entries.push(Entry { name, cells, kind, is_declared: false, rank, repeats, later });
        Ok(self.entries.len() - 1)
    }
}

/// By KML's or XML Schema's name for it, or by our own.
pub fn declared_type(name: &str) -> FieldType {
    match &*name.rsplit(':').next().unwrap_or_default().trim().to_ascii_lowercase() {
        "bool" | "boolean" => FieldType::Boolean,
        "int" | "integer" | "short" | "ushort" | "uint" | "unsignedint" | "unsignedshort" | "int32" => FieldType::Int32,
        "long" | "int64" => FieldType::Int64,
        "float" | "double" | "decimal" => FieldType::Float,
        "date" => FieldType::Date,
        "datetime" | "timestamp" => FieldType::Timestamp,
        "json" => FieldType::Json,
        _ => FieldType::Text,
    }
}

/// A date or time in ISO 8601, or in another spelling that leaves no doubt. Digits beyond microseconds are cut.
fn iso_moment(text: &str) -> Option<Value<'static>> {
    let sure = |text: &str| moment(text, true).filter(|value| moment(text, false).is_none_or(|other| other == *value));
    sure(text).or_else(|| {
        let (whole, rest) = text.split_once('.')?;
        let zone = rest.trim_start_matches(|letter: char| letter.is_ascii_digit());
        sure(&format!("{whole}.{}{zone}", rest[..rest.len() - zone.len()].get(..6)?))
    })
}

fn as_timestamp(value: Value) -> Option<Timestamp> {
    match value {
        Value::Date(days) => Some(Timestamp { micros: i64::from(days) * MICROS_PER_DAY, offset: None }),
        Value::Timestamp(time) => Some(time),
        _ => None,
    }
}

/// Milliseconds since 1970. A time without a zone is taken as UTC.
pub fn instant(text: &str) -> Option<f64> {
    Some(as_timestamp(iso_moment(text)?)?.micros as f64 / 1000.0)
}

/// `None` if some value is not of that type. Times are dates if none of them has a time of day.
fn as_type(cells: &Column, kind: FieldType) -> Option<Column> {
    let mut texts = cells.iter().map(text_of).filter(|text| !is_missing(text)).peekable();
    if texts.peek().is_none() {
        return Some(Column::from_values(kind, cells.iter().map(|_| Value::Null)));
    }
    let kind = match kind {
        FieldType::Date | FieldType::Timestamp if texts.any(|text| text.contains(':')) => FieldType::Timestamp,
        FieldType::Timestamp => FieldType::Date,
        kind => kind,
    };
    let mut column = Column::new(kind);
    for text in cells.iter().map(text_of) {
        let json;
        let value = match kind {
            FieldType::Boolean => ["0", "1", "false", "true", "no", "yes"]
                .iter()
                .position(|word| word.eq_ignore_ascii_case(text))
                .map(|at| Value::Boolean(at % 2 == 1)),
            FieldType::Int32 | FieldType::Int64 => text.parse().ok().map(Value::Int),
            FieldType::Float => text.parse().ok().map(Value::Float),
            FieldType::Date => iso_moment(text),
            FieldType::Timestamp => iso_moment(text).and_then(as_timestamp).map(Value::Timestamp),
            FieldType::Json => {
                json =
                    nested(text).or_else(|| serde_json::from_str::<serde_json::Value>(text).ok().map(|_| text.into()));
                json.as_deref().map(Value::Json)
            }
            FieldType::Text => Some(Value::Text(text)),
        };
        column.push(value.or(is_missing(text).then_some(Value::Null))?);
    }
    Some(column)
}
