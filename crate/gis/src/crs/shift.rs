//! Datum shifts by seven parameters. A datum may have one for each region, and a position takes the one that PROJ
//! would pick without its grids.

use super::definition::{Bounds, joined, numbers, seven};
use super::{parameter, wrap_longitude};
use geo::Coord;

/// Over so many degrees outside a region, its shift fades into the next. A step would tear the shapes that cross it.
const FADE: f64 = 0.1;
const WGS84: Ellipsoid = Ellipsoid { radius: 6_378_137.0, polar_radius: 6_356_752.314_245_179 };

#[derive(Clone, PartialEq)]
pub struct Region {
    bounds: Bounds,
    /// In metres. 999 if it is not known.
    accuracy: f64,
    /// Metres, arc-seconds as a position vector turns, and parts per million.
    pub shift: [f64; 7],
}

impl Region {
    pub fn list(text: &str) -> Vec<Region> {
        let region = |text| match &numbers(text)?[..] {
            &[west, south, east, north, accuracy, ref shift @ ..] => {
                Some(Region { bounds: [west, south, east, north], accuracy, shift: seven(shift)? })
            }
            _ => None,
        };
        text.split(';').filter_map(region).collect()
    }

    pub fn text(&self) -> String {
        let shift = if self.shift[3..] == [0.0; 4] { &self.shift[..3] } else { &self.shift };
        joined(&[&self.bounds[..], &[self.accuracy], shift].concat())
    }

    /// The best and worst accuracy in an area. `None` for a datum that is WGS84 for a map's purposes, as NAD83 is.
    pub fn accuracy(regions: &[Region], area: Bounds) -> Option<[f64; 2]> {
        if regions.iter().all(|region| region.shift[..3].iter().all(|metres| metres.abs() < 5.0)) {
            return None;
        }
        let used = (0..25).filter_map(|step| {
            let at = point_in(area, f64::from(step % 5) / 5.0 + 0.1, f64::from(step / 5) / 5.0 + 0.1);
            regions.iter().find(|region| degrees_outside(region.bounds, at) == 0.0)
        });
        let range = used.map(|region| [region.accuracy; 2]).reduce(|all, one| [all[0].min(one[0]), all[1].max(one[1])]);
        range.or(Some([999.0; 2]))
    }
}

pub fn width([west, _, east, _]: Bounds) -> f64 {
    if east < west { east + 360.0 - west } else { east - west }
}

/// The point at these shares of a box's width and height.
pub fn point_in(bounds: Bounds, across: f64, up: f64) -> Coord {
    Coord { x: wrap_longitude(bounds[0] + width(bounds) * across), y: bounds[1] + (bounds[3] - bounds[1]) * up }
}

pub fn degrees_outside(bounds: Bounds, at: Coord) -> f64 {
    let half = width(bounds) / 2.0;
    let across = wrap_longitude(at.x - bounds[0] - half).abs() - half;
    across.max(bounds[1] - at.y).max(at.y - bounds[3]).max(0.0)
}

#[derive(Clone, Copy, PartialEq)]
pub struct Ellipsoid {
    pub radius: f64,
    pub polar_radius: f64,
}

impl Ellipsoid {
    pub fn eccentricity_squared(self) -> f64 {
        1.0 - (self.polar_radius / self.radius).powi(2)
    }

    fn geocentric(self, at: Coord) -> [f64; 3] {
        let ((sin_lon, cos_lon), (sin_lat, cos_lat)) = (at.x.to_radians().sin_cos(), at.y.to_radians().sin_cos());
        let e2 = self.eccentricity_squared();
        let normal = self.radius / (1.0 - e2 * sin_lat * sin_lat).sqrt();
        [normal * cos_lat * cos_lon, normal * cos_lat * sin_lon, normal * (1.0 - e2) * sin_lat]
    }

    /// By Bowring's formula, which is exact to a micrometre this near the surface.
    fn geographic(self, [x, y, z]: [f64; 3]) -> Coord {
        let (Ellipsoid { radius: a, polar_radius: b }, e2) = (self, self.eccentricity_squared());
        let p = (x * x + y * y).sqrt();
        let length = ((z * a).powi(2) + (p * b).powi(2)).sqrt();
        let (sin, cos) = (z * a / length, p * b / length);
        let latitude = (z + e2 / (1.0 - e2) * b * sin.powi(3)).atan2(p - e2 * a * cos.powi(3));
        Coord { x: y.atan2(x).to_degrees(), y: latitude.to_degrees() }
    }
}

/// Moves degrees on a datum to WGS84 and back.
#[derive(PartialEq)]
pub struct Shift {
    ellipsoid: Ellipsoid,
    regions: Vec<Region>,
    /// For a datum without regions.
    everywhere: [f64; 7],
}

impl Shift {
    /// `None` if the definition has no shift.
    pub fn new(proj: &str, ellipsoid: Ellipsoid) -> Option<Shift> {
        let everywhere = seven(&numbers(parameter(proj, "towgs84")?)?)?;
        Some(Shift { ellipsoid, regions: Region::list(parameter(proj, "regions").unwrap_or_default()), everywhere })
    }

    pub fn onto_wgs84(&self, at: Coord) -> Coord {
        self.helmert(at, 1.0, self.ellipsoid, WGS84)
    }

    pub fn off_wgs84(&self, at: Coord) -> Coord {
        let guess = self.helmert(at, -1.0, WGS84, self.ellipsoid);
        if guess == at || at.y.abs() > 89.0 {
            return guess;
        }
        // Negating the parameters misses by millimetres, which would add up over round trips.
        let miss = at - self.onto_wgs84(guess);
        Coord { x: guess.x + wrap_longitude(miss.x), y: guess.y + miss.y }
    }

    fn helmert(&self, at: Coord, sign: f64, from: Ellipsoid, to: Ellipsoid) -> Coord {
        let shift = self.parameters_at(at).map(|value| value * sign);
        if shift == [0.0; 7] && (from.polar_radius - to.polar_radius).abs() < 1e-3 {
            return at;
        }
        let [rx, ry, rz] = [shift[3], shift[4], shift[5]].map(|seconds| (seconds / 3600.0).to_radians());
        let ([x, y, z], scale) = (from.geocentric(at), 1.0 + shift[6] * 1e-6);
        to.geographic([
            shift[0] + scale * (x - rz * y + ry * z),
            shift[1] + scale * (rz * x + y - rx * z),
            shift[2] + scale * (-ry * x + rx * y + z),
        ])
    }

    fn parameters_at(&self, at: Coord) -> [f64; 7] {
        if self.regions.is_empty() {
            return self.everywhere;
        }
        let (mut blend, mut left) = ([0.0; 7], 1.0);
        let mut add = |shift: &[f64; 7], weight: f64| (0..7).for_each(|index| blend[index] += shift[index] * weight);
        for region in &self.regions {
            let weight = left * (1.0 - degrees_outside(region.bounds, at) / FADE);
            if weight > 0.0 {
                add(&region.shift, weight);
                left -= weight;
            }
            if left == 0.0 {
                return blend;
            }
        }
        // Outside them all, the nearest counts most.
        let pull = |region: &Region| degrees_outside(region.bounds, at).max(1e-9).powi(-4);
        let total: f64 = self.regions.iter().map(pull).sum();
        self.regions.iter().for_each(|region| add(&region.shift, left * pull(region) / total));
        blend
    }
}
