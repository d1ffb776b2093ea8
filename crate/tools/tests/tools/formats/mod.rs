//! What holds for every format that is written: other programs read it back, a random layer survives it, and no cut
//! of it crashes the reader. A format joins with a row in [`FORMATS`]. Those that need JavaScript are in `tests/node`.

mod cut_short;
mod outside;
mod random;

use crate::bench::Bench;
use alidade_project::FieldType::{self, *};
use alidade_project::GeometryKind::{self, *};
use alidade_project::Table;
use outside::Outside;
use serde_json::{Value, json};

const TYPES: &[FieldType] = &[Boolean, Int32, Int64, Float, Text, Date, Timestamp, Json];
const KINDS: &[GeometryKind] =
    &[Point, LineString, Polygon, MultiPoint, MultiLineString, MultiPolygon, GeometryCollection];

/// What a format holds. Each layer that is tried on it keeps within that.
#[derive(Clone, Copy)]
struct Row {
    id: &'static str,
    /// The kinds that can share a layer, a list for each sort of layer. An empty list is a table.
    kinds: &'static [&'static [GeometryKind]],
    types: &'static [FieldType],
    has_z: bool,
    /// Other than WGS84.
    has_crs: bool,
    has_rows_without_geometry: bool,
    has_empty_text: bool,
    /// Of integers, in magnitude.
    largest: i64,
    outside: Outside,
    /// Those of `types` that the other program has no type for, and gives as text or a plain integer.
    untyped_outside: &'static [FieldType],
}

const EVERYTHING: Row = Row {
    id: "",
    kinds: &[&[Point], &[Polygon], KINDS],
    types: TYPES,
    has_z: true,
    has_crs: true,
    has_rows_without_geometry: true,
    has_empty_text: true,
    largest: i64::MAX,
    outside: Outside::Gdal(&[]),
    untyped_outside: &[Json],
};

const DELIMITED: Row = Row {
    kinds: &[&[], &[Point], KINDS],
    has_crs: false,
    outside: Outside::Gdal(&[
        "AUTODETECT_TYPE=YES",
        "QUOTED_FIELDS_AS_STRING=YES",
        "X_POSSIBLE_NAMES=longitude",
        "Y_POSSIBLE_NAMES=latitude",
        "Z_POSSIBLE_NAMES=z",
    ]),
    ..EVERYTHING
};

const KML: Row = Row { has_crs: false, untyped_outside: &[Boolean, Int64, Date, Timestamp, Json], ..EVERYTHING };

const FORMATS: &[Row] = &[
    Row { id: "geojson", ..EVERYTHING },
    Row { id: "ndjson", has_crs: false, ..EVERYTHING },
    Row { id: "csv", ..DELIMITED },
    Row { id: "tsv", ..DELIMITED },
    Row {
        id: "shapefile",
        kinds: &[&[], &[Point], &[MultiPoint], &[LineString, MultiLineString], &[Polygon, MultiPolygon]],
        types: &[Boolean, Int32, Int64, Float, Text, Date],
        has_empty_text: false,
        largest: 99_999_999_999_999_999,
        untyped_outside: &[Boolean],
        ..EVERYTHING
    },
    Row {
        id: "flatgeobuf",
        kinds: &[&[], &[Point], &[Polygon], KINDS],
        // It has no type for a date alone.
        types: &[Boolean, Int32, Int64, Float, Text, Timestamp, Json],
        ..EVERYTHING
    },
    Row { id: "gpkg", kinds: &[&[], &[Point], &[Polygon], KINDS], ..EVERYTHING },
    Row { id: "kml", ..KML },
    Row { id: "kmz", ..KML },
    // In these two, GDAL takes empty text for null.
    Row { id: "xlsx", has_empty_text: false, largest: 999_999_999_999_999, outside: Outside::GdalSheet, ..DELIMITED },
    Row {
        id: "gpx",
        kinds: &[&[Point], &[MultiLineString]],
        // GDAL clips an extension's integers to 32 bits.
        types: &[Boolean, Int32, Float, Text, Date, Timestamp, Json],
        has_crs: false,
        has_empty_text: false,
        has_rows_without_geometry: false,
        outside: Outside::GdalGpx,
        untyped_outside: &[Boolean, Date, Timestamp, Json],
        ..EVERYTHING
    },
];

/// A layer, and what became of it in a format.
struct Sample {
    table: Table,
    /// As GeoJSON.
    features: Vec<Value>,
    crs: &'static str,
    name: String,
    bytes: Vec<u8>,
}

impl Row {
    /// The same seed gives the same layers: one of each sort.
    fn samples(&self, seed: u64) -> impl Iterator<Item = Sample> {
        self.kinds.iter().zip(seed * 10..).map(move |(kinds, seed)| {
            let crs = if self.has_crs && seed % 20 >= 10 { "EPSG:28992" } else { "EPSG:4326" };
            let features = random::features(self, kinds, crs, seed);
            let (mut bench, source) = (Bench::default(), Value::from(features.clone()).to_string());
            bench.import(&[("places.json", source.as_bytes())], json!({ "crs": crs })).unwrap();
            let table = bench.rows_of(&bench.project.layers[0].clone());
            let args = json!({ "layer": "places", "format": self.id, "crs": crs });
            let file = bench.call("export_layer", args).unwrap().files.remove(0);
            Sample { table, features, crs, name: file.name, bytes: file.bytes }
        })
    }
}

/// Some formats prescribe which way a ring runs.
fn unwound(geometry: &Value) -> Value {
    let mut geometry = geometry.clone();
    let rings: Vec<&mut Value> = match geometry["type"].as_str() {
        Some("Polygon") => items(&mut geometry["coordinates"]).collect(),
        Some("MultiPolygon") => items(&mut geometry["coordinates"]).flat_map(items).collect(),
        Some("GeometryCollection") => {
            items(&mut geometry["geometries"]).for_each(|part| *part = unwound(part));
            Vec::new()
        }
        _ => Vec::new(),
    };
    for ring in rings.into_iter().filter_map(Value::as_array_mut) {
        if ring[1][0].as_f64() > ring[ring.len() - 2][0].as_f64() {
            ring.reverse();
        }
    }
    geometry
}

fn items(list: &mut Value) -> impl Iterator<Item = &mut Value> {
    list.as_array_mut().into_iter().flatten()
}

#[test]
fn a_random_layer_comes_back_the_same() {
    for row in FORMATS {
        for sample in (0..8).flat_map(|seed| row.samples(seed)) {
            let mut bench = Bench::default();
            let about = format!("{} of {}", row.id, Value::from(sample.features.clone()));
            bench
                .import(&[(&sample.name, &sample.bytes)], json!({}))
                .unwrap_or_else(|error| panic!("{error}: {about}"));
            assert_eq!(bench.project.layers.len(), 1, "{about}");
            let layer = bench.project.layers[0].clone();
            let again = bench.rows_of(&layer);
            // A reader may add fields, such as those that hold a point's coordinates.
            for field in &sample.table.fields {
                let values = |table: &Table| {
                    format!(
                        "{:?}",
                        table.column(&field.name).map(|column| (column.kind(), column.iter().collect::<Vec<_>>()))
                    )
                };
                assert_eq!(values(&again), values(&sample.table), "{about}");
            }
            assert_eq!(again.crs().map(|crs| &crs.id), sample.table.crs().map(|crs| &crs.id), "{about}");
            let args = json!({ "layer": layer.name, "format": "geojson", "crs": sample.crs });
            let written: Value =
                serde_json::from_slice(&bench.call("export_layer", args).unwrap().files[0].bytes).unwrap();
            let shapes =
                |features: &[Value]| features.iter().map(|feature| unwound(&feature["geometry"])).collect::<Value>();
            assert_eq!(shapes(written["features"].as_array().unwrap()), shapes(&sample.features), "{about}");
        }
    }
}
