//! The bytes are GDAL's, from `ExportToIsoWkb` and `ExportToWkb`.

use alidade_formats::wkb;
use alidade_message::Result;
use alidade_project::{GeometryKind, Shapes};

const POINT_ZM: &str = "01b90b0000000000000000f03f000000000000004000000000000008400000000000001040";
const EMPTY_POINT: &str = "0101000000000000000000f87f000000000000f87f";
const MULTIPOINT_M: &str = "01d40700000100000001d1070000000000000000f03f00000000000000400000000000000840";
const COLLECTION: &str = "0107000000020000000103000000010000000400000000000000000000000000000000000000000000000000f03f00000000000000000000000000000000000000000000f03f00000000000000000000000000000000010600000000000000";
/// LINESTRING Z (1 2 3,4 5 6), big-endian and with the flag for Z.
const EXTENDED: &str = "0080000002000000023ff000000000000040000000000000004008000000000000401000000000000040140000000000004018000000000000";
/// The upper half of the unit circle, as a curve polygon.
const HALF_DISC: &str = "010a00000001000000010900000002000000010800000003000000000000000000f0bf00000000000000000000000000000000000000000000f03f000000000000f03f0000000000000000010200000002000000000000000000f03f0000000000000000000000000000f0bf0000000000000000";

fn bytes(hex: &str) -> Vec<u8> {
    (0..hex.len()).step_by(2).map(|at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap()).collect()
}

fn read(bytes: &[u8]) -> Result<(Shapes, usize)> {
    let (mut reader, mut warnings) = (wkb::Reader::default(), Vec::new());
    reader.row(Some(bytes))?;
    Ok((reader.finish(&mut warnings), warnings.len()))
}

#[test]
fn what_is_read_is_written_back_to_the_byte() {
    for hex in [POINT_ZM, EMPTY_POINT, MULTIPOINT_M, COLLECTION] {
        let mut out = Vec::new();
        wkb::write(&mut out, read(&bytes(hex)).unwrap().0.get(0).unwrap());
        assert_eq!(out, bytes(hex));
    }
}

#[test]
fn extended_and_big_endian_geometry_is_read() {
    let (shapes, _) = read(&bytes(EXTENDED)).unwrap();
    let line = shapes.get(0).unwrap();
    assert_eq!((line.vertices()[1].x_y(), line.measures(1).z), ((4.0, 5.0), 6.0));
    let mut reader = wkb::Reader::default();
    reader.row(Some(&bytes("0101000020e6100000000000000000f03f0000000000000040"))).unwrap();
    assert_eq!(reader.srid, Some(4326));
}

#[test]
fn arcs_become_straight_pieces_with_a_warning() {
    let (shapes, warnings) = read(&bytes(HALF_DISC)).unwrap();
    let shape = shapes.get(0).unwrap();
    assert_eq!((shape.kind(), warnings), (GeometryKind::Polygon, 1));
    assert!(shape.vertices().iter().all(|at| (at.x.hypot(at.y) - 1.0).abs() < 1e-12));
    let doubled: f64 = shape.vertices().windows(2).map(|edge| edge[1].x * edge[0].y - edge[0].x * edge[1].y).sum();
    assert!((doubled - std::f64::consts::PI).abs() < 0.003, "{doubled}");
}

#[test]
fn cut_or_endlessly_nested_geometry_is_refused() {
    for whole in [POINT_ZM, COLLECTION, EXTENDED, HALF_DISC].map(bytes) {
        assert!((1..whole.len()).all(|length| read(&whole[..length]).is_err()));
    }
    assert_eq!(read(&bytes(&"010700000001000000".repeat(10_000))).unwrap_err().kind, "too_large");
    assert_eq!(read(&bytes(&"010600000001000000".repeat(10_000))).unwrap_err().kind, "invalid_file");
    assert_eq!(read(&bytes("0102000000ffffffff")).unwrap_err().kind, "invalid_file");
}
