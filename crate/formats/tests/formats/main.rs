//! Files as people have them, read and written through the crate's one interface.

mod csv;
mod gdal;
mod geojson;
mod recognition;
mod round_trip;
mod support;
mod wkb;
