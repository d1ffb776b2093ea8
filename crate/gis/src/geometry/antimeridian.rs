//! Shapes in degrees that cross 180°: cutting them there, and working on them as if there were no edge.

use super::globe::{self, SLACK};
use super::valid::make_valid;
use super::{Bounds, Parts};
use geo::Coord;
use std::collections::HashMap;

/// Makes a shape from parts in the plane. If they are `geographic` and lie on both sides of 180°, within half the
/// Earth, they are brought together for `make`, and its result is cut.
pub fn across(mut parts: Parts, geographic: bool, make: impl FnOnce(&Parts) -> Parts) -> Parts {
    let Some(west) = geographic.then(|| western_edge(&parts)).flatten() else { return make(&parts) };
    let mut originals = HashMap::<_, _, rustc_hash::FxBuildHasher>::default();
    for at in parts.vertices_mut().filter(|at| !(west..west + 360.0).contains(&at.x)) {
        let moved = at.x - 360.0 * ((at.x - west) / 360.0).floor();
        if at.x.abs() <= 180.0 {
            originals.insert((moved - 360.0).to_bits(), at.x);
        }
        at.x = moved;
    }
    let mut made = make(&parts);
    cut_points_and_lines(&mut made);
    made.polygons = make_valid(made.polygons, true).0;
    // Going round the Earth and back costs a longitude its last digits.
    made.vertices_mut().for_each(|at| at.x = originals.get(&at.x.to_bits()).copied().unwrap_or(at.x));
    made
}

/// Brings them within ±180.
pub fn cut_points_and_lines(parts: &mut Parts) {
    parts.points.iter_mut().for_each(|at| at.x = crate::crs::wrap_longitude(at.x));
    let leaves = |line: &Vec<Coord>| {
        let Bounds { min, max } = Bounds::of(line);
        max.x - min.x > 180.0 || min.x < -180.0 || max.x > 180.0
    };
    if parts.lines.iter().any(leaves) {
        parts.lines = parts.lines.iter().flat_map(|line| cut_line(line, &level)).map(places).collect();
    }
}

/// Where parts start, going east, if they then cross 180° and end within half the Earth.
pub fn western_edge(parts: &Parts) -> Option<f64> {
    let Bounds { min, max } = parts.vertices().fold(Bounds::EMPTY, |all, at| all.with(Bounds::at(at)));
    if max.x - min.x <= 180.0 && min.x >= -180.0 - SLACK && max.x <= 180.0 + SLACK {
        return None;
    }
    let from_greenwich = |at: Coord| Coord { x: at.x.rem_euclid(360.0), y: 0.0 };
    let turned = parts.vertices().fold(Bounds::EMPTY, |all, at| all.with(Bounds::at(from_greenwich(at))));
    let is_wide = |ring: &Vec<Coord>| {
        let bounds = Bounds::of(&globe::unrolled(ring, true));
        bounds.max.x - bounds.min.x > 180.0
    };
    (turned.max.x - turned.min.x <= 180.0 && !parts.polygons.iter().flatten().any(is_wide))
        .then_some(turned.min.x - 1.0)
}

/// A vertex of a cut line, and where it is on the whole one: 2.5 is half way from the third vertex to the fourth.
pub type Station = (Coord, f64);

fn places(line: Vec<Station>) -> Vec<Coord> {
    line.into_iter().map(|(at, _)| at).collect()
}

/// Where a straight edge meets a meridian: the latitude, and the share of the edge.
fn level(from: Coord, to: Coord, x: f64) -> (f64, f64) {
    let share = (x - from.x) / (to.x - from.x);
    (from.y + (to.y - from.y) * share, share)
}

/// The stretches of a line between its crossings of 180°, each within ±180. `meet` is like [`level`].
pub fn cut_line(line: &[Coord], meet: &dyn Fn(Coord, Coord, f64) -> (f64, f64)) -> Vec<Vec<Station>> {
    let path = globe::unrolled(line, false);
    // Which copy of the map a longitude is on. One on the edge between two is on neither.
    let copy_of = |x: f64| {
        let copy = (x / 360.0).round();
        ((x - 360.0 * copy).abs() < 180.0 - 1e-9).then_some(copy)
    };
    let station = |index: usize, copy: f64| {
        let turns = ((path[index].x - 360.0 * copy - line[index].x) / 360.0).round();
        (Coord { x: (line[index].x + 360.0 * turns).clamp(-180.0, 180.0), y: line[index].y }, index as f64)
    };
    let Some(first) = path.first() else { return Vec::new() };
    let mut copy = path.iter().find_map(|at| copy_of(at.x)).unwrap_or((first.x / 360.0).round_ties_even());
    let (mut stretches, mut stretch) = (Vec::new(), vec![station(0, copy)]);
    for (index, edge) in path.windows(2).enumerate() {
        let beyond = edge[1].x - 360.0 * copy;
        if beyond.abs() > 180.0 + 1e-9 {
            let x = 180f64.copysign(beyond);
            let mut crossing = (edge[0].y, 0.0);
            if copy_of(edge[0].x).is_some() {
                crossing = meet(edge[0], edge[1], x + 360.0 * copy);
                stretch.push((Coord { x, y: crossing.0 }, index as f64 + crossing.1));
            }
            let next = vec![(Coord { x: -x, y: crossing.0 }, index as f64 + crossing.1)];
            stretches.push(std::mem::replace(&mut stretch, next));
            copy += beyond.signum();
        }
        stretch.push(station(index + 1, copy));
    }
    stretches.retain(|stretch| stretch.len() > 1);
    stretches.push(stretch);
    stretches
}
