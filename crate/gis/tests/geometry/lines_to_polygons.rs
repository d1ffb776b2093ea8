//! Expected values: GEOS 3.14 through Shapely (build_area), and the areas of triangles.

use crate::shapes_support::*;

#[test]
fn lines_are_closed_and_filled() {
    let input = plane(&[
        "LINESTRING Z(0 0 1,0 4 2,3 0 3)",
        "MULTILINESTRING((0 0,10 0,10 10),(0 0,0 10,10 10),(2 2,4 2,4 4,2 2))",
        "LINESTRING(0 0,2 2,2 0,0 2,0 0)",
        "LINESTRING(0 0,5 5)",
    ]);
    let output = apply("lines_to_polygons", json!({}), &[&input]);
    assert_areas(&output.table, &[6.0, 98.0, 2.0, 0.0], 1e-6);
    assert_rows(&output.table.take(&[0]), &["POLYGON Z((0 0 1,0 4 2,3 0 3,0 0 1))"], 0.0);
    assert_valid(&output.table);
    for words in
        ["1 feature (id 1) were open", "crossed or collapsed in 1 feature (id 3)", "enclosed by 1 feature (id 4)"]
    {
        assert_says(&output, words);
    }
}
