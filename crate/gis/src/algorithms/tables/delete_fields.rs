//! The other fields, the geometry and the rows' ids stay as they are. `select_fields` names the fields to keep instead.

use crate::algorithms::{Algorithm, Group, Input, Inputs, Run, Takes};
use alidade_message::{Message, Result, list, msg};
use alidade_project::Table;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub struct DeleteFields;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Params {
    layer: String,
    #[schemars(length(min = 1))]
    fields: Vec<String>,
}

impl Algorithm for DeleteFields {
    const NAME: &str = "delete_fields";
    const DESCRIPTION: &str = "The rows, without these fields.";
    const GROUP: Group = Group::Tables;
    const INPUTS: &[Input] = &[Input::new("layer", Takes::Rows).with_fields(&["fields"])];
    type Params = Params;

    fn prepare(params: &mut Params, inputs: &Inputs) -> Result<Message> {
        Ok(msg!(
            "Take \"{layer}\" without {fields}",
            layer = &inputs.layer("layer").name,
            fields = list(&params.fields)
        ))
    }

    fn run(params: Params, run: &mut Run) -> Result<Table> {
        let mut table = run.table("layer");
        table.fields.retain(|field| !params.fields.contains(&field.name));
        Ok(table)
    }
}
