use super::{calls::Calls, ending::Ending};
use crate::{Job, Outcome, Report, Runs, Safety, Scope, Tool};
use alidade_message::{Message, Result, bail, error, list, msg, require_engine};
use alidade_project::{Project, Select};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

const LONGEST_CODE: usize = 100_000;
const LONGEST_INTENT: usize = 300;

pub struct RunScript;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Args {
    /// JavaScript.
    pub code: String,
    /// One plain sentence for the person: what the script does.
    intent: String,
    /// The layers that it will write. An existing layer can be overwritten only if it is named here.
    pub outputs: Option<Vec<String>>,
}

impl Tool for RunScript {
    const NAME: &str = "run_script";
    const DESCRIPTION: &str = "Run JavaScript on the layers, in a sandbox, on Apply. Only for what no other tool does.";
    const SAFETY: Safety = Safety::Destructive;
    const RUNS: Runs = Runs::OnApply { rehearsed: true };
    type Args = Args;

    fn prepare(args: &mut Args, scope: &mut Scope) -> Result<Message> {
        args.intent = args.intent.split_whitespace().collect::<Vec<_>>().join(" ");
        if !(1..=LONGEST_INTENT).contains(&args.intent.chars().count()) {
            bail!(
                "invalid_arguments",
                "Give an \"intent\": one sentence of at most {most} characters on what the script does.",
                most = LONGEST_INTENT
            );
        }
        if args.code.trim().is_empty() || args.code.chars().count() > LONGEST_CODE {
            bail!("invalid_arguments", "A script has 1 to {most} characters.", most = LONGEST_CODE);
        }
        let mut overwritten = Vec::new();
        for name in args.outputs.iter_mut().flatten() {
            let claim = scope.output(name, true);
            // A script has no preview, so it loses nothing by waiting for an earlier step's layer.
            let is_promised = scope.awaits.take().is_some();
            if !is_promised {
                claim?;
            }
            if is_promised || scope.project.holder_of(name).is_some() {
                overwritten.push(format!("\"{name}\""));
            }
        }
        // A summary has no full stop, since sentences quote it.
        let intent = args.intent.trim_end_matches('.');
        Ok(match overwritten.is_empty() {
            true => msg!("Run a script: {intent}", intent = intent),
            false => {
                msg!("Run a script that overwrites {layers}: {intent}", layers = list(overwritten), intent = intent)
            }
        })
    }

    fn run(args: Args, job: &mut Job) -> Result<Report> {
        require_engine!();
        let sandboxes = job.times_answered("quickjs");
        let sandbox = job.ask("quickjs", sandboxes.saturating_sub(1).into());
        preload(job, &args.code, sandboxes > 1)?;
        sandbox?;
        let interpreter = job.interpreter.ok_or_else(no_interpreter)?;
        let mut calls = Calls::new(job, &args);
        let ending = interpreter.run(&args.code, false, &mut |name, args, text| calls.answer(name, args, text));
        let (report, fault) = calls.finish();
        if job.is_waiting() {
            // A sandbox runs one script once.
            job.ask("quickjs", sandboxes.into())?;
        }
        fault.map_or(Ok(()), Err)?;
        let report = Ending::parse(&ending, &args.code).report(report)?;
        match Self::promises(&args).iter().find(|name| !job.has_written(name)) {
            Some(name) => bail!(
                "script_failed",
                "The script did not write \"{name}\", which is among its outputs. Nothing was changed.",
                name = name
            ),
            None => Ok(report),
        }
    }

    fn rehearse(args: Args, job: &mut Job) -> Result<Report> {
        require_engine!();
        job.ask("quickjs", 0.into())?;
        let ending = job.interpreter.ok_or_else(no_interpreter)?.run(&args.code, true, &mut |_, _, _| None);
        Ending::parse(&ending, &args.code).report(Report::default())
    }

    fn promises(args: &Args) -> Vec<String> {
        args.outputs.clone().unwrap_or_default()
    }

    fn delivered(args: &Args, outcome: &Outcome, project: &Project) -> bool {
        let reported = |key| outcome.report.facts.get(key).and_then(Value::as_array);
        let (Some(layers), Some(files)) = (reported("layers"), reported("files")) else { return false };
        let is_there = |layer: &Value| {
            let written = layer["name"].as_str().and_then(|name| outcome.wrote(name, project));
            written.is_some_and(|data| layer["features"] == data.rows)
        };
        args.outputs.iter().flatten().all(|name| outcome.wrote(name, project).is_some())
            && layers.iter().all(is_there)
            && files.iter().all(|name| outcome.files.iter().any(|file| *name == file.name))
    }
}

fn no_interpreter() -> alidade_message::Error {
    error!("unsupported", "This worker cannot run scripts.")
}

/// Asks for what the script seems to need, since it is started over when it lacks something. If that has happened
/// once, this asks for `everything`, so no script runs more than twice.
fn preload(job: &mut Job, code: &str, everything: bool) -> Result<()> {
    let code = code.to_lowercase();
    let mentions = |word: &str| everything || code.contains(&word.to_lowercase());
    if mentions("crs") {
        // A failure matters only to a script that does need the table.
        drop(job.ask("epsg", Value::Null));
    }
    let layers = job.project.layers.iter().filter(|layer| mentions(&layer.name) || mentions(&layer.id.0));
    job.chunks.require(&layers.map(|layer| (&layer.data, Select::ALL)).collect::<Vec<_>>())?;
    match job.is_waiting() {
        true => bail!("not_yet", "The job is waiting for {service}.", service = "quickjs"),
        false => Ok(()),
    }
}
