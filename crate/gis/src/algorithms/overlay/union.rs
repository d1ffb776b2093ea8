//! Cuts two layers by each other and keeps everything: the rows of `intersect`, then those of `symmetric_difference`. To
//! merge features into one, use `dissolve`; to stack layers uncut, `merge_layers`.
//!
//! - Each row has the fields of both layers, null on a side that it is not in. A name that both have gets `_2` on the
//!   overlay's side. A new field says where the piece lies: `both`, or the name of the one layer.
//! - Features of one layer that overlap do not cut each other, so their common ground comes out once for each.
//! - Points and lines are cut by polygons, which they leave whole. Rows without geometry are kept.
//! - Values are copied, not shared out.

use super::pieces::Pieces;
use super::sides::{LAYER, OVERLAY, Overlay, Sides};
use crate::algorithms::joining::new_name;
use crate::algorithms::{Algorithm, Group, Input, Inputs, Run, Takes};
use alidade_message::{Message, Result, msg};
use alidade_project::Table;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub struct Union;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Params {
    layer: String,
    overlay: String,
    /// The new field that holds "both" or the name of the one layer that a piece is in. By default "source".
    field: Option<String>,
}

impl Algorithm for Union {
    const NAME: &str = "union";
    const DESCRIPTION: &str =
        "Two layers cut by each other, all pieces kept, with the fields of both and `source`: a layer's name or both.";
    const GROUP: Group = Group::Overlay;
    const INPUTS: &[Input] = &[Input::new("layer", Takes::Geometry), Input::new("overlay", Takes::Geometry)];
    type Params = Params;

    fn prepare(params: &mut Params, inputs: &Inputs) -> Result<Message> {
        new_name(&mut params.field, "source")?;
        let [layer, overlay] = ["layer", "overlay"].map(|param| &inputs.layer(param).name);
        Ok(msg!("Make the union of \"{layer}\" and \"{overlay}\"", layer = layer, overlay = overlay))
    }

    fn run(params: Params, run: &mut Run) -> Result<Table> {
        let sides = Sides::read(Overlay::IsKept, run)?;
        let mut pieces = Pieces::new(&sides);
        pieces.add_pairs(None, 0.2..0.5, run)?;
        pieces.report_pairs(run);
        pieces.add_rest(LAYER, 0.5..0.75, run)?;
        pieces.add_rest(OVERLAY, 0.75..1.0, run)?;
        Ok(pieces.into_table(params.field.as_deref(), run))
    }
}
