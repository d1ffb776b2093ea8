//! A value that the new type cannot hold exactly is an error, which counts them and quotes the first few. With
//! `null_if_unfit` they become null, and the receipt says the same. Blank text becomes null.
//!
//! - **Numbers.** A fraction does not fit an integer, nor does a number beyond the type's range. Text with separators
//!   needs a `format`. The receipt warns of leading zeros that were dropped.
//! - **Dates and times.** ISO 8601, `2024/01/31` and `20240131` need no `format`. `31/01/2024` and `01/31/2024` do, and
//!   may be followed by a time, with or without AM or PM. A year has four digits. The receipt warns of times of day that
//!   were dropped.
//! - **Booleans** are read from true, t, yes, y and 1, and from their opposites, in any letter case.

use super::fields::{Type, retyped};
use crate::algorithms::{Algorithm, Group, Input, Inputs, Run, Takes};
use crate::query::Format;
use alidade_message::{Message, Result, list, msg};
use alidade_project::Table;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub struct RetypeFields;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Params {
    layer: String,
    #[schemars(length(min = 1))]
    fields: Vec<String>,
    r#type: Type,
    /// How the text is written.
    format: Option<Format>,
    /// Make null of values that do not fit their type, instead of failing.
    null_if_unfit: Option<bool>,
}

impl Algorithm for RetypeFields {
    const NAME: &str = "retype_fields";
    const DESCRIPTION: &str = "The rows, with fields converted to a type. Values that do not fit are reported.";
    const GROUP: Group = Group::Tables;
    const INPUTS: &[Input] = &[Input::new("layer", Takes::Rows).with_fields(&["fields"])];
    type Params = Params;

    fn prepare(params: &mut Params, inputs: &Inputs) -> Result<Message> {
        let (fields, layer, kind) = (list(&params.fields), &inputs.layer("layer").name, params.r#type.kind().name());
        Ok(msg!("Convert {fields} of \"{layer}\" to {kind}", fields = fields, layer = layer, kind = kind))
    }

    fn run(params: Params, run: &mut Run) -> Result<Table> {
        let mut table = run.table("layer");
        for (done, field) in table.fields.iter_mut().filter(|field| params.fields.contains(&field.name)).enumerate() {
            field.column = retyped(run, field, &table.ids, (params.r#type, params.format), params.null_if_unfit)?;
            run.progress((done + 1) as f64 / params.fields.len() as f64);
        }
        Ok(table)
    }
}
