//! Adds vertices, so that no edge is longer than a given length.

use super::path::{Station, places};
use super::ruler::Ruler;
use super::{Parts, closed, globe, length, longitude_step, opened};
use alidade_message::Result;
use geo::Coord;

/// An edge whose middle is within this many metres of the geodesic's is left straight.
const STRAIGHT_ENOUGH: f64 = 0.005;
/// An edge as it is drawn is measured in this many stretches.
const SAMPLES: usize = 16;

pub struct Densifier<'a> {
    pub ruler: &'a Ruler,
    pub longest: f64,
    /// Whether new vertices stay on the edges as they are drawn, rather than on the shortest way.
    pub as_drawn: bool,
}

/// Along the shortest ways, by the ruler.
pub fn densify(mut parts: Parts, longest: f64, ruler: &Ruler) -> Result<Parts> {
    let densifier = Densifier { ruler, longest, as_drawn: false };
    for line in &mut parts.lines {
        *line = places(densifier.path(line, false)?);
    }
    for ring in parts.polygons.iter_mut().flatten() {
        *ring = opened(places(densifier.path(&closed(ring), true)?));
    }
    Ok(parts)
}

/// How one edge is cut.
struct Cut {
    from: Coord,
    /// In degrees, on the same copy of the map as `from`.
    to: Coord,
    pieces: f64,
    straight: bool,
}

impl Densifier<'_> {
    /// How many vertices a path would gain.
    pub fn gain(&self, path: &[Coord], is_ring: bool) -> Result<f64> {
        path.windows(2).map(|edge| Ok(self.cut(edge[0], edge[1], is_ring)?.pieces - 1.0)).sum()
    }

    pub fn path(&self, path: &[Coord], is_ring: bool) -> Result<Vec<Station>> {
        let mut dense: Vec<Station> = path.first().map(|&first| (first, 0.0)).into_iter().collect();
        for (index, edge) in path.windows(2).enumerate() {
            // Both sides of a shared border then get the very same vertices.
            let backward = edge[1].x_y() < edge[0].x_y();
            let (from, to) = if backward { (edge[1], edge[0]) } else { (edge[0], edge[1]) };
            let cut = self.cut(from, to, is_ring)?;
            for piece in (1..cut.pieces as usize).map(|piece| piece as f64) {
                let mut at = self.place(&cut, if backward { cut.pieces - piece } else { piece })?;
                if cut.to.x != to.x {
                    at.x = crate::crs::wrap_longitude(at.x);
                }
                dense.push((at, index as f64 + piece / cut.pieces));
            }
            dense.push((edge[1], index as f64 + 1.0));
        }
        Ok(dense)
    }

    fn place(&self, cut: &Cut, piece: f64) -> Result<Coord> {
        if cut.straight {
            return Ok(cut.from + (cut.to - cut.from) * piece / cut.pieces);
        }
        let mut at = self.ruler.between(cut.from, cut.to, piece / cut.pieces)?;
        if self.ruler.is_degrees() {
            at.x = cut.from.x + globe::short_way(at.x - cut.from.x);
        }
        Ok(at)
    }

    fn cut(&self, from: Coord, mut to: Coord, is_ring: bool) -> Result<Cut> {
        if self.ruler.is_degrees() {
            to.x += longitude_step(to.x - from.x, is_ring) - (to.x - from.x);
        }
        let pieces = |metres: f64| (metres / self.longest - 1e-9).ceil().max(1.0);
        let mut cut = Cut { from, to, pieces: pieces(self.ruler.distance(from, to)?), straight: true };
        let is_short = length(to - from) < if self.ruler.is_degrees() { 0.01 } else { 1000.0 };
        if matches!(self.ruler, Ruler::Flat) || (is_short && cut.pieces == 1.0) {
            return Ok(cut);
        }
        let (drawn, shortest) = ((from + to) / 2.0, self.place(&Cut { pieces: 2.0, straight: false, ..cut }, 1.0)?);
        // The side of a box that is wider than half the Earth: the shortest way goes round the back.
        let is_wide = length(shortest - drawn) > 0.45 * length(to - from);
        if self.ruler.distance(drawn, shortest)? > STRAIGHT_ENOUGH {
            cut.straight = self.as_drawn || is_wide;
            if cut.straight {
                let at = |sample: usize| from + (to - from) * (sample as f64 / SAMPLES as f64);
                let longest = (0..SAMPLES).try_fold(0.0, |longest: f64, sample| {
                    self.ruler.distance(at(sample), at(sample + 1)).map(|metres| longest.max(metres))
                })?;
                cut.pieces = pieces(longest * SAMPLES as f64);
            }
        }
        Ok(cut)
    }
}
