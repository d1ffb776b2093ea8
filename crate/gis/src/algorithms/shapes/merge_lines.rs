//! Joins lines that meet end to end into the longest lines that have no junction, such as the segments of a street.
//!
//! - Lines of a group are joined where exactly two ends are at the very same place. Close near misses first with
//!   `snap_to_layer`. Lines are not split where they cross.
//! - A line may be turned round to fit, and the result runs the way that most of its lines did. With `directed`, an end is
//!   joined only to a start.
//! - Coordinates, Z and M stay exactly as they are.
//! - Each merged line is a row, with the `by` fields, the `aggregates` and the `count` of the rows that it came from. A
//!   multi-line whose parts end up in several is aggregated in each. For one row a group, `collect` the result.
//! - Rows with no line are left out, and reported.

use super::gathering::{groups_of, of_groups};
use super::rows::{note_totals, simple_parts};
use crate::algorithms::surface::Reader;
use crate::algorithms::{Algorithm, Group, Input, Inputs, Run, Takes};
use crate::geometry::chain::chains;
use crate::query::{Aggregates, Groups};
use alidade_message::{Message, Result, list, msg};
use alidade_project::{GeometryKind, Shapes, Table};
use geo::Coord;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub struct MergeLines;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Params {
    layer: String,
    /// Fields whose values make a group. Without them, all rows are one group.
    by: Option<Vec<String>>,
    /// SQL for each result, such as "sum(pop) AS pop".
    aggregates: Option<Vec<String>>,
    /// Never turn a line round, as for rivers or one-way streets.
    directed: Option<bool>,
}

impl Algorithm for MergeLines {
    const NAME: &str = "merge_lines";
    const DESCRIPTION: &str =
        "Join lines that meet end to end. A row for each merged line: keeps `by`, adds `aggregates` and `count`.";
    const GROUP: Group = Group::Shapes;
    const INPUTS: &[Input] = &[Input::new("layer", Takes::Lines).with_fields(&["by"])];
    type Params = Params;

    fn prepare(params: &mut Params, inputs: &Inputs) -> Result<Message> {
        let layer = inputs.layer("layer");
        Aggregates::plan(params.aggregates.as_deref().unwrap_or_default(), layer)?;
        params.by.take_if(|by| by.is_empty());
        Ok(match &params.by {
            Some(by) => msg!("Merge the lines of \"{layer}\" by {fields}", layer = &layer.name, fields = list(by)),
            None => msg!("Merge the lines of \"{layer}\"", layer = &layer.name),
        })
    }

    fn run(params: Params, run: &mut Run) -> Result<Table> {
        let (table, by) = (run.table("layer"), params.by.unwrap_or_default());
        let (reader, groups) = (Reader::new(&table), groups_of(&table, &by, run));
        let (mut shapes, mut merged, mut skipped) = (Shapes::default(), Groups::default(), Vec::new());
        for (index, group) in groups.iter().enumerate() {
            let mut lines = Vec::new();
            for &row in group {
                let parts = simple_parts(reader.shapes.get(row));
                let (own, others): (Vec<_>, Vec<_>) =
                    parts.into_iter().partition(|part| part.kind() == GeometryKind::LineString);
                skipped.extend((own.is_empty() || !others.is_empty()).then_some(table.ids[row]));
                lines.extend(own.into_iter().map(|line| (row, line)));
            }
            let paths: Vec<&[Coord]> = lines.iter().map(|(_, line)| line.vertices()).collect();
            for chain in chains(&paths, params.directed == Some(true)) {
                let open = shapes.open(GeometryKind::LineString);
                for (link, &(line, forward)) in chain.iter().enumerate() {
                    let (path, line) = (paths[line], lines[line].1);
                    let vertices =
                        (link.min(1)..path.len()).map(|step| if forward { step } else { path.len() - 1 - step });
                    vertices.for_each(|vertex| shapes.vertex_with(path[vertex], line.measures(vertex)));
                }
                shapes.close(open);
                let mut rows: Vec<usize> = chain.iter().map(|&(line, _)| lines[line].0).collect();
                rows.sort_unstable();
                rows.dedup();
                merged.push(&rows);
            }
            run.progress(index as f64 / groups.len() as f64);
        }
        let result = of_groups(&table, &merged, &by, params.aggregates.as_deref(), shapes, run)?;
        note_totals(Some(&table), &result, run)?;
        run.warn_of(&skipped, |rows| msg!("Left out what is not a line in {rows}.", rows = rows));
        Ok(result)
    }
}
