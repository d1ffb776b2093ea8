//! Expected values: GeographicLib through pyproj.

use crate::shapes_support::*;

#[test]
fn a_line_is_cut_on_its_geodesic() {
    let rows = [
        "LINESTRING Z(177 -16 0,-176 -19 1)",
        "LINESTRING(0 0,170 0)",
        "LINESTRING(179 0,180 1,-179 2)",
        "POINT(190 5)",
        "LINESTRING(185 0,186 0)",
    ];
    let output = apply("split_at_antimeridian", json!({}), &[&globe(&rows)]);
    let cut = "MULTILINESTRING Z((177 -16 0,180 -17.328069085066282 0.432592859343072),\
    (-180 -17.328069085066282 0.432592859343072,-176 -19 1))";
    let expected =
        [cut, rows[1], "MULTILINESTRING((179 0,180 1),(-180 1,-179 2))", "POINT(-170 5)", "LINESTRING(-175 0,-174 0)"];
    assert_rows(&output.table, &expected, 1e-9);
    assert_rows(&apply("split_at_antimeridian", json!({}), &[&output.table]).table, &expected, 1e-9);
}

#[test]
fn a_polygon_keeps_its_area() {
    let input = globe(&[
        "POLYGON((178 0,-179 0,-179 1,178 1,178 0))",
        "POLYGON((0 -80,120 -80,170 -80,-170 -80,-120 -80,0 -80))",
    ]);
    let result = apply("split_at_antimeridian", json!({}), &[&input]).table;
    assert_covers_the_same(
        &result,
        0,
        "MULTIPOLYGON(((178 0,180 0,180 1,178 1,178 0)),((-180 0,-179 0,-179 1,-180 1,-180 0)))",
    );
    assert_covers_the_same(&result, 1, "POLYGON((-180 -90,180 -90,180 -80,-180 -80,-180 -90))");
    assert_refused("split_at_antimeridian", json!({}), &[&plane(&["POINT(0 0)"])], "not in degrees");
}

#[test]
fn a_ring_round_a_pole_stays_valid_and_keeps_its_vertices() {
    let input = globe(&["POLYGON((-148.533073 -86,-60 -70,30 -70,178.277212 -84,-179.9 -84,-148.533073 -86))"]);
    let result = apply("split_at_antimeridian", json!({}), &[&input]).table;
    assert_valid(&result);
    assert!(input.shapes().unwrap().vertices().iter().all(|at| result.shapes().unwrap().vertices().contains(at)));
    assert_areas(&result, &[area(&input, 0)], 1e-6);
    assert_areas(&apply("polygonize", json!({}), &[&input]).table, &[area(&input, 0)], 1e-6);
}
