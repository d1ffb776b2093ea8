//! JSON as a stream of tokens.
//!
//! serde_json would round integers beyond 64 bits, refuse the `NaN` that Python writes, and could not go back to
//! coordinates that came before their geometry's type.

mod scanner;
mod write;

pub use scanner::{Scan, Scanner, Token};
pub use write::{write_json, write_text, write_value};
