//! Spreadsheets: XLSX in and out, and OpenDocument in.

mod cell;
mod grid;
mod header;
mod ods;
mod read;
mod sheet;
mod styles;
mod worksheet;
mod write;

pub use read::read;
pub use write::write;

/// 1970-01-01 in a spreadsheet's count of days from 1900.
const EPOCH_1900: i64 = 25_569;
/// The count has a 29 February 1900, so programs disagree on the days before this one.
const FIRST_SURE_DAY: i64 = 61;
/// The day after 31 December 9999.
const END_OF_DAYS: i64 = 2_958_466;
/// Excel rounds numbers to this many digits.
const MOST_DIGITS: usize = 15;
