//! Files as people have them, read and written through the crate's one interface.

mod archives;
mod csv;
mod encodings;
mod flatgeobuf;
mod gdal;
mod geojson;
mod geopackage;
mod gpx;
mod kml;
mod recognition;
mod round_trip;
mod shapefile;
mod support;
mod wkb;
mod xlsx;
