//! Expected values: Python's codecs, which garbled the text.

use crate::{rows::*, support::*};
use serde_json::json;

fn repaired(texts: &[&str]) -> serde_json::Value {
    cells(&run("repair_text", json!({ "layer": "0" }), &[&columns(json!({ "name": texts }))]).table, "name")
}

#[test]
fn each_garbled_value_is_repaired_by_itself() {
    for (garbled, meant) in [
        ("MÃ¼nchen", "München"),
        ("Å\u{81}Ã³dÅº", "Łódź"),
        ("Itâ€™s 5 â‚¬", "It’s 5 €"),
        ("æ\u{9d}±äº¬", "東京"),
        ("РњРѕСЃРєРІР°", "Москва"),
        ("ÐœÐ¾Ñ\u{81}ÐºÐ²Ð°", "Москва"),
        ("PlzeĹ\u{88}", "Plzeň"),
        ("Ξ‘ΞΈΞ®Ξ½Ξ±", "Αθήνα"),
        ("ط§ظ„ظ‚ط§ظ‡ط±ط©", "القاهرة"),
        ("Montr√©al", "Montréal"),
        ("╨Ъ╨╕╤Ч╨▓", "Київ"),
        ("ÄŒeskÃ©", "České"),
        ("PÅ‚ock", "Płock"),
        ("Ä°stanbul", "İstanbul"),
        ("HÃ\u{a0} Ná»™i", "Hà Nội"),
        ("CittÃ  del Capo, cittÃ", "Città del Capo, città"),
        ("ZÃƒÂ¼richÃ¢â‚¬â„¢s", "Zürich’s"),
        ("Р\u{a0}С›Р\u{a0}С\u{98}РЎРѓР\u{a0}С”", "Омск"),
        ("Café in MÃ¼nchen", "Café in München"),
    ] {
        assert_eq!(repaired(&[garbled]), json!([meant]));
    }
}

#[test]
fn sound_text_is_untouched_though_it_could_be_read_as_utf8() {
    let sound = [
        "Fuß“",
        "„CAFÉ“",
        "Ні",
        "Ві",
        "Сі",
        "Её",
        "РІМІНІ",
        "MŮŽE",
        "TĚŽBA",
        "PÓŁ",
        "чай",
        "d’été",
        "SÃO PAULO",
        "IRMÃ",
        "MAÇÃ”",
        "m²",
        "NESTLÉ®",
    ];
    assert_eq!(repaired(&sound), json!(sound));
}

#[test]
fn a_garbled_field_settles_its_doubtful_values() {
    assert_eq!(repaired(&["KOÅ\u{a0}ICE"]), json!(["KOÅ\u{a0}ICE"]));
    assert_eq!(
        repaired(&["KOÅ\u{a0}ICE", "TrenÄ\u{8d}Ã\u{ad}n", "RuÅ¾omberok"]),
        json!(["KOŠICE", "Trenčín", "Ružomberok"])
    );
}

#[test]
fn names_are_repaired_and_losses_reported() {
    let output = run("repair_text", json!({ "layer": "0" }), &[&columns(json!({ "StraÃŸe": ["M\u{fffd}nchen"] }))]);
    assert_eq!(headings(&output.table), ["Straße"]);
    assert_says(&output, "letters are lost");
}

#[test]
fn another_true_encoding_can_be_named() {
    let layer = columns(json!({ "name": ["Ìîñêâà", "Омск", null] }));
    let output = run("repair_text", json!({ "layer": "0", "encoding": "cp1251" }), &[&layer]);
    assert_eq!(cells(&output.table, "name"), json!(["Москва", "Омск", null]));
    assert_refused("repair_text", json!({ "layer": "0", "encoding": "klingon" }), &[&layer], "no encoding");
}
