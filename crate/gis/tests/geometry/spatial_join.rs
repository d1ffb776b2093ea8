//! Expected values: GeographicLib through pyproj for areas and distances, and a count of the points drawn.

use crate::{rows::*, support::*};
use alidade_gis::crs::shapes_in;
use alidade_project::Table;
use serde_json::json;

fn zones() -> Table {
    with(
        table([rectangle(0.0, 62.0, 10.0, 80.0), rectangle(0.0, 40.0, 10.0, 62.0)]),
        json!({ "zone": ["north", "south"] }),
    )
}

#[test]
fn one_of_several_matches_is_taken_or_all() {
    // Of the first, 8° and 404,688 km² are in the north zone, and 7.5° and 490,160 km² in the south.
    let layer = and_nothing(table([rectangle(0.0, 54.5, 10.0, 70.0), point(5.0, 45.0), point(50.0, 0.0)]));
    let joined = |take, keep| {
        run("spatial_join", json!({ "layer": "0", "target": "1", "take": take, "keep": keep }), &[&layer, &zones()])
    };
    assert_eq!(cells(&joined("first", "all").table, "zone"), json!(["north", "south", null, null]));
    assert_eq!(cells(&joined("largest_overlap", "matched").table, "zone"), json!(["south", "south"]));
    assert_eq!(cells(&joined("all", "all").table, "zone"), json!(["north", "south", "south", null, null]));
    assert_says(&joined("first", "all"), "first of several matches was taken for 1 feature (id 1)");
    assert_says(&joined("first", "all"), "Nothing matched 2 features (id 3, 4)");
}

#[test]
fn aggregates_account_for_what_counts_twice_or_never_in_any_crs() {
    let points = table([point(5.0, 45.0), point(5.0, 50.0), point(5.0, 62.0), point(50.0, 0.0)]);
    let points = with(points, json!({ "pop": [1, 20, 300, 4000] }));
    let params = json!({ "layer": "0", "target": "1", "aggregates": ["count(*) AS n", "sum(pop) AS pop"] });
    let output = run("spatial_join", params.clone(), &[&zones(), &points]);
    assert_eq!((headings(&output.table), cells(&output.table, "pop")), (vec!["zone", "n", "pop"], json!([300, 321])));
    for words in ["4321 before and 621 after", "(id 4) counted nowhere", "(id 3) counted more than once"] {
        assert_says(&output, words);
    }
    let moved = Table { geometry: Some((shapes_in(&points, &epsg(3857)).unwrap().into_owned(), epsg(3857))), ..points };
    let output = run("spatial_join", params, &[&zones(), &moved.take(&[0, 1])]);
    assert_eq!((cells(&output.table, "n"), cells(&output.table, "pop")), (json!([0, 2]), json!([null, 21])));
}

#[test]
fn matches_can_be_at_a_distance() {
    // It is 160,396.66 m from the south zone.
    let count = |metres| {
        let params = json!({ "layer": "0", "target": "1", "distance_m": metres, "aggregates": ["count(*)"] });
        cells(&run("spatial_join", params, &[&table([point(12.0, 44.0)]), &zones()]).table, "count")
    };
    assert_eq!([160_396.6, 160_396.7].map(count), [json!([0]), json!([1])]);
}
