//! Expected values: SQLite, with NULLS LAST and then rowid.

use crate::{rows::*, support::*};
use serde_json::json;

#[test]
fn ties_keep_their_order_and_nulls_come_last() {
    let ids = |order| run("sort", json!({ "layer": "0", "order_by": order }), &[&towns()]).table.ids;
    assert_eq!(ids(json!(["pop DESC"])), [3, 1, 4, 7, 2, 5, 6]);
    assert_eq!(ids(json!(["state NULLS FIRST, pop * -1"])), [5, 3, 1, 4, 7, 2, 6]);
    assert_refused("sort", json!({ "layer": "0", "order_by": ["'pop'"] }), &[&towns()], "the same for every row");
}

#[test]
fn a_limit_that_cuts_a_tie_says_so() {
    let output = run("sort", json!({ "layer": "0", "order_by": ["pop DESC"], "limit": 2 }), &[&towns()]);
    assert_eq!(output.table.ids, [3, 1]);
    assert_says(&output, "leaves out 1 feature (id 4) that tied");
}
