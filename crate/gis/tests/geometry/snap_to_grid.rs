//! Expected values: GEOS 3.14 through Shapely (set_precision).

use crate::shapes_support::*;

#[test]
fn coordinates_are_rounded_and_nothing_is_lost() {
    let speck = "POLYGON((0.1 0.1,0.3 0.1,0.1 0.3,0.1 0.1))";
    let input = plane(&["POLYGON((0.4 0.2,10.6 0.3,10.2 9.5001,0.1 10.3,0.4 0.2))", speck, "LINESTRING(0 0,0.1 0)"]);
    let output = apply("snap_to_grid", json!({ "cell_m": 1 }), &[&input]);
    assert_rows(&output.table, &["POLYGON((0 0,11 0,10 10,0 10,0 0))", speck, "LINESTRING(0 0,0.1 0)"], 0.0);
    assert_says(&output, "Left 2 features (id 2, 3) unchanged");
}

#[test]
fn degrees_are_rounded_by_decimals_or_by_metres() {
    let input = globe(&["POINT Z(10.123456 50.29999 3)"]);
    assert_rows(
        &apply("snap_to_grid", json!({ "cell_units": 0.01 }), &[&input]).table,
        &["POINT Z(10.12 50.3 3)"],
        0.0,
    );
    let points: Vec<String> = (0..400).map(|step| format!("POINT({} 70)", f64::from(step) * 1e-4)).collect();
    let result = apply(
        "snap_to_grid",
        json!({ "cell_m": 500 }),
        &[&globe(&points.iter().map(String::as_str).collect::<Vec<_>>())],
    )
    .table;
    let mut nodes = result.shapes().unwrap().vertices().to_vec();
    nodes.dedup();
    assert_eq!(nodes.len(), 4);
    assert_near(alidade_gis::ground::distance_m(nodes[1], nodes[2]), 500.0, 1e-6);
}
