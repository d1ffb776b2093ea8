//! Expected values: GEOS 3.14 through Shapely.

use crate::shapes_support::*;
use alidade_project::Crs;

#[test]
fn a_line_keeps_the_vertices_of_douglas_peucker_in_any_crs() {
    let input = plane(&["LINESTRING(0 0,10 1,20 -1,30 12,40 14,50 13,60 30,70 29,80 31,90 0)"]);
    for crs in [metres(), Crs::wgs84(), epsg(3857), epsg(3035)] {
        let output = apply("simplify", json!({ "tolerance_m": 3 }), &[&moved(&input, crs)]);
        assert_rows(&moved(&output.table, metres()), &["LINESTRING(0 0,20 -1,30 12,50 13,60 30,80 31,90 0)"], 0.01);
        assert_says(&output, "There were 10 vertices, and there are 7");
    }
}

#[test]
fn a_shared_border_stays_shared_and_heights_stay() {
    let west = "POLYGON Z((11 50 9,10 100 2,-50 100 3,-50 0 4,10 0 5,11 50 9))";
    let east = "MULTIPOLYGON(((10 0,11 50,10 100,70 100,70 0,10 0)))";
    let result = apply("simplify", json!({ "tolerance_m": 5 }), &[&plane(&[west, east])]).table;
    let west = "POLYGON Z((10 100 2,-50 100 3,-50 0 4,10 0 5,10 100 2))";
    assert_rows(&result, &[west, "MULTIPOLYGON(((10 0,10 100,70 100,70 0,10 0)))"], 0.0);
}

#[test]
fn nothing_changes_side_or_is_lost() {
    let bay = "LINESTRING(0 0,50 4,100 0)";
    for other in [
        "POINT(50 2)",
        "POLYGON((49 1,51 1,50 2,49 1))",
        "LINESTRING(0 0,100 0)",
        "LINESTRING(25 2,25 9)",
        "LINESTRING(20 9,21 -9)",
    ] {
        let input = plane(&[bay, other]);
        assert_rows(&apply("simplify", json!({ "tolerance_m": 10 }), &[&input]).table, &[bay, other], 0.0);
        let separate = apply("simplify", json!({ "tolerance_m": 10, "separately": true }), &[&input]).table;
        assert_rows(&separate, &["LINESTRING(0 0,100 0)", other], 0.0);
    }
}
