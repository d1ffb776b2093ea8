//! Shapes in degrees that cross 180°: cutting them there, and working on them as if there were no edge.

pub use super::globe::without_jumps;
use super::globe::{self, SLACK};
use super::path::{Station, places, stations};
use super::valid::make_valid;
use super::{Bounds, Parts, Polygon, Polygons, closed, opened};
use crate::crs::wrap_longitude;
use geo::{Coord, Geodesic, InterpolatePoint, Point};
use std::collections::HashMap;

/// Parts that were brought together, so that they can be worked on in the plane.
pub struct Gathered {
    geographic: bool,
    pub moved: bool,
    /// Going round the Earth and back costs a longitude its last digits. These are the true ones.
    originals: HashMap<u64, f64, rustc_hash::FxBuildHasher>,
}

impl Gathered {
    /// Moves `geographic` parts by whole turns if they lie on both sides of 180°, within half the Earth.
    pub fn new(parts: &mut Parts, geographic: bool) -> Gathered {
        let mut originals = HashMap::default();
        let west = geographic.then(|| western_edge(parts)).flatten();
        if let Some(west) = west {
            for at in parts.vertices_mut() {
                let moved = at.x - 360.0 * ((at.x - west) / 360.0).floor();
                if at.x.abs() < 180.0 {
                    originals.insert(wrap_longitude(moved).to_bits(), at.x);
                }
                at.x = moved;
            }
        }
        Gathered { geographic, moved: west.is_some(), originals }
    }

    /// Puts what was made in the plane back on the map, cut at 180°.
    pub fn put_back(&self, mut made: Parts) -> Parts {
        if !self.geographic {
            return made;
        }
        made.polygons.iter_mut().flatten().for_each(|ring| *ring = opened(without_jumps(&closed(ring))));
        made.lines.iter_mut().for_each(|line| *line = without_jumps(line));
        if made.vertices().any(|at| at.x.abs() > 180.0) {
            cut_points_and_lines(&mut made);
            made.polygons = make_valid(made.polygons, true).0;
        }
        made.vertices_mut().for_each(|at| at.x = self.original(at.x));
        made
    }

    /// A longitude within ±180.
    pub fn original(&self, longitude: f64) -> f64 {
        let wrapped = if self.geographic { wrap_longitude(longitude) } else { longitude };
        self.originals.get(&wrapped.to_bits()).copied().unwrap_or(wrapped)
    }
}

/// Polygons in degrees as [`make_valid`] gives them, with the last digits that cutting costs a longitude put back.
pub fn cut_polygons(polygons: Polygons) -> (Polygons, bool) {
    let mut longitudes = HashMap::<u64, Vec<f64>, rustc_hash::FxBuildHasher>::default();
    if polygons.iter().any(leaves_the_map) {
        polygons.iter().flatten().flatten().for_each(|at| longitudes.entry(at.y.to_bits()).or_default().push(at.x));
    }
    longitudes.values_mut().for_each(|row| row.sort_by(f64::total_cmp));
    let (mut cut, repaired) = make_valid(polygons, true);
    for at in cut.iter_mut().flatten().flatten().filter(|at| at.x.abs() < 180.0) {
        let row = longitudes.get(&at.y.to_bits()).map_or(&[][..], Vec::as_slice);
        let next = row.get(row.partition_point(|&x| x < at.x - 1e-12));
        at.x = next.copied().filter(|&x| x <= at.x + 1e-12).unwrap_or(at.x);
    }
    (cut, repaired)
}

/// Whether a polygon crosses 180° or lies beyond it.
pub fn leaves_the_map(polygon: &Polygon) -> bool {
    polygon.iter().any(|ring| globe::leaves_the_map(ring))
}

/// A line as it is drawn: in stretches, if it is `geographic` and crosses 180°.
pub fn drawn(line: &[Coord], geographic: bool) -> Vec<Vec<Station>> {
    if geographic { cut_line(line, &level) } else { vec![stations(line)] }
}

/// Where the shortest way between two places meets a meridian: the latitude, and the share of the way.
pub fn along_geodesic(from: Coord, to: Coord, x: f64) -> (f64, f64) {
    let at = |share| Geodesic.point_at_ratio_between(Point(from), Point(to), share).0;
    let (mut low, mut high) = (0.0, 1.0);
    for _ in 0..48 {
        let middle = (low + high) / 2.0;
        let is_short = globe::short_way(at(middle).x - from.x).abs() < (x - from.x).abs();
        if is_short { low = middle } else { high = middle }
    }
    (at(low).y, low)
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
fn western_edge(parts: &Parts) -> Option<f64> {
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

/// Where a straight edge meets a meridian: the latitude, and the share of the edge.
pub fn level(from: Coord, to: Coord, x: f64) -> (f64, f64) {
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
