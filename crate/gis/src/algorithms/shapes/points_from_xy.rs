//! Gives each row a point from two of its fields, in place of any geometry that it had. All fields stay.
//!
//! - The fields hold numbers, or text that is a number, with a decimal point or a decimal comma.
//! - A row whose fields are empty, are not numbers, or give a place that `crs` does not have, is kept without geometry,
//!   and reported. If no row gives a place, that is an error.

use crate::algorithms::{Algorithm, Group, Input, Inputs, Run, Takes};
use crate::geometry::ruler::Ruler;
use alidade_message::{Message, Result, bail, count, msg};
use alidade_project::{Crs, GeometryKind, Measures, Shapes, Table, Value};
use geo::Coord;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub struct PointsFromXy;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Params {
    layer: String,
    /// The field with the longitude or easting.
    x: String,
    /// The field with the latitude or northing.
    y: String,
    /// The field with the height.
    z: Option<String>,
    /// The system that they are in. EPSG:4326 by default.
    crs: Option<String>,
}

impl Algorithm for PointsFromXy {
    const NAME: &str = "points_from_xy";
    const DESCRIPTION: &str = "A point for each row from its x and y fields. The same rows and fields.";
    const GROUP: Group = Group::Shapes;
    const INPUTS: &[Input] = &[Input::new("layer", Takes::Rows).with_fields(&["x", "y", "z"])];
    type Params = Params;

    fn prepare(params: &mut Params, inputs: &Inputs) -> Result<Message> {
        Ok(msg!(
            "Make points of \"{layer}\" from {x} and {y}",
            layer = &inputs.layer("layer").name,
            x = &params.x,
            y = &params.y
        ))
    }

    fn run(params: Params, run: &mut Run) -> Result<Table> {
        let crs = params.crs.as_deref().map_or(Ok(Crs::wgs84()), |text| run.crs(text))?;
        let (table, ruler, mut shapes) = (run.table("layer"), Ruler::new(&crs)?, Shapes::default());
        let [x, y, z] = [Some(&params.x), Some(&params.y), params.z.as_ref()].map(|name| table.column(name?));
        let (mut blank, mut outside) = (Vec::new(), Vec::new());
        for (row, &id) in table.ids.iter().enumerate() {
            let [x, y, z] = [x, y, z].map(|column| number(column?.get(row)));
            match x.zip(y).map(Coord::from) {
                Some(at) if is_on_earth(at, &ruler) => {
                    let point = shapes.open(GeometryKind::Point);
                    shapes.vertex_with(at, Measures { z: z.unwrap_or(f64::NAN), ..Measures::NONE });
                    shapes.close(point);
                }
                at => {
                    if at.is_some() {
                        outside.push(id)
                    } else {
                        blank.push(id)
                    }
                    shapes.push_null();
                }
            }
            run.progress(row as f64 / table.len() as f64);
        }
        if shapes.vertices().is_empty() && !table.is_empty() {
            bail!(
                "invalid_arguments",
                "No row's \"{x}\" and \"{y}\" give a place in {crs}. Check the fields, their order and \"crs\".",
                x = &params.x,
                y = &params.y,
                crs = &crs.id
            );
        }
        run.note(msg!(
            "Made {points} in {crs}.",
            points = count(shapes.vertices().len(), "point", "points"),
            crs = &crs.id
        ));
        run.warn_of(&blank, |rows| {
            msg!("There is no geometry for {rows}, where a coordinate is not a number.", rows = rows)
        });
        run.warn_of(&outside, |rows| {
            msg!("There is no geometry for {rows}, which the CRS has no place for.", rows = rows)
        });
        Ok(Table { geometry: Some((shapes, crs)), ..table })
    }
}

fn number(value: Value) -> Option<f64> {
    match value {
        Value::Text(text) => text.trim().replacen(',', ".", 1).parse().ok(),
        value => value.as_f64(),
    }
    .filter(|number: &f64| number.is_finite())
}

pub(super) fn is_on_earth(at: Coord, ruler: &Ruler) -> bool {
    ruler.to_degrees(at).is_ok_and(|at| at.x.abs() <= 360.0 && at.y.abs() <= 90.0)
}
