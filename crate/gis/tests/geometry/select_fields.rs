//! Expected values: SQLite, for the same SELECT.

use crate::{rows::*, support::*};
use serde_json::json;

#[test]
fn it_selects_renames_retypes_and_orders() {
    let layer = with(table([point(1.0, 2.0)]), json!({ "name": ["Wieden"], "code": ["4"], "note": ["x"] }));
    let fields = json!([{ "field": "CODE", "name": "district", "type": "int32" }, { "field": "name" }]);
    let output = run("select_fields", json!({ "layer": "0", "fields": fields, "geometry": false }), &[&layer]);
    assert_eq!(output.table, columns(json!({ "district": [4], "name": ["Wieden"] })));
    assert_says(&output, "left out: note.");

    let output = run("select_fields", json!({ "layer": "0", "fields": fields, "keep_others": true }), &[&layer]);
    assert_eq!((headings(&output.table), &output.table.geometry), (vec!["district", "name", "note"], &layer.geometry));
}

#[test]
fn names_can_be_swapped_but_not_shared() {
    let swap = json!([{ "field": "name", "name": "state" }, { "field": "state", "name": "name" }]);
    let output = run("select_fields", json!({ "layer": "0", "fields": swap, "keep_others": true }), &[&towns()]);
    assert_eq!(output.table.column("state"), towns().column("name"));
    assert_refused(
        "select_fields",
        json!({ "layer": "0", "fields": [swap[0]], "keep_others": true }),
        &[&towns()],
        "two fields",
    );
}
