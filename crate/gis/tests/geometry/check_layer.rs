//! Expected values: GEOS 3.14's `is_valid_reason`, through shapely; the area of a rectangle on the ellipsoid.

use crate::layers::*;
use crate::support::*;
use alidade_project::{Column, FieldType, Table, Value};
use serde_json::json;

fn square(x: f64, y: f64, width: f64, height: f64) -> String {
    format!("POLYGON(({x} {y},{0} {y},{0} {1},{x} {1},{x} {y}))", x + width, y + height)
}

#[test]
fn invalid_geometry_has_the_reason_and_place_that_geos_gives() {
    let faults =
        run("check_layer", json!({ "layer": "0", "checks": ["invalid"] }), &[&layer(&crate::make_valid::INVALID)])
            .table;
    let expected = [
        ("Self-intersection", (4.0 / 3.0, 4.0 / 3.0)),
        ("Ring self-intersection", (0.0, 0.0)),
        ("Hole lies outside shell", (5.0, 5.0)),
        ("Holes are nested", (2.0, 2.0)),
        ("Nested shells", (1.0, 1.0)),
        ("Interior is disconnected", (2.0, 1.0)),
        ("Too few points", (3.0, 3.0)),
    ];
    assert_eq!(faults.len(), expected.len());
    for (row, (reason, place)) in expected.into_iter().enumerate() {
        assert!(faults.column("reason").unwrap().get(row).to_string().starts_with(reason), "{reason}");
        assert_eq!(corners(&faults, row), [place], "{reason}");
    }
}

#[test]
fn faults_between_features_name_both() {
    // Four squares that meet at corners enclose a fifth. The last has a courtyard, which is no gap.
    let squares =
        [(10.0, 0.0), (0.0, 10.0), (20.0, 10.0), (10.0, 20.0), (28.0, 15.0)].map(|(x, y)| square(x, y, 10.0, 10.0));
    let others =
        ["POLYGON((0 20,10 20,10 10,5 10,0 10,0 20))", "", "POLYGON((50 0,60 0,60 9,50 0),(55 1,58 1,58 3,55 1))"];
    let input = layer(&squares.iter().map(String::as_str).chain(others).collect::<Vec<_>>());
    let output = run("check_layer", json!({ "layer": "0", "key": "name" }), &[&input]);
    let expected = ["empty duplicate overlap gap", "g f c a", "- b e b"];
    assert_eq!(["fault", "feature", "other"].map(|field| cells(&output.table, field)), expected);
    assert_eq!(flat_areas(&output.table), [0.0, 0.0, 10.0, 100.0]);
    // At the equator, Web Mercator stretches north to south by 1 / (1 - e²).
    assert_near(output.table.column("area_m2").unwrap().get(3).as_f64().unwrap(), 100.0 * (1.0 - 0.006_694_38), 1e-6);
    assert_says(&output, "invalid 0, empty 1, duplicate 1, overlap 1, gap 1");
    assert!(
        run("check_layer", json!({ "layer": "0", "checks": ["gap"], "max_gap_m2": 50 }), &[&input]).table.is_empty()
    );
}

#[test]
fn lines_overlap_along_a_stretch_and_not_at_a_crossing() {
    let lines = layer(&["LINESTRING(0 0,9 0)", "LINESTRING(7 0,12 0)", "LINESTRING(2 -1,2 1)", "LINESTRING(9 0,0 0)"]);
    let faults = run("check_layer", json!({ "layer": "0" }), &[&lines]).table;
    assert_eq!((cells(&faults, "fault"), flat_lengths(&faults)), ("duplicate overlap".into(), vec![0.0, 2.0]));
}

#[test]
fn a_plain_table_is_checked_for_nulls() {
    let mut input = Table::with_rows(3);
    input.add_field("kind", Column::from_values(FieldType::Text, [Value::Text("x"), Value::Text(" "), Value::Null]));
    input.add_field("size", Column::from_values(FieldType::Int32, [Value::Null, Value::Int(0), Value::Null]));
    let faults = |params| run("check_layer", params, &[&input]).table;
    assert_eq!(cells(&faults(json!({ "layer": "0", "fields": ["kind"] })), "feature"), "2 3");
    assert!(cells(&faults(json!({ "layer": "0" })), "reason").ends_with("It has no value in: kind, size."));
}

#[test]
fn a_sound_layer_has_no_faults_and_no_warning() {
    let output = run("check_layer", json!({ "layer": "0" }), &[&parcels()]);
    assert_eq!((output.table.len(), output.receipt.warnings), (0, vec![]));
}
