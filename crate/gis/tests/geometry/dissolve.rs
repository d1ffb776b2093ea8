//! Expected values: GEOS, through shapely; sums of squares and triangles.

use crate::layers::{cells, flat_lengths, layer};
use crate::support::*;
use alidade_gis::algorithms::Output;
use alidade_project::{Column, Crs, FieldType, Shapes, Table, Value};
use geo::{Area, BooleanOps, CoordsIter, Geometry, MultiPolygon, Polygon, Validation, wkt};
use proptest::prelude::*;
use serde_json::json;

fn dissolve(rows: impl IntoIterator<Item = Geometry>) -> Output {
    run("dissolve", json!({ "layer": "0" }), &[&table(rows)])
}

#[test]
fn groups_are_counted_and_summed() {
    let shapes = [
        Some(rectangle(0.0, 0.0, 1.0, 1.0)),
        Some(rectangle(5.0, 0.0, 6.0, 1.0)),
        Some(rectangle(1.0, 0.0, 2.0, 1.0)),
        None,
    ];
    let mut input = Table::with_shapes(shapes.into_iter().collect::<Shapes>(), Crs::wgs84());
    let (a, most) = (Value::Text("a"), Value::Int(i32::MAX.into()));
    input.add_field("zone", Column::from_values(FieldType::Text, [a, Value::Null, a, a]));
    input.add_field("count", Column::from_values(FieldType::Int32, [most, Value::Null, Value::Null, most]));
    let output = run(
        "dissolve",
        json!({ "layer": "0", "by": ["zone", "ZONE"], "aggregates": ["sum(count) AS total"] }),
        &[&input],
    );
    let columns: Vec<_> =
        output.table.fields.iter().map(|field| (&*field.name, field.column.iter().collect())).collect();
    let expected = [
        ("zone", vec![Value::Null, a]),
        ("total", vec![Value::Null, Value::Int(4_294_967_294)]),
        ("count", vec![Value::Int(1), Value::Int(3)]),
    ];
    assert_eq!(columns, expected);
    assert_eq!((polygons(&output.table, 1).0.len(), polygons(&output.table, 1).unsigned_area()), (1, 2.0));
    assert_says(&output, "no geometry in 1 feature (id 4)");
    assert_says(&output, "\"zone\" is null in 1 row");
}

#[test]
fn what_is_invalid_is_repaired_as_geos_does_by_structure() {
    // The areas are those of GEOS's `make_valid(method="structure")`.
    let cases: [(Geometry, f64); 8] = [
        (wkt!(POLYGON((0. 0.,2. 2.,2. 0.,0. 2.,0. 0.))).into(), 2.0),
        (wkt!(POLYGON((0. 0.,2. 0.,2. 2.,3. 3.,2. 2.,0. 2.,0. 0.))).into(), 4.0),
        (wkt!(POLYGON((0. 0.,2. 0.,2. 2.,0. 2.,0. 0.),(5. 5.,6. 5.,6. 6.,5. 6.,5. 5.))).into(), 5.0),
        (wkt!(POLYGON((0. 0.,2. 0.,2. 2.,0. 2.,0. 0.),(1. 1.,3. 1.,3. 3.,1. 3.,1. 1.))).into(), 3.0),
        (wkt!(POLYGON((0. 0.,2. 0.,2. 2.,0. 2.,0. 0.),(0. 1.,1. 0.5,2. 1.,1. 1.5,0. 1.))).into(), 3.0),
        (wkt!(POLYGON((0. 0.,4. 0.,4. 4.,0. 4.,0. 0.,1. 2.,2. 1.,0. 0.))).into(), 14.5),
        (wkt!(MULTIPOLYGON(((0. 0.,4. 0.,4. 4.,0. 4.,0. 0.)),((1. 1.,2. 1.,2. 2.,1. 1.)))).into(), 16.0),
        (wkt!(MULTIPOLYGON(((0. 0.,1. 0.,1. 1.,0. 0.)),((0. 0.,1. 1.,0. 1.,0. 0.)))).into(), 1.0),
    ];
    for (geometry, expected) in cases {
        let output = dissolve([geometry]);
        assert_says(&output, "repaired");
        assert!(polygons(&output.table, 0).is_valid());
        assert_eq!(polygons(&output.table, 0).unsigned_area(), expected);
    }
    let touching = wkt!(POLYGON((0. 0.,4. 0.,4. 4.,0. 4.,0. 0.),(0. 2.,2. 1.,2. 3.,0. 2.)));
    assert_eq!(dissolve([touching.into()]).receipt.warnings, []);
    assert_says(&dissolve([polygon(&[(0.0, 0.0), (1.0, 1.0), (2.0, 2.0)])]), "enclose no area");
}

#[test]
fn points_and_lines_lose_only_their_repeats() {
    let merged = |rows: Vec<Geometry>| dissolve(rows).table.shapes().unwrap().get(0).unwrap().to_geo();
    assert_eq!(merged(vec![point(1.0, 2.0), point(1.0, 2.0)]), point(1.0, 2.0));
    let lines = vec![line(&[(0.0, 0.0), (1.0, 0.0)]), line(&[(2.0, 0.0), (1.0, 0.0), (0.0, 0.0)])];
    let Geometry::MultiLineString(lines) = merged(lines) else { panic!("two lines") };
    assert_eq!((lines.0.len(), lines.coords_count()), (2, 4));
    let mixed = merged(vec![point(1.0, 2.0), line(&[(0.0, 0.0), (1.0, 0.0)]), rectangle(0.0, 0.0, 1.0, 1.0)]);
    assert!(matches!(mixed, Geometry::GeometryCollection(members) if members.len() == 3));
}

#[test]
fn lines_are_split_where_they_meet() {
    let lines = layer(&["LINESTRING(0 0,9 0)", "LINESTRING(7 0,12 0)", "LINESTRING(2 -1,2 1)"]);
    let merged = run("dissolve", json!({ "layer": "0" }), &[&lines]).table;
    assert_eq!((flat_lengths(&merged), merged.shapes().unwrap().get(0).unwrap().parts().len()), (vec![14.0], 6));
}

#[test]
fn only_what_touches_is_merged_on_request() {
    let corners = [(0.0, 0.0), (5.0, 5.0), (2.0, 2.0), (1.0, 1.0), (179.0, 0.0), (-180.0, 0.5), (6.0 + 1e-12, 5.5)];
    let mut input = table(corners.map(|(x, y)| rectangle(x, y, x + 1.0, y + 1.0)));
    input.add_field("n", Column::from_values(FieldType::Int32, (0..7).map(|n| Value::Int(1 << n))));
    let params = json!({ "layer": "0", "separate_disjoint": true, "aggregates": ["sum(n) AS n", "count(*)"] });
    let sets = run("dissolve", params, &[&input]).table;
    assert_eq!((sets.fields.len(), cells(&sets, "n"), cells(&sets, "count")), (2, "13 66 48".into(), "3 2 2".into()));
}

#[test]
fn more_polygons_than_one_overlay_takes_make_one() {
    let square = |x: f64, y: f64| rectangle(x * 0.01, y * 0.01, (x + 1.0) * 0.01, (y + 1.0) * 0.01);
    let merged = polygons(&dissolve((0..4900).map(|n| square(f64::from(n % 70), f64::from(n / 70)))).table, 0);
    assert_eq!((merged.0.len(), merged.coords_count()), (1, 281));
    assert_near(merged.unsigned_area(), 0.49, 1e-12);
}

proptest! {
    #![proptest_config(seeded(48))]

    /// Courses of bricks, turned: each corner lies on a neighbour's edge, but for rounding.
    #[test]
    fn a_wall_of_bricks_has_no_slivers_and_keeps_its_coordinates(
        angle in 0.0..6.3f64,
        origin in (-170.0..170.0, -70.0..70.0),
        jitter in prop::sample::select(vec![0.0, 1e-13]),
    ) {
        let ((sin, cos), origin): (_, (f64, f64)) = (angle.sin_cos(), origin);
        let input = table((0..30).map(|n| {
            let (x, y) = (f64::from(n % 5) + f64::from(n / 5 % 2) * 0.37, f64::from(n / 5));
            let place = |(x, y): (f64, f64)| {
                (origin.0 + (x * cos - y * sin) * 0.01 + jitter * f64::from(n % 3), origin.1 + (x * sin + y * cos) * 0.01)
            };
            polygon(&[(x, y), (x + 1.0, y), (x + 1.0, y + 1.0), (x, y + 1.0)].map(place))
        }));
        let wall = polygons(&run("dissolve", json!({ "layer": "0" }), &[&input]).table, 0);
        prop_assert!(wall.is_valid() && wall.0.len() == 1 && wall.0[0].interiors().is_empty());
        prop_assert!(wall.coords_iter().all(|at| input.shapes().unwrap().vertices().contains(&at)));
        assert_near(wall.unsigned_area(), 30e-4, 1e-7);
    }

    #[test]
    fn winding_and_row_order_change_nothing_and_areas_add_up(
        triangles in prop::collection::vec((prop::array::uniform3((0.0..1.0, 0.0..1.0)), any::<bool>()), 2..40),
    ) {
        let plain: Vec<Geometry> = triangles.iter().map(|(ring, _)| polygon(ring)).collect();
        let turned = triangles.iter().rev().map(|&([a, b, c], flip)| polygon(&if flip { [c, b, a] } else { [b, c, a] }));
        let [first, second] = [dissolve(plain.clone()), dissolve(turned)].map(|output| polygons(&output.table, 0));
        prop_assert!(first.is_valid());
        prop_assert_eq!((first.0.len(), first.coords_count()), (second.0.len(), second.coords_count()));
        assert_near(first.unsigned_area(), second.unsigned_area(), 1e-9);
        // What each triangle adds to those before it.
        let (mut covered, mut total) = (MultiPolygon(vec![]), 0.0);
        for triangle in plain.into_iter().map(|triangle| Polygon::try_from(triangle).unwrap()) {
            total += triangle.unsigned_area() - covered.intersection(&triangle).unsigned_area();
            covered = covered.union(&triangle);
        }
        assert_near(first.unsigned_area(), total, 1e-5);
    }
}
