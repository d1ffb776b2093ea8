//! The algorithms of `alidade-gis`, as one tool.

mod correct;
mod listing;
mod run_algorithm;

pub use listing::listing;

use crate::{Definition, Job, schema};
use alidade_gis::algorithms::{self, ALGORITHMS, IN_CORE, Inputs, Output, Run};
use alidade_message::{Result, engine, error, list};
use alidade_project::Select;
use serde_json::Value;

pub const TOOLS: &[Definition] = &[Definition::of::<run_algorithm::RunAlgorithm>()];

/// What an algorithm made, not yet written to any layer.
pub struct Computed {
    pub output: Output,
    /// Those of its inputs.
    pub credits: Vec<String>,
}

/// Checks, prepares and runs an algorithm on the job's layers.
pub fn compute(job: &mut Job, algorithm: &str, mut params: Value) -> Result<Computed> {
    let algorithm = checked(algorithm, &mut params)?;
    let (inputs, _) = algorithm.prepare(&mut params, &mut |name| job.layer(name))?;
    let tables = load(job, &inputs, &mut params)?;
    let mut credits = Vec::new();
    for credit in inputs.0.iter().flat_map(|(_, layer)| &layer.credits) {
        if !credits.contains(credit) {
            credits.push(credit.clone());
        }
    }
    let progress = job.progress;
    let output = algorithm.run(&params, Run::new(inputs, tables, &mut |text| job.crs(text), progress))?;
    Ok(Computed { output, credits })
}

/// The algorithm of this name, once `params` fit its schema.
fn checked(name: &str, params: &mut Value) -> Result<&'static algorithms::Definition> {
    if !engine::holds(name.trim(), IN_CORE) {
        return Err(engine::missed());
    }
    let algorithm = algorithms::find(name).ok_or_else(|| {
        let names = list(ALGORITHMS.iter().map(|algorithm| algorithm.name));
        error!(
            "unknown_algorithm",
            "There is no algorithm \"{name}\". The algorithms are: {names}.",
            name = name,
            names = names
        )
    })?;
    schema::check(params, &schema_of(algorithm), algorithm.name)?;
    Ok(algorithm)
}

fn load(job: &mut Job, inputs: &Inputs, params: &mut Value) -> Result<Vec<alidade_project::Table>> {
    let mut named = vec![Vec::new(); inputs.0.len()];
    for ((input, _), names) in inputs.0.iter().zip(&mut named) {
        for param in input.fields {
            names.extend(algorithms::Definition::names_in(params, param).map(|name| name.clone()));
        }
    }
    let wanted = inputs.0.iter().zip(&named).map(|((input, layer), names)| {
        (&layer.data, Select { geometry: true, fields: input.drops_other_fields.then_some(names) })
    });
    let wanted: Vec<_> = wanted.collect();
    job.chunks.require(&wanted)?;
    wanted.into_iter().map(|(data, select)| job.chunks.load(data, select)).collect()
}

pub fn schema_of(algorithm: &algorithms::Definition) -> Value {
    match engine::IS_HERE {
        true => schema::flat(algorithm.schema),
        false => schema::catalogued(&format!("algorithm {}", algorithm.name)),
    }
}
