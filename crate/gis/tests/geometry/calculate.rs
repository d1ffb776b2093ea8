//! Expected values: SQLite, for the same expressions.

use crate::{rows::*, support::*};
use alidade_project::FieldType;
use serde_json::json;

#[test]
fn later_fields_see_earlier_ones_and_names_are_replaced() {
    let fields = json!([
        { "name": "odd", "expression": "pop * 2 + 1", "type": "int32" },
        { "name": "pop", "expression": "odd / 4" },
        { "name": "name", "expression": "upper(name) || CAST(pop AS INTEGER)" },
    ]);
    let output = run("calculate", json!({ "layer": "0", "fields": fields }), &[&towns()]);
    assert_eq!(headings(&output.table), ["name", "state", "pop", "odd"]);
    assert_eq!(output.table.column("odd").unwrap().kind(), FieldType::Int32);
    assert_eq!(cells(&output.table, "pop"), json!([15.25, 5.25, 25.25, 15.25, 2.75, null, 10.25]));
    assert_eq!(cells(&output.table, "name"), json!(["A15", "B5", "C25", "D15", "E2", null, "G10"]));
    assert_says(&output, "\"odd\" is int32, from 11 to 101.");
    assert_says(&output, "\"odd\" is null in 1 row, the first with id 6.");
}

#[test]
fn a_fault_names_its_field() {
    let field =
        |expression| json!({ "layer": "0", "fields": [{ "name": "n", "expression": expression, "type": "int32" }] });
    assert_refused("calculate", field("pop / 4"), &[&towns()], "cannot hold 5 values of \"n\"");
    assert_refused("calculate", field("n + 1"), &[&towns()], "For \"n\":");
}
