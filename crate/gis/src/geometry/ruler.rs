//! Distances for kernels that work in a layer's own plane: in metres on the ground, or in the plane's units.

use super::{dot, globe, length};
use crate::crs::Transform;
use crate::ground;
use alidade_message::Result;
use alidade_project::Crs;
use geo::{Coord, Geodesic, InterpolatePoint, Point};

pub enum Ruler {
    /// Coordinates are taken as they are.
    Flat,
    Degrees,
    /// To WGS84, and back.
    Projected(Box<[Transform; 2]>),
}

impl Ruler {
    /// Measures in metres on the ground.
    pub fn new(crs: &Crs) -> Result<Ruler> {
        if crs.is_geographic() {
            return Ok(Ruler::Degrees);
        }
        Ok(Ruler::Projected(Box::new([Transform::new(crs, &Crs::wgs84())?, Transform::new(&Crs::wgs84(), crs)?])))
    }

    pub fn is_degrees(&self) -> bool {
        matches!(self, Ruler::Degrees)
    }

    pub fn to_degrees(&self, at: Coord) -> Result<Coord> {
        self.moved(0, at)
    }

    pub fn to_layer(&self, at: Coord) -> Result<Coord> {
        self.moved(1, at)
    }

    fn moved(&self, way: usize, at: Coord) -> Result<Coord> {
        let mut at = [at];
        if let Ruler::Projected(transforms) = self {
            transforms[way].apply(&mut at)?;
        }
        Ok(at[0])
    }

    pub fn distance(&self, from: Coord, to: Coord) -> Result<f64> {
        Ok(match self {
            Ruler::Flat => length(to - from),
            _ => ground::distance_m(self.to_degrees(from)?, self.to_degrees(to)?),
        })
    }

    /// The place at a share of the shortest way from one vertex to another.
    pub fn between(&self, from: Coord, to: Coord, share: f64) -> Result<Coord> {
        if matches!(self, Ruler::Flat) {
            return Ok(from + (to - from) * share);
        }
        let at = Geodesic.point_at_ratio_between(Point(self.to_degrees(from)?), Point(self.to_degrees(to)?), share);
        self.to_layer(at.0)
    }

    /// The scale at each vertex of a path.
    pub fn scales(&self, path: impl Iterator<Item = Coord>) -> Result<Vec<Scale>> {
        let (mut scales, mut measured) = (Vec::<Scale>::new(), Coord::zero());
        for at in path {
            // A projection's scale is costly to find, and changes slowly.
            let known = scales.last().filter(|_| !self.is_degrees() && length(at - measured) < 1000.0).copied();
            if known.is_none() {
                measured = at;
            }
            scales.push(known.map_or_else(|| self.scale_at(at), Ok)?);
        }
        Ok(scales)
    }

    /// How short steps near a place measure.
    pub fn scale_at(&self, at: Coord) -> Result<Scale> {
        let [x, y] = match self {
            Ruler::Flat => return Ok(Scale::FLAT),
            Ruler::Degrees => {
                let degree = ground::metres_per_degree(at.y);
                [(degree.x, 0.0), (0.0, degree.y)].map(Coord::from)
            }
            Ruler::Projected(_) => {
                // In space, where neither a pole nor the antimeridian is special.
                let place = |x, y| self.to_degrees(at + Coord { x, y }).map(globe::in_space);
                let here = place(0.0, 0.0)?;
                let (x, y) = (place(1.0, 0.0)? - here, place(0.0, 1.0)? - here);
                [(x.length(), 0.0), (x.dot(y) / x.length(), x.cross(y).length() / x.length())].map(Coord::from)
            }
        };
        Ok(Scale { x, y })
    }
}

/// What a unit along each axis comes to, on a plane where lengths and angles are true.
#[derive(Clone, Copy)]
pub struct Scale {
    x: Coord,
    y: Coord,
}

impl Scale {
    pub const FLAT: Scale = Scale { x: Coord { x: 1.0, y: 0.0 }, y: Coord { x: 0.0, y: 1.0 } };

    #[inline]
    pub fn of(&self, step: Coord) -> Coord {
        self.x * step.x + self.y * step.y
    }

    /// The place on an edge that is nearest to `at`, as a share of the edge, and how far off it is.
    #[inline]
    pub fn nearest(&self, [from, to]: [Coord; 2], at: Coord) -> (f64, f64) {
        let (along, off) = (self.of(to - from), self.of(at - from));
        let share = if from == to { 0.0 } else { dot(off, along) / dot(along, along) };
        let share = if share > 0.0 { share.min(1.0) } else { 0.0 };
        (share, length(off - along * share))
    }

    /// How far along each axis a distance can reach.
    pub fn reach(&self, distance: f64) -> Coord {
        Coord { x: length(self.y), y: length(self.x) } * (distance / (self.x.x * self.y.y).abs().max(1e-9))
    }
}
