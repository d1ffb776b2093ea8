use crate::correcting::{self, with_suggestion};
use crate::{Job, Outcome, Report, Runs, Safety, Scope, Tool};
use alidade_message::{Message, Result, msg};
use alidade_project::{Edit, Project};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub struct MoveLayer;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Args {
    layer: String,
    /// 0 is the top. Any number past the last is the bottom.
    position: usize,
}

impl Tool for MoveLayer {
    const NAME: &str = "move_layer";
    const DESCRIPTION: &str = "Move a layer up or down in the drawing order.";
    const SAFETY: Safety = Safety::Write;
    const RUNS: Runs = Runs::Instantly;
    const VISUAL: bool = true;
    type Args = Args;

    fn prepare(args: &mut Args, scope: &mut Scope) -> Result<Message> {
        let layer = with_suggestion(Self::NAME, args, |args| correcting::layer(scope, &mut args.layer))?;
        let others = scope.project.layers.iter().rev().filter(|other| other.id != layer.id);
        Ok(match others.take(args.position).last() {
            None => msg!("Move \"{layer}\" to the top", layer = &args.layer),
            Some(above) => msg!("Move \"{layer}\" below \"{above}\"", layer = &args.layer, above = &above.name),
        })
    }

    fn run(args: Args, job: &mut Job) -> Result<Report> {
        job.edit(args.edit(&job.project)?)?;
        Ok(Report::default()
            .fact("top_first", job.project.layers.iter().rev().map(|layer| &*layer.name).collect::<Vec<_>>()))
    }

    fn delivered(args: &Args, outcome: &Outcome, project: &Project) -> bool {
        args.edit(project).is_ok_and(|edit| outcome.edits == [edit])
    }
}

impl Args {
    fn edit(&self, project: &Project) -> Result<Edit> {
        let id = project.find(&self.layer)?.id.clone();
        Ok(Edit::MoveLayer(id, (project.layers.len() - 1).saturating_sub(self.position)))
    }
}
