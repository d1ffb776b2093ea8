//! Expected values: the vertices of each geometry, as ST_DumpPoints defines them.

use crate::shapes_support::*;

#[test]
fn each_vertex_is_a_point() {
    let input = plane(&["POLYGON Z((0 0 1,3 0 2,0 4 3,0 0 1))", "", "MULTILINESTRING((0 0,1 1,2 0),(5 5,6 6))"]);
    let result = apply("extract_vertices", json!({}), &[&input]).table;
    assert_rows(
        &result.take(&[0, 1, 2, 3]),
        &["POINT Z(0 0 1)", "POINT Z(3 0 2)", "POINT Z(0 4 3)", "POINT(0 0)"],
        0.0,
    );
    assert_eq!(values(&result, "n").concat(), "11133333");
    let ends = apply("extract_vertices", json!({ "only": "end" }), &[&input.take(&[2])]).table;
    assert_rows(&ends, &["POINT(2 0)", "POINT(6 6)"], 0.0);
    assert_eq!(values(&ends, "vertex"), ["3", "5"]);
}
