//! Small layers in WKT, and planar measures of results, for the tests of overlays and repairs.

use crate::jts::wkt;
use crate::support::*;
use alidade_gis::algorithms::Output;
use alidade_gis::geometry::{Parts, flaw};
use alidade_project::{Column, FieldType, Shapes, Table, Value};
use geo::{Area, Euclidean, Length, LineString};
use serde_json::json;

/// In Web Mercator, with a field `name` that holds a, b, c... An empty text is a row without geometry.
pub fn layer(rows: &[&str]) -> Table {
    layer_in(3857, rows)
}

pub fn layer_in(code: u16, rows: &[&str]) -> Table {
    let mut shapes = Shapes::default();
    rows.iter()
        .for_each(|row| if row.is_empty() { shapes.push_null() } else { shapes.push(wkt::read(row).shapes.get(0)) });
    let mut table = Table::with_shapes(shapes, epsg(code));
    let names = (0..rows.len()).map(|row| Value::Text(&"abcdefghijklmnopqrstuvwxyz"[row..=row]));
    table.add_field("name", Column::from_values(FieldType::Text, names));
    table
}

/// Two neighbours, the first with a hole.
pub fn parcels() -> Table {
    layer(&[
        "POLYGON((0 0,100 10,90 80,10 70,0 0),(30 30,50 30,40 50,30 30))",
        "POLYGON((100 10,170 0,160 90,90 80,100 10))",
    ])
}

/// The first lies across both parcels, and the second across a corner of one.
pub fn zones() -> Table {
    layer(&["POLYGON((35 -20,130 40,45 100,35 -20))", "POLYGON((150 50,200 40,190 120,150 50))"])
}

/// It runs through both parcels and the hole.
pub fn road() -> Table {
    layer(&["LINESTRING(-10 35,120 45,210 70)"])
}

/// Runs an algorithm of two layers, and checks that its result is valid.
pub fn overlaid(algorithm: &str, layer: &Table, overlay: &Table) -> Output {
    let output = run(algorithm, json!({ "layer": "0", "overlay": "1" }), &[layer, overlay]);
    assert_valid(&output.table);
    output
}

#[track_caller]
pub fn assert_valid(table: &Table) {
    let geographic = table.crs().unwrap().is_geographic();
    assert_eq!(table.shapes().unwrap().iter().flatten().find_map(|shape| flaw(shape, geographic)), None);
}

pub fn flat_areas(table: &Table) -> Vec<f64> {
    table.shapes().unwrap().iter().map(|shape| shape.map_or(0.0, |shape| shape.to_geo().unsigned_area())).collect()
}

pub fn flat_lengths(table: &Table) -> Vec<f64> {
    let length = |parts: Parts| parts.lines.into_iter().map(|line| Euclidean.length(&LineString(line))).sum();
    table.shapes().unwrap().iter().map(|shape| shape.map(Parts::of).map_or(0.0, length)).collect()
}

#[track_caller]
pub fn assert_all_near(actual: &[f64], expected: &[f64]) {
    assert_eq!(actual.len(), expected.len(), "{actual:?}");
    actual.iter().zip(expected).for_each(|(&actual, &expected)| assert_near(actual, expected, 1e-8));
}

/// A field's values, with spaces between and - for null.
pub fn cells(table: &Table, field: &str) -> String {
    let cell = |value: Value| if value.is_null() { "-".into() } else { value.to_string() };
    table.column(field).unwrap().iter().map(cell).collect::<Vec<_>>().join(" ")
}

/// The vertices of a row.
pub fn corners(table: &Table, row: usize) -> Vec<(f64, f64)> {
    table.shapes().unwrap().get(row).map_or(Vec::new(), |shape| shape.vertices().iter().map(|at| at.x_y()).collect())
}
