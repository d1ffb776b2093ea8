use crate::bench::Bench;
use alidade_tools::Directive;
use serde_json::json;

#[test]
fn a_note_is_trimmed_and_kept_short() {
    let mut bench = Bench::default();
    let outcome = bench.call("remember", json!({ "note": " Areas in hectares. " })).unwrap();
    assert_eq!(outcome.report.directive, Some(Directive::Remember("Areas in hectares.".into())));
    let error = bench.call("remember", json!({ "note": "long ".repeat(100) })).unwrap_err();
    assert_eq!(error.to_string(), "A note has 1 to 300 characters.");
}
