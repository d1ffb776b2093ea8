//! Expected values: GEOS 3.14, through shapely.

use crate::layers::*;
use crate::support::*;

#[test]
fn polygons_and_lines_keep_what_is_outside() {
    assert_all_near(
        &flat_areas(&overlaid("difference", &parcels(), &zones()).table),
        &[2521.536954132977, 4623.91140776947],
    );
    assert_all_near(&flat_lengths(&overlaid("difference", &road(), &parcels()).table), &[74.51701555773323]);
}

#[test]
fn rows_that_lose_nothing_are_unchanged() {
    let input = layer(&["POLYGON((0 -5,0 20,-9 0,0 -5))", "POINT(1 1)", "", "LINESTRING(-3 0,0 0)"]);
    let output = overlaid("difference", &input, &layer(&["POLYGON((0 0,9 0,9 9,0 9,0 0))"]));
    assert_eq!(output.table, input.take(&[0, 2, 3]));
    assert_says(&output, "erased 1 feature altogether");
    assert_eq!(overlaid("difference", &input, &layer(&[])).table, input);
}

#[test]
fn lines_erase_only_what_runs_along_them() {
    let rest = overlaid(
        "difference",
        &layer(&["LINESTRING(0 0,10 0)"]),
        &layer(&["LINESTRING(2 -1,2 1)", "LINESTRING(12 0,7 0)"]),
    );
    assert_eq!(flat_lengths(&rest.table), [7.0]);
}
