//! The field keeps its type, though 32-bit integers widen to 64 if they have to. A value that does not fit is an error,
//! and nothing is changed. Rows for which the condition is false or null keep their values. `calculate` adds a field,
//! or gives one another type.

use crate::algorithms::{Algorithm, Group, Input, Inputs, Run, Takes};
use crate::query::Update;
use alidade_message::{Message, Result};
use alidade_project::{Layer, Table};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub struct UpdateValues;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Params {
    layer: String,
    field: String,
    /// SQL for the new value, such as 'unknown' or depth * 0.3048.
    expression: String,
    /// A SQL condition. Without it, every row is set.
    r#where: Option<String>,
}

impl Params {
    fn update<'a>(&'a self, layer: &'a Layer) -> Update<'a> {
        Update { layer, field: &self.field, expression: &self.expression, condition: self.r#where.as_deref() }
    }
}

impl Algorithm for UpdateValues {
    const NAME: &str = "update_values";
    const DESCRIPTION: &str = "The rows, with a field set by an expression where a condition is true.";
    const GROUP: Group = Group::Tables;
    const INPUTS: &[Input] = &[Input::new("layer", Takes::Rows).with_fields(&["field"])];
    type Params = Params;

    fn prepare(params: &mut Params, inputs: &Inputs) -> Result<Message> {
        params.update(inputs.layer("layer")).check()
    }

    fn run(params: Params, run: &mut Run) -> Result<Table> {
        let mut table = run.table("layer");
        params.update(&run.layer("layer")).apply(&mut table, run.receipt())?;
        Ok(table)
    }
}
