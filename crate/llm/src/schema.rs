//! Flattens a tool's JSON Schema to the subset that every host reads. The client still checks the arguments.

use crate::json::{Json, object};
use serde_json::Value;

/// How deep references are followed, which ends a recursive type.
const MAX_REFERENCES: u32 = 4;

pub(crate) fn flatten(schema: &Value) -> Value {
    let mut flat = flatten_part(schema, schema, MAX_REFERENCES);
    let mut properties = flat.at("properties").as_object().cloned().unwrap_or_default();
    // No host takes a choice at the root, so its branches become optional properties.
    for branch in flat.unset("anyOf").items("") {
        for (name, property) in branch.at("properties").as_object().into_iter().flatten() {
            match properties.get_mut(name) {
                Some(known) => join_enum(known, property),
                None => drop(properties.insert(name.clone(), property.clone())),
            }
        }
    }
    flat.set("type", "object".into());
    flat.set("properties", properties.into());
    flat
}

fn join_enum(into: &mut Value, from: &Value) {
    if let Some(Value::Array(values)) = into.get_mut("enum") {
        for value in from.items("enum") {
            if !values.contains(value) {
                values.push(value.clone());
            }
        }
    }
}

fn flatten_part(schema: &Value, root: &Value, references: u32) -> Value {
    let part = |schema: &Value| flatten_part(schema, root, references);
    let mut flat = object! {};
    for (key, value) in schema.as_object().into_iter().flatten() {
        match &**key {
            "$schema" | "$id" | "$defs" | "definitions" | "title" | "format" => {}
            "default" if value.is_null() => {}
            "$ref" => match root.pointer(value.text("").trim_start_matches('#')).filter(|_| references > 0) {
                Some(target) => merge(&mut flat, &flatten_part(target, root, references - 1)),
                None => flat.set("type", "object".into()),
            },
            "allOf" => value.items("").iter().for_each(|branch| merge(&mut flat, &part(branch))),
            "anyOf" | "oneOf" => {
                let branches = value.items("").iter().filter(|branch| branch.text("type") != "null");
                let branches: Vec<Value> = branches.map(part).collect();
                match &branches[..] {
                    [only] => merge(&mut flat, only),
                    _ => flat.set("anyOf", branches.into()),
                }
            }
            "const" => flat.set("enum", vec![value.clone()].into()),
            "type" | "enum" if value.is_array() => {
                let is_null = |item: &Value| item.is_null() || (key == "type" && item == "null");
                let mut items: Vec<Value> = value.items("").iter().filter(|item| !is_null(item)).cloned().collect();
                flat.set(key, if key == "type" && items.len() == 1 { items.remove(0) } else { items.into() });
            }
            "items" | "prefixItems" if value.is_array() => {
                let mut kinds: Vec<Value> = value.items("").iter().map(part).collect();
                kinds.dedup();
                flat.set(
                    "items",
                    if kinds.len() == 1 {
                        kinds.remove(0)
                    } else {
                        object! { "anyOf": kinds }
                    },
                );
            }
            "items" | "additionalProperties" if value.is_object() => flat.set(key, part(value)),
            "items" => {}
            "properties" => {
                let mut properties = object! {};
                for (name, property) in value.as_object().into_iter().flatten() {
                    properties.set(name, part(property));
                }
                merge(&mut flat, &object! { "properties": properties });
            }
            "required" => merge(&mut flat, &object! { "required": value.clone() }),
            _ => flat.set(key, value.clone()),
        }
    }
    if flat.text("type") == "array" && flat.at("items").is_null() {
        flat.set("items", object! {});
    }
    flat
}

/// Adds what `into` does not say itself.
fn merge(into: &mut Value, from: &Value) {
    for (key, value) in from.as_object().into_iter().flatten() {
        match into.get_mut(key) {
            None => into.set(key, value.clone()),
            Some(Value::Array(names)) if key == "required" => names.extend_from_slice(value.items("")),
            Some(properties) if key == "properties" => merge(properties, value),
            Some(_) => {}
        }
    }
}
