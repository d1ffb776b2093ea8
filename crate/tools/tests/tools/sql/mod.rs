//! `run_sql`. Expected rows are worked out by hand from these few, and measures come from formulas.

mod agreement;
mod functions;
mod joins;

use crate::bench::Bench;
use alidade_project::{Actor, FieldType};
use alidade_tools::{Safety, Scope, find_tool};
use serde_json::{Value, json};

const ZONES: &str = r#"{"type":"FeatureCollection","features":[
{"type":"Feature","properties":{"zone":"A","open":true,"since":"2020-01-31","tags":["x","y"]},"geometry":{"type":"Polygon","coordinates":[[[0,0],[1,0],[1,1],[0,1],[0,0]]]}},
{"type":"Feature","properties":{"zone":"B","open":false,"since":null,"tags":["y"]},"geometry":{"type":"Polygon","coordinates":[[[1,0],[2,0],[2,1],[1,1],[1,0]]]}},
{"type":"Feature","properties":{"zone":"C","open":null,"since":"2024-02-29","tags":null},"geometry":null}]}"#;
const WELLS: &str = "name,zone,depth,serial,lon,lat
one,A,10,9007199254740993,0.25,0.5
two,A,30,2,0.75,0.5
three,B,,3,1.5,0.5
four,D,20,4,5,0
";

fn bench() -> Bench {
    let mut bench = Bench::default();
    let files = [("zones.geojson", ZONES.as_bytes()), ("old wells.csv", WELLS.as_bytes())];
    bench.import(&files, json!({ "credits": ["Town", ""] })).unwrap();
    bench.call("run_sql", json!({ "sql": "SELECT * FROM \"old wells\"", "output": "wells" })).unwrap();
    bench
}

impl Bench {
    #[track_caller]
    fn sql(&mut self, sql: &str) -> Value {
        match self.call("run_sql", json!({ "sql": sql })) {
            Ok(outcome) => outcome.report.table.unwrap().rows.into(),
            Err(error) => format!("{}: {error}", error.kind).into(),
        }
    }

    #[track_caller]
    fn check(&mut self, cases: &[(&str, Value)]) {
        let answers = cases.iter().map(|(sql, expected)| (sql, self.sql(sql), expected));
        let is_wrong = |(_, given, expected): &(_, Value, &Value)| match (given.as_str(), expected.as_str()) {
            (Some(error), Some(words)) => !error.contains(words),
            _ => given != *expected,
        };
        let wrong: Vec<_> = answers.filter(is_wrong).map(|(sql, given, _)| format!("{sql}\n  gave {given}")).collect();
        assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    }
}

#[test]
fn joins_subqueries_and_windows() {
    bench().check(&[
        ("SELECT z.zone, count(w.rowid), sum(depth) FROM zones z LEFT JOIN wells w USING (zone) GROUP BY 1", json!([["A", 2, 40], ["B", 1, null], ["C", 0, null]])),
        ("SELECT z.zone, w.name FROM zones z FULL JOIN wells w ON z.zone = w.zone WHERE z.zone IS NULL OR name IS NULL ORDER BY 1", json!([["C", null], [null, "four"]])),
        ("SELECT name FROM wells ORDER BY depth DESC LIMIT 2 OFFSET 2;", json!([["one"], ["three"]])),
        ("SELECT name, rank() OVER w, lag(name, 1, '-') OVER w, median(depth) OVER () FROM wells WHERE depth > 10 WINDOW w AS (ORDER BY depth)", json!([["four", 1, "-", 25.0], ["two", 2, "four", 25.0]])),
        ("SELECT sum(depth) OVER (ORDER BY rowid ROWS 1 PRECEDING) FROM wells", json!([[10], [40], [30], [20]])),
        ("WITH deep AS (SELECT * FROM wells WHERE depth > (SELECT avg(depth) FROM wells)) SELECT name, depth / 4 FROM deep", json!([["two", 7.5]])),
        ("WITH RECURSIVE n(i) AS (VALUES (1) UNION ALL SELECT i + 1 FROM n WHERE i < 100) SELECT sum(i) FROM n", json!([[5050]])),
        ("SELECT zone FROM zones z WHERE NOT EXISTS (SELECT 1 FROM (SELECT * FROM wells w WHERE w.zone = z.zone))", json!([["C"]])),
        ("SELECT zone FROM wells WHERE zone NOT IN (SELECT zone FROM zones) UNION SELECT 'a' ORDER BY zone DESC", json!([["a"], ["D"]])),
        ("SELECT upper(zone) AS z, group_concat(name, '+' ORDER BY name DESC) FROM wells GROUP BY z HAVING count(*) > 1", json!([["A", "two+one"]])),
        ("SELECT max(serial), min(serial + 1) FILTER (WHERE depth = 10), percentile(depth, 25) FROM wells", json!([["9007199254740993", "9007199254740994", 15.0]])),
        ("SELECT value, count(*) FROM zones, json_each(tags) GROUP BY value", json!([["x", 1], ["y", 2]])),
        ("SELECT json_group_array(json_object('z', zone, 'open', open)) FROM zones WHERE since < DATE '2021-01-01'", json!([[[{ "z": "A", "open": true }]]])),
        ("SELECT count(DISTINCT geometry) FROM (SELECT geometry FROM wells UNION ALL SELECT geometry FROM \"old wells\")", json!([[4]])),
        ("SELECT ST_AsText(ST_Extent(geometry)), ST_NumGeometries(ST_Union(geometry)) FROM zones", json!([["POLYGON ((0.0 0.0,2 0.0,2 1,0.0 1,0.0 0.0))", 1]])),
        ("SELECT name, features, geometry_type, crs, east, max_y FROM project_layers LIMIT 1", json!([["zones", 3, "Polygon", "EPSG:4326", 2.0, 1.0]])),
        ("SELECT type FROM project_fields WHERE layer = 'zones'", json!([["text"], ["boolean"], ["date"], ["json"]])),
    ]);
}

#[test]
fn only_one_select_runs_and_slips_are_named() {
    let refused = json!("Give one SELECT");
    bench().check(&[
        ("DELETE FROM wells", refused.clone()),
        ("ATTACH 'other.db' AS other", refused.clone()),
        ("PRAGMA table_list", refused.clone()),
        ("SELECT 1; DROP TABLE wells", refused.clone()),
        ("WITH a AS (SELECT 1) INSERT INTO wells SELECT * FROM a", refused),
        ("SELECT * FROM sqlite_master", json!("unknown_layer")),
        ("SELECT * FROM pragma_table_info('l0')", json!("cannot have that function in FROM")),
        ("SELECT load_extension('x')", json!("There is no function load_extension")),
        ("SELECT alidade(0)", json!("There is no function alidade")),
        ("SELECT zone FROM zones z JOIN wells w ON z.zone = w.zone", json!("zone could be z.zone or w.zone")),
        ("SELECT dept FROM wells", json!("The nearest is depth")),
        ("SELECT 1 FROM zones z JOIN wells w ON z.zone = w.depth", json!("z.zone is text, but a number is needed")),
        ("SELECT name FROM wells UNION SELECT depth FROM wells", json!("mixes text and int32")),
        ("SELECT name FROM wells WHERE ORDER BY 1", json!("cannot be read at: ORDER BY 1")),
        ("SELECT name FROM wells WHERE count(*) > 1", json!("misuse of aggregate")),
        (&format!("SELECT {}1{}", "(SELECT ".repeat(60), ")".repeat(60)), json!("nested")),
    ]);
}

#[test]
fn a_layer_keeps_types_geometry_crs_and_credits() {
    let mut bench = bench();
    let sql = "SELECT z.*, depth, w.zone FROM zones z LEFT JOIN wells w ON w.zone = z.zone AND depth = 10";
    let report = bench.call("run_sql", json!({ "sql": sql, "output": "joined" })).unwrap().report;
    let [zones, joined] = ["zones", "joined"].map(|name| bench.project.find(name).unwrap().clone());
    assert_eq!((&joined.data.fields[..4], &joined.data.geometry), (&zones.data.fields[..], &zones.data.geometry));
    assert_eq!((joined.data.fields[4].kind, &*joined.data.fields[5].name), (FieldType::Int32, "zone_2"));
    assert_eq!((report.receipt.rows_out, &joined.credits), (Some(3), &vec!["Town".to_owned()]));

    let sql = "SELECT *, ST_Transform(ST_Centroid(geometry), 3395) FROM zones";
    bench.call("run_sql", json!({ "sql": sql, "output": "centres" })).unwrap();
    bench.check(&[("SELECT ST_SRID(geometry), round(ST_X(geometry)) FROM centres LIMIT 1", json!([[3395, 55660.0]]))]);
}

#[test]
fn a_call_writes_only_with_an_output_and_records_what_it_read() {
    let bench = bench();
    let prepare = |args| {
        find_tool("run_sql").unwrap().prepare(args, Scope::new(&bench.project, Actor::Agent, &bench.environment))
    };
    let sql = "SELECT 1 FROM ZONES WHERE zone IN (SELECT zone FROM wells)";
    assert_eq!(prepare(json!({ "sql": sql })).unwrap().safety, Safety::Read);
    let step = prepare(json!({ "sql": sql, "output": "new" })).unwrap();
    let reads: Vec<_> = step.reads.iter().map(|read| &*read.name).collect();
    assert_eq!((step.safety, reads), (Safety::Write, vec!["zones", "wells"]));
    assert_eq!(prepare(json!({ "sql": sql, "output": "wells", "replace": true })).unwrap().safety, Safety::Destructive);
}

#[test]
fn an_error_keeps_the_values_that_it_quotes_private() {
    let mut bench = bench();
    for part in [
        "name REGEXP '(' || name",
        "json_extract('{}', '$' || name)",
        "date_diff(name, '2020-01-01', '2021-01-01')",
        "to_date('x', name)",
    ] {
        let error =
            bench.call("run_sql", json!({ "sql": format!("SELECT {part} FROM wells WHERE rowid = 3") })).unwrap_err();
        assert!(
            error.message.render(true).contains("three") && !error.message.render(false).contains("three"),
            "{error}"
        );
    }
}
