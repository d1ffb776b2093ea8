//! Tables written as JSON, for the tests of fields and joins.

use crate::support::*;
use alidade_project::{Column, FieldType, Table, Value};
use serde_json::{Value as Json, json};

/// A plain table, from a list of values for each field.
pub fn columns(fields: Json) -> Table {
    let rows = fields.as_object().unwrap().values().next().unwrap().as_array().unwrap().len();
    with(Table::with_rows(rows), fields)
}

pub fn with(mut table: Table, fields: Json) -> Table {
    for (name, cells) in fields.as_object().unwrap() {
        let cells = cells.as_array().unwrap();
        let kinds = [(Json::is_string as fn(&Json) -> bool, FieldType::Text), (Json::is_f64, FieldType::Float)];
        let kind = kinds.iter().find(|(is, _)| cells.iter().any(is)).map_or(FieldType::Int32, |kind| kind.1);
        let values = cells.iter().map(|cell| match cell {
            Json::String(text) => Value::Text(text),
            Json::Number(number) => number.as_i64().map_or_else(|| Value::Float(number.as_f64().unwrap()), Value::Int),
            _ => Value::Null,
        });
        table.add_field(name, Column::from_values(kind, values));
    }
    table
}

pub fn towns() -> Table {
    columns(json!({
        "name": ["a", "b", "c", "d", "e", "f", "g"],
        "state": ["N", "S", "N", "N", null, "S", "N"],
        "pop": [30, 10, 50, 30, 5, null, 20],
    }))
}

#[track_caller]
pub fn cells(table: &Table, field: &str) -> Json {
    table.column(field).unwrap().iter().map(Value::to_json).collect()
}

/// NaN for null.
#[track_caller]
pub fn figures(table: &Table, field: &str) -> Vec<f64> {
    table.column(field).unwrap().iter().map(|value| value.as_f64().unwrap_or(f64::NAN)).collect()
}

pub fn headings(table: &Table) -> Vec<&str> {
    table.fields.iter().map(|field| field.name.as_str()).collect()
}

/// With a last row that has no geometry.
pub fn and_nothing(mut table: Table) -> Table {
    table.geometry.as_mut().unwrap().0.push_null();
    table.ids.push(table.len() as u32 + 1);
    table
}

#[track_caller]
pub fn assert_refused(algorithm: &str, params: Json, tables: &[&Table], words: &str) {
    let error = try_run(algorithm, params, tables).err().expect("it is refused").to_string();
    assert!(error.contains(words), "{words:?} is not in {error:?}");
}

/// Sixty points on both sides of 180°, at 60° north.
pub fn scatter() -> Table {
    table((0..60).map(|i| {
        let x = 179.9 + f64::from((i * i * 37 + i * 11) % 101) * 0.002;
        point(if x > 180.0 { x - 360.0 } else { x }, 60.0 + f64::from((i * i * 53 + i * 29) % 97) * 0.001)
    }))
}

/// Each label as the first row that has it, so that two numberings of the same clusters are equal.
pub fn partition(labels: Vec<f64>) -> Vec<Option<usize>> {
    labels.iter().map(|&label| labels.iter().position(|&other| other == label && label >= 0.0)).collect()
}
