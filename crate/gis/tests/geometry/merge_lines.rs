//! Expected values: GEOS 3.14 through Shapely.

use crate::shapes_support::*;

#[test]
fn lines_are_joined_up_to_a_junction() {
    let input = plane(&[
        "LINESTRING(0 0,1 0)",
        "LINESTRING(2 0,1 0)",
        "MULTILINESTRING((2 0,3 1),(3 1,4 1))",
        "LINESTRING(3 1,3 2)",
    ]);
    let result = apply("merge_lines", json!({ "aggregates": ["sum(n) AS n"] }), &[&input]).table;
    assert_rows(&result, &["LINESTRING(0 0,1 0,2 0,3 1)", "LINESTRING(3 1,4 1)", "LINESTRING(3 1,3 2)"], 0.0);
    assert_eq!(["n", "count"].map(|field| values(&result, field)), [["6", "3", "4"], ["3", "1", "1"]]);
}

#[test]
fn direction_groups_and_rings_are_respected() {
    let input = plane(&["LINESTRING(0 0,1 0)", "LINESTRING(2 0,1 0)", "LINESTRING(2 0,3 1)"]);
    assert_eq!(apply("merge_lines", json!({ "directed": true }), &[&input]).table.len(), 3);
    assert_eq!(
        apply("merge_lines", json!({ "by": ["name"] }), &[&with_texts(input, "name", &["a", "a", "b"])]).table.len(),
        2
    );
    let ring = plane(&["LINESTRING Z(0 0 1,1 0 2)", "LINESTRING Z(1 0 2,0 1 3,0 0 1)"]);
    assert_rows(
        &apply("merge_lines", json!({ "directed": true }), &[&ring]).table,
        &["LINESTRING Z(0 0 1,1 0 2,0 1 3,0 0 1)"],
        0.0,
    );
}
