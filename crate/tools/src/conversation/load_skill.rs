use crate::{Directive, Job, Report, Runs, Safety, Scope, Skill, Tool, skills};
use alidade_message::{Message, Result, error, list, msg};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub struct LoadSkill;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Args {
    name: String,
}

fn find(name: &str) -> Result<Skill> {
    skills().find(|skill| skill.name.eq_ignore_ascii_case(name.trim())).ok_or_else(|| {
        let names = list(skills().map(|skill| skill.name));
        error!("unknown_skill", "There is no skill \"{name}\". The skills are: {names}.", name = name, names = names)
    })
}

impl Tool for LoadSkill {
    const NAME: &str = "load_skill";
    const DESCRIPTION: &str = "Get a skill's rules and tools. Load all that the request needs in one turn.";
    const SAFETY: Safety = Safety::Read;
    const RUNS: Runs = Runs::Instantly;
    type Args = Args;

    fn prepare(args: &mut Args, _: &mut Scope) -> Result<Message> {
        Ok(msg!("Load the {name} skill", name = find(&args.name)?.name))
    }

    fn run(args: Args, _: &mut Job) -> Result<Report> {
        Ok(Directive::LoadSkill(find(&args.name)?.name).into())
    }
}
