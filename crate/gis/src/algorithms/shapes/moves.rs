//! The receipt of snapping.

use super::rows::{note_totals, revalidated, warn_of_missing};
use crate::algorithms::Run;
use crate::algorithms::run::length;
use crate::algorithms::surface::Reader;
use crate::geometry::path::{Role, Station};
use crate::geometry::ruler::Ruler;
use alidade_message::{Result, count, msg};
use alidade_project::{Shape, Shapes, Table};
use geo::Coord;

#[derive(Default)]
pub struct Moves {
    moved: usize,
    added: usize,
    farthest: f64,
}

impl Moves {
    /// Takes note of how a path was snapped, and gives it back without the vertices that have come together.
    pub fn record(&mut self, old: &[Coord], mut new: Vec<Station>, role: Role, ruler: &Ruler) -> Result<Vec<Station>> {
        let before = self.moved + self.added;
        // A ring's last vertex is its first.
        for &(at, position) in new.iter().skip(usize::from(role == Role::Ring)) {
            if position.fract() != 0.0 {
                self.added += 1;
            } else if at != old[position as usize] {
                self.moved += 1;
                self.farthest = self.farthest.max(ruler.distance(old[position as usize], at)?);
            }
        }
        if role != Role::Points && self.moved + self.added > before {
            new.dedup_by_key(|station| station.0);
        }
        Ok(new)
    }

    pub fn finish(self, table: &Table, snapped: &Shapes, run: &mut Run) -> Result<Table> {
        let result = revalidated(table, snapped, run);
        let rows = Reader::new(table).shapes.iter().zip(snapped.iter());
        let unchanged = rows.filter(|(old, new)| old.map(Shape::vertices) == new.map(Shape::vertices)).count();
        run.note(msg!(
            "Moved {moved}, by at most {distance}, and added {added}. Nothing moved in {features}.",
            moved = count(self.moved, "vertex", "vertices"),
            distance = length(self.farthest),
            added = count(self.added, "vertex", "vertices"),
            features = count(unchanged, "feature", "features")
        ));
        note_totals(Some(table), &result, run)?;
        warn_of_missing(table, run);
        Ok(result)
    }
}
