//! Any bytes as well-known binary: nothing panics, and what is read comes back with the same vertices.

#![no_main]

use alidade_formats::wkb::{Reader, write};
use alidade_project::Shapes;
use libfuzzer_sys::fuzz_target;

fn read(bytes: &[u8]) -> Option<Shapes> {
    let mut reader = Reader::default();
    reader.row(Some(bytes)).ok()?;
    Some(reader.finish(&mut Vec::new()))
}

fuzz_target!(|bytes: &[u8]| {
    let Some(shapes) = read(bytes) else { return };
    let Some(shape) = shapes.get(0) else { return };
    let mut again = Vec::new();
    write(&mut again, shape);
    assert_eq!(read(&again).unwrap().vertices(), shapes.vertices());
});
