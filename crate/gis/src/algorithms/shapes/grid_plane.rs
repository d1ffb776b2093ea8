//! The plane that a grid is laid out on, and the way from it to a layer.

use crate::algorithms::Run;
use crate::algorithms::surface::Ground;
use crate::crs::{Transform, metres_per_unit, wrap_longitude};
use crate::geometry::hull::{box_ring, convex_ring, outlined_by};
use crate::geometry::overlay::{self, OverlayRule};
use crate::geometry::ruler::Ruler;
use crate::geometry::valid::make_valid;
use crate::geometry::{Bounds, Parts, Polygons, Ring, closed, opened};
use crate::ground;
use alidade_message::{Result, msg, private};
use alidade_project::Crs;
use geo::Coord;

/// How far from true a layer's own scale may be, for a grid to be laid out on it.
const MOST_STRETCH: f64 = 0.005;
/// In metres. Beyond it, cells on an azimuthal plane are a fifth longer than they are wide.
const FARTHEST: f64 = 5_000_000.0;
/// Stops short of the edge of the map, where a rounded place would fall off it or come round the other side.
const INSET: f64 = 1.0 - 1e-12;

pub struct Plane {
    pub crs: Crs,
    /// The whole Earth, on a plane where that is a rectangle.
    limit: Option<Bounds>,
}

impl Plane {
    /// `view` is in degrees. The receipt says which was chosen.
    pub fn new(asked: Option<Crs>, own: Option<&Crs>, view: Bounds, run: &mut Run) -> Result<Plane> {
        if let Some(crs) = asked {
            return Ok(Plane { crs, limit: None });
        }
        let (rim, middle) = (rim(view), (view.min + view.max) / 2.0);
        if let Some(crs) = own.filter(|crs| !crs.is_geographic() && is_true(crs, &rim).unwrap_or(false)) {
            run.note(msg!("The cells are laid out on the plane of {crs}.", crs = &crs.id));
            return Ok(Plane { crs: crs.clone(), limit: None });
        }
        let equal_area =
            |words: String| Crs { id: "an equal-area plane".into(), proj: words + " +datum=WGS84 +units=m +no_defs" };
        // Whole degrees, so that layers of nearly the same extent get the same grid.
        let centres =
            [Coord { x: middle.x.round(), y: middle.y.round() }, Coord { x: 0.0, y: 90f64.copysign(middle.y) }];
        let reaches = |centre: &Coord| rim.iter().all(|&at| ground::distance_m(*centre, at) <= FARTHEST);
        if let Some(Coord { x, y }) = centres.into_iter().find(reaches) {
            let x = wrap_longitude(x);
            run.note(msg!(
                "The cells are laid out on an equal-area plane centred on longitude {x}, latitude {y}.",
                x = private(x),
                y = private(y)
            ));
            return Ok(Plane { crs: equal_area(format!("+proj=laea +lon_0={x} +lat_0={y}")), limit: None });
        }
        run.warn(msg!("Over so wide an extent, cells have the same area, but their true width only at latitude 30."));
        let crs = equal_area("+proj=cea +lon_0=0 +lat_ts=30".into());
        let corner = Ruler::new(&crs)?.to_layer(Coord { x: 180.0, y: 90.0 })? * INSET;
        Ok(Plane { crs, limit: Some(Bounds { min: -corner, max: corner }) })
    }

    /// What a box in degrees covers of the plane.
    pub fn outline(&self, view: Bounds) -> Result<Parts> {
        let ruler = Ruler::new(&self.crs)?;
        let mut rim = rim(view).into_iter().map(|at| ruler.to_layer(at)).collect::<Result<Vec<_>>>()?;
        if let Some(limit) = self.limit.filter(|_| view.max.x > 180.0 || view.min.x < -180.0) {
            let Bounds { min, max } = Bounds::of(&rim);
            rim = vec![
                (limit.min.x, min.y).into(),
                (limit.max.x, min.y).into(),
                (limit.max.x, max.y).into(),
                (limit.min.x, max.y).into(),
            ];
        }
        Ok(outlined_by(convex_ring(rim)))
    }

    pub fn drawer(&self, layer: &Crs) -> Result<Drawer> {
        let way = match self.crs.proj == layer.proj {
            true => None,
            false => Some((Transform::new(&self.crs, &Crs::wgs84())?, Ground::new(layer, f64::INFINITY)?)),
        };
        Ok(Drawer { way, limit: self.limit })
    }
}

pub struct Drawer {
    /// To WGS84, and from there to the layer.
    way: Option<(Transform, Ground)>,
    limit: Option<Bounds>,
}

impl Drawer {
    /// A cell in the layer's CRS.
    pub fn draw(&self, mut cell: Polygons) -> Result<Polygons> {
        let Some((down, ground)) = &self.way else { return Ok(cell) };
        if let Some(limit) = self.limit.filter(|limit| cell[0][0].iter().any(|&at| !limit.meets(&Bounds::at(at)))) {
            cell = overlay::combine(&cell, &[vec![box_ring(limit)]], OverlayRule::Intersect);
            let within = |at: &mut Coord| {
                *at = Coord { x: at.x.clamp(limit.min.x, limit.max.x), y: at.y.clamp(limit.min.y, limit.max.y) }
            };
            cell.iter_mut().flatten().flatten().for_each(within);
        }
        for ring in cell.iter_mut().flatten() {
            let mut drawn = Ring::new();
            for edge in closed(ring).windows(2) {
                // In one direction, so that neighbours get the very same vertices.
                let backward = edge[1].x_y() < edge[0].x_y();
                let mut path = down.path(&if backward { [edge[1], edge[0]] } else { [edge[0], edge[1]] })?;
                if backward {
                    path.reverse();
                }
                drawn.extend(path);
            }
            *ring = opened(drawn);
        }
        ground.to_layer(make_valid(cell, true).0)
    }
}

/// Places along the sides of a box in degrees.
fn rim(Bounds { min, max }: Bounds) -> Vec<Coord> {
    const STEPS: u32 = 64;
    let steps = (0..=STEPS).map(|step| min + (max - min) * (f64::from(step) / f64::from(STEPS)));
    steps.flat_map(|at| [(at.x, min.y), (at.x, max.y), (min.x, at.y), (max.x, at.y)]).map(Coord::from).collect()
}

fn is_true(crs: &Crs, places: &[Coord]) -> Result<bool> {
    let (ruler, unit) = (Ruler::new(crs)?, metres_per_unit(crs));
    for &at in places.iter().step_by(15) {
        let scale = ruler.scale_at(ruler.to_layer(at)?)?;
        let steps = [(1.0, 0.0), (0.0, 1.0)].map(|step| scale.of(step.into()));
        if steps.iter().any(|step| (step.x.hypot(step.y) / unit - 1.0).abs() > MOST_STRETCH) {
            return Ok(false);
        }
    }
    Ok(true)
}
