//! The one rule for which addresses may be opened.
//!
//! It takes only spellings that every URL parser reads alike, and refuses the rest without working out what they mean.

use super::ranges::{behind_nat64, is_public};
use alidade_message::{Error, Message, Result, msg};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

/// The person has to be able to read what they approve.
const LONGEST: usize = 4000;

/// Endings that only a local network answers for, then public services that map names to local addresses.
const LOCAL_DOMAINS: &str = "localhost local localdomain localdomain4 localdomain6 internal intranet lan home corp \
    private arpa fritz.box nip.io sslip.io xip.io localtest.me lvh.me";

/// `url` exactly as it will be requested, if it is a public http(s) address on port 80 or 443 and not on the host of
/// `model_url`. Where a name leads is for whoever looks it up to check.
pub fn public_address(url: &str, model_url: Option<&str>) -> Result<String> {
    normalise(url.trim(), model_url).map_err(|reason| {
        let shown: String = url.trim().chars().take(200).collect();
        Error::new("forbidden_address", msg!("\"{url}\" cannot be opened.", url = shown).then(reason))
    })
}

fn normalise(url: &str, model_url: Option<&str>) -> Result<String, Message> {
    let (scheme, authority, rest) = split(url);
    let scheme = scheme.to_ascii_lowercase();
    let usual_port = match scheme.as_str() {
        "http" => "80",
        "https" => "443",
        _ => return Err(msg!("Only http and https addresses can.")),
    };
    let rest = rest.split('#').next().unwrap_or_default();
    let (path, query) = rest.split_at(rest.find('?').unwrap_or(rest.len()));
    if authority.contains('\\') || path.contains('\\') || url.contains(char::is_control) {
        return Err(msg!("It has a backslash or a control character in it."));
    }
    if authority.contains('@') {
        return Err(msg!("It has a user name or a password in it."));
    }
    let (host, port) = host_and_port(authority);
    let ip = ip_of(&host);
    if model_url.is_some_and(|model_url| is_host_of(model_url, &host)) {
        return Err(msg!("It is the model endpoint."));
    }
    let host = match ip {
        Some(ip) if !is_public(ip) => return Err(not_public()),
        Some(IpAddr::V6(v6)) => format!("[{v6}]"),
        Some(IpAddr::V4(_)) => host,
        None => check_name(&host).map(|()| host)?,
    };
    let port = match port {
        port if port.is_empty() || port == usual_port => String::new(),
        "80" | "443" => format!(":{port}"),
        _ => return Err(msg!("Only ports 80 and 443 can.")),
    };
    let path = encode(&without_dot_segments(path), &|byte| !b"\"<>^`{|}".contains(&byte));
    let url = format!("{scheme}://{host}{port}{path}{}", encode(query, &|byte| !b"\"<>'".contains(&byte)));
    if url.len() > LONGEST {
        return Err(msg!("It is longer than {most} characters.", most = LONGEST));
    }
    Ok(url)
}

/// The scheme, which is https unless one is given, the authority, and all that follows.
fn split(url: &str) -> (&str, &str, &str) {
    let with_scheme = url.split_once("://").filter(|(scheme, _)| !scheme.contains(['/', '?', '#']));
    let (scheme, rest) = with_scheme.unwrap_or(("https", url));
    let (authority, rest) = rest.split_at(rest.find(['/', '?', '#']).unwrap_or(rest.len()));
    (scheme, authority, rest)
}

fn host_and_port(authority: &str) -> (String, &str) {
    let (host, port) = authority.rsplit_once(':').filter(|(_, port)| !port.contains(']')).unwrap_or((authority, ""));
    (host.strip_suffix('.').unwrap_or(host).to_ascii_lowercase(), port)
}

/// For comparing and for messages: never with a password.
pub fn host_of(url: &str) -> String {
    host_and_port(split(url.trim()).1.rsplit('@').next().unwrap_or_default()).0
}

fn is_host_of(url: &str, host: &str) -> bool {
    let own = host_of(url);
    let machine = |host| ip_of(host).map(|ip| behind_nat64(ip.to_canonical()));
    own == host || machine(&own).is_some_and(|own| Some(own) == machine(host))
}

fn ip_of(host: &str) -> Option<IpAddr> {
    match host.strip_prefix('[') {
        Some(inside) => inside.strip_suffix(']')?.parse::<Ipv6Addr>().ok().map(IpAddr::V6),
        None => host.parse::<Ipv4Addr>().ok().map(IpAddr::V4),
    }
}

fn check_name(host: &str) -> Result<(), Message> {
    if !host.is_ascii() {
        return Err(msg!("Write its host in ASCII, an international name in its xn-- form."));
    }
    // An xn-- label that ends in a hyphen is plain ASCII in disguise.
    let is_label = |label: &str| {
        !label.is_empty()
            && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
            && !(label.starts_with("xn--") && label.ends_with('-'))
    };
    if !host.split('.').all(is_label) {
        return Err(msg!("Its host is not a valid name."));
    }
    // No top-level domain starts with a digit, and parsers read such a host as decimal, octal or hexadecimal.
    if host.rsplit('.').next().is_some_and(|last| last.as_bytes()[0].is_ascii_digit()) {
        return Err(msg!("An IP address has to be public, and written as four decimal numbers."));
    }
    let is_under = |domain| host.strip_suffix(domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'));
    if !host.contains('.') || LOCAL_DOMAINS.split(' ').any(is_under) {
        return Err(not_public());
    }
    Ok(())
}

pub fn not_public() -> Message {
    msg!("It is on this computer or a local network, and only the public web can be read.")
}

fn without_dot_segments(path: &str) -> String {
    let mut kept = Vec::new();
    let mut segments = path.split('/').skip(1).peekable();
    while let Some(segment) = segments.next() {
        match segment.to_ascii_lowercase().replace("%2e", ".").as_str() {
            "." => {}
            ".." => drop(kept.pop()),
            _ => {
                kept.push(segment);
                continue;
            }
        }
        kept.extend(segments.peek().is_none().then_some(""));
    }
    format!("/{}", kept.join("/"))
}

/// As the value of a parameter.
pub fn escape(query: &str) -> String {
    encode(query, &|byte| byte.is_ascii_alphanumeric() || b"-._".contains(&byte))
}

/// Percent-encodes all but the visible ASCII characters that `keeps` accepts.
fn encode(text: &str, keeps: &dyn Fn(u8) -> bool) -> String {
    let mut encoded = String::new();
    for byte in text.bytes() {
        match byte.is_ascii_graphic() && keeps(byte) {
            true => encoded.push(byte.into()),
            false => encoded += &format!("%{byte:02X}"),
        }
    }
    encoded
}
