//! Convex hulls, and the boundary of a shape.

use super::{Parts, Ring, antimeridian, closed, side};
use geo::Coord;

/// A polygon; or a line or a point, if that holds all the vertices. A `geographic` one may cross 180°, and is cut there.
pub fn convex_hull(parts: Parts, geographic: bool) -> Parts {
    antimeridian::across(parts, geographic, |parts| outlined_by(convex_ring(parts.vertices().collect())))
}

/// The polygon, line or point with these corners.
pub fn outlined_by(corners: Ring) -> Parts {
    match corners.len() {
        0 | 1 => Parts { points: corners, ..Parts::default() },
        2 => Parts { lines: vec![corners], ..Parts::default() },
        _ => vec![vec![corners]].into(),
    }
}

/// The corners of the convex hull, anticlockwise, by Andrew's monotone chain with exact turns.
pub fn convex_ring(mut points: Vec<Coord>) -> Ring {
    sort_unique(&mut points);
    if points.len() < 3 {
        return points;
    }
    let mut ring = Ring::new();
    for _ in 0..2 {
        let start = ring.len();
        for &at in &points {
            while ring.len() >= start + 2 && side([ring[ring.len() - 2], ring[ring.len() - 1]], at) <= 0 {
                ring.pop();
            }
            ring.push(at);
        }
        ring.pop();
        points.reverse();
    }
    ring
}

pub fn sort_unique(points: &mut Vec<Coord>) {
    sort(points);
    points.dedup();
}

fn sort(points: &mut [Coord]) {
    // Adding zero turns -0 into 0.
    points.sort_unstable_by(|a, b| (a.x + 0.0).total_cmp(&(b.x + 0.0)).then(a.y.total_cmp(&b.y)));
}

/// As the OGC defines it: the rings of polygons, and the places where an odd number of lines end.
pub fn boundary(parts: &Parts) -> Parts {
    let ends = parts.lines.iter().flat_map(|line| line.first().into_iter().chain(line.last()));
    let mut ends: Vec<Coord> = ends.copied().collect();
    sort(&mut ends);
    Parts {
        points: ends.chunk_by(PartialEq::eq).filter(|same| same.len() % 2 == 1).map(|same| same[0]).collect(),
        lines: parts.polygons.iter().flatten().map(|ring| closed(ring)).collect(),
        ..Parts::default()
    }
}
