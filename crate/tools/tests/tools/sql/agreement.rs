//! Seeded random expressions over typed rows with nulls: our evaluator and a query give the same column.

use crate::bench::Bench;
use alidade_gis::expr::Expr;
use serde_json::json;

const ROWS: &str = r#"{"type":"FeatureCollection","features":[
{"type":"Feature","properties":{"i":7,"big":9223372036854775807,"f":2.5,"t":"Éa b","b":true,"d":"2024-02-29","at":"2024-02-29T23:30:00-05:00","j":{"a":1}},"geometry":{"type":"Point","coordinates":[1,2]}},
{"type":"Feature","properties":{"i":-2,"big":9007199254740993,"f":-0.1,"t":"12","b":false,"d":"1969-12-31","at":"2024-03-01T04:30:00Z","j":[1,"a"]},"geometry":{"type":"Polygon","coordinates":[[[0,0],[2,0],[2,3],[0,0]]]}},
{"type":"Feature","properties":{"i":0,"big":-3,"f":9007199254740992.0,"t":"","b":null,"d":null,"at":"2024-02-29T00:00:00","j":null},"geometry":{"type":"LineString","coordinates":[[0,0],[1,1]]}},
{"type":"Feature","properties":{"i":null,"big":null,"f":null,"t":null,"b":true,"d":"2024-03-01","at":null,"j":{"a":"é"}},"geometry":null}]}"#;

/// For each letter, what it may become: first a leaf, and then a form with letters after `@` to fill in.
const GRAMMAR: [(char, &str, &str); 5] = [
    (
        'N',
        "i;big;f;rowid;0;2;-3;0.1;1e300;7.5;b",
        "(@N + @N);(@N - @N);(@N * @N);(@N / @N);(@N % @N);(- @N);abs(@N);round(@N, 1);round(@N, -1);floor(@N);sqrt(@N);min(@N, @N);nullif(@N, @N);coalesce(@N, @N);length(@T);CAST(@T AS INTEGER);CAST(@T AS REAL);CAST(@N AS INTEGER);year(@D);hour(@D);date_diff('day', @D, @D);iif(@B, @N, @N);CASE @N WHEN @N THEN @N END;ST_Area(@G);ST_X(@G);ST_NPoints(@G)",
    ),
    (
        'T',
        "t;'a';'É%';'';'12 m';(j ->> 'a')",
        "(@T || @T);(@T || @N);upper(@T);lower(@T);substr(@T, @N, 2);trim(@T);replace(@T, @T, 'x');CAST(@N AS TEXT);CAST(@B AS TEXT);CAST(@D AS TEXT);concat(@T, @N);max(@T, @T);strftime('%Y %H', @D);json_array(@N, @T, @D, j);regexp_replace(@T, '[a-z]', '$0$0');CASE WHEN @B THEN @T ELSE @T END",
    ),
    (
        'D',
        "d;at;date('2024-02-29');datetime('2024-03-01T05:30:00+01:00')",
        "date(@D);datetime(@D, '+1 day');date(@D, 'start of month');coalesce(@D, @D);max(@D, @D);iif(@B, @D, @D);date_trunc('hour', @D)",
    ),
    (
        'B',
        "b;true;false;(i > 0)",
        "(@N < @N);(@N = @N);(@N <> @N);(@T >= @T);(@T = @T);(@D = @D);(@D <= @D);(@N IS @N);(@D IS NOT @D);(@T IS NULL);(@G IS NULL);(@N IS TRUE);(@N BETWEEN @N AND @N);(@D NOT BETWEEN @D AND @D);(@N IN (7, 2.5, @N));(@T NOT IN ('12', NULL, @T));(@D IN ('2024-02-29', @D));(@T LIKE @T);(NOT @B);(@B AND @B);(@B OR @B);(@B = @B);ST_Intersects(@G, @G)",
    ),
    ('G', "geometry;ST_Point(1, 1)", "ST_Envelope(@G);ST_Centroid(@G);ST_Boundary(@G);coalesce(@G, @G)"),
];

/// Knuth's linear congruential generator.
struct Dice(u64);

impl Dice {
    fn pick<'a>(&mut self, options: &'a str) -> &'a str {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        options.split(';').nth((self.0 >> 33) as usize % options.split(';').count()).unwrap()
    }

    fn expression(&mut self, letter: char, depth: usize) -> String {
        let (_, leaves, forms) = GRAMMAR.into_iter().find(|rule| rule.0 == letter).unwrap();
        if depth == 0 || (depth < 3 && self.pick("leaf;form;form") == "leaf") {
            return self.pick(leaves).into();
        }
        let mut pieces = self.pick(forms).split('@');
        let start = pieces.next().unwrap().to_owned();
        pieces
            .fold(start, |text, piece| text + &self.expression(piece.chars().next().unwrap(), depth - 1) + &piece[1..])
    }
}

#[test]
fn the_evaluator_and_sqlite_agree() {
    let (mut bench, mut dice, mut compared) = (Bench::default(), Dice(1), 0);
    bench.import(&[("things.geojson", ROWS.as_bytes())], json!({})).unwrap();
    let layer = bench.project.layers[0].clone();
    let table = bench.rows_of(&layer);
    for _ in 0..40 {
        let texts = "NTDBB".chars().cycle().take(50).map(|letter| dice.expression(letter, 3));
        let cases: Vec<_> =
            texts.filter_map(|text| Some((Expr::parse(&text, &layer).ok()?.evaluate(&table).unwrap(), text))).collect();
        // Through a stored table, so that each value has to come back from SQLite as it went in.
        let columns: Vec<_> = cases.iter().enumerate().map(|(at, (_, text))| format!("{text} AS x{at}")).collect();
        let sql = format!("SELECT * FROM (SELECT {} FROM things)", columns.join(", "));
        bench.call("run_sql", json!({ "sql": sql, "output": "answers", "replace": true })).unwrap();
        let answers = bench.rows_of(&bench.project.layers[1].clone());
        for ((ours, text), theirs) in cases.iter().zip(&answers.fields) {
            assert_eq!(*ours, theirs.column, "{text}");
            compared += 1;
        }
    }
    assert!(compared > 1900, "only {compared} of 2,000 were accepted");
}
