use crate::{Directive, Job, Report, Runs, Safety, Scope, Tool};
use alidade_message::{Message, Result, msg};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub struct RequestApply;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Args {}

impl Tool for RequestApply {
    const NAME: &str = "request_apply";
    const DESCRIPTION: &str = "Ask the person to apply the queued steps now, then go on. Only when you must read \
        the result of a step that runs on Apply; otherwise just answer.";
    const SAFETY: Safety = Safety::Read;
    const RUNS: Runs = Runs::Instantly;
    const ESSENTIAL: bool = false;
    type Args = Args;

    fn prepare(_: &mut Args, _: &mut Scope) -> Result<Message> {
        Ok(msg!("Ask for Apply before going on"))
    }

    fn run(_: Args, _: &mut Job) -> Result<Report> {
        Ok(Directive::ApplyNow.into())
    }
}
