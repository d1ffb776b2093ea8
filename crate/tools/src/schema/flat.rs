use schemars::{Schema, SchemaGenerator, generate::SchemaSettings};
use serde_json::{Map, Value, json};

/// The keywords that every host takes or ignores.
const KEPT: [&str; 10] =
    ["type", "description", "enum", "items", "properties", "required", "minimum", "maximum", "minItems", "maxItems"];

/// A type's schema with no references, unions or nullable types: an optional argument is simply not required.
pub fn flat(describe: fn(&mut SchemaGenerator) -> Schema) -> Value {
    let mut generator = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true).into_generator();
    let mut schema = flatten(describe(&mut generator).as_value());
    schema.shift_remove("description");
    schema.entry("properties").or_insert(json!({}));
    schema.into()
}

fn flatten(schema: &Value) -> Map<String, Value> {
    let mut flat = Map::new();
    let choices = ["anyOf", "oneOf", "allOf"].iter().find_map(|keyword| schema[keyword].as_array());
    if let Some([inner, null]) = choices.map(Vec::as_slice)
        && null["type"] == "null"
    {
        let mut inner = inner.clone();
        inner["description"] = schema["description"].clone();
        return flatten(&inner);
    }
    let mut meanings = String::new();
    for choice in choices.into_iter().flatten() {
        // Documented variants of an enum come as one choice each.
        let mut names = flat.get("enum").and_then(Value::as_array).cloned().unwrap_or_default();
        flat = flatten(choice);
        names.extend(flat.get("enum").and_then(Value::as_array).cloned().unwrap_or_default());
        if let Some(name) = choice["const"].as_str() {
            names.push(name.into());
            if let Some(Value::String(meaning)) = flat.shift_remove("description") {
                meanings += &format!(" {name}: {meaning}");
            }
        }
        if !names.is_empty() {
            flat.insert("enum".into(), names.into());
        }
    }
    for keyword in KEPT {
        let value = match (keyword, &schema[keyword]) {
            (_, Value::Null) => continue,
            ("type", Value::Array(types)) => types[0].clone(),
            ("description", Value::String(text)) => text.replace('\n', " ").into(),
            ("enum", Value::Array(names)) => names.iter().filter(|name| !name.is_null()).cloned().collect(),
            ("items", items) => flatten(items).into(),
            ("properties", Value::Object(members)) => {
                members.iter().map(|(name, member)| (name.clone(), Value::from(flatten(member)))).collect()
            }
            (_, value) => value.clone(),
        };
        flat.insert(keyword.into(), value);
    }
    if !meanings.is_empty() {
        let description = flat.get("description").and_then(Value::as_str).unwrap_or_default();
        flat.insert("description".into(), format!("{description}{meanings}").trim().into());
    }
    flat
}

#[cfg(test)]
mod tests {
    use super::*;
    use schemars::JsonSchema;

    #[derive(JsonSchema, serde::Serialize)]
    #[serde(rename_all = "snake_case")]
    enum Method {
        Equal,
        /// As many rows in each.
        Quantile,
    }

    /// Not for the model.
    #[derive(JsonSchema, serde::Serialize)]
    struct Args {
        /// Two
        /// lines.
        layer: String,
        /// How to class.
        method: Option<Method>,
        more: Option<Vec<Method>>,
    }

    #[test]
    fn options_and_documented_enums_become_plain_properties() {
        let example = Args { layer: "wells".into(), method: Some(Method::Equal), more: Some(vec![Method::Quantile]) };
        let schema = flat(Args::json_schema);
        let method =
            |description| json!({ "type": "string", "enum": ["equal", "quantile"], "description": description });
        let properties = json!({
            "layer": { "type": "string", "description": "Two lines." },
            "method": method("How to class. quantile: As many rows in each."),
            "more": { "type": "array", "items": method("quantile: As many rows in each.") },
        });
        assert_eq!(schema, json!({ "type": "object", "properties": properties, "required": ["layer"] }));
        assert_eq!(crate::schema::check(&mut json!(example), &schema, "tool"), Ok(()));
    }
}
