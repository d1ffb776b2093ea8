//! Moves a layer into another coordinate system. It stays where it is on the Earth; its coordinates change.
//!
//! - Each vertex is moved, and none is added. Rows, ids, fields, Z, M and times stay as they are; heights are not
//!   shifted or converted to the new unit.
//! - A long edge that is straight in one system is curved in another. With `densify`, lines and rings get the vertices
//!   that keep them on their course, and lose Z, M and times.
//! - The datum is shifted. The receipt says how well, and names the features far outside the area that the new system
//!   is meant for.
//! - A position that the new system cannot hold, such as a pole in Web Mercator, is an error.

use crate::algorithms::{Algorithm, Group, Input, Inputs, Run, Takes};
use crate::crs::{Transform, caveat, rows_outside};
use alidade_message::{Message, Result, count, msg};
use alidade_project::{GeometryKind, Shape, Shapes, Table};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub struct Reproject;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Params {
    layer: String,
    /// Such as EPSG:27700; or WKT, or a PROJ string.
    crs: String,
    /// Add vertices where long edges bend. Default false.
    densify: Option<bool>,
}

impl Algorithm for Reproject {
    const NAME: &str = "reproject";
    const DESCRIPTION: &str = "The same rows in another coordinate system, at the same place on the Earth.";
    const GROUP: Group = Group::Shapes;
    const INPUTS: &[Input] = &[Input::new("layer", Takes::Geometry)];
    type Params = Params;

    fn prepare(params: &mut Params, inputs: &Inputs) -> Result<Message> {
        let crs = params.crs.split('"').nth(1).unwrap_or(&params.crs);
        Ok(msg!("Reproject \"{layer}\" to {crs}", layer = &inputs.layer("layer").name, crs = crs))
    }

    fn run(params: Params, run: &mut Run) -> Result<Table> {
        let (crs, mut table) = (run.crs(&params.crs)?, run.table("layer"));
        let outside = rows_outside(&table, &crs)?;
        run.progress(0.4);
        let Some((shapes, own)) = &mut table.geometry else { return Ok(table) };
        let transform = Transform::new(own, &crs)?;
        if transform.is_identity() {
            run.note(msg!("The layer was in {crs} already, so no coordinate changed.", crs = crs.name()));
            *own = crs;
            return Ok(table);
        }
        if params.densify == Some(true) {
            if shapes.has_z() || shapes.has_m() {
                run.warn(msg!("Z and M values were left out, since new vertices have none."));
            }
            let mut moved = Shapes::default();
            for shape in shapes.iter() {
                match shape {
                    Some(shape) => push_densified(shape, &transform, &mut moved)?,
                    None => moved.push_null(),
                }
            }
            let added = moved.vertices().len() - shapes.vertices().len();
            run.note(msg!("Added {vertices} along edges.", vertices = count(added, "vertex", "vertices")));
            *shapes = moved;
        } else {
            transform.apply(shapes.vertices_mut())?;
        }
        run.note(msg!("Moved the coordinates from {from} to {to}.", from = own.name(), to = crs.name()));
        [caveat(own), caveat(&crs)].into_iter().flatten().for_each(|caveat| run.warn(caveat));
        run.warn_of(&outside, |features| {
            msg!("{features} lie far outside the area that the new system is meant for.", features = features)
        });
        *own = crs;
        Ok(table)
    }
}

fn push_densified(shape: Shape, transform: &Transform, moved: &mut Shapes) -> Result<()> {
    match shape.kind() {
        GeometryKind::LineString => moved.push_vertices(shape.kind(), &transform.path(shape.vertices())?),
        kind if kind.holds_vertices() => {
            let mut points = shape.vertices().to_vec();
            transform.apply(&mut points)?;
            moved.push_vertices(kind, &points);
        }
        kind => {
            let part = moved.open(kind);
            shape.parts().try_for_each(|inner| push_densified(inner, transform, moved))?;
            moved.close(part);
        }
    }
    Ok(())
}
