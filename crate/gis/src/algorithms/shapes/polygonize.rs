//! The areas that all the layer's lines enclose together, such as the blocks between streets. The outlines of polygons
//! count as lines.
//!
//! - Lines may cross anywhere: they need not end, or have a vertex, where they meet.
//! - A gap is a gap, however narrow. Close near misses first with `snap_to_layer`.
//! - Dead ends and lines that enclose nothing are left out; the receipt compares the lengths.
//! - An area inside another is a hole in it, and a polygon of its own. The polygons have no fields, and come from west to
//!   east.

use super::rows::note_totals;
use crate::algorithms::run::length;
use crate::algorithms::surface::{Ground, Reader};
use crate::algorithms::{Algorithm, Group, Input, Inputs, Run, Takes};
use crate::geometry::antimeridian::{Gathered, drawn, without_jumps};
use crate::geometry::path::key;
use crate::geometry::path::places;
use crate::geometry::polygonize::polygonize;
use crate::geometry::{Bounds, Parts, Ring, closed};
use alidade_message::{Message, Result, msg};
use alidade_project::{Shapes, Table};
use geo::Coord;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::HashSet;

pub struct Polygonize;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Params {
    layer: String,
}

impl Algorithm for Polygonize {
    const NAME: &str = "polygonize";
    const DESCRIPTION: &str = "A polygon for each area that the layer's lines enclose together. No fields.";
    const GROUP: Group = Group::Shapes;
    const INPUTS: &[Input] = &[Input::new("layer", Takes::Geometry).only_fields(&[])];
    type Params = Params;

    fn prepare(_: &mut Params, inputs: &Inputs) -> Result<Message> {
        Ok(msg!("Make polygons of the areas that \"{layer}\" encloses", layer = &inputs.layer("layer").name))
    }

    fn run(_: Params, run: &mut Run) -> Result<Table> {
        let table = run.table("layer");
        let (mut reader, mut network) = (Reader::new(&table), Parts::default());
        let geographic = reader.crs.is_geographic();
        let outline = |ring: &Ring| if geographic { without_jumps(&closed(ring)) } else { closed(ring) };
        for row in 0..table.len() {
            let parts = reader.read(row);
            network.lines.extend(parts.polygons.iter().flatten().map(outline).chain(parts.lines));
            run.progress(0.2 * row as f64 / table.len() as f64);
        }
        let ground = Ground::new(reader.crs, f64::INFINITY)?;
        let given = ground.length_m(&network.lines)?;
        let gathered = Gathered::new(&mut network, geographic);
        if !gathered.moved {
            network.lines = network.lines.iter().flat_map(|line| drawn(line, geographic)).map(places).collect();
        }
        // Where two vertices nearly meet the first stays, so the order of rows must not decide it.
        network.lines.sort_by_cached_key(|line| line.iter().map(|&at| key(at)).collect::<Vec<_>>());
        let mut faces = polygonize(&network.lines);
        run.progress(0.8);
        let corner = |face: &Vec<Ring>| Bounds::of(&face[0]).min;
        faces.sort_by(|a, b| corner(a).x.total_cmp(&corner(b).x).then(corner(a).y.total_cmp(&corner(b).y)));
        let (mut shapes, mut edges) = (Shapes::default(), HashSet::<_, rustc_hash::FxBuildHasher>::default());
        let mut used = 0.0;
        for face in faces {
            for ring in &face {
                let is_new =
                    |&from: &Coord, &to: &Coord| edges.insert((key(from).min(key(to)), key(from).max(key(to))));
                used += ground.length_m(&closed(ring).chunk_by(is_new).map(<[Coord]>::to_vec).collect::<Vec<_>>())?;
            }
            gathered.put_back(vec![face].into()).push_to(&mut shapes);
        }
        let result = Table::with_shapes(shapes, reader.crs.clone());
        note_totals(None, &result, run)?;
        run.note(msg!(
            "Of {given} of lines, {used} are borders. The rest enclose nothing, or repeat another.",
            given = length(given),
            used = length(used)
        ));
        reader.report(run);
        reader.report_flattening(run);
        run.warn_of(&reader.missing, |rows| msg!("There is no geometry in {rows}.", rows = rows));
        Ok(result)
    }
}
