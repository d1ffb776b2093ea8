//! Expected values: GEOS 3.14 through Shapely (snap and shortest_line).

use crate::shapes_support::*;

#[test]
fn vertices_move_and_edges_bend() {
    let (input, target) = (plane(&["LINESTRING(0.3 0.2,20 0.4,30 10)"]), plane(&["LINESTRING(0 0,10 0.1,20 0)"]));
    let output = apply("snap_to_layer", json!({ "target": "1", "tolerance_m": 1 }), &[&input, &target]);
    assert_rows(&output.table, &["LINESTRING(0 0,10 0.1,20 0,30 10)"], 0.0);
    assert_says(&output, "Moved 2 vertices, by at most 0.400 m, and added 1 vertex");
}

#[test]
fn a_point_goes_to_the_nearest_place_on_the_ground() {
    let (input, target) =
        (moved(&plane(&["POINT Z(4 3 7)", "POINT(0 9)"]), epsg(4326)), plane(&["LINESTRING(0 0,10 5)"]));
    for (to, expected) in [("nearest", "POINT Z(4.4 2.2 7)"), ("vertices_first", "POINT Z(0 0 7)")] {
        let result =
            apply("snap_to_layer", json!({ "target": "1", "tolerance_m": 6, "to": to }), &[&input, &target]).table;
        assert_rows(&moved(&result, metres()), &[expected, "POINT(0 9)"], 1e-4);
    }
    let result = apply(
        "snap_to_layer",
        json!({ "target": "1", "tolerance_m": 30 }),
        &[&globe(&["POINT(179.9999 0)"]), &globe(&["POINT(-179.9999 0)"])],
    );
    assert_rows(&result.table, &["POINT(-179.9999 0)"], 0.0);
}

#[test]
fn a_layer_closes_its_own_gaps() {
    let input = plane(&["LINESTRING(0 0,10 0)", "LINESTRING(10.2 0,20 0)", "LINESTRING(5 0.3,5 9,5.1 9)"]);
    let result = apply("snap_to_layer", json!({ "target": "0", "tolerance_m": 0.5 }), &[&input]).table;
    assert_rows(&result, &["LINESTRING(0 0,5 0.3,10 0)", "LINESTRING(10 0,20 0)", "LINESTRING(5 0.3,5 9,5.1 9)"], 0.0);
}
