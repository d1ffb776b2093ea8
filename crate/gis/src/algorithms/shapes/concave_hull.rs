//! An outline that follows the features more closely than their convex hull. The vertices are joined into Delaunay
//! triangles, and these are taken away from the outside, longest edge first, as PostGIS and GEOS do.
//!
//! - The result is one polygon without holes, and it covers every point, line and polygon.
//! - `max_edge_m` is the widest gap that the outline bridges where it could go further in. `ratio` gives that as a share
//!   of the way from the triangles' shortest edge to their longest: 0 is the tightest, and 1 is the convex hull.
//! - By default each feature gets its own, and keeps its fields. With `by` or `all`, each group gets one, with the `by`
//!   fields, the `aggregates` and `count`. A layer of single points is one group unless `all` is false.
//! - Vertices in a row, and features across 180°, are treated as by `convex_hull`.

use super::gathering::Gathering;
use super::gathering::warn_of_flat;
use super::rows::check_metres;
use crate::algorithms::surface::Reader;
use crate::algorithms::{Algorithm, Group, Input, Inputs, Run, Takes};
use crate::geometry::concave::{Longest, concave_hull};
use crate::geometry::ruler::Ruler;
use alidade_message::{Message, Result, bail, msg};
use alidade_project::Table;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const RATIO: f64 = 0.3;

pub struct ConcaveHull;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Params {
    layer: String,
    #[serde(flatten)]
    gathering: Gathering,
    /// From 0, the tightest, to 1, the convex hull. 0.3 by default.
    #[schemars(range(min = 0, max = 1))]
    ratio: Option<f64>,
    /// In place of `ratio`: the widest gap to bridge, in metres.
    max_edge_m: Option<f64>,
}

impl Algorithm for ConcaveHull {
    const NAME: &str = "concave_hull";
    const DESCRIPTION: &str = "A tight outline round each feature, each group, or all. Groups add `count`.";
    const GROUP: Group = Group::Shapes;
    const INPUTS: &[Input] = &[Input::new("layer", Takes::Geometry).with_fields(&["by"])];
    type Params = Params;

    fn prepare(params: &mut Params, inputs: &Inputs) -> Result<Message> {
        if let Some(metres) = params.max_edge_m {
            check_metres("max_edge_m", metres)?;
            if params.ratio.is_some() {
                bail!(
                    "invalid_arguments",
                    "Give \"{one}\" or \"{other}\", not both.",
                    one = "ratio",
                    other = "max_edge_m"
                );
            }
        }
        Ok(msg!("Draw a concave hull of {features}", features = params.gathering.prepare(inputs.layer("layer"))?))
    }

    fn run(params: Params, run: &mut Run) -> Result<Table> {
        let table = run.table("layer");
        let ruler = Ruler::new(Reader::new(&table).crs)?;
        let longest = params.max_edge_m.map_or(Longest::Ratio(params.ratio.unwrap_or(RATIO)), Longest::Length);
        let result = params.gathering.run(table, run, &mut |parts| concave_hull(parts, longest, &ruler))?;
        warn_of_flat(&result, run);
        Ok(result)
    }
}
