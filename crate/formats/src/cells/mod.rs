//! Values as people type them, and the types of the columns that hold them.

mod date;
mod degrees;
mod infer;
mod number;
pub mod stored;

pub use date::{MICROS_PER_DAY, moment};
pub use degrees::degrees;
pub use infer::{Typing, exact_times, is_missing, looks_typed, nested, note_day_counts, text_of, type_columns};
pub use number::{Number, any_number, number_at, plain_number};
