//! Expected values: GEOS 3.14 through Shapely, with 21 segments a quarter circle.

use crate::shapes_support::*;
use std::f64::consts::PI;

#[test]
fn ends_and_corners_have_their_shapes() {
    let input = moved(&plane(&["LINESTRING(0 0,100 0,100 80,160 20,30 -40)"]), epsg(4326));
    for (ends, areas) in [
        ("round", [7954.91, 8125.95, 7823.39]),
        ("flat", [7641.05, 7812.08, 7509.52]),
        ("square", [8041.05, 8212.08, 7909.52]),
    ] {
        for (corners, expected) in ["round", "mitre", "bevel"].into_iter().zip(areas) {
            let result =
                apply("buffer", json!({ "distance_m": 10, "ends": ends, "corners": corners }), &[&input]).table;
            assert_areas(&result, &[expected], 1e-4);
        }
    }
    for (shape, metres, expected) in [
        ("LINESTRING(0 0,100 0,0 10)", 10, 3381.554),
        (L_WITH_HOLE, 3, 3260.0),
        (L_WITH_HOLE, -2, 1660.0),
        ("POINT(0 0)", 5, 0.0),
    ] {
        let params = json!({ "distance_m": metres, "ends": "flat", "corners": "mitre" });
        assert_areas(&apply("buffer", params, &[&plane(&[shape])]).table, &[expected], 1e-4);
    }
    assert_areas(
        &apply("buffer", json!({ "distance_m": 5, "ends": "square" }), &[&globe(&["POINT(9 70)"])]).table,
        &[100.0],
        1e-4,
    );
}

#[test]
fn a_flat_band_of_many_pieces_has_no_seams_and_a_ring_has_no_ends() {
    let dense = apply(
        "densify",
        json!({ "distance_m": 1 }),
        &[&plane(&["LINESTRING(0 0,200 0,200 200)", "LINESTRING(0 0,99 0,99 99,0 99,0 0)"])],
    );
    let result =
        apply("buffer", json!({ "distance_m": 20, "ends": "flat", "corners": "mitre" }), &[&dense.table]).table;
    assert_areas(&result, &[16_000.0, 15_840.0], 1e-5);
    assert_eq!([0, 1].map(|row| prepared(&result, row).parts().polygons.concat().len()), [1, 2]);
    let long =
        apply("buffer", json!({ "distance_m": 100, "ends": "flat" }), &[&globe(&["LINESTRING(175 0,-175 0)"])]).table;
    assert_areas(&long, &[200.0 * 1_113_194.908], 1e-4);
}

#[test]
fn each_row_can_have_its_own_distance() {
    let input = plane(&["POINT(0 0)", "POINT(0 0)", L_WITH_HOLE, "POINT(0 0)"]);
    let output =
        apply("buffer", json!({ "distance_by": "CASE WHEN n < 3 THEN n * 10 WHEN n = 3 THEN 0 END" }), &[&input]);
    assert_areas(&output.table, &[100.0 * PI, 400.0 * PI, 2300.0, 0.0], 1e-3);
    assert_says(&output, "no buffer, for 1 feature (id 4)");
    assert_areas(&apply("buffer", json!({ "distance_by": "N" }), &[&input.take(&[1])]).table, &[4.0 * PI], 1e-3);
    assert_refused("buffer", json!({}), &[&input], "Give either");
}

#[test]
fn a_planar_buffer_is_round_on_its_plane() {
    let output = apply("buffer", json!({ "distance_m": 100, "planar_crs": "EPSG:3857" }), &[&globe(&["POINT(10 60)"])]);
    let (result, centre) = (moved(&output.table, epsg(3857)), moved(&globe(&["POINT(10 60)"]), epsg(3857)));
    for &at in result.shapes().unwrap().vertices() {
        let step = at - centre.shapes().unwrap().vertices()[0];
        assert_near(step.x.hypot(step.y), 100.0, 1e-9);
    }
    assert_says(&output, "on the plane of EPSG:3857");
}

#[test]
fn a_polygon_with_no_area_is_buffered_as_a_line() {
    let output = apply("buffer", json!({ "distance_m": 10 }), &[&plane(&["POLYGON((0 0,30 40,0 0))"])]);
    assert_areas(&output.table, &[1000.0 + 100.0 * PI], 1e-3);
    assert_says(&output, "enclose no area");
}
