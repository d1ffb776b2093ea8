use super::{named, schema_of};
use crate::{Job, Report, Runs, Safety, Scope, Tool};
use alidade_message::{Message, Result, msg};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, json};

pub struct DescribeAlgorithm;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Args {
    algorithm: String,
}

impl Tool for DescribeAlgorithm {
    const NAME: &str = "describe_algorithm";
    const DESCRIPTION: &str = "An algorithm's params, defaults and rules.";
    const SAFETY: Safety = Safety::Read;
    const RUNS: Runs = Runs::Instantly;
    type Args = Args;

    fn prepare(args: &mut Args, _: &mut Scope) -> Result<Message> {
        named(&args.algorithm)?.name.clone_into(&mut args.algorithm);
        Ok(msg!("Look up {algorithm}", algorithm = &args.algorithm))
    }

    fn run(args: Args, _: &mut Job) -> Result<Report> {
        let algorithm = named(&args.algorithm)?;
        let layers = algorithm.inputs.iter().map(|input| (input.param.to_owned(), json!(input.takes)));
        let fields = algorithm
            .inputs
            .iter()
            .flat_map(|input| input.fields.iter().map(|&param| (param.to_owned(), json!(input.param))));
        Ok(Report::default()
            .fact("name", algorithm.name)
            .fact("description", algorithm.description)
            .fact("params", schema_of(algorithm))
            .fact("layers", layers.collect::<Map<_, _>>())
            .fact("fields_of", fields.collect::<Map<_, _>>())
            .fact("details", algorithm.rules()))
    }
}
