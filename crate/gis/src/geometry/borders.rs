//! Where geometries lie side by side. As in an overlay, what is apart only by rounding is taken to meet.

use super::{Bounds, Prepared, cross, dot, length, overlay};
use geo::Coord;

impl Prepared {
    /// Whether they intersect, or would but for rounding.
    pub fn adjoins(&self, other: &Prepared) -> bool {
        let reach = overlay::reach(self.bounds().with(other.bounds()));
        let has_vertex_by = |here: &Prepared, there: &Prepared| {
            let (window, mut found) = (there.bounds().grown(reach), false);
            let mut try_vertex = |at: Coord| {
                if !found {
                    there.edges_near(Bounds::at(at).grown(reach), &mut |edge, _| found |= distance(at, edge) <= reach);
                }
            };
            here.points_near(window)[0].0.iter().copied().for_each(&mut try_vertex);
            here.edges_near(window, &mut |edge, _| edge.into_iter().for_each(&mut try_vertex));
            found
        };
        self.intersects(other) || has_vertex_by(self, other) || has_vertex_by(other, self)
    }

    /// The stretches of its edges that an edge of `other` runs along.
    pub fn shared_border(&self, other: &Prepared) -> Vec<Vec<Coord>> {
        let (reach, mut border) = (overlay::reach(self.bounds().with(other.bounds())), Vec::new());
        self.edges_near(other.bounds().grown(reach), &mut |edge @ [from, to], _| {
            other.edges_near(Bounds::of(&edge).grown(reach), &mut |beside, _| {
                let [first, last] = beside.map(|at| from + (to - from) * share(at, edge));
                if length(last - first) > 4.0 * reach && [first, last].iter().all(|&at| distance(at, beside) <= reach) {
                    border.push(vec![first, last]);
                }
            });
        });
        border
    }
}

/// How far along an edge its nearest point is, from 0 to 1.
fn share(at: Coord, [from, to]: [Coord; 2]) -> f64 {
    (dot(at - from, to - from) / dot(to - from, to - from)).clamp(0.0, 1.0)
}

fn distance(at: Coord, edge @ [from, to]: [Coord; 2]) -> f64 {
    match share(at, edge) {
        0.0 => length(at - from),
        1.0 => length(at - to),
        _ => cross(at - from, to - from).abs() / length(to - from),
    }
}
