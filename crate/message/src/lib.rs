//! Sentences for people and models.
//!
//! A [`Message`] keeps its English template apart from its arguments. The template is the key for translation, and
//! an argument that comes from the person's data is marked [`private`], so that it can be kept from the model.

pub mod engine;
mod error;
mod message;

pub use error::{Error, ErrorParts, Result};
pub use message::{Arg, Message, count, grouped, list, private};

/// Builds a [`Message`]. The compiler checks the names against the template.
///
/// ```
/// use alidade_message::{count, msg, private};
/// let note = msg!("Skipped {rows}, the first holding {value}.", rows = count(1200, "row", "rows"), value = private("n/a"));
/// assert_eq!(note.to_string(), "Skipped 1,200 rows, the first holding n/a.");
/// assert_eq!(note.render(false), "Skipped 1,200 rows, the first holding [withheld].");
/// ```
#[macro_export]
macro_rules! msg {
    ($template:literal $(, $name:ident = $value:expr)* $(,)?) => {{
        let _ = || { let _ = format_args!(concat!($template) $(, $name = "")*); };
        $crate::Message::new($template)$(.with(stringify!($name), $value))*
    }};
}

/// Builds an [`Error`] from a `snake_case` kind, which programs match on, and the arguments of [`msg!`].
#[macro_export]
macro_rules! error {
    ($kind:literal, $($message:tt)+) => { $crate::Error::new($kind, $crate::msg!($($message)+)) };
}

/// Returns early with an [`error!`].
#[macro_export]
macro_rules! bail {
    ($($error:tt)+) => { return Err($crate::error!($($error)+)) };
}
