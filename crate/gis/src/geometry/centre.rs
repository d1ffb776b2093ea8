//! One point that stands for a shape. Only the parts of the highest dimension count.

use super::ruler::Ruler;
use super::space::Vector;
use super::{Bounds, Parts, Polygon, closed, cross, edge, globe, length};
use alidade_message::Result;
use geo::Coord;

/// Polygons this many metres across have the same centroid on the ground as in any plane, to a few millimetres.
const SMALL: f64 = 300.0;
/// Metres of area for each of outline, below which rounding in space would move a centroid by more than the plane does.
const THIN: f64 = 0.02;

/// The centre of mass in the plane, in any winding. Polygons with no area count as lines, and lines with no length as
/// points.
pub fn centroid(parts: &Parts) -> Option<Coord> {
    let origin = parts.vertices().last()?;
    let mut sums = [(Coord::zero(), 0.0); 3];
    let mut add = |dimension: usize, at: Coord, weight: f64| {
        sums[dimension] = (sums[dimension].0 + at * weight, sums[dimension].1 + weight);
    };
    let mut outlines = Vec::new();
    for (index, ring) in parts.polygons.iter().flat_map(|polygon| polygon.iter().enumerate()) {
        let Some(&first) = ring.first() else { continue };
        let sign = if (super::signed_area(ring) > 0.0) == (index == 0) { 1.0 } else { -1.0 };
        for [a, b] in ring.windows(2).map(|edge| [edge[0] - first, edge[1] - first]) {
            add(2, first - origin + (a + b) / 3.0, sign * cross(a, b));
        }
        outlines.push(closed(ring));
    }
    for path in parts.lines.iter().chain(&outlines) {
        path.windows(2).for_each(|edge| add(1, (edge[0] + edge[1]) / 2.0 - origin, length(edge[1] - edge[0])));
        path.first().into_iter().for_each(|&at| add(0, at - origin, 1.0));
    }
    parts.points.iter().for_each(|&at| add(0, at - origin, 1.0));
    sums.into_iter().rev().find(|&(_, weight)| weight != 0.0).map(|(moment, weight)| origin + moment / weight)
}

/// The centre of mass by a ruler's areas and lengths, which holds over a pole and across 180°. The polygons are valid.
pub fn centroid_by(ruler: &Ruler, parts: &Parts) -> Result<Option<Coord>> {
    let Some(first) = parts.vertices().next() else { return Ok(None) };
    if matches!(ruler, Ruler::Flat) || parts.vertices().all(|at| at == first) {
        return Ok(centroid(parts));
    }
    let up = |at: Coord| ruler.to_degrees(at).map(Vector::up);
    let (mut sum, mut weight) = (Vector::default(), 0.0);
    if !parts.polygons.is_empty() {
        let Bounds { min, max } =
            parts.polygons.iter().fold(Bounds::EMPTY, |all, rings| all.with(Bounds::of(&rings[0])));
        let span = length(max - min) * if ruler.is_degrees() { 111e3 } else { 1.0 };
        if span > SMALL {
            (sum, weight) = vector_area(ruler, &parts.polygons)?;
        }
        weight *= THIN;
    } else {
        for edge in parts.lines.iter().flat_map(|line| line.windows(2)) {
            // The integral of "up" along the arc.
            let (from, to, metres) = (up(edge[0])?, up(edge[1])?, ruler.distance(edge[0], edge[1])?);
            let half = (to - from).length().atan2((to + from).length());
            sum = sum + (from + to) * if half > 0.0 { metres * half.tan() / half / 2.0 } else { 0.0 };
            weight += metres * 1e-9;
        }
        if weight == 0.0 {
            for &at in parts.points.iter().chain(parts.lines.iter().filter_map(|line| line.first())) {
                (sum, weight) = (sum + up(at)?, weight + 1e-9);
            }
        }
    }
    // What is spread evenly round the Earth has no centre on it.
    if sum.length() > weight { ruler.to_layer(sum.degrees()).map(Some) } else { Ok(centroid(parts)) }
}

/// The integral of "up" over polygons, which by Stokes' theorem depends on their outline alone; and that outline's length.
fn vector_area(ruler: &Ruler, polygons: &[Polygon]) -> Result<(Vector, f64)> {
    let place = |at: Coord| ruler.to_degrees(at).map(globe::in_space);
    let longest = if ruler.is_degrees() { 0.5 } else { 50_000.0 };
    let (mut sum, mut outline) = (Vector::default(), 0.0);
    for ring in polygons.iter().flatten() {
        let (origin, mut before) = (place(ring[0])?, Vector::default());
        for [from, to] in (0..ring.len()).map(|start| edge(ring, start)) {
            let pieces = (length(to - from) / longest).ceil().clamp(1.0, 1000.0);
            for piece in 0..pieces as usize {
                let at = |share: f64| place(from + (to - from) * ((piece as f64 + share) / pieces));
                let (middle, end) = (at(0.5)? - origin, at(1.0)? - origin);
                // The triangle on the chord, and the parabola between the chord and the edge.
                sum = sum + before.cross(end) * 0.5 + (middle - before).cross(end - before) * (2.0 / 3.0);
                outline += (end - before).length();
                before = end;
            }
        }
    }
    Ok((sum, outline))
}

/// A point strictly inside a valid polygon: the middle of the widest stretch of a level line half way up. For lines it
/// is the inner vertex nearest the centroid, or else an end; for points, the nearest.
pub fn point_on_surface(parts: &Parts) -> Option<Coord> {
    let first_widest = |best: (f64, Coord), next: (f64, Coord)| if next.0 > best.0 { next } else { best };
    if let Some((_, at)) = parts.polygons.iter().filter_map(widest_stretch).reduce(first_widest) {
        return Some(at);
    }
    let centre = centroid(parts)?;
    let nearest = |vertices: &mut dyn Iterator<Item = &Coord>| {
        vertices.map(|&at| (-length(at - centre), at)).reduce(first_widest).map(|(_, at)| at)
    };
    nearest(&mut parts.lines.iter().filter(|line| line.len() > 2).flat_map(|line| &line[1..line.len() - 1]))
        .or_else(|| nearest(&mut parts.lines.iter().flatten()))
        .or_else(|| nearest(&mut parts.points.iter()))
}

/// Its width and its middle.
fn widest_stretch(polygon: &Polygon) -> Option<(f64, Coord)> {
    let mut best = (0.0, *polygon.first()?.first()?);
    let Bounds { min, max } = Bounds::of(&polygon[0]);
    let (half, mut below, mut above) = ((min.y + max.y) / 2.0, min.y, max.y);
    for at in polygon.iter().flatten() {
        if at.y <= half { below = below.max(at.y) } else { above = above.min(at.y) }
    }
    // Between two vertices' heights, so that it runs along no edge. Two that differ by rounding leave no room.
    let y = if above - below > (max.y - min.y) * 1e-9 { (below + above) / 2.0 } else { widest_gap(polygon) };
    let edges = polygon.iter().flat_map(|ring| (0..ring.len()).map(move |start| edge(ring, start)));
    let crossing = |[a, b]: [Coord; 2]| ((a.y > y) != (b.y > y)).then(|| a.x + (b.x - a.x) * ((y - a.y) / (b.y - a.y)));
    let mut crossings: Vec<f64> = edges.filter_map(crossing).collect();
    crossings.sort_by(f64::total_cmp);
    for stretch in crossings.chunks_exact(2) {
        if stretch[1] - stretch[0] > best.0 {
            best = (stretch[1] - stretch[0], Coord { x: (stretch[0] + stretch[1]) / 2.0, y });
        }
    }
    Some(best)
}

/// The height that is farthest from any vertex's.
fn widest_gap(polygon: &Polygon) -> f64 {
    let mut heights: Vec<f64> = polygon.iter().flatten().map(|at| at.y).collect();
    heights.sort_by(f64::total_cmp);
    let widest = heights.windows(2).max_by(|a, b| (a[1] - a[0]).total_cmp(&(b[1] - b[0])));
    widest.map_or(heights[0], |gap| (gap[0] + gap[1]) / 2.0)
}
