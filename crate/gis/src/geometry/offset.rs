//! Offset curves in the plane.

use super::{Ring, cross, dot, edge, length};
use geo::Coord;
use std::f64::consts::{PI, TAU};

/// Draws at one distance, with round corners whose vertices lie on the true circle.
pub struct Pen {
    pub distance: f64,
    pub circle: Ring,
}

impl Pen {
    /// `distance` is positive. A circle has four times `segments` edges, and starts due east.
    pub fn new(distance: f64, segments: usize) -> Pen {
        let at = |step: usize| {
            let (sin, cos) = (TAU * step as f64 / (4 * segments) as f64).sin_cos();
            Coord { x: cos, y: sin } * distance
        };
        Pen { distance, circle: (0..4 * segments).map(at).collect() }
    }

    /// The curve to the right of a ring. It may cross itself: it winds round a point as often as the ring does, and
    /// once more for each edge or corner that sweeps it.
    pub fn right_of(&self, ring: &[Coord]) -> Ring {
        if let &[only] = ring {
            return self.circle.iter().map(|&at| at + only).collect();
        }
        let heading = |start| {
            let [from, to] = edge(ring, start);
            let size = length(to - from);
            ((to - from) / size, size)
        };
        let mut curve = Vec::with_capacity(2 * ring.len() + self.circle.len());
        let (mut before, mut size_before) = heading(ring.len() - 1);
        for (start, &corner) in ring.iter().enumerate() {
            let (after, size_after) = heading(start);
            let [from, to] = [before, after].map(|way| Coord { x: way.y, y: -way.x } * self.distance);
            let (sin, cos) = (cross(before, after), dot(before, after));
            let angle = if sin == 0.0 && cos < 0.0 { PI } else { sin.atan2(cos) };
            let steps = angle / TAU * self.circle.len() as f64;
            // How much of each edge's offset is lost if the two are cut where they cross.
            let overlap = self.distance * (-sin / (1.0 + cos)).max(-sin);
            if steps > 0.25 {
                let steps = (steps - 1e-6).ceil();
                let ((sin, cos), mut spoke) = ((angle / steps).sin_cos(), from);
                for _ in 0..steps as usize {
                    curve.push(corner + spoke);
                    spoke = Coord { x: spoke.x * cos - spoke.y * sin, y: spoke.x * sin + spoke.y * cos };
                }
                curve.push(corner + to);
            } else if angle >= 0.0 || (cos > -0.99 && overlap <= size_before.min(size_after) / 2.0) {
                curve.push(corner + (from + to) / (1.0 + cos));
            } else {
                curve.extend([corner + from, corner, corner + to]);
            }
            (before, size_before) = (after, size_after);
        }
        curve
    }
}
