use crate::{Job, Outcome, Report, Runs, Safety, Scope, Tool};
use alidade_message::{Message, Result, msg};
use alidade_project::{Edit, Project};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub struct RenameProject;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Args {
    title: String,
}

impl Tool for RenameProject {
    const NAME: &str = "rename_project";
    const DESCRIPTION: &str = "Give the project a new title.";
    const SAFETY: Safety = Safety::Write;
    const RUNS: Runs = Runs::Instantly;
    type Args = Args;

    fn prepare(args: &mut Args, _: &mut Scope) -> Result<Message> {
        super::tidy_name(&mut args.title)?;
        Ok(msg!("Rename the project to \"{title}\"", title = &args.title))
    }

    fn run(args: Args, job: &mut Job) -> Result<Report> {
        job.edit(Edit::SetTitle(args.title))?;
        Ok(Report::default())
    }

    fn delivered(args: &Args, outcome: &Outcome, _: &Project) -> bool {
        outcome.edits == [Edit::SetTitle(args.title.clone())]
    }
}
