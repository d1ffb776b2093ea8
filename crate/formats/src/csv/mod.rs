//! Tables as delimited text.

mod layout;
mod quoting;
mod read;
mod records;
mod trim;
mod write;

pub use read::read;
pub use write::write;
