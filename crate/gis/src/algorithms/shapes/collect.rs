//! Puts the features of each group into one multi-point, multi-line or multi-polygon, or a collection if they are of
//! several kinds. To merge them, use `dissolve` or `merge_lines`.
//!
//! - Groups come in the order of their keys, and parts in the order of their rows. Each part is copied exactly, with its Z
//!   and M.
//! - A valid multi-polygon cannot hold parts that overlap or share a border. Those are merged, and the receipt says so.
//! - Rows without geometry are counted and aggregated.

use super::gathering::{groups_of, of_groups};
use super::rows::mended_with;
use super::rows::{mended, note_totals, simple_parts};
use crate::algorithms::surface::Reader;
use crate::algorithms::{Algorithm, Group, Input, Inputs, Run, Takes};
use crate::geometry::path::push_parts;
use crate::query::Aggregates;
use alidade_message::{Message, Result, list, msg};
use alidade_project::{Shape, Shapes, Table};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub struct Collect;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Params {
    layer: String,
    /// Fields whose values make a group. Without them, all rows are one group.
    by: Option<Vec<String>>,
    /// SQL for each result, such as "sum(pop) AS pop".
    aggregates: Option<Vec<String>>,
}

impl Algorithm for Collect {
    const NAME: &str = "collect";
    const DESCRIPTION: &str = "One multi-part feature for each group. Keeps `by`, adds `aggregates` and `count`.";
    const GROUP: Group = Group::Shapes;
    const INPUTS: &[Input] = &[Input::new("layer", Takes::Geometry).with_fields(&["by"])];
    type Params = Params;

    fn prepare(params: &mut Params, inputs: &Inputs) -> Result<Message> {
        let layer = inputs.layer("layer");
        Aggregates::plan(params.aggregates.as_deref().unwrap_or_default(), layer)?;
        params.by.take_if(|by| by.is_empty());
        Ok(match &params.by {
            Some(by) => msg!("Collect \"{layer}\" by {fields}", layer = &layer.name, fields = list(by)),
            None => msg!("Collect \"{layer}\" into one feature", layer = &layer.name),
        })
    }

    fn run(params: Params, run: &mut Run) -> Result<Table> {
        let (table, by) = (mended(run.table("layer"), run), params.by.unwrap_or_default());
        let (reader, groups, mut shapes) = (Reader::new(&table), groups_of(&table, &by, run), Shapes::default());
        let mut missing = Vec::new();
        for (index, group) in groups.iter().enumerate() {
            let parts: Vec<Shape> = group.iter().flat_map(|&row| simple_parts(reader.shapes.get(row))).collect();
            push_parts(&parts, true, &mut shapes);
            missing.extend(
                group
                    .iter()
                    .filter(|&&row| reader.shapes.get(row).is_none_or(Shape::is_empty))
                    .map(|&row| table.ids[row]),
            );
            run.progress(index as f64 / groups.len() as f64);
        }
        run.warn_of(&missing, |rows| {
            msg!("There is no geometry in {rows}; counts and sums include them.", rows = rows)
        });
        let result = of_groups(&table, &groups, &by, params.aggregates.as_deref(), shapes, run)?;
        let result = mended_with(result, run, |rows| {
            msg!("Polygons that overlap or share a border were merged in {rows} of the result.", rows = rows)
        });
        note_totals(Some(&table), &result, run)?;
        Ok(result)
    }
}
