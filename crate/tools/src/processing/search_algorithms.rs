use super::schema_of;
use crate::{Job, Report, Runs, Safety, Scope, Tool, schema};
use alidade_gis::algorithms::{ALGORITHMS, Definition};
use alidade_message::{Message, Result, msg};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

const MOST_FOUND: usize = 8;
/// Words that begin alike for this long count as one: "merging" finds "merge".
const STEM: usize = 4;

pub struct SearchAlgorithms;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Args {
    /// A few words on what you need. Without it, all are listed.
    query: Option<String>,
}

impl Tool for SearchAlgorithms {
    const NAME: &str = "search_algorithms";
    const DESCRIPTION: &str = "Find algorithms by what they do.";
    const SAFETY: Safety = Safety::Read;
    const RUNS: Runs = Runs::Instantly;
    const ESSENTIAL: bool = false;
    type Args = Args;

    fn prepare(args: &mut Args, _: &mut Scope) -> Result<Message> {
        args.query.take_if(|query| query.trim().is_empty());
        Ok(match &args.query {
            Some(query) => msg!("Look for an algorithm: {query}", query = query),
            None => msg!("List the algorithms"),
        })
    }

    fn run(args: Args, _: &mut Job) -> Result<Report> {
        let entry = |algorithm: &Definition| {
            let mut entry =
                json!({ "name": algorithm.name, "group": algorithm.group, "description": algorithm.description });
            if args.query.is_some() {
                entry["params"] = schema::signature(&schema_of(algorithm)).into();
            }
            entry
        };
        let found = args.query.as_deref().map_or_else(|| ALGORITHMS.iter().collect(), search);
        Ok(Report::default().fact("algorithms", found.into_iter().map(entry).collect::<Value>()))
    }
}

/// Best first. A word weighs most in a name, and more the fewer algorithms have it.
pub fn search(query: &str) -> Vec<&'static Definition> {
    let mut scores = vec![0.0; ALGORITHMS.len()];
    for wanted in words(query) {
        let weights: Vec<f64> = ALGORITHMS.iter().map(|algorithm| weight(&wanted, algorithm)).collect();
        let rarity =
            (ALGORITHMS.len() as f64 / weights.iter().filter(|&&weight| weight > 0.0).count().max(1) as f64).ln();
        scores.iter_mut().zip(weights).for_each(|(score, weight)| *score += weight * (rarity + 0.1));
    }
    let mut found: Vec<_> = scores.into_iter().zip(ALGORITHMS).filter(|(score, _)| *score > 0.0).collect();
    found.sort_by(|a, b| b.0.total_cmp(&a.0));
    found.into_iter().take(MOST_FOUND).map(|(_, algorithm)| algorithm).collect()
}

fn weight(wanted: &str, algorithm: &Definition) -> f64 {
    let is_alike = |word: &String| {
        let shared = word.bytes().zip(wanted.bytes()).take_while(|(a, b)| a == b).count();
        word == wanted || shared >= STEM.max(word.len().max(wanted.len()).saturating_sub(3))
    };
    let has = |text| words(text).any(|word| is_alike(&word));
    match () {
        () if has(algorithm.name) => 3.0 + 1.0 / words(algorithm.name).count() as f64,
        () if has(algorithm.description) => 2.0,
        () if has(algorithm.rules()) => 1.0,
        () => 0.0,
    }
}

fn words(text: &str) -> impl Iterator<Item = String> {
    text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase)
}
