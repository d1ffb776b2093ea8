//! Makes a row for each pair of features that share something, with the fields of both. A name that both have gets `_2` on
//! the overlay's side.
//!
//! - A piece has the lower dimension of the two: lines and polygons give lines, whichever is `layer`. Polygons that only
//!   touch give nothing, nor do lines that only cross, unless `keep` asks for lines or points.
//! - Where features of `overlay` overlap, the same ground comes out once for each. So does a point or line on a border
//!   that two polygons share.
//! - Values are copied, not shared out: a population is still that of the whole feature. `apportion` shares values out.
//! - A feature that lies wholly in another keeps its geometry, with its Z and M. Rows without geometry are left out and reported.

use super::pieces::Pieces;
use super::sides::{LAYER, OVERLAY, Overlay, Sides};
use crate::algorithms::{Algorithm, Group, Input, Inputs, Run, Takes};
use alidade_message::{Message, Result, msg};
use alidade_project::Table;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub struct Intersect;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Params {
    layer: String,
    overlay: String,
    /// Only this of what is shared: points gives where lines cross, lines the borders that polygons share.
    keep: Option<Keep>,
}

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Keep {
    Points,
    Lines,
    Polygons,
}

impl Algorithm for Intersect {
    const NAME: &str = "intersect";
    const DESCRIPTION: &str = "A row for what each pair of features shares, with the fields of both. A clash gets _2.";
    const GROUP: Group = Group::Overlay;
    const INPUTS: &[Input] = &[Input::new("layer", Takes::Geometry), Input::new("overlay", Takes::Geometry)];
    type Params = Params;

    fn prepare(_: &mut Params, inputs: &Inputs) -> Result<Message> {
        let [layer, overlay] = ["layer", "overlay"].map(|param| &inputs.layer(param).name);
        Ok(msg!("Intersect \"{layer}\" with \"{overlay}\"", layer = layer, overlay = overlay))
    }

    fn run(params: Params, run: &mut Run) -> Result<Table> {
        let sides = Sides::read(Overlay::Cuts, run)?;
        let mut pieces = Pieces::new(&sides);
        pieces.add_pairs(params.keep.map(|keep| keep as u8), 0.2..1.0, run)?;
        pieces.report_matches(run);
        [LAYER, OVERLAY].into_iter().for_each(|side| sides.warn_of_missing(side, run));
        Ok(pieces.into_table(None, run))
    }
}
