//! Expected values: PROJ 9.5, through pyproj.

use crate::layers::*;
use crate::support::*;
use alidade_project::{Column, FieldType, FieldType::*, Table, Value};
use serde_json::json;

#[test]
fn layers_are_stacked_in_the_first_ones_system() {
    let (first, mut second) = (layer_in(32631, &["POINT(5 6)"]), layer_in(4326, &["POINT(2.35 48.85)", ""]));
    second.fields[0].name = "NAME".into();
    second.add_field("depth", Column::from_values(Int32, [Value::Int(3), Value::Int(4)]));
    let output = run(
        "merge_layers",
        json!({ "layers": ["0", "1", "2"], "field": "from" }),
        &[&first, &second, &Table::with_rows(1)],
    );
    assert_eq!(["name", "depth", "from"].map(|field| cells(&output.table, field)), ["a a b -", "- 3 4 -", "0 1 1 2"]);
    let (x, y) = corners(&output.table, 1)[0];
    assert_all_near(&[x, y], &[452314.8912336655, 5410984.887604439]);
    assert_eq!((corners(&output.table, 0), output.receipt.rows_in), (vec![(5.0, 6.0)], Some(4)));
    assert_says(&output, "Moved \"1\" from EPSG:4326 to EPSG:32631");
    assert_says(&output, "\"2\" is a plain table");
}

#[test]
fn a_field_takes_a_type_that_loses_nothing() {
    let merged = |cells_in: [(FieldType, Value); 2]| {
        let [first, second] = cells_in.map(|(kind, value)| {
            let mut table = Table::with_rows(1);
            table.add_field("x", Column::from_values(kind, [value]));
            table
        });
        let table = run("merge_layers", json!({ "layers": ["0", "1"] }), &[&first, &second]).table;
        (table.fields[0].kind(), cells(&table, "x"))
    };
    let (one, half) = ((Int32, Value::Int(1)), (Float, Value::Float(0.5)));
    assert_eq!(merged([one, (Int64, Value::Int(2))]), (Int64, "1 2".into()));
    assert_eq!(merged([one, half]), (Float, "1 0.5".into()));
    assert_eq!(merged([(Int64, Value::Int((1 << 53) + 1)), half]), (Text, "9007199254740993 0.5".into()));
    assert_eq!(merged([one, (Text, Value::Text("01"))]), (Text, "1 01".into()));
    assert_eq!(merged([(Text, Value::Null), one]), (Int32, "- 1".into()));
    let noon = Value::Timestamp(alidade_project::Timestamp { micros: 43_200_000_000, offset: None });
    assert_eq!(
        merged([(Date, Value::Date(1)), (Timestamp, noon)]),
        (Timestamp, "1970-01-02T00:00:00 1970-01-01T12:00:00".into())
    );
}
