//! Expected values: GeographicLib through pyproj.

use crate::shapes_support::*;

#[test]
fn a_long_edge_becomes_its_geodesic_and_heights_are_interpolated() {
    let result =
        apply("densify", json!({ "distance_m": 1.5e6 }), &[&globe(&["LINESTRING Z(-73.78 40.64 0,-0.45 51.47 8)"])])
            .table;
    let route = "LINESTRING Z(-73.78 40.64 0,-59.311835456022735 47.5960755051636 2,-41.29001643230591 52.2379821406783 4,\
    -20.688445894094762 53.64960934174795 6,-0.45 51.47 8)";
    assert_rows(&result, &[route], 1e-9);
}

#[test]
fn edges_can_stay_as_they_are_drawn() {
    let params = json!({ "distance_m": 3e5, "as_drawn": true });
    assert_rows(
        &apply("densify", params, &[&globe(&["LINESTRING(0 60,10 60)"])]).table,
        &["LINESTRING(0 60,5 60,10 60)"],
        0.0,
    );
    let world =
        globe(&["POLYGON((-180 -90,180 -90,180 60,-180 60,-180 -90))", "POLYGON((-120 0,120 0,120 9,-120 9,-120 0))"]);
    let result = apply("densify", json!({ "distance_m": 1e6 }), &[&world]).table;
    assert_areas(&result, &[area(&world, 0), area(&world, 1)], 1e-9);
}

#[test]
fn a_line_goes_the_short_way_and_neighbours_stay_joined() {
    let result = apply("densify", json!({ "distance_m": 120_000 }), &[&globe(&["LINESTRING(178.5 0,-178.5 0)"])]).table;
    assert_rows(&result, &["LINESTRING(178.5 0,179.5 0,-179.5 0,-178.5 0)"], 1e-9);
    let halves = globe(&["POLYGON((0 50,9 57,0 57,0 50))", "POLYGON((0 50,9 50,9 57,0 50))"]);
    let result = apply("densify", json!({ "distance_m": 50_000 }), &[&halves]).table;
    assert!(prepared(&result, 0).relate(&prepared(&result, 1)).matches("FF2F11212"));
}

#[test]
fn too_many_vertices_are_refused() {
    assert_refused(
        "densify",
        json!({ "distance_m": 0.001 }),
        &[&globe(&["LINESTRING(0 0,1 0)"])],
        "111,319,490 vertices",
    );
}
