//! Buffers in metres on the ellipsoid, in WGS84.
//!
//! A shape is cut into pieces small enough to be drawn true on a [`Plane`] of their own, and the pieces' buffers are
//! merged in longitude and latitude. Most shapes are one piece.

use super::globe::{self, SLACK};
use super::offset::Pen;
use super::overlay::{self, FillRule, OverlayRule};
use super::plane::{Plane, densify};
use super::valid::is_simple;
use super::{Parts, Polygon, Polygons, Ring, closed, edge, length, opened};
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
}

impl Buffer {
    /// A quarter circle has `segments` edges.
    pub fn new(metres: f64, segments: usize) -> Buffer {
        Buffer { pen: Pen::new(metres.abs(), segments), shrinks: metres < 0.0 }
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
                self.push(&Plane::new(at), std::slice::from_ref(&self.pen.circle), &mut pieces);
            }
            parts.lines.iter().for_each(|line| self.along(&globe::unrolled(line, false), &mut pieces));
        }
        let seams = Seams::of(&parts.polygons);
        for polygon in parts.polygons {
            if polygon[0].iter().any(Seams::holds) || self.in_one_piece(&polygon, &mut pieces).is_none() {
                polygon.iter().flat_map(|ring| seams.borders(ring)).for_each(|border| self.along(&border, &mut rims));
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
        let (plane, mut tangle, mut curves) = (Plane::new(polygon[0][0]), 0.0, Vec::new());
        for ring in polygon {
            let flat = densify(&closed(ring), self.tolerance()).into_iter().map(|at| plane.project(at));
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
    fn along(&self, path: &[Coord], pieces: &mut Polygons) {
        let path = densify(path, self.tolerance());
        let mut rest = &path[..];
        loop {
            let plane = Plane::new(rest[0]);
            let ahead = || rest.iter().map_while(|&at| plane.project(at));
            let mut flat: Vec<Coord> = ahead().take_while(|&at| length(at) <= HUDDLE * self.pen.distance).collect();
            let is_huddle = flat.len() >= SMALLEST_HUDDLE;
            if !is_huddle {
                let (mut tangle, mut before) = (0.0, Coord::zero());
                let untangled = ahead().take_while(|&at| {
                    tangle += self.tangle(at - std::mem::replace(&mut before, at));
                    tangle <= MOST_TANGLE
                });
                flat = untangled.collect();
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

    fn tangle(&self, step: Coord) -> f64 {
        (self.pen.distance / length(step)).min(MOST_TANGLE_OF_AN_EDGE)
    }

    fn push_filled(&self, plane: &Plane, curves: Vec<Ring>, outward: bool, pieces: &mut Polygons) {
        if outward && curves.len() == 1 && is_simple(&curves[0]) {
            return self.push(plane, &curves, pieces);
        }
        overlay::fill(&curves, FillRule::Positive).iter().for_each(|polygon| self.push(plane, polygon, pieces));
    }

    fn push(&self, plane: &Plane, polygon: &[Ring], pieces: &mut Polygons) {
        let rings: Polygon = polygon.iter().map(|ring| plane.unproject_ring(ring, self.tolerance())).collect();
        if rings[0].iter().any(Seams::holds) { pieces.extend(globe::cut(&rings)) } else { pieces.push(rings) }
    }
}

/// The edges of a feature that lie along the antimeridian. Where it goes on beyond, they are not its border.
pub struct Seams(Vec<[Coord; 2]>);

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
