//! The WebAssembly bindings.

mod address;

use wasm_bindgen::prelude::wasm_bindgen;

/// The version that this module was built from.
#[wasm_bindgen]
pub fn version() -> String {
    env!("CARGO_PKG_VERSION").to_owned()
}
