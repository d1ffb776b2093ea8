//! Expected values: the least and greatest coordinates, and RFC 7946 section 5.2 across 180°.

use crate::shapes_support::*;
use alidade_project::Table;

fn sides(table: &Table) -> [f64; 4] {
    ["xmin", "ymin", "xmax", "ymax"].map(|name| table.column(name).unwrap().get(0).as_f64().unwrap())
}

#[test]
fn boxes_come_with_their_sides() {
    let input = plane(&[SCATTER, "", "LINESTRING(100 5,120 -7)"]);
    let result = apply("bounding_box", json!({}), &[&input]).table;
    assert_rows(
        &result,
        &["POLYGON((-2 -1,93 -1,93 94,-2 94,-2 -1))", "", "POLYGON((100 -7,120 -7,120 5,100 5,100 -7))"],
        0.0,
    );
    assert!(result.column("xmax").unwrap().get(1).is_null());
    assert_eq!(sides(&apply("bounding_box", json!({ "all": true }), &[&input]).table), [-2.0, -7.0, 120.0, 94.0]);
}

#[test]
fn across_the_antimeridian_the_west_is_the_greater() {
    let result = apply("bounding_box", json!({}), &[&globe(&["POINT(177.3 -20)", "POINT(-178.1 -16)"])]).table;
    assert_eq!(sides(&result), [177.3, -20.0, -178.1, -16.0]);
    assert_near(area(&result, 0), area(&globe(&["POLYGON((0 -20,4.6 -20,4.6 -16,0 -16,0 -20))"]), 0), 1e-9);
}
