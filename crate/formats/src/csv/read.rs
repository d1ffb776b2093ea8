use super::layout::{Layout, find_layout};
use super::quoting::{needs_quotes, unguarded};
use super::records::{Cell, is_blank};
use super::trim::trim_rows;
use crate::cells::{Typing, text_of, type_columns};
use crate::coordinate_fields::{as_numbers, find_pair, take_geometry};
use crate::tally::Tally;
use crate::{FileLayer, ReadOptions, limits};
use alidade_message::{Result, bail, count, list, msg};
use alidade_project::{Column, FieldType, Receipt, Table, Value};

/// The share of the time that splitting the text takes; the rest goes to typing it.
const SPLITTING: f64 = 0.5;

/// A column as the file has it.
pub struct RawColumn {
    pub cells: Column,
    /// Some value in it has no quotes.
    pub has_bare: bool,
}

impl RawColumn {
    pub fn has_values(&self) -> bool {
        self.cells.iter().any(|cell| !text_of(cell).is_empty())
    }
}

pub fn read(text: &str, options: ReadOptions, progress: &dyn Fn(f64)) -> Result<FileLayer> {
    let mut receipt = Receipt::default();
    let layout = find_layout(text, &mut receipt)?;
    let columns = split(&layout, &mut receipt, progress)?;
    let quotes_mean_text = columns.iter().any(|column| column.has_bare) || !quotes_all(&layout);
    let (mut table, is_quoted) = named(&layout.header, columns, &mut receipt);
    if is_quoted.contains(&false) || !quotes_mean_text {
        trim_rows(&mut table, &mut receipt);
    }
    let pair = find_pair(&table.fields, false).filter(|pair| pair.is_angles && !options.as_table);
    let (mut untyped, mut quoted_names) = (Vec::new(), Vec::new());
    for (at, (field, is_quoted)) in table.fields.iter_mut().zip(is_quoted).enumerate() {
        let is_angle = pair.is_some_and(|pair| pair.fields.contains(&at));
        // JSON and numbers with commas have to be quoted, so there the quotes say nothing.
        let needed_quotes = |cell| {
            text_of(cell).starts_with(['[', '{']) || (layout.records.delimiter == b',' && text_of(cell).contains(','))
        };
        if let Some(numbers) = is_angle.then(|| as_numbers(&field.column)).flatten() {
            field.column = numbers;
        } else if !(is_quoted && quotes_mean_text) || field.column.iter().any(needed_quotes) {
            untyped.push(field);
        } else if field.column.iter().take(20).all(|cell| needs_quotes(text_of(cell))) {
            quoted_names.push(field.name.clone());
        }
    }
    let has_semicolons = layout.records.delimiter == b';';
    let typing = Typing { day_first: options.day_first, decimal_comma: options.decimal_comma, has_semicolons };
    type_columns(&mut untyped, &typing, &mut receipt)?;
    if !quoted_names.is_empty() {
        receipt.notes.push(msg!("Values in quotes were kept as text in: {fields}.", fields = list(quoted_names)));
    }
    table.fields.iter_mut().for_each(|field| unguard(&mut field.column));
    let mut layer = FileLayer { table, receipt, ..FileLayer::default() };
    take_geometry(&mut layer, options)?;
    Ok(layer)
}

/// Whether the file quotes cells that have no need of it, going by its header and its first row.
fn quotes_all(layout: &Layout) -> bool {
    let (mut records, mut first) = (layout.records, Vec::new());
    let is_needless = |cell: &Cell| cell.is_quoted && !needs_quotes(&cell.text);
    layout.header.iter().any(is_needless) || (records.next(&mut first).is_ok() && first.iter().any(is_needless))
}

fn split(layout: &Layout, receipt: &mut Receipt, progress: &dyn Fn(f64)) -> Result<Vec<RawColumn>> {
    let new_column = |_| RawColumn { cells: Column::new(FieldType::Text), has_bare: false };
    let mut columns: Vec<_> = layout.header.iter().map(new_column).collect();
    let named = layout.header.iter().rposition(|cell| !cell.text.is_empty()).map_or(0, |last| last + 1);
    let (mut records, mut cells, mut short) = (layout.records, Vec::new(), Tally::default());
    let (quotes_all, mut rows) = (quotes_all(layout), 0);
    loop {
        let start = records;
        if !records.next(&mut cells)? {
            short.report(&mut receipt.warnings, msg!("Rows with fewer cells than the header were filled with null."));
            return Ok(columns);
        }
        if is_blank(&cells, quotes_all) {
            continue;
        }
        if cells.get(columns.len()..).is_some_and(|extra| !is_blank(extra, true)) {
            bail!(
                "invalid_file",
                "Line {line} has {cells}, but the header has {names}. A value with a separator in it needs quotes.",
                line = start.line(),
                cells = count(cells.len(), "cell", "cells"),
                names = columns.len()
            );
        }
        if cells.len() < named {
            short.add(rows);
        }
        for (at, column) in columns.iter_mut().enumerate() {
            let cell = cells.get(at).filter(|cell| cell.is_quoted || !cell.text.is_empty());
            column.has_bare |= cell.is_some_and(|cell| !cell.is_quoted);
            column.cells.push(cell.map_or(Value::Null, |cell| Value::Text(&cell.text)));
        }
        rows += 1;
        limits::check_table(rows, columns.len())?;
        if rows % 8192 == 0 {
            progress(SPLITTING * records.at as f64 / records.text.len() as f64);
        }
    }
}

/// The table, and for each of its fields whether it has values and all are quoted.
pub fn named(header: &[Cell], columns: Vec<RawColumn>, receipt: &mut Receipt) -> (Table, Vec<bool>) {
    let mut table = Table::with_rows(columns.first().map_or(0, |column| column.cells.len()));
    let (mut is_quoted, mut renamed) = (Vec::new(), Vec::new());
    for (at, (cell, column)) in header.iter().zip(columns).enumerate() {
        let has_values = column.has_values();
        let name = match unguarded(&cell.text).trim() {
            "" if !has_values => continue,
            "" => format!("field_{}", at + 1),
            name => name.into(),
        };
        is_quoted.push(has_values && !column.has_bare);
        renamed.extend(Some(table.add_field(&name, column.cells)).filter(|given| *given != name));
    }
    if !renamed.is_empty() {
        receipt.notes.push(msg!("Columns that repeat a name were numbered: {fields}.", fields = list(renamed)));
    }
    (table, is_quoted)
}

fn unguard(column: &mut Column) {
    fn plain(cell: Value) -> Value {
        if let Value::Text(text) = cell { Value::Text(unguarded(text)) } else { cell }
    }
    if column.kind() == FieldType::Text && column.iter().any(|cell| text_of(cell).starts_with('\'')) {
        *column = Column::from_values(FieldType::Text, column.iter().map(plain));
    }
}
