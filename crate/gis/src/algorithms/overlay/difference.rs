//! Erases what lies in any feature of `overlay`. It is the rest of what `clip` keeps, so the two add up to the layer.
//!
//! - Polygons erase polygons, lines and points, border included. Lines erase the lines that run exactly along them and the
//!   points on them. Points erase points. To erase what is merely near, buffer the overlay first.
//! - A feature stays one row, with its id and values. One that is wholly erased is left out.
//! - A feature that loses nothing is unchanged, with its Z and M. Rows without geometry are kept.

use super::pieces::Pieces;
use super::sides::{LAYER, Overlay, Sides};
use crate::algorithms::{Algorithm, Group, Input, Inputs, Run, Takes};
use alidade_message::{Message, Result, bail, count, msg};
use alidade_project::Table;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub struct Difference;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Params {
    layer: String,
    /// What to erase.
    overlay: String,
}

impl Algorithm for Difference {
    const NAME: &str = "difference";
    const DESCRIPTION: &str = "Erase: the parts of features that lie outside the overlay, with their own fields only.";
    const GROUP: Group = Group::Overlay;
    const INPUTS: &[Input] =
        &[Input::new("layer", Takes::Geometry), Input::new("overlay", Takes::Geometry).only_fields(&[])];
    type Params = Params;

    fn prepare(_: &mut Params, inputs: &Inputs) -> Result<Message> {
        let [layer, overlay] = ["layer", "overlay"].map(|param| inputs.layer(param));
        let lowest = (0..3).find(|&dimension| layer.data.has_dimension(dimension));
        let highest = (0..3).rfind(|&dimension| overlay.data.has_dimension(dimension));
        if highest.is_some() && highest < lowest {
            bail!(
                "wrong_geometry",
                "\"{overlay}\" has no area to erase from \"{layer}\". Buffer it first.",
                overlay = &overlay.name,
                layer = &layer.name
            );
        }
        Ok(msg!("Erase \"{overlay}\" from \"{layer}\"", overlay = &overlay.name, layer = &layer.name))
    }

    fn run(_: Params, run: &mut Run) -> Result<Table> {
        let sides = Sides::read(Overlay::Cuts, run)?;
        let mut pieces = Pieces::new(&sides);
        let census = pieces.add_masked(LAYER, false, 0.2..1.0, run)?;
        let [whole, cut, erased] =
            [census.outside, census.cut, census.inside].map(|rows| count(rows, "feature", "features"));
        run.note(msg!(
            "Kept {whole} whole, cut {cut}, and erased {erased} altogether.",
            whole = whole,
            cut = cut,
            erased = erased
        ));
        run.warn_of(&sides.both[LAYER].indexed.missing, |rows| msg!("Kept {rows} without geometry.", rows = rows));
        Ok(pieces.into_rows_of_layer(run))
    }
}
