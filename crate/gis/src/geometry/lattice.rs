//! Squares and hexagons in the plane.

use super::{Bounds, Ring};
use geo::Coord;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Cell {
    #[default]
    Square,
    Hexagon,
}

/// Corners are whole numbers of `step`, so that neighbours get the very same ones.
pub struct Lattice {
    cell: Cell,
    step: Coord,
    /// The first column and row, counted from the origin, and how many there are.
    first: Coord,
    size: Coord,
}

impl Lattice {
    /// The cells that may meet a box. Their centres are `width` apart.
    pub fn over(Bounds { min, max }: Bounds, cell: Cell, width: f64) -> Lattice {
        let (step, pitch, overhang) = match cell {
            Cell::Square => (Coord { x: width, y: width }, Coord { x: width, y: width }, 0.0),
            Cell::Hexagon => {
                let rise = width / 12f64.sqrt();
                (Coord { x: width / 2.0, y: rise }, Coord { x: width, y: 3.0 * rise }, 1.0)
            }
        };
        let first = Coord { x: (min.x / pitch.x).floor(), y: (min.y / pitch.y).floor() };
        let end = Coord { x: (max.x / pitch.x).ceil() + overhang, y: (max.y / pitch.y).ceil() + overhang };
        Lattice { cell, step, first, size: Coord { x: (end.x - first.x).max(1.0), y: (end.y - first.y).max(1.0) } }
    }

    pub fn cells(&self) -> f64 {
        self.size.x * self.size.y
    }

    /// Each cell's column and row, and its anticlockwise ring.
    pub fn rings(&self) -> impl Iterator<Item = ([usize; 2], Ring)> {
        let places =
            (0..self.size.y as usize).flat_map(|row| (0..self.size.x as usize).map(move |column| [column, row]));
        places.map(|place| (place, self.ring(self.first + Coord { x: place[0] as f64, y: place[1] as f64 })))
    }

    fn ring(&self, Coord { x, y }: Coord) -> Ring {
        let (anchor, corners): (_, &[(i8, i8)]) = match self.cell {
            Cell::Square => ((x, y), &[(0, 0), (1, 0), (1, 1), (0, 1)]),
            Cell::Hexagon => {
                ((2.0 * x + y.rem_euclid(2.0), 3.0 * y), &[(0, -2), (1, -1), (1, 1), (0, 2), (-1, 1), (-1, -1)])
            }
        };
        let at = |&(x, y): &(i8, i8)| Coord {
            x: (anchor.0 + f64::from(x)) * self.step.x,
            y: (anchor.1 + f64::from(y)) * self.step.y,
        };
        corners.iter().map(at).collect()
    }
}
