//! What SQLite lacks, or would get wrong for an analyst. `docs/expressions.md` lists these.

use crate::{Places, agree};
use alidade_gis::expr::Expr;
use alidade_project::{Crs, Table};
use geo::{Geometry, line_string, point, polygon};
use serde_json::json;

#[test]
fn each_documented_departure_holds() {
    let mut places = Places::recorded();
    for (text, expected) in [
        ("7 / 2", json!(3.5)),
        ("7.5 % 2", json!(1.5)),
        ("round(1250, -2)", json!(1300)),
        ("CAST('n/a' AS INTEGER)", json!(null)),
        ("CAST('12 m' AS REAL)", json!(null)),
        ("CAST('1e3' AS INTEGER)", json!(1000)),
        ("CAST('True' AS BOOLEAN)", json!(1)),
        ("CAST('2024-02-29 10:00' AS DATE)", json!("2024-02-29")),
        ("2.0 || true", json!("2true")),
        ("upper('Zürich') || lower('МОСКВА')", json!("ZÜRICHмосква")),
        ("'Москва' LIKE 'мос%' AND name ILIKE 'ANCH%' AND name NOT ilike 'x'", json!(1)),
        ("seen = '2024-02-29' AND seen <= DATE '2024-02-29' AND seen = '2024-02-29 12:30:45'", json!(1)),
        ("seen IN ('2024-02-29T01:00', '2024-02-29', '2024-02-29T02:00')", json!(1)),
        ("datetime('2024-01-01T01:00+02:00') = '2023-12-31T23:00Z'", json!(1)),
        ("year('2024-01-01T01:00+02:00') * 100 + hour('2024-01-01T01:00+02:00')", json!(202_401)),
        ("datetime(built, '+90 minutes')", json!("1914-02-28T01:30:00")),
        ("coalesce(built, seen)", json!("1914-02-28T00:00:00")),
        ("month(built) || '/' || day(built) || ' ' || minute(seen)", json!("2/28 30")),
        ("lpad(2020, 5, '0') || rpad('abc', 2) || left(name, 2) || right(name, -6)", json!("02020abcAnage")),
        ("split_part('a,b,c', ',', 2) || split_part('a,b,c', ',', -1) || concat(NULL, 1, 'x')", json!("bc1x")),
    ] {
        let first = &places.evaluate(text).unwrap_or_else(|error| panic!("{text}: {error}"))[0];
        assert!(agree(first, &expected), "{text} gave {first}");
    }
}

fn shapes(rows: Vec<Option<Geometry>>, crs: Crs) -> Places {
    Places::of(&Table::with_shapes(rows.into_iter().collect(), crs))
}

#[test]
fn geometry_is_measured_on_the_ground_in_any_crs() {
    // An octant of the WGS84 ellipsoid, whose area is 510,065,621.724 km², and a degree of its equator.
    let octant = polygon![(x: 0., y: 0.), (x: 90., y: 0.), (x: 90., y: 90.), (x: 0., y: 90.)];
    let degree = line_string![(x: 0., y: 0.), (x: 1., y: 0.)];
    let mut places =
        shapes(vec![Some(octant.into()), Some(degree.into()), Some(point!(x: 3., y: 4.).into()), None], Crs::wgs84());
    for (text, expected) in [
        ("round(ST_Area(geometry) * 8 / 1e6)", json!([510_065_622, 0, 0, null])),
        ("round(st_length(geom))", json!([0, 111_319, 0, null])),
        ("ST_X(geometry) * 10 + ST_Y(geometry)", json!([null, null, 34, null])),
        ("round(ST_X(ST_Centroid(geometry)), 6)", json!([45, 0.5, 3, null])),
        ("ST_GeometryType(geometry)", json!(["Polygon", "LineString", "Point", null])),
        ("geometry IS NULL", json!([0, 0, 0, 1])),
        ("ST_NPoints(geometry)", json!([5, 2, 1, null])),
        ("ST_IsEmpty(geometry) OR ST_Z(geometry) IS NOT NULL", json!([0, 0, 0, null])),
    ] {
        let column = places.evaluate(text).unwrap();
        assert!(agree(&column, &expected), "{text} gave {column}");
    }
    // At 60° north, 1,000 units of Web Mercator are 1,000 cos φ / √(1 − e² sin² φ) metres.
    let line = line_string![(x: 0., y: 8_399_737.89), (x: 1000., y: 8_399_737.89)];
    let mut places = shapes(vec![Some(line.into())], alidade_gis::crs::web_mercator());
    assert_eq!(places.evaluate("round(ST_Length(geometry), 2)"), Ok(json!([501.26])));
}

#[test]
fn a_measure_that_the_layer_cannot_have_is_refused() {
    let square = polygon![(x: 0., y: 0.), (x: 1., y: 0.), (x: 1., y: 1.)];
    let layer = shapes(vec![Some(square.into())], Crs::wgs84()).layer;
    let corrected = |text| Expr::condition(text, &layer).err().unwrap().corrected;
    assert_eq!(corrected("ST_Length(geometry) > $area").unwrap(), "ST_Perimeter(geometry) > ST_area(geometry)");
    assert_eq!(corrected("ST_Y(geometry) > 0").unwrap(), "ST_Y(ST_Centroid(geometry)) > 0");
    assert_eq!(corrected("ST_Area(ST_Transform(geometry, 3857)) > 0"), None);
}
