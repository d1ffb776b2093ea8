use crate::json::object;
use alidade_message::{Error, Result, error};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

/// What the model said, the same for every dialect. Conversations store it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Turn {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub text: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub reasoning: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub calls: Vec<Call>,
    pub finish: Finish,
    pub usage: Usage,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub opaque: Option<Opaque>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Finish {
    #[default]
    Stop,
    /// The turn has calls, whatever reason the host gave.
    Calls,
    /// The output cap or the context window cut the turn short. It may still have calls.
    Length,
}

/// Tokens, estimated from bytes where the host reports none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Usage {
    /// The whole prompt, cached or not.
    pub input: u32,
    /// The part of `input` that was read from a cache.
    pub cached: u32,
    /// Reasoning included.
    pub output: u32,
}

/// The parts of a turn that only its host can read, such as signed reasoning, and what they are valid for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Opaque {
    /// A digest of the dialect, address and model.
    pub(crate) origin: String,
    /// A digest of the system prompt, the tools and the earlier messages.
    pub(crate) prefix: String,
    pub(crate) parts: Vec<Value>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Call {
    /// Never empty, and unique within the conversation.
    pub id: String,
    pub name: String,
    /// As the model wrote them. Read them with [`Call::args`].
    pub arguments: String,
    /// Why the call must not run, whatever its arguments look like.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fault: Option<Error>,
    /// The host's signature on this call.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub signature: Option<Value>,
}

impl Call {
    /// The arguments as an object. Nothing is repaired; the error is written for the model.
    pub fn args(&self) -> Result<Value> {
        if let Some(fault) = &self.fault {
            return Err(fault.clone());
        }
        if self.arguments.trim().is_empty() {
            return Ok(object! {});
        }
        match serde_json::from_str(&self.arguments) {
            Ok(args @ Value::Object(_)) => Ok(args),
            Ok(Value::Null) => Ok(object! {}),
            Ok(_) => Err(error!("bad_arguments", "The arguments must be one JSON object, so the call did not run.")),
            Err(cause) if cause.is_eof() => Err(cut_short()),
            Err(cause) => Err(error!(
                "bad_arguments",
                "The arguments are not valid JSON ({cause}), so the call did not run. Send it again.",
                cause = cause.to_string()
            )),
        }
    }
}

pub(crate) fn cut_short() -> Error {
    error!("arguments_cut", "The arguments were cut short, so the call did not run. Send it again, shorter if you can.")
}
