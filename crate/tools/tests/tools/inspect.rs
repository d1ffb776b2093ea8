use crate::counties::{add, project, read, refusal, suggestion};
use alidade_project::{Column, FieldType, Table, Value};
use alidade_tools::{find_tool, skill_of};
use serde_json::json;

#[test]
fn layers_are_listed_from_the_top() {
    let fields = json!({ "name": "text", "state": "text", "airports": "int32", "unknown": "float" });
    let layers = json!([
        { "name": "rates", "features": 2, "geometry": null, "fields": {} },
        { "name": "counties", "features": 8, "geometry": ["Point"], "crs": "EPSG:4326", "visible": true, "fields": fields },
    ]);
    assert_eq!(read(&mut project(), "list_layers", json!({})), json!({ "layers": layers }));
}

#[test]
fn a_description_has_each_fields_nulls_and_its_range_or_commonest_values() {
    let described = read(&mut project(), "describe_layer", json!({ "layer": "Counties" }));
    assert_eq!(described["fields"][1], json!({ "name": "state", "type": "text", "nulls": 1, "distinct": 3 }));
    assert_eq!(described["ranges"], json!({ "airports": [0, 4321], "unknown": [] }));
    assert_eq!(described["commonest"]["state"], json!(["AK", "NV", "TX"]));
    assert_eq!(described["extent_wgs84"], json!([10.25, 50.5, 17.25, 50.5]));
}

#[test]
fn a_description_counts_blanks_and_missing_geometry_and_lists_a_few_values_whole() {
    let feature =
        |kind: &str, geometry| json!({ "type": "Feature", "properties": { "kind": kind }, "geometry": geometry });
    let point = || json!({ "type": "Point", "coordinates": [1, 2] });
    let features = [
        feature("a", json!(null)),
        feature("b", json!({ "type": "MultiPoint", "coordinates": [] })),
        feature("c", point()),
        feature("d", point()),
        feature(" ", point()),
    ];
    let mut bench = crate::bench::Bench::default();
    let file = json!({ "type": "FeatureCollection", "features": features }).to_string();
    bench.import(&[("a.geojson", file.as_bytes())], json!({})).unwrap();
    let described = read(&mut bench, "describe_layer", json!({ "layer": "a" }));
    assert_eq!(
        [&described["null_geometries"], &described["empty_geometries"], &described["fields"][0]["blanks"]],
        [1, 1, 1]
    );
    assert_eq!(described["commonest"]["kind"].as_array().unwrap().len(), 5);
}

#[test]
fn values_that_never_repeat_are_examples_and_integers_are_counted() {
    let rows: String = (0..100).map(|row| format!("name {row},{}\n", row / 2)).collect();
    let mut bench = crate::bench::Bench::default();
    bench.import(&[("a.csv", format!("name,pair\n{rows}").as_bytes())], json!({})).unwrap();
    let described = read(&mut bench, "describe_layer", json!({ "layer": "a" }));
    assert_eq!([&described["fields"][0]["distinct"], &described["fields"][1]["distinct"]], [100, 50]);
    assert!(described["commonest"].is_null() && described["examples"]["name"].is_array());
}

#[test]
fn samples_values_and_queries_answer_with_tables() {
    let mut bench = project();
    let sample = read(&mut bench, "sample_features", json!({ "layer": "counties" }));
    assert_eq!((&sample["rows"][4], &sample["rows"][5]), (&json!(["Elko", "NV", 1, null]), &json!(null)));
    assert_eq!(
        read(
            &mut bench,
            "sample_features",
            json!({ "layer": "counties", "where": "state = 'NV'", "fields": ["NAME"], "limit": 1 })
        ),
        json!({ "matching_features": 2, "columns": ["name"], "total_rows": 2, "rows": [["Davis"]] })
    );
    assert_eq!(
        read(&mut bench, "field_values", json!({ "layer": "counties", "field": "state", "limit": 2 })),
        json!({ "nulls": 1, "columns": ["state", "count"], "total_rows": 3, "rows": [["AK", 4], ["NV", 2]] })
    );
    let query = json!({
        "layer": "counties", "select": "sum(airports) AS airports, max(ST_X(geometry)) AS east", "where": "",
        "group_by": "state", "having": "airports > 0", "sort": "airports DESC", "limit": 2, "show": true,
    });
    let table = bench.call("query_layer", query).unwrap().report.table.unwrap();
    let expected = json!({ "columns": ["state", "airports", "east"], "rows": [["AK", 4321, 16.25], ["TX", 2, 15.25]], "total_rows": 3, "show": true });
    assert_eq!(json!(table), expected);
}

#[test]
fn a_feature_is_found_by_its_id_after_others_are_deleted() {
    let mut bench = project();
    bench.call("delete_features", json!({ "layer": "counties", "where": "rowid < 3" })).unwrap();
    let query = json!({ "layer": "counties", "select": ["rowid", "name"], "where": "rowid IN (2, 5)" });
    assert_eq!(read(&mut bench, "query_layer", query)["rows"], json!([[5, "Elko"]]));
}

#[test]
fn with_values_withheld_only_names_types_and_counts_remain() {
    for (tool, args, kept) in [
        ("describe_layer", json!({ "layer": "counties" }), r#""type":"int32","nulls":1"#),
        ("sample_features", json!({ "layer": "counties", "limit": 8 }), r#""total_rows":8"#),
        ("field_values", json!({ "layer": "counties", "field": "airports" }), r#""total_rows":4"#),
        (
            "query_layer",
            json!({ "layer": "counties", "select": ["max(airports)"], "group_by": ["name"] }),
            "max(airports)",
        ),
        ("style_layer", json!({ "layer": "counties", "field": "airports" }), "features"),
        ("style_layer", json!({ "layer": "counties", "field": "name" }), "features"),
    ] {
        let sent = json!(project().call(tool, args).unwrap().report.to_json(false, 100)).to_string();
        assert!(
            sent.contains(kept) && ["Adams", "AK", "4321", "50.5"].iter().all(|value| !sent.contains(value)),
            "{sent}"
        );
    }
}

#[test]
fn long_tables_and_cells_are_cut_and_say_so() {
    let (mut bench, mut notes, long) = (project(), Table::with_rows(1500), "é".repeat(400));
    notes.add_field("Long text", Column::from_values(FieldType::Text, vec![Value::Text(&long); 1500]));
    add(&mut bench, "notes", &notes);
    let report =
        bench.call("query_layer", json!({ "layer": "notes", "select": ["Long text"], "limit": 5000 })).unwrap().report;
    let table = report.table.unwrap();
    assert_eq!((table.rows.len(), table.total_rows, &*table.columns[0]), (1000, 1500, "Long text"));
    assert_eq!(table.rows[0][0], "é".repeat(300) + "…");
    assert!(report.receipt.notes[0].to_string().contains("cut short"));
    assert!(report.receipt.notes[1].to_string().contains("first 1,000 rows"));

    let one = json!({ "layer": "notes", "select": ["Long text"], "limit": 1 });
    let report = bench.call("query_layer", one).unwrap().report;
    assert_eq!((&report.table.unwrap().rows[0][0], report.receipt.notes.len()), (&json!(long), 0));
}

#[test]
fn slips_are_answered_with_a_call_that_passes() {
    assert_eq!(suggestion("describe_layer", json!({ "layer": "rate" })), json!({ "layer": "rates" }));
    assert_eq!(
        suggestion("field_values", json!({ "layer": "countis", "field": "airport" })).to_string(),
        r#"{"layer":"counties","field":"airports"}"#
    );
    assert_eq!(
        suggestion("sample_features", json!({ "layer": "counties", "where": "state = \"AK\"" }))["where"],
        "state = 'AK'"
    );
    assert_eq!(
        suggestion("query_layer", json!({ "layer": "counties", "select": ["state", "sum(airprts) AS n"] })),
        json!({ "layer": "counties", "select": ["state", "sum(airports) AS n"], "group_by": ["state"] })
    );
    assert_eq!(
        refusal("describe_layer", json!({ "layer": "wells" })),
        r#"There is no layer "wells". The layers are: "counties", "rates"."#
    );
}

#[test]
fn the_skill_that_is_always_loaded_stays_small() {
    let skill = skill_of("query_layer").unwrap();
    let offered = skill.tools().map(|name| find_tool(name).unwrap()).map(|tool| {
        json!({ "type": "function", "function": { "name": tool.name, "description": tool.description, "parameters": tool.schema() } })
    });
    let bytes = offered.collect::<serde_json::Value>().to_string().len() + skill.rules(false).len();
    assert!(bytes <= 3800, "{bytes}");
}
