use crate::correcting::{self, with_suggestion};
use crate::{Job, Outcome, Report, Runs, Safety, Scope, Tool};
use alidade_message::{Message, Result, count, msg};
use alidade_project::{Edit, Project};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub struct RemoveLayer;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Args {
    layer: String,
}

impl Tool for RemoveLayer {
    const NAME: &str = "remove_layer";
    const DESCRIPTION: &str = "Remove a layer and its data from the project.";
    const SAFETY: Safety = Safety::Destructive;
    const RUNS: Runs = Runs::Instantly;
    type Args = Args;

    fn prepare(args: &mut Args, scope: &mut Scope) -> Result<Message> {
        let layer = with_suggestion(Self::NAME, args, |args| correcting::layer(scope, &mut args.layer))?;
        Ok(msg!(
            "Remove the layer \"{layer}\", with its {rows}",
            layer = &args.layer,
            rows = count(layer.data.rows, "row", "rows")
        ))
    }

    fn run(args: Args, job: &mut Job) -> Result<Report> {
        job.edit(Edit::RemoveLayer(job.layer(&args.layer)?.id.clone()))?;
        Ok(Report::default())
    }

    fn delivered(args: &Args, outcome: &Outcome, project: &Project) -> bool {
        matches!(outcome.edits[..], [Edit::RemoveLayer(_)]) && project.holder_of(&args.layer).is_none()
    }
}
