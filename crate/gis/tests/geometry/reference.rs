//! The answers of GEOS, PROJ and JTS in the `shared` folder beside the checkout.

use crate::support::*;
use alidade_formats::{File, ReadOptions, read};
use alidade_gis::crs::extent;
use alidade_project::Table;
use geo::{Distance, Geodesic, Point};
use serde_json::{Value, json};
use std::{fs, path::Path};

fn shared(path: &str) -> Option<String> {
    let text = fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared").join(path));
    text.inspect_err(|_| println!("Skipped: there is no {path} in ../shared.")).ok()
}

fn parse(name: &str, text: &str) -> Option<Table> {
    Some(read(&[File { name, bytes: text.as_bytes() }], ReadOptions::default(), &|_| {}).ok()?.remove(0).table)
}

/// A file's table, and its entry in `expected.json`.
fn sample(name: &str) -> Option<(Table, Value)> {
    let file = format!("made/{name}.geojson");
    let entries: Vec<Value> = serde_json::from_str(&shared("files/expected.json")?).unwrap();
    let entry = entries.into_iter().find(|entry| entry["file"] == file).unwrap();
    Some((parse(&file, &shared(&format!("files/{file}"))?).unwrap(), entry))
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn extents_and_areas() {
    for name in ["geojson-world-copy", "geojson-antimeridian", "geojson-pole", "geojson-winding"] {
        let Some((table, entry)) = sample(name) else { return };
        let (extent, checks) = (extent(&table).unwrap().unwrap(), &entry["checks"]);
        for side in 0..4 {
            assert_near(extent.bbox[side], number(&entry["layers"][0]["bbox"][side]), 1e-9);
            if let Some(tight) = checks["tight_bbox"][side].as_f64() {
                assert_near(extent.view[side], if side == 2 { tight + 360.0 } else { tight }, 1e-9);
            }
        }
        if let Some(expected) = checks["area_m2"].as_f64().or(checks["area_m2_each"].as_f64()) {
            (0..table.len()).for_each(|row| assert_near(area(&table, row), expected, 1e-5));
        }
    }
}

#[test]
fn buffered_points() {
    let Some((points, entry)) = sample("analysis-buffer-points") else { return };
    let circles = run("buffer", json!({ "layer": "0", "distance_m": entry["checks"]["buffer_m"] }), &[&points]).table;
    assert_eq!(circles.len(), 6);
    for (row, name) in circles.column("name").unwrap().iter().enumerate() {
        let expected = &entry["checks"]["result"][name.to_string()];
        assert_near(area(&circles, row), number(&expected["area_m2"]), 1e-3);
        for bearing in ["north", "east", "south", "west"] {
            let at = Point::new(number(&expected[bearing][0]), number(&expected[bearing][1]));
            let vertices = circles.shapes().unwrap().get(row).unwrap().vertices();
            assert!(vertices.iter().any(|&vertex| Geodesic.distance(at, Point(vertex)) < 0.2), "{name} {bearing}");
        }
    }
}

#[test]
fn a_bow_tie_keeps_both_lobes() {
    let Some((table, entry)) = sample("analysis-bowtie-union") else { return };
    let dissolved = |table: &Table| area(&run("dissolve", json!({ "layer": "0" }), &[table]).table, 0);
    assert_near(dissolved(&table.take(&[0])), number(&entry["checks"]["repaired_area_m2"]), 1e-3);
    assert_near(dissolved(&table), number(&entry["checks"]["union_area_m2"]), 1e-3);
    let shared = crate::layers::overlaid("intersect", &table.take(&[0]), &table.take(&[1])).table;
    assert_near(area(&shared, 0), number(&entry["checks"]["intersection_area_m2"]), 1e-3);
    let faults = run("check_layer", json!({ "layer": "0", "checks": ["invalid"] }), &[&table]).table;
    assert_eq!((faults.len(), &entry["checks"]["valid"]), (1, &json!([false, true])));
    let (x, y) = crate::layers::corners(&faults, 0)[0];
    crate::layers::assert_all_near(&[x, y], &[0, 1].map(|axis| number(&entry["checks"]["self_intersection"][axis])));
}

#[test]
fn a_polygon_round_the_pole_holds_what_is_south_of_it() {
    let Some((cap, entry)) = sample("geojson-pole") else { return };
    let places = ["contains", "does_not_contain"].map(|check| &entry["checks"][check][0]);
    let points = table(places.map(|at| point(number(&at[0]), number(&at[1]))));
    assert_eq!(crate::layers::overlaid("clip", &points, &cap).table.ids, [1]);
}

#[test]
fn hexagons_dissolve_without_slivers() {
    let Some((table, entry)) = sample("analysis-dissolve-hexagons") else { return };
    let zones =
        run("dissolve", json!({ "layer": "0", "by": ["zone"], "aggregates": ["sum(people) AS people"] }), &[&table])
            .table;
    assert_eq!(zones.len(), 2);
    for (row, zone) in zones.column("zone").unwrap().iter().enumerate() {
        let (expected, shape) = (&entry["checks"]["result"][zone.to_string()], polygons(&zones, row));
        assert_eq!((shape.0.len(), shape.0[0].interiors().len()), (1, 0));
        assert_eq!(zones.column("people").unwrap().get(row).to_json(), expected["people"]);
        assert_near(area(&zones, row), number(&expected["area_m2"]), 1e-3);
    }
}

#[test]
fn the_polygons_that_jts_calls_invalid_are_those_repaired() {
    let (mut cases, mut wrong) = (0, Vec::new());
    for suite in ["jts/TestValid.xml", "jts/TestValid2.xml"] {
        let Some(suite) = shared(suite) else { return };
        for case in suite.split("<case>").skip(1) {
            let between = |open, close| case.split_once(open).unwrap().1.split_once(close).unwrap().0;
            let wkt = between("<a>", "</a>").split_whitespace().collect::<Vec<_>>().join(" ");
            // Import closes rings and drops what is not a number, so those faults never reach an algorithm.
            let is_for_import =
                between("<desc>", "</desc>").contains("closed") || wkt.contains("NaN") || wkt.contains("Inf");
            if is_for_import || !wkt.contains("POLYGON") || wkt.contains("EMPTY") || wkt.contains("COLLECTION") {
                continue;
            }
            let mut table = parse("case.csv", &format!("id,wkt\n1,\"{wkt}\"\n")).unwrap();
            table.geometry.as_mut().expect(&wkt).1 = epsg(3857);
            let is_valid = run("dissolve", json!({ "layer": "0" }), &[&table]).receipt.warnings.is_empty();
            if is_valid != between("<op", "</op>").contains("true") {
                wrong.push(wkt);
            }
            cases += 1;
        }
    }
    assert_eq!((cases, wrong), (317, vec![]));
}
