//! Gives each row the geometry that a field holds as well-known text, such as `POINT (2.35 48.86)`, in place of any that it
//! had. All fields stay.
//!
//! - Z and M are kept, and nothing is repaired. PostGIS's `SRID=27700;` prefix names the CRS, unless `crs` does.
//! - A row whose text is empty, cannot be read, or gives a place that the CRS does not have, is kept without geometry, and
//!   reported. If no row gives a geometry, that is an error.

use super::points_from_xy::is_on_earth;
use crate::algorithms::{Algorithm, Group, Input, Inputs, Run, Takes};
use crate::geometry::ruler::Ruler;
use alidade_formats::from_wkt;
use alidade_message::{Message, Result, bail, count, msg};
use alidade_project::{Crs, Shapes, Table, Value};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub struct GeometryFromWkt;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Params {
    layer: String,
    /// The field with the text.
    field: String,
    /// The system that it is in. EPSG:4326 by default.
    crs: Option<String>,
}

impl Algorithm for GeometryFromWkt {
    const NAME: &str = "geometry_from_wkt";
    const DESCRIPTION: &str = "A geometry for each row from a field of well-known text. The same rows and fields.";
    const GROUP: Group = Group::Shapes;
    const INPUTS: &[Input] = &[Input::new("layer", Takes::Rows).with_fields(&["field"])];
    type Params = Params;

    fn prepare(params: &mut Params, inputs: &Inputs) -> Result<Message> {
        Ok(msg!(
            "Read the geometry of \"{layer}\" from {field}",
            layer = &inputs.layer("layer").name,
            field = &params.field
        ))
    }

    fn run(params: Params, run: &mut Run) -> Result<Table> {
        let table = run.table("layer");
        let texts = table.column(&params.field).expect("the field was checked");
        let read = |row: usize| if let Value::Text(text) = texts.get(row) { from_wkt(text.trim()) } else { None };
        let code = (0..table.len()).find_map(read).and_then(|(_, code)| code).filter(|_| params.crs.is_none());
        let crs =
            params.crs.clone().or(code.map(|code| code.to_string())).map_or(Ok(Crs::wgs84()), |text| run.crs(&text))?;
        let (ruler, mut shapes, mut unread, mut outside) =
            (Ruler::new(&crs)?, Shapes::default(), Vec::new(), Vec::new());
        for (row, &id) in table.ids.iter().enumerate() {
            match read(row) {
                Some((_, Some(own))) if params.crs.is_none() && own != code.unwrap_or(4326) => {
                    bail!(
                        "invalid_arguments",
                        "\"{field}\" mixes coordinate systems. Filter it to one at a time.",
                        field = &params.field
                    )
                }
                Some((shape, _)) if shape.vertices().iter().all(|&at| is_on_earth(at, &ruler)) => {
                    shapes.push(shape.get(0))
                }
                read => {
                    if read.is_some() {
                        outside.push(id)
                    } else {
                        unread.push(id)
                    }
                    shapes.push_null();
                }
            }
            run.progress(row as f64 / table.len() as f64);
        }
        if unread.len() + outside.len() == table.len() && !table.is_empty() {
            bail!(
                "invalid_arguments",
                "No row's \"{field}\" is well-known text of a place in {crs}. Check the field and \"crs\".",
                field = &params.field,
                crs = &crs.id
            );
        }
        let features = count(table.len() - unread.len() - outside.len(), "feature", "features");
        run.note(msg!("Read {features} in {crs}.", features = features, crs = &crs.id));
        run.warn_of(&unread, |rows| {
            msg!("There is no geometry for {rows}, whose text is empty or cannot be read.", rows = rows)
        });
        run.warn_of(&outside, |rows| {
            msg!("There is no geometry for {rows}, which the CRS has no place for.", rows = rows)
        });
        Ok(Table { geometry: Some((shapes, crs)), ..table })
    }
}
