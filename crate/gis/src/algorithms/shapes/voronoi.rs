//! Thiessen polygons: for each point, the ground that is nearer to it than to any other. They are true on the ellipsoid in
//! any CRS, across 180° and over the poles. A border is off by about 0.01 % of its distance from the points, and
//! by up to 0.2 % if they are continents apart.
//!
//! - The cells are clipped to the polygons of `overlay`, or else to the points' bounding box and a margin.
//! - Each row keeps its fields. Points at the same place each get the same cell, and are reported. A multi-point gets the
//!   cells of all its points.
//! - A row that has no point, or whose cell lies outside `overlay`, is kept without geometry, and reported.

use super::rows::{check_metres, note_totals, reshaped};
use crate::algorithms::indexed::Indexed;
use crate::algorithms::surface::{Ground, Reader};
use crate::algorithms::{Algorithm, Group, Input, Inputs, Run, Takes};
use crate::crs::{extent, shapes_in, wrap_longitude};
use crate::geometry::hull::{box_in_degrees, sort_unique};
use crate::geometry::overlay;
use crate::geometry::path::{PlaceMap, key};
use crate::geometry::ruler::Ruler;
use crate::geometry::valid::make_valid;
use crate::geometry::voronoi::Voronoi as Diagram;
use crate::geometry::{Bounds, Parts, Polygons, Prepared};
use alidade_message::{Message, Result, msg};
use alidade_project::{Crs, Shapes, Table};
use geo::Coord;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How far, in metres, an edge may stray as it moves to the layer's CRS.
const TOLERANCE: f64 = 0.01;
/// The metres round points that are all at one place.
const LONE_MARGIN: f64 = 1000.0;

pub struct Voronoi;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Params {
    layer: String,
    /// Polygons to clip the cells to. By default, a box round the points.
    overlay: Option<String>,
    /// Metres from the points to that box. By default, a tenth of its diagonal.
    margin_m: Option<f64>,
}

impl Algorithm for Voronoi {
    const NAME: &str = "voronoi";
    const DESCRIPTION: &str = "The area nearest to each point (Thiessen polygons), with its fields.";
    const GROUP: Group = Group::Shapes;
    const INPUTS: &[Input] =
        &[Input::new("layer", Takes::Points), Input::new("overlay", Takes::Polygons).only_fields(&[])];
    type Params = Params;

    fn prepare(params: &mut Params, inputs: &Inputs) -> Result<Message> {
        params.margin_m.filter(|&metres| metres != 0.0).map(|metres| check_metres("margin_m", metres)).transpose()?;
        let layer = &inputs.layer("layer").name;
        Ok(match params.overlay {
            Some(_) => msg!(
                "Draw the Voronoi cells of \"{layer}\" within \"{overlay}\"",
                layer = layer,
                overlay = &inputs.layer("overlay").name
            ),
            None => msg!("Draw the Voronoi cells of \"{layer}\"", layer = layer),
        })
    }

    fn run(params: Params, run: &mut Run) -> Result<Table> {
        let table = run.table("layer");
        let (ground, places) = (Ground::new(Reader::new(&table).crs, TOLERANCE)?, shapes_in(&table, &Crs::wgs84())?);
        let region = match run.next_table("overlay") {
            Some(overlay) => {
                let rows = Indexed::whole(&overlay, "overlay", &Crs::wgs84(), run)?.rows;
                overlay::union(rows.into_iter().flat_map(|row| row.into_parts().polygons).collect(), &|_| {})
            }
            None => box_round(&table, params.margin_m, &ground)?,
        };
        let points_of = |row: usize| places.get(row).map(Parts::of).unwrap_or_default().points.into_iter().map(site_at);
        let mut sites: Vec<Coord> = (0..table.len()).flat_map(points_of).collect();
        sort_unique(&mut sites);
        let numbers: PlaceMap<usize> = sites.iter().map(|&at| key(at)).zip(0..).collect();
        let mut diagram =
            Diagram::new(&sites, &region.iter().map(|polygon| Bounds::of(&polygon[0])).collect::<Vec<_>>())?;
        let (region, mut shapes, mut taken) =
            (Prepared::new(region.into(), false), Shapes::default(), vec![false; sites.len()]);
        let [mut pointless, mut outside, mut twins]: [Vec<u32>; 3] = Default::default();
        for (row, &id) in table.ids.iter().enumerate() {
            let mut own: Vec<usize> = points_of(row).map(|at| numbers[&key(at)]).collect();
            own.sort_unstable();
            own.dedup();
            twins.extend(own.iter().any(|&site| taken[site]).then_some(id));
            own.iter().for_each(|&site| taken[site] = true);
            let mut cells: Polygons = own.iter().flat_map(|&site| diagram.cell(site)).collect();
            if own.len() > 1 {
                cells = overlay::union(cells, &|_| {});
            }
            let cell = Prepared::new(cells.into(), false);
            let cell = if region.covers(&cell) { cell.into_parts() } else { cell.clipped(&region) };
            if own.is_empty() {
                pointless.push(id)
            } else {
                outside.extend(cell.is_empty().then_some(id))
            }
            Parts::from(ground.to_layer(cell.polygons)?).push_to(&mut shapes);
            run.progress(row as f64 / table.len() as f64);
        }
        Reader::new(&table).report_flattening(run);
        let result = reshaped(table, shapes);
        note_totals(None, &result, run)?;
        run.warn_of(&twins, |rows| {
            msg!("An earlier point is at the same place as {rows}, so their cells are the same.", rows = rows)
        });
        run.warn_of(&outside, |rows| {
            msg!("The cells of {rows} lie outside the area, so they have no geometry.", rows = rows)
        });
        run.warn_of(&pointless, |rows| msg!("There is no point, and so no cell, for {rows}.", rows = rows));
        Ok(result)
    }
}

/// One pair of numbers for one place, to a millimetre.
fn site_at(at: Coord) -> Coord {
    let [x, y] = [wrap_longitude(at.x), at.y].map(|degrees| (degrees * 1e8).round() / 1e8);
    Coord {
        x: if y.abs() >= 90.0 {
            0.0
        } else if x == -180.0 {
            180.0
        } else {
            x
        },
        y,
    }
}

/// Upright in the layer's CRS, and given in WGS84.
fn box_round(table: &Table, margin_m: Option<f64>, ground: &Ground) -> Result<Polygons> {
    let (reader, Some(extent)) = (Reader::new(table), extent(table)?) else { return Ok(Polygons::new()) };
    let (ruler, [west, south, east, north]) = (Ruler::new(reader.crs)?, extent.view);
    let Bounds { min, max } = match ruler {
        Ruler::Degrees => Bounds { min: (west, south).into(), max: (east, north).into() },
        _ => Bounds::of(reader.shapes.vertices()),
    };
    let scale = ruler.scale_at((min + max) / 2.0)?;
    let diagonal = scale.of(max - min);
    let reach =
        scale.reach(margin_m.unwrap_or(if min == max { LONE_MARGIN } else { diagonal.x.hypot(diagonal.y) / 10.0 }));
    let bounds = Bounds { min: min - reach, max: max + reach };
    if ruler.is_degrees() {
        return Ok(make_valid(vec![vec![box_in_degrees(bounds)]], true).0);
    }
    let Bounds { min, max } = bounds;
    let ring = vec![min, Coord { x: max.x, y: min.y }, max, Coord { x: min.x, y: max.y }];
    Ok(ground.to_wgs84(vec![vec![ring]].into())?.polygons)
}
