//! Expected values: the members of each group, as ST_Collect defines them.

use crate::shapes_support::*;

#[test]
fn each_group_is_one_multi_part_feature() {
    let input = plane(&["POINT Z(1 2 3)", "LINESTRING(0 0,1 1)", "MULTIPOINT Z(4 5 6)", ""]);
    let input = with_texts(input, "kind", &["b", "a", "b", "b"]);
    let result = apply("collect", json!({ "by": ["kind"], "aggregates": ["sum(n) AS n"] }), &[&input]).table;
    assert_rows(&result, &["MULTILINESTRING((0 0,1 1))", "MULTIPOINT Z(1 2 3,4 5 6)"], 0.0);
    assert_eq!(["kind", "n", "count"].map(|field| values(&result, field)), [["a", "b"], ["2", "8"], ["1", "3"]]);
}

#[test]
fn polygons_that_overlap_are_merged_to_stay_valid() {
    let output =
        apply("collect", json!({}), &[&plane(&["POLYGON((0 0,2 0,2 2,0 2,0 0))", "POLYGON((1 1,3 1,3 3,1 3,1 1))"])]);
    assert_areas(&output.table, &[7.0], 1e-6);
    assert!(texts(&output.table)[0].starts_with("MULTIPOLYGON"));
    assert_says(&output, "were merged in 1 feature");
}
