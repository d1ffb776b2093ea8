//! Expected values: the members of each geometry, and the areas of triangles.

use crate::shapes_support::*;

#[test]
fn a_lone_part_keeps_its_row_and_the_rest_are_split_or_dropped() {
    let (small, large) = ("POLYGON((0 0,1 0,0 1,0 0))", "POLYGON((5 5,9 5,5 9,5 5))");
    let input = plane(&["MULTILINESTRING Z((0 0 1,1 1 2))", "MULTIPOLYGON(((0 0,1 0,0 1,0 0)),((5 5,9 5,5 9,5 5)))"]);
    let output = apply("force_single", json!({}), &[&input]);
    assert_rows(&output.table, &["LINESTRING Z(0 0 1,1 1 2)", small, large], 0.0);
    assert_eq!(output.table.fields.len(), 1);
    assert_says(&output, "That added 1 row");
    let output = apply("force_single", json!({ "keep_largest": true }), &[&input]);
    assert_rows(&output.table, &["LINESTRING Z(0 0 1,1 1 2)", large], 0.0);
    assert_says(&output, "8.500 m² before and 8.000 m² after");
    assert_says(&output, "largest part of 1 feature (id 2)");
}
