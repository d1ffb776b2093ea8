//! Expected values: SQLite's rank, dense_rank and row_number.

use crate::{rows::*, support::*};
use serde_json::json;

#[test]
fn ties_are_ranked_three_ways_within_groups() {
    for (ties, north) in [("shared", [1, 2, 2, 4]), ("dense", [1, 2, 2, 3]), ("row_number", [1, 2, 3, 4])] {
        let output =
            run("rank", json!({ "layer": "0", "order_by": ["pop DESC"], "by": ["state"], "ties": ties }), &[&towns()]);
        assert_eq!(output.table.ids, [5, 3, 1, 4, 7, 2, 6]);
        assert_eq!(cells(&output.table, "rank"), json!([1, north[0], north[1], north[2], north[3], 1, null]));
        assert_says(&output, "no rank, for 1 feature (id 6)");
    }
}

#[test]
fn the_top_of_each_group_keeps_its_ties() {
    let output = run("rank", json!({ "layer": "0", "order_by": ["pop DESC"], "by": ["state"], "top": 2 }), &[&towns()]);
    assert_eq!(output.table.ids, [5, 3, 1, 4, 2]);
}
