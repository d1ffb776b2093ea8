//! What holds for any overlay or repair. Vertices on a coarse grid make the awkward cases common: shared edges, and
//! corners on edges.

use crate::layers::*;
use crate::support::*;
use alidade_gis::geometry::{Prepared, flaw, noding};
use alidade_project::{Shapes, Table};
use geo::{Coord, Geometry, Relate};
use proptest::prelude::*;
use serde_json::json;

type Path = Vec<(f64, f64)>;

/// They may cross themselves.
fn paths(most: usize) -> impl Strategy<Value = Vec<Path>> {
    let vertex = (0..8, 0..8).prop_map(|(x, y)| (f64::from(x), f64::from(y)));
    prop::collection::vec(prop::collection::vec(vertex, 3..7), 1..=most)
}

/// Turned and moved, so that what lay on an edge is now only within rounding of it.
fn placed(paths: &[Path], angle: f64, make: fn(&[(f64, f64)]) -> Geometry) -> Table {
    let (sin, cos) = angle.sin_cos();
    let place = |&(x, y): &(f64, f64)| (4e5 + 100.0 * (x * cos - y * sin), 5e6 + 100.0 * (x * sin + y * cos));
    table_in(epsg(3857), paths.iter().map(|path| make(&path.iter().map(place).collect::<Path>())))
}

fn angles() -> impl Strategy<Value = f64> {
    prop_oneof![Just(0.0), 0.0..6.3]
}

fn alone(algorithm: &str, table: &Table) -> Table {
    run(algorithm, json!({ "layer": "0" }), &[table]).table
}

fn total(values: Vec<f64>) -> f64 {
    values.iter().sum()
}

#[track_caller]
fn assert_same(a: f64, b: f64) {
    assert!((a - b).abs() < 0.2, "{a} is not {b}");
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn areas_add_up(a in paths(3), b in paths(3), angle in angles()) {
        let [a, b] = [a, b].map(|paths| alone("dissolve", &placed(&paths, angle, polygon)));
        let of = |algorithm, a, b| total(flat_areas(&overlaid(algorithm, a, b).table));
        let (shared, whole) = (of("intersect", &a, &b), total(flat_areas(&a)) + total(flat_areas(&b)));
        assert_same(of("clip", &b, &a), shared);
        assert_same(of("difference", &a, &b) + shared, total(flat_areas(&a)));
        assert_same(of("symmetric_difference", &a, &b), whole - 2.0 * shared);
        assert_same(of("union", &a, &b), whole - shared);
    }

    #[test]
    fn lengths_add_up(lines in paths(3), areas in paths(3), angle in angles()) {
        let (lines, areas) = (alone("make_valid", &placed(&lines, angle, line)), placed(&areas, angle, polygon));
        let of = |algorithm| total(flat_lengths(&overlaid(algorithm, &lines, &areas).table));
        assert_same(of("clip") + of("difference"), total(flat_lengths(&lines)));
    }

    #[test]
    fn a_line_that_was_cut_leaves_no_stub(ends in [(-9.0..0.0, -9.0..17.0), (8.0..17.0, -9.0..17.0)], areas in paths(1), angle in 0.0..6.3) {
        let (road, area) = (placed(&[ends.to_vec()], angle, line), placed(&areas, angle, polygon));
        prop_assert!(overlaid("difference", &overlaid("clip", &road, &area).table, &area).table.is_empty());
        prop_assert!(overlaid("intersect", &overlaid("difference", &road, &area).table, &area).table.is_empty());
    }

    #[test]
    fn winding_and_row_order_change_nothing(a in paths(3), b in paths(3), angle in angles()) {
        let turned = |paths: &[Path]| paths.iter().rev().map(|path| path.iter().rev().copied().collect()).collect::<Vec<Path>>();
        let [first, second] = [[a.clone(), b.clone()], [turned(&a), turned(&b)]].map(|[a, b]| {
            let mut areas = flat_areas(&overlaid("union", &placed(&a, angle, polygon), &placed(&b, angle, polygon)).table);
            areas.sort_by(f64::total_cmp);
            areas
        });
        prop_assert_eq!(first.len(), second.len());
        first.into_iter().zip(second).for_each(|(a, b)| assert_same(a, b));
    }

    #[test]
    fn repairs_are_valid_and_merging_slivers_keeps_the_area(a in paths(2), b in paths(2), angle in angles()) {
        assert_valid(&alone("make_valid", &placed(&a, angle, polygon)));
        let [a, b] = [a, b].map(|paths| alone("dissolve", &placed(&paths, angle, polygon)));
        let pieces = overlaid("union", &a, &b).table;
        let overlaps = run("check_layer", json!({ "layer": "0", "checks": ["overlap"] }), &[&pieces]).table;
        prop_assert_eq!(flat_areas(&overlaps), [0.0; 0]);
        let params = json!({ "layer": "0", "max_area_m2": 4000, "merge": true, "remove": "parts" });
        let merged = run("remove_slivers", params, &[&pieces]).table;
        assert_valid(&merged);
        assert_same(total(flat_areas(&merged)), total(flat_areas(&pieces)));
    }

    #[test]
    fn noded_lines_meet_only_at_their_ends(lines in paths(4), angle in angles()) {
        let lines = placed(&lines, angle, line);
        let lines: Vec<Vec<Coord>> = lines.shapes().unwrap().iter().flatten().map(|shape| shape.vertices().to_vec()).collect();
        let noded: Vec<_> = noding::node(&lines).into_iter().map(geo::LineString).collect();
        for (index, a) in noded.iter().enumerate().filter(|(_, line)| !line.is_closed()) {
            for b in noded[..index].iter().filter(|line| !line.is_closed()) {
                prop_assert!(a.relate(b).matches("FF*F*****").unwrap());
            }
        }
    }

    /// The shape has enough edges for every level of its index to be skipped over.
    #[test]
    fn a_small_shape_is_cut_right_by_a_large_one(small in paths(1), turn in 0.0..6.3f64) {
        use geo::{Area, BooleanOps};
        let spoke = |step: i32| {
            let (angle, radius) = (f64::from(step) * std::f64::consts::TAU / 700.0, 60.0 + 5.0 * f64::from(step % 3));
            (4.0 + radius * angle.cos() - 65.0 * turn.cos(), 4.0 + radius * angle.sin() - 65.0 * turn.sin())
        };
        let large = placed(&[(0..700).map(spoke).collect()], 0.0, polygon);
        let small = alone("make_valid", &placed(&small, 0.0, polygon));
        prop_assume!(flat_areas(&small)[0] > 0.0);
        let expected = polygons(&small, 0).intersection(&polygons(&large, 0)).unsigned_area();
        assert_same(total(flat_areas(&overlaid("intersect", &large, &small).table)), expected);
        assert_same(total(flat_areas(&overlaid("difference", &small, &large).table)), flat_areas(&small)[0] - expected);
    }
}

proptest! {
    #![proptest_config(seeded(1500))]

    /// Lines are simple here, since `geo` rounds the places where one crosses itself.
    #[test]
    fn the_matrix_is_the_one_that_geo_finds(paths in paths(2), kinds in [0..4usize, 0..4usize]) {
        let shapes = [0, 1].map(|side| {
            let path = &paths[side % paths.len()][side % 2..];
            match kinds[side] {
                0 => point(path[0].0, path[0].1),
                1 => line(&path[..2]),
                _ => polygon(path),
            }
        });
        let stored: Shapes = shapes.iter().cloned().map(Some).collect();
        if stored.iter().flatten().all(|shape| flaw(shape, false).is_none()) {
            let ([a, b], expected) = ([0, 1].map(|row| Prepared::of(stored.get(row).unwrap(), false)), shapes[0].relate(&shapes[1]));
            prop_assert!(expected.matches(&a.relate(&b).to_string()).unwrap(), "{} is not {:?}", a.relate(&b), expected);
            prop_assert_eq!([a.intersects(&b), a.covers(&b), a.touches(&b)], [expected.is_intersects(), expected.is_covers(), expected.is_touches()]);
        }
    }
}
