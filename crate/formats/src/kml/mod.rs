//! KML. A KMZ is a zip of it, and is unpacked like any other.

mod balloon;
mod geometry;
mod placemark;
mod read;
mod write;

pub use read::read;
pub use write::write;
