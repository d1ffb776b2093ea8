//! Expected values: GEOS 3.14, through shapely.

use crate::layers::*;
use crate::support::*;
use serde_json::json;

#[test]
fn each_rest_says_where_it_came_from() {
    let table = overlaid("symmetric_difference", &parcels(), &zones()).table;
    assert_all_near(&flat_areas(&table), &[2521.536954132977, 4623.91140776947, 1019.6291230018135, 1775.819238900634]);
    assert_eq!(["name", "name_2", "source"].map(|field| cells(&table, field)), ["a b - -", "- - a b", "0 0 1 1"]);
    assert!(overlaid("symmetric_difference", &parcels(), &parcels()).table.is_empty());
}

#[test]
fn the_gain_and_loss_of_a_shifted_shape_touch() {
    let before = layer(&["POLYGON((0 0,10 1,9 11,-1 10,0 0))", "POLYGON((50 0,60 0,60 9,50 0))"]);
    let patches = overlaid("symmetric_difference", &before, &layer(&["POLYGON((2 3,12 4,11 14,1 13,2 3))"])).table;
    let aggregates = ["CASE WHEN count(DISTINCT source) > 1 THEN 'both' ELSE first(source) END AS source"];
    let groups =
        run("dissolve", json!({ "layer": "0", "separate_disjoint": true, "aggregates": aggregates }), &[&patches]);
    assert_eq!(cells(&groups.table, "source"), "both 0");
}
