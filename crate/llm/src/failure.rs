//! The ways in which a turn fails, each with what the person can do about it.

use crate::{Endpoint, Host, complaint::Complaint};
use alidade_message::{Error, error, msg};

/// A failure that no change to the request would cure.
pub(crate) fn of_account(complaint: &Complaint, endpoint: &Endpoint) -> Option<Error> {
    let host = endpoint.address().authority;
    let is_broke =
        complaint.says("credit balance|insufficient_quota|insufficient balance|insufficient credits|any credits");
    Some(match complaint.status {
        _ if is_broke || complaint.status == 402 => {
            error!(
                "no_credit",
                "The account at {host} has no credit left. Add credit there, or choose another endpoint.",
                host = host
            )
        }
        401 | 403 if complaint.says("cors") => error!(
            "unreachable",
            "{host} does not accept requests from a browser (CORS) for this organisation. Use a key from another organisation, or a proxy.",
            host = host
        ),
        401 | 403 if endpoint.key().is_empty() => {
            error!("bad_key", "{host} needs an API key. Enter one in the settings.", host = host)
        }
        403 if complaint.says("flagged|moderation") => refused(),
        status
            if matches!(status, 401 | 403)
                || complaint
                    .says("api key not valid|incorrect api key|invalid api key|valid api key|api_key_invalid") =>
        {
            error!(
                "bad_key",
                "{host} refused the API key. Check the key in the settings, and that it may use this model.",
                host = host
            )
        }
        429 => error!("rate_limit", "{host} is limiting requests. Wait a minute and try again.", host = host),
        _ if complaint.is_overflow() => overflow(),
        _ => return None,
    })
}

/// Any other failure.
pub(crate) fn of_request(complaint: &Complaint, endpoint: &Endpoint) -> Error {
    let (host, status) = (endpoint.address().authority, complaint.status);
    let is_missing = complaint.says(
        "not_found|not found|notfound|not exist|invalid model|invalid_model|not a valid model|unknown model|\
         no endpoints found|decommissioned|supported api model|no models loaded",
    );
    match status {
        408 | 504 => error!("timeout", "{host} took too long to answer. Try again.", host = host),
        409 | 500.. => overloaded(endpoint),
        _ if complaint
            .says("content_filter|content_policy|content management policy|usage policy|content exists risk") =>
        {
            refused()
        }
        _ if complaint.says("model|deployment|no endpoints") && (is_missing || status == 404) => error!(
            "unknown_model",
            "{host} has no model named \"{model}\". Choose one from its list in the settings.",
            host = host,
            model = endpoint.model()
        ),
        // A browser gives a redirect that is not followed the status 0.
        0 | 300..400 => error!(
            "bad_address",
            "{host} answered with a redirect, which is not followed in case it leads the key elsewhere. Give the final address as the base URL.",
            host = host
        ),
        404 | 405 => error!(
            "bad_address",
            "There is no model API at {url}. Check the base URL and the dialect in the settings.",
            url = &*crate::redact(&endpoint.address().base)
        ),
        _ => error!(
            "bad_request",
            "{host} refused the request with status {status}. See what the server said, or try another model.",
            host = host,
            status = status
        ),
    }
}

pub(crate) fn can_retry(error: &Error) -> bool {
    matches!(&*error.kind, "rate_limit" | "overloaded" | "timeout" | "stream_cut")
}

pub(crate) fn overloaded(endpoint: &Endpoint) -> Error {
    error!(
        "overloaded",
        "{host} is overloaded or having trouble. Try again in a moment.",
        host = endpoint.address().authority
    )
}

pub(crate) fn overflow() -> Error {
    error!(
        "context_overflow",
        "The conversation no longer fits in the model's context window. Compact it, start a new one, or give the model a larger window."
    )
}

pub(crate) fn refused() -> Error {
    error!("content_refused", "The model or its host declined this request. Reword it, or try another model.")
}

pub(crate) fn cut() -> Error {
    error!("stream_cut", "The model's reply broke off before its end. Check the connection and try again.")
}

pub(crate) fn unreadable() -> Error {
    error!(
        "unreadable_reply",
        "The endpoint's reply could not be read. Check the base URL and the dialect in the settings."
    )
}

/// A browser gives no reason for a failed request, so this lists the likely ones for the host.
pub(crate) fn unreachable(endpoint: &Endpoint, host: Host) -> Error {
    let address = endpoint.address();
    let mut error = error!(
        "unreachable",
        "{host} could not be reached, or it does not accept requests from this page (CORS).",
        host = address.authority
    );
    error = error.then(match host.hint() {
        Some(hint) => hint,
        None if address.is_local => msg!("Check that the server is running and allows this site's origin."),
        None => msg!("Check the base URL and your connection; a host that refuses browsers needs a proxy."),
    });
    if address.is_local {
        error = error.then(msg!(
            "If the browser asks about your local network, allow it; Safari needs this page to be on localhost too."
        ));
    }
    error
}
