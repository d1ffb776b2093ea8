use super::*;
use alidade_project::{Column, FieldType, Value};
use serde_json::json;

/// A field whose values are all whole numbers without leading zeros is numeric, as it is when read from a CSV file.
fn table(fields: &[(&str, [&str; 4])]) -> Table {
    let mut table = Table::with_rows(4);
    for (name, texts) in fields {
        let number = |text: &&str| text.parse().ok().filter(|_| !text.starts_with('0')).map(Value::Int);
        let column = match texts.iter().map(number).collect::<Option<Vec<_>>>() {
            Some(numbers) => Column::from_values(FieldType::Int32, numbers),
            None => Column::from_values(FieldType::Text, texts.map(Value::Text)),
        };
        table.add_field(name, column);
    }
    table
}

fn likely(layer: &[(&str, [&str; 4])], target: &[(&str, [&str; 4])]) -> serde_json::Value {
    let mut bench = Bench::default();
    let (layer, target) = (bench.add(&table(layer)), bench.add(&table(target)));
    bench.json(&ViewRequest::Keys { layer, target })
}

#[test]
fn keys_are_found_by_their_values_whatever_their_names_and_types() {
    let counties = [("id", ["a", "b", "c", "d"]), ("fips", ["01001", "01003", "01005", "01007"])];
    let rates = [("year", ["2009"; 4]), ("id", ["1007", "1001", "1003", "9999"])];
    assert_eq!(likely(&counties, &rates), json!(["fips", "id"]));
}

#[test]
fn many_rows_may_share_a_key_and_a_common_name_breaks_a_tie() {
    let wells = [("driller", ["Ann", "ann", "Bo", "Bo"]), ("owner", ["Bo", "Bo", "Bo", "Ann "])];
    assert_eq!(likely(&wells, &[("Owner", ["Ann", "Bo", "Cy", "Di"])]), json!(["owner", "Owner"]));
}

#[test]
fn nothing_is_suggested_for_a_few_chance_matches_or_for_values_that_identify_no_row() {
    let layer = [("code", ["1", "2", "3", "4"]), ("open", ["yes", "no", "yes", "no"]), ("note", [""; 4])];
    let target = [("code", ["4", "5", "6", "7"]), ("paid", ["no", "no", "yes", "no"]), ("note", [""; 4])];
    assert_eq!(likely(&layer, &target[..1]), json!(null));
    assert_eq!(likely(&layer, &target), json!(null));
}

#[test]
fn a_chart_groups_by_a_field_whose_values_repeat() {
    let grouping = |fields: &[(&str, [&str; 4])]| {
        let mut bench = Bench::default();
        let data = bench.add(&table(fields));
        bench.json(&ViewRequest::Grouping(data))
    };
    let fields = [("town", ["A", "B", "B", "C"]), ("country", ["UK"; 4]), ("postcode", ["A1", "B2", "B3", "C4"])];
    assert_eq!([grouping(&fields), grouping(&fields[1..])], [json!("town"), json!(null)]);
}

#[test]
fn a_format_is_suggested_only_where_the_values_tell_it() {
    for (texts, to, expected) in [
        (["1,5", "1.234,25", "7", "n/a"], FieldType::Float, json!("decimal_comma")),
        (["1,234.5", "2.5", "7", ""], FieldType::Int32, json!("decimal_point")),
        (["1,234", "5,678", "7", ""], FieldType::Float, json!(null)),
        (["1.5", "2.25", "7", ""], FieldType::Float, json!(null)),
        (["52.375", "48.857", "51.507", "3,5"], FieldType::Float, json!(null)),
        (["0,125", "0,250", "0,5", "1.5"], FieldType::Float, json!("decimal_comma")),
        (["0.125", "1234.567", "3,5", ""], FieldType::Float, json!(null)),
        (["31/01/2024", "01/02/2024", "", ""], FieldType::Date, json!("day_first")),
        (["01/31/2024 9:30 PM", "01/02/2024", "", ""], FieldType::Timestamp, json!("month_first")),
        (["03/01/2024", "01/02/2024", "", ""], FieldType::Date, json!(null)),
    ] {
        let mut bench = Bench::default();
        let data = bench.add(&table(&[("given", texts)]));
        assert_eq!(bench.json(&ViewRequest::Format { data, field: "given".into(), to }), expected, "{texts:?}");
    }
}
