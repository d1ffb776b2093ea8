//! Chooses one feature for each cell of a grid over a tile.
//!
//! The choice is a lottery on the feature's id. So it favours no class and no place in the file, a feature that
//! stands alone is always kept, and much the same features win at the next zoom.

use super::mvt::EXTENT;
use super::scramble;
use super::world::Bounds;

pub struct Grid {
    /// A cell's side in the tile's units.
    pub cell: i32,
    /// A ticket above the row that holds it, or 0. Empty until something enters.
    best: Vec<u64>,
    /// Whether any feature lost a cell to another.
    pub contested: bool,
}

impl Grid {
    pub fn new(cell: i32) -> Grid {
        Grid { cell, best: Vec::new(), contested: false }
    }

    fn side(&self) -> usize {
        (EXTENT / self.cell) as usize
    }

    fn place(&self, along: f64) -> usize {
        ((along / f64::from(self.cell)) as usize).min(self.side() - 1)
    }

    pub fn enter_at(&mut self, x: f64, y: f64, row: usize, id: u32) {
        self.enter(self.place(x), self.place(y), row, id, false);
    }

    /// Enters for every cell that `bounds` touches, so that no gap opens between neighbours. Covering a cell's centre
    /// beats any ticket, which gives each class the share of cells that it has of the ground.
    pub fn enter_over(&mut self, bounds: Bounds, row: usize, id: u32) {
        let cell = f64::from(self.cell);
        let covers = |place: usize, low: f64, high: f64| (low..high).contains(&((place as f64 + 0.5) * cell));
        for y in self.place(bounds[1])..=self.place(bounds[3]) {
            for x in self.place(bounds[0])..=self.place(bounds[2]) {
                self.enter(x, y, row, id, covers(x, bounds[0], bounds[2]) && covers(y, bounds[1], bounds[3]));
            }
        }
    }

    fn enter(&mut self, x: usize, y: usize, row: usize, id: u32, favoured: bool) {
        let side = self.side();
        self.best.resize(side * side, 0);
        let ticket = u64::from(favoured) << 31 | scramble(id.into()) >> 33 | 1;
        let (entry, best) = (ticket << 32 | row as u64, &mut self.best[y * side + x]);
        self.contested |= *best != 0 && *best as u32 != row as u32;
        *best = entry.max(*best);
    }

    /// Whether `row` won the cell at this place. It says so once, however many vertices the row has there.
    pub fn claim(&mut self, x: f64, y: f64, row: usize) -> bool {
        let index = self.place(y) * self.side() + self.place(x);
        let won = winner(self.best[index]) == Some(row);
        if won {
            self.best[index] = 0;
        }
        won
    }

    /// The winners of each line of cells, from the top.
    pub fn lines(&self) -> impl Iterator<Item = impl Iterator<Item = Option<usize>>> {
        self.best.chunks(self.side()).map(|line| line.iter().map(|&best| winner(best)))
    }
}

fn winner(best: u64) -> Option<usize> {
    (best != 0).then_some(best as u32 as usize)
}
