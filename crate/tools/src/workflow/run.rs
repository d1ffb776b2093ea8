//! A run: each node in turn, unless the last run has its result, and then the outputs.

use super::kind::Kind;
use super::walk::{self, Call, Results, Settled};
use super::{at_node, graph, library_of};
use crate::Job;
use alidade_message::{Error, Message, Result, bail, error, msg};
use alidade_project::workflow::{Graph, NodeResult, OutputLayer, WorkflowRun};
use alidade_project::{Edit, Layer, Project, Receipt, decode};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::rc::Rc;

/// The nodes to run, in order.
pub type Plan = Vec<(String, Settled)>;

pub fn failed_at(node: &str) -> impl Fn(Error) -> Error {
    move |error| error.reworded(|cause| at_node(node, cause))
}

/// All the nodes, or those that lead to `last`. It is refused for the first that lacks something.
pub fn plan(graph: &Graph, last: Option<&String>) -> Result<Plan> {
    if graph.nodes.is_empty() {
        bail!("empty_workflow", "The workflow \"{name}\" has no nodes yet.", name = &graph.name);
    }
    let mut order = graph::order(graph);
    if let Some(last) = last {
        graph::find_node(graph, last)?;
        let before = graph::upstream(graph, last);
        order.retain(|id| *id == last || before.contains(id));
    }
    let settle = |id: &String| Ok((id.clone(), walk::settle(graph, id).map_err(failed_at(id))?));
    let plan: Plan = order.into_iter().map(settle).collect::<Result<_>>()?;
    let mut names = Vec::new();
    for (id, name) in plan.iter().filter_map(|(id, node)| Some((id, output_name(node)?.to_lowercase()))) {
        if names.contains(&name) {
            return Err(failed_at(id)(same_name()));
        }
        names.push(name);
    }
    Ok(plan)
}

pub fn same_name() -> Error {
    error!("name_taken", "Another output writes a layer of the same name.")
}

pub fn output_name(node: &Settled) -> Option<&str> {
    node.params.get("name")?.as_str().map(str::trim).filter(|_| matches!(node.kind, Kind::Output))
}

/// The layer that the last run wrote under this name, and whether it has been edited since. One that the person has
/// renamed is theirs to keep.
pub fn earlier_output<'a>(name: &str, last: &WorkflowRun, project: &'a Project) -> Option<(&'a Rc<Layer>, bool)> {
    let output = last.outputs.get(name)?;
    let layer = project.layer(&output.id).filter(|layer| layer.name == output.name)?;
    Some((layer, layer.data.revision() != output.revision))
}

pub fn compute(plan: &Plan, last: &WorkflowRun, job: &mut Job) -> Result<Results> {
    let (mut results, progress) = (Results::new(), job.progress);
    let counts = |node: &Settled| !matches!(node.kind, Kind::Input | Kind::Parameter | Kind::Output);
    let (total, mut done) = (plan.iter().filter(|(_, node)| counts(node)).count() as f64, 0.0);
    for (id, node) in plan {
        let mut result = if let Some(name) = node.layer_name(&job.project, last) {
            walk::read(&*job.layer(&name).map_err(failed_at(id))?)
        } else {
            let call = node.call(id, &results).expect("what feeds a node comes before it");
            let progress = |fraction: f64| progress((done + if fraction.is_finite() { fraction } else { 0.0 }) / total);
            compute_node(id, &call, last, job, &progress).map_err(failed_at(id))?
        };
        done += f64::from(counts(node));
        result.is_reused =
            !matches!(node.kind, Kind::Export) && last.results.get(id).is_some_and(|old| old.key == result.key);
        results.insert(id.clone(), result);
    }
    Ok(results)
}

fn compute_node(
    id: &str,
    call: &Call,
    last: &WorkflowRun,
    job: &mut Job,
    progress: &dyn Fn(f64),
) -> Result<NodeResult> {
    let is_kept = !matches!(call.kind, Kind::Export);
    // A job starts over whenever it lacks a chunk, and must not compute all the nodes before again.
    let finished = job.finished.get(id).and_then(|result| decode::<NodeResult>(result).ok());
    let known = finished.or_else(|| last.results.get(id).cloned()).filter(|known| is_kept && known.key == call.key);
    if let Some(known) = known {
        return Ok(known);
    }
    let Some(prepared) = call.prepare(job.environment)? else {
        let rows_out = call.project.layers.first().map(|layer| layer.data.rows);
        return Ok(call.result(id, &call.project, Receipt { rows_out, ..Receipt::default() }));
    };
    progress(0.0);
    let (outcome, after) = job.run_apart(&prepared, call.project.clone(), progress)?;
    if job.is_waiting() {
        bail!("not_yet", "The job is waiting for {service}.", service = "data");
    }
    let mut receipt = outcome.report.receipt;
    receipt.warnings.extend(outcome.report.doubt);
    outcome.files.into_iter().for_each(|file| job.write_file(&file.name, &file.media_type, file.bytes));
    let result = call.result(id, &after, receipt);
    job.finished.insert(id.into(), json!(result));
    Ok(result)
}

/// Writes the outputs' layers, areas under lines under points, and returns what the next run is to know.
pub fn deliver(plan: &Plan, mut results: Results, last: &WorkflowRun, job: &mut Job) -> Result<WorkflowRun> {
    let mut run = WorkflowRun { outputs: last.outputs.clone(), ..WorkflowRun::default() };
    run.outputs.retain(|_, output| job.project.layer(&output.id).is_some());
    let mut outputs = Vec::new();
    for (id, node) in plan {
        if let Some(name) = node.layer_name(&job.project, last) {
            run.inputs.insert(node.params["layer"].as_str().unwrap_or_default().into(), job.layer(&name)?.id.clone());
        }
        let source = output_name(node).map(|name| (name, &results[&node.sources[0].1]));
        outputs.extend(source.and_then(|(name, source)| Some((id, name, source.layer.clone()?, source.is_styled))));
    }
    outputs.sort_by_key(|(_, _, layer, _)| (!layer.data.has_dimension(2), !layer.data.has_dimension(1)));
    for (id, name, source, is_styled) in outputs {
        let (target, warning) = target_of(name, last, &job.project);
        let layer = write(&target, &source, is_styled, job)?;
        run.outputs
            .insert(name.into(), OutputLayer { id: layer.id.clone(), name: target, revision: layer.data.revision() });
        results.get_mut(id).expect("every node has a result").receipt.warnings = Vec::from_iter(warning);
    }
    // The project holds the inputs itself, and is free to let go of them.
    for (id, _) in plan.iter().filter(|(_, node)| matches!(node.kind, Kind::Input)) {
        results.get_mut(id).expect("every node has a result").layer = None;
    }
    run.lists = results.values().flat_map(|result| &result.layer).flat_map(|layer| layer.data.lists()).collect();
    run.lists.sort();
    run.lists.dedup();
    Ok(WorkflowRun { results, ..run })
}

/// A run overwrites no layer but its own.
fn target_of(name: &str, last: &WorkflowRun, project: &Project) -> (String, Option<Message>) {
    match earlier_output(name, last, project) {
        Some((layer, is_edited)) => {
            let warning =
                msg!("\"{name}\" was edited after the last run, and this run replaced it.", name = &layer.name);
            (layer.name.clone(), is_edited.then_some(warning))
        }
        None => {
            let given = project.free_name(name);
            let warning = msg!(
                "This workflow did not make the layer \"{name}\", so its result is \"{given}\".",
                name = name,
                given = &given
            );
            (given, project.holder_of(name).map(|_| warning))
        }
    }
}

pub fn write(name: &str, source: &Layer, is_styled: bool, job: &mut Job) -> Result<Rc<Layer>> {
    let layer = job.write_stored(name, source.data.clone(), source.credits.clone())?;
    if layer.credits != source.credits {
        job.edit(Edit::SetCredits(layer.id.clone(), source.credits.clone()))?;
    }
    if is_styled {
        let mut style = source.style.clone();
        if style.legend_field() == layer.style.legend_field() {
            style.legend = layer.style.legend.clone();
        }
        job.edit(Edit::SetStyle(layer.id.clone(), Box::new(style)))?;
    }
    Ok(layer)
}

/// Points input nodes at other layers, and gives parameters other values.
pub fn override_inputs(graph: &mut Graph, inputs: &BTreeMap<String, Value>) -> Result<()> {
    for (id, value) in inputs {
        let param = match Kind::named(&graph::find_node(graph, id)?.kind)? {
            Kind::Input => "layer",
            Kind::Parameter => "value",
            _ => bail!("invalid_arguments", "\"{id}\" is neither an input nor a parameter.", id = id),
        };
        graph.nodes.get_mut(id).expect("it was just found").params.insert(param.into(), value.clone());
    }
    Ok(())
}

/// For a repair. The next run then computes them again.
pub fn forget_damaged_results(job: &mut Job) -> Result<()> {
    for (id, run) in library_of(&job.project)?.runs {
        let mut layers = run.results.values().flat_map(|result| &result.layer);
        if layers.any(|layer| job.chunks.first_lost(&layer.data).is_some()) {
            let run = WorkflowRun { outputs: run.outputs, inputs: run.inputs, ..WorkflowRun::default() };
            job.edit(Edit::SetWorkflows(vec!["runs".into(), id], json!(run)))?;
        }
    }
    Ok(())
}
