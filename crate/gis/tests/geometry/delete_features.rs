//! Expected values: SQLite, for the same DELETE.

use crate::{rows::*, support::*};
use serde_json::json;

#[test]
fn a_null_condition_keeps_the_row() {
    let output = run("delete_features", json!({ "layer": "0", "where": "pop >= 20" }), &[&towns()]);
    assert_eq!(output.table, towns().take(&[1, 4, 5]));
    assert_says(&output, "Keeps 1 feature for which a missing value");
}
