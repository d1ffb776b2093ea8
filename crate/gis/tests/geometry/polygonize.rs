//! Expected values: GEOS 3.14 through Shapely (node, then polygonize).

use crate::shapes_support::*;

#[test]
fn crossings_islands_bridges_and_dead_ends() {
    let streets = "MULTILINESTRING((-1 0,11 0),(-1 10,11 10),(0 -1,0 11),(10 -1,10 11),(3 -2,5 12))";
    let input =
        plane(&[streets, "POLYGON((6 4,8 4,8 6,6 6,6 4))", "LINESTRING(8 6,9 8)", "LINESTRING(0 0,2 1,1 2,0 0)"]);
    let result = apply("polygonize", json!({}), &[&input]).table;
    let mut areas: Vec<f64> = (0..result.len()).map(|row| (area(&result, row) * 1e4).round() / 1e4).collect();
    areas.sort_by(f64::total_cmp);
    assert_eq!(areas, [1.5, 4.0, 38.5, 56.0]);
    assert_valid(&result);
}

#[test]
fn an_area_across_the_antimeridian_is_one_feature() {
    let result = apply(
        "polygonize",
        json!({}),
        &[&globe(&["LINESTRING(179 0,-179 0,-179 1)", "LINESTRING(179 0,179 1,-179 1)"])],
    )
    .table;
    assert_areas(&result, &[area(&globe(&["POLYGON((0 0,2 0,2 1,0 1,0 0))"]), 0)], 1e-9);
}
