//! Coordinate reference systems: finding one by its code, and moving coordinates between two.
//!
//! Coordinates are always easting then northing, or longitude then latitude, whatever order the EPSG gives.

mod datum;
mod extent;
mod resolve;
#[cfg_attr(all(target_arch = "wasm32", not(feature = "engine")), path = "no_system.rs")]
mod system;
mod transform;

pub use datum::caveat;
pub use extent::extent;
pub use resolve::{resolve, web_mercator};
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
