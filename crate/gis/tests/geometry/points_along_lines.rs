//! Expected values: GeographicLib through pyproj.

use crate::shapes_support::*;
use alidade_project::Crs;

#[test]
fn points_are_spaced_on_the_geodesic_in_any_crs() {
    let input = globe(&["LINESTRING(10 60,12 61)"]);
    let expected = [
        "POINT(10 60)",
        "POINT(10.625657566284639 60.322750454434704)",
        "POINT(11.263727945685115 60.64248297009887)",
        "POINT(11.914501616829552 60.95909836119777)",
        "POINT(12 61)",
    ];
    for input in [moved(&input, epsg(3857)), input] {
        let result = apply("points_along_lines", json!({ "distance_m": 50_000, "include_end": true }), &[&input]).table;
        assert_rows(&moved(&result, Crs::wgs84()), &expected, 1e-9);
        assert_near(result.column("along_m").unwrap().get(4).as_f64().unwrap(), 156_496.169_882_68, 1e-9);
        let middle = moved(&apply("points_along_lines", json!({ "fraction": 0.5 }), &[&input]).table, Crs::wgs84());
        assert_rows(&middle, &["POINT(10.984598906658878 60.503764235658835)"], 1e-9);
    }
}

#[test]
fn steps_run_on_through_parts_on_a_plane_in_feet() {
    let input = layer_in(epsg(2263), &["MULTILINESTRING Z((0 0 0,100 0 10),(0 50 0,0 150 20))", "POINT(1 1)"]);
    let foot = 1200.0 / 3937.0;
    let output = apply(
        "points_along_lines",
        json!({ "distance_m": 75.0 * foot, "offset_m": 50.0 * foot, "planar_crs": "EPSG:2263" }),
        &[&input],
    );
    assert_rows(&output.table, &["POINT Z(50 0 5)", "POINT Z(0 75 5)", "POINT Z(0 150 20)"], 1e-9);
    assert_says(&output, "No point was made for 1 feature (id 2)");
}

#[test]
fn too_many_points_are_refused() {
    assert_refused(
        "points_along_lines",
        json!({ "distance_m": 0.001 }),
        &[&globe(&["LINESTRING(0 0,1 0)"])],
        "111,319,490 features",
    );
}
