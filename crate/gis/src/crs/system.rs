//! The general route between coordinate systems.

use super::{datum::grid, parameter, wrap_longitude};
use alidade_message::{Result, error};
use alidade_project::Crs;
use geo::Coord;
use proj4rs::Proj;

/// EPSG:1173, the mean for the contiguous United States.
const NAD27: &str = "+ellps=clrk66 +towgs84=-8,160,176";

pub struct System {
    proj: Proj,
    /// What proj4rs takes for one of the system's units: it wants angles in radians.
    unit: f64,
}

impl System {
    pub fn new(crs: &Crs) -> Result<System> {
        let unsupported = |cause: String| {
            error!(
                "unsupported_crs",
                "Coordinates in {crs} cannot be transformed: {cause}.",
                crs = &crs.id,
                cause = cause
            )
        };
        let Some(definition) = without_grids(&crs.proj) else {
            return Err(error!("unsupported_crs", "{crs} needs a shift grid, which is not available.", crs = &crs.id));
        };
        let proj = Proj::from_proj_string(&definition).map_err(|cause| unsupported(cause.to_string()))?;
        if proj.is_geocent() {
            return Err(error!("unsupported_crs", "{crs} is geocentric, so it has no map coordinates.", crs = &crs.id));
        }
        let degrees = if parameter(&crs.proj, "units") == Some("grad") { 0.9_f64 } else { 1.0 };
        Ok(System { unit: if proj.is_latlong() { degrees.to_radians() } else { 1.0 }, proj })
    }

    #[inline]
    pub fn convert(&self, to: &System, at: Coord) -> Option<Coord> {
        let mut point = (at.x * self.unit, at.y * self.unit, 0.0);
        if self.proj.is_latlong() {
            point.0 = wrap_longitude(point.0.to_degrees()).to_radians();
        }
        proj4rs::transform::transform(&self.proj, &to.proj, &mut point).ok()?;
        if to.proj.is_latlong() && point.1.abs().to_degrees() > 90.0 + 1e-6 {
            return None;
        }
        Some(Coord { x: point.0 / to.unit, y: point.1 / to.unit })
    }
}

/// The definition as proj4rs can follow it. `None` if it has no shift but a grid.
fn without_grids(proj: &str) -> Option<String> {
    if grid(proj).is_some() && parameter(proj, "towgs84").or(parameter(proj, "datum")).is_none() {
        return None;
    }
    let words = proj.split_whitespace().filter_map(|word| match word {
        "+datum=NAD27" if parameter(proj, "towgs84").is_some() => Some("+ellps=clrk66"),
        "+datum=NAD27" => Some(NAD27),
        "+nadgrids=@null" => Some(word),
        _ if word.starts_with("+nadgrids=") || word == "+units=grad" => None,
        _ => Some(word),
    });
    Some(words.collect::<Vec<_>>().join(" "))
}
