//! A flat map in metres round one place on the ellipsoid: the azimuthal equidistant projection. Near its centre it has
//! a closed form, good to a millionth, that costs a tenth as much as solving a geodesic.

use super::{Ring, dot, globe, length};
use crate::ground::{E2, RADIUS};
use geo::{Coord, Destination, Geodesic, Point};

/// Within this many metres of the centre, all distances on the plane are true to 0.01 %.
const RANGE: f64 = 120_000.0;
const CLOSED_FORM_RANGE: f64 = 400_000.0;
/// An edge is cut to this length before it is projected, so that both ends are within range.
const LONGEST_EDGE: f64 = 50_000.0;
const MOST_HALVINGS: u32 = 14;

pub struct Plane {
    centre: Coord,
    sin: f64,
    cos: f64,
    /// The centre's distance from the Earth's axis and from the plane of the equator.
    origin: Coord,
    /// Of the surface, going east and going north.
    curvature: Coord,
}

/// A place's distance from the Earth's axis and from the plane of the equator, given its latitude.
fn in_meridian(sin: f64, cos: f64) -> Coord {
    Coord { x: cos, y: (1.0 - E2) * sin } * (RADIUS / (1.0 - E2 * sin * sin).sqrt())
}

impl Plane {
    pub fn new(centre: Coord) -> Plane {
        let (sin, cos) = centre.y.to_radians().sin_cos();
        let squash = 1.0 - E2 * sin * sin;
        let curvature = Coord { x: 1.0, y: squash / (1.0 - E2) } * (squash.sqrt() / RADIUS);
        Plane { centre, sin, cos, origin: in_meridian(sin, cos), curvature }
    }

    /// `None` out of range.
    pub fn project(&self, at: Coord) -> Option<Coord> {
        let (sin, cos) = at.y.to_radians().sin_cos();
        let (place, (turn_sin, turn_cos)) = (in_meridian(sin, cos), (at.x - self.centre.x).to_radians().sin_cos());
        let (east, offset) = (place.x * turn_sin, Coord { x: place.x * turn_cos, y: place.y } - self.origin);
        let level = Coord { x: east, y: self.cos * offset.y - self.sin * offset.x };
        let stretch = 1.0 + dot(level, level) * self.curvature.x * self.curvature.y / 6.0;
        (east * east + dot(offset, offset) <= RANGE * RANGE).then_some(level * stretch)
    }

    /// The longitude is within 180° of the centre's, and not wrapped.
    fn unproject(&self, at: Coord) -> Coord {
        let square = dot(at, at);
        if square > CLOSED_FORM_RANGE * CLOSED_FORM_RANGE {
            let far = Geodesic.destination(Point(self.centre), at.x.atan2(at.y).to_degrees(), square.sqrt());
            return Coord { x: self.centre.x + globe::short_way(far.x() - self.centre.x), y: far.y() };
        }
        // Follow the circle that fits the surface in this direction, with its sine and cosine as series.
        let bend = at.x * at.x * self.curvature.x + at.y * at.y * self.curvature.y;
        let angle2 = if square > 0.0 { bend * bend / square } else { 0.0 };
        let level = at * (1.0 - angle2 / 6.0 * (1.0 - angle2 / 20.0));
        let down = bend / 2.0 * (1.0 - angle2 / 12.0);
        let out = self.origin.x - self.sin * level.y - self.cos * down;
        let up = self.origin.y + self.cos * level.y - self.sin * down;
        let from_axis = length(Coord { x: out, y: level.x });
        Coord { x: self.centre.x + level.x.atan2(out).to_degrees(), y: up.atan2((1.0 - E2) * from_axis).to_degrees() }
    }

    /// A ring in longitude and latitude, unrolled, that stays within `tolerance` metres of this one.
    pub fn unproject_ring(&self, ring: &[Coord], tolerance: f64) -> Ring {
        let mut unrolled = Vec::with_capacity(ring.len() + 1);
        unrolled.push(self.unproject(ring[0]));
        for [from, to] in (0..ring.len()).map(|start| super::edge(ring, start)) {
            self.follow([from, to], self.unproject(to), tolerance, MOST_HALVINGS, &mut unrolled);
        }
        let turn = unrolled.pop().map_or(0.0, |end| end.x - unrolled[0].x);
        globe::close_over_pole(unrolled, 360.0 * (turn / 360.0).round_ties_even())
    }

    fn follow(&self, [from, to]: [Coord; 2], mut end: Coord, tolerance: f64, halvings: u32, path: &mut Vec<Coord>) {
        let start = path[path.len() - 1];
        end.x -= 360.0 * ((end.x - start.x) / 360.0).round_ties_even();
        if halvings == 0 || sag(length(to - from), end.x - start.x) <= tolerance {
            return path.push(end);
        }
        let middle = (from + to) / 2.0;
        self.follow([from, middle], self.unproject(middle), tolerance, halvings - 1, path);
        self.follow([middle, to], end, tolerance, halvings - 1, path);
    }
}

/// The most that an edge drawn straight in degrees strays from the shortest way between its ends.
fn sag(metres: f64, degrees_east: f64) -> f64 {
    metres * degrees_east.abs().to_radians() / 4.0
}

/// Cuts the edges of an unrolled path until each is straight on a plane, within `tolerance` metres.
pub fn densify(path: &[Coord], tolerance: f64) -> Vec<Coord> {
    let mut dense = Vec::with_capacity(path.len());
    dense.extend(path.first());
    for edge in path.windows(2) {
        let step = edge[1] - edge[0];
        let widest = if edge[0].y * edge[1].y < 0.0 { 0.0 } else { edge[0].y.abs().min(edge[1].y.abs()) };
        let metres = length(Coord { x: step.x * widest.to_radians().cos(), y: step.y.clamp(-180.0, 180.0) })
            * RADIUS.to_radians();
        let pieces = (sag(metres, step.x) / tolerance).sqrt().max(metres / LONGEST_EDGE).ceil();
        dense.extend((1..pieces as usize).map(|piece| edge[0] + step * (piece as f64 / pieces)));
        dense.push(edge[1]);
    }
    dense
}
