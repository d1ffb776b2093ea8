//! Expected values: the points in their order, as ST_MakeLine defines it, and a 3-4-5 triangle.

use crate::shapes_support::*;

#[test]
fn each_group_is_joined_in_order() {
    let input = plane(&["POINT Z(0 0 7)", "POINT(9 9)", "POINT Z(3 0 8)", "POINT Z(3 4 9)", ""]);
    let input = with_texts(input, "bus", &["a", "b", "a", "a", "a"]);
    let params = json!({ "by": ["bus"], "order_by": ["n DESC"], "close": true, "aggregates": ["first(n) AS latest"] });
    let output = apply("points_to_lines", params, &[&input]);
    assert_rows(&output.table, &["LINESTRING Z(3 4 9,3 0 8,0 0 7,3 4 9)", ""], 0.0);
    assert_eq!(["count", "latest"].map(|field| values(&output.table, field)), [["4", "1"], ["5", "2"]]);
    for words in ["12.00 m", "no point in 1 feature (id 5)", "1 feature (id 2) had fewer than two places"] {
        assert_says(&output, words);
    }
}
