use crate::bench::Bench;
use alidade_project::{Actor, Column, Crs, Edit, FieldType, Layer, LayerId, Select, Shapes, Style, Table, Value};
use alidade_tools::{Prepared, Safety, Scope, Verdict, find_tool, skill_of};
use serde_json::{Value as Json, json};

fn add(bench: &mut Bench, name: &str, table: &Table) {
    let data = bench.workbench.chunks.store(table, None);
    let (id, credits) = (LayerId(format!("id-{name}")), vec![format!("Survey of {name}"), "Open data".into()]);
    let layer =
        Layer { id, name: name.into(), data, style: Style::for_new_layer(0), visible: true, group: None, credits };
    bench.project = bench.project.with(&[Edit::AddLayer(layer.into())]).unwrap();
}

/// Three wells, two of them in the one district.
fn bench() -> Bench {
    let (mut bench, mut points, mut square) = (Bench::default(), Shapes::default(), Shapes::default());
    [(0.2, 0.2), (0.7, 0.7), (5.0, 5.0)].into_iter().for_each(|at| points.push_point(at.into()));
    let mut wells = Table::with_shapes(points, Crs::wgs84());
    wells.add_field("owner", Column::from_values(FieldType::Text, ["town", "farm", "town"].map(Value::Text)));
    wells.add_field("depth", Column::from_values(FieldType::Int32, [10, 20, 47_113].map(Value::Int)));
    add(&mut bench, "wells", &wells);
    let polygon = square.open(alidade_project::GeometryKind::Polygon);
    let ring = [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0), (0.0, 0.0)].map(Into::into);
    square.push_vertices(alidade_project::GeometryKind::LineString, &ring);
    square.close(polygon);
    add(&mut bench, "districts", &Table::with_shapes(square, Crs::wgs84()));
    bench
}

fn prepare(bench: &Bench, args: Json) -> alidade_message::Result<Prepared> {
    find_tool("run_algorithm").unwrap().prepare(args, Scope::new(&bench.project, Actor::Agent, &bench.environment))
}

fn load(bench: &mut Bench, name: &str) -> Table {
    bench.workbench.chunks.load(&bench.project.find(name).unwrap().data, Select::ALL).unwrap()
}

#[test]
fn a_result_is_named_credited_and_verified() {
    let mut bench = bench();
    let params = json!({ "layer": "id-districts", "points": "WELLS", "field": "wells" });
    let prepared = prepare(&bench, json!({ "algorithm": "count_points", "params": params })).unwrap();
    assert_eq!(prepared.args["params"], json!({ "layer": "districts", "points": "wells", "field": "wells" }));
    assert_eq!(prepared.promises, ["districts count points"]);
    let outcome = bench.call("run_algorithm", prepared.args.clone()).unwrap();
    let told = outcome.report.to_json(false, 0);
    assert_eq!((&told["layer"], &told["new_fields"]), (&json!("districts count points"), &json!(["wells"])));
    assert_eq!(load(&mut bench, "districts count points").column("wells").unwrap().get(0), Value::Int(2));
    assert_eq!(bench.project.layers[2].credits, ["Survey of districts", "Open data", "Survey of wells"]);
    assert_eq!(find_tool("run_algorithm").unwrap().confirm(&prepared.args, &outcome, &bench.project), Verdict::Done);
}

#[test]
fn a_filter_keeps_ids_and_an_empty_result_is_a_warning_that_later_steps_survive() {
    let mut bench = bench();
    let filter = |condition, output| json!({ "algorithm": "filter", "params": { "layer": "wells", "where": condition }, "output": output });
    assert!(!prepare(&bench, filter("owner = 'town'", "some")).unwrap().summary.render(false).contains("town"));
    bench.call("run_algorithm", filter("owner = 'town'", "some")).unwrap();
    assert_eq!(load(&mut bench, "some"), load(&mut bench, "wells").take(&[0, 2]));
    let report = bench.call("run_algorithm", filter("depth < 0", "none")).unwrap().report;
    assert_eq!((report.receipt.warnings[0].to_string(), report.doubt), ("The result has no rows.".into(), None));
    for (algorithm, params) in [
        ("buffer", json!({ "layer": "none", "distance_m": 5, "dissolve": true })),
        ("dissolve", json!({ "layer": "none" })),
        ("count_points", json!({ "layer": "none", "points": "none" })),
    ] {
        let outcome = bench.call("run_algorithm", json!({ "algorithm": algorithm, "params": params })).unwrap();
        assert_eq!(outcome.report.receipt.rows_out, Some(0));
    }
}

#[test]
fn totals_are_kept_from_the_model_when_values_are_off() {
    let args =
        json!({ "algorithm": "dissolve", "params": { "layer": "wells", "by": "OWNER", "aggregates": ["sum(depth)"] } });
    let report = bench().call("run_algorithm", args).unwrap().report;
    let told = |values| Json::from(report.to_json(values, 0)).to_string();
    assert!(told(true).contains("47143") && !told(false).contains("47143"));
}

#[test]
fn replacing_a_layer_is_destructive_and_keeps_its_id() {
    let mut bench = bench();
    let args = json!({ "algorithm": "buffer", "params": { "layer": "wells", "distance_m": 50_000 }, "replace": true });
    let prepared = prepare(&bench, args.clone()).unwrap();
    assert_eq!(prepared.safety, Safety::Destructive);
    assert_eq!(prepared.summary.to_string(), r#"Buffer "wells" by 50 km, changing "wells" itself"#);
    let mut over_another = args.clone();
    over_another["output"] = json!("districts");
    let summary = prepare(&bench, over_another).unwrap().summary.to_string();
    assert_eq!(summary, r#"Buffer "wells" by 50 km, replacing "districts""#);
    bench.call("run_algorithm", args).unwrap();
    assert!(bench.project.layer(&LayerId("id-wells".into())).unwrap().data.has_dimension(2));
}

#[test]
fn a_step_on_a_promised_layer_waits_and_promises_its_own() {
    let (bench, promised) = (bench(), ["roads".to_owned()]);
    let scope = Scope::new(&bench.project, Actor::Agent, &bench.environment).in_draft(&bench.project, &promised);
    let args = json!({ "algorithm": "buffer", "params": { "layer": "roads", "distance_m": 5 }, "output": "verges" });
    let prepared = find_tool("run_algorithm").unwrap().prepare(args, scope).unwrap();
    assert_eq!((prepared.awaits.as_deref(), &prepared.promises[..]), (Some("roads"), &["verges".to_owned()][..]));
}

#[test]
fn an_error_ends_with_a_call_that_passes() {
    let counted = json!({ "layer": "districts", "points": "wells", "field": "count" });
    let buffered = json!({ "layer": "wells", "distance_m": 2000.0 });
    for (algorithm, params, output, meant) in [
        ("count_points_in_polygon", counted.clone(), "out", &counted),
        ("count_points", json!({ "layer": "wells", "points": "districts" }), "out", &counted),
        ("count_points", json!({ "polygons": "districts", "points": "boreholes" }), "out", &counted),
        ("buffer", json!({ "layer": "well", "distance": 2000 }), "out", &buffered),
        ("buffer", json!({ "layer_name": "wells", "distance_km": 2 }), "out", &buffered),
        (
            "filter",
            json!({ "layer": "wells", "where": "dept > 15" }),
            "out",
            &json!({ "layer": "wells", "where": "depth > 15" }),
        ),
        ("buffer", buffered.clone(), "wells", &buffered),
        ("dissolve", json!({ "layer": "wells", "by": ["ownr"] }), "out", &json!({ "layer": "wells", "by": ["owner"] })),
    ] {
        let mut bench = bench();
        let error = prepare(&bench, json!({ "algorithm": algorithm, "params": params, "output": output })).unwrap_err();
        let error = error.to_string();
        let call: Json = serde_json::from_str(error.split_once("call: run_algorithm ").expect(&error).1).unwrap();
        assert_eq!(&call["params"], meant);
        assert!(prepare(&bench, call.clone()).is_ok() && bench.call("run_algorithm", call).is_ok());
    }
}

#[test]
fn no_call_is_suggested_on_a_wild_guess() {
    for (algorithm, params, cause) in [
        ("buffer", json!({ "layer": "wells", "distance_miles": 2 }), "distance_m"),
        ("buffer", json!({ "layer": "wells", "distance_m": 0 }), "is in metres"),
        ("buffer", json!({ "layer": "wells", "distance_m": -5 }), "shrinks polygons"),
        ("dissolve", json!({ "layer": "wells", "aggregates": ["owner"] }), "does not sum up a group"),
        ("dissolve", json!({ "layer": "wells", "by": ["state"] }), "Its fields are: owner, depth"),
        ("filter", json!({ "layer": "wells", "where": "state = 'AK'" }), "owner, depth"),
        ("teleport", json!({}), "The algorithms are: filter"),
    ] {
        let error = prepare(&bench(), json!({ "algorithm": algorithm, "params": params })).unwrap_err().to_string();
        assert!(error.contains(cause) && !error.contains("call:"), "{error}");
    }
}

#[test]
fn the_skill_shows_every_signature() {
    let rules = skill_of("run_algorithm").unwrap().rules(false);
    assert!(rules.contains("- filter {layer, where}: "), "{rules}");
    let brief = skill_of("run_algorithm").unwrap().rules(true);
    for algorithm in alidade_gis::algorithms::ALGORITHMS {
        assert!(rules.contains(&format!("- {} {{", algorithm.name)) && brief.contains(algorithm.name));
    }
}
