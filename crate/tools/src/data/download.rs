//! Asking the host for an answer's bytes, and saying why there were none.

use crate::Job;
use crate::web::{failure, host_of};
use alidade_message::{Error, Result, error, msg};
use serde_json::json;
use std::rc::Rc;

/// A file at a public address.
pub fn file(job: &mut Job, url: &str) -> Result<Rc<Vec<u8>>> {
    let request = json!({ "url": url, "route": "public", "modelUrl": job.environment.model_url });
    job.ask("download", request).map_err(|error| refused(error, url))
}

/// The answer of the Overpass server in the settings.
pub fn overpass(job: &mut Job, url: &str) -> Result<Rc<Vec<u8>>> {
    job.ask("download", json!({ "url": url, "route": "overpass" })).map_err(|error| {
        let is_overloaded = error.kind == "status" && error.to_string() == "504";
        match refused(error, url) {
            error if is_overloaded => error.then(msg!("It is overloaded. Try later, or ask for a smaller area.")),
            error => error,
        }
    })
}

/// The host refuses with a code of `web/src/net/failure.ts` for a kind, and its detail for a message.
pub fn refused(error: Error, url: &str) -> Error {
    match &*error.kind {
        "not_yet" | "not_approved" | "internal" => error,
        code => explained(code, &error.to_string(), url),
    }
}

pub fn explained(code: &str, detail: &str, url: &str) -> Error {
    let host = host_of(url);
    match code {
        "status" => error!("http_status", "{host} answered with status {status}.", host = host, status = detail),
        "rate_limit" => error!(
            "rate_limit",
            "{host} has had too many requests. Try again in {seconds} seconds.",
            host = host,
            seconds = detail
        ),
        "not_approved" => error!("not_approved", "Asking {host} again needs a new approval.", host = host),
        "unreadable" => error!("network", "{host} did not answer as a Photon server does.", host = host),
        "too_large" => error!("too_large", "{host} sent more than {most} MB.", host = host, most = detail),
        "redirect" => error!(
            "redirected",
            "{host} redirects to another origin, which needs its own approval: {url}",
            host = host,
            url = detail
        )
        .with_server(detail),
        "no_proxy" | "hidden_redirect" => {
            failure(code, detail, &host).then(msg!("The file can also be downloaded and dropped on the map."))
        }
        _ => failure(code, detail, &host),
    }
}

/// The address in the settings without its trailing slash, if there is one.
pub fn configured(address: &Option<String>) -> Option<&str> {
    address.as_deref().map(|address| address.trim().trim_end_matches('/')).filter(|address| !address.is_empty())
}
