use crate::{ChecklistItem, Directive, Job, Report, Runs, Safety, Scope, Tool};
use alidade_message::{Message, Result, msg};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub struct UpdateChecklist;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Args {
    /// The whole list.
    #[schemars(length(max = 20))]
    items: Vec<ChecklistItem>,
}

impl Tool for UpdateChecklist {
    const NAME: &str = "update_checklist";
    const DESCRIPTION: &str =
        "Show the person a checklist for a long job. Send it along with other calls, never alone.";
    const SAFETY: Safety = Safety::Read;
    const RUNS: Runs = Runs::Instantly;
    const ESSENTIAL: bool = false;
    type Args = Args;

    fn prepare(_: &mut Args, _: &mut Scope) -> Result<Message> {
        Ok(msg!("Update the checklist"))
    }

    fn run(args: Args, _: &mut Job) -> Result<Report> {
        Ok(Directive::Checklist(args.items).into())
    }
}
