//! GDAL as an independent reader of what is written here.

use crate::support::*;
use alidade_formats::Format;
use alidade_project::Table;
use serde_json::{Value, json};
use std::{fs, path::Path, process::Command};

/// What `ogrinfo` reports of the file, and the features that `ogr2ogr` finds in it.
fn read_by_gdal(name: &str, format: Format, table: &Table, open_options: &[&str]) -> Option<(String, Vec<Value>)> {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    fs::write(&path, written(format, table)).unwrap();
    let run = |program, args: &[&str]| {
        let options = open_options.iter().flat_map(|option| ["-oo", option]);
        let output = Command::new(program).args(args).arg(&path).args(options).output().ok()?;
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).ok()
    };
    let Some(summary) = run("ogrinfo", &["-al", "-so"]) else {
        println!("skipped: GDAL's ogrinfo is not installed");
        return None;
    };
    let copy = run("ogr2ogr", &["-f", "GeoJSON", "-lco", "SIGNIFICANT_FIGURES=17", "-preserve_fid", "/vsistdout/"])?;
    Some((summary, serde_json::from_str::<Value>(&copy).unwrap()["features"].as_array().unwrap().clone()))
}

/// GDAL tidies the seventeenth digit when it writes.
fn assert_same_geometry(features: &[Value]) {
    let mut source: Value = serde_json::from_str(EVERYTHING).unwrap();
    source["features"][0]["geometry"]["coordinates"][0] = features[0]["geometry"]["coordinates"][0].clone();
    assert!((features[0]["geometry"]["coordinates"][0].as_f64().unwrap() - 0.3).abs() < 1e-15);
    let geometries = |features: &[Value]| features.iter().map(|feature| feature["geometry"].clone()).collect::<Value>();
    assert_eq!(geometries(features), geometries(source["features"].as_array().unwrap()));
}

#[test]
fn geojson_has_the_same_rows_types_and_coordinates() {
    for (name, format) in [("all.geojson", Format::GeoJson), ("all.geojsonl", Format::GeoJsonLines)] {
        let Some((summary, features)) = read_by_gdal(name, format, &open(EVERYTHING).table, &[]) else { return };
        for line in [
            "code: String",
            "count: Integer ",
            "big: Integer64",
            "share: Real",
            "open: Integer(Boolean)",
            "day: Date ",
            "at: DateTime",
        ] {
            assert!(summary.contains(line), "{line} in {summary}");
        }
        assert_same_geometry(&features);
        let values = |name| features.iter().map(|feature| feature["properties"][name].clone()).collect::<Value>();
        assert_eq!(values("name"), json!(["Zoë \"Z\"", "", null, "=1+1"]));
        assert_eq!(values("big"), json!([9_007_199_254_740_993_i64, 1, null, 2]));
    }
}

#[test]
fn geojson_names_its_crs() {
    let mut table = open(EVERYTHING).table;
    table.geometry.as_mut().unwrap().1 = projected("EPSG:27700");
    let Some((summary, _)) = read_by_gdal("grid.geojson", Format::GeoJson, &table, &[]) else { return };
    assert!(summary.contains("British National Grid"), "{summary}");
}

#[test]
fn csv_has_the_same_rows_types_and_coordinates() {
    let options = ["AUTODETECT_TYPE=YES", "QUOTED_FIELDS_AS_STRING=YES"];
    for (name, format) in [("all.csv", Format::Csv), ("all.tsv", Format::Tsv)] {
        let Some((summary, features)) = read_by_gdal(name, format, &open(EVERYTHING).table, &options) else { return };
        for line in ["code: String", "count: Integer ", "big: Integer64", "share: Real", "day: Date ", "at: DateTime"] {
            assert!(summary.contains(line), "{line} in {summary}");
        }
        assert_same_geometry(&features);
        let first = &features[0]["properties"];
        assert_eq!(
            json!([first["id"], first["name"], first["code"], first["count"]]),
            json!([7, "Zoë \"Z\"", "007", -3])
        );
    }
    let points = open(r#"{"type":"Point","coordinates":[-70.25,12.125]}"#).table;
    let options = ["X_POSSIBLE_NAMES=longitude", "Y_POSSIBLE_NAMES=latitude"];
    let Some((_, features)) = read_by_gdal("points.csv", Format::Csv, &points, &options) else { return };
    assert_eq!(features[0]["geometry"]["coordinates"], json!([-70.25, 12.125]));
}
