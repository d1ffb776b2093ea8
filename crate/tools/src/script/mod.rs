//! The escape hatch, and the only place that runs code. The sandbox is the host's, in `web/src/script`; what a script
//! can do to a project is here.

mod calls;
mod ending;
mod field_types;
mod names;
mod reading;
mod run_script;
mod writing;

use crate::Definition;

pub const TOOLS: &[Definition] = &[Definition::of::<run_script::RunScript>()];

/// Answers a script's call, given as a name, JSON arguments and a text. No answer ends the script.
pub type ScriptHost<'a> = &'a mut dyn FnMut(&str, &str, &str) -> Option<String>;

/// A job's synchronous route to the sandbox that it last asked the `quickjs` service for.
pub trait Interpreter {
    /// Runs `code`, or only compiles it, and says how it ended, as JSON.
    fn run(&self, code: &str, compile_only: bool, host: ScriptHost) -> String;
}
