//! The list of algorithms that follows the skill's rules, so that a usual job needs no look-up.

use super::schema_of;
use crate::schema;
use alidade_gis::algorithms::{ALGORITHMS, Definition};
use alidade_message::engine;

/// These come with the meaning of each param. A small window gets only their signatures, and the others' names.
const COMMON: &[&str] = &[
    "aggregate",
    "buffer",
    "calculate",
    "count_points",
    "dissolve",
    "filter",
    "intersect",
    "join",
    "nearest",
    "remove_duplicates",
    "reproject",
    "select_fields",
    "spatial_join",
];

pub fn listing(brief: bool) -> String {
    if !engine::IS_HERE {
        return schema::catalogued("algorithm lists")[usize::from(brief)].as_str().unwrap_or_default().into();
    }
    let (common, others): (Vec<_>, Vec<_>) = ALGORITHMS.iter().partition(|algorithm| COMMON.contains(&algorithm.name));
    let mut text = String::new();
    for algorithm in common {
        text += &signature(algorithm);
        if !brief {
            text += &format!(": {}{}", algorithm.description, meanings(algorithm));
        }
    }
    if brief {
        let names: Vec<&str> = others.iter().map(|algorithm| algorithm.name).collect();
        return format!("{text}\nWith describe_algorithm: {}.", names.join(", "));
    }
    text + "\nMore, which describe_algorithm explains:" + &others.into_iter().map(signature).collect::<String>()
}

/// Strings are so common that only other types are named, and single quotes need no escape in a tool's result.
fn signature(algorithm: &Definition) -> String {
    let params = schema::signature(&schema_of(algorithm)).replace(": string,", ",").replace(": string}", "}");
    format!("\n- {} {}", algorithm.name, params.replace('"', "'"))
}

fn meanings(algorithm: &Definition) -> String {
    let schema = schema_of(algorithm);
    let params = schema["properties"].as_object().into_iter().flatten();
    params.filter_map(|(name, param)| Some(format!("\n  {name}: {}", param["description"].as_str()?))).collect()
}
