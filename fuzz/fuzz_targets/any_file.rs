//! Any bytes as files that are dropped together, in any format: nothing panics, and what is read can be written in
//! every format. `fuzz/seed.mjs` makes inputs to start from.
//!
//! An input is files one after another, each behind `==>` and its name on a line, so that a Shapefile's pieces and a
//! zip's members are reached without a checksum in the way.

#![no_main]

use alidade_formats::{File, Format, NamedTable, ReadOptions, WriteOptions, locate, read, write};
use alidade_project::Crs;
use libfuzzer_sys::fuzz_target;

const MARK: &[u8] = b"==>";
const WRITTEN: [&str; 7] = ["geojson", "csv", "shapefile", "kml", "gpx", "xlsx", "flatgeobuf"];

fn files(mut rest: &[u8]) -> Vec<File<'_>> {
    let mut files = Vec::new();
    while let Some(named) = rest.strip_prefix(MARK) {
        let file;
        (file, rest) = named.split_at(named.windows(MARK.len()).position(|bytes| bytes == MARK).unwrap_or(named.len()));
        let mut halves = file.splitn(2, |&byte| byte == b'\n');
        let name = str::from_utf8(halves.next().unwrap_or_default()).unwrap_or("a");
        files.push(File { name, bytes: halves.next().unwrap_or_default() });
    }
    if files.is_empty() { vec![File { name: "a", bytes: rest }] } else { files }
}

fuzz_target!(|bytes: &[u8]| {
    let files = files(bytes);
    let options = ReadOptions { day_first: Some(true), ..ReadOptions::default() };
    let Ok(mut layers) = read(&files, options, &|_| {}) else { return };
    let _ = locate(&mut layers, &files, None, None, &mut |_| Ok(Crs::wgs84()));
    let format = Format::named(WRITTEN[bytes.len() % WRITTEN.len()]).unwrap();
    for layer in &layers {
        let table = &layer.table;
        assert!(table.fields.iter().all(|field| field.column.len() == table.len()));
        assert!(table.shapes().is_none_or(|shapes| shapes.len() == table.len()));
        let _ = write(format, &[NamedTable { name: &layer.name, table }], WriteOptions::default(), &|_| {});
    }
});
