//! GeoPackages that GDAL makes or reads, and ones as odd as SQLite allows.

use crate::support::*;
use alidade_formats::{FileLayer, Format, NamedTable, ReadOptions, WriteOptions, write};
use alidade_project::{Column, Crs, FieldType, Shapes, Table, Value};
use alidade_sqlite::Database;
use geo_types::Coord;
use serde_json::json;
use std::path::{Path, PathBuf};
use std::{fs, process::Command};

fn package(layers: &[(&str, &Table)]) -> Vec<u8> {
    let layers: Vec<_> = layers.iter().map(|&(name, table)| NamedTable { name, table }).collect();
    write(Format::GeoPackage, &layers, WriteOptions::default(), &|_| {}).unwrap().bytes
}

fn layers(file: &[u8]) -> Vec<FileLayer> {
    open_with("file", file, ReadOptions::default(), None).unwrap()
}

fn altered(file: &[u8], statements: &str) -> Vec<u8> {
    let database = Database::open(file, &mut || Ok(())).unwrap();
    statements.split(';').for_each(|sql| database.execute(sql).unwrap());
    database.export().unwrap()
}

fn saved(name: &str, bytes: &[u8]) -> PathBuf {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    fs::write(&path, bytes).unwrap();
    path
}

/// What the program prints. Its one warning may be that of older versions on a time that is not in UTC.
fn gdal(program: &str, path: &Path, args: &[&str]) -> Option<String> {
    let Ok(output) = Command::new(program).arg(path).args(args).output() else {
        println!("skipped: GDAL is not installed");
        return None;
    };
    let warnings = String::from_utf8_lossy(&output.stderr);
    assert!(warnings.lines().all(|line| line.ends_with("+01:00, successfully parsed")), "{warnings}");
    String::from_utf8(output.stdout).ok()
}

#[test]
fn every_type_and_geometry_comes_back() {
    let table = open(EVERYTHING).table;
    let back = layers(&package(&[("all \"sorts\"; --", &table)])).remove(0);
    assert_eq!(back.name, "all \"sorts\"; --");
    assert_eq!(format!("{:?}", back.table.geometry), format!("{:?}", table.geometry));
    assert_eq!(back.table.fields.len(), table.fields.len());
    for field in table.fields.iter().filter(|field| field.name != "id") {
        assert_eq!(back.table.column(&field.name), Some(&field.column), "{}", field.name);
    }
    assert_eq!(field(&back, "id"), json!(["int64", 7, 8, 9, 10]));
}

#[test]
fn gdal_reads_the_types_and_a_users_own_fid_and_geom() {
    let mut table = open(EVERYTHING).table;
    table.fields.retain(|field| field.name != "id");
    for name in ["fid", "geom"] {
        table.add_field(name, Column::from_values(FieldType::Text, [Value::Text("own"); 4]));
    }
    let plain = Table { geometry: None, ..table.clone() };
    let file = package(&[("gpkg_all", &table), ("plain", &plain), ("PLAIN", &plain)]);
    assert_eq!(
        layers(&file).iter().map(|layer| &*layer.name).collect::<Vec<_>>(),
        ["layer_gpkg_all", "plain", "PLAIN_2"]
    );
    assert_eq!(layers(&file)[1].table.fields.len(), plain.fields.len());
    let Some(report) = gdal("ogrinfo", &saved("types.gpkg", &file), &["-al"]) else { return };
    for line in [
        "fid (String) = own",
        "geom (String) = own",
        "code (String) = 007",
        "count (Integer) = -3",
        "big (Integer64) = 9007199254740993",
        "open (Integer(Boolean)) = 1",
        "day (Date) = 2024/02/29",
        "at (DateTime) = 2024/02/29 12:00:00+01",
        "tags (String(JSON)) = [\"a\",{\"b\":null}]",
        "MULTIPOLYGON (((0 0,4 0,4 4,0 0),(2 1,3 2,3 1,2 1)))",
        "ID[\"EPSG\",4326]",
    ] {
        assert!(report.contains(line), "{line} is not in {report}");
    }
}

#[test]
fn sqlite_finds_the_spatial_index_sound_and_gdal_searches_it() {
    let mut shapes = Shapes::default();
    (0..3600).for_each(|at| shapes.push_point(Coord { x: f64::from(at % 60) / 10.0, y: f64::from(at / 60) / 10.0 }));
    let file = package(&[("grid", &Table::with_shapes(shapes, Crs::wgs84()))]);
    let database = Database::open(&file, &mut || Ok(())).unwrap();
    let mut answers = Vec::new();
    let sql =
        "SELECT rtreecheck('rtree_grid_geom'), count(*), (SELECT * FROM pragma_integrity_check) FROM rtree_grid_geom";
    let mut keep = |row: &[alidade_sqlite::Cell]| {
        answers.push(format!("{row:?}"));
        Ok(())
    };
    database.query(sql, &mut keep).unwrap();
    assert_eq!(answers, [r#"[Text("ok"), Int(3600), Text("ok")]"#]);
    let window = ["-al", "-so", "-spat", "0.95", "0.95", "1.45", "1.25"];
    let Some(report) = gdal("ogrinfo", &saved("grid.gpkg", &file), &window) else { return };
    assert!(report.contains("Feature Count: 15\n") && report.contains("Geometry: Point\n"), "{report}");
}

#[test]
fn what_gdal_writes_is_read_as_geopackage_sqlite_and_spatialite() {
    let source = saved("source.csv", b"WKT,name\n\"POLYGON Z ((2 2 1,3 2 1,2 3 1,2 2 1))\",a\nPOLYGON EMPTY,b\n,c\n");
    let drivers: [&[&str]; 3] = [&["-f", "GPKG"], &["-f", "SQLite"], &["-f", "SQLite", "-dsco", "SPATIALITE=YES"]];
    for (at, driver) in drivers.into_iter().enumerate() {
        let target = source.with_file_name(format!("from-gdal-{at}.gpkg"));
        drop(fs::remove_file(&target));
        let rest = [source.to_str().unwrap(), "-a_srs", "EPSG:27700", "-select", "name", "-dsco", "INIT_WITH_EPSG=NO"];
        let Some(_) = gdal("ogr2ogr", &target, &[driver, &rest[..if at == 2 { 7 } else { 5 }]].concat()) else {
            return;
        };
        let [layer] = &layers(&fs::read(target).unwrap())[..] else { panic!("{driver:?} gave several layers") };
        assert_eq!((&*layer.name, layer.crs.as_deref(), names(layer)), ("source", Some("EPSG:27700"), vec!["name"]));
        assert_eq!(wkt(layer)[0], "POLYGON Z ((2 2 1,3 2 1,2 3 1,2 2 1))");
        assert!(layer.table.shapes().unwrap().get(2).is_none());
    }
}

#[test]
fn views_are_layers_and_tiles_are_reported() {
    let mut file = altered(
        &package(&[("things", &open(EVERYTHING).table)]),
        "CREATE VIEW few AS SELECT geom, code FROM things WHERE count < 1;
        CREATE VIEW broken AS SELECT ST_Nothing(geom) FROM things;
        CREATE TABLE photo (tile_data);
        INSERT INTO gpkg_contents (table_name, data_type) VALUES ('few', 'features'), ('photo', 'tiles');
        INSERT INTO gpkg_geometry_columns VALUES ('few', 'geom', 'GEOMETRY', 4326, 2, 0)",
    );
    // As a file in write-ahead mode has them.
    file[18..20].fill(2);
    let layers = layers(&file);
    assert_eq!((layers.len(), field(&layers[1], "code")), (2, json!(["text", "007", null])));
    assert!(layers[1].table.geometry.is_some());
    assert_says(&layers[0], "Tiles and rasters were left out: photo.");
    assert_says(&layers[0], "The view \"broken\" was left out.");
}

#[test]
fn a_plain_database_gives_its_tables_and_no_value_is_lost() {
    let layer = open(altered(
        &[],
        "CREATE TABLE odd (parcel INTEGER PRIMARY KEY, size INTEGER, seen DATE, flag BOOLEAN, photo BLOB, free, none REAL);
        INSERT INTO odd VALUES (5, 1, '2024-02-29', 1, x'00ff', 1, NULL), (9, 'n/a', '', 0, NULL, 2.5, NULL)",
    ));
    let expected = [
        json!(["int64", 5, 9]),
        json!(["text", "1", "n/a"]),
        json!(["date", "2024-02-29", null]),
        json!(["boolean", true, false]),
        json!(["text", "00FF", null]),
        json!(["float", 1.0, 2.5]),
        json!(["float", null, null]),
    ];
    assert_eq!(names(&layer).into_iter().map(|name| field(&layer, name)).collect::<Vec<_>>(), expected);
    assert_says(&layer, "\"size\" holds values of several types");
}

#[test]
fn features_keep_their_ids() {
    let table = open("x,y\n1,1\n2,2\n3,3\n").table.take(&[0, 2]);
    let back = layers(&package(&[("gaps", &table)])).remove(0);
    assert_eq!((&back.table.ids, names(&back)), (&vec![1, 3], vec!["x", "y"]));
}

#[test]
fn a_damaged_file_is_refused() {
    let file = package(&[("things", &open(EVERYTHING).table)]);
    assert!(refusal(&file[..file.len() - 100]).starts_with("invalid_file: It ends too soon"));
    let mut scribbled = file.clone();
    scribbled[100..4096].fill(0xaa);
    assert!(refusal(scribbled).starts_with("invalid_file: It is damaged."));
    let triggers =
        ["1", "2", "3", "4"].map(|number| format!("DROP TRIGGER rtree_things_geom_update{number};")).concat();
    let cut = altered(&file, &(triggers + "UPDATE things SET geom = substr(geom, 1, 60) WHERE id = 8"));
    assert!(refusal(cut).contains("The table \"things\" cannot be read. The geometry of row 2 cannot be read."));
}
