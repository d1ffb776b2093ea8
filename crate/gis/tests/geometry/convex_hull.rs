//! Expected values: GEOS 3.14 through Shapely.

use crate::shapes_support::*;

#[test]
fn each_feature_gets_its_hull() {
    let output = apply("convex_hull", json!({}), &[&plane(&[SCATTER, "MULTIPOINT(0 0,2 2,1 1)", ""])]);
    assert_covers_the_same(&output.table, 0, "POLYGON((62 -1,0 0,-2 60,1 93,92 94,93 33,90 3,62 -1))");
    assert_rows(&output.table.take(&[1, 2]), &["LINESTRING(0 0,2 2)", ""], 0.0);
    assert_says(&output, "1 feature (id 2) came out as a point or a line");
}

#[test]
fn single_points_are_one_group_unless_told() {
    let points = plane(&["POINT(0 0)", "POINT(4 0)", "POINT(9 9)", "POINT(0 3)"]);
    let points = with_texts(points, "kind", &["a", "a", "b", "a"]);
    assert_eq!(values(&apply("convex_hull", json!({}), &[&points]).table, "count"), ["4"]);
    assert_rows(
        &apply("convex_hull", json!({ "by": ["kind"] }), &[&points]).table,
        &["POLYGON((0 0,4 0,0 3,0 0))", "POINT(9 9)"],
        0.0,
    );
}

#[test]
fn a_hull_crosses_the_antimeridian_only_if_that_is_the_short_way() {
    let input =
        globe(&["MULTIPOINT(179.1 0,-179.1 0,-179.1 1,179.1 1)", "MULTIPOINT(-170 0,170 0,170 1,-170 1,0 0.5)"]);
    let result = apply("convex_hull", json!({}), &[&input]).table;
    let cut = "MULTIPOLYGON(((179.1 0,180 0,180 1,179.1 1,179.1 0)),((-180 0,-179.1 0,-179.1 1,-180 1,-180 0)))";
    assert_covers_the_same(&result, 0, cut);
    assert_near(area(&result, 1) / area(&result, 0), 340.0 / 1.8, 1e-9);
}
