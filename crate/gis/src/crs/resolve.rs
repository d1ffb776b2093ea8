//! From what a person or a file calls a coordinate system to a [`Crs`], and back.

use super::catalogue::Catalogue;
use super::definition::Definition;
use super::identify::{identify, twin};
use super::methods::plain;
use super::{Transform, text};
use alidade_message::{Error, Result, error, require_engine};
use alidade_project::Crs;
use std::rc::Rc;

/// Gives the bytes of `data/epsg.tsv`.
pub type EpsgTable<'a> = &'a mut dyn FnMut() -> Result<Rc<Vec<u8>>>;

pub fn web_mercator() -> Crs {
    Crs { id: "EPSG:3857".into(), proj: "+proj=webmerc +datum=WGS84 +units=m +no_defs".into() }
}

/// The CRS that `text` names or defines: a code such as `EPSG:27700` or `ESRI:102003`, a URN, an OGC URL, a system's
/// exact name, WKT of any dialect, PROJJSON or a PROJ string. It is one that [`Transform`] takes;
/// [`caveat`](super::caveat) says if that loses accuracy.
///
/// `epsg_table` is not called for the code of one that is built in.
pub fn resolve(text: &str, epsg_table: EpsgTable) -> Result<Crs> {
    let text = text.trim_matches(|letter: char| letter <= ' ' || letter == '\u{feff}');
    let crs = match epsg_code(text).and_then(built_in) {
        Some(crs) => crs,
        None => from_table(text, epsg_table)?,
    };
    Transform::new(&crs, &Crs::wgs84())?;
    Ok(crs)
}

fn built_in(code: u32) -> Option<Crs> {
    let south = match code {
        4326 | 4979 => return Some(Crs::wgs84()),
        3857 | 3785 | 900_913 | 102_100 | 102_113 => return Some(web_mercator()),
        32601..=32660 => "",
        32701..=32760 => " +south",
        _ => return None,
    };
    let proj = format!("+proj=utm +zone={}{south} +datum=WGS84 +units=m +no_defs", code % 100);
    Some(Crs { id: format!("EPSG:{code}"), proj })
}

fn from_table(text: &str, epsg_table: EpsgTable) -> Result<Crs> {
    require_engine!();
    if let Some(code) = text::bare_code(text) {
        return resolve(&code, epsg_table);
    }
    let table = epsg_table()?;
    let (definition, heights) = define(text, &Catalogue::new(&table))?;
    let mut crs = match definition.label.key.parse() {
        Ok(code) => built_in(code).unwrap_or(Crs { id: format!("EPSG:{code}"), proj: definition.proj()? }),
        Err(_) => Crs { proj: definition.proj()?, id: text::ogc_wkt(&definition) },
    };
    if let Some(heights) = heights.filter(|heights| !heights.trim().is_empty()) {
        crs.proj += &format!(" +heights={}", heights.replace(char::is_whitespace, "_"));
    }
    Ok(crs)
}

/// The horizontal system, and the name of the vertical one.
fn define(text: &str, catalogue: &Catalogue) -> Result<(Definition, Option<String>)> {
    if text::is_definition(text) {
        let stated = text::read(text)?;
        return Ok((identify(stated.definition, catalogue), stated.heights));
    }
    let key = key_of(text, catalogue).ok_or_else(|| unknown(text))?;
    let (horizontal, heights) = catalogue.parts(&key).unwrap_or((&key, ""));
    let definition = catalogue.entry(horizontal).and_then(|entry| catalogue.definition(entry));
    let definition = definition.ok_or_else(|| unknown(text))?;
    // As in EPSG:27700+5701.
    let heights = text.split_once('+').filter(|_| epsg_code(text).is_some()).map_or(heights, |(_, code)| code);
    let heights = if heights.parse::<u32>().is_ok() { format!("EPSG:{heights}") } else { heights.into() };
    Ok((if key.contains(':') { twin(definition, catalogue) } else { definition }, Some(heights)))
}

fn key_of(text: &str, catalogue: &Catalogue) -> Option<String> {
    let lower = text.to_ascii_lowercase();
    let code =
        epsg_code(text).or_else(|| lower.contains("esri").then(|| lower.rsplit([':', '/']).next()?.parse().ok())?);
    if let Some(code) = code {
        // Esri's own codes are often given as the EPSG's, and the reverse. The two do not overlap.
        let known = |key: &String| catalogue.entry(key).is_some() || catalogue.parts(key).is_some();
        return [code.to_string(), format!("ESRI:{code}")].into_iter().find(known);
    }
    let name = Some(plain(text)).filter(|name| !name.is_empty())?;
    let named = catalogue.entries().filter(|entry| plain(entry.name) == name || plain(entry.esri) == name);
    let flat = named.filter(|entry| !entry.is_geocentric());
    flat.min_by_key(|entry| (!entry.successor.is_empty(), !entry.is_epsg())).map(|entry| entry.key.into())
}

fn unknown(text: &str) -> Error {
    error!(
        "unknown_crs",
        "\"{crs}\" is not a known coordinate system. Give an EPSG code, such as EPSG:4326; search_crs finds one by name or place.",
        crs = alidade_message::private(text.chars().take(80).collect::<String>())
    )
}

/// A CRS in the words of each kind of file.
pub struct Texts {
    pub epsg: Option<u32>,
    /// The OGC's WKT 1.
    pub wkt: String,
    pub esri_wkt: String,
    pub projjson: serde_json::Value,
}

/// What a writer needs to record `crs`, which [`resolve`] gave.
pub fn texts(crs: &Crs, epsg_table: EpsgTable) -> Result<Texts> {
    require_engine!();
    let table = epsg_table()?;
    let (definition, _) = define(&crs.id, &Catalogue::new(&table))?;
    Ok(Texts {
        epsg: definition.label.key.parse().ok(),
        wkt: text::ogc_wkt(&definition),
        esri_wkt: text::esri_wkt(&definition),
        projjson: text::projjson(&definition),
    })
}

fn epsg_code(text: &str) -> Option<u32> {
    if text.contains('"') {
        return None;
    }
    let text = text.to_ascii_lowercase();
    let words: Vec<&str> = text.split([':', '/', '#', '=', ' ']).filter(|word| !word.is_empty()).collect();
    match words[..] {
        ["wgs84" | "wgs-84"] | ["wgs" | "crs", "84"] | ["crs84"] => Some(4326),
        [.., "ogc", "crs84" | "crs84h"] | [.., "ogc", _, "crs84" | "crs84h"] => Some(4326),
        ["web", "mercator"] | [.., "esri", "102100" | "102113"] => Some(3857),
        [code] => code.strip_prefix("epsg").unwrap_or(code).parse().ok(),
        // In a compound name the horizontal system comes first.
        ["epsg", codes] | ["+init", "epsg", codes, ..] => codes.split('+').next()?.parse().ok(),
        // A URN or URL may have a version before the code.
        [.., "epsg" | "epsg.xml", code] | ["urn" | "http" | "https", .., "epsg", _, code] => code.parse().ok(),
        _ => None,
    }
}
