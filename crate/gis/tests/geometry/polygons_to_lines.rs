//! Expected values: the rings of each polygon, as ST_Boundary defines them, and their perimeters.

use crate::shapes_support::*;

#[test]
fn rings_become_lines() {
    let output = apply(
        "polygons_to_lines",
        json!({}),
        &[&plane(&[L_WITH_HOLE, "POLYGON Z((0 0 1,3 0 2,0 4 3,0 0 1))", "POINT(1 1)"])],
    );
    let rings = "MULTILINESTRING((0 0,60 0,60 20,20 20,20 80,0 80,0 0),(5 5,15 5,15 15,5 15,5 5))";
    assert_rows(&output.table, &[rings, "LINESTRING Z(0 0 1,3 0 2,0 4 3,0 0 1)", ""], 0.0);
    assert_says(&output, "332.0 m");
    assert_says(&output, "Dropped the points of 1 feature (id 3)");
}
