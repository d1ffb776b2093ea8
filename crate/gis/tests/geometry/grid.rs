//! Expected values: the areas of a square and a regular hexagon, and of the WGS84 ellipsoid.

use crate::shapes_support::*;

#[test]
fn a_true_plane_gets_cells_on_its_own_axes() {
    let input = plane(&["LINESTRING(5 5,195 20,200 150)"]);
    let result = apply("grid", json!({ "cell_m": 100 }), &[&input]).table;
    assert_rows(&result.take(&[1]), &["POLYGON((100 0,200 0,200 100,100 100,100 0))"], 0.0);
    assert_eq!(["column", "row"].map(|field| values(&result, field)), [["0", "1", "0", "1"], ["0", "0", "1", "1"]]);
    assert_eq!(apply("grid", json!({ "cell_m": 100, "touching": true }), &[&input]).table.len(), 3);
}

#[test]
fn cells_have_their_true_area_and_cover_the_extent_anywhere() {
    for (corners, crs) in [
        ("10 70,11 70.3", 4326),
        ("10 70,11 70.3", 3857),
        ("179.7 -17,-179.8 -16.7", 4326),
        ("0 89.7,120 89.7,-120 90", 4326),
    ] {
        let input = moved(&globe(&[&format!("MULTIPOINT({corners})")]), epsg(crs));
        for (shape, expected) in [("square", 4e8), ("hexagon", 4e8 * 0.75f64.sqrt())] {
            let result = apply("grid", json!({ "cell_m": 20_000, "shape": shape }), &[&input]).table;
            assert_valid(&result);
            assert_areas(&result, &vec![expected; result.len()], 1e-3);
            let merged = apply("dissolve", json!({}), &[&result]).table;
            assert_near(area(&merged, 0), total_area(&result), 1e-6);
            assert!(prepared(&merged, 0).covers(&prepared(&input, 0)), "{corners} {shape}");
        }
    }
}

#[test]
fn a_grid_over_the_world_covers_it_once() {
    for shape in ["square", "hexagon"] {
        let output = apply("grid", json!({ "cell_m": 4e6, "shape": shape, "bbox": [-180, -90, 180, 90] }), &[]);
        assert_near(total_area(&output.table), 510_065_621_724_088.0, 1e-5);
        assert_valid(&output.table);
        assert!(said(&output).contains("same area"));
    }
}

#[test]
fn too_many_cells_are_refused() {
    assert_refused(
        "grid",
        json!({ "cell_m": 0.001 }),
        &[&plane(&["LINESTRING(0 0,100 100)"])],
        "10,000,000,000 features",
    );
}
