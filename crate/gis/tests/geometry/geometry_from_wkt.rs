//! Expected values: PROJ through pyproj.

use crate::shapes_support::*;
use alidade_project::Table;

#[test]
fn text_becomes_geometry_in_the_crs_that_it_names() {
    let input = with_texts(Table::with_rows(3), "wkt", &["SRID=27700;POINT Z (530000 180000 12)", "POINT (oops)", ""]);
    let output = apply("geometry_from_wkt", json!({ "field": "wkt" }), &[&input]);
    assert_rows(&moved(&output.table, epsg(4326)), &["POINT Z(-0.12835394 51.50399083 12)", "", ""], 1e-6);
    assert_says(&output, "2 features (id 2, 3), whose text is empty or cannot be read");
    assert_refused(
        "geometry_from_wkt",
        json!({ "field": "wkt", "crs": "EPSG:4326" }),
        &[&input],
        "a place in EPSG:4326",
    );
}
