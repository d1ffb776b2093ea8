//! Any bytes as the inside of a KML or GPX file: nothing panics, and what is read can be written and read again.

#![no_main]

use alidade_formats::{File, Format, NamedTable, ReadOptions, WriteOptions, read, write};
use libfuzzer_sys::fuzz_target;

fuzz_target!(|bytes: &[u8]| {
    let options = ReadOptions { day_first: Some(true), ..ReadOptions::default() };
    for (format, root) in [(Format::Kml, "kml"), (Format::Gpx, "gpx")] {
        let file = [format!("<{root}>").as_bytes(), bytes, format!("</{root}>").as_bytes()].concat();
        let Ok(layers) = read(&[File { name: "a", bytes: &file }], options, &|_| {}) else { continue };
        let tables: Vec<_> = layers.iter().map(|layer| NamedTable { name: &layer.name, table: &layer.table }).collect();
        if let Ok(written) = write(format, &tables, WriteOptions::default(), &|_| {}) {
            assert!(read(&[File { name: "a", bytes: &written.bytes }], options, &|_| {}).is_ok());
        }
    }
});
