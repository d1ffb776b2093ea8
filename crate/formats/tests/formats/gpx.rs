use crate::support::*;
use alidade_formats::Format;
use serde_json::json;

const WALK: &str = r#"<?xml version="1.0"?><gpx version="1.1"><metadata><name>Walk</name></metadata>
<wpt lat="2" lon="1"><ele>5</ele><time>2024-02-29T13:00:00+01:00</time><name>001</name><desc>a<br>b & c</desc>
  <link href="a?b&amp;c"><text>More</text></link><link href="d"/><sat>7</sat>
  <extensions><x:Waypoint><x:Depth>1.5</x:Depth><x:ring shown="false"/></x:Waypoint></extensions></wpt>
<wpt lat="" lon="1"/>
<rte><name>Plan</name><rtept lat="2" lon="1"><name>01</name></rtept><rtept lat="4" lon="3"/></rte>
<trk><name>Done</name><number>4</number><trkseg>
  <trkpt lat="2" lon="1"><ele>5</ele><time>2024-02-29T12:00:00Z</time></trkpt>
  <trkpt lat="4" lon="3"><ele>6</ele><extensions><t:TrackPointExtension><t:hr>90</t:hr></t:TrackPointExtension></extensions></trkpt>
  </trkseg><trkseg/><trkseg><trkpt lat="6" lon="5"><ele>7</ele><time>2024-02-29T12:00:01.25Z</time></trkpt></trkseg></trk>
<trk><name>Not begun</name></trk></gpx>"#;

#[test]
fn waypoints_keep_what_they_say() {
    let layer = open(WALK);
    assert_eq!((&*layer.name, &layer.table.members["title"]), ("waypoints", &json!("Walk")));
    assert_eq!(wkt(&layer), ["POINT Z (1 2 5)", ""]);
    let first = |name| json!(field(&layer, name).as_array().unwrap()[..2]);
    assert_eq!(
        json!(["name", "ele", "time", "desc", "link", "link_text", "link_2", "sat", "Depth", "ring_shown"].map(first)),
        json!([
            ["text", "001"],
            ["float", 5.0],
            ["timestamp", "2024-02-29T13:00:00+01:00"],
            ["text", "a<br>b & c"],
            ["text", "a?b&c"],
            ["text", "More"],
            ["text", "d"],
            ["int32", 7],
            ["float", 1.5],
            ["boolean", false]
        ])
    );
    assert_says(&layer, "not a number");
}

#[test]
fn routes_and_tracks_keep_what_each_point_says_through_an_export() {
    let first = open_all(WALK);
    assert_says(&first[2], "In \"tracks\": Lines of a single point");
    let (bytes, said) =
        exported(Format::Gpx, &first.iter().rev().map(|layer| (&*layer.name, &layer.table)).collect::<Vec<_>>());
    assert!(said.contains("rows without geometry were left out"), "{said}");
    assert!(String::from_utf8_lossy(&bytes).contains("<gpxtpx:hr>90</gpxtpx:hr>"));
    for layers in [first, open_all(bytes)] {
        let [_, routes, tracks] = &layers[..] else { panic!("{layers:?}") };
        assert_eq!((&*routes.name, wkt(routes)), ("routes", vec!["LINESTRING (1 2,3 4)".into()]));
        assert_eq!(field(routes, "point_name"), json!(["json", ["01", null]]));
        assert_eq!(wkt(tracks), ["MULTILINESTRING Z ((1 2 5,3 4 6),(5 6 7,5 6 7))", ""]);
        assert_eq!(seconds(tracks, 0), [Some(1_709_208_000.0), None, Some(1_709_208_001.25), Some(1_709_208_001.25)]);
        assert_eq!(field(tracks, "hr"), json!(["json", [null, 90, null, null], null]));
        assert_eq!(field(tracks, "number"), json!(["int32", 4, null]));
    }
}

#[test]
fn version_1_0_and_sloppy_files_are_read() {
    let layer = open(
        "<g:gpx version=1.0><g:url>x</g:url><g:trk><g:trkpt lon='1,5' lat=' 2 '><g:speed>3.5</g:speed></g:trkpt>
        <g:trkpt/><g:trkpt lon='3' lat='4'><g:time>noon</g:time></g:trkpt></g:trk></g:gpx>",
    );
    assert_eq!(wkt(&layer), ["LINESTRING (1.5 2,3 4)"]);
    assert_eq!(field(&layer, "speed"), json!(["json", [3.5, null]]));
    assert_says(&layer, "no coordinates were left out");
    assert_says(&layer, "no time that can be read");
    assert_says(&open("<gpx/>"), "no rows");
}

#[test]
fn a_file_that_is_cut_short_is_refused() {
    for end in 25..WALK.len() {
        assert!(refusal(&WALK[..end]).starts_with("invalid_file"), "{}", &WALK[..end]);
    }
}

#[test]
fn an_export_says_what_gpx_cannot_hold() {
    let all = open(EVERYTHING);
    let (bytes, said) = exported(Format::Gpx, &[("all", &all.table)]);
    for words in ["no polygons", "once for each", "written as extensions"] {
        assert!(said.contains(words), "{said}");
    }
    let back = open_all(bytes);
    assert_eq!((back[0].table.len(), back[1].table.len()), (2, 3));
    assert_eq!(names(&back[1]), names(&all));
    names(&all).into_iter().for_each(|name| assert_eq!(field(&back[0], name)[1], field(&all, name)[1]));

    let (bytes, said) = exported(Format::Gpx, &[("a", &open("lon,lat,2nd name,description\n190,1e-7,x,y\n").table)]);
    assert!(
        said.contains(r#""2nd name" as "_2nd_name", "description" as "desc""#) && said.contains("beyond 180"),
        "{said}"
    );
    assert!(String::from_utf8_lossy(&bytes).contains(r#"<wpt lat="0.0000001" lon="-170"><desc>y</desc>"#));
}
