use crate::bench::Bench;
use crate::counties::{add, prepare, project, refusal, suggestion, table, write};
use alidade_project::style::Coloring;
use alidade_project::{Column, FieldType, Value};
use alidade_tools::{Directive, Verdict};
use serde_json::{Value as Json, json};

fn on_counties(mut args: Json) -> Json {
    args["layer"] = "counties".into();
    args
}

/// The legend, for a style that is found done.
fn style(bench: &mut Bench, args: Json) -> Json {
    let (outcome, verdict) = write(bench, "style_layer", on_counties(args));
    assert_eq!(verdict, Verdict::Done);
    json!(outcome.report.table.map(|table| table.rows))
}

fn doubt(bench: &mut Bench, args: Json) -> String {
    match write(bench, "style_layer", on_counties(args)).1 {
        Verdict::Unsure(doubt) => doubt.to_string(),
        verdict => panic!("{verdict:?}"),
    }
}

fn coloring(bench: &Bench) -> Json {
    json!(bench.project.layers[0].style.coloring)
}

#[test]
fn a_count_is_classed_with_its_zeros_and_its_nulls_apart() {
    let (mut bench, args) =
        (project(), json!({ "field": "AIRPORTS", "classes": 3, "colors": ["#fff", "Red", "000080"] }));
    let summary = prepare(&bench, "style_layer", on_counties(json!({ "field": "airports" }))).summary;
    assert_eq!(summary.to_string(), "Colour \"counties\" by airports, in 5 classes");
    let legend =
        json!([["0", "#ffffff", 4], ["1", "#ff0000", 1], ["2 to 4321", "#000080", 2], ["(no data)", "#dddddd", 1]]);
    assert_eq!(style(&mut bench, args), legend);
    assert_eq!(coloring(&bench)["graduated"]["edges"], json!([0., 0., 1., 4321.]));
}

#[test]
fn each_method_makes_its_own_classes() {
    let mut bench = project();
    for (args, edges) in [
        (json!({ "field": "airports", "breaks": [10, 1] }), json!([0., 1., 10., 4321.])),
        (json!({ "method": "equal_interval", "classes": 2 }), json!([0., 2200., 4321.])),
        (json!({ "method": "natural_breaks", "classes": 2 }), json!([0., 50., 4321.])),
    ] {
        style(&mut bench, args);
        assert_eq!(coloring(&bench)["graduated"]["edges"], edges);
    }
    let report = bench.call("style_layer", on_counties(json!({ "field": "airports", "classes": 9 }))).unwrap().report;
    assert_eq!(report.receipt.notes[0].to_string(), "There are too few different values for more classes than 4.");
}

#[test]
fn categories_are_the_commonest_values_or_those_given() {
    let mut bench = project();
    let legend =
        json!([["AK", "#cc6677", 4], ["NV", "#332288", 2], ["(other)", "#dddddd", 1], ["(no data)", "#dddddd", 1]]);
    assert_eq!(style(&mut bench, json!({ "field": "state", "classes": 2 })), legend);
    style(
        &mut bench,
        json!({ "field": "airports", "values": ["2", "0"], "colors": ["red", "blue"], "color": "white" }),
    );
    let categories = json!([{ "value": "2", "color": "#ff0000" }, { "value": "0", "color": "#0000ff" }]);
    assert_eq!(
        coloring(&bench),
        json!({ "categorised": { "field": "airports", "categories": categories, "other": "#ffffff" } })
    );
}

#[test]
fn what_is_left_out_stays() {
    let mut bench = project();
    style(&mut bench, json!({ "field": "airports", "breaks": [1], "size": 6, "outline": "#123" }));
    let edges = coloring(&bench)["graduated"]["edges"].clone();
    style(&mut bench, json!({ "ramp": "blues" }));
    style(&mut bench, json!({ "reverse": true, "opacity": 0.5 }));
    let graduated = &coloring(&bench)["graduated"];
    assert_eq!((&graduated["edges"], &graduated["colors"]), (&edges, &json!(["#3182bd", "#9ecae1"])));
    style(&mut bench, json!({ "color": "teal" }));
    let style = &bench.project.layers[0].style;
    assert_eq!(style.coloring, Coloring::Single { color: "#008080".into() });
    assert_eq!((style.opacity, style.size, style.outline.as_deref()), (Some(0.5), Some(6.0), Some("#112233")));
}

#[test]
fn a_map_that_may_not_show_what_was_asked_is_doubted() {
    let mut bench = project();
    assert!(doubt(&mut bench, json!({ "field": "unknown" })).contains("no values"));
    assert!(
        doubt(&mut bench, json!({ "field": "unknown", "method": "categories", "ramp": "reds" })).contains("no values")
    );
    assert!(doubt(&mut bench, json!({ "field": "airports", "breaks": [1e6] })).contains("in one class"));
    assert!(doubt(&mut bench, json!({ "field": "state", "values": ["AK", "Texas"] })).contains("these values: Texas"));
    let copy = table(&mut bench);
    add(&mut bench, "copy", &copy);
    assert!(doubt(&mut bench, json!({ "color": "red" })).contains("\"copy\" has the same shapes"));
    assert!(doubt(&mut bench, json!({ "opacity": 0 })).contains("transparent"));
    bench.call("set_layer_visibility", on_counties(json!({ "visible": false }))).unwrap();
    assert!(doubt(&mut bench, json!({ "color": "blue" })).contains("hidden"));
}

#[test]
fn too_many_categories_are_not_passed_off_as_a_full_map() {
    let mut bench = project();
    let mut many = table(&mut bench).take(&[0; 100]);
    many.renumber();
    many.add_field("code", Column::from_values(FieldType::Int32, (0..100).map(Value::Int)));
    add(&mut bench, "many", &many);
    let mut report = |classes: Json| {
        let args = json!({ "layer": "many", "field": "code", "method": "categories", "classes": classes });
        bench.call("style_layer", args).unwrap().report
    };
    assert_eq!(report(Json::Null).doubt.unwrap().to_string(), "The rarer values, of 91 features, share one colour.");
    assert!(report(json!(20)).receipt.warnings[0].to_string().contains("colours repeat"));
}

#[test]
fn slips_are_answered_with_a_call_that_passes() {
    for (args, name, corrected) in [
        (json!({ "field": "airport" }), "field", json!("airports")),
        (json!({ "field": "state", "method": "quantile" }), "method", json!("categories")),
        (json!({ "field": "airports", "method": "quantile", "breaks": [1] }), "method", json!("manual")),
        (json!({ "field": "airports", "classes": 40 }), "classes", json!(12)),
    ] {
        assert_eq!(suggestion("style_layer", on_counties(args))[name], corrected);
    }
    for (args, cause) in [
        (json!({}), "Give a color"),
        (json!({ "ramp": "reds" }), "Give the \"field\""),
        (json!({ "color": "url(x)" }), "not a colour"),
        (json!({ "field": "airports", "method": "manual" }), "needs breaks"),
        (json!({ "field": "airports", "breaks": [1, 2], "colors": ["red", "blue"] }), "3, not 2"),
    ] {
        assert!(refusal("style_layer", on_counties(args)).contains(cause), "{cause}");
    }
    assert!(refusal("style_layer", json!({ "layer": "rates", "color": "red" })).contains("is a table"));
}

#[test]
fn a_picture_frames_the_layer_or_the_view() {
    let frame = |args| project().call("render_map", args).unwrap().report.directive;
    assert_eq!(frame(on_counties(json!({}))), Some(Directive::RenderMap(Some([10.25, 50.5, 17.25, 50.5]))));
    assert_eq!(frame(json!({})), Some(Directive::RenderMap(None)));
    assert_eq!(frame(json!({ "layer": "rates" })), Some(Directive::RenderMap(None)));
}

#[test]
fn the_recipe_follows_the_choices() {
    let mut bench = project();
    for (args, recipe) in [
        (json!({ "field": "airports", "classes": 2 }), json!(["quantile", "yellow_blue", false])),
        (json!({ "ramp": "reds", "reverse": true }), json!(["quantile", "reds", true])),
        (json!({ "opacity": 0.5 }), json!(["quantile", "reds", true])),
        (json!({ "reverse": true }), json!(["quantile", "reds", false])),
        (json!({ "breaks": [1], "colors": ["red", "blue"], "reset": true }), json!(["manual", null, false])),
    ] {
        style(&mut bench, args);
        let made = &bench.project.layers[0].style.recipe;
        assert_eq!(json!([made.method, made.ramp, made.reversed]), recipe);
    }
    assert_eq!(bench.project.layers[0].style.opacity, None);
}

#[test]
fn size_heat_and_labels_last_as_long_as_their_fields() {
    let mut bench = project();
    let set = |bench: &mut Bench, tool, args| {
        assert_eq!(write(bench, tool, on_counties(args)).1, Verdict::Done);
        json!(bench.project.layers[0].style)
    };
    let sized = set(&mut bench, "size_by_field", json!({ "field": "Airports" }));
    assert_eq!(sized["sizing"], json!({ "field": "airports", "most": 4321.0, "largest": 24.0 }));
    set(&mut bench, "label_layer", json!({ "text": "name || ': ' || airports", "halo": "white" }));
    let labelled = set(&mut bench, "label_layer", json!({ "text_size": 16 }));
    let labels = &labelled["labels"];
    assert_eq!(
        json!([labels["fields"], labels["size"], labels["halo"]]),
        json!([["name", "airports"], 16.0, "#ffffff"])
    );

    let before = bench.project.clone();
    for heated in [false, true] {
        bench.project = before.clone();
        if heated {
            let heat = set(&mut bench, "heat_map", json!({ "weight": "airports" }));
            assert_eq!((&heat["coloring"]["heat"]["peaks"][0], &heat["sizing"]), (&json!(4324.0), &Json::Null));
        }
        bench.call("delete_fields", on_counties(json!({ "fields": ["airports"] }))).unwrap();
        assert_eq!(bench.project.layers[0].style, alidade_project::Style::for_new_layer(0));
    }
    bench.project = before;
    set(&mut bench, "label_layer", json!({ "text": "airports" }));
    let renamed = set(&mut bench, "rename_field", json!({ "field": "airports", "name": "runways" }));
    assert_eq!([&renamed["sizing"]["field"], &renamed["labels"]["text"]], ["runways"; 2]);
    assert_eq!(set(&mut bench, "label_layer", json!({ "text": "" }))["labels"], Json::Null);
    assert_eq!(set(&mut bench, "size_by_field", json!({}))["sizing"], Json::Null);
}

#[test]
fn size_heat_and_labels_say_what_is_wrong() {
    for (tool, args, cause) in [
        ("size_by_field", json!({ "field": "state" }), "not a number"),
        ("heat_map", json!({ "weight": "state" }), "not a number"),
        ("label_layer", json!({}), "Give the \"text\""),
        ("label_layer", json!({ "text": "upper(names)" }), "upper(name)"),
    ] {
        assert!(refusal(tool, on_counties(args)).contains(cause), "{cause}");
    }
    for (tool, name) in [("size_by_field", "field"), ("heat_map", "weight"), ("label_layer", "text")] {
        let verdict = write(&mut project(), tool, on_counties(json!({ name: "unknown" }))).1;
        assert!(matches!(verdict, Verdict::Unsure(_)), "{tool}");
    }
}

#[test]
fn a_legends_wording_lasts_as_long_as_it_is_of_the_same_field() {
    let mut bench = project();
    let wording = |bench: &Bench| json!(bench.project.layers[0].style.legend);
    let (own, usual) = (json!({ "title": "Airports each", "percent": true }), json!({ "title": "", "percent": false }));
    let word = |bench: &mut Bench| {
        style(bench, json!({ "field": "airports" }));
        for args in [json!({ "title": " Airports\n each" }), json!({ "percent": true })] {
            assert_eq!(write(bench, "set_legend", on_counties(args)).1, Verdict::Done);
        }
    };
    assert_eq!(
        bench.call("set_legend", on_counties(json!({ "percent": true }))).unwrap_err().kind,
        "invalid_arguments"
    );
    word(&mut bench);
    style(&mut bench, json!({ "classes": 3, "ramp": "viridis" }));
    write(&mut bench, "rename_field", on_counties(json!({ "field": "airports", "name": "n" })));
    write(&mut bench, "rename_field", on_counties(json!({ "field": "n", "name": "airports" })));
    assert_eq!(wording(&bench), own);
    style(&mut bench, json!({ "color": "red" }));
    assert_eq!(wording(&bench), usual);
    word(&mut bench);
    write(&mut bench, "delete_fields", on_counties(json!({ "fields": ["airports"] })));
    assert_eq!(wording(&bench), usual);
}
