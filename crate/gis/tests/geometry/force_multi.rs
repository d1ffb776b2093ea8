//! Expected values: the types that ST_Multi defines.

use crate::shapes_support::*;

#[test]
fn each_row_takes_its_multi_type_and_nothing_else_changes() {
    let mixed = "GEOMETRYCOLLECTION(POINT(0 0),LINESTRING(0 0,1 1))";
    let input =
        plane(&["POINT Z(1 2 3)", "POLYGON((0 0,0 1,1 0,0 0))", "GEOMETRYCOLLECTION(LINESTRING(0 0,1 1))", mixed, ""]);
    let output = apply("force_multi", json!({}), &[&input]);
    let expected =
        ["MULTIPOINT Z(1 2 3)", "MULTIPOLYGON(((0 0,0 1,1 0,0 0)))", "MULTILINESTRING((0 0,1 1))", mixed, ""];
    assert_rows(&output.table, &expected, 0.0);
    assert_eq!((&output.table.ids, &output.table.fields), (&input.ids, &input.fields));
    assert_says(&output, "Left 1 feature (id 4) as collections");
}
