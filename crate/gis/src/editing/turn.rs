//! Rotates and scales whole features.

use super::Plane;
use crate::geometry::path::{rewrite, stations};
use crate::geometry::short_way;
use crate::ground::distance_m;
use alidade_message::{Result, bail};
use alidade_project::{Shape, Shapes};
use geo::{Bearing, Coord, Destination, Geodesic, Point};

/// A little short of the far side of the Earth, in metres.
const FARTHEST: f64 = 19_900_000.0;

/// Each vertex's bearing from `centre` grows by `clockwise` degrees, and its distance by `scale` times.
pub struct Turn {
    /// In WGS84.
    pub centre: Coord,
    pub clockwise: f64,
    pub scale: f64,
}

impl Turn {
    pub fn apply(&self, shapes: &Shapes, plane: &Plane) -> Result<Shapes> {
        let in_plane = (!plane.geographic).then(|| self.in_plane(plane)).transpose()?;
        let mut turned = Shapes::default();
        for shape in shapes.iter() {
            let middle = if plane.geographic { self.longitude_for(shape, plane)? } else { 0.0 };
            let is_path = shape.is_some_and(|shape| shape.kind().dimension() != Some(0));
            rewrite(shape, &mut turned, &mut |path, _| {
                let mut path = stations(path);
                for (at, _) in &mut path {
                    *at = in_plane.as_ref().map_or_else(|| self.on_globe(*at, middle, plane), |turn| Ok(turn(*at)))?;
                }
                let jumps = |edge: &[(Coord, _)]| (edge[1].0.x - edge[0].0.x).abs() > 180.0;
                if plane.geographic && is_path && path.windows(2).any(jumps) {
                    bail!("outside_crs", "That would move a feature past a pole.");
                }
                Ok(path)
            })?;
        }
        Ok(turned)
    }

    /// One linear map, which is true on the ground at the centre. So straight edges stay straight, and no feature is
    /// torn at the projection's edge.
    fn in_plane(&self, plane: &Plane) -> Result<impl Fn(Coord) -> Coord> {
        let origin = plane.place(self.centre)?;
        let step = |bearing: f64| Ok(plane.place(Geodesic.destination(Point(self.centre), bearing, 1.0).0)? - origin);
        // Of two opposite steps, one may cross the projection's edge.
        let metre = |bearing: f64| -> Result<Coord> {
            let [ahead, back]: [Result<Coord>; 2] = [step(bearing), step(bearing + 180.0)];
            let (ahead, back) = (ahead?, -back?);
            Ok(if ahead.x.hypot(ahead.y) < back.x.hypot(back.y) { ahead } else { back })
        };
        let (east, north) = (metre(90.0)?, metre(0.0)?);
        let ((sin, cos), scale) = (self.clockwise.to_radians().sin_cos(), self.scale);
        let cross = |a: Coord, b: Coord| a.x * b.y - a.y * b.x;
        Ok(move |at: Coord| {
            let [x, y] = [cross(at - origin, north), cross(east, at - origin)].map(|part| part / cross(east, north));
            origin + (east * (x * cos + y * sin) + north * (y * cos - x * sin)) * scale
        })
    }

    /// The centre's longitude as this shape is to count it. What passes the antimeridian comes back, unless its layer
    /// counts longitudes that way.
    fn longitude_for(&self, shape: Option<Shape>, plane: &Plane) -> Result<f64> {
        let Some(&first) = shape.as_ref().and_then(|shape| shape.vertices().first()) else { return Ok(0.0) };
        let middle = first.x - short_way(first.x - self.centre.x);
        let turned = self.on_globe(first, middle, plane)?.x;
        let is_out = turned.abs() > if first.x.abs() > 180.0 { 360.0 } else { 180.0 };
        Ok(if is_out { middle - 360f64.copysign(turned) } else { middle })
    }

    /// Within 180° of the longitude `middle`.
    fn on_globe(&self, at: Coord, middle: f64, plane: &Plane) -> Result<Coord> {
        let from = plane.degrees(Coord { x: short_way(at.x), ..at })?;
        let reach = distance_m(self.centre, from) * self.scale;
        if reach > FARTHEST {
            bail!("outside_crs", "That would reach more than halfway round the Earth.");
        }
        let bearing = Geodesic.bearing(Point(self.centre), Point(from)) + self.clockwise;
        let to = match reach > 0.0 {
            true => plane.place(Geodesic.destination(Point(self.centre), bearing, reach).0)?,
            false => at,
        };
        Ok(Coord { x: to.x + 360.0 * ((middle - to.x) / 360.0).round(), ..to })
    }
}
