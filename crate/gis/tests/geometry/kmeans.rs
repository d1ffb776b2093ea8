//! Expected values: the best of 200 starts of scikit-learn's KMeans, on geocentric coordinates from PROJ.

use crate::{rows::*, support::*};
use serde_json::json;

#[test]
fn clusters_across_the_antimeridian_are_those_of_scikit_learn() {
    let expected = [
        0, 1, 1, 1, 3, 2, 2, 1, 0, 1, 1, 2, 0, 0, 0, 0, 1, 1, 2, 3, 2, 2, 2, 3, 1, 1, 2, 0, 3, 0, 1, 0, 2, 1, 3, 1, 1,
        2, 0, 1, 2, 3, 2, 0, 3, 1, 3, 0, 0, 2, 3, 0, 3, 1, 0, 0, 2, 0, 2, 1,
    ];
    let output = run("kmeans", json!({ "layer": "0", "k": 4 }), &[&scatter()]);
    assert_eq!(partition(figures(&output.table, "cluster")), partition(expected.map(f64::from).to_vec()));
}

#[test]
fn there_are_no_more_clusters_than_places() {
    let layer = and_nothing(table([rectangle(4.0, 4.0, 5.0, 5.0), point(0.0, 0.0), point(0.0, 0.0)]));
    let output = run("kmeans", json!({ "layer": "0", "k": 3 }), &[&layer]);
    assert_eq!(cells(&output.table, "cluster"), json!([2, 1, 1, null]));
    assert_says(&output, "only 2 places");
    assert!(run("kmeans", json!({ "layer": "0", "k": 3 }), &[&layer.take(&[])]).table.is_empty());
}
