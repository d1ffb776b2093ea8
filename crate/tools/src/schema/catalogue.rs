//! What the core is given ready-made, so that it need not hold the code that makes it: every tool's schema, those of
//! its own algorithms, and the list of algorithms that the model reads.

use crate::{processing, registry};
use alidade_gis::algorithms::{ALGORITHMS, IN_CORE};
use serde_json::Value;

/// A line an entry: its key, a tab, and JSON. Only the core's build fills it.
const GIVEN: &str = include_str!(concat!(env!("OUT_DIR"), "/catalogue.txt"));

/// The text of [`GIVEN`].
pub fn catalogue() -> String {
    let tools = registry::every_tool().map(|tool| (tool.name.to_owned(), tool.schema()));
    let algorithms = ALGORITHMS.iter().filter(|algorithm| IN_CORE.contains(&algorithm.name));
    let algorithms =
        algorithms.map(|algorithm| (format!("algorithm {}", algorithm.name), processing::schema_of(algorithm)));
    let listing = ("algorithm lists".to_owned(), [false, true].map(processing::listing).into());
    tools.chain(algorithms).chain([listing]).map(|(key, value)| format!("{key}\t{value}\n")).collect()
}

pub fn catalogued(key: &str) -> Value {
    let json = GIVEN.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix('\t'));
    json.and_then(|json| serde_json::from_str(json).ok()).expect("the build gives the core its catalogue")
}
