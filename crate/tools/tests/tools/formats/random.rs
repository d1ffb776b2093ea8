//! Random GeoJSON features, with valid shapes.

use super::{KINDS, Row};
use alidade_project::{FieldType, GeometryKind};
use serde_json::{Map, Value, json};

const WORDS: [&str; 14] = ["a", "Zoë", "北京", "😀", "b c", "\"", "'", ";", "<&>", "d,e", "\\", "007", "-1", "f\ng"];

struct Dice {
    state: u64,
    has_z: bool,
    /// Where the next shape's square begins, and its side.
    corner: [f64; 2],
    side: f64,
}

/// A field of each type that the format holds. The first row has every value, which gives the fields their types.
pub fn features(row: &Row, kinds: &[GeometryKind], crs: &str, seed: u64) -> Vec<Value> {
    let (corner, side) = if crs == "EPSG:4326" { ([-1.0, -33.0], 0.25) } else { ([150_000.0, 460_000.0], 100.0) };
    let mut dice = Dice { state: seed, has_z: false, corner, side };
    dice.has_z = row.has_z && dice.below(2) == 0;
    let feature = |at: usize| {
        let mut properties = Map::new();
        for &kind in row.types {
            let is_null = at > 0 && kind != FieldType::Int32 && dice.below(4) == 0;
            properties.insert(
                format!("é_{}", &kind.name()[..kind.name().len().min(5)]),
                if is_null { Value::Null } else { dice.value(kind, row, at) },
            );
        }
        let is_null = kinds.is_empty() || (at >= kinds.len() && row.has_rows_without_geometry && dice.below(3) == 0);
        let geometry = if is_null { Value::Null } else { dice.geometry(kinds[at % kinds.len()]) };
        json!({ "type": "Feature", "properties": properties, "geometry": geometry })
    };
    (0..kinds.len() + 2 + seed as usize / 10 % 3).map(feature).collect()
}

impl Dice {
    /// SplitMix64.
    fn bits(&mut self) -> u64 {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.state ^ self.state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    fn below(&mut self, limit: usize) -> usize {
        (self.bits() % limit as u64) as usize
    }

    fn fraction(&mut self) -> f64 {
        self.bits() as f64 / u64::MAX as f64
    }

    fn value(&mut self, kind: FieldType, row: &Row, at: usize) -> Value {
        let sign = [1, -1][self.below(2)];
        let date = format!("{}-{:02}-{:02}", 1950 + self.below(100), 1 + self.below(12), 1 + self.below(28));
        match kind {
            FieldType::Boolean => (sign > 0).into(),
            FieldType::Int32 => (sign * self.below(99_999_999) as i64).into(),
            FieldType::Int64 => (sign * (row.largest - self.below(1000) as i64)).into(),
            FieldType::Float => (sign as f64 * self.fraction() * [1e-9, 1.0, 1e9][self.below(3)]).into(),
            FieldType::Text if at > 0 && row.has_empty_text && self.below(5) == 0 => "".into(),
            FieldType::Text => {
                (0..self.below(4)).map(|_| WORDS[self.below(WORDS.len())]).chain(["z"]).rev().collect::<String>().into()
            }
            FieldType::Date => date.into(),
            FieldType::Timestamp => format!("{date}T{:02}:30:{:02}", self.below(24), self.below(60)).into(),
            FieldType::Json => json!({ "k": [WORDS[self.below(WORDS.len())], sign] }),
        }
    }

    /// Near places given as shares of the square, which the last then moves on from.
    fn path(&mut self, places: &[[f64; 2]]) -> Vec<Value> {
        let vertex = |place: &[f64; 2]| {
            let mut vertex =
                [0, 1].map(|axis| self.corner[axis] + self.side * (place[axis] + self.fraction() / 50.0)).to_vec();
            vertex.extend(self.has_z.then(|| 1.0 + self.fraction() * 100.0));
            vertex.into()
        };
        places.iter().map(vertex).collect()
    }

    fn coordinates(&mut self, kind: GeometryKind) -> Value {
        self.corner[0] += self.side;
        let part = match kind {
            GeometryKind::Point => return self.path(&[[0.5, 0.5]]).remove(0),
            GeometryKind::LineString => return self.path(&[[0.1, 0.1], [0.5, 0.9], [0.9, 0.2]]).into(),
            GeometryKind::Polygon => {
                let corners = [[[0.0, 0.0], [0.9, 0.0], [0.45, 0.9]], [[0.35, 0.2], [0.45, 0.4], [0.55, 0.2]]];
                let rings = 1 + self.below(2);
                let ring = |corners: &[[f64; 2]; 3]| {
                    let path = self.path(corners);
                    path.iter().chain(&path[..1]).cloned().collect::<Value>()
                };
                return corners[..rings].iter().map(ring).collect();
            }
            multi => KINDS[multi as usize - 4],
        };
        (0..2 + self.below(2)).map(|_| self.coordinates(part)).collect()
    }

    fn geometry(&mut self, kind: GeometryKind) -> Value {
        match kind {
            GeometryKind::GeometryCollection => {
                json!({ "type": kind.name(), "geometries": KINDS[..3].iter().map(|&part| self.geometry(part)).collect::<Value>() })
            }
            _ => json!({ "type": kind.name(), "coordinates": self.coordinates(kind) }),
        }
    }
}
