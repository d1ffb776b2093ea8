//! Joins points into a line for each group, such as the fixes of each vehicle in the order of their times.
//!
//! - Without `order_by`, and among ties, the points come in the order of their rows. Each point of a multi-point counts.
//! - Coordinates, Z, M and time stay exactly as they are. In degrees, each edge goes the short way round.
//! - A group with fewer than two places is kept without geometry, and reported.
//! - `aggregates` see a group's rows in the order of the line, so `first(name)` is that of its start.

use super::gathering::{groups_of, of_groups};
use super::rows::{note_totals, simple_parts};
use crate::algorithms::surface::Reader;
use crate::algorithms::{Algorithm, Group, Input, Inputs, Run, Takes};
use crate::query::{Aggregates, Groups, Order};
use alidade_message::{Message, Result, list, msg};
use alidade_project::{GeometryKind, Shapes, Table};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub struct PointsToLines;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Params {
    layer: String,
    /// Fields whose values make a group. Without them, all rows are one group.
    by: Option<Vec<String>>,
    /// SQL for each result, such as "sum(pop) AS pop".
    aggregates: Option<Vec<String>>,
    /// Fields or SQL that put the points in order, such as "time" or "seq DESC". By default, the order of rows.
    order_by: Option<Vec<String>>,
    /// End each line at its first point.
    close: Option<bool>,
}

impl Algorithm for PointsToLines {
    const NAME: &str = "points_to_lines";
    const DESCRIPTION: &str = "Join points into a line for each group. Keeps `by`, adds `aggregates` and `count`.";
    const GROUP: Group = Group::Shapes;
    const INPUTS: &[Input] = &[Input::new("layer", Takes::Points).with_fields(&["by"])];
    type Params = Params;

    fn prepare(params: &mut Params, inputs: &Inputs) -> Result<Message> {
        let layer = inputs.layer("layer");
        Aggregates::plan(params.aggregates.as_deref().unwrap_or_default(), layer)?;
        params.by.take_if(|by| by.is_empty());
        Order::plan(params.order_by.as_deref().unwrap_or_default(), layer)?;
        Ok(match &params.by {
            Some(by) => {
                msg!("Join the points of \"{layer}\" into lines by {fields}", layer = &layer.name, fields = list(by))
            }
            None => msg!("Join the points of \"{layer}\" into a line", layer = &layer.name),
        })
    }

    fn run(params: Params, run: &mut Run) -> Result<Table> {
        let (table, by) = (run.table("layer"), params.by.unwrap_or_default());
        let order = Order::plan(params.order_by.as_deref().unwrap_or_default(), &run.layer("layer"))?;
        let (reader, sorter) = (Reader::new(&table), order.of(&table)?);
        let (mut shapes, mut ordered, mut skipped, mut lone) =
            (Shapes::default(), Groups::default(), Vec::new(), Vec::new());
        for group in groups_of(&table, &by, run).iter() {
            let (mut rows, mut points) = (group.to_vec(), Vec::new());
            sorter.sort(&mut rows);
            for &row in &rows {
                let before = points.len();
                for part in
                    simple_parts(reader.shapes.get(row)).into_iter().filter(|part| part.kind().dimension() == Some(0))
                {
                    points.extend(part.vertices().iter().enumerate().map(|(index, &at)| (at, part.measures(index))));
                }
                skipped.extend((points.len() == before).then_some(table.ids[row]));
            }
            ordered.push(&rows);
            run.progress(ordered.members.len() as f64 / table.len() as f64);
            if points.iter().all(|point| point.0 == points[0].0) {
                shapes.push_null();
                lone.push(shapes.len() as u32);
                continue;
            }
            if params.close == Some(true) && points[0].0 != points[points.len() - 1].0 {
                points.push(points[0]);
            }
            let line = shapes.open(GeometryKind::LineString);
            points.into_iter().for_each(|(at, measures)| shapes.vertex_with(at, measures));
            shapes.close(line);
        }
        let result = of_groups(&table, &ordered, &by, params.aggregates.as_deref(), shapes, run)?;
        note_totals(None, &result, run)?;
        if params.order_by.is_none() {
            run.note(msg!("The points were joined in the order of their rows."));
        }
        run.warn_of(&skipped, |rows| msg!("There is no point in {rows}; counts and sums include them.", rows = rows));
        run.warn_of(&lone, |rows| {
            msg!("In the result, {rows} had fewer than two places, and so no line.", rows = rows)
        });
        Ok(result)
    }
}
