//! The geometry that algorithms share. All but [`buffer`] and `globe` works in the plane of one CRS.

pub(crate) mod antimeridian;
mod borders;
pub mod buffer;
mod cancel;
pub mod centre;
pub(crate) mod chain;
pub(crate) mod circles;
pub mod concave;
pub mod densify;
mod edges;
mod eight;
mod enclosed;
pub(crate) mod fingerprint;
mod flaws;
mod globe;
pub mod hull;
mod index;
mod joined;
pub(crate) mod lattice;
mod locate;
pub(crate) mod means;
pub mod near;
pub mod noding;
mod offset;
pub(crate) mod overlay;
pub mod path;
mod plane;
pub mod polygonize;
mod prepared;
mod relate;
pub mod ruler;
pub mod sets;
pub mod simplify;
pub(crate) mod snap;
mod space;
pub mod split;
mod trace;
pub mod valid;
pub(crate) mod voronoi;

pub use enclosed::push_enclosed;
pub use flaws::{Flaw, FlawKind, flaw};
pub(crate) use globe::short_way;
pub use globe::{eastward, longitude_step};
pub use index::Bounds;
pub(crate) use index::BoxTree;
pub(crate) use joined::Joined;
pub(crate) use locate::{Location, RingIndex};
pub use prepared::{Position, Prepared};
pub use relate::Matrix;

use alidade_project::{GeometryKind, Shape, Shapes};
use geo::Coord;

/// The first vertex is not repeated at the end.
pub type Ring = Vec<Coord>;
/// A shell and its holes. Once valid, the shell runs anticlockwise and the holes clockwise.
pub type Polygon = Vec<Ring>;
pub type Polygons = Vec<Polygon>;

/// Calls `visit` with each point or multi-point (0), line (1) and polygon (2) in a shape, however deep.
pub fn visit_simple<'a>(shape: Shape<'a>, visit: &mut dyn FnMut(u8, Shape<'a>)) {
    match shape.kind() {
        GeometryKind::Point | GeometryKind::MultiPoint => visit(0, shape),
        GeometryKind::LineString => visit(1, shape),
        GeometryKind::Polygon => visit(2, shape),
        _ => shape.parts().for_each(|part| visit_simple(part, visit)),
    }
}

/// Geometry taken apart by dimension.
#[derive(Clone, Default)]
pub struct Parts {
    pub points: Vec<Coord>,
    pub lines: Vec<Vec<Coord>>,
    pub polygons: Polygons,
}

impl Parts {
    /// The polygons are as they came: see `valid::make_valid`.
    pub fn of(shape: Shape) -> Parts {
        let mut parts = Parts::default();
        visit_simple(shape, &mut |dimension, part| match dimension {
            _ if part.is_empty() => {}
            0 => parts.points.extend(part.vertices()),
            1 => parts.lines.push(part.vertices().to_vec()),
            _ => parts.polygons.push(part.parts().map(|ring| opened(ring.vertices().to_vec())).collect()),
        });
        parts
    }

    pub fn is_empty(&self) -> bool {
        self.points.is_empty() && self.lines.is_empty() && self.polygons.is_empty()
    }

    /// The highest that it has. `None` if it is empty.
    pub fn dimension(&self) -> Option<u8> {
        [self.points.len(), self.lines.len(), self.polygons.len()].iter().rposition(|&size| size > 0).map(|at| at as u8)
    }

    pub fn extend(&mut self, more: Parts) {
        self.points.extend(more.points);
        self.lines.extend(more.lines);
        self.polygons.extend(more.polygons);
    }

    pub fn vertices(&self) -> impl Iterator<Item = Coord> {
        self.points.iter().chain(self.lines.iter().chain(self.polygons.iter().flatten()).flatten()).copied()
    }

    pub fn vertices_mut(&mut self) -> impl Iterator<Item = &mut Coord> {
        self.points.iter_mut().chain(self.lines.iter_mut().chain(self.polygons.iter_mut().flatten()).flatten())
    }

    /// Appends a row of the simplest kind that holds them, or one without geometry.
    pub fn push_to(&self, shapes: &mut Shapes) {
        self.push_like(None, shapes);
    }

    /// As [`Parts::push_to`], but what was a multi-point, -line or -polygon stays one, even of one part.
    pub fn push_like(&self, original: Option<Shape>, shapes: &mut Shapes) {
        use GeometryKind::*;
        let is_multi =
            |size: usize, kind| size > 1 || (size == 1 && original.is_some_and(|shape| shape.kind() == kind));
        let sizes = [self.points.len(), self.lines.len(), self.polygons.len()];
        let collection = match sizes.iter().filter(|&&size| size > 0).count() {
            0 => return shapes.push_null(),
            kinds => (kinds > 1).then(|| shapes.open(GeometryCollection)),
        };
        if !self.points.is_empty() {
            shapes
                .push_vertices(if is_multi(self.points.len(), MultiPoint) { MultiPoint } else { Point }, &self.points);
        }
        let multi = is_multi(self.lines.len(), MultiLineString).then(|| shapes.open(MultiLineString));
        self.lines.iter().for_each(|line| shapes.push_vertices(LineString, line));
        multi.into_iter().for_each(|part| shapes.close(part));
        let multi = is_multi(self.polygons.len(), MultiPolygon).then(|| shapes.open(MultiPolygon));
        for rings in &self.polygons {
            let polygon = shapes.open(Polygon);
            for ring in rings {
                let part = shapes.open(LineString);
                ring.iter().chain(ring.first()).for_each(|&at| shapes.vertex(at));
                shapes.close(part);
            }
            shapes.close(polygon);
        }
        multi.into_iter().chain(collection).for_each(|part| shapes.close(part));
    }
}

impl From<Polygons> for Parts {
    fn from(polygons: Polygons) -> Self {
        Parts { polygons, ..Parts::default() }
    }
}

/// A path as a ring, without repeated vertices.
pub(crate) fn opened(mut path: Vec<Coord>) -> Ring {
    path.dedup();
    if path.len() > 1 && path.first() == path.last() {
        path.pop();
    }
    path
}

pub(crate) fn closed(ring: &[Coord]) -> Vec<Coord> {
    ring.iter().chain(ring.first()).copied().collect()
}

/// The edge that starts at a vertex of a ring.
#[inline]
fn edge(ring: &[Coord], start: usize) -> [Coord; 2] {
    [ring[start], ring[if start + 1 == ring.len() { 0 } else { start + 1 }]]
}

#[inline]
fn cross(a: Coord, b: Coord) -> f64 {
    a.x * b.y - a.y * b.x
}

#[inline]
fn dot(a: Coord, b: Coord) -> f64 {
    a.x * b.x + a.y * b.y
}

#[inline]
fn length(step: Coord) -> f64 {
    dot(step, step).sqrt()
}

/// Positive if the ring runs anticlockwise.
fn signed_area(ring: &[Coord]) -> f64 {
    ring.windows(2).map(|edge| cross(edge[0] - ring[0], edge[1] - ring[0])).sum::<f64>() / 2.0
}

/// Exactly which side of an edge a point is on: 1 for the left, -1 for the right, 0 for neither.
#[inline]
fn side([from, to]: [Coord; 2], at: Coord) -> i32 {
    use geo::kernels::{Kernel, Orientation, RobustKernel};
    match RobustKernel::orient2d(from, to, at) {
        Orientation::CounterClockwise => 1,
        Orientation::Clockwise => -1,
        Orientation::Collinear => 0,
    }
}
