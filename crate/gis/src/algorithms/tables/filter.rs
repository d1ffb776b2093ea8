//! Rows keep their ids. A row for which the condition is null is left out, so `kind <> 'a'` leaves out those with no
//! kind: add `OR kind IS NULL` to keep them.

use crate::algorithms::{Algorithm, Group, Input, Inputs, Run, Takes};
use crate::expr::Expr;
use alidade_message::{Message, Result, count, msg, private};
use alidade_project::Table;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub struct Filter;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Params {
    layer: String,
    /// A SQL condition, such as state = 'AK' AND "area ha" > 2.
    r#where: String,
}

impl Algorithm for Filter {
    const NAME: &str = "filter";
    const DESCRIPTION: &str = "The rows for which a condition is true, unchanged.";
    const GROUP: Group = Group::Tables;
    const INPUTS: &[Input] = &[Input::new("layer", Takes::Rows)];
    type Params = Params;

    fn prepare(params: &mut Params, inputs: &Inputs) -> Result<Message> {
        let layer = inputs.layer("layer");
        // The caller suggests the whole corrected call, so the fault need not.
        Expr::condition(&params.r#where, layer).map_err(|fault| *fault.error)?;
        Ok(msg!("Filter \"{layer}\" where {condition}", layer = &layer.name, condition = private(&params.r#where)))
    }

    fn run(params: Params, run: &mut Run) -> Result<Table> {
        let table = run.table("layer");
        let rows = Expr::condition(&params.r#where, &run.layer("layer"))?.matching(&table)?;
        let (kept, left) = (count(rows.len(), "row", "rows"), count(table.len() - rows.len(), "row", "rows"));
        run.note(msg!("Kept {kept}, and left out {left} where it was false or null.", kept = kept, left = left));
        Ok(table.take(&rows))
    }
}
