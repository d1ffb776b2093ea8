//! Expected values: PROJ, through gdaltransform.

use crate::support::*;
use serde_json::json;

#[test]
fn the_numbers_stay_and_the_layer_moves() {
    let misplaced = table_in(epsg(3857), [point(530_043.195, 180_358.209)]);
    let output = run("assign_crs", json!({ "layer": "0", "crs": "EPSG:27700" }), &[&misplaced]);
    assert_eq!((output.table.shapes(), &*output.table.crs().unwrap().id), (misplaced.shapes(), "EPSG:27700"));
    let place = &output.receipt.notes[1];
    assert!(place.to_string().contains("-0.1276, 51.5072") && !place.render(false).contains("51.5"));
}

#[test]
fn a_wrong_guess_is_pointed_out() {
    let warned = |at, crs| {
        let output = run("assign_crs", json!({ "layer": "0", "crs": crs }), &[&table_in(epsg(3857), [at])]);
        output.receipt.warnings[0].to_string()
    };
    assert!(warned(point(530_043.0, 180_358.0), "EPSG:2154").contains("far outside"));
    assert!(warned(point(5.0, 52.0), "EPSG:28992").contains("look like degrees"));
}
