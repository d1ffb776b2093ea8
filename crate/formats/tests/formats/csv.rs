use crate::support::*;
use alidade_formats::{Format, ReadOptions};
use serde_json::{Value, json};

const CLEAN: &str = "name,day,amount,lat,lon\nMühle,2024-01-31,1234.5,50.25,-8.5\nUfer,2024-02-03,-12.25,-1.5,2.75\n";

fn column(cells: &[&str]) -> Value {
    field(&open(cells.iter().fold("k\tv\n".to_owned(), |text, cell| format!("{text}k\t{cell}\n"))), "v")
}

#[test]
fn a_file_as_people_save_it_reads_like_a_clean_one() {
    let utf16 = |unit: fn(u16) -> [u8; 2]| format!("\u{feff}{CLEAN}").encode_utf16().flat_map(unit).collect();
    let european = CLEAN.replace(',', ";").replace('.', ",");
    let texts = [
        format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace(',', " , ").replace('\n', "\n  \n,,,,\n"),
        CLEAN.replace('\n', ",\n"),
        CLEAN.replace(',', "|"),
        CLEAN.lines().map(|line| format!("\"{}\"\n", line.replace(',', "\",\""))).collect(),
        format!("Mills, by river\nExported by,the office,,,\n\n{CLEAN}"),
        format!("About,,,Place,\n{CLEAN}"),
        format!("```csv\n{CLEAN}```\n"),
        format!("sep=;\n{european}"),
        format!("{CLEAN}Total,,1222.25,,\n"),
        CLEAN.replacen('\n', "\n----,---,,-,-\n", 1),
        CLEAN.replacen('\n', "\n,,kg,deg,deg\n", 1),
        european.replace("1234,5", "1.234,5").replace("2024-01-31", "31.01.2024").replace("2024-02-03", "03.02.2024"),
        european.replace("1234,5", "1\u{a0}234,5").replace("-12", "−12"),
        CLEAN.replace("1234.5", "\"$1,234.50\"").replace("-12.25", "($12.25)"),
        CLEAN.replace("2024-01-31", "1/31/24").replace("2024-02-03", "2/3/24"),
        CLEAN.replace("2024-01-31", "31-Jan-2024").replace("2024-02-03", "\"February 3, 2024\""),
        CLEAN.replace("50.25,-8.5", "50°15'N,W 8.5").replace("-1.5,2.75", "1 30 0 S,2.75°E"),
    ];
    let latin: Vec<u8> = CLEAN.chars().map(|letter| letter as u8).collect();
    assert_says(&open(&latin), "read as Windows-1252");
    let clean = open(CLEAN);
    assert_eq!(
        (wkt(&clean)[0].as_str(), field(&clean, "amount")),
        ("POINT (-8.5 50.25)", json!(["float", 1234.5, -12.25]))
    );
    for bytes in
        texts.map(String::into_bytes).into_iter().chain([latin, utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)])
    {
        assert_eq!(open(&bytes).table, clean.table, "{}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn a_column_takes_the_type_that_all_its_cells_have() {
    assert_eq!(column(&["1", "", "N/A", "-2"]), json!(["int32", 1, null, null, -2]));
    assert_eq!(column(&[".097", "1E3", "#DIV/0!"]), json!(["float", 0.097, 1000.0, null]));
    assert_eq!(column(&["612345678901234567", "1"]), json!(["int64", "612345678901234567", 1]));
    assert_eq!(column(&["TRUE", "false"]), json!(["boolean", true, false]));
    assert_eq!(column(&["12%", "0.5 %"]), json!(["float", 12.0, 0.5]));
    assert_eq!(column(&["a", "", "\"\"", "NA"]), json!(["text", "a", null, "", "NA"]));
    assert_eq!(
        column(&["2024-02-29 13:05:00.25+0530", "1/31/2024 12:30 AM", "2024-03-01"]),
        json!(["timestamp", "2024-02-29T13:05:00.250+05:30", "2024-01-31T00:30:00", "2024-03-01T00:00:00"])
    );
    for codes in [
        ["12207", "01103"],
        ["+442079460000", "+4930123456"],
        ["123456789012345678901", "1"],
        ["1.2.10", "2.3.11"],
        ["2023-02-28", "2023-02-29"],
        ["555 1234", "12"],
        ["$5", "€5"],
    ] {
        assert_eq!(column(&codes), json!(["text", codes[0], codes[1]]));
    }
    for name in ["Start date", "opened", "created_at", "Datum"] {
        assert_says(&open(format!("a,{name}\nx,45322\n")), "may be a spreadsheet's dates");
    }
    assert_says(&open("a,b\nx,1\ny,about 2\n"), "\"b\" was kept as text, since row 2 has about 2.");
}

#[test]
fn what_can_be_read_in_two_ways_is_asked_or_said() {
    let with = |text: &str, options| open_with("a", text.as_bytes(), options, None).unwrap().remove(0);
    let dates = "a,day\nx,01/01/2024\ny,01/02/2024\n";
    assert!(
        refusal(dates).starts_with("ambiguous_dates: The dates in \"day\" may have the day or the month first: row 2")
    );
    for (day_first, day) in [(true, "2024-02-01"), (false, "2024-01-02")] {
        assert_eq!(
            field(&with(dates, ReadOptions { day_first: Some(day_first), ..ReadOptions::default() }), "day")[2],
            day
        );
    }
    assert_eq!(field(&open("from,to\n01/02/2024,13/02/2024\n"), "from")[1], "2024-02-01");
    assert_eq!(field(&open("people;rate\n1.234;0,5\n"), "people")[1], 1234);
    let stray = open("a\tb\nx\t52.123\ny\t48.857\nz\t52,13\n");
    assert_eq!(field(&stray, "b")[1], "52.123");
    assert_says(&stray, "\"b\" was kept as text");
    assert_says(&open("a\tb\nx\t1,234\n"), "1,234 could be read in two ways, and was read as 1234.");
    assert_eq!(
        field(&with("a\tb\nx\t1,234\n", ReadOptions { decimal_comma: Some(true), ..ReadOptions::default() }), "b")[1],
        1.234
    );
    assert_eq!(wkt(&open("lat\tlon\n50,110\t8,682\n")), ["POINT (8.682 50.11)"]);
}

#[test]
fn coordinates_are_found_by_their_names() {
    for header in ["Longitude (°),LATITUDE (°)", "decimalLongitude,decimalLatitude", "LON_X,LAT_Y", "POINT_X,POINT_Y"]
    {
        assert_eq!(wkt(&open(format!("colony,population,{header}\n1,2,3,4\n"))), ["POINT (3 4)"], "{header}");
    }
    assert_eq!(wkt(&open("start_lat,end_lon,end_lat,start_lon\n1,2,3,4\n")), ["POINT (2 3)"]);
    assert_eq!(wkt(&open("x,y,lon,lat,z\n500000,600000,3,4,5\n")), ["POINT Z (3 4 5)"]);
    assert_eq!(open("max,may,x,y\n1,2,left,up\n").table.geometry, None);
    let as_table = ReadOptions { as_table: true, ..ReadOptions::default() };
    assert_eq!(open_with("a", b"x,y\n900,900\n", as_table, None).unwrap()[0].table.geometry, None);
}

#[test]
fn coordinates_off_the_globe_are_asked_about_or_reported() {
    let with =
        |text: &str, swap| open_with("a", text.as_bytes(), ReadOptions::default(), Some(swap)).unwrap().remove(0);
    assert!(refusal("x,y\n0,0\n0,0\n500000,600000\n").starts_with("needs_crs"));
    let (swapped, typo) = ("lat,lon\n151.5,-33.5\n", "lat,lon\n50,8\n51,9\n152,9\n");
    assert!(refusal(swapped).starts_with("swapped_axes") && refusal(typo).starts_with("swapped_axes"));
    assert_eq!(written(Format::Csv, &with(swapped, true).table), "lat,lon\n-33.5,151.5\n");
    assert_eq!(wkt(&with(typo, false))[2], "");
    let layer = open("lat,lon\n50,8\n-9999,-9999\n51,9\n,\"\"\n");
    assert_eq!(wkt(&layer), ["POINT (8 50)", "", "POINT (9 51)", ""]);
    assert_says(&layer, "out of range have no geometry. This concerns 1 row, first row 2.");
}

#[test]
fn shapes_are_read_from_wkt_or_geojson() {
    let cells = [
        "SRID=4326;point m(1 2 3)",
        "MULTIPOINT(1 2, 3 4)",
        r#"{"type":"Point","coordinates":[5,6]}"#,
        "POLYGON EMPTY",
    ];
    let text = format!("id\tlat\tlon\tgeom\n{}", cells.map(|cell| format!("1\t7\t7\t{cell}\n")).concat());
    let layer = open(&text);
    assert_eq!(wkt(&layer), ["POINT M (1 2 3)", "MULTIPOINT ((1 2),(3 4))", "POINT (5 6)", "POLYGON EMPTY"]);
    assert_eq!((names(&layer), layer.crs.as_deref()), (vec!["id", "lat", "lon"], Some("EPSG:4326")));
    let cut = open(text + "2\t7\t7\tLINESTRING (1 2, 3\n");
    assert_eq!(field(&cut, "geom")[5], "LINESTRING (1 2, 3");
    assert_says(
        &cut,
        "cannot be read, such as LINESTRING (1 2, 3, have no geometry. This concerns 1 row, first row 5.",
    );
}

#[test]
fn odd_headers_lose_no_column_and_no_row() {
    assert_eq!(names(&open(",a,A,\n0,x,y,\n")), ["field_1", "a", "A_2"]);
    assert_eq!(field(&open("a,b,\nx,1,note\ny,2,more\n"), "field_3"), json!(["text", "note", "more"]));
    assert_eq!(field(&open("1.5,2\n3,4\n"), "field_1"), json!(["float", 1.5, 3.0]));
    assert_eq!(names(&open("Births\ntown,2019,2020\nx,1,2\n")), ["town", "2019", "2020"]);
    assert_eq!(field(&open("name\nSmith, J\nLee\nWu\n"), "name"), json!(["text", "Smith, J", "Lee", "Wu"]));
    assert_eq!(field(&open("rate\n1,5\n2,25\n"), "rate"), json!(["float", 1.5, 2.25]));
    assert_eq!(field(&open("a,b\n\"Big\" Ben,5\" pipe\n"), "a")[1], "\"Big\" Ben");
}

#[test]
fn a_fault_is_named_with_its_place() {
    assert!(refusal("a,b\n1,2\n3,\"four\n5,6\n").contains("quote that opens at line 3, column 3 is never closed"));
    assert!(refusal("a,b\n\"1\n1\",2\n3,4\n5,6,7\n").contains("Line 5 has 3 cells, but the header has 2."));
    assert_says(
        &open("a,b\n1,2\n3,4\n5"),
        "fewer cells than the header were filled with null. This concerns 1 row, first row 3.",
    );
}

#[test]
fn formulas_stay_text_and_negative_numbers_stay_numbers() {
    let layer = open(r#"[{"=a":"=SUM(A1)","n":-5,"t":"-5"},{"=a":"@x,y","n":-0.5,"t":"'+1+1"}]"#);
    let text = written(Format::Csv, &layer.table);
    assert_eq!(text, "'=a,n,t\n'=SUM(A1),-5.0,\"-5\"\n\"'@x,y\",-0.5,''+1+1\n");
    assert_eq!(open(text).table, layer.table);
}

#[test]
fn coordinate_columns_are_written_once_and_agree_with_the_geometry() {
    let mut table = open("Lat,Lon\n1.5,2.5\n").table;
    assert_eq!(written(Format::Csv, &table), "Lat,Lon\n1.5,2.5\n");
    table.geometry.as_mut().unwrap().0.vertices_mut()[0].x = 3.0;
    let moved = written(Format::Csv, &table);
    assert_eq!(moved, "source_Lat,source_Lon,longitude,latitude\n1.5,2.5,3.0,1.5\n");
    assert_eq!(wkt(&open(moved)), ["POINT (3 1.5)"]);
}

#[test]
fn no_truncation_panics_or_gains_a_row() {
    let text = written(Format::Csv, &open(EVERYTHING).table);
    for end in 0..text.len() {
        let layers = open_with("a.csv", &text.as_bytes()[..end], ReadOptions::default(), None);
        assert!(layers.map_or(0, |layers| layers[0].table.len()) <= 4);
    }
}
