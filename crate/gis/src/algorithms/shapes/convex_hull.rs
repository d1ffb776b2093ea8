//! The smallest convex polygon that covers the features as they are drawn in the layer's CRS. Its corners are their own
//! vertices.
//!
//! - By default each feature gets its own, and keeps its fields. With `by` or `all`, each group gets one, with the `by`
//!   fields, the `aggregates` and `count`. A layer of single points is one group unless `all` is false.
//! - Vertices that are all in a row give a line, and a single place gives a point. The receipt names those rows.
//! - In degrees, features that lie on both sides of 180°, within half the Earth, get a hull across it, cut there. For
//!   features round a pole, reproject to a polar CRS first.

use super::gathering::Gathering;
use super::gathering::warn_of_flat;
use crate::algorithms::surface::Reader;
use crate::algorithms::{Algorithm, Group, Input, Inputs, Run, Takes};
use crate::geometry::hull;
use alidade_message::{Message, Result, msg};
use alidade_project::Table;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub struct ConvexHull;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Params {
    layer: String,
    #[serde(flatten)]
    gathering: Gathering,
}

impl Algorithm for ConvexHull {
    const NAME: &str = "convex_hull";
    const DESCRIPTION: &str = "The smallest convex polygon round each feature, each group, or all. Groups add `count`.";
    const GROUP: Group = Group::Shapes;
    const INPUTS: &[Input] = &[Input::new("layer", Takes::Geometry).with_fields(&["by"])];
    type Params = Params;

    fn prepare(params: &mut Params, inputs: &Inputs) -> Result<Message> {
        Ok(msg!("Draw the convex hull of {features}", features = params.gathering.prepare(inputs.layer("layer"))?))
    }

    fn run(params: Params, run: &mut Run) -> Result<Table> {
        let table = run.table("layer");
        let geographic = Reader::new(&table).crs.is_geographic();
        let result = params.gathering.run(table, run, &mut |parts| Ok(hull::convex_hull(parts, geographic)))?;
        warn_of_flat(&result, run);
        Ok(result)
    }
}
