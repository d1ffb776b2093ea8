//! docs/algorithms.md is made from the registry.

use alidade_gis::algorithms::{ALGORITHMS, Definition};
use alidade_tools::flat_schema;
use serde_json::Value;
use std::{fmt::Write, fs};

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/algorithms.md");
const HEAD: &str = "# Algorithms

<!-- Made from the registry by `cargo test -p alidade-tools reference`. Edit the algorithm's own file instead. -->

Each runs through `run_algorithm`. [Analysis](analysis.md) has the rules that hold for all. Params in bold are required.
";

fn kind(schema: &Value) -> String {
    match (schema["enum"].as_array(), schema["type"].as_str()) {
        (Some(names), _) => {
            names.iter().map(|name| format!("`{}`", name.as_str().unwrap())).collect::<Vec<_>>().join(", ")
        }
        (_, Some("array")) => format!("list: {}", kind(&schema["items"])),
        (_, Some("string")) => "text".into(),
        (_, other) => other.unwrap_or("any").into(),
    }
}

fn write_params(page: &mut String, algorithm: &Definition, schema: &Value, prefix: &str) {
    for (name, param) in schema["properties"].as_object().into_iter().flatten() {
        let is_required = schema["required"].as_array().is_some_and(|names| names.contains(&name.as_str().into()));
        let bold = if is_required { "**" } else { "" };
        let kind = match algorithm.inputs.iter().find(|input| prefix.is_empty() && input.param == name) {
            Some(input) => kind(param).replace("text", &format!("layer of {:?}", input.takes).to_lowercase()),
            None => kind(param),
        };
        let meaning = param["description"].as_str().unwrap_or_default().replace('|', "\\|");
        writeln!(page, "| {bold}`{prefix}{name}`{bold} | {kind} | {meaning} |").unwrap();
        write_params(page, algorithm, &param["items"], &format!("{name}[]."));
    }
}

fn page() -> String {
    let mut groups: Vec<(String, Vec<&Definition>)> = Vec::new();
    for algorithm in ALGORITHMS {
        let group = format!("{:?}", algorithm.group);
        match groups.iter_mut().find(|(name, _)| *name == group) {
            Some((_, members)) => members.push(algorithm),
            None => groups.push((group, vec![algorithm])),
        }
    }
    let mut page = format!("{HEAD}\n| Group | Algorithms |\n|---|---|\n");
    for (group, members) in &groups {
        let links: Vec<_> = members.iter().map(|algorithm| format!("[{0}](#{0})", algorithm.name)).collect();
        writeln!(page, "| {group} | {} |", links.join(", ")).unwrap();
    }
    for (group, members) in &groups {
        writeln!(page, "\n## {group}").unwrap();
        for algorithm in members {
            let Definition { name, description, .. } = algorithm;
            writeln!(page, "\n### {name}\n\n{description}\n\n| Param | Takes | Meaning |\n|---|---|---|").unwrap();
            write_params(&mut page, algorithm, &flat_schema(algorithm.schema), "");
            writeln!(page, "\n{}", algorithm.rules()).unwrap();
        }
    }
    page
}

#[test]
fn the_reference_page_is_current() {
    let page = page();
    if fs::read_to_string(PAGE).unwrap_or_default().replace("\r\n", "\n") != page {
        fs::write(PAGE, page).unwrap();
        panic!("docs/algorithms.md was out of date and has been written again: commit it");
    }
}
