//! The field keeps its place and values. The new name may not be another field's, in any letter case. `select_fields`
//! renames several at once.

use super::fields::{check_distinct, rename};
use crate::algorithms::joining::tidy_name;
use crate::algorithms::{Algorithm, Group, Input, Inputs, Run, Takes};
use alidade_message::{Message, Result, msg};
use alidade_project::Table;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub struct RenameField;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Params {
    layer: String,
    field: String,
    /// The new name.
    name: String,
}

impl Algorithm for RenameField {
    const NAME: &str = "rename_field";
    const DESCRIPTION: &str = "The rows, with one field under a new name.";
    const GROUP: Group = Group::Tables;
    const INPUTS: &[Input] = &[Input::new("layer", Takes::Rows).with_fields(&["field"])];
    type Params = Params;

    fn prepare(Params { field, name, .. }: &mut Params, inputs: &Inputs) -> Result<Message> {
        let layer = inputs.layer("layer");
        tidy_name(name)?;
        check_distinct(name, layer.data.fields.iter().map(|other| &other.name).filter(|other| *other != field))?;
        Ok(msg!("Rename {field} of \"{layer}\" as {name}", field = &*field, layer = &layer.name, name = &*name))
    }

    fn run(params: Params, run: &mut Run) -> Result<Table> {
        let mut table = run.table("layer");
        table
            .fields
            .iter_mut()
            .filter(|field| field.name == params.field)
            .for_each(|field| rename(field, &params.name));
        Ok(table)
    }
}
