//! Expected values: GEOS 3.14 and PROJ 9.5, through shapely and pyproj.

use crate::layers::*;
use crate::support::*;
use alidade_project::{GeometryKind, Measures, Shapes, Table};

#[test]
fn polygons_and_lines_keep_what_is_inside() {
    let output = overlaid("clip", &parcels(), &zones());
    assert_all_near(&flat_areas(&output.table), &[3578.463045867023, 976.0885922305291]);
    assert_eq!((output.table.fields.len(), cells(&output.table, "name")), (1, "a b".into()));
    assert_all_near(&flat_lengths(&overlaid("clip", &road(), &parcels()).table), &[149.27474100766673]);
}

#[test]
fn the_border_is_inside_and_touching_is_not() {
    let rows = [
        "POINT(0 5)",
        "LINESTRING(0 2,0 4)",
        "LINESTRING(-3 0,0 0)",
        "POLYGON((0 0,0 9,-9 0,0 0))",
        "",
        "MULTIPOINT(1 1,20 20)",
    ];
    let output = overlaid("clip", &layer(&rows), &layer(&["POLYGON((0 0,9 0,9 9,0 9,0 0))"]));
    assert_eq!(output.table.ids, [1, 2, 6]);
    assert_eq!(output.table.shapes().unwrap().get(2).unwrap().kind(), GeometryKind::MultiPoint);
    assert_says(&output, "Kept 2 features whole, cut 1 feature, and left out 2 features");
    assert_says(&output, "1 feature (id 5) of \"0\", without geometry");
}

#[test]
fn what_is_wholly_inside_keeps_its_heights() {
    let mut shapes = Shapes::default();
    let line = shapes.open(GeometryKind::LineString);
    [20.0, 120.0].into_iter().for_each(|x| shapes.vertex_with((x, 60.0).into(), Measures { z: x, ..Measures::NONE }));
    shapes.close(line);
    let input = Table::with_shapes(shapes, epsg(3857));
    let output = overlaid("clip", &input, &parcels());
    assert_eq!((&output.table, output.receipt.warnings.len()), (&input, 0));
    assert_says(&overlaid("clip", &input, &zones()), "no Z or M");
}

#[test]
fn an_overlay_in_another_system_may_reach_round_the_world() {
    let square =
        layer_in(32631, &["POLYGON((440000 5400000,480000 5400000,480000 5440000,440000 5440000,440000 5400000))"]);
    let strip = table([rectangle(2.0, -90.0, 2.5, 49.0), rectangle(60.0, -40.0, 179.0, 60.0)]);
    assert_near(flat_areas(&overlaid("clip", &square, &strip).table)[0], 645_770_193.23, 1e-6);
}

#[test]
fn lines_and_polygons_go_the_short_way_across_180() {
    let across = table([line(&[(179.0, 0.0), (-179.0, 2.0)]), rectangle(179.0, 0.0, -179.0, 1.0)]);
    let clipped =
        overlaid("clip", &across, &table([rectangle(179.5, -5.0, -179.75, 5.0), rectangle(0.0, -5.0, 5.0, 5.0)])).table;
    assert_eq!(corners(&clipped, 0), [(179.5, 0.5), (180.0, 1.0), (-180.0, 1.0), (-179.75, 1.25)]);
    assert_eq!(flat_areas(&clipped)[1], 0.75);
}

#[test]
fn of_two_rings_round_a_pole_either_may_come_first() {
    let [inner, outer] = [-89, -80].map(|y| format!("(-180 {y},-90 {y},0 {y},90 {y},135 {y},-180 {y})"));
    let [usual, swapped] =
        [[&outer, &inner], [&inner, &outer]].map(|[a, b]| layer_in(4326, &[&format!("POLYGON({a},{b})")]));
    assert_eq!(area(&swapped, 0), area(&usual, 0));
    for band in [usual, swapped] {
        assert_eq!(flat_areas(&overlaid("clip", &band, &table([rectangle(0.0, -90.0, 10.0, 0.0)])).table), [90.0]);
    }
}
