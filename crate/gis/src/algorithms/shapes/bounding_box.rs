//! The upright rectangle round the features in the layer's CRS, with its sides in the new fields `xmin`, `ymin`, `xmax` and
//! `ymax`, in that CRS's units.
//!
//! - By default each feature gets its own, and keeps its fields. With `by` or `all`, each group gets one, with the `by`
//!   fields, the `aggregates` and `count`. A layer of single points is one group unless `all` is false.
//! - A box with no width or no height is a line or a point. The receipt names those rows.
//! - In degrees, features that lie on both sides of 180°, within half the Earth, get a box across it, cut there. Its `xmin`
//!   is then above its `xmax`, as in GeoJSON.

use super::gathering::Gathering;
use super::gathering::warn_of_flat;
use crate::algorithms::surface::Reader;
use crate::algorithms::{Algorithm, Group, Input, Inputs, Run, Takes};
use crate::geometry::Parts;
use crate::geometry::hull;
use alidade_message::{Message, Result, msg};
use alidade_project::{Column, FieldType, Table, Value};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub struct BoundingBox;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Params {
    layer: String,
    #[serde(flatten)]
    gathering: Gathering,
}

impl Algorithm for BoundingBox {
    const NAME: &str = "bounding_box";
    const DESCRIPTION: &str =
        "The rectangle round each feature, each group, or all. Adds `xmin`, `ymin`, `xmax`, `ymax`.";
    const GROUP: Group = Group::Shapes;
    const INPUTS: &[Input] = &[Input::new("layer", Takes::Geometry).with_fields(&["by"])];
    type Params = Params;

    fn prepare(params: &mut Params, inputs: &Inputs) -> Result<Message> {
        Ok(msg!("Draw the bounding box of {features}", features = params.gathering.prepare(inputs.layer("layer"))?))
    }

    fn run(params: Params, run: &mut Run) -> Result<Table> {
        let table = run.table("layer");
        let (geographic, mut sides) = (Reader::new(&table).crs.is_geographic(), Vec::new());
        let mut result = params.gathering.run(table, run, &mut |parts| {
            let (shape, bounds) = hull::envelope(parts, geographic).unwrap_or((Parts::default(), [f64::NAN; 4]));
            sides.push(bounds);
            Ok(shape)
        })?;
        for (side, name) in ["xmin", "ymin", "xmax", "ymax"].into_iter().enumerate() {
            let values = sides.iter().map(|bounds| Value::Float(bounds[side]));
            run.add_field(&mut result, name, Column::from_values(FieldType::Float, values));
        }
        warn_of_flat(&result, run);
        Ok(result)
    }
}
