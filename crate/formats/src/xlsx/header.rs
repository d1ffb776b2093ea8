//! The names of a sheet's columns, which merged cells may spread over several rows.

use super::cell::Kind;
use super::grid::{Filled, Grid};
use crate::csv::{Cell, SAMPLE_ROWS, find_header};
use alidade_message::msg;
use alidade_project::Receipt;
use std::collections::BTreeSet;
use std::ops::RangeInclusive;

/// The most rows that one header takes.
const HEADER_ROWS: u32 = 4;

/// A name for each of the `used` columns, and the first of `rows` that is data.
pub fn header(grid: &Grid, rows: &[&[Filled]], used: &[u32], receipt: &mut Receipt) -> (Vec<Cell<'static>>, usize) {
    let cell = |row: u32, column: u32| {
        let cell = grid.get((row, column));
        Cell {
            text: cell.map_or("", |cell| grid.text(cell)).into(),
            is_quoted: cell.is_some_and(|cell| cell.kind == Kind::Literal),
        }
    };
    let sample = rows.iter().take(SAMPLE_ROWS).map(|row| used.iter().map(|&column| cell(row[0].row, column)).collect());
    let mut notes = Receipt::default();
    let (found, has_names) = find_header(sample.collect(), &mut notes);
    let mut span = header_span(grid, rows, found);
    let first = rows.partition_point(|row| row[0].row < *span.start());
    if first > 0 || !has_names {
        receipt.notes.append(&mut notes.notes);
    }
    if !has_names {
        return (used.iter().map(|_| Cell { text: "".into(), is_quoted: false }).collect(), found);
    }
    let lowest: BTreeSet<_> = used.iter().map(|&column| cell(*span.end(), column).text).collect();
    if span.start() != span.end() && lowest.len() == used.len() && !lowest.contains("") {
        receipt.notes.push(msg!("The labels of groups of columns, above the header, were left out."));
        span = *span.end()..=*span.end();
    } else if span.start() != span.end() {
        receipt.notes.push(msg!("The header takes several rows, whose names were joined."));
    }
    let merges: Vec<_> =
        grid.merges.iter().filter(|merge| span.contains(&merge.start.0)).take(used.len() * 4).collect();
    let name = |&column: &u32| {
        let mut words: Vec<_> = span
            .clone()
            .map(|row| {
                let (row, column) =
                    merges.iter().find(|merge| merge.contains(row, column)).map_or((row, column), |merge| merge.start);
                cell(row, column).text
            })
            .filter(|word| !word.is_empty())
            .collect();
        words.dedup();
        let name = words.join(" ");
        let is_wrapped = name.contains(['\n', '\r']);
        Cell {
            text: if is_wrapped { name.split_whitespace().collect::<Vec<_>>().join(" ") } else { name }.into(),
            is_quoted: false,
        }
    };
    (used.iter().map(name).collect(), rows.partition_point(|row| row[0].row <= *span.end()))
}

/// The sheet's rows that make the header: `found`, and those that merged cells tie to it.
fn header_span(grid: &Grid, rows: &[&[Filled]], found: usize) -> RangeInclusive<u32> {
    let own = rows[found][0].row;
    let is_near = |row: u32| row.abs_diff(own) < HEADER_ROWS;
    let near = || grid.merges.iter().filter(|merge| is_near(merge.start.0) && is_near(merge.end.0));
    let across =
        || near().filter(|merge| (merge.start.0..=merge.end.0).contains(&own) && grid.get(merge.start).is_some());
    let (mut top, mut bottom) =
        across().fold((own, own), |(top, bottom), merge| (top.min(merge.start.0), bottom.max(merge.end.0)));
    let wide = |row: u32| near().filter(move |merge| merge.start.0 == row && merge.start.1 < merge.end.1);
    // A row that has cells only below names that span columns holds the names of those columns.
    let divides = |next: &&[Filled]| {
        next[0].row == own + 1
            && next.len() > 1
            && next.iter().all(|cell| wide(own).any(|merge| merge.contains(own, cell.column)))
    };
    // A title is a single cell.
    let groups = |above: &&[Filled]| above[0].row + 1 == own && above.len() > 1 && wide(own - 1).next().is_some();
    if rows.get(found + 1).is_some_and(divides) {
        bottom = bottom.max(own + 1);
    } else if rows[..found].last().is_some_and(groups) {
        top = top.min(own - 1);
    }
    top..=bottom
}
