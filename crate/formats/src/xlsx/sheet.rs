//! The table on a sheet. Its header, its units and totals, and its coordinates are found by the rules for CSV.

use super::MOST_DIGITS;
use super::cell::Kind;
use super::grid::{Filled, Grid};
use super::header::header;
use crate::cells::{MICROS_PER_DAY, Typing, is_missing, moment, note_day_counts, number_at, text_of, type_columns};
use crate::coordinate_fields::{as_numbers, find_pair, take_geometry};
use crate::csv::{RawColumn, named, trim_rows};
use crate::growing_column::GrowingColumn;
use crate::tally::Tally;
use crate::{FileLayer, ReadOptions, limits};
use alidade_message::{Result, msg, private};
use alidade_project::{Column, Field, FieldType, Receipt, Table, Timestamp, Value};
use std::collections::{BTreeSet, HashMap};

/// The kind of each cell of a column. `None` is an empty one.
type Kinds = Vec<Option<Kind>>;

pub fn read(mut grid: Grid, options: ReadOptions) -> Result<FileLayer> {
    grid.sort();
    let mut receipt = Receipt::default();
    let rows: Vec<&[Filled]> = grid.cells.chunk_by(|a, b| a.row == b.row).collect();
    let used: Vec<u32> = grid.cells.iter().map(|cell| cell.column).collect::<BTreeSet<_>>().into_iter().collect();
    limits::check_table(rows.len(), used.len())?;
    limits::check_sheet_cells(rows.len() * used.len())?;
    let (header, body) = header(&grid, &rows, &used, &mut receipt);
    let (columns, mut kinds) = columns(&grid, &rows[body..], &used, &mut receipt)?;
    drop(grid);
    // `named` leaves out the same columns.
    let mut is_kept =
        header.iter().zip(&columns).map(|(name, column)| !name.text.trim().is_empty() || column.has_values());
    kinds.retain(|_| is_kept.next() == Some(true));
    let (mut table, _) = named(&header, columns, &mut receipt);
    // A sheet whose every text is formatted as text was written by a program, and has only data.
    if kinds.iter().flatten().any(|&kind| kind == Some(Kind::Text)) {
        let kept = trim_rows(&mut table, &mut receipt);
        kinds.iter_mut().for_each(|kinds| *kinds = kinds[kept.clone()].to_vec());
    }
    give_types(&mut table, &kinds, options, &mut receipt)?;
    let mut layer = FileLayer { table, receipt, ..FileLayer::default() };
    take_geometry(&mut layer, options)?;
    Ok(layer)
}

/// A cell that is merged over several rows gives its value to each.
fn columns(
    grid: &Grid,
    rows: &[&[Filled]],
    used: &[u32],
    receipt: &mut Receipt,
) -> Result<(Vec<RawColumn>, Vec<Kinds>)> {
    let ends: HashMap<_, _> = grid.merges.iter().map(|merge| (merge.start, merge.end.0)).collect();
    let mut columns: Vec<_> =
        used.iter().map(|_| RawColumn { cells: Column::new(FieldType::Text), has_bare: true }).collect();
    let (mut kinds, mut above) = (vec![Kinds::new(); used.len()], vec![None::<(&Filled, u32)>; used.len()]);
    let (mut repeated, mut size) = (Tally::default(), 0);
    for (index, row) in rows.iter().enumerate() {
        let mut cells = row.iter().peekable();
        for (at, &column) in used.iter().enumerate() {
            let own = cells.next_if(|cell| cell.column == column);
            if let Some(cell) = own {
                above[at] = ends.get(&(cell.row, column)).map(|&end| (cell, end));
            }
            let cell = own.or(above[at].filter(|&(_, end)| row[0].row <= end).map(|(cell, _)| cell));
            if let (None, Some(cell)) = (own, cell) {
                repeated.add(index);
                size += grid.text(cell).len() as u64;
                limits::check_unpacked(size)?;
            }
            columns[at].cells.push(cell.map_or(Value::Null, |cell| Value::Text(grid.text(cell))));
            kinds[at].push(cell.map(|cell| cell.kind));
        }
    }
    repeated.report(&mut receipt.warnings, msg!("The value of a cell merged over several rows was given to each."));
    Ok((columns, kinds))
}

/// Text cells are typed apart from the others, so that a decimal comma in them says nothing of a stored number.
fn give_types(table: &mut Table, kinds: &[Kinds], options: ReadOptions, receipt: &mut Receipt) -> Result<()> {
    let pair = find_pair(&table.fields, false).filter(|pair| pair.is_angles && !options.as_table);
    let mut open = Vec::new();
    for (at, (field, kinds)) in table.fields.iter_mut().zip(kinds).enumerate() {
        if let Some(row) = kinds.iter().position(|&kind| kind == Some(Kind::Error)) {
            let mut errors = Tally::default();
            (row..kinds.len()).filter(|&row| kinds[row] == Some(Kind::Error)).for_each(|row| errors.add(row));
            let mark = private(field.column.get(row));
            let what =
                msg!("In \"{field}\", errors such as {mark} were read as null.", field = &field.name, mark = mark);
            errors.report(&mut receipt.warnings, what);
            field.column = only(&field.column, kinds, |kind| kind != Kind::Error);
        }
        let is_angle = pair.is_some_and(|pair| pair.fields.contains(&at));
        if let Some(numbers) = is_angle.then(|| as_numbers(&field.column)).flatten() {
            field.column = numbers;
        } else if !is_text(&field.column, kinds) {
            let column = only(&field.column, kinds, |kind| kind != Kind::Typed);
            open.push((at, Field { name: field.name.clone(), role: field.role, column }));
        } else if kinds.contains(&Some(Kind::Typed)) {
            receipt.notes.push(kept_as_text(field));
        }
    }
    let typing = Typing { day_first: options.day_first, decimal_comma: options.decimal_comma, has_semicolons: false };
    type_columns(&mut open.iter_mut().map(|(_, field)| field).collect::<Vec<_>>(), &typing, receipt)?;
    for (at, texts) in open {
        let field = &mut table.fields[at];
        match joined(&field.column, &kinds[at], &texts.column) {
            Some(column) => {
                if texts.kind() == FieldType::Text {
                    note_day_counts(&field.name, &column, receipt);
                }
                field.column = column;
            }
            None if kinds[at].contains(&Some(Kind::Typed)) => receipt.notes.push(kept_as_text(field)),
            None => {}
        }
    }
    Ok(())
}

fn kept_as_text(field: &Field) -> alidade_message::Message {
    msg!("\"{field}\" was kept as text, since no one type holds all its values.", field = &field.name)
}

fn only(cells: &Column, kinds: &Kinds, is_wanted: fn(Kind) -> bool) -> Column {
    let wanted =
        cells.iter().zip(kinds).map(|(cell, kind)| if kind.is_some_and(is_wanted) { cell } else { Value::Null });
    Column::from_values(FieldType::Text, wanted)
}

/// Digits that a cell could have held as a number, and holds as text, are a code.
fn is_text(cells: &Column, kinds: &Kinds) -> bool {
    let is_code = |text: &str| text.len() <= MOST_DIGITS && text.bytes().all(|byte| byte.is_ascii_digit());
    kinds.contains(&Some(Kind::Literal))
        || (!kinds.contains(&Some(Kind::Typed)) && cells.iter().map(text_of).all(is_code))
}

/// The typed cells together with what the text cells were read as, if one type holds both.
fn joined(cells: &Column, kinds: &Kinds, texts: &Column) -> Option<Column> {
    let typed = |row: usize| (kinds[row] == Some(Kind::Typed)).then(|| text_of(cells.get(row)));
    let has_times =
        texts.kind() == FieldType::Timestamp || (0..cells.len()).filter_map(typed).any(|text| text.contains(':'));
    let mut column = GrowingColumn::new();
    for row in 0..cells.len() {
        let value = match (typed(row), texts.get(row)) {
            (None, Value::Text(text)) => is_missing(text).then_some(Value::Null)?,
            (None, value) => value,
            (Some(flag @ ("true" | "false")), _) => Value::Boolean(flag == "true"),
            (Some(text), _) => match number_at(text, 0).filter(|&(_, end)| end == text.len()) {
                Some((number, _)) => {
                    column.set_number(row, number, text);
                    continue;
                }
                None => moment(text, true)?,
            },
        };
        column.set(
            row,
            match value {
                Value::Date(days) if has_times => {
                    Value::Timestamp(Timestamp { micros: i64::from(days) * MICROS_PER_DAY, offset: None })
                }
                value => value,
            },
        );
    }
    (column.kind() != FieldType::Text).then(|| column.finish(cells.len()))
}
