//! Coordinate reference systems.

use alidade_message::{Result, bail};
use alidade_project::{Crs, Extent, Table};

/// The CRS that `text` names. `epsg_table` is called only for one that is not built in.
pub fn resolve(text: &str, _epsg_table: &mut dyn FnMut() -> Result<std::rc::Rc<Vec<u8>>>) -> Result<Crs> {
    if text != "EPSG:4326" {
        bail!("unknown_crs", "\"{crs}\" is not a known coordinate system.", crs = text);
    }
    Ok(Crs::wgs84())
}

/// Where a table's geometry lies in WGS84.
pub fn extent(table: &Table) -> Result<Option<Extent>> {
    let vertices = table.shapes().map_or(&[][..], |shapes| shapes.vertices());
    let boxes = vertices.iter().map(|at| [at.x, at.y, at.x, at.y]);
    let bbox = boxes.reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])]);
    Ok(bbox.map(|bbox| Extent { bbox, view: bbox }))
}
