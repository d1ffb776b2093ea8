//! Keeps what lies in the polygons of `overlay`, which count as one area even where they overlap. No field of `overlay`
//! is added: `intersect` does that.
//!
//! - Points and lines on the border are inside. Polygons that only touch it, and lines that only touch it at a point, are not.
//! - A feature stays one row, with its id, in however many parts it is cut. Its values are not shared out, so a
//!   population or a stored area is still that of the whole: `apportion` shares values out.
//! - A feature that is wholly inside is unchanged, with its Z and M. Rows without geometry are left out and reported.

use super::pieces::Pieces;
use super::sides::{LAYER, Overlay, Sides};
use crate::algorithms::{Algorithm, Group, Input, Inputs, Run, Takes};
use alidade_message::{Message, Result, count, msg};
use alidade_project::Table;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub struct Clip;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Params {
    layer: String,
    /// The polygons to keep the inside of.
    overlay: String,
}

impl Algorithm for Clip {
    const NAME: &str = "clip";
    const DESCRIPTION: &str = "The parts of features that lie in the overlay's polygons, with their own fields only.";
    const GROUP: Group = Group::Overlay;
    const INPUTS: &[Input] =
        &[Input::new("layer", Takes::Geometry), Input::new("overlay", Takes::Polygons).only_fields(&[])];
    type Params = Params;

    fn prepare(_: &mut Params, inputs: &Inputs) -> Result<Message> {
        Ok(msg!(
            "Clip \"{layer}\" to \"{overlay}\"",
            layer = &inputs.layer("layer").name,
            overlay = &inputs.layer("overlay").name
        ))
    }

    fn run(_: Params, run: &mut Run) -> Result<Table> {
        let sides = Sides::read(Overlay::Cuts, run)?;
        let mut pieces = Pieces::new(&sides);
        let census = pieces.add_masked(LAYER, true, 0.2..1.0, run)?;
        let outside = census.outside - sides.both[LAYER].indexed.missing.len();
        let [whole, cut, outside] = [census.inside, census.cut, outside].map(|rows| count(rows, "feature", "features"));
        run.note(msg!(
            "Kept {whole} whole, cut {cut}, and left out {outside} that lay outside.",
            whole = whole,
            cut = cut,
            outside = outside
        ));
        sides.warn_of_missing(LAYER, run);
        Ok(pieces.into_rows_of_layer(run))
    }
}
