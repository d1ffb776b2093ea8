//! Expected values: PROJ, through gdaltransform and pyproj.

use crate::support::*;
use geo::{Coord, Geometry, LineString};
use serde_json::json;

#[test]
fn vertices_move_and_all_else_stays() {
    let mut places = table([point(-0.1276, 51.5072), point(20.0, 50.0)]).take(&[1, 0]);
    places.geometry.as_mut().unwrap().0.push_null();
    places.ids.push(9);
    let output = run("reproject", json!({ "layer": "0", "crs": "EPSG:27700" }), &[&places]);
    let (shapes, crs) = output.table.geometry.unwrap();
    assert_eq!((&*crs.id, output.table.ids, shapes.get(2).is_none()), ("EPSG:27700", vec![2, 1, 9], true));
    assert!((shapes.vertices()[1].x - 530_043.195).hypot(shapes.vertices()[1].y - 180_358.209) < 0.01);
    let warnings: Vec<_> = output.receipt.warnings.iter().map(ToString::to_string).collect();
    assert!(warnings[0].contains("2 m") && warnings[1].starts_with("1 feature (id 2) lie"), "{warnings:?}");
}

#[test]
fn a_densified_parallel_stays_on_its_latitude() {
    let parallel = table([Geometry::LineString(LineString::from(vec![(0.0, 60.0), (6.0, 60.0)]))]);
    let moved = |densify| run("reproject", json!({ "layer": "0", "crs": "32631", "densify": densify }), &[&parallel]);
    assert_eq!(moved(false).table.shapes().unwrap().vertices().len(), 2);
    let is_middle = |at: &Coord| (at.x - 500_000.0).hypot(at.y - 6_651_411.190) < 0.01;
    assert!(moved(true).table.shapes().unwrap().vertices().iter().any(is_middle));
}
