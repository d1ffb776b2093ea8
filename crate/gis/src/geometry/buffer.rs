//! Buffers in metres on the ellipsoid, in WGS84; or in the units of a plane.
//!
//! A shape is cut into pieces small enough to be drawn true on a [`Plane`] of their own, and the pieces' buffers are
//! merged in longitude and latitude. Most shapes are one piece.

use super::globe::{self, SLACK};
use super::offset::Pen;
pub use super::offset::{Corners, Ends};
use super::overlay::{self, FillRule, OverlayRule};
use super::plane::{Plane, densify};
use super::valid::is_simple;
use super::{Parts, Polygon, Polygons, Ring, closed, edge, length, opened};
use alidade_message::engine;
use geo::Coord;

/// Edges that are short beside the distance have offsets that cross many others. A piece takes only so much of that.
const MOST_TANGLE: f64 = 256.0;
const MOST_TANGLE_OF_AN_EDGE: f64 = 16.0;
/// Vertices this near the first, as a share of the distance, have the buffer of their convex hull, to 0.08 %.
const HUDDLE: f64 = 0.04;
const SMALLEST_HUDDLE: usize = 6;

pub struct Buffer {
    pen: Pen,
    shrinks: bool,
    ends: Ends,
    planar: bool,
}

impl Buffer {
    /// A quarter circle has `segments` edges.
    pub fn new(metres: f64, segments: usize) -> Buffer {
        Buffer { pen: Pen::new(metres.abs(), segments), shrinks: metres < 0.0, ends: Ends::Round, planar: false }
    }

    pub fn with_style(self, ends: Ends, corners: Corners) -> Buffer {
        Buffer { ends, pen: Pen { corners, ..self.pen }, ..self }
    }

    /// Like [`Buffer::around`], with the distance in the units of the coordinates.
    pub fn in_the_plane(self, parts: Parts) -> Polygons {
        if self.pen.distance == 0.0 {
            return overlay::union(parts.polygons, &|_| {});
        }
        Buffer { planar: true, ..self }.around(parts)
    }

    // The core module leaves out what these two choose.
    fn is_planar(&self) -> bool {
        engine::IS_HERE && self.planar
    }

    fn is_styled(&self) -> bool {
        engine::IS_HERE && (self.ends != Ends::Round || self.pen.corners != Corners::Round)
    }

    fn sheet(&self, centre: Coord) -> Sheet {
        if self.is_planar() { Sheet::Flat } else { Sheet::Ground(Plane::new(centre)) }
    }

    fn dense(&self, path: &[Coord]) -> Vec<Coord> {
        if self.is_planar() { path.to_vec() } else { densify(path, self.tolerance()) }
    }

    /// How far, in metres, a straight edge may stray from the curve that it stands for.
    pub fn tolerance(&self) -> f64 {
        (self.pen.distance * 2e-4).max(0.001)
    }

    /// The polygons in `parts` are valid.
    pub fn around(&self, parts: Parts) -> Polygons {
        let (mut pieces, mut whole, mut rims) = (Polygons::new(), Polygons::new(), Polygons::new());
        if !self.shrinks {
            for &at in &parts.points {
                if self.is_styled() || self.is_planar() {
                    self.along_in_style(&[at], self.ends, &mut pieces);
                } else {
                    self.push(&self.sheet(at), std::slice::from_ref(&self.pen.circle), &mut pieces);
                }
            }
            for line in &parts.lines {
                let path = if self.is_planar() { line.clone() } else { globe::unrolled(line, false) };
                self.along(&path, self.ends, &mut pieces);
            }
        }
        let seams = Seams::of(&parts.polygons);
        let borders = |ring: &Ring| if self.is_planar() { vec![closed(ring)] } else { seams.borders(ring) };
        for polygon in parts.polygons {
            let has_seam = !self.is_planar() && polygon[0].iter().any(Seams::holds);
            if has_seam || self.in_one_piece(&polygon, &mut pieces).is_none() {
                polygon.iter().flat_map(borders).for_each(|border| self.along(&border, Ends::Round, &mut rims));
                whole.push(polygon);
            }
        }
        if self.shrinks && !whole.is_empty() {
            pieces.extend(overlay::combine(&whole, &overlay::union(rims, &|_| {}), OverlayRule::Difference));
        } else {
            pieces.extend(whole.into_iter().chain(rims));
        }
        overlay::union(pieces, &|_| {})
    }

    /// `None` if the polygon is too large or too intricate.
    fn in_one_piece(&self, polygon: &Polygon, pieces: &mut Polygons) -> Option<()> {
        let (plane, mut tangle, mut curves) = (self.sheet(polygon[0][0]), 0.0, Vec::new());
        for ring in polygon {
            let flat = self.dense(&closed(ring)).into_iter().map(|at| plane.project(at));
            let mut flat = opened(flat.collect::<Option<_>>()?);
            tangle += flat.windows(2).map(|edge| self.tangle(edge[1] - edge[0])).sum::<f64>();
            if tangle > 2.0 * MOST_TANGLE {
                return None;
            }
            // Going round the other way puts the inside on the right.
            let turn = |ring: &mut Ring| {
                if self.shrinks {
                    ring.reverse()
                }
            };
            turn(&mut flat);
            let mut curve = self.pen.right_of(&flat);
            turn(&mut curve);
            curves.push(curve);
        }
        self.push_filled(&plane, curves, !self.shrinks, pieces);
        Some(())
    }

    /// Both sides of an unrolled path.
    fn along(&self, path: &[Coord], ends: Ends, pieces: &mut Polygons) {
        if self.is_styled() {
            return self.along_in_style(path, ends, pieces);
        }
        let path = self.dense(path);
        let mut rest = &path[..];
        loop {
            let plane = self.sheet(rest[0]);
            let ahead = || rest.iter().map_while(|&at| plane.project(at));
            let first = ahead().next().unwrap_or_default();
            let huddled = ahead().take_while(|&at| length(at - first) <= HUDDLE * self.pen.distance);
            let mut flat: Vec<Coord> = huddled.collect();
            let is_huddle = flat.len() >= SMALLEST_HUDDLE;
            if !is_huddle {
                flat = self.untangled(&plane, rest);
            }
            let taken = flat.len();
            let outline = if is_huddle {
                geo::convex_hull::quick_hull(&mut flat).0
            } else {
                flat.iter().chain(flat.iter().rev()).copied().collect()
            };
            if taken > 0 {
                self.push_filled(&plane, vec![self.pen.right_of(&opened(outline))], true, pieces);
            }
            if taken.max(1) == rest.len() {
                return;
            }
            rest = &rest[taken.max(2) - 1..];
        }
    }

    /// Each piece starts with the last edge of the one before, so that every corner is inside a piece and the cuts
    /// between pieces can be flat. A closed path has no ends.
    fn along_in_style(&self, path: &[Coord], mut ends: Ends, pieces: &mut Polygons) {
        let mut path = self.dense(path);
        path.dedup();
        if path.len() > 3 && path.first() == path.last() {
            path.push(path[1]);
            ends = Ends::Flat;
        }
        let mut start = 0;
        loop {
            let plane = self.sheet(path[start]);
            let mut flat = self.untangled(&plane, &path[start..]);
            let end = start + flat.len();
            flat.dedup();
            let cuts = [start == 0, end == path.len()].map(|is_end| if is_end { ends } else { Ends::Flat });
            if !flat.is_empty() {
                self.push_filled(&plane, vec![self.pen.around(&flat, cuts)], true, pieces);
            }
            if end.max(start + 1) == path.len() {
                return;
            }
            start = end.max(start + 3) - 2;
        }
    }

    /// As much of the start of a path as one piece takes.
    fn untangled(&self, plane: &Sheet, path: &[Coord]) -> Vec<Coord> {
        let (mut tangle, mut before) = (0.0, None);
        let untangled = path.iter().map_while(|&at| plane.project(at)).take_while(|&at| {
            tangle += self.tangle(at - before.replace(at).unwrap_or(at));
            tangle <= MOST_TANGLE
        });
        untangled.collect()
    }

    fn tangle(&self, step: Coord) -> f64 {
        (self.pen.distance / length(step)).min(MOST_TANGLE_OF_AN_EDGE)
    }

    fn push_filled(&self, plane: &Sheet, curves: Vec<Ring>, outward: bool, pieces: &mut Polygons) {
        if outward && curves.len() == 1 && is_simple(&curves[0]) {
            return self.push(plane, &curves, pieces);
        }
        overlay::fill(&curves, FillRule::Positive).iter().for_each(|polygon| self.push(plane, polygon, pieces));
    }

    fn push(&self, plane: &Sheet, polygon: &[Ring], pieces: &mut Polygons) {
        let Sheet::Ground(plane) = plane else { return pieces.push(polygon.to_vec()) };
        let rings: Polygon = polygon.iter().map(|ring| plane.unproject_ring(ring, self.tolerance())).collect();
        if rings[0].iter().any(Seams::holds) { pieces.extend(globe::cut(&rings)) } else { pieces.push(rings) }
    }
}

/// Where a piece is drawn.
enum Sheet {
    Flat,
    Ground(Plane),
}

impl Sheet {
    fn project(&self, at: Coord) -> Option<Coord> {
        match self {
            Sheet::Flat => Some(at),
            Sheet::Ground(plane) => plane.project(at),
        }
    }
}

/// The edges of a feature that lie along the antimeridian. Where it goes on beyond, they are not its border.
pub(crate) struct Seams(Vec<[Coord; 2]>);

impl Seams {
    /// Whether a vertex is on or beyond the edge of the map.
    pub fn holds(at: &Coord) -> bool {
        at.x.abs() >= 180.0 - SLACK || at.y.abs() >= 90.0 - SLACK
    }

    fn is_meridian([from, to]: &[Coord; 2]) -> bool {
        from.x.abs() >= 180.0 - SLACK && (to.x - from.x).abs() <= SLACK
    }

    fn of(polygons: &Polygons) -> Seams {
        let edges = polygons.iter().flat_map(|polygon| (0..polygon[0].len()).map(|start| edge(&polygon[0], start)));
        Seams(edges.filter(Seams::is_meridian).collect())
    }

    /// The stretches of a ring that are a real border.
    fn borders(&self, ring: &[Coord]) -> Vec<Vec<Coord>> {
        let is_border = |&from: &Coord, &to: &Coord| {
            let middle = (from + to) / 2.0;
            let faces = |[a, b]: &[Coord; 2]| a.x * middle.x < 0.0 && (a.y - middle.y) * (b.y - middle.y) <= 0.0;
            middle.y.abs() < 90.0 - SLACK && !(Seams::is_meridian(&[from, to]) && self.0.iter().any(faces))
        };
        closed(ring).chunk_by(is_border).filter(|border| border.len() > 1).map(<[Coord]>::to_vec).collect()
    }
}
