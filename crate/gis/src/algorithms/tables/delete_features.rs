//! A row goes only if the condition is true, so one for which it is null stays. Together, this and `filter` with the same
//! condition hold every row once. Rows keep their ids.

use crate::algorithms::{Algorithm, Group, Input, Inputs, Run, Takes};
use crate::expr::Expr;
use crate::query::rows_left;
use alidade_message::{Message, Result, msg, private};
use alidade_project::Table;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub struct DeleteFeatures;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Params {
    layer: String,
    /// A SQL condition.
    r#where: String,
}

impl Algorithm for DeleteFeatures {
    const NAME: &str = "delete_features";
    const DESCRIPTION: &str = "The rows, less those for which a condition is true.";
    const GROUP: Group = Group::Tables;
    const INPUTS: &[Input] = &[Input::new("layer", Takes::Rows)];
    type Params = Params;

    fn prepare(params: &mut Params, inputs: &Inputs) -> Result<Message> {
        let layer = inputs.layer("layer");
        Expr::condition(&params.r#where, layer).map_err(|fault| *fault.error)?;
        Ok(msg!(
            "Take \"{layer}\" without the features where {condition}",
            layer = &layer.name,
            condition = private(&params.r#where)
        ))
    }

    fn run(params: Params, run: &mut Run) -> Result<Table> {
        let table = run.table("layer");
        Ok(table.take(&rows_left(&run.layer("layer"), &table, &params.r#where, run.receipt())?))
    }
}
