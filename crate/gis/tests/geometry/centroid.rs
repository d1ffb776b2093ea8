//! Expected values: GEOS 3.14 through Shapely, GeographicLib through pyproj, and a sum over 3 million cells of the ellipsoid.

use crate::shapes_support::*;
use alidade_project::Crs;

#[test]
fn small_shapes_have_their_planar_centroid() {
    let output =
        apply("centroid", json!({}), &[&plane(&[L_WITH_HOLE, "", "POINT(0.1 0.7)", "POLYGON((0 0,8 0,4 0,0 0))"])]);
    assert_rows(
        &output.table,
        &["POINT(20.434782608695652 30.869565217391305)", "", "POINT(0.1 0.7)", "POINT(4 0)"],
        1e-4,
    );
    assert_eq!(values(&output.table, "n"), ["1", "2", "3", "4"]);
    assert_says(&output, "no geometry in 1 feature (id 2)");
}

#[test]
fn large_shapes_are_weighed_on_the_ground_in_any_crs() {
    let input = globe(&["POLYGON((0 40,40 40,40 70,0 70,0 40))", "MULTIPOINT(10 60,12 61)", "LINESTRING(10 60,12 61)"]);
    let half_way = "POINT(10.984598906658878 60.503764235658835)";
    for input in [moved(&input, epsg(3857)), input.clone()] {
        let result = moved(&apply("centroid", json!({}), &[&input]).table, Crs::wgs84());
        assert_rows(&result, &["POINT(20 53.688756773663904)", half_way, half_way], 1e-4);
    }
    // Half way up in Mercator's y, which is atanh(sin φ).
    let middle =
        ((40f64.to_radians().sin().atanh() + 70f64.to_radians().sin().atanh()) / 2.0).tanh().asin().to_degrees();
    let planar = apply("centroid", json!({ "planar_crs": "EPSG:3857" }), &[&input.take(&[0])]).table;
    assert_rows(&planar, &[&format!("POINT(20 {middle})")], 1e-8);
}

#[test]
fn a_shape_just_too_large_to_be_flat_loses_no_precision() {
    let result =
        apply("centroid", json!({}), &[&plane(&["POLYGON((0 0,900 0,0 3,0 0))", "POLYGON((0 0,900 0,0 600,0 0))"])])
            .table;
    assert_rows(&result, &["POINT(300 1)", "POINT(300 200)"], 0.02);
}

#[test]
fn the_antimeridian_and_the_pole_are_nothing_special() {
    let input =
        globe(&["POLYGON((178 -1,-176 -1,-176 1,178 1,178 -1))", "POLYGON((-180 80,180 80,180 90,-180 90,-180 80))"]);
    let result = apply("centroid", json!({}), &[&input]).table;
    assert_rows(&result.take(&[0]), &["POINT(-179 0)"], 1e-7);
    assert_near(result.shapes().unwrap().vertices()[1].y, 90.0, 1e-9);
}

#[test]
fn groups_get_their_mean_centre() {
    let input = with_texts(plane(&["POINT(0 0)", "POINT(5 5)", "POINT(10 20)"]), "kind", &["a", "b", "a"]);
    let result = apply("centroid", json!({ "by": ["kind"], "aggregates": ["sum(n) AS n"] }), &[&input]).table;
    assert_rows(&result, &["POINT(5 10)", "POINT(5 5)"], 1e-4);
    assert_eq!([values(&result, "n"), values(&result, "count")], [["4", "2"], ["2", "1"]]);
    assert_eq!(apply("centroid", json!({}), &[&input]).table.len(), 3);
}
