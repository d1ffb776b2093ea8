//! Rules that hold for every tool and algorithm. A new one joins by itself: its calls are made from its schema, and
//! the tests fail if none of them works.

use crate::host::{Host, PLANTED, send, settings};
use crate::workflows;
use alidade_agent::protocol::{Command, Item, Settings, Status};
use alidade_gis::algorithms::ALGORITHMS;
use alidade_project::{Actor, Edit, Hash, LayerData, Project};
use alidade_tools::{
    Definition, Environment, JobRequest, Outcome, Prepared, Report, Safety, Scope, Verdict, all_tools, find_tool,
    flat_schema,
};
use serde_json::{Value, json};
use std::{collections::BTreeSet, rc::Rc};

/// These need a host with a network or an interpreter, so here they only fail. `tests/node` runs scripts with values off.
const NEED_A_HOST: [&str; 3] = ["search_web", "fetch_page", "run_script"];

/// What might go in an argument of this name, with a wrong value among the right ones.
fn guesses(name: &str, schema: &Value) -> Vec<Value> {
    if let Some(options) = schema["enum"].as_array() {
        return options.clone();
    }
    let texts: &[&str] = match (schema["type"].as_str().unwrap_or("object"), name) {
        ("boolean", _) => return vec![true.into(), false.into()],
        // A point or a cell every metre would be millions.
        ("number", "distance_m" | "cell_m") => return vec![50_000.into()],
        ("number", "radius" | "largest" | "text_size") => return vec![12.into()],
        ("number" | "integer", _) => return vec![1.into(), 2.into()],
        ("array", "at" | "from" | "to" | "centre") => return vec![json!([11, 51])],
        ("array", _) => return guesses(name, &schema["items"]).into_iter().map(|item| json!([item])).collect(),
        // Every type and format for every field would be thousands of calls.
        ("object", "fields") => return calls_for(schema).into_iter().step_by(3).collect(),
        ("object", "values") => return vec![json!({ "name": "x" }), json!({ "depth": "x" }), json!({ "depth": 1 })],
        ("object", _) => return calls_for(schema),
        (_, "layer" | "layers" | "points" | "overlay" | "target" | "source" | "old") => &["wells", "zones"],
        (_, "where" | "having") => &["depth > 100000", "people > 100000", "name > 5", "CAST(name AS INTEGER) IS NULL"],
        (_, "select") => &["name", "max(depth)", "ST_X(geometry)", "zone"],
        (_, "halo") => &["#123456"],
        (_, "expression") => &["name", "depth + 1"],
        (_, "aggregates") => &["sum(depth)", "max(zone)"],
        (_, "sql") => &[
            "SELECT * FROM wells",
            "SELECT max(depth), ST_AsText(ST_Union(geometry)) FROM wells",
            "SELECT name REGEXP '(' || name FROM wells",
            "SELECT * FROM project_layers",
        ],
        (_, "file_name") => &["out.csv", "out.geojson", "out.pdf"],
        (_, "color" | "colors" | "outline") => &["#123456"],
        (_, "name") => &["style", "fresh"],
        (_, "algorithm") => &["buffer", "bufer"],
        (_, "wkt") => &["POINT(11 51)", "LINESTRING(11 50, 11 52)", "POINT(11 510)"],
        (_, "crs") => &["EPSG:3857"],
        (_, "x" | "y" | "z") => return vec![name.into(), "depth".into()],
        (_, "url") => &["https://example.org/", "https://example.org/{z}/{x}/{y}.png"],
        _ => &["name", "depth", "zone", "people"],
    };
    texts.iter().map(|&text| text.into()).collect()
}

/// Each mix of the required arguments, alone and with each one of the optional ones.
fn calls_for(schema: &Value) -> Vec<Value> {
    let is_required = |name: &str| schema["required"].as_array().is_some_and(|names| names.contains(&name.into()));
    let with = |calls: &[Value], (name, inner): (&String, &Value)| -> Vec<Value> {
        let set = |call: &Value, guess: Value| {
            let mut call = call.clone();
            call[name] = guess;
            call
        };
        calls.iter().flat_map(|call| guesses(name, inner).into_iter().map(|guess| set(call, guess))).collect()
    };
    let arguments = || schema["properties"].as_object().into_iter().flatten();
    let bare = arguments()
        .filter(|(name, _)| is_required(name))
        .fold(vec![json!({})], |calls, argument| with(&calls, argument));
    let fuller = arguments().filter(|(name, _)| !is_required(name)).flat_map(|argument| with(&bare, argument));
    fuller.chain(bare.clone()).collect()
}

/// These tools need some features and something to do to them, which is two optional arguments.
fn choose(tool: &str, call: &mut Value) {
    let chooses = ["move_features", "transform_features", "reshape_features", "merge_features"].contains(&tool);
    if chooses && ["where", "selected"].iter().all(|way| call[way].is_null()) {
        call["ids"] = json!([1, 2]);
    }
}

/// A name for each tool and algorithm, with the calls to try.
fn subjects() -> Vec<(&'static str, &'static Definition, Vec<Value>)> {
    let mut subjects = Vec::new();
    for tool in all_tools() {
        if let Some(calls) = workflows::calls_of(tool.name) {
            subjects.push((tool.name, tool, calls));
            continue;
        }
        if tool.name != "run_algorithm" {
            subjects.push((tool.name, tool, calls_for(&tool.schema())));
            subjects.last_mut().into_iter().flat_map(|(.., calls)| calls).for_each(|call| choose(tool.name, call));
            continue;
        }
        for algorithm in ALGORITHMS {
            let call = |mut params: Value| {
                match algorithm.name {
                    "geometry_from_wkt" => (params["layer"], params["field"]) = ("tracks".into(), "start".into()),
                    "points_from_xy" | "lines_to_polygons" | "merge_lines" => params["layer"] = "tracks".into(),
                    _ => {}
                }
                json!({ "algorithm": algorithm.name, "params": params })
            };
            subjects.push((
                algorithm.name,
                tool,
                calls_for(&flat_schema(algorithm.schema)).into_iter().map(call).collect(),
            ));
        }
    }
    // It reads the history, which the calls before it would push its steps out of.
    subjects.sort_by_key(|(name, ..)| *name != "make_workflow");
    subjects
}

/// Has the model make a call, the person agree to everything, and the model hear how it went.
fn try_call(host: &mut Host, tool: &Definition, args: &Value) -> bool {
    let mut run = host.run(send("Work", None), &[json!([tool.name, args])]);
    let worked = !host.items.iter().flatten().any(|item| matches!(item, Item::Call { error: Some(_), .. }));
    if let Some(approval) = run.approval {
        run = host.run(Command::Approve(approval.id), &[]);
    }
    if run.status == Status::AwaitingApply {
        host.run(Command::Apply { confirm: run.batch.iter().map(|step| step.id.clone()).collect(), only: None }, &[]);
    }
    host.run(send("And?", None), &[]);
    worked
}

/// Runs a call without the loop, which is far quicker. Gives what the model would be told with values off, and the
/// templates of it: calls with the same ones take the same way through the loop.
fn try_alone(host: &mut Host, tool: &Definition, args: &Value) -> (Value, String) {
    let project = host.state().project.clone();
    let environment = Environment { withholds_values: true, ..Environment::default() };
    let result = tool.prepare(args.clone(), Scope::new(&project, Actor::Agent, &environment)).and_then(|call| {
        let Prepared { tool, args, summary, .. } = call;
        let job = JobRequest {
            tool,
            args,
            project: project.clone(),
            step: 99,
            rehearsal: false,
            environment: environment.clone(),
        };
        Ok((summary, host.compute(&job)?.report))
    });
    let (told, written) = match result {
        Ok((summary, report)) => {
            (json!([summary.render(false), report.to_json(false, usize::MAX)]), json!([report.receipt, report.doubt]))
        }
        Err(error) => (error.message.render(false).into(), json!(error)),
    };
    let written = written.to_string();
    (told, written.split("\"template\":").skip(1).filter_map(|rest| rest.split("\"args\":").next()).collect())
}

fn planted_in(requests: &[Value]) -> Option<&'static str> {
    let sent = Value::from(requests).to_string();
    PLANTED.into_iter().find(|planted| sent.contains(planted))
}

/// A background, a group, a saved view and notes, for the tools that change them.
fn furnish(host: &mut Host) {
    for (tool, args) in [
        ("group_layers", json!({ "layers": ["zones"], "group": "name" })),
        ("save_view", json!({ "name": "style", "bbox": [10.4817, 50.6293, 11.4817, 51.6293] })),
        ("pin_note", json!({ "text": "name", "layer": "wells" })),
        ("pin_note", json!({ "text": "Zebulon", "longitude": 10.4817, "latitude": 50.6293 })),
    ] {
        host.ask(Command::Call { tool: tool.into(), args }, &mut || unreachable!()).unwrap();
    }
    let args = json!({ "url": "https://example.org/map.pmtiles" });
    host.ask(Command::Call { tool: "set_background".into(), args }, &mut || unreachable!()).unwrap();
}

fn host_with(send_values: bool) -> Host {
    let mut host = Host::with_every_kind_of_layer(Settings { send_values, ..settings() });
    host.command(Command::Look(Some([10.4817, 50.6293, 11.4817, 51.6293])));
    furnish(&mut host);
    let args = json!({ "layer": "wells", "where": "name = 'Zebulon 3'" });
    host.ask(Command::Call { tool: "delete_features".into(), args }, &mut || unreachable!()).unwrap();
    workflows::set_up(&mut host);
    host.command(Command::Select(vec![(host.state().project.layers[1].id.clone(), vec![1])]));
    host
}

#[test]
fn with_values_off_no_planted_value_reaches_the_model_through_any_tool() {
    let mut host = host_with(false);
    let start = host.state().project.clone();
    for (name, tool, calls) in subjects() {
        let (mut worked, mut ways) = (false, BTreeSet::new());
        for args in &calls {
            let (told, way) = try_alone(&mut host, tool, args);
            assert_eq!(planted_in(&[told]), None, "{name} {args}");
            if !ways.insert(way) {
                continue;
            }
            worked |= try_call(&mut host, tool, args);
            assert_eq!(planted_in(&host.requests), None, "{name} {args}");
            host.requests.clear();
            host.ask(Command::Rewind(0), &mut || unreachable!()).unwrap();
            assert_eq!(host.state().project, start);
        }
        // The others need a batch, or a picture that is withheld.
        let is_excused = NEED_A_HOST.contains(&name)
            || ["withdraw_step", "request_apply", "render_map", "preview_page"].contains(&name);
        assert!(worked || is_excused, "no call to {name} worked, so teach `guesses` its arguments");
    }
}

#[test]
fn with_values_on_the_same_search_finds_them() {
    let mut host = host_with(true);
    host.run(send("Work", None), &[json!(["sample_features", { "layer": "wells" }])]);
    assert_eq!(planted_in(&host.requests), Some("Zebulon"));
}

/// Ways for a step to end with less than it was asked for: what it reports, and what the project then holds.
fn sabotaged(outcome: &Outcome, before: &Project, after: &Project) -> Vec<(Outcome, Project)> {
    let nothing = Outcome { report: outcome.report.clone(), ..Outcome::default() };
    let mut cases = vec![(nothing, before.clone())];
    if !outcome.edits.is_empty() {
        cases.push((outcome.clone(), before.clone()));
    }
    let damages: [fn(&mut LayerData); 3] =
        [|data| data.rows += 1, |data| data.ids = Hash::of(b"other"), |data| data.geometry = None];
    for id in outcome.edits.iter().filter(|edit| edit.data().is_some()).filter_map(Edit::layer) {
        cases.push((outcome.clone(), after.with(&[Edit::RemoveLayer(id.clone())]).unwrap()));
        for damage in damages {
            let mut project = after.clone();
            damage(&mut Rc::make_mut(project.layers.iter_mut().find(|layer| layer.id == *id).unwrap()).data);
            // A plain table has no geometry to lose.
            cases.extend((project != *after).then(|| (outcome.clone(), project)));
        }
    }
    if !outcome.files.is_empty() {
        let mut emptied = outcome.clone();
        emptied.files.iter_mut().for_each(|file| file.size = 0);
        cases.push((emptied, after.clone()));
    }
    cases
}

/// The project with the values of one field lost.
fn damaged(host: &mut Host) -> Rc<Project> {
    let (mut project, lost) = (host.state().project.clone(), Hash::of(b"lost"));
    host.bench.chunks.receive(lost, Vec::new()).unwrap_err();
    Rc::make_mut(&mut Rc::make_mut(&mut project).layers[1]).data.fields[0].chunks = lost;
    project
}

#[test]
fn no_writing_tool_answers_done_to_a_sabotaged_result() {
    let mut host = Host::with_every_kind_of_layer(settings());
    furnish(&mut host);
    let past_calls = workflows::set_up(&mut host);
    let environment = Environment { view: Some([10.0, 50.0, 12.0, 52.0]), past_calls, ..Environment::default() };
    for (name, tool, calls) in
        subjects().into_iter().filter(|(name, tool, _)| tool.safety != Safety::Read && !NEED_A_HOST.contains(name))
    {
        let before = if name == "repair_project" { damaged(&mut host) } else { host.state().project.clone() };
        let mut confirmed = 0;
        for args in calls {
            let Ok(call) = tool.prepare(args, Scope::new(&before, Actor::Agent, &environment)) else { continue };
            let (tool_name, args, project) = (call.tool, call.args.clone(), before.clone());
            let job = JobRequest {
                tool: tool_name,
                args,
                project,
                step: 99,
                rehearsal: false,
                environment: environment.clone(),
            };
            let Ok(outcome) = host.compute(&job) else { continue };
            let after = before.with(&outcome.edits).unwrap();
            // A call that asks for what is so already cannot be cheated of it.
            if after == *before && outcome.files.is_empty() {
                continue;
            }
            confirmed += usize::from(tool.confirm(&call.args, &outcome, &after) == Verdict::Done);
            for (outcome, project) in sabotaged(&outcome, &before, &after) {
                assert_ne!(tool.confirm(&call.args, &outcome, &project), Verdict::Done, "{name} {}", call.args);
            }
        }
        assert!(confirmed > 0, "no honest call to {name} was confirmed, so teach `guesses` its arguments");
    }
}

#[test]
fn nor_does_a_script() {
    let mut host = Host::with_layers(settings());
    let project = host.state().project.clone();
    // What a script leaves that has run this one algorithm.
    let args =
        json!({ "algorithm": "filter", "params": { "layer": "wells", "where": "depth > 100000" }, "output": "deep" });
    let (tool, environment) = ("run_algorithm".into(), Environment::default());
    let job = JobRequest { tool, args, project: project.clone(), step: 99, rehearsal: false, environment };
    let mut outcome = *host.compute(&job).unwrap();
    outcome.report =
        Report::default().fact("layers", json!([{ "name": "deep", "features": 2 }])).fact("files", json!([]));
    let (script, after) = (find_tool("run_script").unwrap(), project.with(&outcome.edits).unwrap());
    let args = json!({ "code": "", "intent": "Filter the wells." });
    assert_eq!(script.confirm(&args, &outcome, &after), Verdict::Done);
    for (outcome, project) in sabotaged(&outcome, &project, &after) {
        assert_ne!(script.confirm(&args, &outcome, &project), Verdict::Done);
    }
}
