//! With neither `by` nor `geometry`, rows are duplicates if all their fields and their geometry are the same, a file's own feature ids aside. Of each set,
//! the first by `order_by` is kept, or else the first in the layer. Rows keep their order and their ids.
//!
//! Geometries are the same if they have the same vertices and edges: the start of a ring, its winding, the direction of a
//! line, the order of parts, repeated vertices, single or multi, and Z and M make no difference. To catch those that are
//! only nearly the same, snap them to a grid first.
//!
//! A row with nothing to go by, because its `by` fields and the geometry compared are all missing, is never a duplicate.

use crate::algorithms::grouping::key_columns;
use crate::algorithms::joining::chosen_fields;
use crate::algorithms::{Algorithm, Group, Input, Inputs, Run, Takes};
use crate::geometry::fingerprint::numbered;
use crate::query::{Groups, Order};
use alidade_message::{Message, Result, count, list, msg};
use alidade_project::{Column, FieldRole, FieldType, Table, Value};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub struct RemoveDuplicates;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Params {
    layer: String,
    /// Fields that must be the same.
    by: Option<Vec<String>>,
    /// Whether the geometry must be the same. With neither this nor `by`, everything must.
    geometry: Option<bool>,
    /// Keep the first in this order: fields or SQL expressions, each perhaps ending in DESC.
    order_by: Option<Vec<String>>,
    /// Give the rows that would be removed instead, with the id of the one kept as `duplicate_of`.
    invert: Option<bool>,
}

impl Algorithm for RemoveDuplicates {
    const NAME: &str = "remove_duplicates";
    const DESCRIPTION: &str = "One row of each set that has the same fields, the same geometry, or both.";
    const GROUP: Group = Group::Tables;
    const INPUTS: &[Input] = &[Input::new("layer", Takes::Rows).with_fields(&["by"])];
    type Params = Params;

    fn prepare(params: &mut Params, inputs: &Inputs) -> Result<Message> {
        let layer = inputs.layer("layer");
        params.by.take_if(|by| by.is_empty());
        Order::plan(params.order_by.as_deref().unwrap_or_default(), layer)?;
        if params.geometry == Some(true) {
            Input::new("layer", Takes::Geometry).check(layer)?;
        }
        let same = match (&params.by, params.geometry) {
            (Some(by), Some(true)) => msg!("{fields} and geometry", fields = list(by)),
            (Some(by), _) => msg!("{fields}", fields = list(by)),
            (None, Some(true)) => msg!("geometry"),
            (None, Some(false)) => msg!("all fields"),
            (None, None) => msg!("all fields and geometry"),
        };
        Ok(match params.invert {
            Some(true) => msg!("Find the duplicates in \"{layer}\" by {same}", layer = &layer.name, same = same),
            _ => msg!("Remove duplicates from \"{layer}\" by {same}", layer = &layer.name, same = same),
        })
    }

    fn run(params: Params, run: &mut Run) -> Result<Table> {
        let (table, is_keyed) = (run.table("layer"), params.by.is_some() || params.geometry == Some(true));
        let order = Order::plan(&params.order_by.unwrap_or_default(), &run.layer("layer"))?;
        let shapes = table.shapes().filter(|_| params.geometry.unwrap_or(params.by.is_none()));
        let numbers = shapes.map(|shapes| numbered([shapes], &|done| run.progress(0.8 * done)));
        let mut by = if is_keyed { params.by.unwrap_or_default() } else { chosen_fields(None, &table) };
        // A file's own feature ids differ even between copies.
        by.retain(|name| {
            is_keyed || table.fields.iter().any(|field| field.name == *name && field.role != FieldRole::FeatureId)
        });
        let keys: Vec<&Column> = key_columns(&table, &by).into_iter().chain(numbers.iter().flatten()).collect();

        let (sorter, mut original) = (order.of(&table)?, (0..table.len()).collect::<Vec<_>>());
        let (mut sets, mut keyless, mut differing) = (0, Vec::new(), vec![false; table.fields.len()]);
        for group in Groups::by(&keys, table.len()).iter().filter(|group| group.len() > 1) {
            if (is_keyed || keys.is_empty()) && keys.iter().all(|key| key.get(group[0]).is_null()) {
                keyless.extend(group.iter().map(|&row| table.ids[row]));
                continue;
            }
            let first = group.iter().copied().min_by(|&a, &b| sorter.compare(a, b)).unwrap_or(group[0]);
            group.iter().for_each(|&row| original[row] = first);
            for (field, differs) in table.fields.iter().zip(&mut differing) {
                *differs = *differs || group.iter().any(|&row| field.column.get(row) != field.column.get(first));
            }
            sets += 1;
        }

        let (kept, copies): (Vec<usize>, Vec<usize>) = (0..table.len()).partition(|&row| original[row] == row);
        run.note(msg!("Found {sets} of duplicates.", sets = count(sets, "set", "sets")));
        run.warn_of(&keyless, |rows| {
            msg!("There is nothing to compare in {rows}, so none counts as a duplicate.", rows = rows)
        });
        if differing.contains(&true) {
            let names = table.fields.iter().zip(differing).filter(|field| field.1).map(|field| &field.0.name);
            run.note(msg!("Some duplicates differ in {fields}.", fields = list(names)));
        }
        if params.invert != Some(true) {
            let ids: Vec<u32> = copies.iter().map(|&row| table.ids[row]).collect();
            run.warn_of(&ids, |rows| msg!("Removed {rows}.", rows = rows));
            return Ok(table.take(&kept));
        }
        run.expect_no_rows();
        let (mut result, ids) =
            (table.take(&copies), copies.iter().map(|&row| Value::Int(table.ids[original[row]].into())));
        run.add_field(&mut result, "duplicate_of", Column::from_values(FieldType::Int32, ids));
        Ok(result)
    }
}
