//! Drops the vertices that matter least, by the Douglas-Peucker method, across the whole layer at once.
//!
//! - No vertex ends up farther than `tolerance_m` from the new outline. Those that stay keep their coordinates, Z and M.
//! - A border that features share is simplified once, so no gap or overlap opens. Ends, junctions and crossings stay.
//! - A vertex also stays if dropping it would make edges cross, or put anything on the other side of an edge. So polygons
//!   stay valid, and no feature, island or hole is lost.
//! - Borders are shared only where they have the same vertices. Use `snap_to_layer` first on ones that nearly do.
//! - With `separately`, features take no notice of one another. That drops more where they overlap, as tracks do.

use super::rows::note_vertices;
use super::rows::{check_metres, mended, note_totals, repeated, warn_of_missing};
use crate::algorithms::surface::Reader;
use crate::algorithms::{Algorithm, Group, Input, Inputs, Run, Takes};
use crate::geometry::Parts;
use crate::geometry::path::{Role, Station, rewrite, stations};
use crate::geometry::ruler::Ruler;
use crate::geometry::simplify::Network;
use alidade_message::{Message, Result, msg};
use alidade_project::{Shapes, Table};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub struct Simplify;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Params {
    layer: String,
    /// How far the outline may move, in metres on the ground.
    tolerance_m: f64,
    /// Simplify each feature with no regard to the others.
    separately: Option<bool>,
}

impl Algorithm for Simplify {
    const NAME: &str = "simplify";
    const DESCRIPTION: &str =
        "Fewer vertices, within a tolerance. Shared borders stay shared, and polygons stay valid.";
    const GROUP: Group = Group::Shapes;
    const INPUTS: &[Input] = &[Input::new("layer", Takes::Geometry)];
    type Params = Params;

    fn prepare(params: &mut Params, inputs: &Inputs) -> Result<Message> {
        check_metres("tolerance_m", params.tolerance_m)?;
        Ok(msg!(
            "Simplify \"{layer}\" within {number} m",
            layer = &inputs.layer("layer").name,
            number = params.tolerance_m
        ))
    }

    fn run(params: Params, run: &mut Run) -> Result<Table> {
        let table = mended(run.table("layer"), run);
        let (reader, mut shapes) = (Reader::new(&table), Shapes::default());
        let ruler = Ruler::new(reader.crs)?;
        let features: Vec<Parts> = reader.shapes.iter().map(|shape| shape.map(Parts::of).unwrap_or_default()).collect();
        for together in features.chunks(if params.separately == Some(true) { 1 } else { usize::MAX }) {
            let first = shapes.len();
            let progress = |done| run.progress((first as f64 + done * together.len() as f64) / table.len() as f64);
            let network = Network::simplified(together, params.tolerance_m, &ruler, &progress)?;
            for row in first..first + together.len() {
                rewrite(reader.shapes.get(row), &mut shapes, &mut |path, role| {
                    let mut kept = stations(path);
                    kept.retain(|&(at, _)| network.keeps(at));
                    Ok(without_repeats(kept, role))
                })?;
            }
        }
        let result = repeated(&table, &(0..table.len()).collect::<Vec<_>>(), shapes);
        note_vertices(&table, &result, run);
        note_totals(Some(&table), &result, run)?;
        warn_of_missing(&table, run);
        Ok(result)
    }
}

/// A line that is all in one place stays as it is.
fn without_repeats(mut path: Vec<Station>, role: Role) -> Vec<Station> {
    if role != Role::Points && path.iter().any(|station| station.0 != path[0].0) {
        path.dedup_by_key(|station| station.0);
    }
    path
}
