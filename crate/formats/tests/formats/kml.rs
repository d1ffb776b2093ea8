use crate::support::*;
use alidade_formats::{FileLayer, Format, NamedTable, ReadOptions, WriteOptions, write, zip};
use serde_json::json;

fn kml(body: &str) -> String {
    format!("<?xml version='1.0'?>\n<kml xmlns='http://www.opengis.net/kml/2.2'><Document>{body}</Document></kml>")
}

fn placemarks(bodies: &[&str]) -> FileLayer {
    open(kml(&bodies.iter().map(|body| format!("<Placemark>{body}</Placemark>")).collect::<String>()))
}

const FOLDERS: &str = "<name>Trip.kml</name><Placemark><name>Base</name></Placemark>
    <Folder><name>Food</name><Placemark><name>A</name></Placemark>
      <Folder><Placemark><name>B</name></Placemark><name>Cafés</name></Folder>
      <Placemark><name>C</name></Placemark></Folder><Folder><name>Nothing</name></Folder>";

#[test]
fn folders_are_layers_and_values() {
    let layers = open_all(kml(FOLDERS));
    assert_eq!(layers.iter().map(|layer| &*layer.name).collect::<Vec<_>>(), ["Trip", "Food", "Cafés"]);
    assert_eq!(names(&layers[0]), ["name"]);
    assert_eq!(field(&layers[1], "folder"), json!(["text", "Food", "Food"]));
    assert_eq!(field(&layers[2], "folder_path"), json!(["text", "Food/Cafés"]));

    let options = ReadOptions { one_layer: true, ..ReadOptions::default() };
    let layers = open_with("file", kml(FOLDERS).as_bytes(), options, None).unwrap();
    assert_eq!((layers.len(), &*layers[0].name), (1, "Trip"));
    assert_eq!(field(&layers[0], "folder"), json!(["text", null, "Food", "Cafés", "Food"]));
}

#[test]
fn a_folder_for_each_placemark_gives_one_layer() {
    let layers = open_all(kml(&(0..60)
        .map(|at| format!("<Folder><name>f{at}</name><Placemark/></Folder>"))
        .collect::<String>()));
    assert_eq!((layers.len(), layers[0].table.len()), (1, 60));
    assert_eq!(field(&layers[0], "folder")[60], "f59");
    assert_says(&layers[0], "more than 50 folders");
}

#[test]
fn a_schema_gives_types_wherever_it_stands() {
    let schema = r#"<Schema id="s"><SimpleField name="n" type="xsd:int"/><SimpleField name="code" type="string"/>
        <SimpleField name="ok" type="bool"/><SimpleField name="x" type="double"/><SimpleField name="unused" type="float"/>
        <SimpleField name="lie" type="int"/></Schema>"#;
    let row = r##"<Placemark><ExtendedData><SchemaData schemaUrl="#s"><SimpleData name="n">3</SimpleData>
        <SimpleData name="code">12</SimpleData><SimpleData name="ok">1</SimpleData><SimpleData name="x">2</SimpleData>
        <SimpleData name="lie">many</SimpleData></SchemaData></ExtendedData></Placemark>"##;
    for body in [format!("{schema}{row}"), format!("{row}{schema}")] {
        let layer = open(kml(&body));
        assert_eq!(
            json!(["n", "code", "ok", "x", "unused", "lie"].map(|name| field(&layer, name))),
            json!([["int32", 3], ["text", "12"], ["boolean", true], ["float", 2.0], ["float", null], ["text", "many"]])
        );
        assert_says(&layer, "the file declares in: lie");
    }
}

#[test]
fn untyped_data_is_typed_like_a_table_and_repeats_are_kept() {
    let data = |name, value| format!("<Data name='{name}'><displayName>D</displayName><value>{value}</value></Data>");
    let all =
        [data("zip", "007"), data("n", "24"), data("Name", "other"), data("id", "9007199254740993"), data("note", "")];
    let first = format!("<name>A</name><ExtendedData>{}<my:depth>1.5</my:depth></ExtendedData>", all.concat());
    let layer = placemarks(&[&first, "<name>B</name>"]);
    assert_eq!(
        json!(["zip", "n", "name", "Name_2", "id", "note", "depth"].map(|name| field(&layer, name))),
        json!([
            ["text", "007", null],
            ["int32", 24, null],
            ["text", "A", "B"],
            ["text", "other", null],
            ["int64", "9007199254740993", null],
            ["text", "", null],
            ["float", 1.5, null]
        ])
    );
    let twice = placemarks(&[&format!("<name>A</name><ExtendedData>{}</ExtendedData>", data("NAME", "A"))]);
    assert_eq!(names(&twice), ["name"]);
}

#[test]
fn descriptions_keep_their_html_however_it_is_written() {
    let layer = placemarks(&[
        "<description>\n<![CDATA[<b>a &amp; b</b></description>]]>\n</description>",
        "<description>&lt;i&gt;Caf&eacute; &#233;&#xE9; R&D &unknown;</description>",
        "<description>one<br>two <a href=x?a=1&b=2>link</a></description>",
        "<description>1 < 2<!-- aside -->\r\nnext</description>",
        "<description/>",
    ]);
    let expected =
        ["<b>a &amp; b</b></description>", "<i>Café éé R&D &unknown;", "one<br>two <a href=x?a=1&b=2>link</a>"];
    assert_eq!(field(&layer, "description"), json!(["text", expected[0], expected[1], expected[2], "1 < 2\nnext", ""]));
}

#[test]
fn a_table_in_the_description_gives_fields() {
    let row = |depth| {
        format!(
            "<description><![CDATA[<table><tr><td>Title</td></tr><tr><td><table><tr bgcolor=x><td>Site</td>\
            <td><b>A&amp;B</b></td></tr><TR><TH>Depth:</TH><TD>{depth}</TD></TR></table></td></tr></table>]]></description>"
        )
    };
    let layer = placemarks(&[&row("240"), &row("&lt;Null&gt;")]);
    assert_eq!(names(&layer), ["description", "Site", "Depth"]);
    assert_eq!(
        json!([field(&layer, "Site"), field(&layer, "Depth")]),
        json!([["text", "A&B", "A&B"], ["int32", 240, null]])
    );
}

#[test]
fn coordinates_are_read_as_people_type_them() {
    let line = |text| format!("<LineString><coordinates>{text}</coordinates></LineString>");
    for text in
        ["1,2 3,4", "\n\t1 , 2 , 0\r\n3,\t4,0 ", "1,2,0,3,4,0", "1,2,\n3,4,", "+1.,2.0;3e0,4", "1,2,0\u{a0}3,4,0"]
    {
        assert_eq!(wkt(&placemarks(&[&line(text)])), ["LINESTRING (1 2,3 4)"], "{text}");
    }
    for text in ["1,2 x,4", "1,2 3", "1,5,2,5 3,5,4,5"] {
        let layer = placemarks(&[&line(text), &line("1,2 3,4")]);
        assert!(layer.table.shapes().unwrap().get(0).is_none(), "{text}");
        assert_says(&layer, "not a number");
    }
}

#[test]
fn each_kind_of_geometry_is_kept() {
    let (point, line) = (
        "<Point><coordinates>1,2</coordinates></Point>",
        "<LineString><coordinates>1,2 3,4</coordinates></LineString>",
    );
    let ring = |text| format!("<LinearRing><coordinates>{text}</coordinates></LinearRing>");
    let (shell, holes) = (ring("0,0 9,0 9,9"), ring("2,1 3,1 3,2 2,1") + &ring("5,1 6,1 6,2 5,1"));
    let layer = placemarks(&[
        &format!("<MultiGeometry>{point}</MultiGeometry>"),
        &format!("<MultiGeometry>{line}<MultiGeometry/>{line}</MultiGeometry>"),
        &format!("<MultiGeometry>{point}{line}</MultiGeometry>"),
        &format!(
            "<Polygon><innerBoundaryIs>{holes}</innerBoundaryIs><outerBoundaryIs>{shell}</outerBoundaryIs></Polygon>"
        ),
        "<Model><Location><latitude>2</latitude><longitude>1</longitude><altitude>7</altitude></Location></Model>",
        "<k:Point><k:altitudeMode>absolute</k:altitudeMode><k:coordinates>1,2,0</k:coordinates></k:Point>",
    ]);
    assert_eq!(
        wkt(&layer),
        [
            "MULTIPOINT ((1 2))",
            "MULTILINESTRING ((1 2,3 4),(1 2,3 4))",
            "GEOMETRYCOLLECTION (POINT (1 2),LINESTRING (1 2,3 4))",
            "POLYGON ((0.0 0.0,9 0.0,9 9,0.0 0.0),(2 1,3 1,3 2,2 1),(5 1,6 1,6 2,5 1))",
            "POINT Z (1 2 7)",
            "POINT Z (1 2 0.0)",
        ]
    );
    assert_eq!(field(&layer, "altitudeMode")[6], "absolute");
    assert_says(&layer, "were closed");
}

#[test]
fn tracks_and_placemarks_keep_their_times_through_an_export() {
    let layer = placemarks(&[
        "<TimeSpan><begin>2024-02-29</begin><end>2024-03-01T12:00:00.1234567+01:00</end></TimeSpan>
        <gx:Track><when>2024-02-29T12:00:00Z</when><when>2024-02-29T12:00:01Z</when><when>2024-02-29T13:00:02.5+01:00</when>
        <gx:coord>1 2 3</gx:coord><gx:coord/><gx:coord>4 5 6</gx:coord><ExtendedData><SchemaData><gx:SimpleArrayData name='hr'>
        <gx:value>90</gx:value><gx:value>91</gx:value><gx:value>92</gx:value></gx:SimpleArrayData></SchemaData></ExtendedData></gx:Track>",
    ]);
    for layer in [&layer, &open(written(Format::Kml, &layer.table))] {
        assert_eq!(wkt(layer), ["LINESTRING Z (1 2 3,4 5 6)"]);
        // As `date -u -d 2024-02-29T12:00:00Z +%s` gives it.
        assert_eq!(seconds(layer, 0), [Some(1_709_208_000.0), Some(1_709_208_002.5)]);
        assert_eq!(
            json!(["begin", "end", "hr", "times"].map(|name| field(layer, name))),
            json!([
                ["date", "2024-02-29"],
                ["timestamp", "2024-03-01T12:00:00.123456+01:00"],
                ["json", [90, 92]],
                ["json", ["2024-02-29T12:00:00Z", "2024-02-29T12:00:02.500Z"]]
            ])
        );
    }
    assert_eq!(
        field(&placemarks(&["<TimeStamp><when>1997-07</when></TimeStamp>"]), "timestamp"),
        json!(["text", "1997-07"])
    );
}

#[test]
fn links_overlays_and_addresses_are_reported() {
    let link = "<NetworkLink><Link><href>parts/more.kml</href></Link></NetworkLink>";
    let error = refusal(kml(link));
    assert!(error.contains("no features") && error.contains("parts/more.kml"), "{error}");
    let layer = open(kml(&format!(
        "{link}<GroundOverlay><Icon><href>scan.png</href></Icon></GroundOverlay><Placemark><address>1 Lane</address></Placemark>"
    )));
    ["never fetched", "scan.png", "address but no coordinates for 1 placemark"]
        .iter()
        .for_each(|words| assert_says(&layer, words));
    assert!(layer.table.geometry.is_none());
}

#[test]
fn entities_are_not_expanded_and_nesting_is_limited() {
    let layer = open(
        r#"<!DOCTYPE kml [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]><kml><Placemark><name>&b;</name></Placemark></kml>"#,
    );
    assert_eq!(field(&layer, "name"), json!(["text", "&b;"]));
    assert_says(&layer, "not expanded");
    for tag in ["<Folder>", "<x>"] {
        assert!(refusal(kml(&tag.repeat(100_000))).contains("nested more than 200"));
    }
    assert!(refusal(kml(&format!("<Placemark>{}", "<MultiGeometry>".repeat(50)))).contains("nested more than 32"));
}

#[test]
fn damage_is_refused_with_its_place() {
    let whole = kml(FOLDERS);
    for end in (30..whole.len()).filter(|&end| whole.is_char_boundary(end)) {
        assert!(refusal(&whole[..end]).starts_with("invalid_file"), "{}", &whole[..end]);
    }
    assert!(refusal(kml("\n<Folder></Placemark>")).contains("line 3, column 9. <Folder> is ended by </Placemark>"));
    assert!(
        refusal(kml("<Placemark><name>a</Placemark><Placemark><name>b</name></Placemark>"))
            .contains("<name> is never closed")
    );
}

#[test]
fn an_export_comes_back_with_its_types_and_layers() {
    let (all, odd) = (open(EVERYTHING), open("NAME,a <b>\n\" x\ty \",\"]]>&\u{1}\"\n"));
    let (bytes, said) = exported(Format::Kmz, &[("All", &all.table), ("A & B", &odd.table)]);
    assert!(said.contains("read as text: big, day, at, tags") && said.contains("Control characters"), "{said}");
    assert_eq!(zip::Zip::open(&bytes).unwrap().members[0].path, "doc.kml");
    let back = open_all(bytes);
    assert_eq!(names(&back[0]), [names(&all), vec!["folder"]].concat());
    names(&all).into_iter().for_each(|name| assert_eq!(field(&back[0], name), field(&all, name)));
    assert_eq!(wkt(&back[0]), wkt(&all));
    assert_eq!(
        json!([back[1].name, field(&back[1], "NAME"), field(&back[1], "a <b>")]),
        json!(["A & B", ["text", " x\ty "], ["text", "]]>&"]])
    );
}

#[test]
fn only_wgs84_is_written() {
    let mut table = open(EVERYTHING).table;
    table.geometry.as_mut().unwrap().1 = projected("EPSG:27700");
    for format in [Format::Kml, Format::Gpx] {
        let error =
            write(format, &[NamedTable { name: "a", table: &table }], WriteOptions::default(), &|_| {}).err().unwrap();
        assert!(error.to_string().contains("not EPSG:27700"));
    }
}

#[test]
fn a_kmz_whose_main_file_only_links_to_the_others_is_read() {
    let index = kml("<NetworkLink><Link><href>layers/huts.kml</href></Link></NetworkLink>");
    let huts = kml("<placemark><Name>A</Name><point><Coordinates>1,2</Coordinates></point></placemark>");
    let layers = open_all(zip::pack(&[("doc.kml", index.as_bytes()), ("layers/huts.kml", huts.as_bytes())]));
    assert_eq!((layers.len(), wkt(&layers[0])), (1, vec!["POINT (1 2)".into()]));
    assert_eq!(field(&layers[0], "name"), json!(["text", "A"]));
    assert!(refusal(zip::pack(&[("doc.kml", index.as_bytes())])).contains("layers/huts.kml"));
}

#[test]
fn styles_are_kept_as_values_where_they_differ() {
    let [red, blue] = ["<styleUrl>#red</styleUrl>", "<styleUrl>#blue</styleUrl>"];
    let layer = placemarks(&[red, blue]);
    for layer in [&layer, &open(written(Format::Kml, &layer.table))] {
        assert_eq!((names(layer), field(layer, "styleUrl")), (vec!["styleUrl"], json!(["text", "#red", "#blue"])));
    }
    assert!(names(&placemarks(&[red, red])).is_empty());
    assert_says(&open(kml("<Style id='red'/><Placemark/>")), "colours and icons");
}
