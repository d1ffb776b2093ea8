//! Expected values: GEOS 3.14, through shapely.

use crate::layers::*;
use crate::support::*;
use serde_json::json;

#[test]
fn every_piece_is_kept_and_says_where_it_lies() {
    let table = overlaid("union", &parcels(), &zones()).table;
    let (shared, rest) = (
        [3578.463045867023, 801.9078311311632, 174.18076109936587],
        [2521.536954132977, 4623.91140776947, 1019.6291230018135, 1775.819238900634],
    );
    assert_all_near(&flat_areas(&table), &[&shared[..], &rest].concat());
    let expected = ["a b b a b - -", "a a b - - a b", "both both both 0 0 1 1"];
    assert_eq!(["name", "name_2", "source"].map(|field| cells(&table, field)), expected);
}

#[test]
fn lines_are_cut_by_polygons_and_leave_them_whole() {
    let table = run("union", json!({ "layer": "0", "overlay": "1", "field": "in" }), &[&road(), &parcels()]).table;
    assert_all_near(&flat_lengths(&table), &[79.16789226788202, 70.10684873978474, 74.51701555773323, 0.0, 0.0]);
    assert_eq!((cells(&table, "in"), corners(&table, 3)), ("both both 0 1 1".into(), corners(&parcels(), 0)));
}

#[test]
fn rows_without_geometry_are_kept() {
    let output = overlaid("union", &layer(&[""]), &zones());
    assert_eq!(cells(&output.table, "source"), "0 1 1");
    assert_says(&output, "Kept 1 feature (id 1) of \"0\", without geometry");
}
