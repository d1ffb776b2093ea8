use super::*;
use crate::host::{send, settings};

fn analysis() -> Vec<Value> {
    vec![
        json!(["run_algorithm", { "algorithm": "filter", "params": { "layer": "wells", "where": "depth > 100000" }, "output": "deep" }]),
        json!(["run_algorithm", { "algorithm": "count_points", "params": { "layer": "zones", "points": "deep", "field": "n" }, "output": "counted" }]),
        json!(["run_sql", { "sql": "SELECT n * 10 AS n, geometry FROM counted", "output": "counted", "replace": true }]),
        json!(["style_layer", { "layer": "counted", "color": "#123456" }]),
    ]
}

fn types(host: &Host) -> Value {
    graph(&host.state().project).nodes.into_iter().map(|(id, node)| (id, node.kind)).collect()
}

fn is_repeated_on_other_wells(mut host: Host) {
    let expected = json!({
        "wells": "input", "zones": "input", "deep": "filter", "counted": "count_points", "counted 2": "sql",
        "counted style": "style", "counted output": "output",
    });
    assert_eq!(types(&host), expected);
    call(
        &mut host,
        "run_sql",
        json!({ "sql": "SELECT depth * 2 AS depth, geometry FROM wells", "output": "new wells" }),
    );
    call(&mut host, "set_legend", json!({ "layer": "counted", "title": "Deep wells" }));
    call_all(&mut host, &[set("wells", "layer", "new wells"), run()]);
    assert_eq!(host.state().project.find("counted").unwrap().style.legend.title, "Deep wells");
    assert_eq!(names(&host), ["zones", "wells", "deep", "counted", "new wells"]);
    assert_eq!(column(&mut host, "counted", "n"), ["20", "0"]);
}

#[test]
fn an_applied_batch_becomes_a_workflow() {
    let mut host = Host::with_layers(settings());
    let calls = [analysis(), vec![json!(["rename_project", { "title": "Wells" }])]].concat();
    let steps: Vec<String> = host.run(send("Count", None), &calls).batch.into_iter().map(|step| step.id).collect();
    host.run(Command::Apply { confirm: Vec::new(), only: None }, &[]);
    host.reload();
    let made = call(&mut host, "make_workflow", json!({ "steps": steps }));
    assert!(made["warnings"][0].as_str().unwrap().ends_with(&format!(": {}.", steps[4])), "{made}");
    is_repeated_on_other_wells(host);
}

#[test]
fn so_do_the_steps_that_led_to_a_layer_whoever_took_them() {
    let mut host = Host::with_layers(settings());
    call_all(&mut host, &analysis()[..1]);
    host.run(send("Count", None), &[&analysis()[1..], &[json!(["make_workflow", { "layer": "counted" }])]].concat());
    let requests = host.requests.len();
    host.run(Command::Apply { confirm: Vec::new(), only: None }, &[]);
    assert_eq!(host.requests.len(), requests);
    is_repeated_on_other_wells(host);
}

#[test]
fn a_layer_that_was_changed_in_place_stays_the_input() {
    let mut host = Host::with_layers(settings());
    assert_eq!(
        try_call(&mut host, "make_workflow", json!({ "layer": "wells" })).unwrap_err().kind,
        "nothing_to_repeat"
    );
    call(&mut host, "delete_features", json!({ "layer": "wells", "where": "depth IS NULL" }));
    call(&mut host, "make_workflow", json!({ "layer": "wells" }));
    assert_eq!(
        types(&host),
        json!({ "wells": "input", "wells 2": "delete_features", "wells result output": "output" })
    );
}

#[test]
fn a_layer_that_lost_picked_features_is_an_input() {
    let mut host = Host::with_layers(settings());
    call(&mut host, "delete_features", json!({ "layer": "wells", "ids": [1] }));
    call_all(&mut host, &analysis()[..1]);
    call(&mut host, "make_workflow", json!({ "layer": "deep" }));
    assert_eq!(types(&host), json!({ "wells": "input", "deep": "filter", "deep output": "output" }));
}
