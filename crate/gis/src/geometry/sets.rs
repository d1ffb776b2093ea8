//! Intersection, difference and union of geometry of any kind, as sets of points. Results are valid.

use super::noding::node;
use super::overlay::{self, OverlayRule};
use super::prepared::{Position, west_first};
use super::trace::{Place, Step, trace};
use super::{Bounds, Parts, Polygons, Prepared};
use alidade_project::sort_by;

impl Prepared {
    /// What of each of its parts lies in `other` and keeps its dimension: polygons that only touch give nothing.
    pub fn clipped(&self, other: &Prepared) -> Parts {
        let points = self.parts().points.iter().copied().filter(|&at| other.position(at) != Position::Exterior);
        let lines = self.lines_where(other, |place| place != Place::Outside);
        Parts { points: points.collect(), lines, polygons: self.shared_area(other) }
    }

    /// What of each of its parts is not in [`Prepared::clipped`].
    pub fn erased(&self, other: &Prepared) -> Parts {
        let points = self.parts().points.iter().copied().filter(|&at| other.position(at) == Position::Exterior);
        let lines = self.lines_where(other, |place| place == Place::Outside);
        let own = &self.parts().polygons;
        let cutters = if own.is_empty() { Vec::new() } else { other.rings_near(with_margin(self.bounds())) };
        let polygons =
            if cutters.is_empty() { own.clone() } else { overlay::combine(own, &[cutters], OverlayRule::Difference) };
        Parts { points: points.collect(), lines, polygons }
    }

    /// As [`Prepared::erased`], with each point and each stretch of line once.
    pub fn difference(&self, other: &Prepared) -> Parts {
        without_repeats(self.erased(other))
    }

    /// All that they share, down to the lines and points where they only touch.
    pub fn intersection(&self, other: &Prepared) -> Parts {
        let Parts { mut points, mut lines, polygons } = self.clipped(other);
        points.extend(other.parts().points.iter().filter(|&&at| self.position(at) != Position::Exterior));
        lines.extend(other.lines_where(self, |place| !matches!(place, Place::Outside | Place::OnLine)));
        lines.extend(self.stretches(other, true, |place| place == Place::AgainstRing));
        self.paths_near(other.bounds(), &mut |path| {
            trace(path, other, false, &mut |step| match step {
                Step::Meets { at, is_ring, crosses } if !(crosses && is_ring && path.is_ring) => points.push(at),
                _ => {}
            });
        });
        without_repeats(Prepared::new(Parts { points, lines, polygons }, false).into_parts())
    }

    pub fn union(&self, other: &Prepared) -> Parts {
        let mut all = self.parts().clone();
        all.extend(other.parts().clone());
        merged(all, &|_| {})
    }

    pub fn symmetric_difference(&self, other: &Prepared) -> Parts {
        let (mut all, here, there) = (self.erased(other), &self.parts().polygons, &other.parts().polygons);
        all.extend(other.erased(self));
        if !here.is_empty() && !there.is_empty() {
            all.polygons = overlay::union(all.polygons, &|_| {});
        }
        without_repeats(all)
    }

    fn lines_where(&self, other: &Prepared, is_wanted: fn(Place) -> bool) -> Vec<Vec<geo::Coord>> {
        if self.parts().lines.is_empty() { Vec::new() } else { self.stretches(other, false, is_wanted) }
    }

    fn shared_area(&self, other: &Prepared) -> Polygons {
        if self.dimension() != Some(2) || other.dimension() != Some(2) || !self.bounds().meets(&other.bounds()) {
            return Polygons::new();
        }
        // Short cuts stay within each side's box, so the two sides can share nothing outside the window.
        let window = with_margin(self.bounds().shared(other.bounds()));
        let (here, there) = (self.rings_near(window), other.rings_near(window));
        if here.is_empty() || there.is_empty() {
            return Polygons::new();
        }
        overlay::combine(&[here], &[there], OverlayRule::Intersect)
    }
}

/// The union of parts that may overlap, whose polygons are each valid. Lines are noded. `progress` gets the fraction done.
pub fn merged(parts: Parts, progress: &dyn Fn(f64)) -> Parts {
    let polygons = overlay::union(parts.polygons, progress);
    without_repeats(Prepared::new(Parts { polygons, ..parts }, false).into_parts())
}

fn without_repeats(Parts { mut points, lines, polygons }: Parts) -> Parts {
    sort_by(&mut points, west_first);
    points.dedup();
    Parts { points, lines: node(&lines), polygons }
}

/// Wide enough that rounding to the overlay's grid brings no short cut into the window.
fn with_margin(window: Bounds) -> Bounds {
    window.grown(4096.0 * overlay::reach(window))
}
