//! Expected values: SQLite, for the same WHERE.

use crate::{rows::*, support::*};
use serde_json::json;

#[test]
fn a_null_condition_leaves_the_row_out() {
    let output = run("filter", json!({ "layer": "0", "where": "state <> 'S' AND pop >= 20" }), &[&towns()]);
    assert_eq!(output.table, towns().take(&[0, 2, 3, 6]));
}
