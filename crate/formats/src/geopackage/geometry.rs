//! The header that comes before a geometry's well-known binary.

use crate::wkb;
use alidade_message::Result;
use alidade_project::{GeometryKind, Shape};

/// The least and greatest x, then the least and greatest y.
pub type Envelope = [f64; 4];

pub const NO_ENVELOPE: Envelope = [f64::INFINITY, f64::NEG_INFINITY, f64::INFINITY, f64::NEG_INFINITY];

pub fn joined(a: Envelope, b: Envelope) -> Envelope {
    [a[0].min(b[0]), a[1].max(b[1]), a[2].min(b[2]), a[3].max(b[3])]
}

/// `None` for an empty shape.
pub fn envelope(shape: Shape) -> Option<Envelope> {
    shape.vertices().iter().map(|at| [at.x, at.x, at.y, at.y]).reduce(joined)
}

/// Takes GeoPackage's blobs, SpatiaLite's, and bare WKB. What is none of them, the reader refuses.
pub fn read(reader: &mut wkb::Reader, blob: &[u8]) -> Result<()> {
    match blob {
        [b'G', b'P', _, flags, ..] => {
            let numbers = [0, 4, 6, 6, 8].get(usize::from(flags >> 1 & 7));
            let body = numbers.and_then(|numbers| blob.get(8 + 8 * numbers..));
            reader.row(body.filter(|body| !body.is_empty() || flags & 0x10 != 0).or(Some(blob)))
        }
        [0, order, .., 0xfe] if blob.get(38) == Some(&0x7c) => reader.row_in_order(Some(&blob[38..]), *order == 1),
        _ => reader.row(Some(blob)),
    }
}

pub fn write(out: &mut Vec<u8>, shape: Shape, srs: i32) {
    let envelope = envelope(shape).filter(|_| shape.kind() != GeometryKind::Point);
    out.extend([b'G', b'P', 0, 1 | u8::from(envelope.is_some()) << 1 | u8::from(shape.is_empty()) << 4]);
    out.extend(srs.to_le_bytes());
    out.extend(envelope.into_iter().flatten().flat_map(f64::to_le_bytes));
    wkb::write(out, shape);
}
