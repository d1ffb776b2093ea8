use super::schema_of;
use crate::schema;
use alidade_gis::algorithms::ALGORITHMS;
use alidade_message::engine;

/// Each algorithm's signature and what it does, for the skill's rules.
pub fn listing() -> String {
    if !engine::IS_HERE {
        return schema::catalogued("algorithm list").as_str().unwrap_or_default().into();
    }
    let mut text = String::new();
    for algorithm in ALGORITHMS {
        let schema = schema_of(algorithm);
        text += &format!("\n- {} {}: {}", algorithm.name, schema::signature(&schema), algorithm.description);
    }
    text
}
