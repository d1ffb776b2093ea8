//! Compares geometry with `geo`'s measures, not ours.

use alidade_gis::geometry::Parts;
use geo::{Area, BooleanOps, Coord, Distance, Euclidean, Length, Line, LineString, MultiPolygon, Point, Polygon};

/// Whether two geometries are the same set of points, in as many polygons and rings.
pub fn same_points(found: &Parts, expected: &Parts) -> bool {
    let tolerance = 1e-9 * expected.vertices().fold(1.0, |most, at| at.x.abs().max(at.y.abs()).max(most));
    let dots = |parts: &Parts| parts.points.iter().map(|&at| Line::new(at, at)).collect::<Vec<_>>();
    let lines = |parts: &Parts| edges(parts.lines.iter().cloned().map(LineString));
    let length = |edges: &[Line]| edges.iter().map(|edge| Euclidean.length(edge)).sum::<f64>();
    let census = |parts: &Parts| (parts.points.len(), parts.polygons.len(), parts.polygons.iter().flatten().count());
    let pairs = [[found, expected].map(dots), [found, expected].map(lines), [found, expected].map(rings)];
    census(found) == census(expected)
        && pairs.iter().all(|[a, b]| {
            farthest(a, b).max(farthest(b, a)) <= tolerance
                && (length(a) - length(b)).abs() <= tolerance * a.len() as f64
        })
}

/// JTS's rule for buffers: they differ by under 0.1 % of the area, and the outline lies within 1 % of the distance.
pub fn same_buffer(found: &Parts, expected: &Parts, distance: f64) -> bool {
    let (a, b) = (polygons(found), polygons(expected));
    a.0.is_empty() == b.0.is_empty()
        && a.xor(&b).unsigned_area() <= 1e-3 * b.unsigned_area()
        && farthest(&rings(found), &rings(expected)) <= (distance.abs() / 100.0).max(1e-8)
}

fn polygons(parts: &Parts) -> MultiPolygon {
    let polygon = |rings: &Vec<Vec<Coord>>| {
        Polygon::new(rings[0].clone().into(), rings[1..].iter().cloned().map(LineString).collect())
    };
    parts.polygons.iter().map(polygon).collect()
}

fn rings(parts: &Parts) -> Vec<Line> {
    edges(parts.polygons.iter().flatten().map(|ring| ring.iter().chain(ring.first()).copied().collect()))
}

fn edges(paths: impl Iterator<Item = LineString>) -> Vec<Line> {
    paths.flat_map(|path| path.lines().collect::<Vec<_>>()).collect()
}

/// How far from `to` the edges of `from` go, by five points on each.
fn farthest(from: &[Line], to: &[Line]) -> f64 {
    let samples =
        from.iter().flat_map(|edge| (0..=4).map(|step| Point(edge.start + edge.delta() * f64::from(step) / 4.0)));
    samples
        .map(|at| to.iter().map(|edge| Euclidean.distance(&at, edge)).fold(f64::INFINITY, f64::min))
        .fold(0.0, f64::max)
}
