//! Tables of a bounded size, for the chat and the model.

use crate::{Job, Report, ResultTable};
use alidade_gis::query::Clauses;
use alidade_message::{Result, count, msg};
use alidade_project::{Column, Crs, Layer, Table, Value};
use serde_json::Value as Json;

pub const MOST_ROWS: usize = 1000;
/// The rows of a table that is not for the person, unless more are asked for.
pub const USUAL_ROWS: usize = 100;
/// A wide table gets fewer rows.
const MOST_CELLS: usize = 30_000;
const LONGEST_CELL: usize = 300;
/// The cells of a small table share this many characters, so that one shape's WKT can be read whole.
const ROOM_FOR_CELLS: usize = 6000;
const GLIMPSED_ROWS: usize = 3;
const GLIMPSED_FIELDS: usize = 30;
const LONGEST_GLIMPSE: usize = 120;

/// The text, ending in an ellipsis if it has more than `longest` characters.
pub fn shortened(text: &str, longest: usize) -> Option<String> {
    text.char_indices().nth(longest).map(|(end, _)| format!("{}…", &text[..end]))
}

pub fn cell(value: Value) -> Json {
    cell_within(value, LONGEST_CELL)
}

pub fn cell_within(value: Value, longest: usize) -> Json {
    match value {
        Value::Text(text) | Value::Json(text) => shortened(text, longest).map_or_else(|| value.to_json(), Json::from),
        // JSON would make it null.
        Value::Float(number) if number.is_infinite() => number.to_string().into(),
        _ => value.to_json(),
    }
}

/// Adds what a table that was just made holds, so that the model need not ask.
pub fn with_glimpse(report: Report, table: &Table) -> Report {
    let fields = || table.fields.iter().take(GLIMPSED_FIELDS);
    let mut names: Vec<_> = fields().map(|field| format!("{} ({})", field.name, field.kind().name())).collect();
    names.extend(
        (table.fields.len() > GLIMPSED_FIELDS).then(|| format!("{} more", table.fields.len() - GLIMPSED_FIELDS)),
    );
    let mut kinds = Vec::new();
    for shape in table.shapes().into_iter().flat_map(|shapes| shapes.iter().flatten()) {
        kinds.extend(Some(shape.kind().name()).filter(|kind| !kinds.contains(kind)));
    }
    let row = |row| fields().map(|field| cell_within(field.column.get(row), LONGEST_GLIMPSE)).collect::<Json>();
    let report = report.fact("fields", names).fact("geometry", kinds);
    let report = table.crs().into_iter().fold(report, |report, crs| report.fact("crs", short_name(crs)));
    report.value("first_rows", (0..table.len().min(GLIMPSED_ROWS)).map(row).collect::<Json>())
}

/// Its code, or enough of its WKT to hold its name.
pub fn short_name(crs: &Crs) -> String {
    shortened(&crs.id, 60).unwrap_or_else(|| crs.id.clone())
}

/// Runs a query, loading only the columns that it reads.
pub fn answer(job: &mut Job, layer: &Layer, mut clauses: Clauses, limit: usize, show: bool) -> Result<Report> {
    let query = clauses.plan(layer)?;
    let answer = query.run(&job.load(layer, query.select())?, limit.min(MOST_ROWS))?;
    let report = report(&answer.columns, answer.rows, answer.total_rows, limit, show);
    Ok(if clauses.filter.is_some() { report.fact("matching_features", answer.matched) } else { report })
}

/// `columns` have the first `rows` of `total_rows`, of which `wanted` were asked for.
pub fn report(columns: &[(String, Column)], rows: usize, total_rows: usize, wanted: usize, show: bool) -> Report {
    let rows = rows.min((MOST_CELLS / columns.len().max(1)).max(1));
    let longest = (ROOM_FOR_CELLS / (rows * columns.len()).max(1)).max(LONGEST_CELL);
    let row = |row| columns.iter().map(|(_, column)| cell_within(column.get(row), longest)).collect();
    let names = columns.iter().map(|(name, _)| name.clone()).collect();
    let table = ResultTable { columns: names, rows: (0..rows).map(row).collect(), total_rows, show };
    let is_cut = |cell: &Json| cell.as_str().is_some_and(|text| text.chars().nth(longest).is_some());
    let has_cuts = table.rows.iter().flatten().any(is_cut);
    let mut report = Report { table: Some(table), ..Report::default() };
    if has_cuts {
        let note = msg!("Long values are cut short. For more, ask for fewer rows and columns, or use substr.");
        report.receipt.notes.push(note);
    }
    if rows < wanted.min(total_rows) {
        let note =
            msg!("The table holds the first {rows}. For them all, make a layer.", rows = count(rows, "row", "rows"));
        report.receipt.notes.push(note);
    }
    report
}
