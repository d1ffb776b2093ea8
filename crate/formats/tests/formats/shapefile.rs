use crate::support::*;
use alidade_formats::zip::Zip;
use alidade_formats::{File, FileLayer, Format, NamedTable, ReadOptions, WriteOptions, locate, read, write};
use alidade_message::Result;
use alidade_project::Crs;
use serde_json::json;
use std::collections::BTreeMap;
use std::{fs, path::Path, process::Command};

type Files = BTreeMap<String, Vec<u8>>;

/// The files in the zip that is written of a CSV or GeoJSON text, and the warnings.
fn pieces(source: &str) -> (Files, String) {
    let layers = [NamedTable { name: "a", table: &open(source).table }];
    let written = write(Format::Shapefile, &layers, WriteOptions::default(), &|_| {}).unwrap();
    let zip = Zip::open(&written.bytes).unwrap();
    let files = zip.members.iter().map(|member| (member.path.clone(), zip.unpack(member).unwrap())).collect();
    (files, written.receipt.warnings.iter().map(|warning| format!("{warning}\n")).collect())
}

fn by_gdal(name: &str, csv: &str, args: &[&str]) -> Option<Files> {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    fs::remove_dir_all(&folder).ok();
    fs::create_dir(&folder).unwrap();
    fs::write(folder.join("in.csv"), csv).unwrap();
    let options = ["out.shp", "in.csv", "-oo", "AUTODETECT_TYPE=YES", "-oo", "KEEP_GEOM_COLUMNS=NO"];
    let output = Command::new("ogr2ogr").current_dir(&folder).args(options).args(args).output();
    let output = output.inspect_err(|_| println!("skipped: GDAL is not installed")).ok()?;
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let read = |end| Some((format!("a.{end}"), fs::read(folder.join("out").with_extension(end)).ok()?));
    Some(["shp", "shx", "dbf", "cpg"].into_iter().filter_map(read).collect())
}

fn open_all(files: &Files, options: ReadOptions) -> Result<Vec<FileLayer>> {
    let files: Vec<_> = files.iter().map(|(name, bytes)| File { name, bytes }).collect();
    let mut layers = read(&files, options, &|_| {})?;
    locate(&mut layers, &files, None, None, &mut |_| Ok(Crs::wgs84())).map(|()| layers)
}

fn open_one(files: &Files) -> FileLayer {
    let mut layers = open_all(files, ReadOptions::default()).unwrap();
    assert_eq!(layers.len(), 1);
    layers.remove(0)
}

fn without(files: &Files, names: &[&str]) -> Files {
    files.clone().into_iter().filter(|(name, _)| !names.contains(&&**name)).collect()
}

const WELLS: &str = "name,WKT\nAsh,POINT (1 2)\nBirch,\nCedar,POINT (5 6)\n";

#[test]
fn every_kind_of_shape_is_read_as_gdal_wrote_it() {
    let cases = [
        ("POINTZ", "POINT Z (1 2 3)"),
        ("POINTM", "POINT M (1 2 4)"),
        ("POINTZM", "POINT ZM (1 2 3 4)"),
        ("MULTIPOINTZ", "MULTIPOINT Z ((1 2 3), (4 5 6))"),
        ("ARCM", "LINESTRING M (1 2 0, 3 4 9)"),
        ("ARCZM", "MULTILINESTRING ZM ((1 2 3 4, 5 6 7 8), (1 1 1 1, 2 2 2 2))"),
        ("POLYGON", "MULTIPOLYGON (((0 0, 0 9, 9 0, 0 0), (1 1, 2 1, 1 2, 1 1)), ((20 0, 20 1, 21 0, 20 0)))"),
        ("MULTIPATCH", "POLYGON Z ((0 0 1, 0 9 1, 9 9 1, 9 0 1, 0 0 1), (1 1 1, 2 1 1, 1 2 1, 1 1 1))"),
    ];
    for (kind, shape) in cases {
        let csv = format!("id,WKT\n1,\"{shape}\"\n2,\n");
        let Some(files) = by_gdal("kinds", &csv, &["-lco", &format!("SHPT={kind}")]) else { return };
        assert_eq!(wkt(&open_one(&files)), wkt(&open(&csv)));
        assert_eq!(wkt(&open_one(&without(&files, &["a.shx"]))), wkt(&open(&csv)));
        if kind != "MULTIPATCH" {
            let ours = pieces(&csv).0;
            assert_eq!((&ours["a.shp"], &ours["a.shx"]), (&files["a.shp"], &files["a.shx"]), "{kind}");
        }
    }
}

#[test]
fn values_are_read_as_gdal_wrote_them() {
    let csv = "code,n,id,share,day,WKT\n\"a 7\",-3,900719925474099312,0.125,2024-02-29,POINT (1 2)\n,,,,,POINT (3 4)\n";
    let Some(files) = by_gdal("values", csv, &[]) else { return };
    let layer = open_one(&files);
    let values: Vec<_> = names(&layer).into_iter().map(|name| field(&layer, name)).collect();
    let wanted = json!([
        ["text", "a 7", null],
        ["int32", -3, null],
        ["int64", "900719925474099312", null],
        ["float", 0.125, null],
        ["date", "2024-02-29", null]
    ]);
    assert_eq!(json!(values), wanted);
}

#[test]
fn the_encoding_is_the_chosen_one_else_declared_else_detected() {
    let text = "Берёзовый пруд у старой мельницы";
    let csv = format!("имя,WKT\n{text},POINT (1 2)\n");
    let Some(declared) = by_gdal("cpg", &csv, &["-lco", "ENCODING=CP1251"]) else { return };
    let by_language = by_gdal("language", &csv, &["-lco", "ENCODING=LDID/38"]).unwrap();
    let mut unicode = without(&pieces(&csv).0, &["a.cpg"]);
    unicode.get_mut("a.dbf").unwrap()[29] = 0x03;
    let mut mislabelled = declared.clone();
    mislabelled.insert("a.cpg".into(), "UTF-8".into());
    for files in [&declared, &by_language, &unicode, &mislabelled] {
        assert_eq!(field(&open_one(files), "имя"), json!(["text", text]));
    }
    assert_says(&open_one(&without(&declared, &["a.cpg"])), "read as Windows-1251");
    mislabelled.insert("a.cpg".into(), "ANSI 1252\r\n".into());
    assert_eq!(names(&open_one(&mislabelled)), ["èìÿ"]);
    let chosen = ReadOptions { encoding: Some("cp1251"), ..ReadOptions::default() };
    assert_eq!(names(&open_all(&mislabelled, chosen).unwrap()[0]), ["имя"]);
}

#[test]
fn missing_pieces_are_named() {
    let files = pieces(WELLS).0;
    assert_says(&open_one(&files), "No .prj file gives its coordinate system. The coordinates fit");
    assert_says(&open_one(&without(&files, &["a.dbf"])), "no attributes");
    let table = open_one(&without(&files, &["a.shp"]));
    assert_says(&table, "No .shp file");
    assert_eq!((table.table.len(), table.table.crs()), (3, None));
    let refusal = |files| open_all(&files, ReadOptions::default()).unwrap_err().to_string();
    assert!(refusal(without(&files, &["a.shp", "a.dbf"])).contains("only a part of a Shapefile"));
    let mut other = pieces("name,WKT\nAsh,POINT (1 2)\n").0;
    other.insert("a.dbf".into(), files["a.dbf"].clone());
    assert!(refusal(other).contains("1 shape and the .dbf has 3 rows"));
    let mut cut = files.clone();
    cut.get_mut("a.shp").unwrap().truncate(150);
    assert!(refusal(cut).contains("cut short at shape 3"));
}

#[test]
fn pieces_find_each_other_by_name_in_any_case() {
    let mut files = pieces(WELLS).0;
    let dbf = files.remove("a.dbf").unwrap();
    files.extend([
        ("A.DBF".into(), dbf),
        ("a.sbn".into(), files["a.shx"].clone()),
        ("a.shp.xml".into(), "<a/>".into()),
    ]);
    files.extend([("b.csv".into(), "x,y\n1,2\n".into()), ("b.prj".into(), "\u{feff}EPSG:4258\r\n".into())]);
    files.extend([(".DS_Store".into(), vec![0; 9]), ("c.shp".into(), "x,y\n1,2\n".into())]);
    let layers = open_all(&files, ReadOptions::default()).unwrap();
    let found: Vec<_> =
        layers.iter().map(|layer| (&*layer.name, layer.table.fields.len(), layer.crs.as_deref())).collect();
    assert_eq!(found, [("a", 1, None), ("b", 2, Some("EPSG:4258")), ("c", 2, None)]);
}

#[test]
fn a_deleted_row_takes_its_shape_with_it() {
    let mut files = pieces(WELLS).0;
    // After a header of one field.
    files.get_mut("a.dbf").unwrap()[65] = b'*';
    let layer = open_one(&files);
    assert_eq!((field(&layer, "name"), &*wkt(&layer)[1]), (json!(["text", "Birch", "Cedar"]), "POINT (5 6)"));
    assert_says(&layer, "1 row marked as deleted");
}

#[test]
fn a_hole_goes_to_the_smallest_shell_around_it_in_any_order_and_winding() {
    let ring = |inset: u32, is_clockwise: bool| {
        let (low, high) = (inset, 20 - inset);
        let corners = if is_clockwise { [(low, high), (high, low)] } else { [(high, low), (low, high)] };
        let [(a, b), (c, d)] = corners;
        format!("({low} {low}, {a} {b}, {high} {high}, {c} {d}, {low} {low})")
    };
    for (shells, holes) in [(true, false), (false, true), (false, false)] {
        let [land, lake, island, pond] = [ring(0, shells), ring(2, holes), ring(4, shells), ring(6, holes)];
        // Lines are written as they are, and differ from polygons only in their number.
        let mut files = pieces(&format!("WKT\n\"MULTILINESTRING ({pond}, {land}, {lake}, {island})\"\n")).0;
        files.get_mut("a.shp").unwrap()[108] = 5;
        assert_eq!(
            wkt(&open_one(&files)),
            wkt(&open(format!("WKT\n\"MULTIPOLYGON (({land}, {lake}), ({island}, {pond}))\"\n")))
        );
    }
}

#[test]
fn what_a_shapefile_cannot_hold_is_reported() {
    let (files, warnings) = pieces(EVERYTHING);
    assert!(warnings.contains("split into: a_points, a_lines, a_polygons."), "{warnings}");
    for words in ["collections were taken apart", "timestamp values of \"at\"", "json values of \"tags\"", "empty text"]
    {
        assert!(warnings.contains(words), "{words} in {warnings}");
    }
    let ids: Vec<_> =
        open_all(&files, ReadOptions::default()).unwrap().iter().map(|layer| field(layer, "id")).collect();
    assert_eq!(json!(ids), json!([["int32", 10], ["int32", 7, 9, 10], ["int32", 8]]));

    let long = "é".repeat(200);
    let csv = format!("population_2010,population,größenklasse,id,WKT\n1,2,a{long},9223372036854775807,POINT (1 2)\n");
    let (files, warnings) = pieces(&csv);
    let layer = open_one(&files);
    assert_eq!(names(&layer), ["populati_1", "population", "größenkl", "id"]);
    assert_eq!(field(&layer, "größenkl")[1], format!("a{}", &long[..252]));
    assert_eq!(field(&layer, "id"), json!(["text", "9223372036854775807"]));
    for words in ["\"population_2010\" is \"populati_1\"", "cut to 254 bytes", "int64 values of \"id\""] {
        assert!(warnings.contains(words), "{words} in {warnings}");
    }
}
