use crate::counties::{prepare, project, refusal, suggestion, table, write};
use alidade_tools::{Safety, Verdict};
use serde_json::json;

#[test]
fn deleting_features_keeps_the_others_and_their_ids() {
    let (mut bench, args) = (project(), json!({ "layer": "counties", "where": "state <> 'AK' OR name = 'Adams'" }));
    let (before, prepared) = (table(&mut bench), prepare(&bench, "delete_features", args.clone()));
    assert_eq!(prepared.safety, Safety::Destructive);
    assert_eq!(prepared.summary.render(false), "Delete the features of \"counties\" where [withheld]");

    let (outcome, verdict) = write(&mut bench, "delete_features", args);
    assert_eq!((table(&mut bench), verdict), (before.take(&[1, 2, 6, 7]), Verdict::Done));
    let notes = ["Deletes 4 features.", "Keeps 1 feature for which a missing value leaves the condition undecided."];
    assert_eq!(json!(outcome.report.to_json(false, 0)), json!({ "rows_in": 8, "rows_out": 4, "notes": notes }));
}

#[test]
fn deleting_none_or_all_is_done_with_a_warning_and_frees_no_id() {
    let mut bench = project();
    for (condition, rows, warning) in [("airports < 0", 8, "none is deleted"), ("true", 0, "left empty")] {
        let (outcome, verdict) =
            write(&mut bench, "delete_features", json!({ "layer": "counties", "where": condition }));
        let data = &bench.project.find("counties").unwrap().data;
        assert_eq!((verdict, data.rows, data.next_id), (Verdict::Done, rows, 9));
        assert!(outcome.report.receipt.warnings[0].to_string().contains(warning));
    }
}

#[test]
fn what_is_no_condition_deletes_nothing() {
    for condition in ["", "name", "state = 'AK' OR 'NV'", "state = NULL"] {
        assert!(!refusal("delete_features", json!({ "layer": "counties", "where": condition })).contains("call:"));
    }
    assert_eq!(
        suggestion("delete_features", json!({ "layer": "counties", "where": "state != \"AK\"" }))["where"],
        "state != 'AK'"
    );
}

#[test]
fn deleting_fields_keeps_the_rest_and_says_when_the_style_goes_too() {
    let mut bench = project();
    let mut expected = table(&mut bench);
    expected.fields.truncate(2);
    bench.call("style_layer", json!({ "layer": "counties", "field": "airports" })).unwrap();
    let (outcome, verdict) =
        write(&mut bench, "delete_fields", json!({ "layer": "counties", "fields": ["AIRPORTS", "unknown"] }));
    assert_eq!((table(&mut bench), verdict), (expected, Verdict::Done));
    assert_eq!(
        outcome.report.receipt.warnings[0].to_string(),
        "The layer was coloured by airports, and now has one colour."
    );
    assert_eq!(
        suggestion("delete_fields", json!({ "layer": "counties", "fields": ["nmae", "states"] }))["fields"],
        json!(["name", "state"])
    );
}

#[test]
fn updating_values_is_confirmed_and_changes_one_field() {
    let mut bench = project();
    let args = json!({ "layer": "counties", "field": "STATE", "expression": "lower(state)", "where": "state = 'AK'" });
    let (before, prepared) = (table(&mut bench), prepare(&bench, "update_values", args.clone()));
    assert_eq!(prepared.safety, Safety::Destructive);
    assert_eq!(prepared.summary.render(false), "Set state to [withheld] in \"counties\" where [withheld]");

    let (_, verdict) = write(&mut bench, "update_values", args);
    let after = table(&mut bench);
    assert_eq!((verdict, &after.ids, after.column("name")), (Verdict::Done, &before.ids, before.column("name")));
    let states = |table: &alidade_project::Table| {
        table.column("state").unwrap().iter().map(|state| state.to_string()).collect::<String>()
    };
    assert_eq!(states(&after), states(&before).replace("AK", "ak"));
    assert_ne!(states(&after), states(&before));
}
