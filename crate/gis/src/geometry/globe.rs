//! Longitude and latitude as a map with edges: the antimeridian and the poles.

use super::overlay::{self, FillRule, OverlayRule};
use super::space::Vector;
use super::{Bounds, Polygons, Ring, closed, edge, opened, signed_area};
use crate::ground::{E2, RADIUS};
use geo::Coord;

/// Degrees that are only rounding.
pub(super) const SLACK: f64 = 1e-6;

/// How far east an edge goes, given the difference of its longitudes.
///
/// A line goes the short way round. So does the edge of a ring if that is under 90°; a longer one is a side of a wide
/// box. An edge from -180 to 180 goes all the way round.
#[inline]
pub fn longitude_step(difference: f64, in_ring: bool) -> f64 {
    let jumps = difference.abs() > if in_ring { 270.0 } else { 180.0 } && (difference.abs() - 360.0).abs() > SLACK;
    if jumps { short_way(difference) } else { difference }
}

/// A place on the ellipsoid, in metres from the centre of the Earth.
pub(super) fn in_space(at: Coord) -> Vector {
    let Vector([x, y, z]) = Vector::up(at);
    Vector([x, y, z * (1.0 - E2)]) * (RADIUS / (1.0 - E2 * z * z).sqrt())
}

pub(crate) fn short_way(difference: f64) -> f64 {
    difference - 360.0 * (difference / 360.0).round_ties_even()
}

/// How far east the edge from a vertex to the next goes. It is [`longitude_step`], but for a path that runs up to 180
/// and carries on from -180: that edge goes nowhere.
#[inline]
pub fn eastward(path: &[Coord], start: usize, is_ring: bool) -> f64 {
    let [from, to] = edge(path, start);
    let step = longitude_step(to.x - from.x, is_ring);
    if step.abs() < 300.0 || from.y.abs() >= 90.0 - SLACK || (from.y - to.y).abs() > SLACK {
        return step;
    }
    let vertex = |offset: usize| path[(start + offset) % path.len()];
    let before = (1..path.len()).rev().map(vertex).find(|&at| at != from).unwrap_or(to);
    let after = (2..=path.len()).map(vertex).find(|&at| at != to).unwrap_or(from);
    let is_side_of_box = (before.x - from.x).abs() <= SLACK || (after.x - to.x).abs() <= SLACK;
    if is_side_of_box || before == to { step } else { short_way(step) }
}

pub(super) fn leaves_the_map(ring: &[Coord]) -> bool {
    let Bounds { min, max } = Bounds::of(ring);
    let jumps = |start| {
        let [from, to] = edge(ring, start);
        eastward(ring, start, true) != to.x - from.x
    };
    min.x < -180.0 - SLACK || max.x > 180.0 + SLACK || (max.x - min.x > 270.0 && (0..ring.len()).any(jumps))
}

/// A line or ring with no jump in longitude. A ring that goes round a pole is closed over it.
pub(super) fn unrolled(path: &[Coord], is_ring: bool) -> Vec<Coord> {
    let mut shift = path.first().map_or(0.0, |first| short_way(first.x) - first.x);
    let (first_shift, mut unrolled) = (shift, Vec::with_capacity(path.len()));
    for start in 0..path.len() {
        let [from, to] = edge(path, start);
        unrolled.push(Coord { x: from.x + shift, y: from.y });
        shift += 360.0 * ((eastward(path, start, is_ring) - (to.x - from.x)) / 360.0).round_ties_even();
    }
    if is_ring { opened(close_over_pole(unrolled, shift - first_shift)) } else { unrolled }
}

/// A polygon's rings unrolled, and whether one reaches a pole. If none does, the holes are on the shell's copy of the map.
/// If the shell does, and a hole reaches farther from that pole, the two change places: on a globe either may come first.
pub(super) fn unrolled_polygon(polygon: &[Ring]) -> (Vec<Ring>, bool) {
    let mut rings: Vec<Ring> = polygon.iter().map(|ring| unrolled(ring, true)).collect();
    let pole = |ring: &Ring| ring.iter().map(|at| at.y).find(|y| y.abs() >= 90.0 - SLACK).map(f64::signum);
    let is_polar = rings.iter().any(|ring| pole(ring).is_some());
    let shell = Bounds::of(&rings[0]);
    for hole in 1..rings.len() {
        if let (false, Some(first)) = (is_polar, rings[hole].first()) {
            let shift = 360.0 * (((shell.min.x + shell.max.x) / 2.0 - first.x) / 360.0).round_ties_even();
            rings[hole].iter_mut().for_each(|at| at.x += shift);
        } else if pole(&rings[hole]) == pole(&rings[0])
            && signed_area(&rings[hole]).abs() > signed_area(&rings[0]).abs()
        {
            rings.swap(0, hole);
        }
    }
    (rings, is_polar)
}

/// `turn` is how far east the unrolled ring ends from where it began: 0 or ±360. It holds the nearer pole.
pub(super) fn close_over_pole(mut ring: Ring, turn: f64) -> Ring {
    if turn.abs() < 180.0 {
        return ring;
    }
    let sweep: f64 = ring.windows(2).map(|edge| (edge[1].x - edge[0].x) * edge[0].y.to_radians().sin()).sum();
    let pole = 90f64.copysign(sweep * turn);
    // From the vertex nearest the pole, the way there crosses no edge.
    let nearest = (0..ring.len()).max_by(|&a, &b| (ring[a].y * pole).total_cmp(&(ring[b].y * pole))).unwrap_or(0);
    ring[..nearest].iter_mut().for_each(|at| at.x += turn);
    ring.rotate_left(nearest);
    let Coord { x, y } = ring[0];
    ring.extend([(x + turn, y), (x + turn, pole), (x, pole)].map(Coord::from));
    opened(ring)
}

/// A polygon of unrolled rings, cut at the antimeridian and brought within ±180.
pub(super) fn cut(rings: &[Ring]) -> Polygons {
    let shell = fold(&rings[0]);
    let holes: Polygons = rings[1..].iter().flat_map(fold).collect();
    if holes.is_empty() { shell } else { overlay::combine(&shell, &holes, OverlayRule::Difference) }
}

/// Halves each edge that is so wide that it would be read as going the other way round.
pub fn without_jumps(path: &[Coord]) -> Vec<Coord> {
    let mut steps = path[..path.len().min(1)].to_vec();
    for edge in path.windows(2) {
        steps.extend(((edge[1].x - edge[0].x).abs() > 180.0).then(|| (edge[0] + edge[1]) / 2.0));
        steps.push(edge[1]);
    }
    steps
}

fn fold(ring: &Ring) -> Polygons {
    let (bounds, inside) = (Bounds::of(ring), overlay::fill(std::slice::from_ref(ring), FillRule::NonZero));
    if inside.is_empty() {
        return inside;
    }
    let copy_of = |longitude: f64| (longitude / 360.0).round() as i32;
    let mut copies = Polygons::new();
    for copy in copy_of(bounds.min.x)..=copy_of(bounds.max.x) {
        let mut moved = inside.clone();
        moved.iter_mut().flatten().flatten().for_each(|at| at.x -= 360.0 * f64::from(copy));
        copies.extend(moved);
    }
    let map = [(-180.0, -90.0), (180.0, -90.0), (180.0, 90.0), (-180.0, 90.0)].map(Coord::from).to_vec();
    let mut folded = overlay::combine(&copies, &[vec![map]], OverlayRule::Intersect);
    // A vertex that was past the edge only by rounding has kept its coordinates.
    folded.iter_mut().flatten().flatten().for_each(|at| at.x = at.x.clamp(-180.0, 180.0));
    folded.iter_mut().flatten().for_each(|ring| *ring = opened(without_jumps(&closed(ring))));
    folded
}
