//! Finds what looks like a key, token or password. Randomness alone is no sign: ids and hashes are data.

use crate::json::{Json, parse};
use serde_json::Value;
use std::{borrow::Cow, ops::Range};

const REDACTED: &str = "[redacted]";

/// How the keys of well-known services start, and the fewest characters that follow.
const KEY_SHAPES: [(&str, usize); 4] = [
    ("sk- sk_live_ sk_test_ rk_live_ whsec_ glpat- xoxb- xoxp- xoxa- xoxs- xapp- GOCSPX-", 16),
    ("gsk_ xai- csk- pplx- nvapi- ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ hf_ npm_ r8_ pypi- dop_v1_", 30),
    ("AIza AAPK AAPT", 35),
    ("ya29. SG. eyJ pk.eyJ sk.eyJ tk.eyJ", 20),
];

/// The ends of names whose values are secret, without case, `_` or `-`.
const SECRET_NAMES: &str = "password passwd passphrase apikey secret secretkey accesskey accountkey privatekey \
    subscriptionkey accesstoken authtoken apitoken refreshtoken sessiontoken";

/// Replaces values that look like keys, tokens or passwords with `[redacted]`. JSON stays valid JSON.
pub fn redact(text: &str) -> Cow<'_, str> {
    if text.trim_start().starts_with(['{', '[', '"']) && !parse(text).is_null() {
        return redact_json(text);
    }
    replace(text, &|start, end| secret_at(text, start, end))
}

/// Redacts each string by itself, so that no match can run over a quote. All other bytes stay as they are.
fn redact_json(json: &str) -> Cow<'_, str> {
    let mut out = String::new();
    let (mut copied, mut at) = (0, 0);
    let mut previous = Value::Null;
    while let Some(start) = json[at..].find('"').map(|found| at + found) {
        let name = if json[at..start].trim() == ":" { previous.text("") } else { "" };
        at = closing_quote(json, start + 1, b'"', 0) + 1;
        let string = parse(&json[start..at]);
        let text = string.text("");
        let redacted = if is_secret(name, text, Pair::Field) { REDACTED.into() } else { redact(text) };
        if redacted != text {
            out.push_str(&json[copied..start]);
            out.push_str(&Value::from(&*redacted).to_string());
            copied = at;
        }
        previous = string;
    }
    if copied == 0 { json.into() } else { (out + &json[copied..]).into() }
}

/// How a name is joined to its value.
#[derive(Clone, Copy, PartialEq)]
enum Pair {
    Field,
    Assignment,
    Query,
}

/// Whether `value`, as the value of a field called `name`, is a secret.
pub fn is_secret_field(name: &str, value: &str) -> bool {
    is_secret(name, value, Pair::Field)
}

fn is_secret(name: &str, value: &str, pair: Pair) -> bool {
    let mut name: String = name.chars().filter(char::is_ascii_alphanumeric).collect();
    name.make_ascii_lowercase();
    // As a field, PWD is a public works department.
    if SECRET_NAMES.split(' ').any(|secret| name.ends_with(secret)) || pair != Pair::Field && name == "pwd" {
        // A schema's `"password": "text"` gives a field's type.
        return !matches!(value, "" | "text" | "string" | "integer" | "number" | "boolean" | "null" | "[withheld]");
    }
    // OpenStreetMap tags have keys, and S2 cells have tokens of up to 16 digits.
    let is_doubtful = name.ends_with("token")
        || name == "authorization"
        || pair == Pair::Query && matches!(&*name, "key" | "sig" | "signature" | "xamzsignature");
    is_doubtful && value.len() >= 20 && has_digit(value)
}

/// For logs and errors: also hides `key`, and the parts of it that hosts repeat.
pub(crate) fn conceal(text: &str, key: &str) -> String {
    let text = without_key(text, key);
    let text = replace(&text, &|start, end| {
        let word = &text[start..end];
        let is_masked =
            text[..start].ends_with("**") || text[..start].ends_with("...") || text[end..].starts_with(['*', '.']);
        let is_part = key.len() >= 16 && (key.starts_with(word) || key.ends_with(word));
        (word.len() >= 4 && (word == key || is_part && (is_masked || word.len() >= 8))).then_some(start..end)
    });
    redact(&text).into()
}

pub fn without_key(text: &str, key: &str) -> String {
    // A short key is a stand-in such as "none", and may well be part of other words.
    if key.len() >= 8 { text.replace(key, REDACTED) } else { text.into() }
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-'
}

/// Offers each word's range to `find`, which may answer with a range that starts there or later.
fn replace<'a>(text: &'a str, find: &dyn Fn(usize, usize) -> Option<Range<usize>>) -> Cow<'a, str> {
    let bytes = text.as_bytes();
    let mut out = String::new();
    let (mut copied, mut at) = (0, 0);
    while at < bytes.len() {
        if !is_word(bytes[at]) {
            // The n of an escaped line break is no part of the next word.
            at += match bytes[at..] {
                [b'\\', b'n' | b'r' | b't' | b'b' | b'f', ..] => 2,
                [b'\\', b'u', _, _, _, _, ..] if bytes[at + 2..at + 6].iter().all(u8::is_ascii_hexdigit) => 6,
                _ => 1,
            };
            continue;
        }
        let end = run(text, at, &is_word);
        match find(at, end).filter(|secret| !secret.is_empty() && !text[secret.start..].starts_with(REDACTED)) {
            Some(secret) => {
                out.push_str(&text[copied..secret.start]);
                out.push_str(REDACTED);
                (copied, at) = (secret.end, secret.end);
            }
            None => at = end,
        }
    }
    if copied == 0 { text.into() } else { (out + &text[copied..]).into() }
}

/// Where the bytes that pass `test` end.
fn run(text: &str, from: usize, test: &dyn Fn(u8) -> bool) -> usize {
    from + text.as_bytes()[from..].iter().take_while(|byte| test(**byte)).count()
}

fn secret_at(text: &str, start: usize, end: usize) -> Option<Range<usize>> {
    let (word, after) = (&text[start..end], &text[end..]);
    if word.ends_with("--BEGIN") {
        return private_key(text, start, end);
    }
    if after.starts_with("://") {
        let authority = end + 3..run(text, end + 3, &|byte| byte > b' ' && !b"/?\"\\<>,".contains(&byte));
        let user_end = text[authority.clone()].rfind('@')?;
        let colon = text[authority.start..][..user_end].find(':')?;
        return Some(authority.start + colon + 1..authority.start + user_end);
    }
    if (word.eq_ignore_ascii_case("bearer") || word == "Basic") && after.starts_with(' ') {
        let token = end + 1..run(text, end + 1, &|byte| is_word(byte) || b".~+/=".contains(&byte));
        let is_header = text[..start].trim_end_matches([' ', ':', '"', '\\']).ends_with("uthorization");
        let is_token = is_header || (word != "Basic" && token.len() >= 12 && has_digit(&text[token.clone()]));
        return is_token.then_some(token);
    }
    known_key(text, start, end).or_else(|| named_value(text, start, end))
}

fn has_digit(text: &str) -> bool {
    text.bytes().any(|byte| byte.is_ascii_digit())
}

fn known_key(text: &str, start: usize, end: usize) -> Option<Range<usize>> {
    let word = &text[start..end];
    if word.len() == 20
        && (word.starts_with("AKIA") || word.starts_with("ASIA") && has_digit(word))
        && word.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit())
    {
        return Some(start..end);
    }
    if word.len() < 16 && !text[end..].starts_with('.') {
        return None;
    }
    let (prefix, least) = KEY_SHAPES.iter().find_map(|(prefixes, least)| {
        Some((prefixes.split(' ').find(|prefix| text[start..].starts_with(prefix))?, *least))
    })?;
    let is_dotted = prefix.contains('.') || prefix == "eyJ";
    let whole = &text[start..run(text, start, &|byte| is_word(byte) || is_dotted && byte == b'.')];
    let whole = whole.trim_end_matches('.');
    let body = whole.get(prefix.len()..)?;
    // Names such as sk-bratislava-districts-2024 are short words; a key has a long unbroken stretch.
    let is_random = |part: &str| {
        part.len() >= 20
            || part.len() >= 12 && (has_digit(part) || part.bytes().skip(1).any(|byte| byte.is_ascii_uppercase()))
    };
    let is_key =
        body.len() >= least && body.split(['-', '_', '.']).any(is_random) && (prefix != "eyJ" || body.contains('.'));
    is_key.then_some(start..start + whole.len())
}

/// From the BEGIN line to the END line, or as far as the key goes if it was cut.
fn private_key(text: &str, start: usize, end: usize) -> Option<Range<usize>> {
    let label = run(text, end, &|byte| byte.is_ascii_uppercase() || byte == b' ');
    if !text[end..label].contains("PRIVATE KEY") {
        return None;
    }
    let body = &text[label..run(text, label, &|byte| byte != b'"')];
    let length = match body.find("-----END") {
        Some(at) => run(body, at, &|byte| byte.is_ascii_uppercase() || byte == b' ' || byte == b'-'),
        None => body.len(),
    };
    Some(start..label + body[..length].trim_end_matches(['\\', ' ']).len())
}

/// The value in `password=x`, `password: x` or `"password": "x"`, also where quotes are escaped, as in JSON cut short.
fn named_value(text: &str, start: usize, end: usize) -> Option<Range<usize>> {
    let name_end = run(text, end, &|byte| b"\\\"'".contains(&byte));
    let sign = run(text, name_end, &|byte| byte == b' ');
    let is_assignment = text[sign..].starts_with('=');
    if !is_assignment && !text[sign..].starts_with(':') {
        return None;
    }
    let pair = match is_assignment {
        true if text[..start].ends_with(['?', '&']) => Pair::Query,
        true => Pair::Assignment,
        false => Pair::Field,
    };
    let opening = run(text, sign + 1, &|byte| byte == b' ');
    let quote_at = run(text, opening, &|byte| byte == b'\\');
    let value = match text.as_bytes().get(quote_at) {
        // A bare quote after `name=` may be the end of the JSON string that holds the name.
        Some(b'"')
            if quote_at == opening
                && name_end == end
                && text[quote_at + 1..].trim_start().starts_with([',', '}', ']', ':']) =>
        {
            return None;
        }
        Some(&quote @ (b'"' | b'\'')) => quote_at + 1..closing_quote(text, quote_at + 1, quote, quote_at - opening),
        // After a quoted name this is a number, a literal or a structure.
        _ if name_end > end => return None,
        _ => opening..run(text, opening, &|byte| byte > b' ' && !b"&;,\"'\\<>".contains(&byte)),
    };
    let secret = &text[value.clone()];
    (secret != "Bearer" && is_secret(&text[start..end], secret, pair)).then_some(value)
}

/// Where a quoted value ends, given how many backslashes escape its quotes. It never runs past its enclosing string.
fn closing_quote(text: &str, from: usize, quote: u8, escapes: usize) -> usize {
    let mut backslashes = 0;
    for (at, byte) in text.bytes().enumerate().skip(from) {
        let closes = match byte {
            b'\n' => true,
            b'"' if quote == b'"' => backslashes < escapes || backslashes % (2 * escapes + 2) == escapes,
            b'"' => backslashes % 2 == 0,
            _ => byte == quote,
        };
        if closes {
            return at - backslashes.min(if byte == b'"' { escapes } else { backslashes });
        }
        backslashes = if byte == b'\\' { backslashes + 1 } else { 0 };
    }
    text.len()
}
