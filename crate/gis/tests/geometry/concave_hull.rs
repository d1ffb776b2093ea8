//! Expected values: GEOS 3.14 through Shapely.

use crate::shapes_support::*;
use alidade_project::Crs;

#[test]
fn the_ratio_runs_from_the_tightest_outline_to_the_convex_hull() {
    let input = plane(&[SCATTER]);
    for (ratio, expected) in [(0.0, 6003.0), (0.3, 8196.0), (1.0, 8690.5)] {
        assert_areas(&apply("concave_hull", json!({ "ratio": ratio }), &[&input]).table, &[expected], 1e-6);
    }
}

#[test]
fn a_length_is_in_metres_in_any_crs() {
    for crs in [metres(), Crs::wgs84(), epsg(3857)] {
        assert_areas(
            &apply("concave_hull", json!({ "max_edge_m": 20 }), &[&moved(&plane(&[SCATTER]), crs)]).table,
            &[6003.0],
            1e-4,
        );
    }
}

#[test]
fn lines_and_polygons_stay_covered() {
    let input = plane(&[L_WITH_HOLE, "MULTILINESTRING((0 0,100 0),(48 -5,52 5),(10 3,20 9,30 2))"]);
    let result = apply("concave_hull", json!({ "ratio": 0 }), &[&input]).table;
    assert_covers_the_same(&result, 0, "POLYGON((0 0,60 0,60 20,20 20,20 80,0 80,0 0))");
    assert!(prepared(&result, 1).covers(&prepared(&input, 1)));
}
