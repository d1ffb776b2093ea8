//! Classes of numbers for a map, and colours for them.
//!
//! Classes are given by their edges, one more than there are classes. A class holds its upper edge, and the first
//! its lower edge too, so `[0, 0, 5]` keeps the zeros apart from the rest.

mod cuts;
mod ramps;
mod rounding;

pub use ramps::{NO_DATA, QUALITATIVE, Ramp};

use rounding::{last_place, roundest};

/// A column's numbers, ready to be classed.
pub struct Numbers {
    /// Ascending, finite, and at least one.
    sorted: Vec<f64>,
}

impl Numbers {
    /// `None` if there is no finite number.
    pub fn new(mut numbers: Vec<f64>) -> Option<Numbers> {
        numbers.retain(|number| number.is_finite());
        alidade_project::sort_by(&mut numbers, f64::total_cmp);
        (!numbers.is_empty()).then_some(Numbers { sorted: numbers })
    }

    /// About as many rows in each class. A value that would fill a class alone gets one, and the others share the rest.
    pub fn quantiles(&self, classes: usize) -> Vec<f64> {
        self.edges_at(&cuts::quantiles(&self.sorted, classes))
    }

    /// The classes with the least variance within them.
    pub fn natural_breaks(&self, classes: usize) -> Vec<f64> {
        self.edges_at(&cuts::natural(&self.sorted, classes))
    }

    pub fn equal_intervals(&self, classes: usize) -> Vec<f64> {
        let (least, most) = self.range();
        let width = most / classes as f64 - least / classes as f64;
        let slack = width / 50.0;
        let inner = (1..classes).map(|nth| {
            let share = nth as f64 / classes as f64;
            let exact = least * (1.0 - share) + most * share;
            roundest(exact, &|edge, _| (edge - exact).abs() <= slack)
        });
        self.enclosing(inner.filter(|edge| (least..most).contains(edge)).collect())
    }

    /// One class more than there are `breaks`, which ascend, whether or not any number falls in it.
    pub fn enclosing(&self, mut breaks: Vec<f64>) -> Vec<f64> {
        breaks.dedup();
        let (least, most) = self.range();
        let (first, last) = (breaks.first().copied().unwrap_or(most), breaks.last().copied().unwrap_or(least));
        let (least, most) = (least.min(first), most.max(last));
        // A reader takes the outer edges for the extremes, so they are right to the last digit that a legend shows.
        let unit = last_place(&breaks);
        let is_near = |gap: f64, room: f64, step: f64| step <= unit && (0.0..=room).contains(&gap);
        let lower = roundest(least, &|edge, step| is_near(least - edge, first / 20.0 - least / 20.0, step));
        let upper = roundest(most, &|edge, step| is_near(edge - most, most / 20.0 - last / 20.0, step));
        [lower].into_iter().chain(breaks).chain([upper]).collect()
    }

    fn range(&self) -> (f64, f64) {
        (self.sorted[0], self.sorted[self.sorted.len() - 1])
    }

    /// `cuts` are the places where each class but the first starts.
    fn edges_at(&self, cuts: &[usize]) -> Vec<f64> {
        let all = &self.sorted;
        let bounds: Vec<usize> = [0].iter().chain(cuts).copied().chain([all.len()]).collect();
        let edge = |&[start, cut, end]: &[usize; 3]| {
            // Among dense numbers no round one lies between two neighbours, so the edge may move past a few.
            let rows = (cut - start).min(end - cut) / 20;
            let span = (all[cut - 1] - all[start]).min(all[end - 1] - all[cut]);
            roundest(all[cut - 1], &|edge, step| {
                let rows = if step <= span / 5.0 { rows } else { 0 };
                (all[cut - 1 - rows]..all[cut + rows]).contains(&edge)
            })
        };
        self.enclosing(bounds.windows(3).map(|three| edge(&[three[0], three[1], three[2]])).collect())
    }
}

/// The class of a number. One beyond either end takes the nearest.
pub fn class_of(edges: &[f64], number: f64) -> usize {
    edges[1..edges.len() - 1].partition_point(|&edge| edge < number)
}
