//! The route from a job to the SQLite in `web/src/sqlite`.

use alidade_sqlite::{Callback, Connection, Engine};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "object")]
    pub type Sqlite;

    #[wasm_bindgen(method, js_name = isLoaded)]
    fn has_loaded(this: &Sqlite) -> bool;

    #[wasm_bindgen(method, catch, js_name = open)]
    fn connect(this: &Sqlite, file: &[u8]) -> Result<Opened, JsValue>;

    type Opened;

    /// SQLite's complaint, if it had one. It does not catch, so that a panic in a callback stays a crash.
    #[wasm_bindgen(method)]
    fn run(
        this: &Opened,
        sql: &str,
        parameters: &[u8],
        sink: &mut dyn FnMut(Vec<u8>) -> bool,
        function: &mut dyn FnMut(Vec<u8>) -> Option<Vec<u8>>,
    ) -> Option<String>;

    #[wasm_bindgen(method, catch)]
    fn export(this: &Opened) -> Result<Vec<u8>, JsValue>;

    #[wasm_bindgen(method)]
    fn close(this: &Opened);
}

struct Lent(Opened);

impl Engine for Sqlite {
    fn is_loaded(&self) -> bool {
        self.has_loaded()
    }

    fn open(&self, file: &[u8]) -> Result<Box<dyn Connection>, String> {
        Ok(Box::new(Lent(self.connect(file).map_err(words)?)))
    }
}

impl Connection for Lent {
    fn run(
        &self,
        sql: &str,
        parameters: &[u8],
        sink: &mut dyn FnMut(&[u8]) -> bool,
        function: Callback,
    ) -> Result<(), String> {
        self.0.run(sql, parameters, &mut |rows| sink(&rows), &mut |arguments| function(&arguments)).map_or(Ok(()), Err)
    }

    fn export(&mut self) -> Result<Vec<u8>, String> {
        self.0.export().map_err(words)
    }
}

impl Drop for Lent {
    fn drop(&mut self) {
        self.0.close();
    }
}

fn words(thrown: JsValue) -> String {
    thrown.unchecked_into::<js_sys::Error>().message().into()
}
