//! The areas that a network of lines encloses.

use super::path::{PlaceMap, key};
use super::{Location, Polygons, Ring, RingIndex, noding, side, signed_area};
use geo::Coord;

/// Valid polygons that do not overlap. The lines may cross anywhere; those that bound nothing are left out.
pub fn polygonize(lines: &[Vec<Coord>]) -> Polygons {
    let graph = Graph::new(noding::node(lines));
    let (mut faces, mut islands, mut walked) = (Polygons::new(), Vec::new(), vec![false; graph.next.len()]);
    for start in 0..walked.len() {
        let rings = graph.rings_from(start, &mut walked);
        let (shells, mut holes): (Vec<Ring>, Vec<Ring>) = rings.into_iter().partition(|ring| signed_area(ring) > 0.0);
        for shell in shells {
            faces.push([shell].into_iter().chain(holes.drain(..)).collect());
        }
        // With no shell, the walk went round the outside of a separate piece of the network.
        islands.extend(holes);
    }
    let areas: Vec<f64> = faces.iter().map(|face| signed_area(&face[0])).collect();
    let index = RingIndex::new(faces.iter().map(|face| face[0].as_slice()).collect());
    let smallest_round = |island: &Ring| {
        let mut smallest = None;
        index.locate(island[0], &mut |face, location| {
            if location == Location::Inside && smallest.is_none_or(|known: usize| areas[face] < areas[known]) {
                smallest = Some(face);
            }
        });
        smallest
    };
    let holders: Vec<_> = islands.iter().map(smallest_round).collect();
    for (island, holder) in islands.into_iter().zip(holders) {
        if let Some(face) = holder {
            faces[face].push(island);
        }
    }
    faces
}

/// Way `2n` runs along line `n`, and way `2n + 1` back.
struct Graph {
    lines: Vec<Vec<Coord>>,
    /// The way that follows each, keeping the same face on the left.
    next: Vec<usize>,
}

impl Graph {
    fn new(lines: Vec<Vec<Coord>>) -> Graph {
        let mut graph = Graph { next: vec![0; 2 * lines.len()], lines };
        let mut ways: Vec<_> = (0..graph.next.len()).map(|way| (graph.first_edge(way), way)).collect();
        // By the node that they leave, and then anticlockwise.
        ways.sort_by(|(a, _), (b, _)| {
            let half = |[from, to]: &[Coord; 2]| to.x_y() < from.x_y();
            (key(a[0]), half(a)).cmp(&(key(b[0]), half(b))).then_with(|| 0.cmp(&side(*a, b[1])))
        });
        for fan in ways.chunk_by(|(a, _), (b, _)| a[0] == b[0]) {
            for (index, &(_, way)) in fan.iter().enumerate() {
                graph.next[way ^ 1] = fan[(index + fan.len() - 1) % fan.len()].1;
            }
        }
        graph
    }

    fn first_edge(&self, way: usize) -> [Coord; 2] {
        let line = &self.lines[way / 2];
        if way.is_multiple_of(2) { [line[0], line[1]] } else { [line[line.len() - 1], line[line.len() - 2]] }
    }

    /// Walks round a face, and takes off a ring each time that it comes to a node again.
    fn rings_from(&self, mut way: usize, walked: &mut [bool]) -> Vec<Ring> {
        let (mut rings, mut open, mut depths) = (Vec::new(), Vec::new(), PlaceMap::default());
        while !std::mem::replace(&mut walked[way], true) {
            depths.insert(key(self.first_edge(way)[0]), open.len());
            open.push(way);
            way = self.next[way];
            if let Some(&depth) = depths.get(&key(self.first_edge(way)[0])) {
                let ways = open.split_off(depth);
                for &way in &ways {
                    depths.remove(&key(self.first_edge(way)[0]));
                }
                if !matches!(ways[..], [there, back] if there ^ 1 == back) {
                    rings.push(self.ring(&ways));
                }
            }
        }
        rings
    }

    fn ring(&self, ways: &[usize]) -> Ring {
        let mut ring = Ring::new();
        for &way in ways {
            let line = &self.lines[way / 2];
            if way.is_multiple_of(2) {
                ring.extend(&line[..line.len() - 1])
            } else {
                ring.extend(line[1..].iter().rev())
            }
        }
        ring
    }
}
