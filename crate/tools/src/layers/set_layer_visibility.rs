use crate::correcting::{self, with_suggestion};
use crate::{Job, Outcome, Report, Runs, Safety, Scope, Tool};
use alidade_message::{Message, Result, msg};
use alidade_project::{Edit, Project};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub struct SetLayerVisibility;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Args {
    layer: String,
    visible: bool,
}

impl Tool for SetLayerVisibility {
    const NAME: &str = "set_layer_visibility";
    const DESCRIPTION: &str = "Show or hide a layer on the map.";
    const SAFETY: Safety = Safety::Write;
    const RUNS: Runs = Runs::Instantly;
    const VISUAL: bool = true;
    type Args = Args;

    fn prepare(args: &mut Args, scope: &mut Scope) -> Result<Message> {
        with_suggestion(Self::NAME, args, |args| correcting::layer(scope, &mut args.layer))?;
        Ok(match args.visible {
            true => msg!("Show \"{layer}\"", layer = &args.layer),
            false => msg!("Hide \"{layer}\"", layer = &args.layer),
        })
    }

    fn run(args: Args, job: &mut Job) -> Result<Report> {
        let layer = job.layer(&args.layer)?;
        job.edit(Edit::SetVisible(layer.id.clone(), args.visible))?;
        let has_nothing = args.visible && layer.data.geometry.as_ref().is_none_or(|geometry| geometry.extent.is_none());
        Ok(Report { doubt: has_nothing.then(|| msg!("The layer has no geometry to draw.")), ..Report::default() })
    }

    fn delivered(args: &Args, outcome: &Outcome, project: &Project) -> bool {
        project
            .holder_of(&args.layer)
            .is_some_and(|layer| outcome.edits == [Edit::SetVisible(layer.id.clone(), args.visible)])
    }
}
