//! Two national projections that proj4rs lacks.

use super::shift::Ellipsoid;
use super::{parameter, wrap_longitude};
use geo::Coord;

/// The series of the New Zealand Map Grid, as Land Information New Zealand publishes them (LINZS25002).
const TO_ISOMETRIC: [f64; 10] = [
    0.6399175073,
    -0.1358797613,
    0.063294409,
    -0.02526853,
    0.0117879,
    -0.0055161,
    0.0026906,
    -0.001333,
    0.00067,
    -0.00034,
];
const TO_GRID: [(f64, f64); 6] = [
    (0.7557853228, 0.0),
    (0.249204646, 0.003371507),
    (-0.001541739, 0.041058560),
    (-0.10162907, 0.01727609),
    (-0.26623489, -0.36249218),
    (-0.6870983, -1.1651967),
];

enum Formula {
    NewZealand,
    /// EPSG method 1052: a plane at a city's height.
    ColombiaUrban {
        height: f64,
    },
}

pub struct LocalGrid {
    formula: Formula,
    ellipsoid: Ellipsoid,
    /// In degrees.
    origin: Coord,
    false_origin: Coord,
    unit: f64,
}

impl LocalGrid {
    /// `None` for any other projection.
    pub fn new(proj: &str, ellipsoid: Ellipsoid) -> Option<LocalGrid> {
        let value = |key| parameter(proj, key).and_then(|value| value.parse::<f64>().ok());
        let formula = match parameter(proj, "proj")? {
            "nzmg" => Formula::NewZealand,
            "col_urban" => Formula::ColombiaUrban { height: value("h_0")? },
            _ => return None,
        };
        let (origin, false_origin) = ((value("lon_0")?, value("lat_0")?).into(), (value("x_0")?, value("y_0")?).into());
        Some(LocalGrid { formula, ellipsoid, origin, false_origin, unit: value("to_meter").unwrap_or(1.0) })
    }

    /// From degrees. `None` far from the origin, where the formulas mean nothing.
    pub fn forward(&self, at: Coord) -> Option<Coord> {
        let from_origin = Coord { x: wrap_longitude(at.x - self.origin.x), y: at.y - self.origin.y };
        let is_near = from_origin.x.abs() < 15.0 && from_origin.y.abs() < 15.0;
        is_near.then(|| (self.metres(from_origin) + self.false_origin) / self.unit)
    }

    /// To degrees, by Newton's method.
    pub fn inverse(&self, at: Coord) -> Option<Coord> {
        const STEP: f64 = 1e-5;
        let (wanted, mut guess) = (at * self.unit - self.false_origin, Coord::zero());
        for _ in 0..12 {
            let here = self.metres(guess);
            let miss = wanted - here;
            if miss.x.abs().max(miss.y.abs()) < 1e-6 {
                return self.forward(guess + self.origin).map(|_| guess + self.origin);
            }
            let [east, north] = [(STEP, 0.0), (0.0, STEP)].map(|step| (self.metres(guess + step.into()) - here) / STEP);
            let step = Coord { x: miss.x * north.y - miss.y * north.x, y: east.x * miss.y - east.y * miss.x };
            guess = guess + step / (east.x * north.y - east.y * north.x);
        }
        None
    }

    fn metres(&self, from_origin: Coord) -> Coord {
        let (radius, e2) = (self.ellipsoid.radius, self.ellipsoid.eccentricity_squared());
        let (east, north) = (from_origin.x.to_radians(), from_origin.y.to_radians());
        match self.formula {
            Formula::NewZealand => {
                let step = from_origin.y * 0.036;
                let isometric = TO_ISOMETRIC.iter().rev().fold(0.0, |sum, term| (sum + term) * step);
                let (y, x) = TO_GRID.iter().rev().fold((0.0, 0.0), |sum, term| {
                    let (real, imaginary) = (sum.0 + term.0, sum.1 + term.1);
                    (real * isometric - imaginary * east, real * east + imaginary * isometric)
                });
                Coord { x, y } * radius
            }
            Formula::ColombiaUrban { height } => {
                let normal = |latitude: f64| radius / (1.0 - e2 * latitude.sin().powi(2)).sqrt();
                let meridian = |latitude: f64| (1.0 - e2) * normal(latitude).powi(3) / (radius * radius);
                let origin = self.origin.y.to_radians();
                let along = normal(origin + north) * (origin + north).cos() * east;
                let bend = origin.tan() / (2.0 * meridian(origin) * normal(origin));
                Coord {
                    x: (1.0 + height / normal(origin)) * along,
                    y: (1.0 + height / meridian(origin + north / 2.0))
                        * meridian(origin)
                        * (north + bend * along * along),
                }
            }
        }
    }
}
