//! A streaming request to the model endpoint.

use crate::describe;
use alidade_llm::{HttpRequest, Incoming};
use gloo_net::http::{Request, Response};
use js_sys::{Array, Function, Object, Promise, Reflect, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{AbortSignal, ReadableStreamDefaultReader, ReadableStreamReadResult, RequestInit, RequestRedirect};

/// A redirect could carry the key to another host.
const REDIRECT: RequestRedirect = RequestRedirect::Manual;

/// Feeds the response to `deliver` as it comes, until it ends or `signal` aborts.
pub async fn stream(
    request: HttpRequest,
    host_fetch: Option<Function>,
    signal: AbortSignal,
    deliver: impl Fn(Incoming),
) {
    let read = async {
        let response = match host_fetch {
            Some(fetch) => send_through(&fetch, request, &signal).await?,
            None => send(request, &signal).await?,
        };
        deliver(Incoming::Head { status: response.status(), headers: response.headers().entries().collect() });
        let Some(body) = response.body() else { return Ok(()) };
        let reader = ReadableStreamDefaultReader::new(&body)?;
        // A host's own fetch may not heed the signal.
        let aborted = Promise::new(&mut |resolve, _| signal.set_onabort(Some(&resolve)));
        while !signal.aborted() {
            let next = JsFuture::from(Promise::race(&Array::of2(&reader.read(), &aborted))).await?;
            if signal.aborted() {
                break;
            }
            let piece: ReadableStreamReadResult = next.unchecked_into();
            if piece.get_done() == Some(true) {
                return Ok(());
            }
            deliver(Incoming::Bytes(Uint8Array::new(&piece.get_value()).to_vec()));
        }
        JsFuture::from(reader.cancel()).await.map(drop)
    };
    deliver(read.await.map_or_else(|exception| Incoming::Unreachable(describe(&exception)), |()| Incoming::End));
}

async fn send(request: HttpRequest, signal: &AbortSignal) -> Result<Response, JsValue> {
    let builder = if request.body.is_some() { Request::post(&request.url) } else { Request::get(&request.url) };
    let builder = builder.redirect(REDIRECT).abort_signal(Some(signal));
    // Made by hand, because gloo-net throws past us on an address or a header that the browser refuses.
    web_sys::Url::new(&request.url)?;
    let headers = web_sys::Headers::new()?;
    request.headers.iter().try_for_each(|(name, value)| headers.set(name, value))?;
    let builder = builder.headers(gloo_net::http::Headers::from_raw(headers));
    let built = match request.body {
        Some(body) => builder.body(body),
        None => builder.build(),
    };
    let failed = |error: gloo_net::Error| match error {
        gloo_net::Error::JsError(error) => JsValue::from(error.message),
        other => other.to_string().into(),
    };
    built.map_err(failed)?.send().await.map_err(failed)
}

async fn send_through(fetch: &Function, request: HttpRequest, signal: &AbortSignal) -> Result<Response, JsValue> {
    let (init, headers) = (RequestInit::new(), Object::new());
    for (name, value) in request.headers {
        Reflect::set(&headers, &name.into(), &value.into())?;
    }
    init.set_method(&request.method);
    init.set_headers(&headers);
    init.set_redirect(REDIRECT);
    init.set_signal(Some(signal));
    if let Some(body) = request.body {
        init.set_body(&body.into());
    }
    let answer = fetch.call2(&JsValue::UNDEFINED, &request.url.into(), &init)?;
    let response = JsFuture::from(Promise::resolve(&answer)).await?;
    if Reflect::get(&response, &"headers".into())?.is_undefined() {
        return Err("The fetch option did not give a Response.".into());
    }
    Ok(response.unchecked_into::<web_sys::Response>().into())
}
