use crate::{Directive, Job, Report, Runs, Safety, Scope, Tool};
use alidade_message::{Message, Result, msg};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub struct WithdrawStep;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Args {
    /// Its id, as in "s3".
    step: String,
}

impl Tool for WithdrawStep {
    const NAME: &str = "withdraw_step";
    const DESCRIPTION: &str = "Take a queued step out of the draft, with the steps that depend on it.";
    const SAFETY: Safety = Safety::Read;
    const RUNS: Runs = Runs::Instantly;
    const ESSENTIAL: bool = false;
    type Args = Args;

    fn prepare(_: &mut Args, _: &mut Scope) -> Result<Message> {
        Ok(msg!("Withdraw a step"))
    }

    fn run(args: Args, _: &mut Job) -> Result<Report> {
        Ok(Directive::Withdraw(args.step).into())
    }
}
