//! Tables as delimited text.

mod layout;
mod quoting;
mod read;
mod records;
mod trim;
mod write;

pub use layout::{SAMPLE_ROWS, find_header};
pub use read::{RawColumn, named, read};
pub use records::Cell;
pub use trim::trim_rows;
pub use write::{Added, header, write};
