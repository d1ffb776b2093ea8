use crate::support::*;
use alidade_formats::{Format, ReadOptions};
use serde_json::json;

fn features(properties: &[&str]) -> String {
    properties.iter().map(|own| format!(r#"{{"type":"Feature","properties":{own},"geometry":null}}"#)).collect()
}

#[test]
fn a_file_is_written_back_letter_for_letter() {
    let layer = open(EVERYTHING);
    let kinds: Vec<_> = layer.table.fields.iter().map(|field| field.kind().name()).collect();
    assert_eq!(kinds.join(" "), "int32 text text text int32 int64 float boolean date timestamp json");
    assert_eq!(written(Format::GeoJson, &layer.table), EVERYTHING);
}

#[test]
fn a_column_widens_without_losing_a_digit() {
    for (values, wanted) in [
        (["null", "1", "2.5"], json!(["float", null, 1.0, 2.5])),
        (["9007199254740993", "0.5", "1"], json!(["text", "9007199254740993", "0.5", "1"])),
        (["0.5", "9007199254740993", "null"], json!(["text", "0.5", "9007199254740993", null])),
        (["1", "123456789012345678901", "2"], json!(["text", "1", "123456789012345678901", "2"])),
        (["12", "\"large\"", "true"], json!(["text", "12", "large", "true"])),
        (["\"a\"", "[ 1, NaN ]", "3"], json!(["json", "a", [1, null], 3])),
        (["NaN", "-Infinity", "1e2"], json!(["float", null, null, 100.0])),
        ([r#""\ud83d\ude00\n""#, r#""\ud83d""#, r#""\u00e9\/""#], json!(["text", "😀\n", "\u{fffd}", "é/"])),
        (["\"2024-01-02T03:04:05.000Z\"", "null", "null"], json!(["text", "2024-01-02T03:04:05.000Z", null, null])),
    ] {
        let properties = values.map(|value| format!(r#"{{"v":{value}}}"#));
        assert_eq!(field(&open(features(&properties.each_ref().map(|own| &**own))), "v"), wanted);
    }
}

#[test]
fn keys_may_come_in_any_order_and_in_only_some_features() {
    let layer = open(features(&[r#"{"a":1,"A":2}"#, "null", r#"{"late":3,"A":4,"a":5,"a":6}"#]));
    assert_eq!(
        json!([field(&layer, "a"), field(&layer, "late")]),
        json!([["int32", 1, null, 5], ["int32", null, null, 3]])
    );
    assert_says(&layer, "repeats a key");
    assert_eq!(layer.table.geometry, None);
    let sorted = r#"{"features":[{"geometry":{"coordinates":[[500000,2]],"type":"MultiPoint"},"type":"Feature"}],
        "type":"FeatureCollection","crs":{"type":"name","properties":{"name":"urn:ogc:def:crs:EPSG:6.6:32633"}}}"#;
    assert_eq!(
        (wkt(&open(sorted)), open(sorted).crs),
        (vec!["MULTIPOINT ((500000 2))".into()], Some("EPSG:32633".into()))
    );
}

#[test]
fn an_id_or_member_that_shares_a_propertys_name_goes_back_to_its_place() {
    let line = r#"{"type":"Feature","id":"a","title":1,"properties":{"id":2,"title":3},"geometry":null}"#;
    let layer = open(line);
    assert_eq!(names(&layer), ["feature_id", "feature_title", "id", "title"]);
    assert_eq!(written(Format::GeoJsonLines, &layer.table).trim_end(), line);
}

#[test]
fn odd_geometry_is_kept_or_repaired_and_reported() {
    let layer = open(
        r#"[{"type":"Polygon","coordinates":[[[1,1],[2,1],[2,2]]]}, {"type":"Point","coordinates":[null,null]},
            {"type":"point","coordinates":["1.5","2",3,4]}, {"type":"LineString","coordinates":[]}]"#,
    );
    assert_eq!(wkt(&layer), ["POLYGON ((1 1,2 1,2 2,1 1))", "", "POINT ZM (1.5 2 3 4)", "LINESTRING EMPTY"]);
    assert_says(&layer, "were closed. This concerns 1 row, first row 1.");
    assert_says(&layer, "not a number have no geometry. This concerns 1 row, first row 2.");
}

#[test]
fn plain_rows_get_points_from_their_columns() {
    let layer = open(r#"[{"type":"cafe","lat":1.5,"lng":"2.5"},{"type":"Point","lat":null}]"#);
    assert_eq!(
        (wkt(&layer), field(&layer, "type")),
        (vec!["POINT (2.5 1.5)".into(), "".into()], json!(["text", "cafe", "Point"]))
    );
}

#[test]
fn each_object_of_a_topology_is_a_layer() {
    let topology = r#"{"objects":{
        "plots":{"type":"GeometryCollection","geometries":[{"type":"Polygon","arcs":[[0,-2]],"id":"01"},{"type":null}]},
        "well":{"type":"Point","coordinates":[2,2],"properties":{"depth":9}}},
        "arcs":[[[0,0],[2,0],[0,2]],[[0,0],[2,2]]],"transform":{"scale":[0.5,1],"translate":[10,20]},"type":"Topology"}"#;
    let layers = open_with("a.json", topology.as_bytes(), ReadOptions::default(), None).unwrap();
    assert_eq!([&layers[0].name, &layers[1].name], ["plots", "well"]);
    assert_eq!(
        [wkt(&layers[0]), wkt(&layers[1])].concat(),
        ["POLYGON ((10 20,11 20,11 22,10 20))", "", "POINT (11 22)"]
    );
    assert_eq!(
        json!([field(&layers[0], "id"), field(&layers[1], "depth")]),
        json!([["text", "01", null], ["int32", 9]])
    );
}

#[test]
fn a_fault_is_named_with_its_place() {
    let nested = |depth: usize| r#"{"type":"GeometryCollection","geometries":["#.repeat(depth) + &"]}".repeat(depth);
    assert_eq!(open(nested(32)).table.len(), 1);
    for (text, wanted) in [
        (
            &*features(&["{}", "{\r\"é\":1 2}"]),
            "a comma or } before: 2},\"geometry\":null}. See line 2, column 7. That is in feature 2.",
        ),
        (&features(&["{\"a\":1,}"]), "does not allow a comma after the last item"),
        (&features(&["{\"zip\":01234}"]), "starts with a zero"),
        (&features(&[&format!("{{\"a\":{}", "[".repeat(100_000))]), "nested more than 100 deep"),
        (&nested(33), "Collections are nested more than 32 deep"),
        ("// parks\n{\"type\":\"FeatureCollection\"}", "does not allow comments. See line 1, column 1."),
        (
            r#"{"type":"Polygon","coordinates":[[1,2],[3,4]]}"#,
            "not nested as the geometry's type requires. See line 1, column 35.",
        ),
        (r#"{"type":"Feature","geometry":{"type":"Circle"}}"#, "\"Circle\" is not a type of geometry"),
        (r#"{"type":"FeatureCollection"}"#, "no \"features\" member"),
        (r#"{"error":"not found"}"#, "neither GeoJSON nor a list of rows"),
        (r#"{"features":[{"attributes":{},"geometry":{"x":1,"y":2}}]}"#, "Esri JSON"),
    ] {
        assert!(refusal(text).contains(wanted), "{}", refusal(text));
    }
}

#[test]
fn every_truncation_is_refused_as_incomplete() {
    for end in 1..EVERYTHING.trim_end().len() {
        let message = refusal(&EVERYTHING.as_bytes()[..end]);
        assert!(message.contains("ends early"), "{end}: {message}");
    }
}

#[test]
fn too_many_columns_are_refused() {
    let keys: Vec<_> = (0..10_001).map(|key| format!("\"{key}\":1")).collect();
    assert_eq!(refusal(features(&[&format!("{{{}}}", keys.join(","))])), "too_large: It has more than 10,000 columns.");
}
