//! New lines and rings made from old ones, which keep their Z, M and time.

use alidade_message::Result;
use alidade_project::{GeometryKind, Measures, Shape, Shapes};
use geo::Coord;

/// A vertex of a new path, and where it is on the old one: 2.5 is half way from the third vertex to the fourth.
pub type Station = (Coord, f64);

pub fn stations(path: &[Coord]) -> Vec<Station> {
    path.iter().enumerate().map(|(index, &at)| (at, index as f64)).collect()
}

pub fn places(path: Vec<Station>) -> Vec<Coord> {
    path.into_iter().map(|(at, _)| at).collect()
}

/// The same for equal coordinates.
pub fn key(at: Coord) -> [u64; 2] {
    // Adding zero turns -0 into 0.
    [(at.x + 0.0).to_bits(), (at.y + 0.0).to_bits()]
}

pub type PlaceMap<T> = std::collections::HashMap<[u64; 2], T, rustc_hash::FxBuildHasher>;

/// Z, M and time at a station of a shape.
pub fn measures_at(old: Shape, position: f64) -> Measures {
    let (before, share) = (old.measures(position as usize), position.fract());
    if share == 0.0 {
        return before;
    }
    let (after, mix) = (old.measures(position as usize + 1), |a: f64, b: f64| a + (b - a) * share);
    Measures { z: mix(before.z, after.z), m: mix(before.m, after.m), time: mix(before.time, after.time).round() }
}

/// Appends a point, multi-point or line, as a row or as a part of the open one.
pub fn push_stations(kind: GeometryKind, path: &[Station], old: Shape, shapes: &mut Shapes) {
    let part = shapes.open(kind);
    path.iter().for_each(|&(at, position)| shapes.vertex_with(at, measures_at(old, position)));
    shapes.close(part);
}

/// What a run of vertices is.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Points,
    Line,
    /// Its first vertex is repeated at the end.
    Ring,
}

/// Appends a shape of the same structure, with each run of vertices replaced.
pub fn rewrite(
    shape: Option<Shape>,
    shapes: &mut Shapes,
    replace: &mut impl FnMut(&[Coord], Role) -> Result<Vec<Station>>,
) -> Result<()> {
    let Some(shape) = shape else {
        shapes.push_null();
        return Ok(());
    };
    let kind = shape.kind();
    if kind.holds_vertices() {
        let role = if kind == GeometryKind::LineString { Role::Line } else { Role::Points };
        push_stations(kind, &replace(shape.vertices(), role)?, shape, shapes);
        return Ok(());
    }
    let open = shapes.open(kind);
    for part in shape.parts() {
        if kind == GeometryKind::Polygon {
            let mut ring = replace(part.vertices(), Role::Ring)?;
            ring.extend(ring.first().copied().filter(|first| first.0 != ring[ring.len() - 1].0));
            push_stations(GeometryKind::LineString, &ring, part, shapes);
        } else {
            rewrite(Some(part), shapes, replace)?;
        }
    }
    shapes.close(open);
    Ok(())
}

/// Appends one shape that holds these parts, exact to the bit: a multi-shape, or a collection if their dimensions differ.
/// Unless `always_multi`, a lone part stays as it is. The parts are those of [`visit_simple`](super::visit_simple).
pub fn push_parts(parts: &[Shape], always_multi: bool, shapes: &mut Shapes) {
    use GeometryKind::*;
    let Some(first) = parts.first() else { return shapes.push_null() };
    let dimension = first.kind().dimension();
    let kind = match dimension.filter(|_| parts.iter().all(|part| part.kind().dimension() == dimension)) {
        _ if parts.len() == 1 && !always_multi => return shapes.push(Some(*first)),
        Some(0) => MultiPoint,
        Some(1) => MultiLineString,
        Some(_) => MultiPolygon,
        None => GeometryCollection,
    };
    let open = shapes.open(kind);
    for &part in parts {
        if kind == MultiPoint {
            part.vertices().iter().enumerate().for_each(|(index, &at)| shapes.vertex_with(at, part.measures(index)));
        } else {
            shapes.push(Some(part));
        }
    }
    shapes.close(open);
}
