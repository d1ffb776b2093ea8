//! The general route between coordinate systems: off one projection, through WGS84, and onto the other.

use super::local_grids::LocalGrid;
use super::shift::{Ellipsoid, Shift};
use super::{parameter, wrap_longitude};
use alidade_message::{Result, error};
use alidade_project::Crs;
use geo::Coord;
use proj4rs::Proj;

/// The words of a PROJ string that give its ellipsoid.
const FIGURE: [&str; 9] = ["datum", "ellps", "a", "b", "rf", "f", "es", "e", "R"];
/// Words that are followed here, and not by proj4rs.
const OURS: [&str; 7] = ["area", "towgs84", "regions", "pm", "axis", "nadgrids", "lacks"];

enum Surface {
    /// With the degrees in its unit.
    Geographic(f64),
    /// The projection, and degrees on the same datum.
    Projected(Box<[Proj; 2]>),
    Local(LocalGrid),
}

pub struct System {
    surface: Surface,
    /// Takes a position to east and north, or back.
    axes: fn(Coord) -> Coord,
    meridian: f64,
    shift: Option<Shift>,
}

impl System {
    pub fn new(crs: &Crs) -> Result<System> {
        let refuse = |cause: &str| {
            error!(
                "unsupported_crs",
                "Coordinates in {crs} cannot be transformed: {cause}.",
                crs = crs.name(),
                cause = cause
            )
        };
        let build = |text: &str| Proj::from_proj_string(text).map_err(|cause| refuse(&cause.to_string()));
        let number = |key| parameter(&crs.proj, key).and_then(|value| value.parse::<f64>().ok());
        let degrees = build(&format!("+proj=longlat {}", words(&crs.proj, |key| FIGURE.contains(&key))))?;
        let (radius, polar_radius) = degrees.ellipse_parameters();
        let ellipsoid = Ellipsoid { radius, polar_radius };
        let surface = match LocalGrid::new(&crs.proj, ellipsoid) {
            Some(grid) => Surface::Local(grid),
            None if crs.is_geographic() => Surface::Geographic(number("to_degree").unwrap_or(1.0)),
            None => Surface::Projected(Box::new([build(&words(&crs.proj, |key| !OURS.contains(&key)))?, degrees])),
        };
        let axes: fn(Coord) -> Coord = match parameter(&crs.proj, "axis") {
            None | Some("enu") => |at| at,
            Some("wsu") => |at| -at,
            Some("swu") => |at| Coord { x: -at.y, y: -at.x },
            Some("wnu") => |at| Coord { x: -at.x, y: at.y },
            Some("esu") => |at| Coord { x: at.x, y: -at.y },
            Some(axes) => return Err(refuse(&format!("its axes point {axes}"))),
        };
        Ok(System { surface, axes, meridian: number("pm").unwrap_or(0.0), shift: Shift::new(&crs.proj, ellipsoid) })
    }

    #[inline]
    pub fn convert(&self, to: &System, at: Coord) -> Option<Coord> {
        let mut at = self.unproject(at)?;
        if self.shift != to.shift {
            at = self.shift.as_ref().map_or(at, |shift| shift.onto_wgs84(at));
            at = to.shift.as_ref().map_or(at, |shift| shift.off_wgs84(at));
        }
        to.project(at)
    }

    /// To degrees from Greenwich, on the system's own datum.
    fn unproject(&self, at: Coord) -> Option<Coord> {
        let at = (self.axes)(at);
        let at = match &self.surface {
            Surface::Geographic(unit) => at * *unit,
            Surface::Local(grid) => grid.inverse(at)?,
            Surface::Projected(pair) => {
                let mut point = (at.x, at.y, 0.0);
                proj4rs::transform::transform(&pair[0], &pair[1], &mut point).ok()?;
                Coord { x: point.0.to_degrees(), y: point.1.to_degrees() }
            }
        };
        (at.y.abs() <= 90.0 + 1e-6).then(|| Coord { x: wrap_longitude(at.x + self.meridian), y: at.y })
    }

    pub fn project(&self, at: Coord) -> Option<Coord> {
        let at = Coord { x: wrap_longitude(at.x - self.meridian), y: at.y };
        Some((self.axes)(match &self.surface {
            Surface::Geographic(unit) => at / *unit,
            Surface::Local(grid) => grid.forward(at)?,
            Surface::Projected(pair) => {
                let mut point = (at.x.to_radians(), at.y.clamp(-90.0, 90.0).to_radians(), 0.0);
                proj4rs::transform::transform(&pair[1], &pair[0], &mut point).ok()?;
                Coord { x: point.0, y: point.1 }
            }
        }))
    }
}

/// The two radii, the prime meridian in degrees and the unit in metres of a PROJ string, which may give them by name.
pub fn measures(proj: &str) -> Result<[f64; 4]> {
    let wanted = |key: &str| FIGURE.contains(&key) || ["pm", "units", "to_meter"].contains(&key);
    let proj = Proj::from_proj_string(&format!("+proj=longlat {}", words(proj, wanted))).map_err(|cause| {
        error!("unknown_crs", "The PROJ string cannot be read: {cause}.", cause = cause.to_string())
    })?;
    let (radius, polar_radius) = proj.ellipse_parameters();
    Ok([radius, polar_radius, proj.from_greenwich().to_degrees(), proj.to_meter()])
}

fn words(proj: &str, keep: impl Fn(&str) -> bool) -> String {
    let is_kept = |word: &&str| keep(word.trim_start_matches('+').split('=').next().unwrap_or_default());
    proj.split_whitespace().filter(is_kept).collect::<Vec<_>>().join(" ")
}
