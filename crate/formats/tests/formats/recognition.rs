use crate::support::*;
use alidade_formats::{File, ReadOptions, read};
use std::cell::RefCell;

#[test]
fn content_decides_over_the_name() {
    let rows = |name, text: &str| {
        open_with(name, text.as_bytes(), ReadOptions::default(), None).map(|layers| layers[0].table.len())
    };
    assert_eq!(
        (rows("a.csv", EVERYTHING), rows("a.geojson", "a,b\n1,2\n"), rows("a.csv", "[id],b\n1,2\n")),
        (Ok(4), Ok(1), Ok(1))
    );
    assert!(rows("a.geojson", "Not found").is_err() && rows("a.zip", "Not found").is_err());
}

#[test]
fn a_format_that_cannot_be_read_is_named() {
    let files: [(&[u8], &str); 4] = [
        (b"\x1f\x8b\x08", "gzip"),
        (b"<!DOCTYPE html>", "HTML"),
        (b"\0\x01\x02\x03\x04", "not text"),
        (b" \n", "empty"),
    ];
    for (bytes, name) in files {
        assert!(refusal(bytes).contains(name), "{}", refusal(bytes));
    }
}

#[test]
fn progress_rises_across_files() {
    let (table, lines) = (format!("a,b\n{}", "x,1\n".repeat(20_000)), "{\"a\":1}\n".repeat(10_000));
    let files = [File { name: "a", bytes: table.as_bytes() }, File { name: "b", bytes: lines.as_bytes() }];
    let seen = RefCell::new(Vec::new());
    read(&files, ReadOptions::default(), &|done| seen.borrow_mut().push(done)).unwrap();
    let seen = seen.into_inner();
    assert!(seen.is_sorted() && seen[0] < 0.5 && (0.9..=1.0).contains(&seen[seen.len() - 1]), "{seen:?}");
}

#[test]
fn no_message_shows_a_value_when_values_are_withheld() {
    let files = [
        "Secret title\na,b,c\nx,n/a,1\ny,\"7,777\",Secret\n",
        "id,wkt\n1,POINT (1 2)\n2,Secret\n",
        "a,b\nx,07/07/2024\ny,07/06/2024\n",
        "lat,lon\n177,77\n",
        r#"{"type":"Feature","properties":{"a":Secret}}"#,
        r#"{"type":"Feature","geometry":{"type":"Secret"}}"#,
    ];
    for text in files {
        let said = match open_with("a", text.as_bytes(), ReadOptions::default(), None) {
            Ok(layers) => [&layers[0].receipt.notes[..], &layers[0].receipt.warnings].concat(),
            Err(error) => vec![error.into_message()],
        };
        let said: String = said.iter().map(|line| line.render(false)).collect();
        assert!(
            said.contains("[withheld]") && !["Secret", "77", "07"].iter().any(|value| said.contains(value)),
            "{said}"
        );
    }
}
