//! Any bytes as what the service unpacks from a Parquet file: nothing panics.

#![no_main]

use alidade_formats::{File, Host, ReadOptions, read};
use alidade_message::Result;
use libfuzzer_sys::fuzz_target;
use std::rc::Rc;

/// Answers with a head, which is the first line, and the values after it.
struct Unpacked<'a>(&'a [u8]);

impl Host for Unpacked<'_> {
    fn ask(&self, _: &str, _: serde_json::Value, _: &[u8]) -> Result<Rc<Vec<u8>>> {
        let head = self.0.split_inclusive(|byte| *byte == b'\n').next().unwrap_or_default();
        Ok(Rc::new([&(head.len() as u32).to_le_bytes(), self.0].concat()))
    }
}

fuzz_target!(|bytes: &[u8]| {
    let options = ReadOptions { host: &Unpacked(bytes), ..ReadOptions::default() };
    let file = File { name: "a", bytes: b"PAR1\x15\0\0\0PAR1" };
    for table in read(&[file], options, &|_| {}).iter().flatten().map(|layer| &layer.table) {
        assert!(table.fields.iter().all(|field| field.column.len() == table.len()));
        assert!(table.shapes().is_none_or(|shapes| shapes.len() == table.len()));
    }
});
