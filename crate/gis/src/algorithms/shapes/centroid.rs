//! The centre of mass on the ellipsoid, so it is the same place in any CRS, and is right across 180° and over a pole.
//!
//! - It can lie outside a concave or multi-part feature. `point_on_surface` never does.
//! - Only the parts of the highest dimension count: polygons by area, lines by length, and points equally.
//! - Each feature keeps its fields. With `by` or `all`, each group gets one point, with the `by` fields, the `aggregates`
//!   and `count`; for points that is their mean centre. Where features overlap, each counts.
//! - A row without geometry is kept without, and reported.

use super::gathering::Gathering;
use super::planar::Planar;
use crate::algorithms::surface::Reader;
use crate::algorithms::{Algorithm, Group, Input, Inputs, Run, Takes};
use crate::geometry::Parts;
use crate::geometry::centre;
use crate::geometry::ruler::Ruler;
use alidade_message::{Message, Result, msg};
use alidade_project::Table;
use geo::Coord;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub struct Centroid;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Params {
    layer: String,
    #[serde(flatten)]
    gathering: Gathering,
    /// Measure on the plane of this CRS, such as EPSG:27700, not on the ground.
    planar_crs: Option<String>,
}

impl Algorithm for Centroid {
    const NAME: &str = "centroid";
    const DESCRIPTION: &str = "The centre of mass of each feature, or of each group, as a point. It may lie outside.";
    const GROUP: Group = Group::Shapes;
    const INPUTS: &[Input] = &[Input::new("layer", Takes::Geometry).with_fields(&["by"])];
    type Params = Params;

    fn prepare(params: &mut Params, inputs: &Inputs) -> Result<Message> {
        params.gathering.each_by_default();
        Ok(msg!("Find the centroid of {features}", features = params.gathering.prepare(inputs.layer("layer"))?))
    }

    fn run(params: Params, run: &mut Run) -> Result<Table> {
        let table = run.table("layer");
        let crs = Reader::new(&table).crs;
        let (planar, ruler) = (Planar::asked(params.planar_crs.as_deref(), crs, run)?, Ruler::new(crs)?);
        let point = |at: Option<Coord>| Parts { points: at.into_iter().collect(), ..Parts::default() };
        params.gathering.run(table, run, &mut |parts| match &planar {
            Some(planar) => planar.to_layer(point(centre::centroid(&planar.to_plane(parts)?))),
            None => centre::centroid_by(&ruler, &parts).map(point),
        })
    }
}
