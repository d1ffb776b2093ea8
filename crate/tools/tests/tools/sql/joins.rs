//! Joins use an index. The limit on pairs shows it: it is set far below the product of the rows.

use crate::bench::Bench;
use alidade_gis::expr;
use alidade_gis::sql::{Limits, Statement};
use alidade_message::Result;
use alidade_sqlite::Database;
use serde_json::json;

/// 400 points a tenth of a degree apart across the antimeridian, and a square round each in Web Mercator.
fn grid() -> Bench {
    let mut bench = Bench::default();
    let points = "WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 399),
        at AS (SELECT i, (179.05 + i % 20 * 0.1 + 180) % 360 - 180 AS x, floor(i / 20) * 0.1 AS y FROM n)
        SELECT i, 'k' || i AS code, x, y, to_timestamp(i * 86400) AS seen, ST_Point(x, y) AS geometry FROM at";
    let squares = "SELECT upper(code) AS code, seen, date(seen) AS day,
        ST_Transform(ST_MakeEnvelope(x - 0.04, y - 0.04, x + 0.04, y + 0.04), 3857) AS geometry FROM points";
    for (sql, output) in [(points, "points"), (squares, "squares")] {
        bench.call("run_sql", json!({ "sql": sql, "output": output })).unwrap();
    }
    bench
}

fn count(bench: &mut Bench, sql: &str) -> Result<i64> {
    expr::begin_job(None);
    let statement = Statement::plan(sql, false, &mut |name| bench.project.find(name).cloned())?;
    let tables = statement.inputs.iter().map(|input| bench.workbench.chunks.load(&input.layer.data, input.select()));
    let (tables, database) = (tables.collect::<Result<_>>()?, Database::open(&[], &mut || Ok(()))?);
    let answer = statement.run(database, tables, Limits { rows: 1, pairs: 1000 }, &|_| {})?;
    Ok(answer.table.fields[0].column.get(0).as_f64().unwrap() as i64)
}

#[test]
fn keys_and_places_are_looked_up() {
    let mut bench = grid();
    // Neighbours are 11.1 km apart and diagonal ones 15.7, so 20 by 19 pairs lie each way.
    let near = 400 + 4 * 20 * 19;
    for (from, rows) in [
        ("points p JOIN squares s ON upper(p.code) = s.code", 400),
        ("points p LEFT JOIN (SELECT * FROM squares) s ON lower(p.code) = lower(s.code)", 400),
        ("points p, squares s WHERE p.seen = s.seen", 400),
        ("points p JOIN squares s ON p.seen = s.day", 400),
        ("points p JOIN squares s ON ST_Within(p.geometry, s.geometry)", 400),
        ("squares s LEFT JOIN points p ON ST_Contains(s.geometry, p.geometry) WHERE p.i >= 100", 300),
        ("squares a, squares b WHERE ST_Intersects(a.geometry, b.geometry)", 400),
        ("points a JOIN points b ON ST_DWithin(a.geometry, b.geometry, 12000)", near),
        ("points a JOIN points b ON 12000 > ST_Distance(b.geometry, a.geometry)", near),
        ("points a JOIN points b ON ST_DWithin(a.geometry, b.geometry, 12000, 3857)", near - 40),
        ("points a JOIN points b ON ST_Intersects(a.geometry, ST_Buffer(b.geometry, 100))", 400),
        ("squares s WHERE EXISTS (SELECT 1 FROM points p WHERE ST_Intersects(p.geometry, s.geometry) AND p.i < 7)", 7),
        ("squares s WHERE (SELECT max(i) FROM points p WHERE upper(p.code) = s.code) > 389", 10),
    ] {
        assert_eq!(count(&mut bench, &format!("SELECT count(*) FROM {from}")), Ok(rows), "{from}");
    }
}

#[test]
fn a_product_or_an_endless_query_stops_and_says_what_to_use() {
    let mut bench = grid();
    for sql in [
        "SELECT count(*) FROM points a, points b WHERE a.i + b.i < 0",
        "SELECT min((SELECT min(ST_Distance(a.geometry, b.geometry)) FROM points b WHERE a.i <> b.i)) FROM points a",
        "SELECT count(*) FROM points a LEFT JOIN points b ON a.i + b.i < 0",
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n",
    ] {
        let error = count(&mut bench, sql).unwrap_err();
        assert!(error.kind == "too_costly" && error.to_string().contains("algorithm nearest"), "{sql}: {error}");
    }
}

#[test]
fn only_the_columns_that_are_named_are_loaded() {
    let bench = grid();
    let statement =
        Statement::plan("SELECT x FROM points WHERE i > 1", false, &mut |name| bench.project.find(name).cloned());
    let inputs = statement.unwrap().inputs;
    assert_eq!((inputs.len(), inputs[0].select().geometry), (1, false));
    assert_eq!(inputs[0].select().fields.unwrap(), ["x", "i"]);
}
