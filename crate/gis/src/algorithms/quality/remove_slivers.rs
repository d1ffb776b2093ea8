//! Removes polygon parts and holes that are small or thin.
//!
//! - A sliver is under `max_area_m2`, or under `max_thinness`. If both are given it must be under both, which spares a
//!   river. Thinness is 4π × area ÷ perimeter²: 1 for a circle, 0.79 for a square, 0.03 for a strip 100 times as long as wide.
//! - Each part of a multi-polygon is judged alone. One that ends at 180° may go on beyond it, and is never a sliver.
//! - With `merge`, a sliver joins the feature that it shares the longest border with, so that no gap is left. One among
//!   other slivers follows its neighbour. One with no neighbour is kept and reported.
//! - A hole is filled unless another polygon lies in it.
//! - A row that loses all its geometry is removed and reported; its values go with it. Other rows keep their ids, and those
//!   that neither lose nor gain are unchanged. Invalid polygons are repaired.

use crate::algorithms::overlay::totals::Totals;
use crate::algorithms::run::area;
use crate::algorithms::surface::{Ground, Reader, has_measures, with_new_shapes};
use crate::algorithms::{Algorithm, Group, Indexed, Input, Inputs, Run, Takes};
use crate::geometry::{Parts, Polygons, Prepared, closed, overlay};
use alidade_message::{Message, Result, bail, count, msg};
use alidade_project::{Shapes, Table};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::f64::consts::PI;

pub struct RemoveSlivers;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Params {
    layer: String,
    /// A sliver is smaller than this.
    #[schemars(range(min = 0))]
    max_area_m2: Option<f64>,
    /// A sliver is thinner than this: 1 is a circle, 0.03 a strip of 100 by 1. With max_area_m2, it must be both.
    #[schemars(range(min = 0, max = 1))]
    max_thinness: Option<f64>,
    /// By default both.
    remove: Option<Remove>,
    /// Give each sliver to the neighbour with the longest shared border. By default it is dropped.
    merge: Option<bool>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Remove {
    Parts,
    Holes,
    Both,
}

impl Algorithm for RemoveSlivers {
    const NAME: &str = "remove_slivers";
    const DESCRIPTION: &str =
        "The polygons without their small or thin parts and holes. A row that was only slivers goes.";
    const GROUP: Group = Group::Quality;
    const INPUTS: &[Input] = &[Input::new("layer", Takes::Polygons)];
    type Params = Params;

    fn prepare(params: &mut Params, inputs: &Inputs) -> Result<Message> {
        if params.max_area_m2.or(params.max_thinness).is_none() {
            bail!("invalid_arguments", "Say what a sliver is: give \"max_area_m2\", \"max_thinness\" or both.");
        }
        let layer = &inputs.layer("layer").name;
        Ok(match params.merge {
            Some(true) => msg!("Merge the slivers of \"{layer}\" into their neighbours", layer = layer),
            _ => msg!("Remove the slivers of \"{layer}\"", layer = layer),
        })
    }

    fn run(params: Params, run: &mut Run) -> Result<Table> {
        let table = run.table("layer");
        let mut reader = Reader::new(&table);
        let mut cleaner = Cleaner::new(&params, &mut reader, run)?;
        let slivers: Vec<usize> =
            (0..cleaner.parts.len()).filter(|&part| cleaner.parts[part].goes_to.is_none()).collect();
        if params.merge == Some(true) {
            cleaner.merge(&slivers, run)?;
        }

        let mut polygons = vec![Polygons::new(); table.len()];
        let mut has_gained = vec![false; table.len()];
        for (part, shape) in cleaner.parts.iter().zip(&cleaner.indexed.rows) {
            cleaner.is_changed[part.row] |= part.goes_to != Some(part.row);
            if let Some(row) = part.goes_to {
                polygons[row].extend_from_slice(&shape.parts().polygons);
                has_gained[row] |= row != part.row;
            }
        }
        let (mut shapes, mut kept, mut removed) = (Shapes::default(), Vec::new(), Vec::new());
        let (mut after, mut holes, mut is_flattened) = (Totals::default(), 0, false);
        for (row, mut polygons) in polygons.into_iter().enumerate() {
            if has_gained[row] {
                polygons = overlay::union(polygons, &|_| {});
            }
            let filled = if params.remove == Some(Remove::Parts) { 0 } else { cleaner.fill_holes(&mut polygons)? };
            holes += filled;
            after.area_m2 += cleaner.ground.area_m2(&polygons)?;
            let given = reader.shapes.get(row);
            let parts = || Parts { polygons, ..given.map(Parts::of).unwrap_or_default() };
            match (cleaner.is_changed[row] || has_gained[row] || filled > 0).then(parts) {
                Some(parts) if parts.is_empty() => {
                    removed.push(table.ids[row]);
                    continue;
                }
                Some(parts) => {
                    parts.push_like(given, &mut shapes);
                    is_flattened |= given.is_some_and(has_measures);
                }
                None => shapes.push(given),
            }
            kept.push(row);
            run.progress(0.6 + 0.4 * row as f64 / table.len() as f64);
        }

        cleaner.report(&slivers, holes, run);
        let before = Totals { area_m2: cleaner.parts.iter().map(|part| part.area_m2).sum(), ..Totals::default() };
        Totals::report([before, after], run);
        run.warn_of(&removed, |rows| msg!("Removed {rows} of which nothing was left.", rows = rows));
        reader.report(run);
        if is_flattened {
            run.warn(msg!("Features that changed have no Z or M values."));
        }
        Ok(with_new_shapes(&table, &kept, shapes))
    }
}

/// One polygon of a feature.
struct Part {
    row: usize,
    area_m2: f64,
    /// The row that it ends up in.
    goes_to: Option<usize>,
    /// A sliver that stays, for want of a neighbour to join.
    is_alone: bool,
}

struct Cleaner<'a> {
    params: &'a Params,
    ground: Ground,
    geographic: bool,
    parts: Vec<Part>,
    /// Of `parts`.
    indexed: Indexed,
    /// For each row.
    is_changed: Vec<bool>,
}

impl<'a> Cleaner<'a> {
    fn new(params: &'a Params, reader: &mut Reader, run: &Run) -> Result<Self> {
        let (ground, geographic) = (Ground::new(reader.crs, f64::INFINITY)?, reader.crs.is_geographic());
        let (parts, is_changed, mut shapes) = (Vec::new(), Vec::new(), Vec::new());
        let mut cleaner = Cleaner { params, ground, geographic, parts, indexed: Indexed::new(Vec::new()), is_changed };
        for row in 0..reader.shapes.len() {
            for polygon in reader.read(row).polygons.into_iter().map(|polygon| vec![polygon]) {
                let area_m2 = cleaner.ground.area_m2(&polygon)?;
                let is_sliver = params.remove != Some(Remove::Holes) && cleaner.is_sliver(&polygon, area_m2)?;
                cleaner.parts.push(Part { row, area_m2, goes_to: (!is_sliver).then_some(row), is_alone: false });
                shapes.push(Prepared::new(polygon.into(), false));
            }
            cleaner.is_changed.push(reader.last_was_repaired);
            run.progress(0.4 * row as f64 / reader.shapes.len() as f64);
        }
        Ok(Cleaner { indexed: Indexed::new(shapes), ..cleaner })
    }

    fn is_sliver(&self, polygon: &Polygons, area_m2: f64) -> Result<bool> {
        let ends_at_180 = || polygon[0][0].iter().filter(|at| at.x.abs() >= 180.0).count() > 1;
        if self.params.max_area_m2.is_some_and(|most| area_m2 >= most) || (self.geographic && ends_at_180()) {
            return Ok(false);
        }
        let Some(most) = self.params.max_thinness else { return Ok(true) };
        let perimeter = self.ground.length_m(&polygon[0].iter().map(|ring| closed(ring)).collect::<Vec<_>>())?;
        Ok(4.0 * PI * area_m2 < most * perimeter * perimeter)
    }

    /// Spreads outwards from the parts that stay, a ring of slivers at a time, so that the order of rows has no say.
    fn merge(&mut self, slivers: &[usize], run: &Run) -> Result<()> {
        let mut borders = vec![Vec::new(); self.parts.len()];
        for (index, &sliver) in slivers.iter().enumerate() {
            let shape = &self.indexed.rows[sliver];
            for other in
                self.indexed.within(shape, overlay::reach(shape.bounds())).into_iter().filter(|&other| other != sliver)
            {
                let metres = self.ground.length_m(&shape.shared_border(&self.indexed.rows[other]))?;
                borders[sliver].extend((metres > 0.0).then_some((other, metres)));
            }
            run.progress(0.4 + 0.2 * index as f64 / slivers.len() as f64);
        }
        // Borders that are equal to a millimetre go by the neighbour's area, and then by its place.
        let rank = |&(part, metres): &(usize, f64), parts: &[Part]| {
            ((metres * 1e3).round(), (parts[part].area_m2 * 1e3).round(), self.indexed.rows[part].bounds().min.x_y())
        };
        let mut waiting = slivers.to_vec();
        while !waiting.is_empty() {
            let best = |&sliver: &usize| {
                let placed = borders[sliver].iter().filter(|border| self.parts[border.0].goes_to.is_some());
                let best = placed.reduce(|a, b| if rank(b, &self.parts) > rank(a, &self.parts) { b } else { a })?;
                Some((sliver, self.parts[best.0].goes_to))
            };
            let moves: Vec<_> = waiting.iter().filter_map(best).collect();
            moves.iter().for_each(|&(sliver, row)| self.parts[sliver].goes_to = row);
            let next = moves.iter().flat_map(|&(sliver, _)| &borders[sliver]).map(|border| border.0);
            waiting = next.filter(|&part| self.parts[part].goes_to.is_none()).collect();
            waiting.sort_unstable();
            waiting.dedup();
        }
        for part in self.parts.iter_mut().filter(|part| part.goes_to.is_none()) {
            (part.goes_to, part.is_alone) = (Some(part.row), true);
        }
        Ok(())
    }

    /// Returns how many it filled.
    fn fill_holes(&self, polygons: &mut Polygons) -> Result<usize> {
        let mut filled = 0;
        for polygon in polygons {
            for ring in polygon.split_off(1) {
                let hole = vec![vec![ring.iter().rev().copied().collect()]];
                if self.is_sliver(&hole, self.ground.area_m2(&hole)?)?
                    && !self.is_occupied(&Prepared::new(hole.into(), false))
                {
                    filled += 1;
                } else {
                    polygon.push(ring);
                }
            }
        }
        Ok(filled)
    }

    fn is_occupied(&self, hole: &Prepared) -> bool {
        let mut staying = self.indexed.near(hole).into_iter().filter(|&part| self.parts[part].goes_to.is_some());
        staying.any(|part| !hole.clipped(&self.indexed.rows[part]).is_empty())
    }

    fn report(&self, slivers: &[usize], holes: usize, run: &mut Run) {
        let is_merged = self.params.merge == Some(true);
        let (alone, gone): (Vec<&Part>, Vec<&Part>) =
            slivers.iter().map(|&part| &self.parts[part]).partition(|part| part.is_alone);
        let (parts, size) = (count(gone.len(), "sliver", "slivers"), area(gone.iter().map(|part| part.area_m2).sum()));
        let holes = count(holes, "hole", "holes");
        run.note(match is_merged {
            true => msg!(
                "Merged {parts} of {area} in all into neighbours, and filled {holes}.",
                parts = parts,
                area = size,
                holes = holes
            ),
            false => {
                msg!("Dropped {parts} of {area} in all, and filled {holes}.", parts = parts, area = size, holes = holes)
            }
        });
        if !alone.is_empty() {
            run.warn(msg!("Kept {parts} with no neighbour to join.", parts = count(alone.len(), "sliver", "slivers")));
        }
    }
}
