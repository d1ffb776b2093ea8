//! The `crs` member of the 2008 specification.

use alidade_project::Crs;
use serde_json::{Value, json};

/// What a member names: "EPSG:27700" where it is an EPSG code in any spelling, else its own words.
pub fn name_in(member: &Value) -> Option<String> {
    let properties = &member["properties"];
    let named = [&properties["name"], &properties["code"], &properties["urn"], &properties["href"], member];
    let name = match named.into_iter().find(|value| !value.is_null())? {
        Value::String(name) => name.trim().to_owned(),
        other => other.to_string(),
    };
    let upper = name.to_ascii_uppercase();
    let code = upper.rsplit([':', '/', '#']).next().unwrap_or_default();
    let is_epsg = code.parse::<u32>().is_ok() && (upper.contains("EPSG") || code == upper);
    Some(match code {
        "" => return None,
        "CRS84" | "CRS84H" => Crs::wgs84().id,
        _ if is_epsg => format!("EPSG:{code}"),
        _ => name,
    })
}

pub fn member_for(crs: &Crs) -> Value {
    let name = crs.id.strip_prefix("EPSG:").map_or(crs.id.clone(), |code| format!("urn:ogc:def:crs:EPSG::{code}"));
    json!({ "type": "name", "properties": { "name": name } })
}
