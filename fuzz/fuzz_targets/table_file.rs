//! Any bytes as a CSV file, with its numbers, dates, degrees and WKT: nothing panics, and what is read can be written.

#![no_main]

use alidade_formats::{File, Format, NamedTable, ReadOptions, WriteOptions, locate, read, write};
use alidade_project::Crs;
use libfuzzer_sys::fuzz_target;

fuzz_target!(|bytes: &[u8]| {
    let answer = [None, Some(true), Some(false)][bytes.len() % 3];
    let files = [File { name: "a.csv", bytes }];
    let Ok(mut layers) = read(&files, ReadOptions { day_first: answer, ..ReadOptions::default() }, &|_| {}) else {
        return;
    };
    let _ = locate(&mut layers, &files, None, answer, &mut |_| Ok(Crs::wgs84()));
    for table in layers.iter().map(|layer| &layer.table) {
        assert!(table.fields.iter().all(|field| field.column.len() == table.len()));
        assert!(table.shapes().is_none_or(|shapes| shapes.len() == table.len()));
        let written = write(Format::Csv, &[NamedTable { name: "a", table }], WriteOptions::default(), &|_| {});
        assert!(written.is_ok() || table.fields.is_empty());
    }
});
