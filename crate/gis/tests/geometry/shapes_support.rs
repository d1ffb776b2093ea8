//! Layers written as well-known text, for the tests of the algorithms that reshape them.

pub use crate::support::{area, assert_near, assert_says, epsg, said};
use alidade_formats::{from_wkt, to_wkt};
use alidade_gis::algorithms::Output;
use alidade_gis::crs::shapes_in;
use alidade_gis::geometry::{Prepared, flaw};
use alidade_message::Result;
use alidade_project::{Column, Crs, FieldType, Shapes, Table, Value};
pub use serde_json::json;

/// Near its origin a unit is a metre on the ground, so that planar results from GEOS hold.
pub fn metres() -> Crs {
    Crs { id: "TRUE:1".into(), proj: "+proj=tmerc +lat_0=50 +lon_0=10 +k=1 +datum=WGS84 +units=m +no_defs".into() }
}

/// Each row has its number, from 1, in the field `n`. An empty text is no geometry.
pub fn layer_in(crs: Crs, rows: &[&str]) -> Table {
    let mut shapes = Shapes::default();
    for text in rows {
        if text.is_empty() { shapes.push_null() } else { shapes.push(from_wkt(text).expect(text).0.get(0)) }
    }
    let mut table = Table::with_shapes(shapes, crs);
    table.add_field("n", Column::from_values(FieldType::Int32, (1..=rows.len() as i64).map(Value::Int)));
    table
}

pub fn plane(rows: &[&str]) -> Table {
    layer_in(metres(), rows)
}

pub fn globe(rows: &[&str]) -> Table {
    layer_in(Crs::wgs84(), rows)
}

pub fn with_texts(mut table: Table, name: &str, texts: &[&str]) -> Table {
    table.add_field(name, Column::from_values(FieldType::Text, texts.iter().map(|text| Value::Text(text))));
    table
}

pub fn moved(table: &Table, crs: Crs) -> Table {
    Table { geometry: Some((shapes_in(table, &crs).unwrap().into_owned(), crs)), ..table.clone() }
}

/// The layers are named "0", "1"... and `layer` is the first.
pub fn attempt(algorithm: &str, mut params: serde_json::Value, tables: &[&Table]) -> Result<Output> {
    if !tables.is_empty() {
        params["layer"] = "0".into();
    }
    crate::support::try_run(algorithm, params, tables)
}

#[track_caller]
pub fn apply(algorithm: &str, params: serde_json::Value, tables: &[&Table]) -> Output {
    attempt(algorithm, params, tables).unwrap()
}

#[track_caller]
pub fn assert_refused(algorithm: &str, params: serde_json::Value, tables: &[&Table], words: &str) {
    let error = attempt(algorithm, params, tables).err().expect("it is refused").to_string();
    assert!(error.contains(words), "{words:?} is not in {error:?}");
}

pub fn texts(table: &Table) -> Vec<String> {
    table.shapes().unwrap().iter().map(|shape| shape.map(to_wkt).unwrap_or_default()).collect()
}

pub fn values(table: &Table, field: &str) -> Vec<String> {
    table.column(field).unwrap().iter().map(|value| value.to_string()).collect()
}

/// The same types, structure and order, with each number within `tolerance`.
#[track_caller]
pub fn assert_rows(table: &Table, expected: &[&str], tolerance: f64) {
    let (actual, expected) = (texts(table), texts(&plane(expected)));
    let words = |texts: &[String]| -> Vec<String> {
        texts.join(";").replace('(', " ( ").replace(')', " ) ").replace(',', " , ").split(' ').map(Into::into).collect()
    };
    let is_near = |(a, b): (&String, &String)| match (a.parse::<f64>(), b.parse::<f64>()) {
        (Ok(a), Ok(b)) => (a - b).abs() <= tolerance,
        _ => a == b,
    };
    let (ours, theirs) = (words(&actual), words(&expected));
    assert!(ours.len() == theirs.len() && ours.iter().zip(&theirs).all(is_near), "{actual:#?} is not {expected:#?}");
}

pub fn prepared(table: &Table, row: usize) -> Prepared {
    Prepared::of(table.shapes().unwrap().get(row).unwrap(), table.crs().unwrap().is_geographic())
}

/// The same set of points.
#[track_caller]
pub fn assert_covers_the_same(table: &Table, row: usize, expected: &str) {
    assert!(prepared(table, row).equals(&prepared(&plane(&[expected]), 0)), "{} is not {expected}", texts(table)[row]);
}

#[track_caller]
pub fn assert_valid(table: &Table) {
    for shape in table.shapes().unwrap().iter().flatten() {
        assert!(flaw(shape, table.crs().unwrap().is_geographic()).is_none(), "{} is not valid", to_wkt(shape));
    }
}

pub fn total_area(table: &Table) -> f64 {
    alidade_gis::ground::shapes(table).unwrap().iter().flatten().map(alidade_gis::ground::area_m2).sum()
}

#[track_caller]
pub fn assert_areas(table: &Table, expected: &[f64], share: f64) {
    assert_eq!(table.len(), expected.len(), "{:#?}", texts(table));
    expected.iter().enumerate().for_each(|(row, &expected)| assert_near(area(table, row), expected, share));
}

pub const L_WITH_HOLE: &str = "POLYGON((0 0,60 0,60 20,20 20,20 80,0 80,0 0),(5 5,15 5,15 15,5 15,5 5))";
/// In the shape of a U.
pub const SCATTER: &str =
    "MULTIPOINT(0 0,31 2,62 -1,90 3,93 33,89 61,92 94,64 91,66 58,63 29,29 32,27 63,30 90,1 93,-2 60,3 31)";
