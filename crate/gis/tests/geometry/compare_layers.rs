//! Expected values: the edits that the test makes, with a degree of the equator at 111,319.49 m.

use crate::{rows::*, support::*};
use alidade_gis::crs::shapes_in;
use alidade_project::Table;
use serde_json::json;

fn versions() -> [Table; 2] {
    let square = [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)];
    let old = table([polygon(&square), point(2.0, 0.0), point(3.0, 0.0), point(4.0, 0.0)]);
    let new = table([
        point(5.0, 0.0),
        point(3.00001, 0.0),
        point(2.0, 0.0),
        polygon(&[square[2], square[1], square[0], square[3]]),
    ]);
    [
        with(new, json!({ "key": [5, 3, 2, 1], "pop": [50.0, 30.0, 21.5, 10.0], "name": ["e", "c", null, "a"] })),
        with(
            old,
            json!({ "KEY": ["1", "2", "3", "4"], "pop": [10, 20, 30, 40], "name": ["a", "b", "c", "d"], "note": [1, 2, 3, 4] }),
        ),
    ]
}

#[test]
fn by_key_it_says_what_changed() {
    let [new, old] = versions();
    let output = run("compare_layers", json!({ "layer": "0", "old": "1", "on": ["key"] }), &[&new, &old]);
    assert_eq!(cells(&output.table, "key"), json!(["5", "3", "2", "4"]));
    assert_eq!(cells(&output.table, "change"), json!(["added", "changed", "changed", "removed"]));
    assert_eq!(cells(&output.table, "changed_fields"), json!([null, null, "pop, name", null]));
    assert_eq!(cells(&output.table, "old_values")[2], json!({ "pop": 20, "name": "b" }));
    assert_eq!(cells(&output.table, "geometry_changed"), json!([null, true, false, null]));
    assert_eq!(output.table.shapes().unwrap().take(&[3]), old.shapes().unwrap().take(&[3]));
    assert_says(&output, "Added: 1. Removed: 1. Changed: 2, of which 1 in geometry. Unchanged: 1.");
    assert_says(&output, "Only the old version has note.");
}

#[test]
fn a_tolerance_ignores_small_moves_in_any_crs() {
    let [new, old] = versions();
    let old = Table { geometry: Some((shapes_in(&old, &epsg(3857)).unwrap().into_owned(), epsg(3857))), ..old };
    for (metres, words) in [(None, "of which 1 in"), (Some(1.11), "of which 1 in"), (Some(1.12), "of which 0 in")] {
        let params = json!({ "layer": "0", "old": "1", "on": ["key"], "tolerance_m": metres });
        assert_says(&run("compare_layers", params, &[&new, &old]), words);
    }
}

#[test]
fn without_a_key_it_goes_by_geometry() {
    let [new, old] = versions();
    let output = run("compare_layers", json!({ "layer": "0", "old": "1", "unchanged": true }), &[&new, &old]);
    assert_eq!(cells(&output.table, "change"), json!(["added", "added", "changed", "unchanged", "removed", "removed"]));
}

#[test]
fn rows_that_share_a_key_pair_with_their_like() {
    let [new, old] = [[3, 2, 1], [1, 2, 4]].map(|values| columns(json!({ "key": [7, 7, 7], "n": values })));
    let output = run("compare_layers", json!({ "layer": "0", "old": "1", "on": ["key"] }), &[&new, &old]);
    assert_eq!(cells(&output.table, "old_values"), json!([{ "n": 4 }]));
    assert_says(&output, "repeats 1 key");
}
