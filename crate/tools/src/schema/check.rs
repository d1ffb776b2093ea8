use alidade_message::{Error, Message, Result, list, msg};
use serde_json::{Map, Value};

/// Checks `args` against a [`flat`](super::flat) schema, and names every fault at once. `owner` is the tool or
/// algorithm that takes them.
///
/// Slips with only one reading are mended instead: a null for an optional argument, a number or an object sent as
/// text, one item where a list is due, an item given as its one required member, an option in another letter case.
pub fn check(args: &mut Value, schema: &Value, owner: &str) -> Result<()> {
    let mut faults = Vec::new();
    check_value(args, schema, "", &mut faults);
    match faults.into_iter().reduce(Message::then) {
        None => Ok(()),
        Some(faults) => {
            let usage = msg!("{owner} takes {signature}.", owner = owner, signature = signature(schema));
            Err(Error::new("invalid_arguments", faults.then(usage)))
        }
    }
}

/// A schema in a few words: `{layer: string, by?: string[]}`.
pub fn signature(schema: &Value) -> String {
    if let Some(names) = schema["enum"].as_array() {
        return names.iter().map(Value::to_string).collect::<Vec<_>>().join("|");
    }
    match (schema["type"].as_str(), schema["properties"].as_object()) {
        (Some("array"), _) if schema["items"]["enum"].is_array() => format!("({})[]", signature(&schema["items"])),
        (Some("array"), _) => signature(&schema["items"]) + "[]",
        (_, Some(members)) => {
            let member = |(name, inner): (&String, &Value)| {
                format!("{name}{}: {}", if is_required(schema, name) { "" } else { "?" }, signature(inner))
            };
            format!("{{{}}}", members.iter().map(member).collect::<Vec<_>>().join(", "))
        }
        (kind, None) => kind.unwrap_or("any").to_owned(),
    }
}

fn is_required(schema: &Value, name: &str) -> bool {
    schema["required"].as_array().is_some_and(|names| names.iter().any(|required| required == name))
}

fn has_type(value: &Value, kind: &str) -> bool {
    match value {
        Value::Null => false,
        Value::Bool(_) => kind == "boolean",
        Value::Number(number) => kind == "number" || (kind == "integer" && !number.is_f64()),
        Value::String(_) => kind == "string",
        Value::Array(_) => kind == "array",
        Value::Object(_) => kind == "object",
    }
}

fn mended(value: &Value, kind: &str, schema: &Value) -> Option<Value> {
    let parsed = value.as_str().and_then(|text| serde_json::from_str(text).ok());
    match (kind, value) {
        _ if parsed.as_ref().is_some_and(|parsed| has_type(parsed, kind)) => parsed,
        ("integer", _) => {
            value.as_f64().filter(|number| *number as i64 as f64 == *number).map(|whole| (whole as i64).into())
        }
        ("array", Value::String(_) | Value::Object(_)) => Some(vec![value.clone()].into()),
        ("object", Value::String(_)) => match schema["required"].as_array()?.as_slice() {
            [Value::String(only)] => Some(Map::from_iter([(only.clone(), value.clone())]).into()),
            _ => None,
        },
        _ => None,
    }
}

fn check_value(value: &mut Value, schema: &Value, path: &str, faults: &mut Vec<Message>) {
    let Some(kind) = schema["type"].as_str() else { return };
    let name = if path.is_empty() { "arguments" } else { path };
    if !has_type(value, kind) {
        let Some(mended) = mended(value, kind, if path.is_empty() { &Value::Null } else { schema }) else {
            return faults.push(msg!("\"{name}\" must be of type {kind}.", name = name, kind = kind));
        };
        *value = mended;
    }
    let (size, least, most) = match value {
        Value::Array(items) => (items.len() as f64, "minItems", "maxItems"),
        _ => (value.as_f64().unwrap_or(0.0), "minimum", "maximum"),
    };
    match (schema[least].as_f64().filter(|&least| size < least), schema[most].as_f64().filter(|&most| size > most)) {
        (Some(least), _) if kind == "array" => {
            faults.push(msg!("\"{name}\" needs at least {least} items.", name = name, least = least))
        }
        (_, Some(most)) if kind == "array" => {
            faults.push(msg!("\"{name}\" takes at most {most} items.", name = name, most = most))
        }
        (Some(least), _) => faults.push(msg!("\"{name}\" must be at least {least}.", name = name, least = least)),
        (_, Some(most)) => faults.push(msg!("\"{name}\" must be at most {most}.", name = name, most = most)),
        (None, None) => {}
    }
    match value {
        Value::String(given) => {
            let Some(options) = schema["enum"].as_array() else { return };
            let options = options.iter().filter_map(Value::as_str);
            match options.clone().find(|option| option.eq_ignore_ascii_case(given)) {
                Some(option) => option.clone_into(given),
                None => {
                    faults.push(msg!("\"{name}\" must be one of: {options}.", name = name, options = list(options)))
                }
            }
        }
        Value::Array(items) => {
            for (index, item) in items.iter_mut().enumerate() {
                check_value(item, &schema["items"], &format!("{path}[{index}]"), faults);
            }
        }
        Value::Object(members) => check_members(members, schema, path, faults),
        _ => {}
    }
}

fn check_members(members: &mut Map<String, Value>, schema: &Value, path: &str, faults: &mut Vec<Message>) {
    let Some(known) = schema["properties"].as_object() else { return };
    let path_of = |name: &str| if path.is_empty() { name.to_owned() } else { format!("{path}.{name}") };
    members.retain(|_, member| !member.is_null());
    for name in known.keys().filter(|name| is_required(schema, name) && !members.contains_key(*name)) {
        faults.push(msg!("\"{name}\" is required.", name = path_of(name)));
    }
    for (name, member) in members {
        match known.get(name) {
            Some(inner) => check_value(member, inner, &path_of(name), faults),
            None => faults.push(msg!("\"{name}\" is not an argument.", name = path_of(name))),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    fn checked(mut args: Value) -> Result<Value, String> {
        let properties = json!({
            "layer": { "type": "string" },
            "classes": { "type": "integer", "minimum": 2 },
            "by": { "type": "array", "items": { "type": "string" } },
            "order": { "type": "string", "enum": ["asc", "desc"] },
        });
        let schema = json!({ "type": "object", "properties": properties, "required": ["layer"] });
        check(&mut args, &schema, "sort").map(|()| args).map_err(|error| error.to_string())
    }

    #[test]
    fn every_fault_is_named_with_the_signature() {
        let error = checked(json!({ "name": "wells", "classes": 1, "by": [3], "order": "up" })).unwrap_err();
        let expected = [
            r#""layer" is required."#,
            r#""name" is not an argument."#,
            r#""classes" must be at least 2."#,
            r#""by[0]" must be of type string."#,
            r#""order" must be one of: asc, desc."#,
            r#"sort takes {layer: string, classes?: integer, by?: string[], order?: "asc"|"desc"}."#,
        ];
        assert_eq!(error, expected.join(" "));
    }

    #[test]
    fn slips_with_one_reading_are_mended() {
        let mended = checked(json!({ "layer": "7", "classes": "5", "by": "state", "order": "DESC", "other": null }));
        assert_eq!(mended, Ok(json!({ "layer": "7", "classes": 5, "by": ["state"], "order": "desc" })));
        assert!(checked(json!({ "layer": "wells", "classes": "five" })).is_err());
        assert!(checked(json!({ "layer": "wells", "classes": 2.5 })).is_err());
        assert!(checked(json!([1])).is_err());
        assert!(checked(json!("wells")).is_err());
    }

    #[test]
    fn an_item_may_be_given_as_its_one_required_member() {
        let item = json!({ "type": "object", "properties": { "field": { "type": "string" } }, "required": ["field"] });
        let schema = json!({ "type": "object", "properties": { "fields": { "type": "array", "items": item } } });
        let mut args = json!({ "fields": ["a", { "field": "b" }] });
        assert_eq!(check(&mut args, &schema, "select_fields"), Ok(()));
        assert_eq!(args, json!({ "fields": [{ "field": "a" }, { "field": "b" }] }));
    }
}
