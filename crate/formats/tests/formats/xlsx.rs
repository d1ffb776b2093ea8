use crate::support::*;
use alidade_formats::zip::{Zip, pack};
use alidade_formats::{Format, NamedTable, ReadOptions, WriteOptions, write};
use alidade_project::{Column, FieldType, Table, Value};
use serde_json::json;

/// The number formats, by style.
const FORMATS: [&str; 7] = ["General", "dd/mm/yyyy", "00000", "hh:mm", "@", "[h]:mm", r"000\-00"];

/// A workbook of one sheet. A row's cells stand between bars: a number, `number~style`, `<` and XML, or else text.
fn workbook(rows: &[&str], merges: &[&str], is_1904: bool) -> Vec<u8> {
    let cell = |(column, text): (usize, &str), row: usize| {
        let (text, style) = text.split_once('~').unwrap_or((text, "0"));
        let open = format!("<c r=\"{}{row}\" s=\"{style}\"", char::from(b'A' + column as u8));
        match text.strip_prefix('<') {
            _ if text.is_empty() => format!("{open}/>"),
            Some(xml) => format!("{open}{xml}</c>"),
            None if text.parse::<f64>().is_ok() => format!("{open}><v>{text}</v></c>"),
            None => format!("{open} t=\"inlineStr\"><is><t>{}</t></is></c>", text.trim_start_matches('\'')),
        }
    };
    let row = |(row, cells): (usize, &&str)| {
        format!("<row>{}</row>", cells.split('|').enumerate().map(|own| cell(own, row + 1)).collect::<String>())
    };
    let merges: String = merges.iter().map(|range| format!("<mergeCell ref=\"{range}\"/>")).collect();
    let rows: String = rows.iter().enumerate().map(row).collect();
    let sheet = format!("<worksheet><sheetData>{rows}</sheetData><mergeCells>{merges}</mergeCells></worksheet>");
    let formats: String =
        (164..).zip(FORMATS).map(|(id, code)| format!("<numFmt numFmtId='{id}' formatCode='{code}'/>")).collect();
    let styles: String = (164..).zip(FORMATS).map(|(id, _)| format!("<xf numFmtId='{id}'/>")).collect();
    let styles = format!("<styleSheet><numFmts>{formats}</numFmts><cellXfs>{styles}</cellXfs></styleSheet>");
    let book = format!(
        "<workbook xmlns:r='http://schemas.openxmlformats.org/officeDocument/2006/relationships'><workbookPr date1904='{}'/>\
        <sheets><sheet name='Sheet1' sheetId='1' r:id='a'/></sheets></workbook>",
        u8::from(is_1904)
    );
    let relation = |kind: &str, target: &str| {
        format!(
            "<Relationships><Relationship Id='a' Target='{target}' \
            Type='http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}'/></Relationships>"
        )
    };
    pack(&[
        ("_rels/.rels", relation("officeDocument", "xl/workbook.xml").as_bytes()),
        ("xl/workbook.xml", book.as_bytes()),
        ("xl/_rels/workbook.xml.rels", relation("worksheet", "worksheets/a.xml").as_bytes()),
        ("xl/styles.xml", styles.as_bytes()),
        ("xl/worksheets/a.xml", sheet.as_bytes()),
    ])
}

fn column(cells: &[&str]) -> serde_json::Value {
    field(&open(workbook(&[&["a"], cells].concat(), &[], false)), "a")
}

#[test]
fn the_table_is_found_under_a_title_and_above_its_total() {
    let rows = [
        "|Wells 2024",
        "",
        "|Name|Lat|Lon|Depth",
        "||deg|deg|m",
        "|A|50.5|'8,25|10",
        "|||",
        "|B|-33.5|7|20",
        "|Total|||30",
    ];
    let layer = open(workbook(&rows, &["B1:E1"], false));
    assert_eq!((&*layer.name, names(&layer)), ("file", vec!["Name", "Lat", "Lon", "Depth"]));
    assert_eq!(wkt(&layer), ["POINT (8.25 50.5)", "POINT (7 -33.5)"]);
    assert_eq!(field(&layer, "Depth"), json!(["int32", 10, 20]));
    assert_says(&layer, "starting with: Wells 2024");
    assert_eq!(wkt(&open(workbook(&["id|geom", "1|LINESTRING (1 2, 3 4)"], &[], false))), ["LINESTRING (1 2,3 4)"]);
}

#[test]
fn merged_cells_name_and_fill_what_they_cover() {
    let rows = ["Region|Town|People|", "||Men|Women", "North|A|1|2", "|B|3|4", "|C|5|6"];
    for merges in [&["A1:A2", "B1:B2", "C1:D1", "A3:A4"][..], &["C1:D1", "A3:A4"]] {
        let layer = open(workbook(&rows, merges, false));
        assert_eq!(names(&layer), ["Region", "Town", "People Men", "People Women"]);
        assert_eq!(field(&layer, "Region"), json!(["text", "North", "North", null]));
        assert_says(&layer, "merged over several rows");
    }
}

#[test]
fn labels_of_groups_are_joined_only_to_names_that_need_them() {
    let read = |header| open(workbook(&["|Old||New|", header, "A|1|2|3|4"], &["B1:C1", "D1:E1"], false));
    assert_eq!(names(&read("Town|M|F|M|F")), ["Town", "Old M", "Old F", "New M", "New F"]);
    assert_eq!(names(&read("Town|a|b|c|d")), ["Town", "a", "b", "c", "d"]);
}

#[test]
fn dates_are_read_in_both_systems() {
    // Microsoft's example: 5 July 2011 is 40729 from 1900, and 39267 from 1904.
    assert_eq!(
        column(&["40729~1", "1~1", "61~1", "31.01.2024"]),
        json!(["date", "2011-07-05", "1900-01-01", "1900-03-01", "2024-01-31"])
    );
    assert_eq!(field(&open(workbook(&["a", "39267~1"], &[], true)), "a"), json!(["date", "2011-07-05"]));
    assert_eq!(
        column(&["40729~1", "40729.604166666664~1"]),
        json!(["timestamp", "2011-07-05T00:00:00", "2011-07-05T14:30:00"])
    );
    assert_eq!(column(&["0.5~3", "1.5~5"]), json!(["text", "12:00:00", "36:00:00"]));
    assert!(refusal(workbook(&["a", "01/02/2024"], &[], false)).starts_with("ambiguous_dates"));
    assert_says(&open(workbook(&["date", "40729"], &[], false)), "may be a spreadsheet's dates");
}

#[test]
fn codes_and_long_ids_keep_their_digits() {
    assert_eq!(column(&["417~2", "12345~2", "123456~2"]), json!(["text", "00417", "12345", "123456"]));
    assert_eq!(column(&["417~6"]), json!(["text", "004-17"]));
    assert_eq!(column(&["'417", "'12"]), json!(["text", "417", "12"]));
    assert_eq!(column(&["'007", "12"]), json!(["text", "007", "12"]));
    assert_eq!(
        column(&["9007199254740993", "9007199254740992"]),
        json!(["int64", "9007199254740993", "9007199254740992"])
    );
}

#[test]
fn text_among_numbers_is_read_apart_from_them() {
    assert_eq!(column(&["1.234", "2,5", "n/a", "-3"]), json!(["float", 1.234, 2.5, null, -3.0]));
    assert_eq!(column(&["1", "2", "n/a"]), json!(["int32", 1, 2, null]));
    assert_eq!(column(&["1", "some", "40729~1"]), json!(["text", "1", "some", "2011-07-05"]));
    assert_eq!(column(&["< t=\"b\"><v>1</v>", "FALSE"]), json!(["boolean", true, false]));
}

#[test]
fn formulas_give_their_values_and_errors_give_null() {
    let rows = ["a|b", "<><f>1+1</f><v>2</v>|x", "< t=\"e\"><f>1/0</f><v>#DIV/0!</v>|y", "<><f>3</f><v/>|z"];
    let layer = open(workbook(&rows, &[], false));
    assert_eq!(field(&layer, "a"), json!(["int32", 2, null, null]));
    assert_says(&layer, "errors such as #DIV/0!");
    assert_says(&layer, "without their values");
    assert!(refusal(workbook(&["|"], &[], false)).contains("no values"));
}

#[test]
fn an_export_has_typed_cells_and_no_formula() {
    let (all, odd) = (open(EVERYTHING), open("a,day\n\" _x0041_\u{1}\r\n\",1850-01-02\n-x,2024-01-02\n"));
    let (bytes, said) = exported(Format::Xlsx, &[("a/b", &all.table), ("A:B", &odd.table)]);
    for words in ["called \"A_B_2\"", "more than 15 digits", "left out of: at", "March 1900"] {
        assert!(said.contains(words), "{said}");
    }
    let zip = Zip::open(&bytes).unwrap();
    let sheet = String::from_utf8(zip.unpack(zip.find("xl/worksheets/sheet1.xml").unwrap()).unwrap()).unwrap();
    assert!(sheet.contains("<v>-3</v>") && sheet.contains(">=1+1</t>") && !sheet.contains("<f>"));
    let back = open_all(&bytes);
    assert_eq!((names(&back[0]), wkt(&back[0])), (names(&all), wkt(&all)));
    for name in names(&all).into_iter().filter(|&name| name != "at") {
        assert_eq!(field(&back[0], name), field(&all, name));
    }
    assert_eq!(field(&back[0], "at")[1], "2024-02-29T12:00:00");
    assert_eq!(back[1].table.fields, odd.table.fields);
}

#[test]
fn excels_limits_are_reported() {
    let mut table = Table::with_rows(1);
    table.add_field("a", Column::from_values(FieldType::Text, [Value::Text(&"😀".repeat(20_000))]));
    let (bytes, said) = exported(Format::Xlsx, &[("a", &table)]);
    assert!(said.contains("32,767 characters, so longer text was cut"), "{said}");
    assert_eq!(field(&open(bytes), "a")[1], "😀".repeat(16_383));

    let mut table = Table::with_rows(1 << 20);
    table.add_field("a", Column::from_values(FieldType::Boolean, std::iter::repeat_n(Value::Null, 1 << 20)));
    let error = write(Format::Xlsx, &[NamedTable { name: "a", table: &table }], WriteOptions::default(), &|_| {})
        .err()
        .unwrap();
    assert!(error.to_string().contains("at most 1,048,575 rows"));
}

fn open_document(rows: &str) -> Vec<u8> {
    let content = format!(
        "<office:document-content><office:body><office:spreadsheet><table:table table:name=\"Wells\">{rows}</table:table>\
        </office:spreadsheet></office:body></office:document-content>"
    );
    pack(&[
        ("mimetype", b"application/vnd.oasis.opendocument.spreadsheet"),
        ("META-INF/manifest.xml", b"<manifest:manifest/>"),
        ("content.xml", content.as_bytes()),
    ])
}

#[test]
fn opendocument_is_read_unless_its_repeats_are_too_many() {
    let text =
        |text| format!("<table:table-cell office:value-type=\"string\"><text:p>{text}</text:p></table:table-cell>");
    let numbers = |rows: u32, columns: u32| {
        format!(
            "<table:table-row table:number-rows-repeated=\"{rows}\"><table:table-cell office:value-type=\"float\" \
            office:value=\"1.5\" table:number-columns-repeated=\"{columns}\"/></table:table-row>"
        )
    };
    let blank = "<table:table-row table:number-rows-repeated=\"1048000\"><table:table-cell/></table:table-row>";
    let layer = open(open_document(&format!(
        "<table:table-row>{}{}</table:table-row>{}{blank}",
        text("lon"),
        text("lat"),
        numbers(2, 2)
    )));
    assert_eq!((&*layer.name, wkt(&layer)), ("Wells", vec!["POINT (1.5 1.5)".into(); 2]));
    assert!(refusal(open_document(&numbers(1_000_000, 90))).starts_with("too_large"));
}

#[test]
fn the_old_binary_format_is_refused_with_advice() {
    assert!(refusal(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1").contains("Save it as XLSX"));
}

#[test]
fn no_damage_to_a_workbook_panics() {
    let attempt = |bytes: &[u8]| open_with("file", bytes, ReadOptions::default(), None).is_ok();
    let bytes = workbook(&["a|b", "1~1|x", "2~2|<><f>1</f><v>1</v>"], &["A2:A3"], false);
    let zip = Zip::open(&bytes).unwrap();
    let parts: Vec<_> = zip.members.iter().map(|member| (&*member.path, zip.unpack(member).unwrap())).collect();
    for (damaged, (path, whole)) in parts.iter().enumerate() {
        for end in (0..whole.len()).step_by(7) {
            let mut cut: Vec<_> = parts.iter().map(|(path, bytes)| (*path, &bytes[..])).collect();
            cut[damaged].1 = &whole[..end];
            let has_rows = String::from_utf8_lossy(&whole[..end]).contains("</sheetData>");
            assert!(!attempt(&pack(&cut)) || has_rows || !path.contains("worksheets"));
        }
    }
}
