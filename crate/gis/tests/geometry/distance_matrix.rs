//! Expected values: GeographicLib through pyproj.

use crate::{rows::*, support::*};
use alidade_project::Table;
use serde_json::json;

fn cities() -> Table {
    with(
        table([point(2.35, 48.85), point(-0.12, 51.5), point(13.4, 52.52)]),
        json!({ "name": ["Paris", "London", "Berlin"] }),
    )
}

#[test]
fn pairs_come_in_order_up_to_a_distance() {
    let params = json!({ "layer": "0", "target": "0", "field": "name", "max_distance_m": 9e5 });
    let pairs = run("distance_matrix", params, &[&cities()]).table;
    assert_eq!(cells(&pairs, "from"), json!(["Paris", "Paris", "London", "Berlin"]));
    assert_eq!(cells(&pairs, "to"), json!(["London", "Berlin", "Paris", "Paris"]));
    for (found, expected) in
        figures(&pairs, "distance_m").into_iter().zip([343_492.815, 879_911.223, 343_492.815, 879_911.223])
    {
        assert_near(found, expected, 1e-8);
    }
}

#[test]
fn a_wide_one_has_a_field_for_each_target() {
    let wide =
        run("distance_matrix", json!({ "layer": "0", "target": "0", "field": "name", "wide": true }), &[&cities()])
            .table;
    assert_eq!((headings(&wide), figures(&wide, "to_3")[2]), (vec!["id", "from", "to_1", "to_2", "to_3"], 0.0));
    assert_near(figures(&wide, "to_3")[1], 933_829.508, 1e-8);
}

#[test]
fn too_many_pairs_are_refused_before_any_work() {
    let many = table(vec![point(0.0, 0.0); 3000]);
    assert_refused("distance_matrix", json!({ "layer": "0", "target": "0" }), &[&many], "9,000,000 distances");
}
