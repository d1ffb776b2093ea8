//! Shapefiles: shapes in a .shp, indexed by a .shx, with attributes in a dBASE file.

mod read;
mod read_dbf;
mod read_shp;
mod rings;
mod write;
mod write_dbf;
mod write_shp;

pub use read::{Piece, read};
pub use write::write;

/// What a .shp and a .shx start with.
const SIGNATURE: [u8; 4] = 9994_u32.to_be_bytes();
const HEADER_BYTES: usize = 100;

// The kinds of shape. Ten more has Z and perhaps M; twenty more has M.
const POINT: u32 = 1;
const LINE: u32 = 3;
const POLYGON: u32 = 5;
const MULTIPOINT: u32 = 8;
