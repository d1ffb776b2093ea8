//! Expected values: scikit-learn's DBSCAN, on a matrix of geodesics from pyproj.

use crate::{rows::*, support::*};
use serde_json::json;

#[test]
fn clusters_and_noise_are_those_of_scikit_learn() {
    let expected = [
        -1, 0, 0, 0, 1, -1, -1, 0, 2, 0, 3, 2, 4, 2, 2, 4, -1, 0, -1, 1, 3, -1, -1, 1, 0, 0, -1, 4, -1, 2, -1, 2, -1,
        0, -1, 0, 0, -1, 4, -1, 2, -1, -1, -1, -1, 0, 1, -1, 2, -1, 1, 2, 1, 3, 4, 4, -1, 2, -1, 3,
    ];
    let output = run("dbscan", json!({ "layer": "0", "distance_m": 1300, "min_points": 4 }), &[&scatter()]);
    assert_eq!(partition(figures(&output.table, "cluster")), partition(expected.map(f64::from).to_vec()));
    assert_eq!(["cluster", "cluster_size"].map(|name| figures(&output.table, name)[1]), [1.0, 12.0]);
    assert_says(&output, "Found 5 clusters, of 4 to 12 features, and left 22 features in none.");
}

#[test]
fn polygons_are_clustered_by_their_gaps() {
    let layer = and_nothing(table([5.0, 0.0, 1.0, 2.0].map(|west| rectangle(west, 0.0, west + 1.0, 1.0))));
    let output = run("dbscan", json!({ "layer": "0", "distance_m": 0, "min_points": 1 }), &[&layer]);
    assert_eq!(cells(&output.table, "cluster"), json!([2, 1, 1, 1, null]));
}
