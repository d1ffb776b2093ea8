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
