//! Expected values: the members of each geometry, as ST_Dump defines them.

use crate::shapes_support::*;
use alidade_project::FieldRole;

#[test]
fn each_part_is_a_row_with_its_features_fields() {
    let nested = "GEOMETRYCOLLECTION(LINESTRING(0 0,1 1),MULTIPOLYGON(((0 0,1 0,0 1,0 0)),((5 5,5 6,6 5,5 5))))";
    let mut input = plane(&["MULTIPOINT Z(1 2 3,4 5 6)", "", nested]);
    input.fields[0].role = FieldRole::FeatureId;
    let result = apply("explode", json!({}), &[&input]).table;
    let parts = [
        "POINT Z(1 2 3)",
        "POINT Z(4 5 6)",
        "",
        "LINESTRING(0 0,1 1)",
        "POLYGON((0 0,1 0,0 1,0 0))",
        "POLYGON((5 5,5 6,6 5,5 5))",
    ];
    assert_rows(&result, &parts, 0.0);
    assert_eq!(values(&result, "n"), ["1", "1", "2", "3", "3", "3"]);
    assert_eq!(values(&result, "part"), ["1", "2", "", "1", "2", "3"]);
    assert_eq!((result.ids, result.fields[0].role), (vec![1, 2, 3, 4, 5, 6], FieldRole::Attribute));
}
