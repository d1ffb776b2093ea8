//! Writes Mapbox vector tiles, version 2.1.

/// A tile's side in its own units.
pub const EXTENT: i32 = 4096;

pub type Vertex = [i32; 2];

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Point = 1,
    Line,
    Area,
}

const MOVE_TO: u32 = 1;
const LINE_TO: u32 = 2;
const CLOSE_PATH: u32 = 7;

/// Give it a feature's paths, then end the feature.
#[derive(Default)]
pub struct Layer {
    features: Vec<u8>,
    classes: u32,
    geometry: Vec<u8>,
    cursor: Vertex,
    scratch: Vec<u8>,
}

impl Layer {
    /// A ring does not repeat its first vertex.
    pub fn path(&mut self, kind: Kind, vertices: &[Vertex]) {
        for (index, vertex) in vertices.iter().enumerate() {
            match index {
                0 => varint(&mut self.geometry, MOVE_TO | 1 << 3),
                1 => varint(&mut self.geometry, LINE_TO | (vertices.len() as u32 - 1) << 3),
                _ => {}
            }
            for (to, from) in vertex.iter().zip(self.cursor) {
                let step = to - from;
                varint(&mut self.geometry, (step << 1 ^ step >> 31) as u32);
            }
            self.cursor = *vertex;
        }
        if kind == Kind::Area {
            varint(&mut self.geometry, CLOSE_PATH | 1 << 3);
        }
    }

    /// Writes nothing if no path was given.
    pub fn end_feature(&mut self, kind: Kind, id: Option<u32>, class: u32) {
        if self.geometry.is_empty() {
            return;
        }
        let feature = &mut self.scratch;
        feature.clear();
        // The tags are the one key, and the class as the place of its own value.
        feature.extend_from_slice(&[2 << 3 | 2, 0, 0]);
        varint(feature, class);
        feature[1] = feature.len() as u8 - 2;
        id.into_iter().for_each(|id| number(feature, 1, id));
        number(feature, 3, kind as u32);
        bytes(feature, 4, &self.geometry);
        bytes(&mut self.features, 2, feature);
        self.classes = self.classes.max(class + 1);
        self.geometry.clear();
        self.cursor = [0, 0];
    }

    /// Writes nothing if it has no feature.
    pub fn write(self, name: &str, tile: &mut Vec<u8>) {
        let mut layer = self.features;
        if layer.is_empty() {
            return;
        }
        number(&mut layer, 15, 2);
        bytes(&mut layer, 1, name.as_bytes());
        number(&mut layer, 5, EXTENT as u32);
        bytes(&mut layer, 3, b"class");
        for class in 0..self.classes {
            let mut value = Vec::new();
            number(&mut value, 5, class);
            bytes(&mut layer, 4, &value);
        }
        bytes(tile, 3, &layer);
    }
}

#[inline(never)]
fn varint(out: &mut Vec<u8>, mut value: u32) {
    while value >= 0x80 {
        out.push(value as u8 | 0x80);
        value >>= 7;
    }
    out.push(value as u8);
}

fn number(out: &mut Vec<u8>, field: u32, value: u32) {
    varint(out, field << 3);
    varint(out, value);
}

fn bytes(out: &mut Vec<u8>, field: u32, value: &[u8]) {
    varint(out, field << 3 | 2);
    varint(out, value.len() as u32);
    out.extend_from_slice(value);
}
