//! The route from a job to the sandbox in `web/src/script`, and back for each of the script's calls.

use alidade_tools::{Interpreter, ScriptHost};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "object")]
    pub type Sandboxes;

    #[wasm_bindgen(method, js_name = run)]
    fn run_in_next(
        this: &Sandboxes,
        code: &str,
        compile_only: bool,
        host: &mut dyn FnMut(String, String, String) -> Option<String>,
    ) -> String;
}

impl Interpreter for Sandboxes {
    fn run(&self, code: &str, compile_only: bool, host: ScriptHost) -> String {
        self.run_in_next(code, compile_only, &mut |name, args, text| host(&name, &args, &text))
    }
}
