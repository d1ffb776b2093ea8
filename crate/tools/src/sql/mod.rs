//! SQL over several layers.

mod metadata;
mod run_sql;

use crate::Definition;

pub const TOOLS: &[Definition] = &[Definition::of::<run_sql::RunSql>()];
