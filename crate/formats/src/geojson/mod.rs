//! GeoJSON, and the JSON that is read and written with it: a feature a line, TopoJSON, and plain rows.

mod crs;
mod features;
mod geometry;
mod read;
mod topology;
mod write;

pub use geometry::Geometries;
pub use read::read;
pub use write::write;
