//! Expected values: GEOS 3.14, through shapely.

use crate::layers::*;
use crate::support::*;
use serde_json::json;

#[test]
fn each_pair_makes_a_row_with_the_fields_of_both() {
    let output = overlaid("intersect", &parcels(), &zones());
    assert_all_near(&flat_areas(&output.table), &[3578.463045867023, 801.9078311311632, 174.18076109936587]);
    assert_eq!([cells(&output.table, "name"), cells(&output.table, "name_2")], ["a b b", "a a b"]);
    assert_eq!(output.table.ids, [1, 2, 3]);
}

#[test]
fn lines_and_points_may_be_on_either_side() {
    for (layer, overlay) in [(road(), parcels()), (parcels(), road())] {
        assert_all_near(
            &flat_lengths(&overlaid("intersect", &layer, &overlay).table),
            &[79.16789226788202, 70.10684873978474],
        );
    }
    let wells = layer(&["POINT(95 45)", "POINT(40 35)", "POINT(20 20)", ""]);
    let output = overlaid("intersect", &wells, &parcels());
    assert_eq!([cells(&output.table, "name"), cells(&output.table, "name_2")], ["a a c", "a b a"]);
    assert_says(&output, "Left out 1 feature (id 2) of \"0\"");
    assert_says(&output, "Left out 1 feature (id 4)");
    assert_eq!(overlaid("intersect", &parcels(), &wells).table.len(), 3);
}

#[test]
fn crossings_and_borders_come_out_on_request() {
    let kept = |keep, a, b| run("intersect", json!({ "layer": "0", "overlay": "1", "keep": keep }), &[a, b]).table;
    let (one, other) = (layer(&["LINESTRING(0 0,4 4)"]), layer(&["LINESTRING(0 2,4 0)"]));
    assert!(overlaid("intersect", &one, &other).table.is_empty());
    assert_eq!(corners(&kept("points", &one, &other), 0), [(4.0 / 3.0, 4.0 / 3.0)]);
    let (west, east) = (parcels().take(&[0]), parcels().take(&[1]));
    assert!(overlaid("intersect", &west, &east).table.is_empty());
    assert_eq!(corners(&kept("lines", &west, &east), 0), [(100.0, 10.0), (90.0, 80.0)]);
}

#[test]
fn an_invalid_polygon_is_repaired_and_named() {
    let output = overlaid(
        "intersect",
        &layer(&["POLYGON((-1 -1,9 -1,9 9,-1 9,-1 -1))"]),
        &layer(&["POLYGON((0 0,4 4,4 0,0 2,0 0))"]),
    );
    assert_all_near(&flat_areas(&output.table), &[6.666666666666667]);
    assert_says(&output, "Invalid polygons of \"1\" were repaired");
}
