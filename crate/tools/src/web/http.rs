//! Asking the host for a page, and saying why there was none.

use super::address::{host_of, not_public};
use crate::Job;
use alidade_message::{Error, Result, error, msg};
use serde_json::{Value, json};

pub struct Page {
    /// After redirects.
    pub url: String,
    pub status: u64,
    pub is_html: bool,
    pub text: String,
    /// It went on past the size limit.
    pub cut: bool,
}

/// How a request may travel.
#[derive(Clone, Copy)]
pub enum Route {
    Public,
    /// To a public site that is known to refuse browsers, so a browser without the proxy does not try.
    Proxied,
    /// To a server that the person named in the settings, which may be local.
    Configured,
}

/// Any answer that has text, whatever its status.
pub fn get(job: &mut Job, url: &str, route: Route) -> Result<Page> {
    let route = match route {
        Route::Public => "public",
        Route::Proxied => "proxied",
        Route::Configured => "configured",
    };
    let answer = ask(job, "http", json!({ "url": url, "route": route, "modelUrl": job.environment.model_url }))?;
    if let Some(code) = answer["failure"].as_str() {
        return Err(failure(code, &text(&answer["detail"]), &host_of(url)));
    }
    Ok(Page {
        url: text(&answer["url"]),
        status: answer["status"].as_u64().unwrap_or_default(),
        is_html: answer["html"] == true,
        text: text(&answer["text"]),
        cut: answer["cut"] == true,
    })
}

impl Page {
    pub fn successful(self) -> Result<Page> {
        match self.status {
            200..300 => Ok(self),
            status => Err(error!(
                "http_status",
                "{host} answered with status {status}.",
                host = host_of(&self.url),
                status = status
            )),
        }
    }

    /// Has the host's HTML parser take `what` from it: "text" or "results".
    pub fn extract(&self, job: &mut Job, what: &str) -> Result<Value> {
        ask(job, "html", json!({ "extract": what, "url": self.url, "html": self.text }))
    }
}

pub fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

fn ask(job: &mut Job, service: &str, request: Value) -> Result<Value> {
    serde_json::from_str(&String::from_utf8_lossy(&job.ask(service, request)?))
        .map_err(|_| error!("network", "The page could not be read as text."))
}

/// The codes are those of `web/src/net/failure.ts`.
pub fn failure(code: &str, detail: &str, host: &str) -> Error {
    let mount = || msg!("The web proxy would read it: npm start mounts one, and other apps can mount alidade/proxy.");
    match code {
        "forbidden" => error!("forbidden_address", "{host} leads to an address that may not be opened.", host = host),
        "not_public" => error!("forbidden_address", "{host} cannot be opened.", host = host).then(not_public()),
        "forbidden_redirect" => {
            error!("forbidden_address", "{host} redirects to an address that may not be opened.", host = host)
        }
        "redirect" => error!(
            "redirected",
            "{host} redirects to another origin, which needs its own approval. To go there, call: fetch_page {args}",
            host = host,
            args = json!({ "url": detail }).to_string()
        ),
        "redirect_loop" => error!("network", "{host} redirects too many times.", host = host),
        "hidden_redirect" => error!(
            "needs_proxy",
            "{host} redirects, and a browser does not say where to, so the address cannot be checked.",
            host = host
        )
        .then(mount()),
        "no_proxy" => error!(
            "needs_proxy",
            "The browser could not read {host}. Most sites refuse requests from other sites' pages (CORS), or this computer may be offline.",
            host = host
        )
        .then(mount()),
        "proxy" => error!("network", "The web proxy did not serve the request ({cause}).", cause = detail),
        "unknown_host" => {
            error!("network", "The name {host} was not found. It may be misspelled, or this computer offline.", host = host)
        }
        "timeout" => error!("timeout", "{host} did not answer within {seconds} seconds.", host = host, seconds = detail),
        "not_text" => error!(
            "not_text",
            "{host} sent a file that is not text ({kind}). If it holds data, import_url reads it.",
            host = host,
            kind = detail
        ),
        _ => error!("network", "{host} could not be reached ({cause}).", host = host, cause = detail),
    }
}
