//! Other programs as readers of what is written here.

use super::{FORMATS, Row, Sample, unwound};
use alidade_project::FieldType;
use serde_json::Value;
use std::{fs, path::Path, process::Command};

#[derive(Clone, Copy)]
pub enum Outside {
    /// With these open options.
    Gdal(&'static [&'static str]),
    /// GDAL, told which columns of a sheet hold the geometry.
    GdalSheet,
    /// GDAL, which has a layer for each kind of row, and puts `ogr_` before the name of an extension.
    GdalGpx,
}

/// What a program found in a file.
struct Found {
    /// A line for each field, as `ogrinfo` writes it: `name: Integer64 (0.0)`.
    types: String,
    /// As GeoJSON, in the CRS that the file should be in.
    features: Vec<Value>,
}

/// `None` if the program is not installed.
fn run(program: &str, args: &[&str]) -> Option<String> {
    let output = Command::new(program).args(args).output().ok()?;
    assert!(output.status.success(), "{program} {args:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).ok()
}

impl Outside {
    /// GDAL drops the line ends in a track's extensions.
    fn comparable(self, feature: &Value) -> Value {
        let mut feature = feature.clone();
        for value in feature["properties"].as_object_mut().unwrap().values_mut() {
            if let (Outside::GdalGpx, Value::String(text)) = (self, value) {
                text.retain(|letter| letter != '\n');
            }
        }
        feature
    }

    fn read(self, path: &str, row: &Row, sample: &Sample) -> Option<Found> {
        let (types, collection) = match self {
            Outside::GdalSheet => {
                let shapes = sample.table.shapes();
                let z = if shapes.is_some_and(|shapes| shapes.has_z()) { "z='z'" } else { "" };
                let geometry = match shapes.map(|shapes| shapes.kinds().len()) {
                    None => String::new(),
                    Some(1) => format!("<GeometryField encoding='PointFromColumns' x='longitude' y='latitude' {z}/>"),
                    Some(_) => "<GeometryField encoding='WKT' field='WKT'/>".into(),
                };
                let layer = format!("<OGRVRTLayer name='places'><SrcDataSource>{path}</SrcDataSource>{geometry}");
                let source = format!("<OGRVRTDataSource>{layer}</OGRVRTLayer></OGRVRTDataSource>");
                let mut found = Outside::Gdal(&[]).read(&source, row, sample)?;
                // GDAL makes a point at 0, 0 of empty cells.
                let is_made_up = |feature: &&mut Value| {
                    geometry.contains("longitude") && feature["properties"]["longitude"].is_null()
                };
                found.features.iter_mut().filter(is_made_up).for_each(|feature| feature["geometry"] = Value::Null);
                return Some(found);
            }
            Outside::GdalGpx => {
                let layer = if sample.features[0]["geometry"]["type"] == "Point" { "waypoints" } else { "tracks" };
                let has_z = sample.table.shapes().is_some_and(|shapes| shapes.has_z());
                let source = ["--config", "GPX_ELE_AS_25D", if has_z { "YES" } else { "NO" }, path, layer];
                let copy = ["-f", "GeoJSON", "-lco", "SIGNIFICANT_FIGURES=17", "/vsistdout/"];
                let types = run("ogrinfo", &[&["-so"], &source[..]].concat())?;
                (types, run("ogr2ogr", &[copy, source].concat())?.replace("\"ogr_", "\""))
            }
            Outside::Gdal(options) => {
                let path = if path.ends_with(".zip") { &format!("/vsizip/{path}") } else { path };
                let source: Vec<_> = options.iter().flat_map(|option| ["-oo", option]).chain([path]).collect();
                let mut copy = vec!["-f", "GeoJSON", "-lco", "SIGNIFICANT_FIGURES=17"];
                // With another CRS in the file the coordinates would move, and with none this fails.
                if row.has_crs && sample.table.geometry.is_some() {
                    copy.extend(["-t_srs", sample.crs]);
                }
                let types = run("ogrinfo", &[&["-al", "-so"], &source[..]].concat())?;
                (types, run("ogr2ogr", &[&copy[..], &["/vsistdout/"], &source[..]].concat())?)
            }
        };
        let features = serde_json::from_str::<Value>(&collection).unwrap()["features"].as_array().unwrap().clone();
        Some(Found { types, features })
    }
}

fn gdal_type(kind: FieldType) -> &'static str {
    match kind {
        FieldType::Boolean => "Integer(Boolean)",
        FieldType::Int32 => "Integer ",
        FieldType::Int64 => "Integer64",
        FieldType::Float => "Real",
        FieldType::Date => "Date ",
        FieldType::Timestamp => "DateTime",
        FieldType::Text | FieldType::Json => "String",
    }
}

/// GDAL tidies the last digits of a float, and gives as text what it has no type for.
fn is_same(found: &Value, wanted: &Value) -> bool {
    match (found, wanted) {
        (Value::Array(found), Value::Array(wanted)) => {
            found.len() == wanted.len() && found.iter().zip(wanted).all(|(found, wanted)| is_same(found, wanted))
        }
        (Value::Object(found), Value::Object(wanted)) => {
            wanted.iter().all(|(key, wanted)| is_same(found.get(key).unwrap_or(&Value::Null), wanted))
        }
        (Value::Number(found), Value::Number(wanted)) if wanted.is_f64() => {
            (found.as_f64().unwrap() / wanted.as_f64().unwrap() - 1.0).abs() < 1e-13
        }
        (Value::String(text), Value::Bool(flag)) => text.to_lowercase().starts_with(if *flag { 't' } else { 'f' }),
        (Value::String(text), Value::Object(_)) => {
            serde_json::from_str(text).is_ok_and(|found: Value| found == *wanted)
        }
        (Value::String(text), Value::Number(number)) => number.is_i64() && *text == number.to_string(),
        (Value::Number(number), Value::Bool(flag)) => number.as_u64() == Some(u64::from(*flag)),
        (Value::String(text), Value::Null) => text.is_empty() || text == "?",
        _ => found == wanted,
    }
}

#[test]
fn another_program_finds_the_same_rows_types_crs_and_coordinates() {
    for row in FORMATS {
        for sample in (0..2).flat_map(|seed| row.samples(seed)) {
            let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(&sample.name);
            fs::write(&path, &sample.bytes).unwrap();
            let Some(Found { types, features }) = row.outside.read(path.to_str().unwrap(), row, &sample) else {
                println!("skipped: what reads {} is not installed", row.id);
                break;
            };
            for field in &sample.table.fields {
                let has = |kind| types.contains(&format!("{}: {}", field.name, gdal_type(kind)));
                let is_untyped =
                    row.untyped_outside.contains(&field.kind()) && (has(FieldType::Text) || has(FieldType::Int32));
                assert!(has(field.kind()) || is_untyped, "{}: {} in {types}", row.id, field.name);
            }
            assert_eq!(features.len(), sample.features.len(), "{}", row.id);
            for (found, wanted) in features.iter().zip(&sample.features) {
                let [found, wanted] = [found, wanted].map(|feature| row.outside.comparable(feature));
                let is_right = is_same(&found["properties"], &wanted["properties"])
                    && is_same(&unwound(&found["geometry"]), &unwound(&wanted["geometry"]));
                assert!(is_right, "{}: found\n{found}\nin place of\n{wanted}", row.id);
            }
        }
    }
}
