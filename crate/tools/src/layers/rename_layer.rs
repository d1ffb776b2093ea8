use crate::correcting::{self, with_suggestion};
use crate::{Job, Outcome, Report, Runs, Safety, Scope, Tool};
use alidade_message::{Message, Result, bail, msg};
use alidade_project::{Edit, Project};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub struct RenameLayer;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Args {
    layer: String,
    /// The new name.
    name: String,
}

impl Tool for RenameLayer {
    const NAME: &str = "rename_layer";
    const DESCRIPTION: &str = "Give a layer a new name.";
    const SAFETY: Safety = Safety::Write;
    const RUNS: Runs = Runs::Instantly;
    type Args = Args;

    fn prepare(args: &mut Args, scope: &mut Scope) -> Result<Message> {
        with_suggestion(Self::NAME, args, |args| {
            let layer = correcting::layer(scope, &mut args.layer)?;
            super::tidy_name(&mut args.name)?;
            match scope.project.holder_of(&args.name) {
                Some(holder) if holder.id == layer.id => Ok(()),
                Some(holder) => {
                    args.name = scope.project.free_name(&args.name);
                    bail!("name_taken", "There is a layer named \"{name}\" already.", name = &holder.name)
                }
                // A waiting step may have claimed it.
                None => scope.output(&mut args.name, false),
            }
        })?;
        Ok(msg!("Rename \"{layer}\" to \"{name}\"", layer = &args.layer, name = &args.name))
    }

    fn run(args: Args, job: &mut Job) -> Result<Report> {
        job.edit(Edit::RenameLayer(job.layer(&args.layer)?.id.clone(), args.name))?;
        Ok(Report::default())
    }

    fn delivered(args: &Args, outcome: &Outcome, project: &Project) -> bool {
        project.holder_of(&args.name).is_some_and(|layer| {
            outcome.edits == [Edit::RenameLayer(layer.id.clone(), args.name.clone())]
                && project.holder_of(&args.layer).is_none_or(|old| old.id == layer.id)
        })
    }
}
