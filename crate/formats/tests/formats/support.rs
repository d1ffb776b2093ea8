use alidade_formats::{File, FileLayer, Format, NamedTable, ReadOptions, WriteOptions, locate, read, write};
use alidade_message::Result;
use alidade_project::{Crs, Table};
use serde_json::Value;

/// Something of each type and each kind of geometry.
pub const EVERYTHING: &str = r#"{"type":"FeatureCollection","title":{"en":"All sorts"},"features":[
{"type":"Feature","id":7,"source":"survey","properties":{"name":"Zoë \"Z\"","code":"007","count":-3,"big":9007199254740993,"share":2.0,"open":true,"day":"2024-02-29","at":"2024-02-29T12:00:00+01:00","tags":["a",{"b":null}]},"geometry":{"type":"Point","coordinates":[0.30000000000000004,-1e-7,12.5]}},
{"type":"Feature","id":8,"properties":{"name":"","code":"12","count":null,"big":1,"share":-1.5e-7,"open":false,"day":null,"at":null,"tags":null},"geometry":{"type":"MultiPolygon","coordinates":[[[[0.0,0.0],[4.0,0.0],[4.0,4.0],[0.0,0.0]],[[2.0,1.0],[3.0,2.0],[3.0,1.0],[2.0,1.0]]]]}},
{"type":"Feature","id":9,"properties":{"name":null,"code":null,"count":0,"big":null,"share":null,"open":null,"day":null,"at":null,"tags":null},"geometry":null},
{"type":"Feature","id":10,"properties":{"name":"=1+1","code":"x","count":1,"big":2,"share":0.1,"open":null,"day":null,"at":null,"tags":null},"geometry":{"type":"GeometryCollection","geometries":[{"type":"MultiPoint","coordinates":[[1.0,2.0]]},{"type":"LineString","coordinates":[[1.0,2.0],[3.0,4.0]]}]}}
]}
"#;

pub fn open_with(name: &str, bytes: &[u8], options: ReadOptions, swap: Option<bool>) -> Result<Vec<FileLayer>> {
    let files = [File { name, bytes }];
    let mut layers = read(&files, options, &|_| {})?;
    let mut resolve = |id: &str| Ok(if id == "EPSG:4326" { Crs::wgs84() } else { projected(id) });
    locate(&mut layers, &files, None, swap, &mut resolve).map(|()| layers)
}

pub fn projected(id: &str) -> Crs {
    Crs { id: id.into(), proj: "+proj=utm".into() }
}

pub fn open(bytes: impl AsRef<[u8]>) -> FileLayer {
    open_with("file", bytes.as_ref(), ReadOptions::default(), None).unwrap().remove(0)
}

/// The kind and the message.
pub fn refusal(bytes: impl AsRef<[u8]>) -> String {
    let error = open_with("file", bytes.as_ref(), ReadOptions::default(), None).unwrap_err();
    format!("{}: {error}", error.kind).replace("file was not imported. ", "")
}

pub fn written(format: Format, table: &Table) -> String {
    String::from_utf8(
        write(format, &[NamedTable { name: "layer", table }], WriteOptions::default(), &|_| {}).unwrap().bytes,
    )
    .unwrap()
}

/// A field's type, then its values.
pub fn field(layer: &FileLayer, name: &str) -> Value {
    let column = layer.table.column(name).unwrap_or_else(|| panic!("no field {name} in {layer:?}"));
    [column.kind().name().into()].into_iter().chain(column.iter().map(|value| value.to_json())).collect()
}

pub fn names(layer: &FileLayer) -> Vec<&str> {
    layer.table.fields.iter().map(|field| &*field.name).collect()
}

pub fn wkt(layer: &FileLayer) -> Vec<String> {
    let table = Table { fields: Vec::new(), ..layer.table.clone() };
    let bytes = write(
        Format::Csv,
        &[NamedTable { name: "layer", table: &table }],
        WriteOptions { wkt: true, ..WriteOptions::default() },
        &|_| {},
    )
    .unwrap()
    .bytes;
    String::from_utf8(bytes).unwrap().lines().skip(1).map(|line| line.trim_matches('"').into()).collect()
}

#[track_caller]
pub fn assert_says(layer: &FileLayer, words: &str) {
    let said: Vec<_> = layer.receipt.notes.iter().chain(&layer.receipt.warnings).map(|line| line.to_string()).collect();
    assert!(said.iter().any(|line| line.contains(words)), "{said:?}");
}

pub fn open_all(bytes: impl AsRef<[u8]>) -> Vec<FileLayer> {
    open_with("file", bytes.as_ref(), ReadOptions::default(), None).unwrap()
}

/// A file of named tables, and all that its writer had to say.
pub fn exported(format: Format, layers: &[(&str, &Table)]) -> (Vec<u8>, String) {
    let layers: Vec<_> = layers.iter().map(|&(name, table)| NamedTable { name, table }).collect();
    let written = write(format, &layers, WriteOptions::default(), &|_| {}).unwrap();
    let said = written.receipt.notes.iter().chain(&written.receipt.warnings).map(|line| format!("{line}\n")).collect();
    (written.bytes, said)
}

/// The time at each vertex of a row, in seconds since 1970.
pub fn seconds(layer: &FileLayer, row: usize) -> Vec<Option<f64>> {
    let shape = layer.table.shapes().unwrap().get(row).unwrap();
    (0..shape.vertices().len()).map(|at| Some(shape.measures(at).time / 1000.0).filter(|time| !time.is_nan())).collect()
}
