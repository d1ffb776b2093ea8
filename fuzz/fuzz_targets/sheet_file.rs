//! Any bytes as a part of a workbook, inside a sound zip, whose checksums would otherwise stop them: nothing panics.

#![no_main]

use alidade_formats::zip::{Zip, pack};
use alidade_formats::{File, Format, NamedTable, ReadOptions, WriteOptions, read, write};
use libfuzzer_sys::fuzz_target;
use std::sync::LazyLock;

static PARTS: LazyLock<Vec<(String, Vec<u8>)>> = LazyLock::new(|| {
    let file = File { name: "a.csv", bytes: b"name,day,size\nA,2024-02-29,1.5\n" };
    let table = &read(&[file], ReadOptions::default(), &|_| {}).unwrap()[0].table;
    let book = write(Format::Xlsx, &[NamedTable { name: "a", table }], WriteOptions::default(), &|_| {}).unwrap();
    let zip = Zip::open(&book.bytes).unwrap();
    zip.members.iter().map(|member| (member.path.clone(), zip.unpack(member).unwrap())).collect()
});

fuzz_target!(|bytes: &[u8]| {
    let Some((&which, part)) = bytes.split_first() else { return };
    let mut parts: Vec<_> = PARTS.iter().map(|(path, bytes)| (&**path, &bytes[..])).collect();
    match parts.get_mut(usize::from(which % 8)) {
        Some((_, own)) => *own = part,
        None => {
            parts = vec![
                ("mimetype", b"application/vnd.oasis.opendocument.spreadsheet"),
                ("META-INF/manifest.xml", b"<manifest:manifest/>"),
                ("content.xml", part),
            ];
        }
    }
    let _ = read(&[File { name: "a", bytes: &pack(&parts) }], ReadOptions::default(), &|_| {});
});
