//! Working on a projection's plane, as `planar_crs` asks.

use crate::algorithms::Run;
use crate::algorithms::surface::Ground;
use crate::crs::metres_per_unit;
use crate::geometry::Parts;
use alidade_message::{Result, bail, msg};
use alidade_project::Crs;

/// How far, in metres, an edge may stray as it moves between the two systems.
const TOLERANCE: f64 = 0.01;

pub struct Planar {
    pub crs: Crs,
    /// The metres in one of the plane's units.
    pub unit: f64,
    /// The layer's and the plane's, unless they are the same.
    grounds: Option<[Ground; 2]>,
}

impl Planar {
    /// `None` if none was asked for. The receipt says that measures are not those on the ground.
    pub fn asked(planar_crs: Option<&str>, layer: &Crs, run: &mut Run) -> Result<Option<Planar>> {
        let Some(crs) = planar_crs.map(|text| run.crs(text)).transpose()? else { return Ok(None) };
        if crs.is_geographic() {
            bail!(
                "invalid_arguments",
                "\"planar_crs\" must be a projected system, and {crs} is in degrees. Leave it out to measure on the ground.",
                crs = &crs.id
            );
        }
        run.note(msg!("Measures are on the plane of {crs}, not on the ground.", crs = &crs.id));
        Planar::new(crs, layer).map(Some)
    }

    pub fn new(crs: Crs, layer: &Crs) -> Result<Planar> {
        let grounds = match crs.proj == layer.proj {
            true => None,
            false => Some([Ground::new(layer, TOLERANCE)?, Ground::new(&crs, TOLERANCE)?]),
        };
        Ok(Planar { unit: metres_per_unit(&crs), crs, grounds })
    }

    pub fn to_plane(&self, parts: Parts) -> Result<Parts> {
        let Some([layer, plane]) = &self.grounds else { return Ok(parts) };
        plane.parts_to_layer(layer.to_wgs84(parts)?)
    }

    pub fn to_layer(&self, parts: Parts) -> Result<Parts> {
        let Some([layer, plane]) = &self.grounds else { return Ok(parts) };
        layer.parts_to_layer(plane.to_wgs84(parts)?)
    }
}
