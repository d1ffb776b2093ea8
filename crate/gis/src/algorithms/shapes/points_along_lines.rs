//! Points at even steps along each line, or round each polygon, measured on the geodesics from vertex to vertex.
//!
//! - The first is at the start, or `offset_m` from it. The end gets one if a step falls there, or with `include_end`.
//! - With `fraction` in place of `distance_m`, each feature gets one point: 0.5 is half way along.
//! - The parts and rings of a feature are measured one after another, with nothing for the gaps between them.
//! - Each point has its feature's fields and `along_m`. Z, M and time are interpolated.
//! - A feature that gets no point is reported.

use super::planar::Planar;
use super::rows::paths_of;
use super::rows::{check_metres, check_size, repeated};
use crate::algorithms::run::length;
use crate::algorithms::surface::Reader;
use crate::algorithms::{Algorithm, Group, Input, Inputs, Run, Takes};
use crate::crs::{Transform, shapes_in};
use crate::geometry::path::{Station, push_stations};
use crate::geometry::ruler::Ruler;
use alidade_message::{Message, Result, bail, msg};
use alidade_project::{Column, FieldType, GeometryKind, Shape, Shapes, Table, Value};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A step this many metres past the end is at the end.
const SLACK: f64 = 1e-6;
/// An edge of up to this many metres is straight in any CRS.
const SHORT: f64 = 50.0;

pub struct PointsAlongLines;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Params {
    layer: String,
    /// Metres between points.
    distance_m: Option<f64>,
    /// In place of `distance_m`: one point at this share of the length, such as 0.5.
    #[schemars(range(min = 0, max = 1))]
    fraction: Option<f64>,
    /// Metres from the start to the first point. 0 by default.
    #[schemars(range(min = 0))]
    offset_m: Option<f64>,
    /// Also put a point at the end.
    include_end: Option<bool>,
    /// Measure on the plane of this CRS, such as EPSG:27700, not on the ground.
    planar_crs: Option<String>,
}

impl Algorithm for PointsAlongLines {
    const NAME: &str = "points_along_lines";
    const DESCRIPTION: &str = "Points at a spacing along each line or outline, with its fields. Adds `along_m`.";
    const GROUP: Group = Group::Shapes;
    const INPUTS: &[Input] = &[Input::new("layer", Takes::Geometry)];
    type Params = Params;

    fn prepare(params: &mut Params, inputs: &Inputs) -> Result<Message> {
        let layer = &inputs.layer("layer").name;
        Ok(match (params.distance_m, params.fraction) {
            (Some(metres), None) => {
                check_metres("distance_m", metres)?;
                msg!("Put a point every {number} m along \"{layer}\"", number = metres, layer = layer)
            }
            (None, Some(share)) => {
                msg!("Put a point at {share} of the way along \"{layer}\"", share = share, layer = layer)
            }
            _ => bail!(
                "invalid_arguments",
                "Give either \"{one}\" or \"{other}\".",
                one = "distance_m",
                other = "fraction"
            ),
        })
    }

    fn run(params: Params, run: &mut Run) -> Result<Table> {
        let table = run.table("layer");
        let crs = Reader::new(&table).crs;
        let planar = Planar::asked(params.planar_crs.as_deref(), crs, run)?;
        let (ruler, unit, plane) = match &planar {
            Some(planar) => (Ruler::Flat, planar.unit, &planar.crs),
            None => (Ruler::new(crs)?, 1.0, crs),
        };
        let lines = shapes_in(&table, plane)?;
        let mut lengths = Vec::new();
        for shape in lines.iter() {
            lengths.push(edges(shape, &ruler, unit)?.last().map(|edge| edge.start + edge.metres));
        }
        let total: f64 = lengths.iter().flatten().sum();
        check_size(params.distance_m.map_or(0.0, |step| total / step), 0.0, "distance_m")?;

        let (mut shapes, mut rows, mut along) = (Shapes::default(), Vec::new(), Column::new(FieldType::Float));
        let mut skipped = Vec::new();
        for (row, shape) in lines.iter().enumerate() {
            let (edges, stops) = (edges(shape, &ruler, unit)?, lengths[row].map(|length| params.stops(length)));
            for metres in stops.unwrap_or_default() {
                let edge = &edges[edges.partition_point(|edge| edge.start + edge.metres < metres).min(edges.len() - 1)];
                push_stations(GeometryKind::Point, &[edge.station(metres, &ruler)?], edge.path, &mut shapes);
                along.push(Value::Float(metres));
            }
            skipped.extend((shapes.len() == rows.len()).then_some(table.ids[row]));
            rows.resize(shapes.len(), row);
            run.progress(row as f64 / table.len() as f64);
        }
        Transform::new(plane, crs)?.apply(shapes.vertices_mut())?;
        let mut result = repeated(&table, &rows, shapes);
        run.add_field(&mut result, "along_m", along);
        run.note(msg!("The lengths add up to {length}.", length = length(total)));
        run.warn_of(&skipped, |rows| {
            msg!("No point was made for {rows}, with no line or too short a one.", rows = rows)
        });
        Ok(result)
    }
}

impl Params {
    /// How far along a feature of this length each point is.
    fn stops(&self, length: f64) -> Vec<f64> {
        let first = self.offset_m.unwrap_or(0.0) + self.fraction.unwrap_or(0.0) * length;
        let stops = (0..).map(|step| first + f64::from(step) * self.distance_m.unwrap_or(f64::MAX));
        let mut stops: Vec<f64> = stops.take_while(|&stop| stop <= length + SLACK).collect();
        if self.include_end == Some(true) && stops.last().is_none_or(|&last| last < length - SLACK) {
            stops.push(length);
        }
        stops
    }
}

struct Edge<'a> {
    path: Shape<'a>,
    index: usize,
    /// Metres along the feature.
    start: f64,
    metres: f64,
}

impl Edge<'_> {
    fn station(&self, along: f64, ruler: &Ruler) -> Result<Station> {
        let (from, to) = (self.path.vertices()[self.index], self.path.vertices()[self.index + 1]);
        let share = (along - self.start) / self.metres;
        let is_straight = self.metres <= SHORT && (to.x - from.x).abs() < if ruler.is_degrees() { 0.01 } else { 1e4 };
        let (at, share) = match along - self.start {
            ..SLACK => (from, 0.0),
            past if past > self.metres - SLACK => (to, 1.0),
            _ if is_straight => (from + (to - from) * share, share),
            _ => (ruler.between(from, to, share)?, share),
        };
        Ok((at, self.index as f64 + share))
    }
}

/// `unit` is the metres in one of the ruler's.
fn edges<'a>(shape: Option<Shape<'a>>, ruler: &Ruler, unit: f64) -> Result<Vec<Edge<'a>>> {
    let (mut edges, mut start) = (Vec::new(), 0.0);
    for path in paths_of(shape) {
        for (index, ends) in path.vertices().windows(2).enumerate() {
            let metres = ruler.distance(ends[0], ends[1])? * unit;
            edges.push(Edge { path, index, start, metres });
            start += metres;
        }
    }
    Ok(edges)
}
