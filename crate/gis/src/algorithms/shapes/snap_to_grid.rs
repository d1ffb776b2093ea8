//! Rounds each coordinate to the nearest multiple of a cell, to drop false precision, to make files smaller, or to hide exact
//! places.
//!
//! - `cell_units` is in the layer's own units, so 0.00001 rounds degrees to five decimals.
//! - `cell_m` is in the metres of a projected layer's CRS. For a layer in degrees, rows of the grid are that far apart on
//!   the ground, and so are the nodes along each row.
//! - Equal vertices stay equal, so shared borders stay shared. Z and M stay.
//! - Polygons that rounding makes invalid are repaired, which can put a crossing off the grid. A feature that would shrink
//!   to nothing is left as it was. The receipt names both.

use super::moves::Moves;
use super::rows::{check_metres, mended};
use crate::algorithms::surface::Reader;
use crate::algorithms::{Algorithm, Group, Input, Inputs, Run, Takes};
use crate::crs::metres_per_unit;
use crate::geometry::path::{rewrite, stations};
use crate::geometry::ruler::Ruler;
use crate::ground;
use alidade_message::{Message, Result, bail, msg};
use alidade_project::{Shapes, Table};
use geo::Coord;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub struct SnapToGrid;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Params {
    layer: String,
    /// The grid's spacing in metres.
    cell_m: Option<f64>,
    /// In place of `cell_m`: the spacing in the layer's units, such as 0.00001 degrees.
    cell_units: Option<f64>,
}

impl Algorithm for SnapToGrid {
    const NAME: &str = "snap_to_grid";
    const DESCRIPTION: &str = "Round coordinates to a grid, in metres or in the layer's own units.";
    const GROUP: Group = Group::Shapes;
    const INPUTS: &[Input] = &[Input::new("layer", Takes::Geometry)];
    type Params = Params;

    fn prepare(params: &mut Params, inputs: &Inputs) -> Result<Message> {
        let layer = &inputs.layer("layer").name;
        Ok(match (params.cell_m, params.cell_units) {
            (Some(metres), None) => {
                check_metres("cell_m", metres)?;
                msg!("Snap \"{layer}\" to a grid of {number} m", layer = layer, number = metres)
            }
            (None, Some(units @ 1e-12..=1e7)) => {
                msg!("Snap \"{layer}\" to a grid of {number}", layer = layer, number = units)
            }
            (None, Some(_)) => bail!("invalid_arguments", "\"cell_units\" is from 0.000000000001 to 10,000,000."),
            _ => bail!(
                "invalid_arguments",
                "Give either \"{one}\" or \"{other}\".",
                one = "cell_m",
                other = "cell_units"
            ),
        })
    }

    fn run(params: Params, run: &mut Run) -> Result<Table> {
        let table = mended(run.table("layer"), run);
        let (reader, mut shapes, mut moves) = (Reader::new(&table), Shapes::default(), Moves::default());
        let ruler = Ruler::new(reader.crs)?;
        let (metres, unit) = (params.cell_m.unwrap_or_default(), metres_per_unit(reader.crs));
        let node = |at: Coord| match params.cell_units {
            None if ruler.is_degrees() => on_the_ground(at, metres),
            units => {
                let [x, y] = [at.x, at.y].map(|value| rounded(value, units.unwrap_or(metres / unit)));
                if ruler.is_degrees() { on_the_map(at, Coord { x, y }) } else { Coord { x, y } }
            }
        };
        for (row, shape) in reader.shapes.iter().enumerate() {
            rewrite(shape, &mut shapes, &mut |path, role| {
                moves.record(
                    path,
                    stations(path).into_iter().map(|(at, index)| (node(at), index)).collect(),
                    role,
                    &ruler,
                )
            })?;
            run.progress(row as f64 / table.len() as f64);
        }
        moves.finish(&table, &shapes, run)
    }
}

fn rounded(value: f64, cell: f64) -> f64 {
    // Dividing by 10 gives 0.3, where multiplying by 0.1 gives 0.30000000000000004.
    let per_unit = (1.0 / cell).round();
    let is_fraction = (per_unit * cell - 1.0).abs() < 1e-12;
    0.0 + if is_fraction { (value * per_unit).round() / per_unit } else { (value / cell).round() * cell }
}

/// Rows are evenly spaced in latitude, which is true to 0.6 %.
fn on_the_ground(at: Coord, metres: f64) -> Coord {
    let y = rounded(at.y, metres / ground::metres_per_degree(45.0).y).clamp(-90.0, 90.0);
    on_the_map(at, Coord { x: rounded(at.x, (metres / ground::metres_per_degree(y).x).min(360.0)), y })
}

/// A vertex on 180° stays there, so that the two sides still meet, and none is pushed over an edge of the map.
fn on_the_map(old: Coord, new: Coord) -> Coord {
    let x = match old.x.abs() {
        180.0 => old.x,
        ..180.0 => new.x.clamp(-180.0, 180.0),
        _ => new.x,
    };
    Coord { x, y: new.y.clamp(-90.0, 90.0) }
}
