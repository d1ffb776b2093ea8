//! Squares or hexagons that cover a layer's extent, or a box. `cell_m` is the distance between the centres of neighbours: a
//! square's side, or a hexagon's width from flat to flat. A hexagon has a corner at the top, and an area of 0.866 `cell_m`².
//!
//! - Cells are laid out on a plane, from its origin, so grids of one size on one plane match. The receipt names the plane.
//!   It is `planar_crs`; or the layer's own CRS, if that is true to scale within 0.5 % there; or else an equal-area plane
//!   centred on the extent, where every cell has the same area on the ground. An extent that is too wide for that gets a
//!   cylindrical equal-area plane, where cells grow taller or flatter with latitude and end at the edges of the map.
//! - The result is in the layer's CRS, or without a layer in `planar_crs` or WGS84.
//! - `cell` numbers the cells from 1. `column` counts from the west and `row` from the south, both from 0.
//! - With `touching`, only the cells that meet a feature are kept.

use super::grid_plane::Plane;
use super::planar::Planar;
use super::rows::{check_metres, check_size, note_totals, whole_numbers};
use crate::algorithms::indexed::Indexed;
use crate::algorithms::surface::Reader;
use crate::algorithms::{Algorithm, Group, Input, Inputs, Run, Takes};
use crate::crs::{extent, metres_per_unit};
use crate::geometry::hull::{box_ring, outlined_by};
use crate::geometry::lattice::{Cell, Lattice};
use crate::geometry::{Bounds, Prepared};
use alidade_message::{Message, Result, bail, msg};
use alidade_project::{Crs, Shapes, Table};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub struct Grid;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Params {
    /// The layer whose extent to cover.
    layer: Option<String>,
    /// In place of that extent: west, south, east and north, in degrees.
    #[schemars(length(min = 4, max = 4))]
    bbox: Option<Vec<f64>>,
    /// Metres between the centres of neighbouring cells.
    cell_m: f64,
    /// Square by default.
    shape: Option<Cell>,
    /// Keep only the cells that meet a feature of the layer.
    touching: Option<bool>,
    /// Lay the cells out on the plane of this CRS, such as EPSG:3035.
    planar_crs: Option<String>,
}

impl Algorithm for Grid {
    const NAME: &str = "grid";
    const DESCRIPTION: &str =
        "Square or hexagon cells of a size in metres, over a layer or a box. Fields: `cell`, `column`, `row`.";
    const GROUP: Group = Group::Shapes;
    const INPUTS: &[Input] = &[Input::new("layer", Takes::Geometry).only_fields(&[])];
    type Params = Params;

    fn prepare(params: &mut Params, inputs: &Inputs) -> Result<Message> {
        check_metres("cell_m", params.cell_m)?;
        let is_box = |bbox: &[f64]| matches!(*bbox, [west, south, east, north] if west.abs().max(east.abs()) <= 360.0 && -90.0 <= south && south <= north && north <= 90.0);
        if params.bbox.as_deref().is_some_and(|bbox| !is_box(bbox)) {
            bail!(
                "invalid_arguments",
                "\"bbox\" is west, south, east and north, in degrees of longitude and latitude."
            );
        }
        let cells = match params.shape.unwrap_or_default() {
            Cell::Square => msg!("{number} m squares", number = params.cell_m),
            Cell::Hexagon => msg!("{number} m hexagons", number = params.cell_m),
        };
        Ok(match (&params.layer, &params.bbox) {
            (Some(_), _) => msg!("Lay {cells} over \"{layer}\"", cells = cells, layer = &inputs.layer("layer").name),
            (None, Some(_)) if params.touching != Some(true) => msg!("Lay {cells} over a box", cells = cells),
            (None, Some(_)) => bail!("invalid_arguments", "\"touching\" needs a \"layer\"."),
            (None, None) => {
                bail!("invalid_arguments", "Give either \"{one}\" or \"{other}\".", one = "layer", other = "bbox")
            }
        })
    }

    fn run(params: Params, run: &mut Run) -> Result<Table> {
        let table = run.next_table("layer");
        let own = table.as_ref().and_then(Table::crs).cloned();
        let asked = Planar::asked(params.planar_crs.as_deref(), &Crs::wgs84(), run)?.map(|planar| planar.crs);
        let crs = own.clone().or(asked.clone()).unwrap_or_else(Crs::wgs84);
        let view = match params.bbox.as_deref() {
            Some(&[west, south, east, north]) => {
                Some([west, south, if east < west { east + 360.0 } else { east }, north])
            }
            _ => table.as_ref().map(extent).transpose()?.flatten().map(|extent| extent.view),
        };
        let (mut shapes, mut places) = (Shapes::default(), Vec::new());
        if let Some([west, south, east, north]) = view {
            let view = Bounds { min: (west, south).into(), max: (east, north).into() };
            let plane = Plane::new(asked, own.as_ref(), view, run)?;
            let area = match table.as_ref().filter(|_| params.bbox.is_none() && crs.proj == plane.crs.proj) {
                Some(table) => outlined_by(box_ring(Bounds::of(Reader::new(table).shapes.vertices()))),
                None => plane.outline(view)?,
            };
            let area = Prepared::new(area, false);
            let lattice = Lattice::over(
                area.bounds(),
                params.shape.unwrap_or_default(),
                params.cell_m / metres_per_unit(&plane.crs),
            );
            check_size(lattice.cells(), 0.0, "cell_m")?;
            let features = table.filter(|_| params.touching == Some(true));
            let features = features.map(|table| Indexed::whole(&table, "layer", &crs, run)).transpose()?;
            let drawer = plane.drawer(&crs)?;
            for (index, (place, ring)) in lattice.rings().enumerate() {
                run.progress(index as f64 / lattice.cells());
                let cell = Prepared::new(vec![vec![ring]].into(), false);
                if !area.intersects(&cell) {
                    continue;
                }
                let cell = Prepared::new(drawer.draw(cell.into_parts().polygons)?.into(), false);
                let is_met = |features: &Indexed| {
                    features.near(&cell).into_iter().any(|row| features.rows[row].intersects(&cell))
                };
                if !cell.parts().is_empty() && features.as_ref().is_none_or(is_met) {
                    cell.parts().push_to(&mut shapes);
                    places.push(place);
                }
            }
        }
        let mut result = Table::with_shapes(shapes, crs);
        run.add_field(&mut result, "cell", whole_numbers(1..=places.len()));
        run.add_field(&mut result, "column", whole_numbers(places.iter().map(|place| place[0])));
        run.add_field(&mut result, "row", whole_numbers(places.iter().map(|place| place[1])));
        note_totals(None, &result, run)?;
        Ok(result)
    }
}
