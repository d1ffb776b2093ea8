use crate::bench::Bench;
use crate::counties::{add, prepare, project, refusal, suggestion, write};
use alidade_project::Table;
use alidade_tools::{Safety, Verdict};
use serde_json::{Value, json};

fn done(bench: &mut Bench, tool: &str, args: Value) -> String {
    let summary = prepare(bench, tool, args.clone()).summary.to_string();
    assert_eq!(write(bench, tool, args).1, Verdict::Done);
    summary
}

fn top_first(bench: &Bench) -> Vec<&str> {
    bench.project.layers.iter().rev().map(|layer| &*layer.name).collect()
}

#[test]
fn position_0_is_the_top_and_a_large_one_the_bottom() {
    let mut bench = project();
    add(&mut bench, "wells", &Table::with_rows(1));
    for (position, summary, order) in [
        (0, r#"Move "counties" to the top"#, ["counties", "wells", "rates"]),
        (1, r#"Move "counties" below "wells""#, ["wells", "counties", "rates"]),
        (99, r#"Move "counties" below "rates""#, ["wells", "rates", "counties"]),
    ] {
        assert_eq!(done(&mut bench, "move_layer", json!({ "layer": "counties", "position": position })), summary);
        assert_eq!(top_first(&bench), order);
    }
}

#[test]
fn layers_are_renamed_hidden_and_removed() {
    let mut bench = project();
    done(&mut bench, "rename_layer", json!({ "layer": "id-counties", "name": " Counties " }));
    done(&mut bench, "rename_layer", json!({ "layer": "counties", "name": "Районы" }));
    assert_eq!(
        done(&mut bench, "set_layer_visibility", json!({ "layer": "районы", "visible": false })),
        "Hide \"Районы\""
    );
    assert_eq!(prepare(&bench, "remove_layer", json!({ "layer": "rates" })).safety, Safety::Destructive);
    assert_eq!(
        done(&mut bench, "remove_layer", json!({ "layer": "rates" })),
        "Remove the layer \"rates\", with its 2 rows"
    );
    done(&mut bench, "rename_project", json!({ "title": "Airports" }));
    assert_eq!(
        (top_first(&bench), bench.project.layers[0].visible, &*bench.project.title),
        (vec!["Районы"], false, "Airports")
    );
}

#[test]
fn a_name_must_be_free_and_one_line() {
    assert_eq!(suggestion("rename_layer", json!({ "layer": "counties", "name": "RATES" }))["name"], "RATES 2");
    for name in [" ", "two\nlines", &"x".repeat(201)] {
        assert!(
            refusal("rename_layer", json!({ "layer": "counties", "name": name })).starts_with("A name is one line")
        );
        assert!(refusal("rename_project", json!({ "title": name })).starts_with("A name is one line"));
    }
}
