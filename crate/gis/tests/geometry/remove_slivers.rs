//! Expected values: the area and perimeter of a rectangle.

use crate::layers::*;
use crate::support::*;
use serde_json::{Value, json};

/// Two fields, a strip between them that borders the second for longer, a speck on the strip, and a speck alone.
const ROWS: [&str; 5] = [
    "POLYGON((0 0,50 0,50 60,0 60,0 0),(5 5,6 5,6 6,5 6,5 5))",
    "POLYGON((50 0,51 0,51 100,50 100,50 0))",
    "MULTIPOLYGON(((51 0,99 0,99 100,51 100,51 0)),((200 0,202 0,202 2,200 2,200 0)))",
    "POLYGON((49 80,50 80,50 81,49 81,49 80))",
    "",
];

fn cleaned(mut params: Value, rows: &[&str]) -> alidade_gis::algorithms::Output {
    params["layer"] = "0".into();
    let output = run("remove_slivers", params, &[&layer(rows)]);
    assert_valid(&output.table);
    output
}

#[test]
fn small_parts_and_holes_go() {
    let output = cleaned(json!({ "max_area_m2": 5 }), &ROWS);
    assert_eq!(
        (flat_areas(&output.table), &output.table.ids[..]),
        (vec![3000.0, 100.0, 4800.0, 0.0], &[1, 2, 3, 5][..])
    );
    assert_says(&output, "Removed 1 feature (id 4)");
    assert_eq!(
        flat_areas(&cleaned(json!({ "max_area_m2": 5, "remove": "parts" }), &ROWS).table),
        [2999.0, 100.0, 4800.0, 0.0]
    );
    assert_eq!(
        flat_areas(&cleaned(json!({ "max_area_m2": 5, "remove": "holes" }), &ROWS).table),
        [3000.0, 100.0, 4804.0, 1.0, 0.0]
    );
}

#[test]
fn thinness_is_four_pi_area_over_the_square_of_the_perimeter() {
    // The strip's is 0.0308 on the map, and 0.0310 on the ground.
    let kept = |params| cells(&cleaned(params, &ROWS).table, "name");
    assert_eq!(kept(json!({ "max_thinness": 0.0312 })), "a c d e");
    assert_eq!(kept(json!({ "max_thinness": 0.0308 })), "a b c d e");
    assert_eq!(kept(json!({ "max_thinness": 0.0312, "max_area_m2": 50 })), "a b c d e");
}

#[test]
fn a_sliver_joins_the_neighbour_with_the_longest_border() {
    let output = cleaned(json!({ "max_area_m2": 200, "merge": true, "remove": "parts" }), &ROWS);
    assert_eq!(flat_areas(&output.table), [2999.0, 4905.0, 0.0]);
    assert_eq!((polygons(&output.table, 1).0.len(), corners(&output.table, 0)), (2, corners(&layer(&ROWS), 0)));
    assert_says(&output, "Kept 1 sliver with no neighbour");
}

#[test]
fn a_hole_that_another_polygon_lies_in_stays() {
    let rows = [ROWS[0], "POLYGON((5 5,6 5,6 6,5 6,5 5))"];
    assert_eq!(flat_areas(&cleaned(json!({ "max_area_m2": 5, "remove": "holes" }), &rows).table), [2999.0, 1.0]);
    assert_eq!(flat_areas(&cleaned(json!({ "max_area_m2": 5 }), &rows).table), [3000.0]);
}
