//! Distances are those of `nearest`. The result is a plain table with a row for each pair, in the order of the layer and
//! then of the target. Against its own layer, each pair comes both ways round, and no feature is paired with itself.
//! Features without geometry are in no pair.
//!
//! `wide` gives a row for each feature, with its `id`, and a field for each target, `to_` and its id, for up to 1,000 targets.
//! A feature is then 0 from itself, and a distance above `max_distance_m` is null.
//!
//! It gives up to 5 million distances. For more, set `max_distance_m` or use `nearest`.

use super::distances::{Space, is_own_target, names};
use super::nearest::note_range;
use crate::algorithms::{Algorithm, Group, Input, Inputs, Run, Takes};
use crate::geometry::near::Neighbours;
use alidade_message::{Message, Result, bail, grouped, msg};
use alidade_project::{Column, FieldType, Table, Value};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const MOST_PAIRS: u64 = 5_000_000;
const MOST_FIELDS: usize = 1000;

pub struct DistanceMatrix;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Params {
    layer: String,
    /// It may be the same layer.
    target: String,
    /// The field that names a feature in `from`. By default its id.
    field: Option<String>,
    /// The one that names a target in `to`.
    target_field: Option<String>,
    /// Leave out pairs that are farther apart.
    #[schemars(range(min = 0))]
    max_distance_m: Option<f64>,
    /// A row for each feature, and a field for each target.
    wide: Option<bool>,
    /// Measure in the plane of this CRS, not on the ground.
    planar_crs: Option<String>,
}

impl Algorithm for DistanceMatrix {
    const NAME: &str = "distance_matrix";
    const DESCRIPTION: &str =
        "A plain table of `from`, `to` and `distance_m`, for each pair of a feature and a target.";
    const GROUP: Group = Group::Relations;
    const INPUTS: &[Input] = &[
        Input::new("layer", Takes::Geometry).only_fields(&["field"]),
        Input::new("target", Takes::Geometry).only_fields(&["target_field"]),
    ];
    type Params = Params;

    fn prepare(params: &mut Params, inputs: &Inputs) -> Result<Message> {
        let ([layer, target], is_wide) = (names(inputs), params.wide == Some(true));
        let [rows, targets] = ["layer", "target"].map(|param| inputs.layer(param).data.rows);
        if is_wide && params.target_field.is_some() {
            bail!(
                "invalid_arguments",
                "The fields of a wide matrix are named by the targets' ids, so leave out \"target_field\"."
            );
        }
        if !is_wide && layer == target && params.target_field.is_none() {
            params.target_field.clone_from(&params.field);
        }
        if is_wide && targets > MOST_FIELDS {
            bail!(
                "too_large",
                "A wide matrix takes up to 1,000 targets, and \"{target}\" has {rows}.",
                target = target,
                rows = grouped(targets as u64)
            );
        }
        if is_wide || params.max_distance_m.is_none() {
            check_size(rows as u64 * targets as u64)?;
        }
        Ok(msg!("Measure from each of \"{layer}\" to each of \"{target}\"", layer = layer, target = target))
    }

    fn run(params: Params, run: &mut Run) -> Result<Table> {
        let (table, target, is_wide) = (run.table("layer"), run.table("target"), params.wide == Some(true));
        let (limit, is_own) = (params.max_distance_m.unwrap_or(f64::INFINITY), is_own_target(run));
        let space = Space::new(params.planar_crs.as_deref(), &[&table, &target], run)?;
        let (mut rows, others) = (space.rows(&table)?, space.figures(&target, "target", run)?);
        let (index, mut found) = (Neighbours::new(&others, 0..target.len()), Vec::new());
        let (mut from, mut to, mut distances) = (Vec::new(), Vec::new(), Column::new(FieldType::Float));
        for row in 0..table.len() {
            let Some(figure) = rows.figure(row)? else { continue };
            index.nearest(figure, usize::MAX, limit, (is_own && !is_wide).then_some(row), &mut found);
            found.sort_unstable_by_key(|neighbour| neighbour.row);
            for neighbour in &found {
                from.push(row);
                to.push(neighbour.row);
                distances.push(Value::Float(neighbour.distance));
            }
            check_size(from.len() as u64)?;
            run.progress(row as f64 / table.len() as f64);
        }
        if !is_own {
            rows.report("layer", run);
        }
        note_range(&distances, run);

        let (labels, target_labels) = (labels(&table, params.field), labels(&target, params.target_field));
        let mut result = Table::with_rows(if is_wide { table.len() } else { from.len() });
        if !is_wide {
            run.add_field(&mut result, "from", labels.take(&from));
            run.add_field(&mut result, "to", target_labels.take(&to));
            run.add_field(&mut result, "distance_m", distances);
            return Ok(result);
        }
        // A column takes NaN as null.
        let mut cells = vec![vec![f64::NAN; table.len()]; target.len()];
        for ((row, other), distance) in from.into_iter().zip(to).zip(distances.iter().filter_map(Value::as_f64)) {
            cells[other][row] = distance;
        }
        run.add_field(&mut result, "id", self::labels(&table, None));
        run.add_field(&mut result, "from", labels);
        // Fields' names reach the model even when values may not, so they are never made of values.
        for (id, cells) in target.ids.iter().zip(cells) {
            result.add_field(
                &format!("to_{id}"),
                Column::from_values(FieldType::Float, cells.into_iter().map(Value::Float)),
            );
        }
        Ok(result)
    }
}

fn labels(table: &Table, field: Option<String>) -> Column {
    let ids = || Column::from_values(FieldType::Int32, table.ids.iter().map(|&id| Value::Int(id.into())));
    field.and_then(|name| table.column(&name).cloned()).unwrap_or_else(ids)
}

fn check_size(pairs: u64) -> Result<()> {
    if pairs > MOST_PAIRS {
        bail!(
            "too_large",
            "That makes at least {pairs} distances, and a matrix holds 5,000,000. Set a shorter \"max_distance_m\", or use nearest with \"k\".",
            pairs = grouped(pairs)
        );
    }
    Ok(())
}
