//! How much geometry goes into an algorithm or comes out, for its receipt.

use crate::algorithms::Run;
use crate::algorithms::run::{area, length};
use crate::algorithms::surface::Ground;
use crate::geometry::Parts;
use alidade_message::{Result, count, msg};

#[derive(Clone, Copy, Default)]
pub struct Totals {
    pub area_m2: f64,
    pub length_m: f64,
    pub points: usize,
}

impl Totals {
    pub fn of(parts: &Parts, ground: &Ground) -> Result<Totals> {
        let (area_m2, length_m) = (ground.area_m2(&parts.polygons)?, ground.length_m(&parts.lines)?);
        Ok(Totals { area_m2, length_m, points: parts.points.len() })
    }

    pub fn add(&mut self, more: Totals) {
        self.area_m2 += more.area_m2;
        self.length_m += more.length_m;
        self.points += more.points;
    }

    pub fn report([before, after]: [Totals; 2], run: &mut Run) {
        if before.area_m2 + after.area_m2 > 0.0 {
            let [before, after] = [before.area_m2, after.area_m2].map(area);
            run.note(msg!("The areas add up to {before} before and {after} after.", before = before, after = after));
        }
        if before.length_m + after.length_m > 0.0 {
            let [before, after] = [before.length_m, after.length_m].map(length);
            run.note(msg!("The lengths add up to {before} before and {after} after.", before = before, after = after));
        }
        if before.points + after.points > 0 {
            let [before, after] = [before.points, after.points].map(|points| count(points, "point", "points"));
            run.note(msg!("It has {before} before and {after} after.", before = before, after = after));
        }
    }
}
