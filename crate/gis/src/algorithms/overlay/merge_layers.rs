//! Stacks the rows of layers, in the order given. Nothing is cut, merged or repaired.
//!
//! - Fields are matched by name, in any letter case. A row has null in those that its layer lacks.
//! - A field takes a type that holds every value: whole numbers widen or become floats, dates become timestamps at
//!   midnight, and any other mix becomes text, which is reported. A field that is all null in a layer has no say.
//! - Geometry is moved to `crs` vertex for vertex, with its Z and M. Kinds may be mixed, and the rows of a plain table have
//!   none.

use crate::algorithms::joining::new_name;
use crate::algorithms::{Algorithm, Group, Input, Inputs, Run, Takes};
use crate::crs::{caveat, shapes_in};
use alidade_message::{Message, Result, bail, count, list, msg};
use alidade_project::{Column, Crs, FieldType, Shapes, Table, Timestamp, Value};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;

const MICROS_PER_DAY: i64 = 86_400_000_000;

pub struct MergeLayers;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Params {
    #[schemars(length(min = 1))]
    layers: Vec<String>,
    /// A new field for the name of the layer that a row came from. By default there is none.
    field: Option<String>,
    /// The result's CRS, such as EPSG:27700. By default the first layer's.
    crs: Option<String>,
}

impl Algorithm for MergeLayers {
    const NAME: &str = "merge_layers";
    const DESCRIPTION: &str = "Append: the rows of several layers in one, with all their fields, matched by name.";
    const GROUP: Group = Group::Overlay;
    const INPUTS: &[Input] = &[Input::new("layers", Takes::Rows)];
    type Params = Params;

    fn prepare(params: &mut Params, inputs: &Inputs) -> Result<Message> {
        if inputs.0.is_empty() {
            bail!("invalid_arguments", "\"layers\" names no layer.");
        } else if params.field.is_some() {
            new_name(&mut params.field, "source")?;
        }
        let names = inputs.0.iter().map(|(_, layer)| msg!("\"{layer}\"", layer = &layer.name));
        Ok(msg!("Merge the layers {layers}", layers = list(names)))
    }

    fn run(params: Params, run: &mut Run) -> Result<Table> {
        let crs = params.crs.map(|crs| run.crs(&crs)).transpose()?;
        let names: Vec<String> = run.layers("layers").map(|layer| layer.name.clone()).collect();
        let tables: Vec<Table> = std::iter::from_fn(|| run.next_table("layers")).collect();
        let mut merged = Table::with_rows(tables.iter().map(Table::len).sum());
        run.count_rows_in(merged.len());
        let sizes = names
            .iter()
            .zip(&tables)
            .map(|(name, table)| msg!("{rows} of \"{layer}\"", rows = count(table.len(), "row", "rows"), layer = name));
        run.note(msg!("Merged {rows}.", rows = list(sizes)));

        if let Some(own) = tables.iter().find_map(Table::crs) {
            let crs = crs.unwrap_or_else(|| own.clone());
            merged.geometry = Some((stacked_shapes(&tables, &names, &crs, run)?, crs));
        }
        let (fields, mut partial) = (matched_fields(&tables), Vec::new());
        for (index, (name, columns)) in fields.iter().enumerate() {
            merged.add_field(name, stacked_column(name, columns, &tables, run));
            partial.extend(columns.iter().any(Option::is_none).then_some(*name));
            run.progress(0.5 + 0.5 * index as f64 / fields.len() as f64);
        }
        if !partial.is_empty() {
            run.note(msg!("These fields are null for the layers that lack them: {fields}.", fields = list(partial)));
        }
        if let Some(field) = params.field {
            let sources =
                names.iter().zip(&tables).flat_map(|(name, table)| std::iter::repeat_n(Value::Text(name), table.len()));
            run.add_field(&mut merged, &field, Column::from_values(FieldType::Text, sources));
        }
        Ok(merged)
    }
}

fn stacked_shapes(tables: &[Table], names: &[String], crs: &Crs, run: &mut Run) -> Result<Shapes> {
    let (mut shapes, mut caveats) = (Shapes::default(), Vec::<Message>::new());
    for (index, (table, name)) in tables.iter().zip(names).enumerate() {
        let Some(own) = table.crs() else {
            (0..table.len()).for_each(|_| shapes.push_null());
            run.warn(msg!("\"{layer}\" is a plain table, so its rows have no geometry.", layer = name));
            continue;
        };
        if own.proj != crs.proj {
            run.note(msg!("Moved \"{layer}\" from {from} to {to}.", layer = name, from = &own.id, to = &crs.id));
            for caveat in [own, crs].into_iter().filter_map(caveat) {
                caveats.extend((!caveats.contains(&caveat)).then_some(caveat));
            }
        }
        shapes_in(table, crs)?.iter().for_each(|shape| shapes.push(shape));
        run.progress(0.5 * (index + 1) as f64 / tables.len() as f64);
    }
    caveats.into_iter().for_each(|caveat| run.warn(caveat));
    let kinds = shapes.kinds();
    if kinds.iter().any(|kind| kind.dimension() != kinds[0].dimension()) {
        run.warn(msg!(
            "The result mixes kinds of geometry: {kinds}.",
            kinds = list(kinds.iter().map(|kind| kind.name()))
        ));
    }
    Ok(shapes)
}

/// Each name, as first spelled, with its column in each table.
fn matched_fields(tables: &[Table]) -> Vec<(&str, Vec<Option<&Column>>)> {
    let (mut fields, mut places) = (Vec::<(&str, Vec<Option<_>>)>::new(), HashMap::<String, Vec<usize>>::new());
    for (index, table) in tables.iter().enumerate() {
        for field in &table.fields {
            // One layer may have names that differ only in case, and each needs a place of its own.
            let alike = places.entry(field.name.to_lowercase()).or_default();
            let is_claimed = |name: &str| name != field.name && table.column(name).is_some();
            let free =
                alike.iter().copied().find(|&place| fields[place].1[index].is_none() && !is_claimed(fields[place].0));
            let place = free.unwrap_or_else(|| {
                alike.push(fields.len());
                fields.push((&field.name, vec![None; tables.len()]));
                fields.len() - 1
            });
            fields[place].1[index] = Some(&field.column);
        }
    }
    fields
}

fn stacked_column(name: &str, columns: &[Option<&Column>], tables: &[Table], run: &mut Run) -> Column {
    let present = || columns.iter().flatten();
    let mut kinds = Vec::<FieldType>::new();
    for column in present().filter(|column| column.iter().any(|value| !value.is_null())) {
        kinds.extend((!kinds.contains(&column.kind())).then_some(column.kind()));
    }
    let fits_a_float = |value| !matches!(value, Value::Int(number) if number as f64 as i128 != i128::from(number));
    let all = |allowed: &[FieldType]| kinds.iter().all(|kind| allowed.contains(kind));
    let kind = match kinds[..] {
        [] => present().next().map_or(FieldType::Text, |column| column.kind()),
        [only] => only,
        _ if all(&[FieldType::Int32, FieldType::Int64]) => FieldType::Int64,
        _ if all(&[FieldType::Date, FieldType::Timestamp]) => FieldType::Timestamp,
        _ if kinds.iter().all(|kind| kind.is_numeric())
            && present().flat_map(|column| column.iter()).all(fits_a_float) =>
        {
            FieldType::Float
        }
        _ => {
            let kinds = list(kinds.iter().map(|kind| kind.name()));
            run.warn(msg!("\"{field}\" became text, since its types differ: {kinds}.", field = name, kinds = kinds));
            FieldType::Text
        }
    };
    let values = columns.iter().zip(tables).flat_map(|(column, table)| {
        (0..table.len()).map(move |row| match column.map_or(Value::Null, |column| column.get(row)) {
            Value::Date(days) if kind == FieldType::Timestamp => {
                Value::Timestamp(Timestamp { micros: i64::from(days).saturating_mul(MICROS_PER_DAY), offset: None })
            }
            value => value,
        })
    });
    Column::from_values(kind, values)
}
