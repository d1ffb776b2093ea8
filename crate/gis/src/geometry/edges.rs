//! Finds the edges of rings that come near each other.

use super::{Bounds, BoxTree, edge};
use geo::Coord;

/// Up to this many runs are compared with no tree.
const FEW_RUNS: usize = 32;
const LONGEST_RUN: usize = 16;

/// A ring, and the vertex in it where an edge starts.
pub type EdgeId = (usize, usize);

/// Visits once each pair of edges whose boxes are within `reach`. Neighbours that head the same way may be left out.
pub fn near_pairs(rings: &[&[Coord]], reach: f64, visit: &mut dyn FnMut(EdgeId, EdgeId)) {
    // A run of edges that all head into one quadrant cannot meet itself, and its ends give its box.
    let (mut runs, mut boxes) = (Vec::new(), Vec::new());
    for (index, ring) in rings.iter().enumerate() {
        let heading = |start| {
            let [from, to] = edge(ring, start);
            (to.x > from.x, to.y > from.y)
        };
        let mut start = 0;
        while start < ring.len() {
            let (limit, quadrant) = (ring.len().min(start + LONGEST_RUN), heading(start));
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
