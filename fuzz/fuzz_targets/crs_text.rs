//! Any text as a coordinate system, in WKT, PROJJSON or a PROJ string: nothing panics, also when it is written.

#![no_main]

use alidade_gis::crs::{resolve, texts};
use libfuzzer_sys::fuzz_target;
use std::rc::Rc;

thread_local! {
    static TABLE: Rc<Vec<u8>> = Rc::new(include_bytes!("../../crate/gis/data/epsg.tsv").to_vec());
}

fuzz_target!(|text: &str| {
    let table = &mut || Ok(TABLE.with(Rc::clone));
    if let Ok(crs) = resolve(text, table) {
        let _ = texts(&crs, table);
    }
});
