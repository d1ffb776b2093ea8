//! Rows of a spreadsheet that are not data: units under the header, and totals at the foot.

use crate::cells::{any_number, is_missing, text_of};
use alidade_message::{list, msg, private};
use alidade_project::{Column, Receipt, Table};
use std::ops::Range;

const TOTAL_WORDS: [&str; 7] = ["total", "totals", "grand total", "sum", "summe", "gesamt", "totaal"];

/// Gives the rows that were kept.
pub fn trim_rows(table: &mut Table, receipt: &mut Receipt) -> Range<usize> {
    let mut rows = 0..table.len();
    if rows.len() < 3 {
        return rows;
    }
    let cells =
        |row| table.fields.iter().map(move |field| text_of(field.column.get(row))).filter(|text| !text.is_empty());
    let is_rule = cells(0).next().is_some() && cells(0).all(|text| text.bytes().all(|byte| byte == b'-'));
    if is_rule {
        receipt.notes.push(msg!("The row of dashes under the header was left out."));
        rows.start += 1;
    } else if has_units(table) {
        receipt.warnings.push(msg!(
            "The row under the header holds no data, and was left out: {units}.",
            units = list(cells(0).map(private))
        ));
        rows.start += 1;
    }
    let last = rows.end - 1;
    let label = cells(last).next().unwrap_or_default().trim_end_matches(':');
    if TOTAL_WORDS.iter().any(|word| word.eq_ignore_ascii_case(label)) {
        if table.fields.iter().any(|field| ends_in_its_sum(&field.column)) {
            receipt.warnings.push(msg!("The last row holds the totals of the others, and was left out."));
            rows.end -= 1;
        } else {
            receipt
                .warnings
                .push(msg!("The last row is labelled as a total, but is not the sum of the others. It was kept."));
        }
    }
    if rows.len() < table.len() {
        *table = table.take(&rows.clone().collect::<Vec<_>>());
        table.renumber();
    }
    rows
}

/// Whether the first row has only short words, and has them only above numbers or in brackets.
fn has_units(table: &Table) -> bool {
    let mut above_numbers = 0;
    for column in table.fields.iter().map(|field| &field.column) {
        let unit = text_of(column.get(0));
        if is_missing(unit) {
            continue;
        }
        let mut below = column.iter().skip(1).take(100).map(text_of).filter(|text| !is_missing(text)).peekable();
        let is_above_numbers = below.peek().is_some() && below.all(|text| any_number(text).is_some());
        let is_word =
            unit.len() <= 16 && !unit.starts_with(|first: char| first.is_ascii_digit()) && any_number(unit).is_none();
        if !is_word || !(is_above_numbers || unit.starts_with(['(', '['])) {
            return false;
        }
        above_numbers += usize::from(is_above_numbers);
    }
    above_numbers > 0 && table.fields.len() > 1
}

fn ends_in_its_sum(column: &Column) -> bool {
    let number = |row| any_number(text_of(column.get(row)));
    let sum: f64 = (0..column.len() - 1).filter_map(number).sum();
    number(column.len() - 1).is_some_and(|total| total != 0.0 && (total - sum).abs() <= total.abs() * 1e-4)
}
