//! Files as people have them, read and written through the crate's one interface.

mod csv;
mod gdal;
mod geojson;
mod gpx;
mod kml;
mod recognition;
mod round_trip;
mod support;
mod wkb;
mod xlsx;
