//! KML. A KMZ is a zip of it, and is unpacked like any other.

mod balloon;
mod geometry;
mod placemark;
mod read;
mod write;

pub use read::{is_auxiliary, read};
pub use write::write;

/// The id of the one style in the files written here.
const OWN_STYLE: &str = "plain";
