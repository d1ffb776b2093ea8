//! Datum shifts. No shift grid is shipped, so a definition that names one falls back on parameters, and says so.

use super::parameter;
use alidade_message::{Message, msg};
use alidade_project::Crs;

/// Datums that their countries define by a grid, though the table gives parameters, and what those are good to in
/// metres, by the EPSG.
const BEST_BY_GRID: [(&str, u32); 2] = [("OSGB36", 2), ("potsdam", 3)];

pub fn grid(proj: &str) -> Option<&str> {
    parameter(proj, "nadgrids").filter(|grid| *grid != "@null")
}

/// What accuracy is lost between this CRS and WGS84. Whoever imports, reprojects or combines layers passes it on.
pub fn caveat(crs: &Crs) -> Option<Message> {
    let name = if crs.id.starts_with("EPSG:") { &crs.id } else { crs.id.split('"').nth(1).unwrap_or(&crs.id) };
    let (datum, shift) = (parameter(&crs.proj, "datum"), parameter(&crs.proj, "towgs84"));
    if datum == Some("NAD27") {
        return Some(msg!(
            "{crs} needs the NAD27 shift grids, which are not available. A mean shift was used: positions may be off by 10 m in the contiguous United States, and by tens of metres elsewhere.",
            crs = name
        ));
    }
    if let Some(grid) = grid(&crs.proj) {
        return Some(msg!(
            "{crs} needs the shift grid {grid}, which is not available. Its mean shift was used: positions may be off by several metres.",
            crs = name,
            grid = grid
        ));
    }
    if let Some(&(_, metres)) = BEST_BY_GRID.iter().find(|(known, _)| Some(*known) == datum) {
        return Some(msg!(
            "{crs} is shifted to WGS84 without its national grid, which is good to about {metres} m.",
            crs = name,
            metres = metres
        ));
    }
    // Datums on these ellipsoids are centred on the Earth, as WGS84 is.
    let modern = matches!(parameter(&crs.proj, "ellps"), Some("GRS80" | "WGS84"));
    (datum.or(shift).or(parameter(&crs.proj, "nadgrids")).is_none() && !modern).then(|| {
        msg!("No datum shift is known from {crs} to WGS84, so positions may be off by hundreds of metres.", crs = name)
    })
}
