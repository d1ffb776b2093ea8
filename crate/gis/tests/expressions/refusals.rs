use crate::Places;
use alidade_gis::expr::Expr;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

#[test]
fn a_likely_slip_is_answered_with_an_expression_that_passes() {
    let layer = Places::recorded().layer;
    for (text, corrected) in [
        (r#"state = "AK""#, "state = 'AK'"),
        ("state = ‘AK’", "state = 'AK'"),
        ("state = AK", "state = 'AK'"),
        (r#"state IN ("AK", "ID") OR name LIKE "O'H%""#, "state IN ('AK', 'ID') OR name LIKE 'O''H%'"),
        ("'state' = 'AK'", "state = 'AK'"),
        (
            "code = 2020 OR length(code) > 1 AND code > 7",
            "CAST(code AS NUMERIC) = 2020 OR length(code) > 1 AND CAST(code AS NUMERIC) > 7",
        ),
        ("strftime('%Y', built) = 2024", "CAST(strftime('%Y', built) AS NUMERIC) = 2024"),
        ("code < built", "date(code) < built"),
        ("population > 5 AND\n staet = 'AK'", "pop > 5 AND\n state = 'AK'"),
        ("total_pop > 5", r#""Total pop" > 5"#),
        ("name = 'ü' AND\nTotal pop > 5 AND group = 'a'", "name = 'ü' AND\n\"Total pop\" > 5 AND \"group\" = 'a'"),
        ("WHERE pop > 5", "pop > 5"),
    ] {
        let fault = Expr::condition(text, &layer).err().unwrap_or_else(|| panic!("{text} passed"));
        assert_eq!(fault.corrected.as_deref(), Some(corrected), "{}", fault.error);
        assert!(Expr::condition(corrected, &layer).is_ok());
    }
    let error = Expr::parse(r#"state = "AK""#, &layer).err().unwrap();
    assert_eq!(
        error.to_string(),
        "Layer \"places\" has no field \"AK\". Its fields are: id, name, state, pop, rate, open, code, built, seen, \
         Total pop, group. Text goes in single quotes; double quotes name a field. If that is what you meant, write: \
         state = 'AK'"
    );
}

#[test]
fn what_would_be_silently_wrong_is_refused_with_its_cause() {
    let layer = Places::recorded().layer;
    for (text, cause) in [
        ("", "is empty"),
        ("pop >", "ends too soon"),
        ("pop > 5 && open", "cannot be read at: &"),
        ("(pop > 5", "never closed"),
        ("name = 'O'Hare'", "apostrophe twice"),
        ("1) FROM places WHERE (1", "cannot be read at: )"),
        ("open; DROP TABLE places", "one expression"),
        ("pop IN (SELECT 1)", "one expression"),
        ("open, open", "nothing else"),
        ("pop IN places", "nothing else"),
        ("sum(pop) OVER () > 1", "nothing else"),
        ("pop > avg(pop)", "many rows"),
        ("pop = NULL", "IS NULL"),
        ("0 < pop < 5", "chained"),
        ("state = 'AK' OR 'IL'", "true or false"),
        ("pop = 1 OR 2", "true or false"),
        ("name", "true or false"),
        ("pop / 10 * 10 = 0", "floor"),
        ("pop = 'many'", "'many' is text"),
        ("built > '31/01/2024'", "not a date"),
        ("built > 2024-01-31", "is a number, but a date"),
        ("built > CURRENT_DATE", "no clock"),
        ("date(built, 'tomorrow') = built", "'+7 days'"),
        ("strftime(built, '2024-01-01') = strftime('%Q', built)", "format"),
        ("coalesce(pop, 'none') IS NULL", "mix text and numbers"),
        ("soundex(name) = ''", "The functions are: coalesce"),
        ("round() = 1", "does not take 0 arguments"),
        (r#""height" = 'x'"#, "no field \"height\""),
        ("geometry IS NULL", "no geometry"),
    ] {
        let fault = Expr::condition(text, &layer).err().unwrap_or_else(|| panic!("{text} passed"));
        assert!(fault.error.to_string().contains(cause), "{text}: {}", fault.error);
        assert_eq!(fault.corrected, None, "{text}");
    }
}

#[test]
fn size_and_depth_are_bounded_but_long_lists_are_not_deep() {
    let mut places = Places::recorded();
    for deep in [
        format!("{}1{}", "(".repeat(50_000), ")".repeat(50_000)),
        format!("{}open", "NOT ".repeat(40_000)),
        format!("1{}", "+1".repeat(50_000)),
        format!("{}1{}", "CASE WHEN 1 THEN ".repeat(5_000), " END".repeat(5_000)),
    ] {
        assert!(places.evaluate(&deep).unwrap_err().to_string().contains("levels deep"));
    }
    let terms: Vec<_> = (1..2000).map(|number| format!("pop = {number}")).collect();
    assert_eq!(places.evaluate(&terms.join(" OR ")).unwrap()[3], 1);
    assert_eq!(places.evaluate(&format!("{}pop{}", "abs(".repeat(98), ")".repeat(98))).unwrap()[2], 7);
    for huge in ["lpad(name, 2e9)", "replace(lpad('', 9000), ' ', lpad('', 9000))"] {
        assert!(places.evaluate(huge).unwrap_err().to_string().contains("16 MB"));
    }
}

fn expression() -> impl Strategy<Value = String> {
    let atoms = "id name pop rate open code built seen NULL true 0 -1 1e308 9223372036854775807 '' 'ü%' '2024-01-31' '2e9' \"x\"";
    let shapes = "@+@;@*@;@/@;@%@;@||@;@<@;@ IS @;@ OR @;@ LIKE @;@ IN (@,1);@ BETWEEN @ AND 1;-@;abs(@);round(@,@);\
        substr(@,@,-2);right(@,@);split_part(@,'',@);coalesce(@,@);max(@,@);nullif(@,@);iif(open,@,@);date(@,@);\
        datetime(@);strftime(@,@);floor(@);CAST(@ AS INT);CAST(@ AS NUMERIC);CAST(@ AS BOOL);CASE @ WHEN @ THEN 1 END";
    let pick = |all: &'static str, by: char| prop::sample::select(all.split(by).collect::<Vec<_>>());
    pick(atoms, ' ').prop_map(String::from).prop_recursive(3, 8, 2, move |inner| {
        (pick(shapes, ';'), inner.clone(), inner)
            .prop_map(|(shape, a, b)| format!("({})", shape.replacen('@', &a, 1).replace('@', &b)))
    })
}

/// Tokens in any order.
fn jumble() -> impl Strategy<Value = String> {
    let tokens = "pop Total group date ( ) ( ) , . * - -> = ' \" [ ] x'0' 0x 1e 1_0 ? $area :a /* -- 'ü' \0 \n NOT IN IS AS \
        CAST CASE WHEN END ILIKE MATCH COLLATE FILTER OVER WHERE ORDER BY RAISE VALUES WITH DISTINCT count( ST_X(";
    let token = prop::sample::select(tokens.split(' ').collect::<Vec<_>>());
    prop::collection::vec(token, 1..7).prop_map(|tokens| tokens.join(" "))
}

proptest! {
    #![proptest_config(Config { cases: 1500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_text_gives_a_value_a_row_or_an_error(text in prop_oneof![4 => expression(), 3 => jumble(), 1 => "[ -~ü\n]{0,12}"]) {
        match Places::recorded().evaluate(&text) {
            Ok(column) => prop_assert_eq!(column.as_array().unwrap().len(), 6),
            Err(error) => prop_assert!(["invalid_expression", "unknown_field", "no_geometry"].contains(&&*error.kind), "{}", error),
        }
    }
}
