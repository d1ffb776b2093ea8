//! Expected values: SQLite's GROUP BY, and Python's statistics.mode.

use crate::{rows::*, support::*};
use serde_json::json;

#[test]
fn groups_come_in_order_with_their_totals() {
    let list = [
        "COUNT(*)",
        "count(pop), sum(pop) AS pop",
        "avg(pop)",
        "group_concat(name) AS names",
        "max(pop) - min(pop) AS span",
        "mode(pop)",
        "first(name)",
    ];
    let output = run("aggregate", json!({ "layer": "0", "by": ["state"], "aggregates": list }), &[&towns()]);
    let expected = json!({
        "state": [null, "N", "S"], "count": [1, 4, 2], "count_pop": [1, 4, 1], "pop": [5, 130, 10], "avg_pop": [5.0, 32.5, 10.0],
        "names": ["e", "a,c,d,g", "b,f"], "span": [0, 30, 0], "mode_pop": [5, 30, 10], "first_name": ["e", "a", "b"],
    });
    let found = headings(&output.table).into_iter().map(|name| (name, cells(&output.table, name)));
    assert_eq!(serde_json::Value::from_iter(found), expected);
    assert_says(&output, "\"pop\" adds up to 145 before and 145 after.");
}

#[test]
fn no_rows_are_one_group_unless_grouped() {
    let none = towns().take(&[]);
    assert_eq!(cells(&run("aggregate", json!({ "layer": "0" }), &[&none]).table, "count"), json!([0]));
    assert!(run("aggregate", json!({ "layer": "0", "by": ["state"] }), &[&none]).table.is_empty());
}

#[test]
fn what_is_no_aggregate_is_refused() {
    for (item, words) in [
        ("name", "does not sum up"),
        ("sum(pop) + pop", "does not sum up"),
        ("sum(pop) AS a, min(pop) AS A", "Two aggregates"),
    ] {
        assert_refused("aggregate", json!({ "layer": "0", "aggregates": [item] }), &[&towns()], words);
    }
}
