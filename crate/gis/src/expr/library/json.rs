//! JSON lists and objects. Text that is not JSON gives null.

use super::{Answer, Args, Extra, extra, text};
use crate::expr::cell::{Cell, LONGEST_TEXT, NULL, boolean, int};
use alidade_message::{Result, bail, error, private};
use alidade_project::FieldType::{self, Boolean, Int64, Text};
use alidade_project::Value;
use serde_json::Value as Json;

pub const JSON: &[Extra] = &[
    extra("json", "a", FieldType::Json, |args| found(args)?.map_or(Ok(NULL), made)),
    extra("json_valid", "a", Boolean, |args| Ok(boolean(found(args)?.is_some()))),
    extra("->", "aa", FieldType::Json, |args| found(args)?.map_or(Ok(NULL), made)),
    extra("json_extract", "aa", Text, |args| match found(args)? {
        None | Some(Json::Null) => Ok(NULL),
        Some(Json::String(words)) => text(words),
        Some(other) => text(other.to_string()),
    }),
    extra("json_type", "aA", Text, |args| found(args)?.map_or(Ok(NULL), |json| text(type_of(&json)))),
    extra("json_array_length", "aA", Int64, |args| {
        Ok(found(args)?.map_or(NULL, |json| int(json.as_array().map_or(0, Vec::len) as i64)))
    }),
    extra("json_keys", "aA", FieldType::Json, |args| match found(args)? {
        Some(Json::Object(members)) => made(members.into_iter().map(|(key, _)| key).collect()),
        _ => Ok(NULL),
    }),
    extra("json_contains", "aa", Boolean, |args| {
        let wanted = of(args.value(1));
        let is_it = |item: &Json| {
            *item == wanted
                || (item.is_f64() != wanted.is_f64() && item.is_number() && item.as_f64() == wanted.as_f64())
        };
        Ok(found(Args(&args.0[..1]))?
            .map_or(NULL, |json| boolean(json.as_array().is_some_and(|all| all.iter().any(is_it)))))
    }),
    extra("split", "aa", FieldType::Json, |args| made(args.text(0).split(&*args.text(1)).collect())),
    extra("json_array", "A*", FieldType::Json, |args| made(args.0.iter().map(|arg| of(arg.value())).collect()))
        .reading_nulls(),
    extra("json_object", "A*", FieldType::Json, |args| {
        if args.0.len() % 2 == 1 {
            bail!(
                "invalid_expression",
                "json_object takes a name and a value, then another name and value, and so on."
            );
        }
        let named = (0..args.0.len()).step_by(2).filter(|&at| !args.value(at).is_null());
        made(Json::Object(named.map(|at| (args.text(at).into(), of(args.value(at + 1)))).collect()))
    })
    .reading_nulls(),
];

fn made(json: Json) -> Answer {
    let json = json.to_string();
    Ok(if json.len() > LONGEST_TEXT { Cell::TooLong } else { Cell::Json(json) })
}

fn of(value: Value) -> Json {
    if let Value::Int(number) = value { number.into() } else { value.to_json() }
}

/// As SQLite names them.
fn type_of(json: &Json) -> &'static str {
    match json {
        Json::Null => "null",
        Json::Bool(true) => "true",
        Json::Bool(false) => "false",
        Json::Number(number) if number.is_f64() => "real",
        Json::Number(_) => "integer",
        Json::String(_) => "text",
        Json::Array(_) => "array",
        Json::Object(_) => "object",
    }
}

/// The first argument, or the part of it that the second names: a path such as `$.a[0]`, a key, or a place in a list.
fn found(args: Args) -> Result<Option<Json>> {
    let mut json = serde_json::from_str::<Json>(&args.text(0)).ok();
    let path = args.text_or(1, "$");
    let Some(mut rest) = path.strip_prefix('$') else { return Ok(json.and_then(|json| step(json, &path))) };
    while !rest.is_empty() {
        let next = match rest.as_bytes() {
            [b'.', b'"', ..] => rest[2..].split_once('"'),
            [b'.', ..] => Some(rest[1..].split_at(rest[1..].find(['.', '[']).unwrap_or(rest.len() - 1))),
            [b'[', ..] => rest[1..].trim_start_matches('#').split_once(']'),
            _ => None,
        };
        let (key, after) = next.ok_or_else(|| {
            error!("invalid_expression", "'{path}' is not a JSON path, such as '$.a[0].b'.", path = private(&path))
        })?;
        (json, rest) = (json.and_then(|json| step(json, key)), after);
    }
    Ok(json)
}

fn step(json: Json, key: &str) -> Option<Json> {
    match json {
        Json::Object(mut members) => members.remove(key),
        Json::Array(items) => {
            let at: isize = key.parse().ok()?;
            let at = if at < 0 { items.len().checked_add_signed(at)? } else { at as usize };
            items.into_iter().nth(at)
        }
        _ => None,
    }
}
