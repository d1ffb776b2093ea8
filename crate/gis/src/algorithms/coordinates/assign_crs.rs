//! Says which coordinate system a layer's coordinates are really in. The numbers stay, so the layer moves on the map.
//! Use it for a layer that lies in the wrong place; to convert one that lies right, use `reproject`.
//!
//! - The receipt says where the layer now lies, and names the features far outside the area that the system is meant
//!   for, which is the sign of a wrong guess.
//! - Coordinates that the system cannot hold, such as metres taken for degrees, are an error.

use crate::algorithms::{Algorithm, Group, Input, Inputs, Run, Takes};
use crate::crs::{caveat, extent, rows_outside};
use alidade_message::{Message, Result, bail, msg, private};
use alidade_project::Table;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub struct AssignCrs;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Params {
    layer: String,
    /// The system that the coordinates are really in, such as EPSG:27700.
    crs: String,
}

impl Algorithm for AssignCrs {
    const NAME: &str = "assign_crs";
    const DESCRIPTION: &str = "The same rows and coordinates, declared to be in another system. It mends a layer that lies in the wrong place.";
    const GROUP: Group = Group::Shapes;
    const INPUTS: &[Input] = &[Input::new("layer", Takes::Geometry)];
    type Params = Params;

    fn prepare(params: &mut Params, inputs: &Inputs) -> Result<Message> {
        let crs = params.crs.split('"').nth(1).unwrap_or(&params.crs);
        Ok(msg!("Declare \"{layer}\" to be in {crs}", layer = &inputs.layer("layer").name, crs = crs))
    }

    fn run(params: Params, run: &mut Run) -> Result<Table> {
        let (crs, mut table) = (run.crs(&params.crs)?, run.table("layer"));
        let Some((shapes, own)) = &mut table.geometry else { return Ok(table) };
        let are_degrees = shapes.vertices().iter().all(|at| at.x.abs() <= 720.0 && at.y.abs() <= 100.0);
        if crs.is_geographic() && !are_degrees {
            bail!(
                "outside_crs",
                "The coordinates are not degrees, so they cannot be in {crs}. To convert them, use reproject.",
                crs = crs.name()
            );
        } else if !crs.is_geographic() && are_degrees && !shapes.vertices().is_empty() {
            run.warn(msg!(
                "The coordinates look like degrees, yet {crs} is projected. To convert them, use reproject.",
                crs = crs.name()
            ));
        }
        run.note(msg!(
            "No coordinate changed: they were taken as {from}, and now as {to}.",
            from = own.name(),
            to = crs.name()
        ));
        *own = crs.clone();
        if let Some(extent) = extent(&table)? {
            let bbox = extent.bbox.map(|degrees| format!("{degrees:.4}")).join(", ");
            run.note(msg!("In WGS84 the layer now spans {bbox} (west, south, east, north).", bbox = private(bbox)));
        }
        run.progress(0.5);
        run.warn_of(&rows_outside(&table, &crs)?, |features| {
            msg!("{features} now lie far outside the area that the system is meant for.", features = features)
        });
        caveat(&crs).into_iter().for_each(|caveat| run.warn(caveat));
        Ok(table)
    }
}
