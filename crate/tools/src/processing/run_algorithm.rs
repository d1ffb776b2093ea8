use super::{checked, compute, correct::corrected};
use crate::{Job, Outcome, Report, Safety, Scope, Tool, suggest};
use alidade_gis::algorithms::Definition;
use alidade_message::{Message, Result, msg};
use alidade_project::Project;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

pub struct RunAlgorithm;

#[derive(Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Args {
    pub algorithm: String,
    /// As the algorithm's signature gives them.
    #[schemars(with = "Map<String, Value>")]
    pub params: Value,
    /// The name of the new layer.
    pub output: Option<String>,
    /// Overwrite the layer named `output`, or without one the input layer.
    pub replace: Option<bool>,
}

impl Tool for RunAlgorithm {
    const NAME: &str = "run_algorithm";
    const DESCRIPTION: &str = "Run an algorithm on layers and write its result as a layer.";
    const SAFETY: Safety = Safety::Write;
    type Args = Args;

    fn prepare(args: &mut Args, scope: &mut Scope) -> Result<Message> {
        let sent = args.clone();
        check(args, scope).map_err(|error| {
            if error.kind == "needs_engine" {
                return error;
            }
            let mut guess = corrected(sent.clone(), scope.project);
            let mut trial = Scope::new(scope.project, scope.actor, scope.environment);
            let is_worth_trying = scope.awaits.is_none() && guess != sent;
            match is_worth_trying && check(&mut guess, &mut trial).is_ok() {
                true => suggest(error, Self::NAME, &guess),
                false => error,
            }
        })
    }

    fn run(args: Args, job: &mut Job) -> Result<Report> {
        let computed = compute(job, &args.algorithm, args.params)?;
        let name = args.output.unwrap_or(args.algorithm);
        let layer = job.write_layer(&name, &computed.output.table, computed.credits)?;
        let report = Report::from(computed.output.receipt).fact("layer", &*layer.name);
        Ok(match computed.output.new_fields {
            fields if fields.is_empty() => report,
            fields => report.fact("new_fields", fields),
        })
    }

    fn promises(args: &Args) -> Vec<String> {
        args.output.iter().cloned().collect()
    }

    fn delivered(args: &Args, outcome: &Outcome, project: &Project) -> bool {
        let written = args.output.as_ref().and_then(|name| outcome.wrote(name, project));
        written.is_some_and(|data| Some(data.rows) == outcome.report.receipt.rows_out)
    }
}

fn check(args: &mut Args, scope: &mut Scope) -> Result<Message> {
    let algorithm = checked(&args.algorithm, &mut args.params)?;
    algorithm.name.clone_into(&mut args.algorithm);
    let replace = args.replace == Some(true);
    let first = algorithm.inputs.first().and_then(|input| Definition::names_in(&mut args.params, input.param).next());
    let first = first.map_or("", |name| scope.project.find(name).map_or(name, |layer| &layer.name)).to_owned();
    let output = args.output.get_or_insert_with(|| {
        let usual = format!("{first} {}", algorithm.name.replace('_', " "));
        if replace { first.clone() } else { scope.project.free_name(usual.trim()) }
    });
    scope.output(output, replace)?;
    let (_, action) = algorithm.prepare(&mut args.params, &mut |name| scope.layer(name))?;
    Ok(match scope.project.holder_of(output) {
        Some(layer) if *layer.name == first => {
            msg!("{action}, changing \"{output}\" itself", action = action, output = &*output)
        }
        Some(_) => msg!("{action}, replacing \"{output}\"", action = action, output = &*output),
        None => msg!("{action}, to make \"{output}\"", action = action, output = &*output),
    })
}
