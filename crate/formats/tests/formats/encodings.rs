//! The bytes are from Python's codecs.

use crate::support::*;
use alidade_formats::ReadOptions;
use serde_json::json;

#[test]
fn an_encoding_is_detected_and_named_in_tables_and_json() {
    let cases: [(&str, &[u8], &str); 5] = [
        ("Zażółć gęślą jaźń, Łódź", b"Za\xbf\xf3\xb3\xe6 g\xea\x9cl\xb9 ja\x9f\xf1, \xa3\xf3d\x9f", "Windows-1250"),
        ("Берёзовый пруд", b"\xc1\xe5\xf0\xb8\xe7\xee\xe2\xfb\xe9 \xef\xf0\xf3\xe4", "Windows-1251"),
        ("東京都の駅と公園", b"\x93\x8c\x8b\x9e\x93s\x82\xcc\x89w\x82\xc6\x8c\xf6\x89\x80", "Shift_JIS"),
        ("北京市的青石桥", b"\xb1\xb1\xbe\xa9\xca\xd0\xb5\xc4\xc7\xe0\xca\xaf\xc7\xc5", "GBK"),
        ("Peña del Águila", b"Pe\xf1a del \xc1guila", "Windows-1252"),
    ];
    for (text, bytes, encoding) in cases {
        for (before, after) in [("id;name\n1;", "\n"), ("[{\"name\":\"", "\"}]")] {
            let layer = open([before.as_bytes(), bytes, after.as_bytes()].concat());
            assert_eq!(field(&layer, "name"), json!(["text", text]));
            assert_says(&layer, &format!("read as {encoding}."));
        }
    }
}

#[test]
fn a_chosen_encoding_overrules_the_guess() {
    let open = |encoding| {
        let options = ReadOptions { encoding: Some(encoding), ..ReadOptions::default() };
        open_with("a.csv", b"id,name\n1,M\x81hle\n", options, None).map(|mut layers| layers.remove(0))
    };
    assert_eq!(field(&open("CP 850").unwrap(), "name")[1], "Mühle");
    assert_eq!(field(&open("macintosh").unwrap(), "name")[1], "MÅhle");
    assert_says(&open("utf8").unwrap(), "not letters in UTF-8");
    assert_eq!(open("Martian").unwrap_err().kind, "invalid_arguments");
}

#[test]
fn one_damaged_letter_does_not_spoil_the_others() {
    let layer = open(["id,name\n1,Łąka Żółta\n2,a".as_bytes(), b"\xc5\n"].concat());
    assert_eq!(field(&layer, "name"), json!(["text", "Łąka Żółta", "a\u{fffd}"]));
    assert_says(&layer, "not letters in UTF-8");
}

#[test]
fn utf16_needs_no_mark_and_may_be_long() {
    let text = format!("id,name\n{}", "1,a😀\n".repeat(9000));
    for unit in [u16::to_le_bytes, u16::to_be_bytes] {
        let layer = open(text.encode_utf16().flat_map(unit).collect::<Vec<_>>());
        assert_eq!(layer.table.len(), 9000);
        assert!(layer.table.fields[1].column.iter().all(|cell| cell.to_string() == "a😀"));
    }
}
