//! Coordinate reference systems: finding one by its code or definition, and moving coordinates between two.
//!
//! Coordinates are always easting then northing, or longitude then latitude, whatever order the EPSG gives.

mod area;
mod catalogue;
mod datum;
mod definition;
mod extent;
mod identify;
#[cfg(any(feature = "engine", not(target_arch = "wasm32")))]
mod local_grids;
mod methods;
mod resolve;
mod search;
// The core module reads none of it.
#[cfg_attr(all(target_arch = "wasm32", not(feature = "engine")), allow(dead_code))]
mod shift;
#[cfg_attr(all(target_arch = "wasm32", not(feature = "engine")), path = "no_system.rs")]
mod system;
mod text;
mod transform;

pub use area::rows_outside;
pub use datum::caveat;
pub use extent::extent;
pub use resolve::{EpsgTable, Texts, resolve, texts, web_mercator};
pub use search::{Found, search};
pub use transform::{Transform, shapes_in};

/// A longitude within ±180. One that is past the limit only by rounding stays on its own side.
#[inline]
pub fn wrap_longitude(longitude: f64) -> f64 {
    if longitude.abs() <= 180.0 + 1e-6 {
        longitude.clamp(-180.0, 180.0)
    } else {
        longitude - 360.0 * (longitude / 360.0).round()
    }
}

/// The value of `+key=value` in a PROJ string.
fn parameter<'a>(proj: &'a str, key: &str) -> Option<&'a str> {
    proj.split_whitespace().find_map(|word| word.strip_prefix('+')?.strip_prefix(key)?.strip_prefix('='))
}

/// The metres in one unit of a projected system.
pub fn metres_per_unit(crs: &alidade_project::Crs) -> f64 {
    let named = match parameter(&crs.proj, "units") {
        Some("km") => 1000.0,
        Some("ft") => 0.3048,
        Some("us-ft") => 1200.0 / 3937.0,
        Some("yd") => 0.9144,
        Some("ind-yd") => 0.914_398_530_744_440_8,
        Some("ch") => 20.1168,
        Some("link") => 0.201_168,
        _ => 1.0,
    };
    parameter(&crs.proj, "to_meter").and_then(|metres| metres.parse().ok()).unwrap_or(named)
}
