//! Each of the engine's functions, in an expression and in a query. Text and JSON are as SQLite or PostgreSQL documents
//! them, dates are from a calendar, and measures are from the ellipsoid's formulas.

use super::bench;
use serde_json::{Value, json};

/// Of the zone from 0 to 1 degree east and north.
fn check(cases: &[(&str, Value)]) {
    let (mut bench, mut wrong) = (bench(), Vec::new());
    for (text, expected) in cases {
        let ours = bench.call("query_layer", json!({ "layer": "zones", "select": [text], "limit": 1 }));
        let ours = ours
            .map_or_else(|error| error.to_string().into(), |outcome| outcome.report.table.unwrap().rows[0][0].clone());
        let in_sql = bench.sql(&format!("SELECT {text} FROM zones LIMIT 1"));
        if ours != *expected || in_sql[0][0] != *expected {
            wrong.push(format!("{text} gave {ours} and {in_sql}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn text_and_regular_expressions() {
    check(&[
        ("initcap('o''NEIL-smith élan')", json!("O'neil-Smith Élan")),
        ("unaccent('Łódź, Straße, Việt, й')", json!("Lodz, Strasse, Viet, й")),
        ("reverse('ab') || repeat('c', 2) || translate('12345', '143', 'ax') || char(72, 105)", json!("bacca2x5Hi")),
        ("concat_ws('-', zone, NULL, unicode('é'), levenshtein('kitten', 'sitting'))", json!("A-233-3")),
        ("starts_with('abc', 'ab') AND ends_with('abc', 'bc') AND NOT contains('abc', 'B')", json!(true)),
        ("printf('%05d|%-3s|%.2f|%,d|%+d%%', 42, zone, 2.5, -1234567, 3)", json!("00042|A  |2.50|-1,234,567|+3%")),
        ("round(degrees(asin(1) + acos(1) + atan(1)) + log2(8))", json!(138.0)),
        (
            "'AB12' REGEXP '^[A-Z]+\\d+$' AND regexp_like('ab', '^A', 'i') AND 'ab' NOT GLOB 'A*' AND 'a.c' GLOB '[a-b].?'",
            json!(true),
        ),
        (
            "regexp_extract('12 High St', '(\\d+) (\\w+)') || regexp_extract('12 High St', '(\\d+) (\\w+)', 2)",
            json!("12High"),
        ),
        ("regexp_extract('none', '\\d')", json!(null)),
        ("regexp_replace('a1b22', '(\\d+)', '<\\1$1x>') || regexp_count('a1b22', '\\d')", json!("a<11x>b<2222x>3")),
        ("regexp_split('a, b;c', '[,;] ?')", json!(["a", "b", "c"])),
        ("repeat('a', 5000) REGEXP '(a*)*b'", json!(false)),
    ]);
}

#[test]
fn dates() {
    check(&[
        ("to_date('3 March 2021', '%d %B %Y')", json!("2021-03-03")),
        ("to_date('sep-24', '%b-%y')", json!("2024-09-01")),
        ("to_date('30/02/2021', 'DD/MM/YYYY')", json!(null)),
        ("to_timestamp('1/2/2024 1:05 PM +0530', '%m/%d/%Y %I:%M %p %z')", json!("2024-01-02T13:05:00+05:30")),
        ("to_timestamp(86400)", json!("1970-01-02T00:00:00Z")),
        ("strftime('%a %e %b %Y', since) || to_char(since, ' DD.MM.YY')", json!("Fri 31 Jan 2020 31.01.20")),
        ("dayname(since) || monthname(make_date(2024, 12, 1))", json!("FridayDecember")),
        (
            "json_array(quarter(since), week('2021-01-03'), date_part('dow', since), second('2020-01-01 00:00:07'))",
            json!([1, 53, 5, 7]),
        ),
        (
            "date_trunc('week', since) || date(date_trunc('quarter', '2024-08-15'))",
            json!("2020-01-27T00:00:002024-07-01"),
        ),
        (
            "json_array(date_diff('year', since, '2024-01-30'), date_diff('months', '2020-03-31', since), date_diff('day', since, '2020-03-01'))",
            json!([3, -2, 30]),
        ),
        ("date_diff('hour', '2024-01-01T12:00Z', '2024-01-01T12:00-05:00')", json!(5)),
    ]);
}

#[test]
fn json() {
    check(&[
        ("tags ->> 1 || json_extract('{\"a\":[{\"b c\":2}]}', '$.a[#-1].\"b c\"')", json!("y2")),
        (
            "json_object('t', tags, 'd', since, 'n', NULL, 'in', '{\"a\":[1]}' -> 'a')",
            json!({ "t": ["x", "y"], "d": "2020-01-31", "n": null, "in": [1] }),
        ),
        (
            "json_array(json_array_length(tags), json_type(tags), json_valid('{'), json_contains(tags, 'x'))",
            json!([2, "array", false, true]),
        ),
        (
            "json_array(json_keys(CAST('{\"k\":1}' AS JSON)), split('a;b', ';'), json('nonsense'))",
            json!([["k"], ["a", "b"], null]),
        ),
    ]);
}

#[test]
fn geometry() {
    let east = "ST_MakeEnvelope(0.5, 0, 3, 1)";
    check(&[
        // A degree of the equator is 111,319.49 m, and the zone has 12,308.46 square km.
        ("round(ST_Area(ST_Transform(geometry, 3395), 'EPSG:6933') / 1e6)", json!(12308.0)),
        ("round(ST_Length(ST_GeomFromText('LINESTRING(179.5 0,-179.5 0)')))", json!(111_319.0)),
        ("round(ST_Distance(geometry, ST_Point(2, 0)))", json!(111_319.0)),
        (
            "ST_DWithin(geometry, ST_Point(2, 0), 111320) AND NOT ST_DWithin(geometry, ST_Point(2, 0), 111000)",
            json!(true),
        ),
        ("round(ST_Distance(ST_Point(0, 60), ST_Point(1, 60), 3857))", json!(111_319.0)),
        (
            "ST_Perimeter(ST_MakeEnvelope(0, 0, 3, 4, 27700), 27700) + ST_Length(ST_MakeLine(ST_Point(0, 0, 27700), ST_Point(3, 4, 27700)), 27700)",
            json!(19.0),
        ),
        ("round(ST_Area(ST_Buffer(ST_SetSRID(ST_MakePoint(0, 8e6), 3857), 100)) / pi(), -2)", json!(10_000.0)),
        (&format!("round(ST_Area(ST_Intersection(geometry, {east})) / 1e6)"), json!(6154.0)),
        (
            &format!(
                "json_array(ST_XMax(ST_Union(geometry, {east})), ST_XMax(ST_Difference(geometry, {east})), ST_NumGeometries(ST_SymDifference(geometry, {east})))"
            ),
            json!([3.0, 0.5, 2]),
        ),
        ("ST_Area(ST_Intersection(geometry, ST_Point(9, 9)))", json!(0.0)),
        (
            &format!(
                "json_array(ST_Overlaps(geometry, {east}), ST_Touches(geometry, {east}), ST_Disjoint(geometry, {east}), ST_Crosses(ST_Boundary({east}), geometry))"
            ),
            json!([true, false, false, true]),
        ),
        (
            "ST_Contains(geometry, ST_Transform(ST_PointOnSurface(geometry), 3395)) AND ST_Within(ST_Centroid(geometry), geometry)",
            json!(true),
        ),
        (
            "ST_Covers(geometry, ST_Point(0, 0)) AND ST_CoveredBy(geometry, ST_Envelope(geometry)) AND ST_Equals(geometry, ST_ConvexHull(geometry))",
            json!(true),
        ),
        ("ST_IsValid(geometry) AND NOT ST_IsValid(ST_GeomFromText('POLYGON((0 0,1 1,1 0,0 1,0 0))'))", json!(true)),
        (
            "ST_GeometryType(ST_MakeValid(ST_GeomFromText('POLYGON((0 0,1 1,1 0,0 1,0 0))'))) || ST_IsValidReason(geometry)",
            json!("MultiPolygonValid Geometry"),
        ),
        (
            "ST_AsText(ST_Multi(ST_EndPoint(ST_GeomFromText('SRID=27700;LINESTRING(1 2,3 4)'))))",
            json!("MULTIPOINT ((3 4))"),
        ),
        (
            "json_array(ST_Dimension(geometry), ST_NumInteriorRings(geometry), ST_YMin(geometry), ST_M(ST_GeomFromText('POINT M(1 2 3)')))",
            json!([2, 0, 0.0, 3.0]),
        ),
        ("ST_NPoints(CASE WHEN open THEN coalesce(NULL, ST_Centroid(geometry)) ELSE geometry END)", json!(1)),
    ]);
}

#[test]
fn what_would_mislead_is_refused_or_reported() {
    let mut bench = bench();
    bench.check(&[
        ("SELECT ST_Area(ST_Transform(geometry, 3857)) FROM zones", json!("leave out ST_Transform")),
        ("SELECT ST_Area(geometry, 4326) FROM zones", json!("is in degrees")),
        ("SELECT ST_Intersects(geometry, ST_Point(530000, 180000)) FROM zones", json!("Name the CRS")),
        ("SELECT ST_Transform(geometry, zone) FROM zones", json!("has to be a CRS")),
        ("SELECT geometry = geometry FROM zones", json!("Use geometry in an ST_ function")),
        ("SELECT repeat(repeat('a', 10000), 10000)", json!("more than 16 MB")),
    ]);
    let condition = "ST_Intersects(geometry, ST_GeomFromText('POLYGON((0 0,1 1,1 0,0 1,0 0))'))";
    let args = json!({ "algorithm": "filter", "params": { "layer": "zones", "where": condition } });
    let warnings = bench.call("run_algorithm", args).unwrap().report.receipt.warnings;
    assert!(warnings.iter().any(|warning| warning.to_string().contains("were repaired")), "{warnings:?}");
}
