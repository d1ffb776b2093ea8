//! Closes each line, by joining its end to its start, and fills it. For the areas that separate lines enclose together,
//! use `polygonize`.
//!
//! - The lines of one feature that meet end to end are joined first. A ring inside another of the same feature is a hole.
//! - A single ring that is valid keeps its coordinates, Z and M. One that crosses itself is repaired, and reported.
//! - Polygons in the layer are kept. A row whose lines enclose nothing is kept without geometry, and reported.

use super::rows::{has_measures, warn_of_flattened};
use super::rows::{mended, note_totals, reshaped, simple_parts, warn_of_missing};
use crate::algorithms::surface::Reader;
use crate::algorithms::{Algorithm, Group, Input, Inputs, Run, Takes};
use crate::geometry::chain::chains;
use crate::geometry::overlay::{self, FillRule};
use crate::geometry::path::{push_stations, stations};
use crate::geometry::valid::make_valid;
use crate::geometry::{Parts, opened};
use alidade_message::{Message, Result, msg};
use alidade_project::{GeometryKind, Shape, Shapes, Table};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub struct LinesToPolygons;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Params {
    layer: String,
}

impl Algorithm for LinesToPolygons {
    const NAME: &str = "lines_to_polygons";
    const DESCRIPTION: &str = "Close each line into a polygon, with its fields.";
    const GROUP: Group = Group::Shapes;
    const INPUTS: &[Input] = &[Input::new("layer", Takes::Lines)];
    type Params = Params;

    fn prepare(_: &mut Params, inputs: &Inputs) -> Result<Message> {
        Ok(msg!("Close the lines of \"{layer}\" into polygons", layer = &inputs.layer("layer").name))
    }

    fn run(_: Params, run: &mut Run) -> Result<Table> {
        let table = mended(run.table("layer"), run);
        let (reader, mut shapes) = (Reader::new(&table), Shapes::default());
        let [mut unclosed, mut repaired, mut nothing, mut flattened]: [Vec<u32>; 4] = Default::default();
        for (row, shape) in reader.shapes.iter().enumerate() {
            run.progress(row as f64 / table.len() as f64);
            let Some(shape) = shape.filter(|shape| shape.kind().dimension() != Some(2) && !shape.is_empty()) else {
                shapes.push(shape);
                continue;
            };
            let (id, Parts { lines, polygons, .. }) = (table.ids[row], Parts::of(shape));
            let (mut rings, mut is_open, mut is_repaired) = (Vec::new(), false, false);
            for chain in chains(&lines.iter().map(Vec::as_slice).collect::<Vec<_>>(), false) {
                let mut path = Vec::new();
                for (line, forward) in chain {
                    if forward { path.extend(&lines[line]) } else { path.extend(lines[line].iter().rev()) }
                }
                is_open |= path.first() != path.last();
                let (valid, was_invalid) = make_valid(vec![vec![opened(path)]], reader.crs.is_geographic());
                is_repaired |= was_invalid;
                rings.extend(valid.into_iter().flatten());
            }
            let is_as_drawn = rings.len() == 1 && lines.len() == 1 && polygons.is_empty() && !is_repaired;
            let line = simple_parts(Some(shape)).into_iter().find(|part| part.kind() == GeometryKind::LineString);
            let mut filled = overlay::fill(&rings, FillRule::EvenOdd);
            filled.extend(polygons);
            unclosed.extend((is_open && !filled.is_empty()).then_some(id));
            repaired.extend((is_repaired && !filled.is_empty()).then_some(id));
            nothing.extend(filled.is_empty().then_some(id));
            match line.filter(|line| is_as_drawn && opened(line.vertices().to_vec()).len() == rings[0].len()) {
                Some(line) => push_filled(line, &mut shapes),
                None => {
                    flattened.extend(has_measures(shape).then_some(id));
                    Parts::from(overlay::union(filled, &|_| {})).push_to(&mut shapes);
                }
            }
        }
        run.warn_of(&unclosed, |rows| {
            msg!("The lines of {rows} were open, and were closed with a straight edge.", rows = rows)
        });
        run.warn_of(&repaired, |rows| msg!("Parts crossed or collapsed in {rows}, and were repaired.", rows = rows));
        run.warn_of(&nothing, |rows| msg!("No area is enclosed by {rows}, now without geometry.", rows = rows));
        warn_of_flattened(&flattened, run);
        warn_of_missing(&table, run);
        let result = reshaped(table, shapes);
        note_totals(None, &result, run)?;
        Ok(result)
    }
}

fn push_filled(line: Shape, shapes: &mut Shapes) {
    let mut ring = stations(line.vertices());
    ring.extend((ring[0].0 != ring[ring.len() - 1].0).then_some(ring[0]));
    let polygon = shapes.open(GeometryKind::Polygon);
    push_stations(GeometryKind::LineString, &ring, line, shapes);
    shapes.close(polygon);
}
