//! Tool schemas: made from the argument types, flat enough for every host, and checked here because hosts do not.

mod catalogue;
mod check;
mod flat;

pub use catalogue::{catalogue, catalogued};
pub use check::{check, signature};
pub use flat::flat;

use alidade_message::{Result, error};
use serde::de::DeserializeOwned;
use serde_json::Value;

pub fn parse<T: DeserializeOwned>(args: &Value) -> Result<T> {
    alidade_project::decode(args).map_err(invalid)
}

fn invalid(cause: serde_json::Error) -> alidade_message::Error {
    error!("invalid_arguments", "The arguments are not valid: {cause}.", cause = cause.to_string())
}

/// Leaves out the optional arguments that were not given.
pub fn without_nulls(mut args: Value) -> Value {
    if let Some(members) = args.as_object_mut() {
        members.retain(|_, value| !value.is_null());
    }
    args
}
