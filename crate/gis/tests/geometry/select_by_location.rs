//! Expected values: GEOS through shapely, and GeographicLib through pyproj.

use crate::{rows::*, support::*};
use serde_json::json;

#[test]
fn each_predicate_selects_as_geos_does() {
    let layer = and_nothing(table([
        point(1.0, 1.0),
        point(4.0, 2.0),
        point(9.0, 9.0),
        line(&[(2.0, 2.0), (6.0, 2.0)]),
        rectangle(3.0, 3.0, 6.0, 6.0),
        rectangle(4.0, 0.0, 6.0, 2.0),
        rectangle(-1.0, -1.0, 5.0, 5.0),
        rectangle(0.0, 0.0, 4.0, 4.0),
        rectangle(1.0, 1.0, 2.0, 2.0),
    ]));
    let target = table([rectangle(0.0, 0.0, 4.0, 4.0)]);
    for (predicate, ids) in [
        ("intersects", &[1, 2, 4, 5, 6, 7, 8, 9][..]),
        ("within", &[1, 8, 9]),
        ("contains", &[7, 8]),
        ("covered_by", &[1, 2, 8, 9]),
        ("covers", &[7, 8]),
        ("touches", &[2, 6]),
        ("crosses", &[4]),
        ("overlaps", &[5]),
        ("equals", &[8]),
    ] {
        let params = json!({ "layer": "0", "target": "1", "predicate": predicate });
        assert_eq!(run("select_by_location", params, &[&layer, &target]).table.ids, ids, "{predicate}");
    }
    let output = run("select_by_location", json!({ "layer": "0", "target": "1", "invert": true }), &[&layer, &target]);
    assert_eq!(output.table.ids, [3]);
    assert_says(&output, "no geometry to go by in 1 feature (id 10)");
}

#[test]
fn a_distance_holds_across_the_antimeridian_and_not_against_itself() {
    // They are 3,380.76 m apart.
    let layer = table([point(179.99, -17.0), point(-179.98, -17.01), point(0.0, 0.0)]);
    let ids = |metres| {
        run("select_by_location", json!({ "layer": "0", "target": "0", "distance_m": metres }), &[&layer]).table.ids
    };
    assert_eq!([3380.75, 3380.77].map(ids), [vec![], vec![1, 2]]);
}

#[test]
fn a_part_that_the_projection_cannot_reach_still_counts() {
    let mainland = table([rectangle(0.0, 44.0, 6.0, 50.0)]);
    let shapes = alidade_gis::crs::shapes_in(&mainland, &epsg(2154)).unwrap().into_owned();
    let layer = alidade_project::Table::with_shapes(shapes, epsg(2154));
    let parts = [rectangle(2.0, 46.0, 3.0, 47.0), rectangle(-54.0, 3.0, -52.0, 5.0)];
    let target = table([geo::MultiPolygon::new(parts.map(|part| part.try_into().unwrap()).into()).into()]);
    for (predicate, rows) in [("contains", 0), ("covers", 0), ("overlaps", 1), ("intersects", 1)] {
        let params = json!({ "layer": "0", "target": "1", "predicate": predicate });
        assert_eq!(run("select_by_location", params, &[&layer, &target]).table.len(), rows, "{predicate}");
    }
}
