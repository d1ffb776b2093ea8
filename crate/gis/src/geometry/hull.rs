//! Convex hulls, boxes, and the boundary of a shape.

use super::antimeridian::Gathered;
use super::{Bounds, Parts, Ring, closed, side};
use geo::Coord;

/// A polygon; or a line or a point, if that holds all the vertices. A `geographic` one may cross 180°, and is cut there.
pub fn convex_hull(mut parts: Parts, geographic: bool) -> Parts {
    Gathered::new(&mut parts, geographic).put_back(outlined_by(convex_ring(parts.vertices().collect())))
}

/// The upright box round parts, as [`convex_hull`] would give it, with its west, south, east and north. Across 180° the
/// west is the greater.
pub fn envelope(mut parts: Parts, geographic: bool) -> Option<(Parts, [f64; 4])> {
    let gathered = Gathered::new(&mut parts, geographic);
    let Bounds { min, max } = parts.vertices().map(Bounds::at).reduce(Bounds::with)?;
    let corners = box_ring(Bounds { min, max });
    Some((gathered.put_back(outlined_by(corners)), [gathered.original(min.x), min.y, gathered.original(max.x), max.y]))
}

/// Fewer than four corners if it has no width or height.
pub(crate) fn box_ring(Bounds { min, max }: Bounds) -> Ring {
    convex_ring(vec![min, Coord { x: max.x, y: min.y }, max, Coord { x: min.x, y: max.y }])
}

/// Held to the poles, and to once round the Earth. Its edges are short enough to be read the right way round.
pub(crate) fn box_in_degrees(Bounds { min, max }: Bounds) -> Ring {
    let (west, east) = if max.x - min.x >= 360.0 { (-180.0, 180.0) } else { (min.x, max.x) };
    let (south, middle, north) = (min.y.max(-90.0), (west + east) / 2.0, max.y.min(90.0));
    let corners = [(west, south), (middle, south), (east, south), (east, north), (middle, north), (west, north)];
    corners.into_iter().filter(|&(x, _)| x != middle || east - west > 180.0).map(Coord::from).collect()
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
