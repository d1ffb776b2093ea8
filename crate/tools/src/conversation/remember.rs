use crate::{Directive, Job, Report, Runs, Safety, Scope, Tool};
use alidade_message::{Message, Result, bail, msg, private};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Every note rides in every conversation.
const LONGEST_NOTE: usize = 300;

pub struct Remember;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Args {
    /// One sentence.
    note: String,
}

impl Tool for Remember {
    const NAME: &str = "remember";
    const DESCRIPTION: &str =
        "Keep a note for later conversations about this project: a preference or a fact that the person told you.";
    const SAFETY: Safety = Safety::Read;
    const RUNS: Runs = Runs::Instantly;
    const ESSENTIAL: bool = false;
    type Args = Args;

    fn prepare(args: &mut Args, _: &mut Scope) -> Result<Message> {
        args.note = args.note.trim().to_owned();
        if !(1..=LONGEST_NOTE).contains(&args.note.chars().count()) {
            bail!("invalid_arguments", "A note has 1 to {most} characters.", most = LONGEST_NOTE);
        }
        Ok(msg!("Remember: {note}", note = private(&args.note)))
    }

    fn run(args: Args, _: &mut Job) -> Result<Report> {
        Ok(Directive::Remember(args.note).into())
    }
}
