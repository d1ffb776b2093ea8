//! Makes each point, line and polygon a multi-point, multi-line or multi-polygon of one part, for a file or a database that
//! wants one type. Rows, fields, coordinates, Z and M stay exactly as they are, and nothing is repaired.
//!
//! - A collection whose members are all of one kind becomes that kind's multi type. One of several kinds stays, and is
//!   reported.
//! - An empty geometry becomes none.

use super::rows::{reshaped, simple_parts, warn_of_missing};
use crate::algorithms::surface::Reader;
use crate::algorithms::{Algorithm, Group, Input, Inputs, Run, Takes};
use crate::geometry::path::push_parts;
use alidade_message::{Message, Result, count, msg};
use alidade_project::{GeometryKind, Shape, Shapes, Table};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub struct ForceMulti;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Params {
    layer: String,
}

impl Algorithm for ForceMulti {
    const NAME: &str = "force_multi";
    const DESCRIPTION: &str = "The same rows, each as a MultiPoint, MultiLineString or MultiPolygon.";
    const GROUP: Group = Group::Shapes;
    const INPUTS: &[Input] = &[Input::new("layer", Takes::Geometry)];
    type Params = Params;

    fn prepare(_: &mut Params, inputs: &Inputs) -> Result<Message> {
        Ok(msg!("Make each feature of \"{layer}\" multi-part", layer = &inputs.layer("layer").name))
    }

    fn run(_: Params, run: &mut Run) -> Result<Table> {
        let table = run.table("layer");
        let (mut shapes, mut mixed, mut changed) = (Shapes::default(), Vec::new(), 0);
        for (row, shape) in Reader::new(&table).shapes.iter().enumerate() {
            push_parts(&simple_parts(shape), true, &mut shapes);
            match shapes.get(row).map(Shape::kind) {
                Some(GeometryKind::GeometryCollection) => mixed.push(table.ids[row]),
                kind if kind != shape.map(Shape::kind) => changed += 1,
                _ => {}
            }
            run.progress(row as f64 / table.len() as f64);
        }
        run.note(msg!("Changed the type of {features}.", features = count(changed, "feature", "features")));
        run.warn_of(&mixed, |rows| {
            msg!("Left {rows} as collections, since their parts are of several kinds.", rows = rows)
        });
        warn_of_missing(&table, run);
        Ok(reshaped(table, shapes))
    }
}
