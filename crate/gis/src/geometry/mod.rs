//! The geometry that algorithms share.

use alidade_project::{GeometryKind, Shape};

/// Calls `visit` with each point or multi-point (0), line (1) and polygon (2) in a shape, however deep.
pub fn visit_simple<'a>(shape: Shape<'a>, visit: &mut dyn FnMut(u8, Shape<'a>)) {
    match shape.kind() {
        GeometryKind::Point | GeometryKind::MultiPoint => visit(0, shape),
        GeometryKind::LineString => visit(1, shape),
        GeometryKind::Polygon => visit(2, shape),
        _ => shape.parts().for_each(|part| visit_simple(part, visit)),
    }
}

/// How far east an edge goes, given the difference of its longitudes.
///
/// A line goes the short way round. So does the edge of a ring if that is under 90°; a longer one is a side of a wide
/// box. An edge from -180 to 180 goes all the way round.
#[inline]
pub fn longitude_step(difference: f64, in_ring: bool) -> f64 {
    let jumps = difference.abs() > if in_ring { 270.0 } else { 180.0 } && (difference.abs() - 360.0).abs() > 1e-6;
    if jumps { difference - 360.0 * (difference / 360.0).round() } else { difference }
}
