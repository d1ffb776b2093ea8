//! The line between the two WebAssembly modules. `docs/building.md` says what goes on which side.

use crate::{Error, error};
use std::cell::Cell;

/// False only in the core module.
pub const IS_HERE: bool = cfg!(any(feature = "engine", not(target_arch = "wasm32")));

thread_local! {
    // Kept apart from the error, which a caller may reword or pass over.
    static MISSED: Cell<bool> = const { Cell::new(false) };
}

/// Whether this module holds what is called `name`, given the names that the core holds.
pub const fn holds(name: &str, in_core: &[&str]) -> bool {
    match in_core {
        [] => IS_HERE,
        [first, rest @ ..] => first.as_bytes().eq_ignore_ascii_case(name.as_bytes()) || holds(name, rest),
    }
}

/// Keeps the rest of a function out of the core module. There it returns an error, and the work is done again in the
/// engine.
// Not a function: the optimiser cannot tell that a `?` on its result always returns.
#[macro_export]
macro_rules! require_engine {
    () => {
        if !$crate::engine::IS_HERE {
            return Err($crate::engine::missed());
        }
    };
}

/// The error of [`require_engine!`], for code that `cfg` leaves out.
pub fn missed() -> Error {
    MISSED.set(true);
    absent()
}

pub fn absent() -> Error {
    error!("needs_engine", "This needs Alidade's engine module, which is not loaded.")
}

/// Whether anything has required the engine in vain since the last call.
pub fn take_missed() -> bool {
    MISSED.take()
}
