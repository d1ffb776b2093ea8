//! What every algorithm must come with.

use alidade_gis::algorithms::ALGORITHMS;
use std::fs;

const HERE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/geometry");

#[test]
fn every_algorithm_has_a_test_with_an_outside_expected_value() {
    let modules = fs::read_to_string(format!("{HERE}/main.rs")).unwrap();
    let is_tested = |name: &str| {
        let source = fs::read_to_string(format!("{HERE}/{name}.rs")).unwrap_or_default();
        let needed = [&format!("\"{name}\""), "#[test]", "assert"];
        source.starts_with("//! Expected values: ")
            && needed.iter().all(|text| source.contains(text))
            && modules.contains(&format!("mod {name};"))
    };
    let untested: Vec<_> = ALGORITHMS.iter().map(|algorithm| algorithm.name).filter(|name| !is_tested(name)).collect();
    assert!(
        untested.is_empty(),
        "Each needs a tests/geometry/NAME.rs that runs it, and starts with `//! Expected values: SOURCE.`: {untested:?}"
    );
}

#[test]
fn every_algorithm_has_its_own_name_and_states_its_rules() {
    for (place, algorithm) in ALGORITHMS.iter().enumerate() {
        assert!(ALGORITHMS[..place].iter().all(|earlier| earlier.name != algorithm.name), "{}", algorithm.name);
        assert!(!algorithm.rules().is_empty(), "{} needs a `//!` comment with its rules", algorithm.name);
    }
}
