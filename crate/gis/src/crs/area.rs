use super::definition::{Bounds, numbers};
use super::shift::degrees_outside;
use super::{parameter, shapes_in};
use alidade_message::Result;
use alidade_project::{Crs, Table};

/// A zone or a national grid is often used a little beyond its area.
const SLACK: f64 = 3.0;

/// The ids of the rows that lie well outside the area that `crs` is meant for.
pub fn rows_outside(table: &Table, crs: &Crs) -> Result<Vec<u32>> {
    let shapes = shapes_in(table, &Crs::wgs84())?;
    let Some(area) = area(crs) else { return Ok(Vec::new()) };
    let rows = shapes.iter().zip(&table.ids).filter_map(|(shape, id)| Some((shape?, id)));
    let outside = rows.filter(|(shape, _)| shape.vertices().iter().any(|at| degrees_outside(area, *at) > SLACK));
    Ok(outside.map(|(_, id)| *id).collect())
}

fn area(crs: &Crs) -> Option<Bounds> {
    match parameter(&crs.proj, "zone").and_then(|zone| zone.parse::<f64>().ok()) {
        Some(zone) => Some([zone * 6.0 - 186.0, -80.0, zone * 6.0 - 180.0, 84.0]),
        None => numbers(parameter(&crs.proj, "area")?)?.try_into().ok(),
    }
}
