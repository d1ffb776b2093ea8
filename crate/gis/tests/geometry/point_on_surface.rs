//! Expected values: GEOS 3.14 through Shapely.

use crate::shapes_support::*;

#[test]
fn the_point_is_on_the_feature_where_the_centroid_is_not() {
    let u = "POLYGON((0 0,10 0,10 10,8 10,8 2,3 2,3 10,0 10,0 0))";
    let result =
        apply("point_on_surface", json!({}), &[&plane(&[u, L_WITH_HOLE, "LINESTRING(0 0,3 15,6 2,11 14,16 5)", ""])])
            .table;
    assert_rows(&result, &["POINT(1.5 6)", "POINT(10 50)", "POINT(6 2)", ""], 0.0);
}

#[test]
fn it_is_strictly_inside_awkward_polygons() {
    let input = globe(&[
        "POLYGON((0 0,2 2,2 0,0 2,0 0))",
        "POLYGON((179 0,-178 0,-178 1,179 1,179 0))",
        "POLYGON((10 50,11 51,11 51.0000001,10 50))",
        "POLYGON((0 0,1 0,1 1,9 1,9 1.0000000000000002,1 2,0 2,0 0))",
    ]);
    let result = apply("point_on_surface", json!({}), &[&input]).table;
    assert!((0..input.len()).all(|row| prepared(&input, row).contains(&prepared(&result, row))));
}
