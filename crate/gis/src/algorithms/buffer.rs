use super::run::area;
use super::surface::{Ground, Reader, area_m2};
use super::{Algorithm, Group, Input, Inputs, Run, Takes};
use crate::geometry::{self, Bounds, BoxTree, Parts, Polygons, overlay, valid::make_valid};
use alidade_message::{Message, Result, bail, msg};
use alidade_project::{Shapes, Table};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::f64::consts::FRAC_PI_2;

/// The fewest that give a circle's area to 0.1 %.
const SEGMENTS: usize = 21;
/// Half a gigabyte of coordinates. Past it, circles get fewer.
const MOST_VERTICES: usize = 32_000_000;
/// Short of a quarter of the way round the Earth, so that no circle holds both poles.
const LONGEST: f64 = 9_000_000.0;
const SHORTEST: f64 = 0.01;
/// Rows that are merged at a time, so that their buffers are never all in memory.
const BATCH: usize = 8192;

pub struct Buffer;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Params {
    layer: String,
    /// Metres on the ground, whatever the layer's CRS. Negative shrinks polygons.
    distance_m: f64,
    /// Merge all the buffers into one feature, with no fields.
    dissolve: Option<bool>,
    /// Edges in a quarter circle. The default gives areas to 0.1 %.
    #[schemars(range(min = 2, max = 90))]
    segments: Option<usize>,
}

impl Algorithm for Buffer {
    const NAME: &str = "buffer";
    const DESCRIPTION: &str = "The area within a distance of each feature.";
    const GROUP: Group = Group::Shapes;
    const INPUTS: &[Input] = &[Input::new("layer", Takes::Geometry)];
    type Params = Params;

    fn prepare(params: &mut Params, inputs: &Inputs) -> Result<Message> {
        let (layer, metres) = (inputs.layer("layer"), params.distance_m);
        if !(SHORTEST..=LONGEST).contains(&metres.abs()) {
            bail!("invalid_arguments", "\"distance_m\" is in metres, from 0.01 to 9,000,000, or the negative of that.");
        }
        if metres < 0.0 && Input::new("layer", Takes::Polygons).check(layer).is_err() {
            bail!(
                "invalid_arguments",
                "A negative distance shrinks polygons, and \"{layer}\" has none.",
                layer = &layer.name
            );
        }
        let distance = if metres.abs() >= 1000.0 && metres % 100.0 == 0.0 {
            msg!("{number} km", number = metres / 1000.0)
        } else {
            msg!("{number} m", number = metres)
        };
        Ok(match params.dissolve {
            Some(true) => msg!("Buffer \"{layer}\" by {distance}, merged", layer = &layer.name, distance = distance),
            _ => msg!("Buffer \"{layer}\" by {distance}", layer = &layer.name, distance = distance),
        })
    }

    fn run(params: Params, run: &mut Run) -> Result<Table> {
        let table = run.table("layer");
        let mut reader = Reader::new(&table);
        let segments = params.segments.unwrap_or_else(|| affordable_segments(reader.shapes, run));
        let buffer = geometry::buffer::Buffer::new(params.distance_m, segments);
        let ground = Ground::new(reader.crs, buffer.tolerance())?;
        let (mut before, mut after, mut vanished) = (0.0, 0.0, Vec::new());
        let mut around = |row: usize| -> Result<Polygons> {
            let parts = ground.to_wgs84(reader.read(row))?;
            before += area_m2(&parts.polygons);
            let (is_empty, only_points) = (parts.is_empty(), parts.lines.is_empty() && parts.polygons.is_empty());
            let polygons = buffer.around(parts);
            if polygons.is_empty() && !is_empty {
                vanished.push(table.ids[row]);
            }
            // Edges that nearly touched on their plane may cross in degrees.
            Ok(if only_points { polygons } else { make_valid(polygons, false).0 })
        };

        let (mut shapes, dissolve) = (Shapes::default(), params.dissolve == Some(true));
        let mut write = |polygons: Polygons| {
            after += area_m2(&polygons);
            ground.to_layer(polygons).map(|polygons| Parts::from(polygons).push_to(&mut shapes))
        };
        if dissolve {
            let (rows, mut merged) = (near_together(&table), Polygons::new());
            for (index, batch) in rows.chunks(BATCH).enumerate() {
                let pieces = batch.iter().map(|&row| around(row)).collect::<Result<Vec<_>>>()?;
                let progress =
                    |done| run.progress(((index * BATCH) as f64 + done * batch.len() as f64) / rows.len() as f64);
                merged.extend(overlay::union(pieces.into_iter().flatten().collect(), &progress));
            }
            if !merged.is_empty() {
                write(if rows.len() > BATCH { overlay::union(merged, &|_| {}) } else { merged })?;
            }
        } else {
            for row in 0..table.len() {
                write(around(row)?)?;
                run.progress(row as f64 / table.len() as f64);
            }
        }

        if before > 0.0 {
            run.note(msg!("The polygons' areas added up to {area} before.", area = area(before)));
        }
        run.note(match dissolve {
            true => msg!("The merged buffer covers {area}.", area = area(after)),
            false => msg!("The buffers' areas add up to {area}, overlaps counted each time.", area = area(after)),
        });
        reader.report(run);
        reader.report_flattening(run);
        run.warn_of(&reader.missing, |rows| msg!("There is no geometry, and so no buffer, for {rows}.", rows = rows));
        run.warn_of(&vanished, |rows| msg!("Shrinking left no geometry of {rows}.", rows = rows));
        let crs = reader.crs.clone();
        Ok(if dissolve { Table::with_shapes(shapes, crs) } else { Table { geometry: Some((shapes, crs)), ..table } })
    }
}

fn affordable_segments(shapes: &Shapes, run: &mut Run) -> usize {
    let mut circles = 1;
    for shape in shapes.iter().flatten() {
        geometry::visit_simple(shape, &mut |dimension, part| {
            circles += if dimension == 0 { part.vertices().len() } else { 1 }
        });
    }
    let segments = (MOST_VERTICES / 4 / circles + 1).clamp(4, SEGMENTS);
    if segments < SEGMENTS {
        let angle = FRAC_PI_2 / segments as f64;
        run.warn(msg!(
            "To fit in memory, a circle has {edges} edges, and so {percent} % less than its true area. Set \"segments\" for more.",
            edges = 4 * segments,
            percent = format!("{:.2}", 100.0 * (1.0 - angle.sin() / angle))
        ));
    }
    segments
}

/// The rows, with neighbours next to each other.
fn near_together(table: &Table) -> Vec<usize> {
    let shapes = table.shapes().into_iter().flat_map(Shapes::iter);
    let boxes: Vec<_> = shapes.map(|shape| shape.map_or(Bounds::EMPTY, |shape| Bounds::of(shape.vertices()))).collect();
    BoxTree::new(&boxes).order().collect()
}
