use crate::{rows::*, support::*};
use proptest::{collection::vec, option, prelude::*};
use serde_json::json;

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn a_join_is_what_comparing_every_pair_gives(left in vec(option::of(0..6i64), 1..12), right in vec(option::of(0..6i64), 1..12)) {
        let texts: Vec<_> = right.iter().map(|key| key.map(|key| format!("0{key}"))).collect();
        let (layer, target) = (columns(json!({ "key": left })), columns(json!({ "key": texts, "row": Vec::from_iter(0..right.len()) })));
        let params = json!({ "layer": "0", "target": "1", "on": ["key"], "one_to_many": true, "keep": "matched" });
        let expected = left.iter().flatten().flat_map(|key| (0..right.len()).filter(|&row| right[row] == Some(*key)));
        prop_assert_eq!(cells(&run("join", params, &[&layer, &target]).table, "row"), json!(Vec::from_iter(expected)));
    }

    #[test]
    fn aggregates_keep_totals_in_any_row_order(rows in vec((option::of(0..4), -99..99i32), 1..30)) {
        let (keys, values): (Vec<_>, Vec<_>) = rows.into_iter().unzip();
        let layer = columns(json!({ "key": keys, "n": values }));
        let params = json!({ "layer": "0", "by": ["key"], "aggregates": ["sum(n) AS n", "median(n)", "mode(n)"] });
        let [forwards, backwards] = [layer.clone(), layer.take(&Vec::from_iter((0..layer.len()).rev()))]
            .map(|layer| run("aggregate", params.clone(), &[&layer]).table);
        prop_assert_eq!(figures(&forwards, "n").iter().sum::<f64>(), f64::from(values.iter().sum::<i32>()));
        prop_assert_eq!(forwards, backwards);
    }

    #[test]
    fn a_ring_is_a_duplicate_from_any_start_in_either_direction(corners in vec((0..3, 0..2), 3..12), start in 0..12usize, reversed: bool) {
        let ring: Vec<_> = corners.iter().map(|&(x, y)| (f64::from(x), f64::from(y))).collect();
        let mut copy = ring.clone();
        copy.rotate_left(start % ring.len());
        if reversed {
            copy.reverse();
        }
        let layer = table([polygon(&ring), polygon(&copy)]);
        prop_assert_eq!(run("remove_duplicates", json!({ "layer": "0", "geometry": true }), &[&layer]).table.ids, [1]);
    }

    #[test]
    fn garbling_is_undone_and_sound_text_is_kept(text in "[A-Z][a-zäéñüß]{3,8}|[А-Я][а-я]{3,8}", times in 0..3) {
        let garbled = (0..times).fold(text.clone(), |text, _| encoding_rs::WINDOWS_1252.decode(text.as_bytes()).0.into());
        let output = run("repair_text", json!({ "layer": "0" }), &[&columns(json!({ "name": [garbled] }))]);
        prop_assert_eq!(cells(&output.table, "name"), json!([text]));
    }
}
