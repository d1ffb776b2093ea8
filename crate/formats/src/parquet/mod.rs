//! Parquet and GeoParquet. The host's `parquet` service (`web/src/on-demand/parquet.ts`) packs and unpacks the pages,
//! and knows values only by their physical type. What they mean is settled here.
//!
//! Values pass as a stream, little-endian, that follows the schema: for each row group, each column's rows in turn. A
//! node gives how many times it occurs (four bytes if it is repeated, else one), and then each occurrence: a group's
//! children, a boolean or integer in eight bytes, a float in eight, or anything else as four bytes of length and its
//! bytes.

mod geo;
mod read;
mod schema;
mod stream;
mod values;
mod write;

pub use read::read;
pub use write::write;

const SERVICE: &str = "parquet";
