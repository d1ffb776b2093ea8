//! A point that is sure to be on its feature, for a label or a join.
//!
//! - For polygons it is strictly inside, never in a hole or on a border: the middle of the widest stretch of a level line
//!   about half way up, in whichever part has the widest.
//! - For lines it is the inner vertex nearest the centroid, or an end if there is none. For several points, it is the one
//!   nearest their centroid.
//! - Rows keep their order and their fields. One without geometry is kept without, and reported.

use super::rows::parts_or_outlines;
use super::rows::{reshaped, warn_of_missing};
use crate::algorithms::surface::Reader;
use crate::algorithms::{Algorithm, Group, Input, Inputs, Run, Takes};
use crate::geometry::centre;
use alidade_message::{Message, Result, msg};
use alidade_project::{Shapes, Table};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub struct PointOnSurface;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Params {
    layer: String,
}

impl Algorithm for PointOnSurface {
    const NAME: &str = "point_on_surface";
    const DESCRIPTION: &str =
        "A point strictly inside each polygon, or on each line, with its fields. Use it for labels.";
    const GROUP: Group = Group::Shapes;
    const INPUTS: &[Input] = &[Input::new("layer", Takes::Geometry)];
    type Params = Params;

    fn prepare(_: &mut Params, inputs: &Inputs) -> Result<Message> {
        Ok(msg!("Find a point on each feature of \"{layer}\"", layer = &inputs.layer("layer").name))
    }

    fn run(_: Params, run: &mut Run) -> Result<Table> {
        let table = run.table("layer");
        let (mut reader, mut shapes) = (Reader::new(&table), Shapes::default());
        for row in 0..table.len() {
            match centre::point_on_surface(&parts_or_outlines(&mut reader, row)) {
                Some(at) => shapes.push_point(at),
                None => shapes.push_null(),
            }
            run.progress(row as f64 / table.len() as f64);
        }
        reader.report(run);
        reader.report_flattening(run);
        warn_of_missing(&table, run);
        Ok(reshaped(table, shapes))
    }
}
