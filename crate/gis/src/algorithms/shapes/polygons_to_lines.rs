//! The rings of each feature, holes included, as a closed line or a multi-line. Coordinates, Z and M stay exactly as they
//! are, and nothing is repaired.
//!
//! - A border that two polygons share comes twice. `dissolve` on the result leaves it once.
//! - Lines in the layer are kept. Points are dropped, and reported; their rows stay.

use super::rows::paths_of;
use super::rows::{note_totals, reshaped, simple_parts, warn_of_missing};
use crate::algorithms::surface::Reader;
use crate::algorithms::{Algorithm, Group, Input, Inputs, Run, Takes};
use crate::geometry::path::push_parts;
use alidade_message::{Message, Result, msg};
use alidade_project::{Shapes, Table};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub struct PolygonsToLines;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Params {
    layer: String,
}

impl Algorithm for PolygonsToLines {
    const NAME: &str = "polygons_to_lines";
    const DESCRIPTION: &str = "The outline of each polygon as a line, with its fields.";
    const GROUP: Group = Group::Shapes;
    const INPUTS: &[Input] = &[Input::new("layer", Takes::Polygons)];
    type Params = Params;

    fn prepare(_: &mut Params, inputs: &Inputs) -> Result<Message> {
        Ok(msg!("Turn the polygons of \"{layer}\" into lines", layer = &inputs.layer("layer").name))
    }

    fn run(_: Params, run: &mut Run) -> Result<Table> {
        let table = run.table("layer");
        let (mut shapes, mut with_points) = (Shapes::default(), Vec::new());
        for (row, shape) in Reader::new(&table).shapes.iter().enumerate() {
            push_parts(&paths_of(shape), false, &mut shapes);
            if simple_parts(shape).iter().any(|part| part.kind().dimension() == Some(0)) {
                with_points.push(table.ids[row]);
            }
            run.progress(row as f64 / table.len() as f64);
        }
        run.warn_of(&with_points, |rows| msg!("Dropped the points of {rows}.", rows = rows));
        warn_of_missing(&table, run);
        let result = reshaped(table, shapes);
        note_totals(None, &result, run)?;
        Ok(result)
    }
}
