//! A coordinate system taken apart. The table and every dialect are read into this, and written from it.

use super::methods::{Method, SLOTS, Slot, plain};
use super::shift::Region;
use alidade_message::{Result, bail};
use std::fmt::Write;

/// West, south, east and north, in degrees. West is the greater across 180°.
pub type Bounds = [f64; 4];
pub const WORLD: Bounds = [-180.0, -90.0, 180.0, 90.0];
pub const WGS84_DATUM: &str = "6326";

#[derive(Clone, Default)]
pub struct Label {
    /// "27700" for the EPSG's, "ESRI:102003" for Esri's, else empty.
    pub key: String,
    pub name: String,
    /// Empty if Esri has no name for it.
    pub esri: String,
}

impl Label {
    pub fn new(key: &str, name: &str, esri: &str) -> Label {
        Label { key: key.into(), name: name.into(), esri: esri.into() }
    }

    pub fn key_of(authority: &str, code: &str) -> String {
        match &*plain(authority) {
            "epsg" => code.into(),
            "esri" => format!("ESRI:{code}"),
            _ => String::new(),
        }
    }

    pub fn authority_and_code(&self) -> Option<(&str, u32)> {
        let (authority, code) = self.key.split_once(':').unwrap_or(("EPSG", &self.key));
        Some((authority, code.parse().ok()?))
    }
}

#[derive(Clone, Default)]
pub struct Datum {
    pub label: Label,
    pub ellipsoid: Label,
    pub radius: f64,
    /// 0 for a sphere.
    pub inverse_flattening: f64,
    pub meridian_name: String,
    /// Degrees east of Greenwich.
    pub meridian: f64,
    /// Whether a grid would do better than its parameters.
    pub has_grid: bool,
    /// The EPSG's shifts to WGS84.
    pub regions: Vec<Region>,
    /// The shift that a text states for itself.
    pub own_shift: Option<[f64; 7]>,
}

impl Datum {
    pub fn polar_radius(&self) -> f64 {
        if self.inverse_flattening == 0.0 { self.radius } else { self.radius * (1.0 - 1.0 / self.inverse_flattening) }
    }

    pub fn has_ellipsoid_of(&self, other: &Datum) -> bool {
        // Texts round them, and an ellipsoid's versions in old feet differ by less.
        (self.radius - other.radius).abs() < 0.05 && (self.polar_radius() - other.polar_radius()).abs() < 0.05
    }

    /// Sets the prime meridian. Dialects disagree on its unit, so Paris, the one that is given in grads, goes by name.
    pub fn set_meridian(&mut self, name: &str, degrees: f64) {
        let is_paris = plain(name) == "paris" && (2.0..3.0).contains(&degrees);
        self.meridian = if is_paris { 2.337_229_17 } else { degrees };
        self.meridian_name = if degrees == 0.0 { "Greenwich" } else { name }.into();
    }
}

#[derive(Clone)]
pub struct Unit {
    pub name: String,
    /// In metres or degrees.
    pub size: f64,
}

/// The EPSG's name, Esri's, and the size.
const LENGTHS: [(&str, &str, f64); 4] = [
    ("metre", "Meter", 1.0),
    ("foot", "Foot", 0.3048),
    ("US survey foot", "Foot_US", 1200.0 / 3937.0),
    ("kilometre", "Kilometer", 1000.0),
];
const ANGLES: [(&str, &str, f64); 2] = [("degree", "Degree", 1.0), ("grad", "Grad", 0.9)];

impl Unit {
    pub fn length(name: &str, metres: f64) -> Unit {
        Unit::nearest(&LENGTHS, name, metres, 3e-7)
    }

    pub fn angle(name: &str, degrees: f64) -> Unit {
        Unit::nearest(&ANGLES, name, degrees, 1e-5)
    }

    /// Texts round a unit's size.
    fn nearest(known: &[(&str, &str, f64)], name: &str, size: f64, within: f64) -> Unit {
        let known = known.iter().find(|known| (size / known.2 - 1.0).abs() < within);
        known.map_or(Unit { name: name.into(), size }, |known| Unit { name: known.0.into(), size: known.2 })
    }

    pub fn esri_name(&self) -> &str {
        LENGTHS.iter().chain(&ANGLES).find(|known| known.0 == self.name).map_or(&self.name, |known| known.1)
    }
}

#[derive(Clone)]
pub struct Axis {
    pub name: String,
    pub abbreviation: String,
    pub direction: String,
    /// Of a polar system: the meridian that the direction follows.
    pub meridian: Option<f64>,
}

impl Axis {
    pub fn new(name: &str, abbreviation: &str, direction: &str) -> Axis {
        Axis { name: name.into(), abbreviation: abbreviation.into(), direction: direction.into(), meridian: None }
    }
}

#[derive(Clone)]
pub struct Projection {
    /// Or, for one that we cannot follow, what it is called.
    pub method: Result<&'static Method, String>,
    /// Degrees and metres, by `Slot`.
    pub values: [Option<f64>; SLOTS],
    pub unit: Unit,
}

impl Projection {
    pub fn named(method: &str, unit: Unit) -> Projection {
        Projection { method: Method::named(method).ok_or_else(|| method.into()), values: [None; SLOTS], unit }
    }

    pub fn code(&self) -> u16 {
        self.method.as_ref().map_or(0, |method| method.code)
    }

    pub fn get(&self, slot: Slot) -> f64 {
        self.values[slot as usize].unwrap_or(if slot == Slot::Scale { 1.0 } else { 0.0 })
    }

    pub fn set(&mut self, slot: Slot, value: f64) {
        self.values[slot as usize] = Some(value);
    }

    /// The slot of a parameter's name in this method.
    pub fn slot_of(&self, name: &str) -> Option<Slot> {
        // Where a cone touches is not where its coordinates start.
        let is_tangent = self.code() == 1102 && plain(name) == "latitudeofnaturalorigin";
        if is_tangent { Some(Slot::Parallel) } else { Slot::named(name) }
    }

    /// Sets a parameter by its name.
    pub fn take(&mut self, name: &str, value: f64) {
        match self.slot_of(name) {
            Some(slot) => self.set(slot, value),
            None if value == 0.0 => {}
            None => self.refuse(name),
        }
    }

    pub fn become_method(&mut self, code: u16) {
        self.method = Method::coded(code).ok_or_else(String::new);
    }

    /// A parameter that we would ignore makes it a method that we cannot follow.
    pub fn refuse(&mut self, parameter: &str) {
        if let Ok(method) = self.method {
            self.method = Err(format!("{} with {parameter}", method.name));
        }
    }

    /// Tells apart, by their parameters, the methods that a dialect gives one name.
    pub fn settle(&mut self) {
        use Slot::*;
        let (latitude, scale) = (self.get(Latitude), self.get(Scale));
        let [first, second] = [Parallel, SecondParallel].map(|slot| self.values[slot as usize]);
        let at_pole = |latitude: f64| (latitude.abs() - 90.0).abs() < 1e-9;
        let Ok(method) = self.method else { return };
        match (method.code, first) {
            (9807, _) if scale < 0.0 => {
                self.set(Scale, -scale);
                self.become_method(9808);
            }
            (9801 | 9802, Some(first)) if second.is_some_and(|second| second != first) => {
                self.become_method(if scale == 1.0 { 9802 } else { 1051 });
            }
            (9801 | 9802, Some(first)) if first != latitude && scale == 1.0 => {
                self.set(SecondParallel, first);
                self.become_method(9802);
            }
            (9801 | 9802, Some(first)) if first != latitude => self.become_method(1102),
            (9801 | 9802, _) => {
                self.values[Parallel as usize] = None;
                self.values[SecondParallel as usize] = None;
                self.become_method(9801);
            }
            (9804, Some(first)) if first != 0.0 => self.become_method(9805),
            // WKT 1 gives the parallel of true scale as the latitude of origin.
            (9804 | 9810, None) if latitude != 0.0 && !at_pole(latitude) => {
                self.values[Parallel as usize] = self.values[Latitude as usize].take();
                self.become_method(if method.code == 9804 { 9805 } else { 9829 });
            }
            (0 | 9810, Some(first)) if method.proj == "stere" && at_pole(latitude) && !at_pole(first) => {
                self.set(Parallel, first.abs().copysign(latitude));
                self.become_method(9829);
            }
            (0 | 9810, _) if method.proj == "stere" && at_pole(latitude) => {
                self.values[Parallel as usize] = None;
                self.become_method(9810);
            }
            (9812 | 9815, _) => {
                let angle = self.values[Azimuth as usize].or(self.values[Skew as usize]).unwrap_or(90.0);
                self.values[Azimuth as usize].get_or_insert(angle);
                self.values[Skew as usize].get_or_insert(angle);
            }
            _ => {}
        }
        let Ok(method) = self.method else { return };
        let is_unused = |slot: &Slot| method.parameters.iter().all(|parameter| parameter.slot != *slot);
        let matters = |slot: &Slot| match slot {
            Scale => self.get(Scale) != 1.0,
            Latitude if method.code == 9829 => false,
            SecondParallel if method.code == 1102 => false,
            _ => self.get(*slot) != 0.0,
        };
        let slots = [Latitude, Scale, Parallel, SecondParallel, Azimuth, Skew, Height];
        if let Some(slot) = slots.into_iter().filter(is_unused).find(matters) {
            self.refuse(&format!("{slot:?}").to_lowercase());
        }
    }
}

#[derive(Clone)]
pub struct Definition {
    pub label: Label,
    /// The geographic system that a projected one is drawn from.
    pub base: Label,
    pub datum: Datum,
    pub angle: Unit,
    pub projection: Option<Projection>,
    /// In the authority's order, which coordinates do not follow. Empty if they are the usual ones.
    pub axes: Vec<Axis>,
    pub area: Bounds,
}

impl Definition {
    /// One of a text's own.
    pub fn new(label: Label, base: Label, datum: Datum, angle: Unit, projection: Option<Projection>) -> Definition {
        Definition { label, base, datum, angle, projection, axes: Vec::new(), area: WORLD }
    }

    /// Takes note of the directions that a text gives its axes, where they are not the method's own.
    pub fn point_axes(&mut self, directions: &[String]) {
        let (Some(projection), [first, second]) = (&mut self.projection, directions) else { return };
        match (&**first, &**second, projection.code()) {
            ("east", "north", 9819) | ("north", "east", 9819) => projection.become_method(1041),
            ("west", "south", 9807) => projection.become_method(9808),
            ("west" | "south", "west" | "south", _) | ("west", "north", _) | ("north", "west", _)
                if first != second =>
            {
                let axis = |direction: &str| {
                    let initial = direction[..1].to_uppercase();
                    Axis::new(&format!("{initial}{}ing", &direction[1..]), &initial, direction)
                };
                self.axes = vec![axis(first), axis(second)];
            }
            _ => {}
        }
    }

    /// Its own, or else those that its coordinates have.
    pub fn axes(&self) -> Vec<Axis> {
        let axes = match self.projection.as_ref().map(Projection::code) {
            _ if !self.axes.is_empty() => return self.axes.clone(),
            None => [("Longitude", "Lon", "east"), ("Latitude", "Lat", "north")],
            Some(9808) => [("Westing", "Y", "west"), ("Southing", "X", "south")],
            Some(9819) => [("Southing", "X", "south"), ("Westing", "Y", "west")],
            Some(_) => [("Easting", "E", "east"), ("Northing", "N", "north")],
        };
        axes.map(|(name, abbreviation, direction)| Axis::new(name, abbreviation, direction)).into()
    }

    /// What [`System`](super::system::System) follows, but for the datum's shift.
    pub fn unshifted_proj(&self) -> Result<String> {
        let Datum { radius, inverse_flattening, meridian, .. } = self.datum;
        let mut proj = match &self.projection {
            None if self.angle.size == 1.0 => "+proj=longlat".into(),
            None => format!("+proj=longlat +to_degree={}", self.angle.size),
            Some(projection) => self.projection_words(projection)?,
        };
        _ = match inverse_flattening {
            _ if self.datum.label.key == WGS84_DATUM => write!(proj, " +datum=WGS84"),
            0.0 => write!(proj, " +a={radius} +b={radius}"),
            _ => write!(proj, " +a={radius} +rf={inverse_flattening}"),
        };
        if meridian != 0.0 {
            _ = write!(proj, " +pm={meridian}");
        }
        Ok(proj)
    }

    fn projection_words(&self, projection: &Projection) -> Result<String> {
        let name = &self.label.name;
        let method = match &projection.method {
            Ok(method) => method,
            Err(method) if method == "geocentric" => {
                bail!("unsupported_crs", "{crs} is geocentric, so it has no map coordinates.", crs = name)
            }
            Err(method) => bail!(
                "unsupported_crs",
                "{crs} uses the projection {method}, which is not supported. Convert the data to another coordinate system first.",
                crs = name,
                method = method
            ),
        };
        let is_swiss = method.code == 9815 && [Slot::Azimuth, Slot::Skew].map(|slot| projection.get(slot)) == [90.0; 2];
        let mut proj = format!("+proj={}", if is_swiss { "somerc" } else { method.proj });
        for parameter in method.parameters {
            let key = if is_swiss && parameter.slot == Slot::Longitude { "lon_0" } else { parameter.proj };
            _ = write!(proj, " +{key}={}", projection.get(parameter.slot));
        }
        _ = match method.code {
            9801 => write!(proj, " +lat_1={}", projection.get(Slot::Latitude)),
            9829 => write!(proj, " +lat_0={}", 90_f64.copysign(projection.get(Slot::Parallel))),
            9812 => write!(proj, " +no_uoff"),
            9833 => write!(proj, " +hyperbolic"),
            1027 => write!(proj, " +R_A"),
            _ if method.proj == "mill" => write!(proj, " +R_A"),
            _ => Ok(()),
        };
        // Whatever their order, east and north come in that order. Other axes come as the authority has them.
        let axes = self.axes();
        let directions: String = axes.iter().filter_map(|axis| axis.direction.chars().next()).collect();
        if !matches!(&*directions, "en" | "ne" | "nn" | "ss") {
            _ = write!(proj, " +axis={directions}u");
        }
        if projection.unit.size != 1.0 {
            _ = write!(proj, " +to_meter={}", projection.unit.size);
        }
        Ok(proj)
    }

    /// What [`Crs::proj`](alidade_project::Crs::proj) holds.
    pub fn proj(&self) -> Result<String> {
        let mut proj = self.unshifted_proj()?;
        let datum = &self.datum;
        if let Some(shift) = datum.own_shift {
            _ = write!(proj, " +towgs84={}", joined(&shift));
        } else if let Some(main) = datum.regions.last().filter(|_| datum.label.key != WGS84_DATUM) {
            _ = write!(proj, " +towgs84={}", joined(&main.shift));
            if datum.regions.len() > 1 {
                _ = write!(proj, " +regions={}", datum.regions.iter().map(Region::text).collect::<Vec<_>>().join(";"));
            }
            if let Some([best, worst]) = Region::accuracy(&datum.regions, self.area) {
                _ = write!(proj, " +accuracy={best},{worst}");
            }
        }
        if self.area != WORLD {
            _ = write!(proj, " +area={}", joined(&self.area));
        }
        if datum.has_grid {
            proj += " +lacks=grid";
        }
        Ok(proj)
    }
}

pub fn joined(numbers: &[f64]) -> String {
    numbers.iter().map(f64::to_string).collect::<Vec<_>>().join(",")
}

/// Numbers between commas. `None` unless all are finite numbers.
pub fn numbers(text: &str) -> Option<Vec<f64>> {
    text.split(',').map(|number| number.parse().ok().filter(|number: &f64| number.is_finite())).collect()
}

/// The seven parameters of a shift that gives three or seven.
pub fn seven(given: &[f64]) -> Option<[f64; 7]> {
    matches!(given.len(), 3 | 7).then(|| std::array::from_fn(|at| given.get(at).copied().unwrap_or(0.0)))
}
