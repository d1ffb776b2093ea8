//! The tools that draw and reshape, and what the map asks on the way to calling them. Figures on the ellipsoid and in
//! the British National Grid are PROJ's (`geod`, `cs2cs`).

use crate::bench::Bench;
use crate::counties::{add, read, write};
use alidade_formats::{from_wkt, to_wkt};
use alidade_gis::view::{View, ViewRequest};
use alidade_project::{Column, Crs, FieldRole, FieldType, LayerData, Select, Shapes, Table, Value};
use alidade_tools::Verdict;
use geo_types::Coord;
use serde_json::{Value as Json, json};

const WEST: &str = "POLYGON((0 0, 1 0, 1 1, 0 1, 0 0))";
const EAST: &str = "POLYGON((1 0, 2 0, 2 1, 1 1, 1 0))";

fn british_grid() -> Crs {
    let proj = "+proj=tmerc +lat_0=49 +lon_0=-2 +k=0.9996012717 +x_0=400000 +y_0=-100000 +ellps=airy \
        +towgs84=446.448,-125.157,542.06,0.15,0.247,0.842,-20.489 +units=m +no_defs";
    Crs { id: "EPSG:27700".into(), proj: proj.into() }
}

fn table_of(wkts: &[&str], crs: Crs) -> Table {
    let mut shapes = Shapes::default();
    wkts.iter().for_each(|wkt| shapes.push(from_wkt(wkt).unwrap().0.get(0)));
    let mut table = Table::with_shapes(shapes, crs);
    let numbers = || (1..=wkts.len() as i64).map(Value::Int);
    table.add_field("number", Column::from_values(FieldType::Int32, numbers()));
    table.add_field("id", Column::from_values(FieldType::Int32, numbers()));
    table.fields[1].role = FieldRole::FeatureId;
    table
}

fn plots_in(wkts: &[&str], crs: Crs) -> Bench {
    let mut bench = Bench::default();
    add(&mut bench, "plots", &table_of(wkts, crs));
    bench
}

fn plots(wkts: &[&str]) -> Bench {
    plots_in(wkts, Crs::wgs84())
}

fn data(bench: &Bench) -> LayerData {
    bench.project.find("plots").unwrap().data.clone()
}

fn table(bench: &mut Bench) -> Table {
    let data = data(bench);
    bench.workbench.chunks.load(&data, Select::ALL).unwrap()
}

fn vertices(bench: &mut Bench, row: usize) -> Vec<Coord> {
    table(bench).shapes().unwrap().get(row).unwrap().vertices().to_vec()
}

fn wkts(table: &Table) -> Vec<String> {
    table.shapes().unwrap().iter().map(|shape| to_wkt(shape.unwrap())).collect()
}

#[track_caller]
fn assert_shapes(bench: &mut Bench, expected: &[&str]) {
    assert_eq!(wkts(&table(bench)), wkts(&table_of(expected, Crs::wgs84())));
}

/// Makes a change to "plots" that is found done, and gives what the model reads.
fn edit(bench: &mut Bench, tool: &str, mut args: Json) -> Json {
    args["layer"] = "plots".into();
    let (outcome, verdict) = write(bench, tool, args);
    assert_eq!(verdict, Verdict::Done);
    outcome.report.to_json(true, 0).into()
}

fn refusal(bench: &mut Bench, tool: &str, mut args: Json) -> String {
    args["layer"] = "plots".into();
    bench.call(tool, args).unwrap_err().kind.to_string()
}

fn vertex(id: u32, action: &str, at: impl Into<Json>, to: impl Into<Json>) -> Json {
    json!({ "ids": [id], "vertices": [{ "action": action, "at": at.into(), "to": to.into() }] })
}

fn point(bench: &mut Bench, question: Json) -> Json {
    let request: ViewRequest = serde_json::from_value(json!({ "pointing": question })).unwrap();
    serde_json::from_slice(&View::default().answer(&request, &mut bench.workbench.chunks).unwrap()).unwrap()
}

#[test]
fn a_new_layer_takes_shapes_values_and_circles() {
    let mut bench = Bench::default();
    write(&mut bench, "create_layer", json!({ "name": "plots" }));
    assert_eq!((data(&bench).rows, data(&bench).fields[0].name.as_str()), (0, "name"));
    let circle = json!({ "wkt": "POINT(10 70)", "radius_m": 1000 });
    let told =
        edit(&mut bench, "add_features", json!({ "features": [{ "wkt": WEST, "values": { "Name": "A" } }, circle] }));
    assert_eq!(told["ids"], json!([1, 2]));
    assert_eq!(table(&mut bench).column("name").unwrap().iter().collect::<Vec<_>>(), [Value::Text("A"), Value::Null]);
    // A regular polygon of 64 sides.
    let area = 32.0 * 1e6 * (std::f64::consts::TAU / 64.0).sin();
    assert!((told["features"][1]["area_m2"].as_f64().unwrap() / area - 1.0).abs() < 1e-6);

    for (wkt, kind) in [
        ("POINT(1 1)", "wrong_geometry"),
        ("POLYGON((0 0, 1 1, 0 0))", "invalid_geometry"),
        ("POLYGON((0 0, 530000 0, 1 1, 0 0))", "invalid_arguments"),
        ("a square", "invalid_arguments"),
    ] {
        assert_eq!(refusal(&mut bench, "add_features", json!({ "features": [{ "wkt": wkt }] })), kind, "{wkt}");
    }
    let told =
        edit(&mut bench, "add_features", json!({ "features": [{ "wkt": "POLYGON((5 5, 6 6, 6 5, 5 6, 5 5))" }] }));
    assert!(told["warnings"][0].as_str().unwrap().starts_with("Feature 3 is not valid. Self-intersection"));

    let features =
        json!([{ "wkt": "POINT(1 2)", "values": { "depth": 1 } }, { "wkt": "POINT(3 4)", "values": { "depth": 2.5 } }]);
    write(&mut bench, "create_layer", json!({ "name": "wells", "features": features }));
    assert_eq!(bench.project.find("wells").unwrap().data.fields[0].kind, FieldType::Float);
}

#[test]
fn a_shared_border_changes_for_both_neighbours_unless_alone() {
    let mut bench = plots(&[WEST, EAST]);
    let told = edit(&mut bench, "reshape_features", vertex(1, "move", [1, 1], [1.5, 1.5]));
    assert_eq!(told["notes"], json!(["The shared border changes for 1 neighbour too."]));
    edit(&mut bench, "reshape_features", vertex(2, "add", [1.25, 0.75], [0.5, 0.5]));
    let bent = ["POLYGON((0 0, 1 0, 0.5 0.5, 1.5 1.5, 0 1, 0 0))", "POLYGON((1 0, 2 0, 2 1, 1.5 1.5, 0.5 0.5, 1 0))"];
    assert_shapes(&mut bench, &bent);
    edit(&mut bench, "reshape_features", vertex(1, "delete", [0.5, 0.5], Json::Null));
    let mut args = vertex(2, "move", [1, 0], [1.25, 0.0]);
    args["alone"] = true.into();
    edit(&mut bench, "reshape_features", args);
    assert_shapes(
        &mut bench,
        &["POLYGON((0 0, 1 0, 1.5 1.5, 0 1, 0 0))", "POLYGON((1.25 0, 2 0, 2 1, 1.5 1.5, 1.25 0))"],
    );
}

#[test]
fn no_gap_opens_where_only_one_side_has_a_vertex() {
    let (south, north) = ("POLYGON((1 0, 2 0, 2 0.5, 1 0.5, 1 0))", "POLYGON((1 0.5, 2 0.5, 2 1, 1 1, 1 0.5))");
    let mut bench = plots(&["POLYGON Z((0 0 0, 1 0 10, 1 1 20, 0 1 0, 0 0 0))", south, north]);
    edit(&mut bench, "reshape_features", vertex(2, "move", [1.0, 0.5], [1.25, 0.5]));
    assert_shapes(
        &mut bench,
        &[
            "POLYGON Z((0 0 0, 1 0 10, 1.25 0.5 15, 1 1 20, 0 1 0, 0 0 0))",
            "POLYGON((1 0, 2 0, 2 0.5, 1.25 0.5, 1 0))",
            "POLYGON((1.25 0.5, 2 0.5, 2 1, 1 1, 1.25 0.5))",
        ],
    );
    let mut bench = plots(&[WEST, south, north]);
    edit(&mut bench, "reshape_features", vertex(1, "move", [1, 0], [0.75, 0.0]));
    let moved = "POLYGON((0.75 0, 2 0, 2 0.5, 1 0.5, 0.75 0))";
    assert_shapes(&mut bench, &["POLYGON((0 0, 0.75 0, 1 0.5, 1 1, 0 1, 0 0))", moved, north]);
}

#[test]
fn holes_and_parts_are_edited_and_go_when_too_little_is_left() {
    let mut bench =
        plots(&["MULTIPOLYGON(((0 0, 9 0, 9 9, 0 9, 0 0), (1 1, 1 2, 2 2, 1 1)), ((20 0, 21 0, 21 1, 20 0)))"]);
    edit(&mut bench, "reshape_features", vertex(1, "move", [1, 1], [2, 1]));
    edit(&mut bench, "reshape_features", vertex(1, "delete", [21, 1], Json::Null));
    assert_shapes(&mut bench, &["MULTIPOLYGON(((0 0, 9 0, 9 9, 0 9, 0 0), (2 1, 1 2, 2 2, 2 1)))"]);
    edit(&mut bench, "reshape_features", vertex(1, "delete", [2, 2], Json::Null));
    edit(&mut bench, "reshape_features", vertex(1, "delete", [0, 0], Json::Null));
    assert_shapes(&mut bench, &["MULTIPOLYGON(((9 0, 9 9, 0 9, 9 0)))"]);
    assert_eq!(refusal(&mut bench, "reshape_features", vertex(1, "delete", [9, 9], Json::Null)), "too_few_vertices");
    edit(&mut bench, "reshape_features", json!({ "where": "number = 1", "wkt": WEST }));
    assert_shapes(&mut bench, &["MULTIPOLYGON(((0 0, 1 0, 1 1, 0 1, 0 0)))"]);
}

#[test]
fn an_area_is_cut_out_of_the_polygons_that_it_overlaps() {
    let mut bench = plots(&["POLYGON Z((0 0 5, 1 0 5, 1 1 5, 0 1 5, 0 0 5))", EAST]);
    let (corners, east) = (vertices(&mut bench, 0), vertices(&mut bench, 1));
    let cut = |area| json!({ "ids": [1, 2], "cut_out": area });
    let told = edit(&mut bench, "reshape_features", cut("POLYGON((0.1 0.1, 0.7 0.1, 0.7 0.7, 0.1 0.1))"));
    assert_eq!((&told["ids"], vertices(&mut bench, 1)), (&json!([1]), east));
    let after = table(&mut bench);
    let holed = after.shapes().unwrap().get(0).unwrap();
    assert_eq!(holed.parts().map(|ring| ring.vertices().len()).collect::<Vec<_>>(), [5, 4]);
    assert!(corners.iter().chain(&[Coord { x: 0.7, y: 0.1 }]).all(|at| holed.vertices().contains(at)));
    assert!((0..9).all(|index| holed.measures(index).z == 5.0));
    assert_eq!(refusal(&mut bench, "reshape_features", cut("POLYGON((5 5, 6 5, 6 6, 5 5))")), "nothing_cut");
    assert_eq!(refusal(&mut bench, "reshape_features", cut("POINT(0.9 0.1)")), "nothing_cut");
    assert_eq!(refusal(&mut bench, "reshape_features", cut(EAST)), "nothing_left");
}

#[test]
fn in_a_projected_layer_what_is_snapped_or_untouched_is_exact() {
    let plot = "POLYGON ZM((530000.123456789 180000.1 1 5, 530100 180000.3 2 6, 530100 180100 3 7, 530000.123456789 180000.1 1 5))";
    let mut bench = plots_in(&[plot], british_grid());
    add(&mut bench, "posts", &table_of(&["POINT(530200.000000001 180050.7)"], british_grid()));
    let layers = json!([data(&bench), bench.project.find("posts").unwrap().data]);
    let mut snap =
        |at: [f64; 2]| point(&mut bench, json!({ "snap": { "layers": layers, "skip": [], "at": at, "reach": 6e-7 } }));
    let [corner, edge, post] = [[-0.1268, 51.5049], [-0.1269, 51.5044], [-0.1255, 51.5044]].map(&mut snap);
    assert_eq!([&corner["vertex"], &edge["vertex"], &post["layer"]], [&json!(true), &json!(false), &json!(1)]);
    assert_eq!(snap([-0.12, 51.5]), Json::Null);

    let ring = [&corner, &edge, &post, &corner].map(|snap| format!("{} {}", snap["at"][0], snap["at"][1])).join(", ");
    let neighbours = json!([{ "layer": "plots", "ids": [1] }, { "layer": "posts", "ids": [1] }]);
    edit(
        &mut bench,
        "add_features",
        json!({ "features": [{ "wkt": format!("POLYGON(({ring}))") }], "neighbours": neighbours }),
    );
    let drawn = vertices(&mut bench, 1);
    assert_eq!([drawn[0], drawn[2]], [(530100.0, 180100.0).into(), (530200.000000001, 180050.7).into()]);
    assert_eq!(drawn[1].x, 530100.0);

    let grip = json!({ "data": data(&bench), "ids": [2], "at": [corner["at"]], "on_edge": false, "alone": false, "bbox": [-1, 51, 0, 52] });
    let grip = point(&mut bench, json!({ "grip": grip }));
    assert_eq!((&grip["neighbours"], &grip["at"][0]), (&json!([2, 1]), &corner["at"]));
    edit(&mut bench, "reshape_features", vertex(2, "move", corner["at"].clone(), [-0.1265, 51.5045]));
    let (table, moved) = (table(&mut bench), vertices(&mut bench, 1)[0]);
    assert!((moved.x - 530_127.216).hypot(moved.y - 180_059.913) < 0.01, "{moved:?}");
    let first = table.shapes().unwrap().get(0).unwrap();
    let start = (530000.123456789, 180000.1).into();
    assert_eq!(first.vertices(), [start, (530100.0, 180000.3).into(), drawn[1], moved, start]);
    assert_eq!([0, 1, 3].map(|at| (first.measures(at).z, first.measures(at).m)), [(1.0, 5.0), (2.0, 6.0), (3.0, 7.0)]);
}

#[test]
fn features_move_by_metres_or_from_place_to_place() {
    let mut bench = plots(&["POINT Z(10.25 50.5 7)", "POINT(179.5 0)", WEST]);
    bench.environment.selection = vec![(bench.project.layers[0].id.clone(), vec![1])];
    edit(&mut bench, "move_features", json!({ "selected": true, "east_m": 500, "north_m": 1000 }));
    let at = vertices(&mut bench, 0)[0];
    assert!((at.x - 10.257_048_609_8).hypot(at.y - 50.508_989_671_3) < 1e-9, "{at:?}");
    assert_eq!(table(&mut bench).shapes().unwrap().get(0).unwrap().measures(0).z, 7.0);
    edit(&mut bench, "move_features", json!({ "ids": [2], "from": [179.5, 0], "to": [180.5, 0] }));
    assert_eq!(vertices(&mut bench, 1), [(-179.5, 0.0).into()]);
    // At 60° a degree of longitude is half as long.
    edit(&mut bench, "move_features", json!({ "ids": [3], "from": [0, 0], "to": [5, 60] }));
    let square = vertices(&mut bench, 2);
    assert!(square[0] == (5.0, 60.0).into() && (square[1].x - 7.0).abs() < 0.01);
    assert_eq!(refusal(&mut bench, "move_features", json!({ "ids": [3], "north_m": 5e6 })), "outside_crs");
    assert_eq!(refusal(&mut bench, "move_features", json!({ "east_m": 5 })), "invalid_arguments");
    assert_eq!(refusal(&mut bench, "move_features", json!({ "ids": [9], "east_m": 5 })), "unknown_feature");
    assert_eq!(refusal(&mut bench, "move_features", json!({ "where": "number > 7", "east_m": 5 })), "no_features");
}

#[test]
fn features_are_rotated_and_scaled_on_the_ground() {
    let lines = ["LINESTRING Z(10 60 1, 10 60.1 2)", "LINESTRING(10 60, 10.2 60)", "LINESTRING(179 1, -179 -1)"];
    let mut bench = plots(&lines);
    for (row, args, vertex, expected) in [
        (0, json!({ "ids": [1], "degrees": 90, "centre": [10, 60] }), 1, (10.199_664_507_656, 59.999_849_102_373)),
        (1, json!({ "ids": [2], "scale": 2, "centre": [10, 60] }), 1, (10.399_998_172_318, 59.999_697_192_453)),
        // About the middle of its box, which is on the antimeridian.
        (2, json!({ "ids": [3], "degrees": 90 }), 0, (-179.006_541_069_729, 1.006_586_136_228)),
    ] {
        edit(&mut bench, "transform_features", args);
        let miss = vertices(&mut bench, row)[vertex] - expected.into();
        assert!(miss.x.hypot(miss.y) < 1e-9, "{row}: {miss:?}");
    }
    assert_eq!(vertices(&mut bench, 0)[0], (10.0, 60.0).into());
    assert_eq!(table(&mut bench).shapes().unwrap().get(0).unwrap().measures(1).z, 2.0);
    for (args, kind) in [
        (json!({ "ids": [1], "scale": 1e4 }), "outside_crs"),
        (json!({ "ids": [1], "scale": -1 }), "invalid_arguments"),
        (json!({ "ids": [1], "degrees": 360, "scale": 1 }), "invalid_arguments"),
        (json!({ "ids": [1], "degrees": 5, "centre": [530_000, 180_000] }), "invalid_arguments"),
    ] {
        assert_eq!(refusal(&mut bench, "transform_features", args), kind);
    }
}

#[test]
fn a_turn_keeps_the_area_wherever_longitudes_jump() {
    let proj =
        "+proj=merc +a=6378137 +b=6378137 +lat_ts=0 +lon_0=0 +x_0=0 +y_0=0 +k=1 +units=m +nadgrids=@null +no_defs";
    let mercator = Crs { id: "EPSG:3857".into(), proj: proj.into() };
    let quad = |[west, south, east, north]: [f64; 4]| {
        format!("POLYGON(({west} {south}, {east} {south}, {east} {north}, {west} {north}, {west} {south}))")
    };
    for (sides, crs, degrees, scale) in [
        ([179.0, 10.0, 179.9, 11.0], Crs::wgs84(), 45, 1.0),
        ([179.5, 10.0, -179.5, 11.0], Crs::wgs84(), 45, 1.0),
        ([178.0, 10.0, 182.0, 11.0], Crs::wgs84(), 90, 1.0),
        ([359.0, 10.0, 359.9, 11.0], Crs::wgs84(), 0, 2.0),
        ([19_930_000.0, 1_100_000.0, 20_030_000.0, 1_200_000.0], mercator, 45, 1.0),
    ] {
        let mut bench = plots_in(&[&quad(sides)], crs);
        let area = |bench: &mut Bench| {
            let ring = vertices(bench, 0);
            let step = |a: Coord, b: Coord| if (b.x - a.x).abs() == 359.0 { (a.x - b.x).signum() } else { b.x - a.x };
            ring.windows(2).map(|edge| step(edge[0], edge[1]) * (edge[0].y + edge[1].y)).sum::<f64>()
        };
        let before = area(&mut bench);
        edit(&mut bench, "transform_features", json!({ "ids": [1], "degrees": degrees, "scale": scale }));
        let ratio = area(&mut bench) / before / scale / scale;
        assert!((ratio - 1.0).abs() < 0.005, "{sides:?}: {ratio}");
    }
}

#[test]
fn only_a_feature_that_would_pass_a_pole_is_refused() {
    let mut bench = plots(&["MULTIPOINT(-170 60, -65 18, -156 71)", "POLYGON((-20 80, 20 80, 0 88, -20 80))"]);
    edit(&mut bench, "transform_features", json!({ "ids": [1], "degrees": 1 }));
    assert_eq!(refusal(&mut bench, "transform_features", json!({ "ids": [2], "scale": 3 })), "outside_crs");
}

#[test]
fn a_quarter_turn_in_a_grid_keeps_a_plots_sides() {
    let mut bench = plots_in(&["LINESTRING(530000 180000, 530100 180000)"], british_grid());
    edit(&mut bench, "transform_features", json!({ "ids": [1], "degrees": 90 }));
    for (at, expected) in vertices(&mut bench, 0).into_iter().zip([(530_050.0, 180_050.0), (530_050.0, 179_950.0)]) {
        assert!((at.x - expected.0).hypot(at.y - expected.1) < 0.005, "{at:?}");
    }
}

#[test]
fn the_history_counts_the_features_that_were_cut_and_not_those_that_were_offered() {
    let mut bench = plots(&[WEST, EAST]);
    let mut summary = |tool, how: &str, wkt: &str| {
        let (outcome, _) = write(&mut bench, tool, json!({ "layer": "plots", "ids": [1, 2], how: wkt }));
        outcome.report.summary.unwrap().to_string()
    };
    let hole = "POLYGON((1.2 0.2, 1.4 0.2, 1.4 0.4, 1.2 0.2))";
    assert_eq!(summary("reshape_features", "cut_out", hole), "Reshape 1 feature in \"plots\"");
    assert_eq!(summary("split_features", "wkt", "LINESTRING(0.5 -1, 0.5 2)"), "Split 1 feature in \"plots\"");
}

#[test]
fn a_neighbour_gets_the_vertices_that_an_edit_puts_on_its_border() {
    let slanted = ["POLYGON((0 0, 1 0, 1.3 1, 0 1, 0 0))", "POLYGON Z((1 0 0, 2 0 0, 2 1 10, 1.3 1 10, 1 0 0))"];
    let onto_the_east = json!([{ "at": [0, 1], "action": "move", "to": [1.65, 1] }]);
    for (tool, args, (x, y)) in [
        ("split_features", json!({ "ids": [1], "wkt": "LINESTRING(-1 0.7, 3 0.7)" }), (1.21, 0.7)),
        (
            "reshape_features",
            json!({ "ids": [1], "cut_out": "POLYGON((0.5 0.7, 3 0.7, 3 2, 0.5 2, 0.5 0.7))" }),
            (1.21, 0.7),
        ),
        ("reshape_features", json!({ "ids": [1], "vertices": onto_the_east }), (1.65, 1.0)),
        ("add_features", json!({ "features": [{ "wkt": "POLYGON((2 0, 3 0, 2 0.7, 2 0))" }] }), (2.0, 0.7)),
    ] {
        let mut bench = plots(&slanted);
        let before = vertices(&mut bench, 1);
        edit(&mut bench, tool, args);
        let table = table(&mut bench);
        let east = table.shapes().unwrap().get(1).unwrap();
        let (new, kept): (Vec<Coord>, Vec<Coord>) = east.vertices().iter().partition(|at| !before.contains(at));
        assert!(kept == before && new.len() == 1 && (new[0].x - x).hypot(new[0].y - y) < 1e-8, "{tool}: {new:?}");
        let is_shared = |row| table.shapes().unwrap().get(row).unwrap().vertices().contains(&new[0]);
        assert!(is_shared(0) || is_shared(2), "{tool}");
        let height = east.measures(east.vertices().iter().position(|at| *at == new[0]).unwrap()).z;
        assert!((height - 10.0 * y).abs() < 1e-3, "{tool}: {height}");
    }
}

#[test]
fn the_largest_piece_keeps_the_id_and_merging_gives_the_whole_again() {
    let mut bench = plots(&["POLYGON Z((0 0 0, 4 0 8, 4 1 8, 0 1 0, 0 0 0))", "POLYGON((4 0, 5 0, 5 1, 4 0))"]);
    assert_eq!(refusal(&mut bench, "split_features", json!({ "wkt": "LINESTRING(1 -1, 1 0.5)" })), "nothing_cut");
    let told = edit(&mut bench, "split_features", json!({ "wkt": "LINESTRING(1 -1, 1 2)" }));
    assert_eq!((&told["ids"], &told["features"][1]["bbox"]), (&json!([1, 3]), &json!([0.0, 0.0, 1.0, 1.0])));
    let split = table(&mut bench);
    assert_eq!(split.fields.iter().map(|field| field.column.get(2)).collect::<Vec<_>>(), [Value::Int(1), Value::Null]);
    let heights_follow_x = |table: &Table, row: usize| {
        let shape = table.shapes().unwrap().get(row).unwrap();
        shape.vertices().iter().enumerate().all(|(index, at)| shape.measures(index).z == 2.0 * at.x)
    };
    assert!(heights_follow_x(&split, 0) && heights_follow_x(&split, 2));

    let told = edit(&mut bench, "merge_features", json!({ "where": "number = 1" }));
    assert_eq!((&told["features"][0]["bbox"], &told["warnings"]), (&json!([0.0, 0.0, 4.0, 1.0]), &Json::Null));
    assert!(table(&mut bench).ids == [1, 2] && heights_follow_x(&table(&mut bench), 0));
    let told = edit(&mut bench, "merge_features", json!({ "ids": [1, 2], "keep": 2 }));
    assert_eq!(told["warnings"], json!(["Kept the values of feature 2. The others differed in: number."]));
}

#[test]
fn lines_are_split_by_a_layer_joined_and_copied() {
    let mut bench = plots(&["LINESTRING M(-1 0.5 0, 3 0.5 40)", "LINESTRING M(5 5 1, 3 0.5 2)"]);
    add(&mut bench, "zones", &table_of(&[WEST], Crs::wgs84()));
    edit(&mut bench, "split_features", json!({ "ids": [1], "overlay": "zones" }));
    edit(&mut bench, "merge_features", json!({ "ids": [1, 2], "keep": 1 }));
    edit(&mut bench, "duplicate_features", json!({ "ids": [3] }));
    let (first, second) = ("LINESTRING M(-1 0.5 0, 0 0.5 10)", "LINESTRING M(0 0.5 10, 1 0.5 20)");
    assert_shapes(&mut bench, &["LINESTRING M(1 0.5 20, 3 0.5 40, 5 5 1)", first, second, first]);
    assert_eq!(table(&mut bench).ids, [1, 3, 4, 5]);
}

#[test]
fn an_edit_to_a_large_layer_reads_and_stores_little() {
    let mut shapes = Shapes::default();
    for cell in 0..40_000 {
        let (x, y) = (f64::from(cell % 200), f64::from(cell / 200));
        let ring = [(x, y), (x + 1.0, y), (x + 1.0, y + 1.0), (x, y + 1.0), (x, y)].map(|at| Coord::from(at) / 8.0);
        shapes.push_polygon(&geo_types::Polygon::new(ring.to_vec().into(), Vec::new()));
    }
    let mut bench = Bench::default();
    add(&mut bench, "plots", &Table::with_shapes(shapes, Crs::wgs84()));
    let before = data(&bench);
    // A worker that has every id, but the shapes of one chunk alone.
    let mut all = std::mem::take(&mut bench.workbench.chunks);
    let (geometry, ids) = (before.geometry.as_ref().unwrap().chunks, all.named_by(&[before.ids]).unwrap());
    for hash in before.lists().chain(ids).chain([all.pieces(geometry).unwrap()[4].hash]) {
        bench.workbench.chunks.receive(hash, all.get(hash).unwrap().to_vec()).unwrap();
    }
    let mut args = vertex(18_101, "move", [12.5, 11.25], [12.55, 11.3]);
    args["neighbours"] = json!([{ "layer": "plots", "ids": [17_900, 17_901, 18_100] }]);
    assert_eq!(edit(&mut bench, "reshape_features", args)["ids"], json!([18_101, 17_900, 17_901, 18_100]));
    let chunks = &mut bench.workbench.chunks;
    let added = chunks.take_added();
    assert!(added.into_iter().map(|hash| chunks.get(hash).unwrap().len()).sum::<usize>() < 1 << 20);
    assert_eq!(data(&bench).ids, before.ids);
}

#[test]
fn features_are_selected_by_id_condition_or_area() {
    let donut = "POLYGON((10 0, 19 0, 19 9, 10 9, 10 0), (11 1, 11 8, 18 8, 18 1, 11 1))";
    let mut bench = plots(&[WEST, EAST, donut, "LINESTRING(0 5, 9 5)", "POINT(181 3)"]);
    let mut select = |mut args: Json| {
        args["layer"] = "plots".into();
        bench.environment.selection = bench.call("select_features", args).unwrap().report.selection.unwrap();
        bench.environment.selection.first().map_or(Vec::new(), |(_, ids)| ids.clone())
    };
    assert_eq!(select(json!({ "where": "number > 3" })), [4, 5]);
    assert_eq!(select(json!({ "ids": [1], "mode": "add" })), [1, 4, 5]);
    assert_eq!(select(json!({ "wkt": "POLYGON((4 4, 5 4, 5 6, 4 4))", "mode": "remove" })), [1, 5]);
    assert_eq!(select(json!({ "wkt": "POINT(1.5 0.5)" })), [2]);
    assert_eq!(select(json!({ "wkt": "POLYGON((12 2, 13 2, 13 3, 12 2))" })), [0; 0]);
    assert_eq!(read(&mut bench, "select_features", json!({ "layer": "plots" }))["selected"], 5);
    let within = json!({ "data": data(&bench), "ring": [[170, 0], [190, 0], [190, 9], [170, 9]] });
    assert_eq!(point(&mut bench, json!({ "within": within })), json!([5]));
}

#[test]
fn the_map_measures_on_the_ellipsoid() {
    let measure =
        |path: Json, closed| point(&mut Bench::default(), json!({ "measure": { "path": path, "closed": closed } }));
    let near = |figure: &Json, expected: f64| (figure.as_f64().unwrap() / expected - 1.0).abs() < 1e-6;
    assert!(near(&measure(json!([[-0.1276, 51.5072], [2.3522, 48.8566]]), false)["length_m"], 343_896.891));
    let field = measure(json!([[10, 50], [10.01, 50], [10.01, 50.01], [10, 50.01]]), true);
    assert!(near(&field["area_m2"], 797_383.136) && near(&field["length_m"], 3_658.349_6), "{field}");
    assert_eq!(measure(json!([[10, 50], [11, 50]]), true)["area_m2"], 0.0);
}

#[test]
fn a_long_outline_is_cut_to_the_view() {
    let line = (0..5000).map(|step| format!("{} {}", f64::from(step) / 64.0 - 40.0, step % 2)).collect::<Vec<_>>();
    let mut bench = plots(&[&format!("LINESTRING({})", line.join(", "))]);
    let data = data(&bench);
    let mut outline =
        |bbox: [f64; 4]| point(&mut bench, json!({ "outline": { "data": data, "ids": [1], "bbox": bbox } }));
    assert_eq!(outline([-90.0, -9.0, 90.0, 9.0]), Json::Null);
    let run = json!([[0.0, 0.0], [0.015625, 1.0], [0.03125, 0.0]]);
    assert_eq!(outline([0.001, -9.0, 0.03, 9.0]), json!([{ "type": "LineString", "coordinates": run }]));
}
