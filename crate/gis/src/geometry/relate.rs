//! How two geometries lie to each other: the DE-9IM matrix, and the predicates that the OGC names. All are exact.

use super::edges::meeting;
use super::prepared::Position::{self, Boundary, Exterior, Interior};
use super::trace::{Place, Step, trace};
use super::{Bounds, Prepared};
use std::fmt;

/// For the interior, boundary and exterior of one geometry against those of another: the dimension of what they share.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Matrix([[Option<u8>; 3]; 3]);

impl Matrix {
    /// Whether it fits nine of `T`, `F`, `*`, `0`, `1` and `2`.
    pub fn matches(&self, pattern: &str) -> bool {
        let fits = |(cell, wanted): (&Option<u8>, u8)| match wanted.to_ascii_uppercase() {
            b'*' => true,
            b'T' => cell.is_some(),
            b'F' => cell.is_none(),
            digit => cell.is_some_and(|dimension| b'0' + dimension == digit),
        };
        pattern.len() == 9 && self.0.as_flattened().iter().zip(pattern.bytes()).all(fits)
    }

    /// `None` if the two share nothing.
    pub fn dimension(&self, here: Position, there: Position) -> Option<u8> {
        self.0[here as usize][there as usize]
    }

    /// As the other geometry sees it.
    pub fn transposed(&self) -> Matrix {
        Matrix([0, 1, 2].map(|column| self.0.map(|row| row[column])))
    }

    fn raise(&mut self, here: Position, there: Position, dimension: u8) {
        let cell = &mut self.0[here as usize][there as usize];
        *cell = Some(dimension).max(*cell);
    }

    fn raise_for_stretch(&mut self, is_ring: bool, place: Place) {
        let there = match place {
            Place::Outside => Exterior,
            Place::Inside | Place::OnLine => Interior,
            Place::WithRing | Place::AgainstRing => Boundary,
        };
        self.raise(if is_ring { Boundary } else { Interior }, there, 1);
        if is_ring {
            let area = |is_there| if is_there { Interior } else { Exterior };
            self.raise(Interior, area(matches!(place, Place::Inside | Place::WithRing)), 2);
            self.raise(Exterior, area(matches!(place, Place::Inside | Place::AgainstRing)), 2);
        }
    }
}

impl fmt::Display for Matrix {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let letter = |cell: &Option<u8>| cell.map_or('F', |dimension| char::from(b'0' + dimension));
        self.0.as_flattened().iter().try_for_each(|cell| write!(out, "{}", letter(cell)))
    }
}

impl Prepared {
    pub fn relate(&self, other: &Prepared) -> Matrix {
        let (mut matrix, back) = (self.seen_from_here(other), other.seen_from_here(self).transposed());
        matrix
            .0
            .as_flattened_mut()
            .iter_mut()
            .zip(back.0.as_flattened())
            .for_each(|(cell, &seen)| *cell = seen.max(*cell));
        matrix.raise(Exterior, Exterior, 2);
        matrix
    }

    /// What its own points, lines and rings show of the matrix.
    fn seen_from_here(&self, other: &Prepared) -> Matrix {
        let mut matrix = Matrix::default();
        if let Some(at) = self.as_point() {
            matrix.raise(Interior, other.position(at), 0);
            return matrix;
        }
        for ((near, has_more), here) in self.points_near(other.bounds()).into_iter().zip([Interior, Boundary]) {
            let beyond = has_more.then_some(Exterior);
            near.iter().map(|&at| other.position(at)).chain(beyond).for_each(|there| matrix.raise(here, there, 0));
        }
        let lines = self.parts().lines.len();
        let mut unseen = [lines, self.paths().len() - lines];
        // A point takes no length from a line.
        let window = if other.dimension() > Some(0) { other.bounds() } else { Bounds::EMPTY };
        self.paths_near(window, &mut |path| {
            unseen[usize::from(path.is_ring)] -= 1;
            trace(path, other, false, &mut |step| match step {
                Step::Stretch(_, place) => matrix.raise_for_stretch(path.is_ring, place),
                Step::Meets { at, is_ring, crosses } => {
                    let position = |geometry: &Prepared, is_ring| match geometry.dimension() {
                        _ if is_ring => Boundary,
                        Some(2) if !crosses => geometry.position(at),
                        _ => geometry.position_on_line(at),
                    };
                    matrix.raise(position(self, path.is_ring), position(other, is_ring), 0);
                }
            });
        });
        for is_ring in [false, true].into_iter().filter(|&is_ring| unseen[usize::from(is_ring)] > 0) {
            matrix.raise_for_stretch(is_ring, Place::Outside);
        }
        matrix
    }

    pub fn intersects(&self, other: &Prepared) -> bool {
        match (self.as_point(), other.as_point()) {
            _ if !self.bounds().meets(&other.bounds()) => false,
            (Some(at), _) => other.position(at) != Exterior,
            (_, Some(at)) => self.position(at) != Exterior,
            _ => self.starts_in(other) || other.starts_in(self) || self.has_edge_on(other),
        }
    }

    /// Whether a point, or the start of a line or ring, is in `other`.
    fn starts_in(&self, other: &Prepared) -> bool {
        let mut found = self.points_near(other.bounds())[0].0.iter().any(|&at| other.position(at) != Exterior);
        self.paths_near(other.bounds(), &mut |path| found = found || other.position(path.vertices[0]) != Exterior);
        found
    }

    fn has_edge_on(&self, other: &Prepared) -> bool {
        let mut found = false;
        self.edges_near(other.bounds(), &mut |edge, _| {
            if !found {
                other.edges_near(Bounds::of(&edge), &mut |near, _| found = found || meeting(edge, near).is_some());
            }
        });
        found
    }

    pub fn disjoint(&self, other: &Prepared) -> bool {
        !self.intersects(other)
    }

    /// No point of `other` is outside it. Nothing covers what is empty.
    pub fn covers(&self, other: &Prepared) -> bool {
        match other.as_point() {
            Some(at) => self.position(at) != Exterior,
            None => self.could_cover(other) && self.relate(other).matches("******FF*"),
        }
    }

    pub fn covered_by(&self, other: &Prepared) -> bool {
        other.covers(self)
    }

    /// It covers `other`, which is not wholly on its boundary.
    pub fn contains(&self, other: &Prepared) -> bool {
        match other.as_point() {
            Some(at) => self.position(at) == Interior,
            None => self.could_cover(other) && self.relate(other).matches("T*****FF*"),
        }
    }

    pub fn within(&self, other: &Prepared) -> bool {
        other.contains(self)
    }

    fn could_cover(&self, other: &Prepared) -> bool {
        other.dimension().is_some() && self.dimension() >= other.dimension() && self.bounds().holds(&other.bounds())
    }

    /// They are the same set of points.
    pub fn equals(&self, other: &Prepared) -> bool {
        let (here, there) = (self.bounds(), other.bounds());
        (here.min, here.max) == (there.min, there.max) && self.relate(other).matches("**F**FFF*")
    }

    /// They meet, and their interiors do not.
    pub fn touches(&self, other: &Prepared) -> bool {
        self.intersects(other) && self.relate(other).matches("F********")
    }

    /// Lines meet at points of their interiors, or the one of lower dimension is partly in the other and partly out.
    pub fn crosses(&self, other: &Prepared) -> bool {
        let pattern = match (self.dimension(), other.dimension()) {
            (Some(1), Some(1)) => "0********",
            (here, there) if here < there => "T*T******",
            (here, there) if here > there => "T*****T**",
            _ => return false,
        };
        self.bounds().meets(&other.bounds()) && self.relate(other).matches(pattern)
    }

    /// They have one dimension, share something of that dimension, and neither covers the other.
    pub fn overlaps(&self, other: &Prepared) -> bool {
        self.dimension() == other.dimension()
            && self.bounds().meets(&other.bounds())
            && self.relate(other).matches(if self.dimension() == Some(1) { "1*T***T**" } else { "T*T***T**" })
    }
}
