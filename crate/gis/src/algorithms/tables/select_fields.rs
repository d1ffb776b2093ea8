//! The result has the listed fields, in that order. With `keep_others`, the rest follow, which makes it a way to reorder,
//! or to rename and retype several fields at once. A field may be listed twice under two names.
//!
//! Types change as in `retype_fields`: a value that does not fit is an error unless `null_if_unfit` is set.

use super::fields::{Type, check_distinct, rename, retyped};
use crate::algorithms::joining::tidy_name;
use crate::algorithms::{Algorithm, Group, Input, Inputs, Run, Takes};
use crate::query::Format;
use alidade_message::{Message, Result, bail, list, msg};
use alidade_project::Table;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub struct SelectFields;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Params {
    layer: String,
    /// In the order wanted. `name` renames one, and `type` converts it.
    fields: Vec<Choice>,
    /// Keep the fields that are not listed, after these.
    keep_others: Option<bool>,
    /// False makes a plain table.
    geometry: Option<bool>,
    /// Make null of values that do not fit their type, instead of failing.
    null_if_unfit: Option<bool>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Choice {
    field: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    r#type: Option<Type>,
    #[serde(skip_serializing_if = "Option::is_none")]
    format: Option<Format>,
}

impl Choice {
    fn name(&self) -> &String {
        self.name.as_ref().unwrap_or(&self.field)
    }
}

impl Params {
    fn also_keeps(&self, name: &str) -> bool {
        self.keep_others == Some(true) && self.fields.iter().all(|choice| choice.field != name)
    }
}

impl Algorithm for SelectFields {
    const NAME: &str = "select_fields";
    const DESCRIPTION: &str = "The rows with only these fields, in this order, each perhaps renamed and retyped.";
    const GROUP: Group = Group::Tables;
    const INPUTS: &[Input] = &[Input::new("layer", Takes::Rows)];
    type Params = Params;

    fn prepare(params: &mut Params, inputs: &Inputs) -> Result<Message> {
        let layer = inputs.layer("layer");
        for choice in &mut params.fields {
            choice.field = layer.field(&choice.field)?.name.clone();
            choice.name.iter_mut().try_for_each(tidy_name)?;
        }
        let others = layer.data.fields.iter().map(|field| &field.name).filter(|name| params.also_keeps(name));
        let names: Vec<&String> = params.fields.iter().map(Choice::name).chain(others).collect();
        (0..params.fields.len()).try_for_each(|at| check_distinct(names[at], names[at + 1..].iter().copied()))?;
        let has_geometry = layer.data.geometry.is_some() && params.geometry != Some(false);
        let (layer, fields) = (&layer.name, list(names.iter().copied()));
        Ok(match (names.is_empty(), has_geometry) {
            (true, false) => bail!("invalid_arguments", "With no field and no geometry, nothing would be left."),
            (true, true) => msg!("Take only the geometry of \"{layer}\"", layer = layer),
            (false, true) => msg!("Take \"{layer}\" with the fields {fields}", layer = layer, fields = fields),
            (false, false) => msg!("Take \"{layer}\" as a table of {fields}", layer = layer, fields = fields),
        })
    }

    fn run(params: Params, run: &mut Run) -> Result<Table> {
        let (mut table, mut fields, mut dropped) = (run.table("layer"), Vec::new(), Vec::new());
        for choice in &params.fields {
            let mut field =
                table.fields.iter().find(|field| field.name == choice.field).expect("the field was checked").clone();
            if let Some(to) = choice.r#type {
                field.column = retyped(run, &field, &table.ids, (to, choice.format), params.null_if_unfit)?;
            }
            rename(&mut field, choice.name());
            fields.push(field);
            run.progress(fields.len() as f64 / params.fields.len() as f64);
        }
        for field in std::mem::take(&mut table.fields) {
            if params.also_keeps(&field.name) {
                fields.push(field);
            } else if params.fields.iter().all(|choice| choice.field != field.name) {
                dropped.push(field.name);
            }
        }
        if !dropped.is_empty() {
            run.note(msg!("These fields were left out: {fields}.", fields = list(dropped)));
        }
        table.geometry.take_if(|_| params.geometry == Some(false));
        Ok(Table { fields, ..table })
    }
}
