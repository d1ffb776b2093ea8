use crate::bench::Bench;
use alidade_message::Result;
use alidade_project::{FieldType, Layer, Select, Table};
use alidade_tools::{Need, Outcome};
use serde_json::{Value, json};
use std::path::Path;

pub const EPSG_TABLE: &[u8] = include_bytes!("../../../gis/data/epsg.tsv");

impl Bench {
    pub fn import(&mut self, files: &[(&str, &[u8])], args: Value) -> Result<Outcome> {
        self.call_with_files("import_files", files, args)
    }

    fn call_with_files(&mut self, tool: &str, files: &[(&str, &[u8])], mut args: Value) -> Result<Outcome> {
        let need = |service: &str, request| Need { service: service.into(), request, bytes: Vec::new() };
        self.services = vec![(need("epsg", Value::Null), EPSG_TABLE.into())];
        self.services.extend(files.iter().enumerate().map(|(at, file)| (need("file", at.into()), file.1.to_vec())));
        args["names"] = files.iter().map(|file| file.0).collect();
        self.call(tool, args)
    }

    pub fn rows_of(&mut self, layer: &Layer) -> Table {
        self.workbench.chunks.load(&layer.data, Select::ALL).unwrap()
    }
}

fn bbox(layer: &Layer) -> Option<[f64; 4]> {
    Some(layer.data.geometry.as_ref()?.extent?.bbox)
}

const DEGREES: (&str, &[u8]) = ("wells.csv", b"name,lon,lat\nA,5.1,52.1\n");
const METRES: (&str, &[u8]) = ("pumps.csv", b"name,x,y\nB,155000,463000\n");

#[test]
fn layers_get_free_names_credits_and_notes_that_name_their_file() {
    let named: (&str, &[u8]) = ("export (3).json", br#"{"type":"FeatureCollection","name":"Wells","features":[]}"#);
    let mut bench = Bench::default();
    let outcome = bench.import(&[DEGREES, named], json!({ "credits": ["Water board", ""] })).unwrap();
    let layers: Vec<_> = bench.project.layers.iter().map(|layer| (&*layer.name, layer.credits.join(""))).collect();
    assert_eq!(layers, [("wells", "Water board".into()), ("Wells 2", String::new())]);
    let report = outcome.report.to_json(true, 0);
    assert_eq!(report["notes"], json!(["wells.csv: Points were made from \"lon\" and \"lat\"."]));
    assert_eq!(report["warnings"], json!(["export (3).json: It has no rows."]));
}

#[test]
fn one_bad_file_keeps_all_out() {
    let mut bench = Bench::default();
    let error = bench.import(&[DEGREES, ("cut.geojson", b"{\"type\":\n\"Feat")], json!({})).unwrap_err();
    let message = "cut.geojson was not imported. The JSON ends early, at line 2, column 6: the file is incomplete.";
    assert!(error.to_string().starts_with(message), "{error}");
    assert!(bench.project.layers.is_empty());
}

#[test]
fn a_given_crs_goes_to_the_file_that_lacks_one() {
    let mut bench = Bench::default();
    let error = bench.import(&[DEGREES, METRES], json!({})).unwrap_err();
    assert_eq!(error.kind, "needs_crs");
    assert!(error.message.render(false).ends_with("Row 1 has x [withheld] and y [withheld]."));
    bench.import(&[DEGREES, METRES], json!({ "crs": "EPSG:28992" })).unwrap();
    assert_eq!(bbox(&bench.project.layers[0]), Some([5.1, 52.1, 5.1, 52.1]));
    // The grid's origin is the tower in Amersfoort.
    let [x, y, ..] = bbox(&bench.project.layers[1]).unwrap();
    assert!((x - 5.38720).abs() < 1e-4 && (y - 52.15517).abs() < 1e-4, "{x} {y}");
}

#[test]
fn an_unknown_declared_crs_is_asked_for() {
    let file: &[u8] = br#"{"type":"Point","coordinates":[155000,463000],"crs":{"properties":{"name":"our grid"}}}"#;
    let mut bench = Bench::default();
    assert_eq!(bench.import(&[("a.geojson", file)], json!({})).unwrap_err().kind, "needs_crs");
    bench.import(&[("a.geojson", file)], json!({ "crs": "28992" })).unwrap();
    assert_eq!(bench.project.layers[0].data.geometry.as_ref().unwrap().crs.id, "EPSG:28992");
}

#[test]
fn a_preview_shows_rows_and_asks_one_question_at_a_time() {
    let file: (&str, &[u8]) = ("pumps.csv", b"name,seen,x,y\nB,01/02/2024,155000,463000\n");
    let preview = |args| {
        let outcome = Bench::default().call_with_files("preview_files", &[file], args).unwrap();
        assert_eq!(outcome.edits, []);
        Value::from(outcome.report.to_json(true, 0))
    };
    let first = preview(json!({}));
    assert_eq!(first["question"]["kind"], "ambiguous_dates");
    assert_eq!(
        first["question"]["choices"][1],
        json!({ "argument": "day_first", "value": false, "label": "Month first" })
    );
    assert_eq!(first["layers"][0]["columns"][1], json!({ "name": "seen", "type": "date" }));
    let second = preview(json!({ "day_first": false }));
    assert_eq!((&second["question"]["kind"], &second["layers"][0]["points"]), (&json!("needs_crs"), &json!([])));
    assert_eq!(second["layers"][0]["sample"], json!([["B", "2024-01-02", 155000, 463000]]));
    assert_eq!(preview(json!({ "day_first": false, "crs": "our grid" }))["question"]["kind"], "needs_crs");
    let last = preview(json!({ "day_first": false, "crs": "EPSG:28992" }));
    assert_eq!((&last["question"], &last["layers"][0]["crs"]), (&Value::Null, &json!("EPSG:28992")));
    assert!((last["layers"][0]["points"][0][0].as_f64().unwrap() - 5.38720).abs() < 1e-4);
    assert_eq!(last["notes"][1], "pumps.csv: Points were made from \"x\" and \"y\".");
}

#[test]
fn the_sample_projects_tables_read_well() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../node_modules/vega-datasets/data");
    let [Ok(airports), Ok(rates)] = ["airports.csv", "unemployment.tsv"].map(|name| std::fs::read(folder.join(name)))
    else {
        return println!("skipped: run npm install for the sample data");
    };
    let mut bench = Bench::default();
    let outcome = bench.import(&[("airports.csv", &airports), ("unemployment.tsv", &rates)], json!({})).unwrap();
    assert_eq!(outcome.report.receipt.warnings, []);
    let [airports, rates] = [0, 1].map(|at| bench.rows_of(&bench.project.layers[at].clone()));
    assert_eq!((airports.shapes().unwrap().vertices().len(), rates.len()), (3376, 3218));
    let kinds = |table: &Table| table.fields.iter().map(|field| field.kind()).collect::<Vec<_>>();
    assert_eq!(kinds(&airports), [&[FieldType::Text; 5][..], &[FieldType::Float; 2]].concat());
    assert_eq!(rates.fields.iter().map(|field| field.column.get(0).to_json()).collect::<Value>(), json!([1001, 0.097]));
}

#[test]
fn real_text_files_come_out_as_stated() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/files");
    let Ok(expected) = std::fs::read(folder.join("expected.json")) else {
        return println!("skipped: there is no shared folder beside the checkout");
    };
    let mut checked = 0;
    for entry in serde_json::from_slice::<Vec<Value>>(&expected).unwrap() {
        let name = entry["file"].as_str().unwrap();
        if !["json", ".csv", ".tsv"].iter().any(|end| name.ends_with(end)) {
            continue;
        }
        let (mut bench, bytes) = (Bench::default(), std::fs::read(folder.join(name)).unwrap());
        let result = bench.import(&[(name, &bytes)], json!({}));
        checked += 1;
        let mut layers = &entry["layers"];
        if entry["outcome"] == "reads" {
            result.unwrap();
        } else if let Some(fix) = entry["after_fix"]["fix"].as_str() {
            let (kind, answer) = match fix.strip_prefix("CRS is ") {
                Some(crs) => ("needs_crs", json!({ "crs": crs })),
                None => ("swapped_axes", json!({ "swap_axes": true })),
            };
            assert_eq!(result.unwrap_err().kind, kind, "{name}");
            bench.import(&[(name, &bytes)], answer).unwrap();
            layers = &entry["after_fix"]["layers"];
        } else {
            assert!(result.unwrap_err().to_string().contains("ends early, at line 4"), "{name}");
            continue;
        }
        assert_eq!(bench.project.layers.len(), layers.as_array().unwrap().len(), "{name}");
        for wanted in layers.as_array().unwrap() {
            let layer = wanted["name"]
                .as_str()
                .map_or(&bench.project.layers[0], |name| bench.project.find(name).unwrap())
                .clone();
            check_layer(&layer, &bench.rows_of(&layer), wanted, entry["tolerance"].as_f64().unwrap_or(0.00002));
        }
    }
    assert_eq!(checked, 31);
}

fn check_layer(layer: &Layer, table: &Table, wanted: &Value, tolerance: f64) {
    let name = &layer.name;
    assert_eq!(wanted["features"], table.len(), "{name}");
    assert_eq!(wanted["bbox"].is_null(), bbox(layer).is_none(), "{name}");
    for (side, found) in bbox(layer).into_iter().flatten().enumerate() {
        assert!((wanted["bbox"][side].as_f64().unwrap() - found).abs() <= tolerance, "{name}: {found}");
    }
    let without = table.shapes().map_or(0, |shapes| shapes.iter().filter(Option::is_none).count());
    assert_eq!(wanted["without_geometry"].as_u64().unwrap_or(0), without as u64, "{name}");
    for (end, row) in [("first", 0), ("last", table.len() - 1)] {
        for (field, value) in wanted[end].as_object().into_iter().flatten() {
            let found = table.column(field).unwrap_or_else(|| panic!("{name} lacks {field}")).get(row).to_json();
            let is_same_number = found.is_number() && found.as_f64() == value.as_f64();
            assert!(is_same_number || found == *value.get("$int").unwrap_or(value), "{name}: {field} is {found}");
        }
    }
}
