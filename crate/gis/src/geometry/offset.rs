//! Offset curves in the plane.

use super::{Ring, cross, dot, edge, length};
use alidade_message::engine;
use geo::Coord;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::f64::consts::{PI, TAU};

/// A mitre is cut off at this many times the distance from its corner, as in JTS and PostGIS.
const MITRE_LIMIT: f64 = 5.0;

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Ends {
    #[default]
    Round,
    Flat,
    Square,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Corners {
    #[default]
    Round,
    Mitre,
    Bevel,
}

/// Draws at one distance. The vertices of a round corner lie on the true circle.
pub struct Pen {
    pub distance: f64,
    pub circle: Ring,
    pub corners: Corners,
}

impl Pen {
    /// `distance` is positive. A circle has four times `segments` edges, and starts due east.
    pub fn new(distance: f64, segments: usize) -> Pen {
        let at = |step: usize| {
            let (sin, cos) = (TAU * step as f64 / (4 * segments) as f64).sin_cos();
            Coord { x: cos, y: sin } * distance
        };
        Pen { distance, circle: (0..4 * segments).map(at).collect(), corners: Corners::Round }
    }

    /// The curve to the right of a ring. It may cross itself: it winds round a point as often as the ring does, and
    /// once more for each edge or corner that sweeps it.
    pub fn right_of(&self, ring: &[Coord]) -> Ring {
        self.draw(ring, &|_| None)
    }

    /// The curve round both sides of a path that repeats no vertex, with a choice for its start and for its end.
    pub fn around(&self, path: &[Coord], ends: [Ends; 2]) -> Ring {
        let last = path.len() - 1;
        if last == 0 {
            let square = [(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0)];
            return match ends[0] {
                Ends::Round => self.right_of(path),
                Ends::Flat => Ring::new(),
                Ends::Square => square.map(|corner| path[0] + Coord::from(corner) * self.distance).to_vec(),
            };
        }
        let there_and_back: Ring = path.iter().chain(path[1..last].iter().rev()).copied().collect();
        self.draw(&there_and_back, &|vertex| (vertex % last == 0).then(|| ends[vertex / last]))
    }

    /// `end_at` says which vertices are the ends of a path.
    fn draw(&self, ring: &[Coord], end_at: &dyn Fn(usize) -> Option<Ends>) -> Ring {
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
            let end = end_at(start);
            let is_round = !engine::IS_HERE || end.map_or(self.corners == Corners::Round, |end| end == Ends::Round);
            let is_cut_off = end.is_some() || self.corners == Corners::Bevel || cos < 2.0 / MITRE_LIMIT.powi(2) - 1.0;
            if steps > 0.25 && !is_round && is_cut_off {
                let beyond = self.distance
                    * match (end, self.corners) {
                        (Some(Ends::Square), _) => 1.0,
                        (None, Corners::Mitre) => (MITRE_LIMIT - (angle / 2.0).cos()) / (angle / 2.0).sin(),
                        _ => 0.0,
                    };
                curve.extend([corner + from + before * beyond, corner + to - after * beyond]);
            } else if steps > 0.25 && is_round {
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
