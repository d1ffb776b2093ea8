use super::tree::Cuboid;
use crate::geometry::{globe, space::Vector};
use crate::ground::{self, E2, RADIUS};
use geo::Coord;

/// The ellipsoid's greatest radius of curvature, rounded up.
const FLATTEST: f64 = 6_400_000.0;
/// Up to this chord, the arc that fits the surface is within 0.1 mm of the geodesic.
const LONGEST_ARC: f64 = 200_000.0;
/// A distance under this is only rounding, as between -180° and 180°.
const ROUNDING: f64 = 1e-7;

/// What coordinates mean.
#[derive(Clone, Copy, PartialEq)]
pub enum Metric {
    /// Longitude and latitude on WGS84.
    Ground,
    /// A plane, with the metres in its unit.
    Plane(f64),
}

#[derive(Clone, Copy)]
pub struct Vertex {
    pub at: Coord,
    pub space: Vector,
}

impl Metric {
    pub fn vertex(self, at: Coord) -> Vertex {
        match self {
            Metric::Ground => {
                let at = Coord { x: at.x, y: at.y.clamp(-90.0, 90.0) };
                Vertex { at, space: globe::in_space(at) }
            }
            Metric::Plane(unit) => Vertex { at, space: Vector([at.x * unit, at.y * unit, 0.0]) },
        }
    }

    #[inline]
    pub fn distance(self, from: &Vertex, to: &Vertex) -> f64 {
        let step = to.space - from.space;
        let square = step.dot(step);
        match square.sqrt() {
            chord if self != Metric::Ground => chord,
            ..ROUNDING => 0.0,
            chord @ ..LONGEST_ARC => {
                // The ellipsoid is x² + y² + z²/(1 - e²) = a². Its curvature is the second derivative over the first.
                let slope = |Vector([x, y, z])| Vector([x, y, z / (1.0 - E2)]);
                let steepness = (slope(from.space).length() + slope(to.space).length()) / 2.0;
                let angle2 = (step.dot(slope(step)) / steepness).powi(2) / square;
                chord * (1.0 + angle2 * (1.0 / 24.0 + angle2 * 3.0 / 640.0))
            }
            _ => ground::distance_m(from.at, to.at),
        }
    }

    /// No way between places that are this far apart in space is shorter.
    #[inline]
    pub(super) fn at_least(self, chord: f64) -> f64 {
        match chord {
            _ if self != Metric::Ground => chord.max(0.0),
            ..ROUNDING => 0.0,
            ..LONGEST_ARC => chord,
            _ => 2.0 * FLATTEST * (chord / (2.0 * FLATTEST)).min(1.0).asin(),
        }
    }

    /// Nothing in one box is nearer than this to anything in the other. `samples` gives a vertex in each.
    #[inline]
    pub(super) fn apart<'a>(self, a: &Cuboid, b: &Cuboid, samples: impl FnOnce() -> [&'a Vertex; 2]) -> f64 {
        let (least, sizes) = (self.at_least(a.gap(b)), a.size() + b.size());
        // Far away, that bound is loose by more than a small box measures, and the triangle inequality does better.
        if sizes > least * least * least * (1e-3 / (RADIUS * RADIUS)) || (self != Metric::Ground && sizes > 0.0) {
            return least;
        }
        let [from, to] = samples();
        least.max(self.distance(from, to) - 1.01 * sizes)
    }

    /// The most that an edge, straight in its coordinates, strays from the straight line in space.
    pub(super) fn sag(self, [from, to]: &[Vertex; 2]) -> f64 {
        if self != Metric::Ground || from.at == to.at {
            return 0.0;
        }
        let (east, north) = ((to.at.x - from.at.x).abs().to_radians(), (to.at.y - from.at.y).abs().to_radians());
        let Vector([x, y, _]) = from.space;
        let from_axis = FLATTEST.min((x * x + y * y).sqrt() + FLATTEST * north);
        (from_axis * east * east + 1.01 * FLATTEST * north * (2.0 * east + north)) / 8.0
    }
}
