use crate::{Directive, Job, Question, Report, Runs, Safety, Scope, Tool};
use alidade_message::{Message, Result, bail, msg};

pub struct AskPerson;

impl Tool for AskPerson {
    const NAME: &str = "ask_person";
    const DESCRIPTION: &str =
        "Ask one question and wait for the answer. Only for a choice that changes the result and has no sound default.";
    const SAFETY: Safety = Safety::Read;
    const RUNS: Runs = Runs::Instantly;
    const ESSENTIAL: bool = false;
    type Args = Question;

    fn prepare(args: &mut Question, _: &mut Scope) -> Result<Message> {
        if args.question.trim().is_empty() {
            bail!("invalid_arguments", "The question is empty.");
        }
        Ok(msg!("Ask a question"))
    }

    fn run(args: Question, _: &mut Job) -> Result<Report> {
        Ok(Directive::Ask(args).into())
    }
}
