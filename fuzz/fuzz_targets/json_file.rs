//! Any bytes as a GeoJSON or TopoJSON file: nothing panics, and what is read is written as JSON that has the same
//! number of rows and the same vertices.

#![no_main]

use alidade_formats::{File, Format, NamedTable, ReadOptions, WriteOptions, locate, read, write};
use alidade_project::{Crs, Table};
use libfuzzer_sys::fuzz_target;

fuzz_target!(|bytes: &[u8]| {
    let files = [File { name: "a.geojson", bytes }];
    let Ok(mut layers) = read(&files, ReadOptions::default(), &|_| {}) else { return };
    for layer in &layers {
        let bytes =
            &write(Format::GeoJson, &[NamedTable { name: "a", table: &layer.table }], WriteOptions::default(), &|_| {})
                .unwrap()
                .bytes;
        let again = read(&[File { name: "b", bytes }], ReadOptions::default(), &|_| {}).unwrap().remove(0).table;
        let vertices = |table: &Table| table.shapes().map_or(Vec::new(), |shapes| shapes.vertices().to_vec());
        assert_eq!((again.len(), vertices(&again)), (layer.table.len(), vertices(&layer.table)));
    }
    let _ = locate(&mut layers, &files, None, None, &mut |_| Ok(Crs::wgs84()));
});
