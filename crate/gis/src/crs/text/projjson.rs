//! PROJJSON, in which GeoParquet states a coordinate system.

use super::{Stated, helmert, not_on_the_map, rounded, unreadable};
use crate::crs::definition::{Axis, Datum, Definition, Label, Projection, Unit};
use crate::crs::methods::{Slot, plain};
use alidade_message::Result;
use serde_json::{Value, json};

const SCHEMA: &str = "https://proj.org/schemas/v0.7/projjson.schema.json";

/// The authority and code of a text that gives no more, as some writers' do.
pub fn bare_code(text: &str) -> Option<String> {
    let root: Value = serde_json::from_str(text).ok()?;
    let is_bare = ["datum", "datum_ensemble", "base_crs", "components"].iter().all(|key| root.get(key).is_none());
    let code = root["id"]["code"].as_str().map_or_else(|| root["id"]["code"].to_string(), String::from);
    root["id"]["authority"].as_str().filter(|_| is_bare).map(|authority| format!("{authority}:{code}"))
}

pub fn read(text: &str) -> Result<Stated> {
    let root: Value = serde_json::from_str(text).map_err(|_| unreadable("it is not valid JSON"))?;
    let first = root["components"].get(0).unwrap_or(&root);
    let mut definition = horizontal(first.get("source_crs").unwrap_or(first))?;
    if plain(name(&first["target_crs"])).starts_with("wgs84") {
        let shift = &first["transformation"];
        let given = || shift["parameters"].as_array().into_iter().flatten();
        let parameters = given().filter_map(|given| Some((name(given).to_owned(), measure(given)?)));
        definition.datum.own_shift = helmert(name(&shift["method"]), parameters);
        definition.datum.has_grid = given().any(|given| given["value"].is_string());
    }
    let vertical = root["components"].get(1).map(|part| part.get("source_crs").unwrap_or(part));
    Ok(Stated { definition, heights: vertical.map(|vertical| name(vertical).into()) })
}

fn name(object: &Value) -> &str {
    object["name"].as_str().unwrap_or_default()
}

fn label(object: &Value) -> Label {
    let id = object.get("id").unwrap_or(&object["ids"][0]);
    let code = id["code"].as_str().map_or_else(|| id["code"].to_string(), String::from);
    Label::new(&Label::key_of(id["authority"].as_str().unwrap_or_default(), &code), name(object), "")
}

fn unit(unit: &Value) -> Unit {
    let factor = unit["conversion_factor"].as_f64().unwrap_or(1.0);
    match unit["type"].as_str() {
        Some("AngularUnit") => Unit::angle(name(unit), factor.to_degrees()),
        _ if unit == "degree" => Unit::angle("", 1.0),
        _ => Unit::length(name(unit), factor),
    }
}

/// A bare number, or a value with its unit, in metres or degrees.
fn measure(given: &Value) -> Option<f64> {
    given.as_f64().or_else(|| Some(given["value"].as_f64()? * unit(&given["unit"]).size))
}

fn horizontal(crs: &Value) -> Result<Definition> {
    let base = match crs["type"].as_str() {
        Some("ProjectedCRS") => &crs["base_crs"],
        Some("GeographicCRS" | "GeodeticCRS") => crs,
        _ => return Err(not_on_the_map(name(crs))),
    };
    let first_unit = |crs: &Value| unit(&crs["coordinate_system"]["axis"][0]["unit"]);
    let projection = match crs.get("conversion") {
        Some(conversion) => Some(projection(conversion, first_unit(crs))?),
        None if crs["coordinate_system"]["subtype"] == "Cartesian" => {
            Some(Projection::named("geocentric", first_unit(crs)))
        }
        None => None,
    };
    let angle = first_unit(base);
    let angle = Unit::angle(&angle.name, angle.size);
    let mut definition = Definition::new(label(crs), label(base), datum(base)?, angle, projection);
    let direction = |index: usize| plain(crs["coordinate_system"]["axis"][index]["direction"].as_str().unwrap_or(""));
    definition.point_axes(&[direction(0), direction(1)]);
    Ok(definition)
}

fn datum(base: &Value) -> Result<Datum> {
    let given = base.get("datum").unwrap_or(&base["datum_ensemble"]);
    let ellipsoid = &given["ellipsoid"];
    let radius = measure(&ellipsoid["semi_major_axis"]).or(measure(&ellipsoid["radius"]));
    let radius = radius.ok_or_else(|| unreadable("it has no ellipsoid"))?;
    let from_polar = measure(&ellipsoid["semi_minor_axis"]).filter(|polar| *polar != radius);
    let inverse_flattening = ellipsoid["inverse_flattening"].as_f64().or(from_polar.map(|b| radius / (radius - b)));
    let mut datum = Datum {
        label: label(given),
        ellipsoid: label(ellipsoid),
        radius,
        inverse_flattening: inverse_flattening.unwrap_or(0.0),
        ..Datum::default()
    };
    let meridian = &given["prime_meridian"];
    datum.set_meridian(name(meridian), measure(&meridian["longitude"]).unwrap_or(0.0));
    Ok(datum)
}

fn projection(conversion: &Value, unit: Unit) -> Result<Projection> {
    let mut projection = Projection::named(name(&conversion["method"]), unit);
    for given in conversion["parameters"].as_array().into_iter().flatten() {
        let value = measure(given).ok_or_else(|| unreadable("a parameter lacks a number"))?;
        projection.take(name(given), value);
    }
    Ok(projection)
}

/// The JSON of `unit`, which is a bare name for the usual ones.
fn unit_json(unit: &Unit, is_angle: bool) -> Value {
    match (unit.size, is_angle) {
        (1.0, true) => "degree".into(),
        (1.0, false) => "metre".into(),
        (size, true) => {
            json!({ "type": "AngularUnit", "name": unit.name, "conversion_factor": rounded(size.to_radians()) })
        }
        (size, false) => json!({ "type": "LinearUnit", "name": unit.name, "conversion_factor": rounded(size) }),
    }
}

fn with_id(mut object: Value, label: &Label) -> Value {
    if let Some((authority, code)) = label.authority_and_code() {
        object["id"] = json!({ "authority": authority, "code": code });
    }
    object
}

fn coded(name: &str, code: u16) -> Value {
    with_id(json!({ "name": name }), &Label::new(&if code == 0 { String::new() } else { code.to_string() }, "", ""))
}

fn axes_json(subtype: &str, axes: &[Axis], unit: Value) -> Value {
    let axis = |axis: &Axis| {
        let mut json = json!({ "name": axis.name, "abbreviation": axis.abbreviation, "direction": axis.direction });
        if let Some(longitude) = axis.meridian {
            json["meridian"] = json!({ "longitude": longitude });
        }
        json["unit"] = unit.clone();
        json
    };
    json!({ "subtype": subtype, "axis": axes.iter().map(axis).collect::<Value>() })
}

fn geographic_json(label: &Label, datum: &Datum, angle: &Unit, axes: Option<Vec<Axis>>) -> Value {
    let ellipsoid = match datum.inverse_flattening {
        0.0 => json!({ "name": datum.ellipsoid.name, "radius": datum.radius }),
        inverse => {
            json!({ "name": datum.ellipsoid.name, "semi_major_axis": datum.radius, "inverse_flattening": inverse })
        }
    };
    let mut frame = json!({ "type": "GeodeticReferenceFrame", "name": datum.label.name, "ellipsoid": ellipsoid });
    if datum.meridian != 0.0 {
        frame["prime_meridian"] = json!({ "name": datum.meridian_name, "longitude": datum.meridian });
    }
    let usual = [Axis::new("Geodetic latitude", "Lat", "north"), Axis::new("Geodetic longitude", "Lon", "east")];
    let axes = axes_json("ellipsoidal", axes.as_deref().unwrap_or(&usual), unit_json(angle, true));
    with_id(json!({ "type": "GeographicCRS", "name": label.name, "datum": frame, "coordinate_system": axes }), label)
}

pub fn write(definition: &Definition) -> Value {
    let Definition { label, base, datum, angle, .. } = definition;
    let mut crs = match &definition.projection {
        Some(projection @ Projection { method: Ok(method), unit, .. }) => {
            let parameters = method.parameters.iter().map(|parameter| {
                let mut json = coded(parameter.name, parameter.code);
                json["value"] = rounded(projection.get(parameter.slot)).into();
                json["unit"] = match parameter.slot {
                    Slot::Scale => "unity".into(),
                    slot => if slot.is_length() { "metre" } else { "degree" }.into(),
                };
                json
            });
            let crs = json!({
                "type": "ProjectedCRS",
                "name": label.name,
                "base_crs": geographic_json(base, datum, angle, None),
                "conversion": {
                    "name": label.name.rsplit(" / ").next(),
                    "method": coded(method.name, method.code),
                    "parameters": parameters.collect::<Value>(),
                },
                "coordinate_system": axes_json("Cartesian", &definition.axes(), unit_json(unit, false)),
            });
            with_id(crs, label)
        }
        _ => geographic_json(label, datum, angle, Some(definition.axes())),
    };
    if let Some(shift) = datum.own_shift {
        crs = bound(crs, shift);
    }
    crs["$schema"] = SCHEMA.into();
    crs
}

fn bound(crs: Value, shift: [f64; 7]) -> Value {
    let parameter = |index: usize| {
        let axis = ["X", "Y", "Z"][index % 3];
        let (name, unit) = match index {
            0..3 => (format!("{axis}-axis translation"), "metre".into()),
            3..6 => (format!("{axis}-axis rotation"), unit_json(&Unit::angle("arc-second", 1.0 / 3600.0), true)),
            _ => (
                "Scale difference".into(),
                json!({ "type": "ScaleUnit", "name": "parts per million", "conversion_factor": 1e-6 }),
            ),
        };
        let mut json = coded(&name, 8605 + index as u16);
        (json["value"], json["unit"]) = (shift[index].into(), unit);
        json
    };
    let wgs84 = Datum {
        label: Label::new("", "World Geodetic System 1984", ""),
        ellipsoid: Label::new("", "WGS 84", ""),
        radius: 6_378_137.0,
        inverse_flattening: 298.257_223_563,
        ..Datum::default()
    };
    json!({
        "type": "BoundCRS",
        "source_crs": crs,
        "target_crs": geographic_json(&Label::new("4326", "WGS 84", ""), &wgs84, &Unit::angle("", 1.0), None),
        "transformation": {
            "name": "Shift to WGS 84",
            "method": coded("Position Vector transformation (geog2D domain)", 9606),
            "parameters": (0..7).map(parameter).collect::<Value>(),
        },
    })
}
