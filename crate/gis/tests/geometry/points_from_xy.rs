//! Expected values: PROJ through pyproj.

use crate::shapes_support::*;
use alidade_project::Table;

#[test]
fn numbers_and_text_become_points_and_the_rest_is_reported() {
    let input = with_texts(with_texts(Table::with_rows(3), "e", &["2,5", "n/a", "7"]), "north", &[" 48.25", "1", "95"]);
    let output = apply("points_from_xy", json!({ "x": "e", "y": "north" }), &[&input]);
    assert_rows(&output.table, &["POINT(2.5 48.25)", "", ""], 0.0);
    assert_says(&output, "1 feature (id 2), where a coordinate is not a number");
    assert_says(&output, "1 feature (id 3), which the CRS has no place for");
}

#[test]
fn a_national_grid_needs_its_crs() {
    let input = with_texts(with_texts(Table::with_rows(1), "e", &["530000"]), "north", &["180000"]);
    assert_refused("points_from_xy", json!({ "x": "e", "y": "north" }), &[&input], "give a place in EPSG:4326");
    let result = apply("points_from_xy", json!({ "x": "e", "y": "north", "crs": "EPSG:27700" }), &[&input]).table;
    assert_rows(&moved(&result, epsg(4326)), &["POINT(-0.12835394 51.50399083)"], 1e-6);
}
