//! Cuts each long edge into equal steps along the geodesic, the shortest way on the ellipsoid. So a line between two
//! airports becomes its great-circle route, and keeps its course in any projection.
//!
//! - With `as_drawn`, the new vertices stay on the edge as it is drawn in the layer's CRS. Use that for a border that
//!   follows a parallel. The side of a box that is wider than half the Earth always stays as drawn.
//! - The old vertices stay exactly. Z, M and time are interpolated, and a shared border gets the same vertices on both sides.
//! - A line that crosses 180° is not cut; `split_at_antimeridian` does that.

use super::rows::note_vertices;
use super::rows::{check_metres, check_size, mended, note_totals, revalidated, warn_of_missing};
use crate::algorithms::surface::Reader;
use crate::algorithms::{Algorithm, Group, Input, Inputs, Run, Takes};
use crate::geometry::densify::Densifier;
use crate::geometry::path::{Role, rewrite, stations};
use crate::geometry::ruler::Ruler;
use crate::geometry::{Parts, closed};
use alidade_message::{Message, Result, msg};
use alidade_project::{Shapes, Table};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub struct Densify;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Params {
    layer: String,
    /// The longest edge, in metres on the ground.
    distance_m: f64,
    /// Follow the edges as they are drawn in the layer's CRS, not the geodesics.
    as_drawn: Option<bool>,
}

impl Algorithm for Densify {
    const NAME: &str = "densify";
    const DESCRIPTION: &str = "Add vertices along geodesics, so that no edge is longer than a distance.";
    const GROUP: Group = Group::Shapes;
    const INPUTS: &[Input] = &[Input::new("layer", Takes::Geometry)];
    type Params = Params;

    fn prepare(params: &mut Params, inputs: &Inputs) -> Result<Message> {
        check_metres("distance_m", params.distance_m)?;
        Ok(msg!(
            "Densify \"{layer}\" to a vertex every {number} m",
            layer = &inputs.layer("layer").name,
            number = params.distance_m
        ))
    }

    fn run(params: Params, run: &mut Run) -> Result<Table> {
        let table = mended(run.table("layer"), run);
        let (reader, mut shapes) = (Reader::new(&table), Shapes::default());
        let ruler = Ruler::new(reader.crs)?;
        let densifier =
            Densifier { ruler: &ruler, longest: params.distance_m, as_drawn: params.as_drawn == Some(true) };
        let mut gain = 0.0;
        for parts in reader.shapes.iter().flatten().map(Parts::of) {
            for line in &parts.lines {
                gain += densifier.gain(line, false)?;
            }
            for ring in parts.polygons.iter().flatten() {
                gain += densifier.gain(&closed(ring), true)?;
            }
        }
        check_size(0.0, gain, "distance_m")?;
        for (row, shape) in reader.shapes.iter().enumerate() {
            rewrite(shape, &mut shapes, &mut |path, role| match role {
                Role::Points => Ok(stations(path)),
                _ => densifier.path(path, role == Role::Ring),
            })?;
            run.progress(row as f64 / table.len() as f64);
        }
        let result = revalidated(&table, &shapes, run);
        note_vertices(&table, &result, run);
        note_totals(Some(&table), &result, run)?;
        warn_of_missing(&table, run);
        Ok(result)
    }
}
