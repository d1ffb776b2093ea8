//! Against GDAL, as the writer of what is read and the reader of what is written.

use crate::support::*;
use alidade_formats::{Format, ReadOptions};
use alidade_project::{Crs, Shapes, Table};
use serde_json::json;
use std::{fs, path::Path, process::Command};

/// What one of GDAL's programs prints, in a folder that has this file. `None` without GDAL.
fn gdal(name: &str, bytes: &[u8], command: &[&str]) -> Option<Vec<u8>> {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
    fs::write(folder.join(name), bytes).unwrap();
    let Ok(output) = Command::new(command[0]).args(&command[1..]).current_dir(folder).output() else {
        println!("skipped: GDAL is not installed");
        return None;
    };
    assert!(output.status.success() && output.stderr.is_empty(), "{}", String::from_utf8_lossy(&output.stderr));
    Some(output.stdout)
}

fn made_by_gdal(name: &str, source: &str, options: &[&str]) -> Option<Vec<u8>> {
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}.fgb"));
    _ = fs::remove_file(&target);
    gdal(name, source.as_bytes(), &[&["ogr2ogr", target.to_str().unwrap(), name], options].concat())?;
    fs::read(target).ok()
}

fn described(name: &str, table: &Table, options: &[&str]) -> Option<String> {
    let bytes = exported(Format::FlatGeobuf, &[("things", table)]).0;
    String::from_utf8(gdal(name, &bytes, &[&["ogrinfo", "-al", name], options].concat())?).ok()
}

#[test]
fn every_kind_of_geometry_is_read() {
    let shapes = [
        "POINT (1 2)",
        "LINESTRING (1 2, 3 4)",
        "POLYGON ((0 0, 4 0, 4 4, 0 0), (2 1, 3 2, 3 1, 2 1))",
        "MULTIPOINT ((1 2), (3 4))",
        "MULTILINESTRING ((1 2, 3 4), (5 6, 7 8))",
        "MULTIPOLYGON (((0 0, 4 0, 4 4, 0 0)), ((5 5, 6 5, 6 6, 5 5)))",
        "GEOMETRYCOLLECTION (POINT (1 2), MULTIPOLYGON (((0 0, 4 0, 4 4, 0 0))))",
        "CURVEPOLYGON (CIRCULARSTRING (0 0, 2 0, 0 0))",
        "TIN (((0 0, 1 0, 0 1, 0 0)), ((1 0, 1 1, 0 1, 1 0)))",
    ];
    let csv: String = shapes.iter().map(|shape| format!("a,\"{shape}\"\n")).collect();
    let options = ["-lco", "SPATIAL_INDEX=NO", "-oo", "KEEP_GEOM_COLUMNS=NO"];
    let Some(file) = made_by_gdal("kinds.csv", &format!("name,WKT\n{csv}"), &options) else { return };
    let layer = open(file);
    let plain = |text: &str| text.replace(", ", ",").replace(".0", "");
    let read: Vec<_> = wkt(&layer).iter().map(|text| plain(text)).collect();
    assert_eq!(read[..7], shapes.map(plain)[..7]);
    let circle = layer.table.shapes().unwrap().get(7).unwrap().vertices();
    assert!(circle.len() > 80 && circle.iter().all(|at| ((at.x - 1.0).hypot(at.y) - 1.0).abs() < 1e-12));
    assert_eq!(read[8], "MULTIPOLYGON (((0 0,1 0,0 1,0 0)),((1 0,1 1,0 1,1 0)))");
    assert_says(&layer, "does not say which coordinate system");
}

#[test]
fn an_indexed_file_gives_its_name_crs_and_types() {
    let source = r#"{"type":"FeatureCollection","name":"pumps","features":[{"type":"Feature","properties":{"n":-3,
        "big":9007199254740993,"on":true,"share":0.1,"at":"2024-02-29T12:00:00+01:00","text":"Zoë","none":null},
        "geometry":{"type":"Point","coordinates":[155000,463000,7]}}]}"#;
    let Some(file) = made_by_gdal("pumps.geojson", source, &["-a_srs", "EPSG:28992"]) else { return };
    let layer = open(file);
    assert!(layer.name == "pumps" && layer.crs.as_ref().unwrap().contains("28992"));
    assert_eq!(wkt(&layer), ["POINT Z (155000 463000 7)"]);
    let expected = json!([
        ["int32", -3],
        ["int64", "9007199254740993"],
        ["boolean", true],
        ["float", 0.1],
        ["timestamp", "2024-02-29T12:00:00+01:00"],
        ["text", "Zoë"],
        ["text", null]
    ]);
    assert_eq!(names(&layer).iter().map(|name| field(&layer, name)).collect::<serde_json::Value>(), expected);
}

#[test]
fn gdal_reads_the_same_rows_types_and_crs() {
    let mut table = open(EVERYTHING.replace(",12.5]", "]")).table;
    table.geometry.as_mut().unwrap().1 = projected("EPSG:27700");
    let Some(said) = described("everything.fgb", &table, &[]) else { return };
    let lines = [
        "Layer name: things",
        "Feature Count: 4",
        "ID[\"EPSG\",27700]]",
        "name (String) = Zoë \"Z\"",
        "count (Integer) = -3",
        "big (Integer64) = 9007199254740993",
        "share (Real) = 2",
        "open (Integer(Boolean)) = 1",
        "day (DateTime) = 2024/02/29 00:00:00",
        "at (DateTime) = 2024/02/29 12:00:00+01",
        "MULTIPOLYGON (((0 0,4 0,4 4,0 0),(2 1,3 2,3 1,2 1)))",
        "GEOMETRYCOLLECTION (MULTIPOINT ((1 2)),LINESTRING (1 2,3 4))",
    ];
    assert_eq!(lines.into_iter().filter(|line| !said.contains(line)).collect::<Vec<_>>(), [""; 0], "{said}");
}

#[test]
fn the_index_finds_features_that_stay_in_their_order() {
    let mut shapes = Shapes::default();
    // Three levels of nodes, in no spatial order.
    (0..300).for_each(|row| shapes.push_point((f64::from(row * 7 % 300) / 10.0, 1.0).into()));
    let table = Table::with_shapes(shapes, Crs::wgs84());
    assert_eq!(open(exported(Format::FlatGeobuf, &[("things", &table)]).0).table, table);
    let Some(said) = described("indexed.fgb", &table, &["-q", "-spat", "29.25", "0", "29.45", "2"]) else { return };
    let found: Vec<_> = said.lines().filter(|line| !line.is_empty()).skip(1).map(str::trim).collect();
    assert_eq!(found, ["OGRFeature(things):42", "POINT (29.4 1.0)", "OGRFeature(things):299", "POINT (29.3 1.0)"]);
}

#[test]
fn a_damaged_file_is_refused_or_read_but_never_panics() {
    let file = exported(Format::FlatGeobuf, &[("things", &open(EVERYTHING).table)]).0;
    for end in 4..file.len() {
        assert!(refusal(&file[..end]).starts_with("invalid_file"), "{end}");
    }
    for (at, byte) in (8..file.len()).flat_map(|at| [0, 1, 0x7f, 0xff].map(|byte| (at, byte))) {
        let mut damaged = file.clone();
        damaged[at] = byte;
        for layer in open_with("file", &damaged, ReadOptions::default(), None).into_iter().flatten() {
            assert!(layer.table.fields.iter().all(|field| field.column.len() == layer.table.len()));
        }
    }
}
