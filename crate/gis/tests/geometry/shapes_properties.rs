//! What holds of the algorithms that reshape a layer, whatever the layer.

use crate::shapes_support::*;
use crate::support::seeded;
use alidade_gis::algorithms::{ALGORITHMS, Group};
use alidade_gis::geometry::Position;
use alidade_project::Table;
use geo::Area;
use proptest::prelude::*;

type Places = Vec<(f64, f64)>;

/// Whole numbers make rows, repeats and touches common.
fn places(most: usize) -> impl Strategy<Value = Places> {
    let whole = (0..8, 0..8).prop_map(|(x, y)| (f64::from(x) * 12.0, f64::from(y) * 12.0));
    prop_oneof![prop::collection::vec(whole, 3..most), prop::collection::vec((0.0..90.0, 0.0..90.0), 3..most)]
}

fn listed(places: &[(f64, f64)]) -> String {
    places.iter().map(|(x, y)| format!("{x} {y}")).collect::<Vec<_>>().join(",")
}

fn layer_of(rows: impl Iterator<Item = String>) -> Table {
    plane(&rows.collect::<Vec<_>>().iter().map(String::as_str).collect::<Vec<_>>())
}

fn lines(paths: &[Places]) -> Table {
    layer_of(paths.iter().map(|path| format!("LINESTRING({})", listed(path))))
}

fn polygons(rings: &[Places]) -> Table {
    layer_of(rings.iter().map(|ring| format!("POLYGON(({},{}))", listed(ring), listed(&ring[..1]))))
}

fn backwards(paths: &[Places]) -> Vec<Places> {
    paths.iter().rev().map(|path| path.iter().rev().copied().collect()).collect()
}

/// In the layer's own plane, where it is exact.
fn total_area(table: &Table) -> f64 {
    table.shapes().unwrap().iter().flatten().map(|shape| shape.to_geo().unsigned_area()).sum()
}

fn merged_area(table: &Table) -> f64 {
    total_area(&apply("dissolve", json!({}), &[table]).table)
}

#[test]
fn empty_layers_missing_geometry_and_odd_shapes_have_a_result() {
    let odd = [
        "",
        "POINT EMPTY",
        "POLYGON EMPTY",
        "MULTIPOINT(1 1,1 1)",
        "LINESTRING(2 2,2 2)",
        "POLYGON((0 0,1 1,2 2,0 0))",
        "POLYGON((0 0,2 2,2 0,0 2,0 0))",
        "GEOMETRYCOLLECTION(POINT(0 0),LINESTRING EMPTY,LINESTRING(0 0,1 2,2 0),POLYGON((0 0,1 0,0 1,0 0)))",
    ];
    for algorithm in ALGORITHMS.iter().filter(|algorithm| algorithm.group == Group::Shapes) {
        let params = match algorithm.name {
            "points_from_xy" | "geometry_from_wkt" | "reproject" | "assign_crs" => continue,
            "buffer" | "densify" | "points_along_lines" => json!({ "distance_m": 50_000 }),
            "simplify" => json!({ "tolerance_m": 50_000 }),
            "snap_to_layer" => json!({ "target": "1", "tolerance_m": 50_000 }),
            "split_by_lines" => json!({ "overlay": "1" }),
            "snap_to_grid" | "grid" => json!({ "cell_m": 90_000 }),
            _ => json!({}),
        };
        for input in [globe(&[]), globe(&odd[..1]), globe(&odd)] {
            let output = apply(algorithm.name, params.clone(), &[&input, &input]);
            assert!(output.table.fields.iter().all(|field| field.column.len() == output.table.len()));
            assert_eq!(output.table.shapes().unwrap().len(), output.table.len(), "{}", algorithm.name);
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 0, ..seeded(40) })]

    #[test]
    fn a_simplified_mosaic_has_no_overlap_or_gap(paths in prop::collection::vec(places(14), 1..4), metres in 1.0..60.0) {
        let mosaic = apply("polygonize", json!({}), &[&lines(&paths)]).table;
        assert_valid(&mosaic);
        assert_eq!(mosaic.len(), apply("polygonize", json!({}), &[&lines(&backwards(&paths))]).table.len());
        let result = apply("simplify", json!({ "tolerance_m": metres }), &[&mosaic]).table;
        assert_valid(&result);
        assert_near(merged_area(&result), total_area(&result), 1e-6);
        for (a, b) in (0..mosaic.len().min(12)).flat_map(|a| (0..a).map(move |b| (a, b))) {
            let relation = |table| prepared(table, a).relate(&prepared(table, b)).to_string();
            assert_eq!(relation(&result), relation(&mosaic));
        }
        let reversed: Vec<usize> = (0..mosaic.len()).rev().collect();
        let other_way = apply("simplify", json!({ "tolerance_m": metres }), &[&mosaic.take(&reversed)]).table;
        assert_eq!(texts(&other_way.take(&reversed)), texts(&result));
    }

    #[test]
    fn simplified_lines_meet_where_they_met(paths in prop::collection::vec(places(12), 2), metres in 1.0..60.0) {
        let input = lines(&paths);
        let result = apply("simplify", json!({ "tolerance_m": metres }), &[&input]).table;
        let meetings = |table| prepared(table, 0).intersection(&prepared(table, 1)).points;
        assert_eq!(meetings(&result), meetings(&input));
    }

    #[test]
    fn pieces_add_up_to_the_whole(rings in prop::collection::vec(places(8), 1..3), blades in prop::collection::vec(places(5), 1..3)) {
        let (input, blades) = (polygons(&rings), lines(&blades));
        let whole: f64 = (0..input.len()).map(|row| merged_area(&input.take(&[row]))).sum();
        for input in [input, polygons(&backwards(&rings))] {
            let result = apply("split_by_lines", json!({ "overlay": "1" }), &[&input, &blades]).table;
            assert_valid(&result);
            assert_near(total_area(&result), whole, 1e-6);
        }
        let length = |table: &Table| -> f64 {
            alidade_gis::ground::shapes(table).unwrap().iter().flatten().map(alidade_gis::ground::length_m).sum()
        };
        let pieces = apply("split_by_lines", json!({ "overlay": "1" }), &[&lines(&rings), &blades]).table;
        assert_near(length(&pieces), length(&lines(&rings)), 1e-7);
        assert_near(length(&apply("merge_lines", json!({}), &[&pieces]).table), length(&pieces), 1e-9);
    }

    #[test]
    fn voronoi_cells_tile_their_box_and_hold_their_points(mut sites in places(25), crs in prop::sample::select(vec![4326, 32632])) {
        sites.sort_by(|a, b| a.partial_cmp(b).unwrap());
        sites.dedup();
        let input = moved(&layer_of(sites.iter().map(|at| format!("POINT({})", listed(&[*at])))), epsg(crs));
        let result = apply("voronoi", json!({}), &[&input]).table;
        assert_valid(&result);
        let merged = apply("dissolve", json!({}), &[&result]).table;
        assert_eq!(prepared(&merged, 0).parts().polygons.concat().len(), 1);
        assert_near(total_area(&result), total_area(&apply("bounding_box", json!({}), &[&merged]).table), 1e-5);
        for (row, &site) in input.shapes().unwrap().vertices().iter().enumerate() {
            assert!(prepared(&result, row).position(site) == Position::Interior);
        }
    }

    #[test]
    fn hulls_and_inner_points_lie_where_they_should(ring in places(12), ratio in 0.0..1.0) {
        let input = polygons(std::slice::from_ref(&ring));
        prop_assume!(merged_area(&input) > 0.0);
        assert!(prepared(&input, 0).contains(&prepared(&apply("point_on_surface", json!({}), &[&input]).table, 0)));
        let points = plane(&[&format!("MULTIPOINT({})", listed(&ring))]);
        let (concave, convex) = (apply("concave_hull", json!({ "ratio": ratio }), &[&points]).table, apply("convex_hull", json!({}), &[&points]).table);
        assert_valid(&concave);
        assert!(prepared(&convex, 0).covers(&prepared(&concave, 0)) && prepared(&concave, 0).covers(&prepared(&points, 0)));
    }

    #[test]
    fn snapping_and_buffering_leave_polygons_valid(rings in prop::collection::vec(places(9), 2..4), metres in 0.5..25.0) {
        let input = apply("polygonize", json!({}), &[&lines(&rings[1..])]).table;
        let other = polygons(&rings[..1]);
        assert_valid(&apply("snap_to_grid", json!({ "cell_m": metres }), &[&input]).table);
        for target in ["0", "1"] {
            assert_valid(&apply("snap_to_layer", json!({ "target": target, "tolerance_m": metres }), &[&input, &other]).table);
        }
        assert_valid(&apply("lines_to_polygons", json!({}), &[&lines(&rings)]).table);
        assert_valid(&apply("buffer", json!({ "distance_m": metres, "ends": "flat", "corners": "mitre" }), &[&lines(&rings[..1])]).table);
    }
}
