//! Finds the edges that come near each other, and how they meet.

use super::{Bounds, BoxTree, cross, edge, side};
use geo::Coord;

/// Up to this many runs are compared with no tree.
const FEW_RUNS: usize = 32;
const LONGEST_RUN: usize = 16;

/// A ring, and the vertex in it where an edge starts.
pub type EdgeId = (usize, usize);

/// Visits once each pair of edges whose boxes are within `reach`. Neighbours that head the same way may be left out.
pub fn near_pairs(rings: &[&[Coord]], reach: f64, visit: &mut dyn FnMut(EdgeId, EdgeId)) {
    near_pairs_of(rings, true, reach, visit);
}

/// As [`near_pairs`], with no edge from the last vertex to the first.
pub fn near_pairs_of_lines(lines: &[&[Coord]], reach: f64, visit: &mut dyn FnMut(EdgeId, EdgeId)) {
    near_pairs_of(lines, false, reach, visit);
}

fn near_pairs_of(rings: &[&[Coord]], are_closed: bool, reach: f64, visit: &mut dyn FnMut(EdgeId, EdgeId)) {
    // A run of edges that all head into one quadrant cannot meet itself, and its ends give its box.
    let (mut runs, mut boxes) = (Vec::new(), Vec::new());
    for (index, ring) in rings.iter().enumerate() {
        let heading = |start| {
            let [from, to] = edge(ring, start);
            (to.x > from.x, to.y > from.y)
        };
        let (mut start, edges) = (0, ring.len().saturating_sub(usize::from(!are_closed)));
        while start < edges {
            let (limit, quadrant) = (edges.min(start + LONGEST_RUN), heading(start));
            let end = (start + 1..limit).find(|&next| heading(next) != quadrant).unwrap_or(limit);
            runs.push((index, start..end));
            boxes.push(Bounds::of(&[ring[start], edge(ring, end - 1)[1]]).grown(reach));
            start = end;
        }
    }
    let mut compare = |a: usize, b: usize| {
        let ((ring_a, starts_a), (ring_b, starts_b)) = (runs[a].clone(), &runs[b]);
        for start_a in starts_a {
            let bounds = Bounds::of(&edge(rings[ring_a], start_a)).grown(reach);
            if !bounds.meets(&boxes[b]) {
                continue;
            }
            for start_b in starts_b.clone().filter(|&start| bounds.meets(&Bounds::of(&edge(rings[*ring_b], start)))) {
                visit((ring_a, start_a), (*ring_b, start_b));
            }
        }
    };
    if runs.len() > FEW_RUNS {
        return BoxTree::new(&boxes).pairs(&mut compare);
    }
    for a in 0..runs.len() {
        (0..a).filter(|&b| boxes[a].meets(&boxes[b])).for_each(|b| compare(a, b));
    }
}

#[derive(Clone, Copy)]
pub enum Meeting {
    /// At a point that is an end of neither.
    Cross,
    /// At an end of one or both.
    Touch(Coord),
    /// Along the stretch between two of their ends.
    Overlap(Coord, Coord),
}

/// Exactly how two edges of some length meet, if they do.
pub fn meeting(a: [Coord; 2], b: [Coord; 2]) -> Option<Meeting> {
    // Edges often share an end, where the exact test is at its slowest.
    let sides = |of: [Coord; 2], on: [Coord; 2]| of.map(|at| if on.contains(&at) { 0 } else { side(on, at) });
    let of_b = sides(b, a);
    if of_b == [0, 0] {
        let [a, b] = [a, b].map(in_order);
        let first = if a[0].x_y() < b[0].x_y() { b[0] } else { a[0] };
        let last = if a[1].x_y() < b[1].x_y() { a[1] } else { b[1] };
        let found = if first == last { Meeting::Touch(first) } else { Meeting::Overlap(first, last) };
        return (first.x_y() <= last.x_y()).then_some(found);
    } else if of_b[0] == of_b[1] {
        return None;
    }
    match (sides(a, b), of_b) {
        ([first, second], _) if first == second => None,
        ([0, _], _) => Some(Meeting::Touch(a[0])),
        ([_, 0], _) => Some(Meeting::Touch(a[1])),
        (_, [0, _]) => Some(Meeting::Touch(b[0])),
        (_, [_, 0]) => Some(Meeting::Touch(b[1])),
        _ => Some(Meeting::Cross),
    }
}

/// Where two edges cross. Their order and direction do not change its rounding, and it is in the box of each.
pub fn crossing(a: [Coord; 2], b: [Coord; 2]) -> Coord {
    let [a, b] = [a, b].map(in_order);
    let (a, b) = if a.map(|at| at.x_y()) < b.map(|at| at.x_y()) { (a, b) } else { (b, a) };
    let (step, across) = (a[1] - a[0], b[1] - b[0]);
    let at = a[0] + step * cross(b[0] - a[0], across) / cross(step, across);
    let Bounds { min, max } = Bounds::of(&a).shared(Bounds::of(&b));
    Coord { x: at.x.max(min.x).min(max.x), y: at.y.max(min.y).min(max.y) }
}

fn in_order([from, to]: [Coord; 2]) -> [Coord; 2] {
    if from.x_y() <= to.x_y() { [from, to] } else { [to, from] }
}
