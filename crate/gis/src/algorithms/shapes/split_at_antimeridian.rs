//! Cuts features where they cross 180°, as GeoJSON asks, so that other programs do not draw them across the whole map. Each
//! row stays one row, and what was cut becomes a multi-line or a multi-polygon. Longitudes past ±180 are brought within.
//!
//! - A line goes the short way round. It is cut where its geodesic meets 180°, so its length does not change; Z, M and time
//!   are interpolated.
//! - A polygon's edge crosses if its longitudes differ by more than 270°, and is cut as it is drawn, so the area does not
//!   change. A ring that circles the Earth is closed over the nearer pole.
//! - Features that do not cross stay exactly as they are. The layer must be in degrees: split first, then reproject.

use super::rows::{has_measures, warn_of_flattened};
use super::rows::{note_totals, repeated, simple_parts, warn_of_missing};
use crate::algorithms::surface::Reader;
use crate::algorithms::{Algorithm, Group, Input, Inputs, Run, Takes};
use crate::crs::wrap_longitude;
use crate::geometry::Parts;
use crate::geometry::antimeridian::{along_geodesic, cut_line, cut_polygons, leaves_the_map};
use crate::geometry::eastward;
use crate::geometry::path::{push_parts, push_stations, stations};
use alidade_message::{Message, Result, bail, count, msg};
use alidade_project::{GeometryKind, Shape, Shapes, Table};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub struct SplitAtAntimeridian;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Params {
    layer: String,
}

impl Algorithm for SplitAtAntimeridian {
    const NAME: &str = "split_at_antimeridian";
    const DESCRIPTION: &str =
        "Cut lines and polygons that cross 180° into multi-part features. The same rows and fields.";
    const GROUP: Group = Group::Shapes;
    const INPUTS: &[Input] = &[Input::new("layer", Takes::Geometry)];
    type Params = Params;

    fn prepare(_: &mut Params, inputs: &Inputs) -> Result<Message> {
        let layer = inputs.layer("layer");
        if layer.data.geometry.as_ref().is_some_and(|geometry| !geometry.crs.is_geographic()) {
            bail!(
                "wrong_crs",
                "\"{layer}\" is not in degrees, so it has no 180° to be cut at. Reproject it to EPSG:4326 first.",
                layer = &layer.name
            );
        }
        Ok(msg!("Split \"{layer}\" at the antimeridian", layer = &layer.name))
    }

    fn run(_: Params, run: &mut Run) -> Result<Table> {
        let table = run.table("layer");
        let (mut shapes, mut changed, mut repaired, mut flattened) = (Shapes::default(), 0, Vec::new(), Vec::new());
        for (row, shape) in Reader::new(&table).shapes.iter().enumerate() {
            run.progress(row as f64 / table.len() as f64);
            let Some(shape) = shape.filter(|&shape| simple_parts(Some(shape)).into_iter().any(crosses)) else {
                shapes.push(shape);
                continue;
            };
            let mut pieces = Shapes::default();
            for part in simple_parts(Some(shape)) {
                match part.kind() {
                    GeometryKind::Polygon => {}
                    GeometryKind::LineString => {
                        let lines = cut_line(part.vertices(), &along_geodesic);
                        lines.iter().for_each(|line| push_stations(GeometryKind::LineString, line, part, &mut pieces));
                    }
                    kind => {
                        let mut points = stations(part.vertices());
                        points.iter_mut().for_each(|(at, _)| at.x = wrap_longitude(at.x));
                        push_stations(kind, &points, part, &mut pieces);
                    }
                }
            }
            let (polygons, was_invalid) = cut_polygons(Parts::of(shape).polygons);
            repaired.extend(was_invalid.then_some(table.ids[row]));
            flattened.extend((has_measures(shape) && !polygons.is_empty()).then_some(table.ids[row]));
            polygons.into_iter().for_each(|polygon| Parts::from(vec![polygon]).push_to(&mut pieces));
            let was_multi = shape.kind() >= GeometryKind::MultiPoint;
            push_parts(&pieces.iter().flatten().collect::<Vec<_>>(), was_multi, &mut shapes);
            changed += 1;
        }
        let result = repeated(&table, &(0..table.len()).collect::<Vec<_>>(), shapes);
        run.note(msg!("Found {features} across 180°, or beyond it.", features = count(changed, "feature", "features")));
        note_totals(Some(&table), &result, run)?;
        run.warn_of(&repaired, |rows| msg!("Invalid polygons were repaired for this step in {rows}.", rows = rows));
        warn_of_flattened(&flattened, run);
        warn_of_missing(&table, run);
        Ok(result)
    }
}

fn crosses(part: Shape) -> bool {
    let path = part.vertices();
    let jumps = |start: usize| eastward(path, start, false) != path[start + 1].x - path[start].x;
    match part.kind() {
        GeometryKind::Polygon => Parts::of(part).polygons.iter().any(leaves_the_map),
        kind => {
            path.iter().any(|at| at.x.abs() > 180.0)
                || (kind == GeometryKind::LineString && (0..path.len() - 1).any(jumps))
        }
    }
}
