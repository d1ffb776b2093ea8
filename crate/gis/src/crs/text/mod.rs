//! The dialects in which files state a coordinate system.

mod proj_string;
mod projjson;
mod tree;
mod wkt;
mod write_wkt;

pub use projjson::{bare_code, write as projjson};
pub use write_wkt::{esri_wkt, ogc_wkt};

use super::definition::Definition;
use alidade_message::{Error, Result, error};

/// Far above any real definition.
const LONGEST: usize = 200_000;

/// A horizontal system, and the name of the vertical one that came with it.
pub struct Stated {
    pub definition: Definition,
    pub heights: Option<String>,
}

pub fn is_wkt(text: &str) -> bool {
    let keyword = text.split_once(['[', '(']).map_or("", |(keyword, _)| keyword.trim_end());
    let is_word = !keyword.is_empty() && keyword.bytes().all(|letter| letter.is_ascii_alphabetic() || letter == b'_');
    is_word && text.contains('"')
}

pub fn is_definition(text: &str) -> bool {
    is_wkt(text) || text.starts_with('{') || text.contains("proj=")
}

pub fn read(text: &str) -> Result<Stated> {
    let mut stated = match text {
        _ if text.len() > LONGEST => Err(unreadable("it is too long")),
        _ if text.starts_with('{') => projjson::read(text),
        _ if is_wkt(text) => wkt::read(text),
        _ => proj_string::read(text),
    }?;
    let Definition { datum, angle, projection, .. } = &mut stated.definition;
    if !(6.3e6..6.4e6).contains(&datum.radius) || !(6.3e6..6.4e6).contains(&datum.polar_radius()) {
        return Err(error!("unsupported_crs", "The coordinate system is not one of the Earth."));
    }
    let units = [angle.size, projection.as_ref().map_or(1.0, |projection| projection.unit.size)];
    if !units.iter().all(|size| (1e-6..1e6).contains(size)) {
        return Err(unreadable("a unit has no size"));
    }
    if let Some(projection) = projection {
        projection.settle();
    }
    Ok(stated)
}

fn unreadable(cause: &str) -> Error {
    error!("unknown_crs", "The coordinate system's definition cannot be read: {cause}.", cause = cause)
}

fn not_on_the_map(name: &str) -> Error {
    error!(
        "unknown_crs",
        "The coordinate system \"{crs}\" is not a geographic or projected one, so it has no place on the map.",
        crs = name
    )
}

/// To 15 digits, which hides what converting a unit adds.
fn rounded(number: f64) -> f64 {
    format!("{number:.14e}").parse().unwrap_or(number) + 0.0
}

/// The seven parameters of a shift to WGS84 from its method's name, and its parameters' names and values in metres,
/// degrees or a plain ratio.
fn helmert(method: &str, parameters: impl Iterator<Item = (String, f64)>) -> Option<[f64; 7]> {
    let method = super::methods::plain(method);
    let turn = match &method {
        _ if method.starts_with("coordinateframe") => -3600.0,
        _ if method.starts_with("positionvector") || method.starts_with("geocentrictranslation") => 3600.0,
        _ => return None,
    };
    let mut shift = [0.0; 7];
    for (name, value) in parameters {
        let name = super::methods::plain(&name);
        let axis = ["xaxis", "yaxis", "zaxis"].iter().position(|axis| name.starts_with(axis));
        match axis {
            Some(axis) if name.ends_with("translation") => shift[axis] = value,
            Some(axis) => shift[3 + axis] = rounded(value * turn),
            // WKT gives the whole scale, and PROJJSON its difference from 1.
            None => shift[6] = ((if value > 0.5 { value - 1.0 } else { value }) * 1e12).round() / 1e6,
        }
    }
    Some(shift)
}
