//! Keeps what lies in one layer and not in the other: first the rest of each feature of `layer`, then of `overlay`.
//!
//! - Each row has the fields of both layers, null on the other side, and a field with the name of the layer that it came
//!   from. A name that both have gets `_2` on the overlay's side.
//! - A feature gives one row, in however many parts. `explode` gives a row a patch, and `dissolve` with
//!   `separate_disjoint` then merges the patches that touch.
//! - What erases what is as in `difference`. Rows without geometry are kept.

use super::pieces::Pieces;
use super::sides::{LAYER, OVERLAY, Overlay, Sides};
use crate::algorithms::joining::new_name;
use crate::algorithms::{Algorithm, Group, Input, Inputs, Run, Takes};
use alidade_message::{Message, Result, msg};
use alidade_project::Table;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub struct SymmetricDifference;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Params {
    layer: String,
    overlay: String,
    /// The new field with the name of the layer that a row came from. By default "source".
    field: Option<String>,
}

impl Algorithm for SymmetricDifference {
    const NAME: &str = "symmetric_difference";
    const DESCRIPTION: &str =
        "What lies in only one of two layers, a row a feature, with the fields of both and `source`, its layer's name.";
    const GROUP: Group = Group::Overlay;
    const INPUTS: &[Input] = &[Input::new("layer", Takes::Geometry), Input::new("overlay", Takes::Geometry)];
    type Params = Params;

    fn prepare(params: &mut Params, inputs: &Inputs) -> Result<Message> {
        new_name(&mut params.field, "source")?;
        let [layer, overlay] = ["layer", "overlay"].map(|param| &inputs.layer(param).name);
        Ok(msg!("Find what lies in only one of \"{layer}\" and \"{overlay}\"", layer = layer, overlay = overlay))
    }

    fn run(params: Params, run: &mut Run) -> Result<Table> {
        let sides = Sides::read(Overlay::IsKept, run)?;
        let mut pieces = Pieces::new(&sides);
        pieces.add_rest(LAYER, 0.2..0.6, run)?;
        pieces.add_rest(OVERLAY, 0.6..1.0, run)?;
        Ok(pieces.into_table(params.field.as_deref(), run))
    }
}
