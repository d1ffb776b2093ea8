//! Expected values: areas from GeographicLib through pyproj.

use crate::{rows::*, support::*};
use alidade_gis::crs::shapes_in;
use alidade_project::Table;
use serde_json::json;

/// In km², from 0° to 10° east: 40° to 50° north, 50° to 60°, 60° to 62° and 62° to 70°.
const BANDS: [f64; 4] = [875_097.690_6, 711_460.782_6, 120_576.503, 404_687.659_5];

fn sources() -> Table {
    let shapes = table([rectangle(0.0, 40.0, 10.0, 60.0), rectangle(0.0, 60.0, 10.0, 70.0)]);
    with(shapes, json!({ "pop": [1000, 500], "rate": [10.0, 20.0] }))
}

#[test]
fn counts_are_shared_by_ground_area_and_rates_are_averaged() {
    let zones =
        table([rectangle(0.0, 40.0, 20.0, 50.0), rectangle(0.0, 50.0, 10.0, 62.0), rectangle(30.0, 0.0, 31.0, 1.0)]);
    let mercator = Table::with_shapes(shapes_in(&zones, &epsg(3857)).unwrap().into_owned(), epsg(3857));
    let people = [1000.0 * BANDS[1] / (BANDS[0] + BANDS[1]), 500.0 * BANDS[2] / (BANDS[2] + BANDS[3])];
    for (zones, weight, [a, b]) in [(&zones, None, [BANDS[1], BANDS[2]]), (&mercator, Some("pop"), people)] {
        let params = json!({ "layer": "0", "source": "1", "sum": ["pop"], "mean": ["rate"], "weight": weight });
        let output = run("apportion", params, &[zones, &sources()]);
        let [pop, rate, coverage] = ["pop", "rate", "coverage"].map(|name| figures(&output.table, name));
        assert_near(pop[0], 551.569_769, 1e-6);
        assert_near(pop[1], people[0] + people[1], 1e-6);
        assert_near(rate[1], (10.0 * a + 20.0 * b) / (a + b), 1e-6);
        assert_near(coverage[0], 0.5, 1e-6);
        assert!(pop[2].is_nan() && rate[2].is_nan() && coverage[1..] == [1.0, 0.0]);
        assert_says(&output, "1500 before and 1114.77");
        assert_says(&output, "; 385.22");
    }
}

#[test]
fn overlapping_zones_are_reported() {
    let zones = table([rectangle(0.0, 40.0, 10.0, 50.0), rectangle(0.0, 40.0, 10.0, 50.0)]);
    let output = run("apportion", json!({ "layer": "0", "source": "1", "sum": ["pop"] }), &[&zones, &sources()]);
    assert_says(&output, "Zones overlap on 1 feature (id 1)");
    assert_says(&output, "; 948.43");
}

#[test]
fn an_overlap_does_not_hide_a_gap_of_the_same_size() {
    let zones = table([rectangle(0.0, 60.0, 5.0, 70.0), rectangle(0.0, 60.0, 5.0, 70.0)]);
    let output = run("apportion", json!({ "layer": "0", "source": "1", "sum": ["pop"] }), &[&zones, &sources()]);
    assert_says(&output, "Zones overlap on 1 feature (id 2)");
    assert_says(&output, "; 1250");
}
