//! Rotates and scales whole features.

use super::Plane;
use crate::geometry::path::{rewrite, stations};
use crate::ground::distance_m;
use alidade_message::{Result, bail};
use alidade_project::Shapes;
use geo::{Bearing, Coord, Destination, Geodesic, Point};

/// Each vertex's bearing from `centre` grows by `clockwise` degrees, and its distance on the ground by `scale` times.
pub struct Turn {
    /// In WGS84.
    pub centre: Coord,
    pub clockwise: f64,
    pub scale: f64,
}

impl Turn {
    pub fn apply(&self, shapes: &Shapes, plane: &Plane) -> Result<Shapes> {
        let to_pole = distance_m(self.centre, Coord { y: 90f64.copysign(self.centre.y), ..self.centre });
        let mut turned = Shapes::default();
        for shape in shapes.iter() {
            rewrite(shape, &mut turned, &mut |path, _| {
                let mut path = stations(path);
                for (at, _) in &mut path {
                    *at = self.of(*at, plane, to_pole)?;
                }
                Ok(path)
            })?;
        }
        Ok(turned)
    }

    fn of(&self, at: Coord, plane: &Plane, to_pole: f64) -> Result<Coord> {
        let from = plane.degrees(at)?;
        let reach = distance_m(self.centre, from);
        if reach == 0.0 {
            return Ok(at);
        }
        // Farther out, a ring could come to hold the pole, which no ring of longitudes can.
        if reach * self.scale >= to_pole {
            bail!("outside_crs", "The features would reach farther from their centre than the nearer pole is.");
        }
        let bearing = Geodesic.bearing(Point(self.centre), Point(from)) + self.clockwise;
        let mut to = Geodesic.destination(Point(self.centre), bearing, reach * self.scale).0;
        // A layer whose longitudes go beyond ±180° keeps counting them that way.
        if plane.geographic && from.x.abs() > 180.0 {
            to.x += 360.0 * ((from.x - to.x) / 360.0).round();
        }
        plane.place(to)
    }
}
