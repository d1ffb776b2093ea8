//! Expected values: the ranges of the types, and ISO 8601.

use crate::{rows::*, support::*};
use serde_json::Value;
use serde_json::json;

fn converted(values: Value, kind: &str, format: Option<&str>) -> Value {
    let params = json!({ "layer": "0", "fields": ["x"], "type": kind, "format": format, "null_if_unfit": true });
    cells(&run("retype_fields", params, &[&columns(json!({ "x": values }))]).table, "x")
}

#[test]
fn a_number_fits_only_if_it_stays_the_same() {
    let texts = json!([" 12 ", "12.0", "12.5", "2147483647", "2147483648", "1,200", "NaN"]);
    assert_eq!(converted(texts, "int32", None), json!([12, 12, null, 2147483647, null, null, null]));
    assert_eq!(converted(json!([9007199254740993i64, 3]), "float", None), json!([null, 3.0]));
    assert_eq!(converted(json!(["12345678901234567890"]), "int64", None), json!([null]));
    assert_eq!(converted(json!([2020.0, 0.5]), "text", None), json!(["2020", "0.5"]));
    let texts = json!(["1.234,5", "1,5", "-1 234", "12,34,567.5"]);
    assert_eq!(converted(texts.clone(), "float", Some("decimal_comma")), json!([1234.5, 1.5, -1234.0, null]));
    assert_eq!(converted(texts, "float", Some("decimal_point")), json!([null, null, -1234.0, 1234567.5]));
}

#[test]
fn dates_are_never_guessed() {
    let texts = json!(["2024-02-29", "2023-02-29", "20240131", "1/2/2024", "31.01.2024", "1/2/24"]);
    assert_eq!(converted(texts.clone(), "date", None), json!(["2024-02-29", null, "2024-01-31", null, null, null]));
    assert_eq!(
        converted(texts, "date", Some("day_first")),
        json!(["2024-02-29", null, "2024-01-31", "2024-02-01", "2024-01-31", null])
    );
    let texts = json!(["1/2/2024 9:30 pm", "1/2/2024 12:05:07 AM", "2024-01-31T10:00:00+02:00", "2024-01-31"]);
    let times =
        json!(["2024-01-02T21:30:00", "2024-01-02T00:05:07", "2024-01-31T10:00:00+02:00", "2024-01-31T00:00:00"]);
    assert_eq!(converted(texts, "timestamp", Some("month_first")), times);
}

#[test]
fn booleans_and_json() {
    assert_eq!(converted(json!(["Yes", "f", "maybe"]), "boolean", None), json!([true, false, null]));
    assert_eq!(converted(json!([r#"{"a":1}"#, "{"]), "json", None), json!([{ "a": 1 }, null]));
    assert_eq!(converted(json!([1.5]), "json", None), json!([1.5]));
}

#[test]
fn nothing_is_lost_in_silence() {
    let (layer, mut params) =
        (columns(json!({ "x": ["007", "n/a", " "] })), json!({ "layer": "0", "fields": ["x"], "type": "int32" }));
    assert_refused("retype_fields", params.clone(), &[&layer], "cannot hold 1 value of \"x\", such as 'n/a' (id 2)");
    params["null_if_unfit"] = true.into();
    let output = run("retype_fields", params, &[&layer]);
    for words in
        ["'n/a' (id 2). They are now null", "Leading zeros were dropped from 1 value", "1 blank text became null"]
    {
        assert_says(&output, words);
    }
    let layer = columns(json!({ "x": ["2024-01-31 10:00", "2024-01-31T00:00:00"] }));
    let output = run("retype_fields", json!({ "layer": "0", "fields": ["x"], "type": "date" }), &[&layer]);
    assert_says(&output, "time of day was dropped from 1 value");
}
