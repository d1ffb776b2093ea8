//! Moves each vertex that is within `tolerance_m` of `target` onto it, so that points lie on lines, lines meet, and borders
//! match.
//!
//! - By default a vertex goes to the nearest of the target's vertices, or failing that to the nearest place on an edge.
//!   `to: "nearest"` takes whichever is closer, which is the way to put points on lines; `to: "vertices"` never uses edges.
//! - An edge also bends to take in each of the target's vertices that it passes within the tolerance.
//! - With the layer as its own target, features snap to one another's vertices. Of those that are near each other, the one
//!   that most features have stays.
//! - Z and M stay. Polygons that snapping makes invalid are repaired, and a feature that would shrink to nothing is left as
//!   it was. The receipt names both, and counts the features that did not move.

use super::moves::Moves;
use super::rows::mended;
use crate::algorithms::indexed::Indexed;
use crate::algorithms::surface::Reader;
use crate::algorithms::{Algorithm, Group, Input, Inputs, Run, Takes};
use crate::geometry::path::rewrite;
use crate::geometry::ruler::Ruler;
use crate::geometry::snap::Snapper;
use crate::geometry::{Parts, Prepared};
use alidade_message::{Message, Result, bail, msg};
use alidade_project::{Shapes, Table};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Distances are taken on a plane that touches the ground at the vertex, which is true only nearby.
const FARTHEST: f64 = 50_000.0;

pub struct SnapToLayer;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Params {
    layer: String,
    /// The layer to snap to.
    target: String,
    /// The farthest that a vertex may move, in metres on the ground.
    tolerance_m: f64,
    /// What to snap to: a vertex, else an edge (the default); whichever is nearest; or vertices only.
    to: Option<To>,
}

impl Algorithm for SnapToLayer {
    const NAME: &str = "snap_to_layer";
    const DESCRIPTION: &str =
        "Move vertices onto a target layer's vertices or edges within a tolerance. The target may be the layer itself.";
    const GROUP: Group = Group::Shapes;
    const INPUTS: &[Input] =
        &[Input::new("layer", Takes::Geometry), Input::new("target", Takes::Geometry).only_fields(&[])];
    type Params = Params;

    fn prepare(params: &mut Params, inputs: &Inputs) -> Result<Message> {
        if !(1e-6..=FARTHEST).contains(&params.tolerance_m) {
            bail!("invalid_arguments", "\"tolerance_m\" is in metres, above 0 and up to 50,000.");
        }
        Ok(msg!(
            "Snap \"{layer}\" to \"{target}\" within {number} m",
            layer = &inputs.layer("layer").name,
            target = &inputs.layer("target").name,
            number = params.tolerance_m
        ))
    }

    fn run(params: Params, run: &mut Run) -> Result<Table> {
        let table = mended(run.table("layer"), run);
        let (reader, mut shapes) = (Reader::new(&table), Shapes::default());
        let ruler = Ruler::new(reader.crs)?;
        let snapper = if run.layer("layer").id == run.layer("target").id {
            let features: Vec<_> = reader.shapes.iter().map(|shape| shape.map(Parts::of).unwrap_or_default()).collect();
            Snapper::among(&features, &ruler, params.tolerance_m)?
        } else {
            let target = Indexed::beside(&table, &run.table("target"), "target", run)?;
            let features: Vec<_> = target.rows.into_iter().map(Prepared::into_parts).collect();
            Snapper::new(
                &features,
                &ruler,
                params.tolerance_m,
                params.to != Some(To::Vertices),
                params.to != Some(To::Nearest),
            )
        };
        let mut moves = Moves::default();
        for (row, shape) in reader.shapes.iter().enumerate() {
            rewrite(shape, &mut shapes, &mut |path, role| {
                moves.record(path, snapper.path(path, role, row)?, role, &ruler)
            })?;
            run.progress(row as f64 / table.len() as f64);
        }
        moves.finish(&table, &shapes, run)
    }
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum To {
    VerticesFirst,
    Nearest,
    Vertices,
}
