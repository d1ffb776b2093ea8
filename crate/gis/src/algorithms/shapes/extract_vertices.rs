//! A point at each vertex, exactly, with its Z and M and its feature's fields.
//!
//! - `vertex` numbers a feature's vertices from 1, on through all its parts and rings. A ring's last vertex, which repeats
//!   its first, is left out.
//! - `only` keeps the start of each line or ring, its end, or both.
//! - A row without geometry gives no point, and is reported.

use super::rows::MOST_ROWS;
use super::rows::{repeated, simple_parts, vertex_count, whole_numbers};
use crate::algorithms::surface::Reader;
use crate::algorithms::{Algorithm, Group, Input, Inputs, Run, Takes};
use crate::geometry::path::{push_stations, stations};
use alidade_message::{Message, Result, bail, grouped, msg, private};
use alidade_project::{GeometryKind, Shapes, Table};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub struct ExtractVertices;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Params {
    layer: String,
    /// Only these vertices of each line. By default, all.
    only: Option<Only>,
}

impl Algorithm for ExtractVertices {
    const NAME: &str = "extract_vertices";
    const DESCRIPTION: &str =
        "A point at each vertex, or at the ends of each line, with its feature's fields. Adds `vertex`, from 1.";
    const GROUP: Group = Group::Shapes;
    const INPUTS: &[Input] = &[Input::new("layer", Takes::Geometry)];
    type Params = Params;

    fn prepare(_: &mut Params, inputs: &Inputs) -> Result<Message> {
        Ok(msg!("Extract the vertices of \"{layer}\"", layer = &inputs.layer("layer").name))
    }

    fn run(params: Params, run: &mut Run) -> Result<Table> {
        let table = run.table("layer");
        if params.only.is_none() && vertex_count(&table) as f64 > MOST_ROWS {
            bail!(
                "too_large",
                "That would make {rows} features, and at most {most} fit in memory. Simplify or filter the layer first.",
                rows = private(grouped(vertex_count(&table) as u64)),
                most = grouped(MOST_ROWS as u64)
            );
        }
        let (mut shapes, mut rows, mut numbers, mut missing) = (Shapes::default(), Vec::new(), Vec::new(), Vec::new());
        for (row, shape) in Reader::new(&table).shapes.iter().enumerate() {
            let mut number = 0;
            for part in simple_parts(shape) {
                let is_polygon = part.kind() == GeometryKind::Polygon;
                for path in if is_polygon { part.parts().collect() } else { vec![part] } {
                    let mut vertices = stations(path.vertices());
                    if is_polygon && vertices.len() > 1 {
                        vertices.pop_if(|last| last.0 == path.vertices()[0]);
                    }
                    for (index, &vertex) in vertices.iter().enumerate() {
                        number += 1;
                        if params.only.is_none_or(|only| only.holds(index == 0, index + 1 == vertices.len())) {
                            push_stations(GeometryKind::Point, &[vertex], path, &mut shapes);
                            numbers.push(number);
                        }
                    }
                }
            }
            missing.extend((number == 0).then_some(table.ids[row]));
            rows.resize(shapes.len(), row);
            run.progress(row as f64 / table.len() as f64);
        }
        let mut result = repeated(&table, &rows, shapes);
        run.add_field(&mut result, "vertex", whole_numbers(numbers));
        run.warn_of(&missing, |rows| msg!("There is no geometry, and so no vertex, in {rows}.", rows = rows));
        Ok(result)
    }
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Only {
    Start,
    End,
    Ends,
}

impl Only {
    fn holds(self, is_start: bool, is_end: bool) -> bool {
        (is_start && self != Only::End) || (is_end && self != Only::Start)
    }
}
