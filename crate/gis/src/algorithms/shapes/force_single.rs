//! Makes each feature a plain point, line or polygon, for a file or a database that wants no multi type. Fields,
//! coordinates, Z and M stay exactly as they are, and nothing is repaired.
//!
//! - A feature of one part keeps its row.
//! - One of several parts gets a row for each, as in `explode`. With `keep_largest` it keeps only its largest polygon, or
//!   else its longest line, or else its first point, and the receipt says what was dropped.

use super::explode::exploded;
use super::rows::{note_totals, repeated, simple_parts, warn_of_missing};
use crate::algorithms::surface::Reader;
use crate::algorithms::{Algorithm, Group, Input, Inputs, Run, Takes};
use crate::geometry::path::{push_stations, stations};
use crate::ground;
use alidade_message::{Message, Result, count, msg};
use alidade_project::{GeometryKind, Shape, Shapes, Table};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub struct ForceSingle;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Params {
    layer: String,
    /// Keep one row for each feature, and drop all but its largest part.
    keep_largest: Option<bool>,
}

impl Algorithm for ForceSingle {
    const NAME: &str = "force_single";
    const DESCRIPTION: &str =
        "The same features as plain Points, LineStrings or Polygons. One of several parts gets a row for each.";
    const GROUP: Group = Group::Shapes;
    const INPUTS: &[Input] = &[Input::new("layer", Takes::Geometry)];
    type Params = Params;

    fn prepare(params: &mut Params, inputs: &Inputs) -> Result<Message> {
        let layer = &inputs.layer("layer").name;
        Ok(match params.keep_largest {
            Some(true) => msg!("Keep the largest part of each feature of \"{layer}\"", layer = layer),
            _ => msg!("Make each feature of \"{layer}\" single-part", layer = layer),
        })
    }

    fn run(params: Params, run: &mut Run) -> Result<Table> {
        let table = run.table("layer");
        if params.keep_largest != Some(true) {
            let (result, _) = exploded(&table, run);
            if result.len() > table.len() {
                let rows = count(result.len() - table.len(), "row", "rows");
                run.warn(msg!("That added {rows}. Set \"keep_largest\" to keep one for each feature.", rows = rows));
            }
            return Ok(result);
        }
        let (on_ground, mut shapes, mut reduced) = (ground::shapes(&table)?, Shapes::default(), Vec::new());
        for (row, shape) in Reader::new(&table).shapes.iter().enumerate() {
            let size = |part: Shape| (part.kind().dimension(), ground::area_m2(part) + ground::length_m(part));
            let parts = simple_parts(shape);
            let sized = parts.iter().zip(simple_parts(on_ground.get(row)).into_iter().map(size));
            let largest = sized.reduce(|best, next| if next.1 > best.1 { next } else { best }).map(|(&part, _)| part);
            let points = largest.filter(|part| part.kind() == GeometryKind::MultiPoint);
            match points {
                Some(points) => {
                    push_stations(GeometryKind::Point, &stations(&points.vertices()[..1]), points, &mut shapes)
                }
                None => shapes.push(largest),
            }
            if parts.len() > 1 || points.is_some_and(|points| points.vertices().len() > 1) {
                reduced.push(table.ids[row]);
            }
            run.progress(row as f64 / table.len() as f64);
        }
        let result = repeated(&table, &(0..table.len()).collect::<Vec<_>>(), shapes);
        note_totals(Some(&table), &result, run)?;
        run.warn_of(&reduced, |rows| msg!("Dropped all but the largest part of {rows}.", rows = rows));
        warn_of_missing(&table, run);
        Ok(result)
    }
}
