use super::Transform;
use alidade_message::{Result, error};
use alidade_project::Crs;
use std::rc::Rc;

pub fn web_mercator() -> Crs {
    Crs { id: "EPSG:3857".into(), proj: "+proj=webmerc +datum=WGS84 +units=m +no_defs".into() }
}

/// The CRS that `text` names: `EPSG:27700`, `27700`, a URN, an OGC URL, `WGS84` or `CRS84`. It is one that
/// [`Transform`] takes; [`caveat`](super::caveat) says if that loses accuracy.
///
/// `epsg_table` is called only for one that is not built in. It gives what the `epsg_table` example prints.
pub fn resolve(text: &str, epsg_table: &mut dyn FnMut() -> Result<Rc<Vec<u8>>>) -> Result<Crs> {
    let unknown = || {
        error!(
            "unknown_crs",
            "\"{crs}\" is not a known coordinate system. Give an EPSG code, such as EPSG:4326.",
            crs = text.chars().take(80).collect::<String>()
        )
    };
    let code = epsg_code(text).ok_or_else(unknown)?;
    let utm = |south| format!("+proj=utm +zone={}{south} +datum=WGS84 +units=m +no_defs", code % 100);
    let proj = match code {
        4326 | 4979 => return Ok(Crs::wgs84()),
        3857 | 3785 | 900_913 | 102_100 | 102_113 => return Ok(web_mercator()),
        32601..=32660 => utm(""),
        32701..=32760 => utm(" +south"),
        _ => {
            let (table, start) = (epsg_table()?, format!("{code}\t"));
            let table = String::from_utf8_lossy(&table);
            let row = table.lines().find(|row| row.starts_with(&start));
            row.and_then(|row| row.split('\t').nth(2)).ok_or_else(unknown)?.to_owned()
        }
    };
    let crs = Crs { id: format!("EPSG:{code}"), proj };
    Transform::new(&crs, &Crs::wgs84())?;
    Ok(crs)
}

fn epsg_code(text: &str) -> Option<u32> {
    let text = text.trim().to_ascii_lowercase();
    let words: Vec<&str> = text.split([':', '/', '#', '=', ' ']).filter(|word| !word.is_empty()).collect();
    match words[..] {
        ["wgs84" | "wgs-84"] | ["wgs" | "crs", "84"] | ["crs84"] => Some(4326),
        [.., "ogc", "crs84" | "crs84h"] | [.., "ogc", _, "crs84" | "crs84h"] => Some(4326),
        ["web", "mercator"] | [.., "esri", "102100" | "102113"] => Some(3857),
        [code] => code.strip_prefix("epsg").unwrap_or(code).parse().ok(),
        // In a compound name the horizontal system comes first.
        ["epsg", codes] => codes.split('+').next()?.parse().ok(),
        // A URN or URL may have a version before the code.
        [.., "epsg" | "epsg.xml", code] | ["urn" | "http" | "https", .., "epsg", _, code] => code.parse().ok(),
        _ => None,
    }
}
