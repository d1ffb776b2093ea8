//! Files into tables and back, one format a module.
//!
//! [`read`] recognises files by their content and gives their layers, [`locate`] settles where on Earth those lie, and
//! [`write`] makes a file. This crate knows a coordinate system only as text that the caller resolves.

mod cells;
mod coordinate_fields;
mod csv;
mod encoding;
mod flatgeobuf;
mod format;
mod geojson;
mod geopackage;
mod gpx;
mod growing_column;
mod host;
mod json;
mod kml;
mod limits;
mod locate;
mod markup;
mod parquet;
mod read;
mod sets;
mod shapefile;
mod tally;
mod text;
mod unpack;
pub mod wkb;
mod wkt;
mod write;
mod xlsx;
pub mod zip;

pub use format::Format;
pub use host::{CrsTexts, Host, NoHost};
pub use locate::locate;
pub use read::{File, FileLayer, ReadOptions, read};
pub use wkt::{from_wkt, to_wkt};
pub use write::{NamedTable, WriteOptions, Written, write};
