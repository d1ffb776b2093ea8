//! Expected values: GEOS 3.14 through Shapely.

use crate::shapes_support::*;

#[test]
fn a_polygon_is_cut_through_its_hole_by_a_line_in_any_crs() {
    for crs in [metres(), epsg(4326)] {
        let blades = moved(&plane(&["LINESTRING(-10 4,70 16)", "LINESTRING(-5 60,10 60)"]), crs);
        let result = apply("split_by_lines", json!({ "overlay": "1" }), &[&plane(&[L_WITH_HOLE]), &blades]).table;
        let (a, b) = (area(&result, 0), area(&result, 1));
        assert_eq!(values(&result, "n"), ["1", "1"]);
        assert_near(a.min(b), 580.0, 1e-4);
        assert_near(a + b, 2300.0, 1e-6);
        assert_valid(&result);
    }
}

#[test]
fn a_line_is_cut_where_it_is_crossed_or_touched() {
    let input = plane(&["LINESTRING Z(0 0 0,10 0 10,10 10 20)", "MULTILINESTRING((20 0,30 0))", ""]);
    let blades = plane(&["MULTILINESTRING((4 -1,6 1),(10 7,15 7),(0 -1,0 1),(10 10,11 11))"]);
    let pieces = ["LINESTRING Z(0 0 0,5 0 5)", "LINESTRING Z(5 0 5,10 0 10,10 7 17)", "LINESTRING Z(10 7 17,10 10 20)"];
    let result = apply("split_by_lines", json!({ "overlay": "1" }), &[&input, &blades]).table;
    assert_rows(&result, &[pieces[0], pieces[1], pieces[2], "MULTILINESTRING((20 0,30 0))", ""], 1e-9);
}

#[test]
fn a_network_is_split_at_its_own_crossings() {
    let input = plane(&["LINESTRING(0 0,2 1,4 0,6 0)", "LINESTRING(4 0,4 3)"]);
    let expected = ["LINESTRING(0 0,2 1,4 0)", "LINESTRING(4 0,6 0)", "LINESTRING(4 0,4 3)"];
    assert_rows(&apply("split_by_lines", json!({ "overlay": "0" }), &[&input]).table, &expected, 0.0);
}

#[test]
fn a_line_across_the_antimeridian_is_cut_only_where_it_is_drawn() {
    let blades = globe(&["LINESTRING(0 -9,0 9)", "LINESTRING(-179 -9,-179 9)"]);
    let result =
        apply("split_by_lines", json!({ "overlay": "1" }), &[&globe(&["LINESTRING(178 0,-178 4)"]), &blades]).table;
    assert_rows(&result, &["LINESTRING(178 0,-179 3)", "LINESTRING(-179 3,-178 4)"], 1e-9);
}
