//! Expected values: SQLite, for the same UPDATE.

use crate::{rows::*, support::*};
use serde_json::json;

#[test]
fn only_rows_that_meet_the_condition_change() {
    let params = json!({ "layer": "0", "field": "pop", "expression": "pop * 1.5", "where": "state <> 'S'" });
    let output = run("update_values", params, &[&towns()]);
    assert_eq!(cells(&output.table, "pop"), json!([45, 10, 75, 45, 5, null, 30]));
    assert_says(&output, "changes 4 values, such as 30 to 45");
}

#[test]
fn nulls_are_reported_and_what_does_not_fit_is_refused() {
    let set = |expression| json!({ "layer": "0", "field": "pop", "expression": expression });
    assert_says(&run("update_values", set("NULL"), &[&towns()]), "6 values became null");
    assert_eq!(cells(&run("update_values", set("pop * 1000000000"), &[&towns()]).table, "pop")[0], 30_000_000_000i64);
    assert_refused(
        "update_values",
        set("pop * 1.5"),
        &[&towns()],
        "cannot hold 1 value of \"pop\", such as 7.5 (id 5)",
    );
}
