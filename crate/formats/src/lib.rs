//! Files into tables and back, one format a module.
//!
//! [`read`] recognises files by their content and gives their layers, [`locate`] settles where on Earth those lie, and
//! [`write`] makes a file. This crate knows a coordinate system only as text that the caller resolves.

mod cells;
mod coordinate_fields;
mod csv;
mod format;
mod geojson;
mod growing_column;
mod json;
mod limits;
mod locate;
mod read;
mod tally;
mod text;
pub mod wkb;
mod wkt;
mod write;

pub use format::Format;
pub use locate::locate;
pub use read::{File, FileLayer, ReadOptions, peek_crs, read};
pub use write::{WriteOptions, Written, write};
