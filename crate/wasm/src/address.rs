use wasm_bindgen::prelude::wasm_bindgen;

/// The web tools' address rule, for the transports and the proxy. Nothing means that `url` may not be opened.
#[wasm_bindgen(js_name = publicAddress)]
pub fn public_address(url: &str, model_url: Option<String>) -> Option<String> {
    alidade_tools::public_address(url, model_url.as_deref()).ok()
}
