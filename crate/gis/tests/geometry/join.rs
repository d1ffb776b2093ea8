//! Expected values: SQLite's joins, with a column's numeric affinity, except that here `1E3` is a code and no number.

use crate::{rows::*, support::*};
use alidade_gis::algorithms::Output;
use alidade_project::Table;
use serde_json::json;

fn joined(layer: &Table, target: &Table, mut params: serde_json::Value) -> Output {
    (params["layer"], params["target"]) = ("0".into(), "1".into());
    run("join", params, &[layer, target])
}

#[test]
fn every_kind_of_join_accounts_for_both_sides() {
    let states = columns(json!({ "state": ["N", "W", null, "N"], "name": ["North", "West", "Nowhere", "Nord"] }));
    let left = joined(&towns(), &states, json!({ "on": ["state"] }));
    assert_eq!(cells(&left.table, "name_2"), json!(["North", null, "North", "North", null, null, "North"]));
    for words in [
        "Of 7 rows, 4 rows matched.",
        "In \"0\", 2 rows had no match, such as 'S'.",
        "In \"1\", 1 row had no match, such as 'W'.",
        "In \"0\", 1 row had no key",
        "\"1\" repeats 1 key, such as 'N'. The first row",
    ] {
        assert_says(&left, words);
    }
    assert_eq!(left.receipt.unmatched, ["layer", "target"]);
    assert_eq!(joined(&towns().take(&[0]), &states, json!({ "on": ["state"] })).receipt.unmatched, ["target"]);
    let ids = |keep| joined(&towns(), &states, json!({ "on": ["state"], "keep": keep })).table.ids;
    assert_eq!(["matched", "unmatched", "unmatched_target"].map(ids), [vec![1, 3, 4, 7], vec![2, 5, 6], vec![2, 3]]);

    let many =
        joined(&towns().take(&[0, 1]), &states, json!({ "on": ["state"], "one_to_many": true, "prefix": "s_" })).table;
    assert_eq!((cells(&many, "s_name"), many.ids), (json!(["North", "Nord", null]), vec![1, 2, 3]));
}

#[test]
fn several_keys_of_different_types_and_names() {
    let layer = columns(json!({ "fips": ["02020", "02020", "1E3"], "year": [2020, 2021, 2020] }));
    let target = columns(json!({ "code": [2020, 2020, 1000], "when": [2021.0, 2020.0, 2020.0], "pop": [1, 2, 3] }));
    let output = joined(&layer, &target, json!({ "on": ["fips", "year"], "target_on": ["code", "when"] }));
    assert_eq!(
        (headings(&output.table), cells(&output.table, "pop")),
        (vec!["fips", "year", "pop"], json!([2, 1, null]))
    );
    assert_says(&output, "fips of \"0\" is text with leading zeros, and code of \"1\" is a number");
    assert_refused("join", json!({ "layer": "0", "target": "1", "on": ["fips"] }), &[&layer, &target], "target_on");
}

#[test]
fn near_misses_are_noticed_and_matched_on_request() {
    let layer = columns(json!({ "key": ["02020", "oslo", "Bergen ", "7", "x"] }));
    let target = columns(json!({ "key": ["2020", "Oslo", "Bergen", "07", "7"], "n": [1, 2, 3, 4, 5] }));
    let strict = joined(&layer, &target, json!({ "on": ["key"] }));
    assert_eq!(cells(&strict.table, "n"), json!([null, null, null, 5, null]));
    assert_says(
        &strict,
        "3 rows would match but for leading zeros ('02020' and '2020'), letter case ('oslo' and 'Oslo'), spaces ('Bergen ' and 'Bergen').",
    );
    assert_eq!(
        cells(&joined(&layer, &target, json!({ "on": ["key"], "loose": true })).table, "n"),
        json!([1, 2, 3, 5, null])
    );
}

#[test]
fn a_join_that_would_exhaust_memory_is_refused() {
    let same = columns(json!({ "key": vec![1; 1000] }));
    let long: Vec<_> = (0..100_000).map(|step| (f64::from(step) * 1e-5, 0.0)).collect();
    let params = json!({ "layer": "0", "target": "1", "on": ["key"], "one_to_many": true });
    assert_refused(
        "join",
        params,
        &[&with(table([line(&long)]), json!({ "key": [1] })), &same],
        "would not fit in memory",
    );
}
