use crate::support::*;
use alidade_formats::Format;
use alidade_project::GeometryKind::{self, *};
use alidade_project::{Column, Crs, FieldType, Measures, Shapes, Table, Timestamp, Value};
use geo_types::Coord;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRng};

const KINDS: [GeometryKind; 7] =
    [Point, LineString, Polygon, MultiPoint, MultiLineString, MultiPolygon, GeometryCollection];
const TYPES: [FieldType; 8] = {
    use FieldType::*;
    [Boolean, Int32, Int64, Float, Text, Date, Timestamp, Json]
};
const PIECES: [&str; 20] = [
    "a", "Zoë", "😀", " ", "\"", "'", ";", "\t", "\n", "\r", "|", "=", "-", "\\", "0", "12", ".5", "true", "n/a", "b,c",
];

struct Dice(TestRng);

impl Dice {
    fn below(&mut self, limit: usize) -> usize {
        self.0.next_u32() as usize % limit
    }

    fn angle(&mut self) -> f64 {
        let angle = self.0.next_u64() as i64 as f64 / i64::MAX as f64 * 90.0;
        [angle, angle.round(), (angle * 1e6).round() / 1e6, angle * 1e-9][self.below(4)]
    }

    fn shape(&mut self, shapes: &mut Shapes, kind: GeometryKind, has_z: bool, is_ring: bool) {
        let part = shapes.open(kind);
        if kind.holds_vertices() {
            let mut vertex =
                |_| (Coord { x: self.angle(), y: self.angle() }, if has_z { self.angle() } else { f64::NAN });
            let vertices: Vec<_> = (0..if kind == Point { 1 } else { 3 }).map(&mut vertex).collect();
            for &(at, z) in vertices.iter().chain(is_ring.then_some(&vertices[0])) {
                shapes.vertex_with(at, Measures { z, ..Measures::NONE });
            }
        } else {
            for _ in 0..self.below(3) {
                let inner = match kind {
                    GeometryCollection => KINDS[self.below(7)],
                    MultiPolygon => Polygon,
                    _ => LineString,
                };
                self.shape(shapes, inner, has_z, kind == Polygon);
            }
        }
        shapes.close(part);
    }

    /// The first row has a value, since a column of nulls has no type in a text format.
    fn column(&mut self, kind: FieldType, rows: usize) -> Column {
        let mut column = Column::new(kind);
        for row in 0..rows {
            let (bits, text) =
                (self.0.next_u64(), (0..self.below(4)).map(|_| PIECES[self.below(20)]).collect::<String>());
            let json = serde_json::json!({ "k": [text, bits] }).to_string();
            column.push(match kind {
                _ if row > 0 && self.below(4) == 0 => Value::Null,
                FieldType::Boolean => Value::Boolean(bits % 2 == 0),
                FieldType::Int32 => Value::Int((bits as i32 >> self.below(32)).into()),
                FieldType::Int64 => Value::Int((bits | 1 << 40) as i64 & !(1 << 41)),
                FieldType::Float => Value::Float([f64::from_bits(bits & !(1 << 52)), self.angle()][self.below(2)]),
                FieldType::Text => Value::Text(&text),
                FieldType::Date => Value::Date(bits as i32 % 100_000),
                FieldType::Timestamp => Value::Timestamp(Timestamp {
                    micros: bits as i64 >> 11,
                    offset: [None, Some(0), Some(-210)][self.below(3)],
                }),
                FieldType::Json => Value::Json(&json),
            });
        }
        column
    }

    fn table(&mut self) -> Table {
        let (rows, kinds, has_z) = (1 + self.below(6), [0, 1, 7][self.below(3)], self.below(2) == 0);
        let mut table = Table::with_rows(rows);
        if kinds > 0 {
            let mut shapes = Shapes::default();
            for row in 0..rows {
                let kind = KINDS[self.below(kinds)];
                if row > 0 && self.below(5) == 0 {
                    shapes.push_null()
                } else {
                    self.shape(&mut shapes, kind, has_z, false)
                }
            }
            table.geometry = Some((shapes, Crs::wgs84()));
        }
        table.add_field("row", self.column(FieldType::Int32, rows));
        for _ in 0..self.below(5) {
            let kind = TYPES[self.below(8)];
            let kind = if self.below(3) == 0 { FieldType::Text } else { kind };
            table.add_field(["name", "Größe", "a,b", "2020", "=f"][self.below(5)], self.column(kind, rows));
        }
        table
    }
}

proptest! {
    #![proptest_config(Config { cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_random_layer_comes_back_the_same(table in Just(()).prop_perturb(|(), random| Dice(random).table())) {
        for format in [Format::GeoJson, Format::GeoJsonLines, Format::Csv, Format::Tsv] {
            let text = written(format, &table);
            let mut again = open(&text).table;
            // Coordinate columns stay as attributes.
            again.fields.retain(|field| !["longitude", "latitude", "z"].contains(&&*field.name));
            // As text, since a missing Z is NaN, which equals nothing.
            prop_assert!(format!("{again:?}") == format!("{table:?}"), "{}\ncame back as\n{}", text, written(format, &again));
        }
    }

    #[test]
    fn a_random_layer_comes_back_from_flatgeobuf(table in Just(()).prop_perturb(|(), random| Dice(random).table())) {
        let again = open(exported(Format::FlatGeobuf, &[("layer", &table)]).0).table;
        prop_assert_eq!(&again.fields, &table.fields);
        // Empty parts are left out.
        let solid = |table: &Table| {
            let shapes = table.shapes().into_iter().flat_map(Shapes::iter);
            let solid = shapes.map(|shape| shape.filter(|shape| !shape.is_empty()).map(|shape| {
                let heights = (0..shape.vertices().len()).map(|at| shape.measures(at).z.to_bits());
                (shape.kind(), shape.vertices().to_vec(), heights.collect::<Vec<_>>(), shape.parts().filter(|part| !part.is_empty()).count())
            }));
            solid.collect::<Vec<_>>()
        };
        prop_assert_eq!(solid(&again), solid(&table));
    }

    #[test]
    fn a_number_is_read_as_the_standard_library_reads_it(text in "-?(0|[1-9][0-9]{0,18})\\.[0-9]{1,20}(e-?[0-9]{1,2})?") {
        let layer = open(format!("[{{\"v\":{text}}}]"));
        prop_assert_eq!(layer.table.fields[0].column.get(0), Value::Float(text.parse().unwrap()));
    }
}
