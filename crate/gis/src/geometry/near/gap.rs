//! The distance between two figures: down both trees, nearer halves first, then down the edges themselves.

use super::metric::{Metric, Vertex};
use super::{Figure, Figures};
use crate::geometry::{Bounds, side, space::Vector};
use geo::Coord;

/// An edge is halved until it strays from a straight line by no more than this, or this share of the distance.
const TOLERANCE: f64 = 5e-4;
const SHARE: f64 = 5e-7;

impl Figure<'_> {
    /// The shortest distance to `other`, unless it is above `limit`.
    pub fn gap(self, other: Figure, limit: f64) -> Option<f64> {
        self.search(other, limit, 0.0)
    }

    pub fn is_within(self, other: Figure, limit: f64) -> bool {
        self.search(other, limit, limit).is_some()
    }

    fn search(self, other: Figure, limit: f64, enough: f64) -> Option<f64> {
        let (metric, roots) = (self.all.metric, [self.root(), other.root()]);
        let mut search = Search { sides: [self.all, other.all], metric, best: limit.next_up(), enough };
        let least = search.apart(roots);
        if self.is_point() && other.is_point() {
            search.best = least;
        } else if least == 0.0 && (self.holds_some_of(other) || other.holds_some_of(self)) {
            search.best = 0.0;
        } else if least <= limit {
            search.nodes(roots);
        }
        (search.best <= limit).then_some(search.best)
    }
}

struct Search<'a> {
    sides: [&'a Figures; 2],
    metric: Metric,
    best: f64,
    enough: f64,
}

type Pair = [[Vertex; 2]; 2];

/// Where the straight lines between two edges' ends come closest.
struct Approach {
    /// No two places on the edges are nearer.
    least: f64,
    /// How far along each edge.
    shares: [f64; 2],
    sags: [f64; 2],
}

impl Search<'_> {
    fn is_worth(&self, least: f64) -> bool {
        least < self.best && self.best > self.enough
    }

    fn apart(&self, pair: [usize; 2]) -> f64 {
        let ([here, there], [a, b]) = (self.sides, [0, 1].map(|side| &self.sides[side].nodes[pair[side]]));
        self.metric.apart(&a.bounds, &b.bounds, || [here.vertex_in(a), there.vertex_in(b)])
    }

    fn nodes(&mut self, pair: [usize; 2]) {
        let [a, b] = [0, 1].map(|side| &self.sides[side].nodes[pair[side]]);
        let pairs = match (a.halves(pair[0]), b.halves(pair[1])) {
            (Some(halves), other) if other.is_none() || a.bounds.size() > b.bounds.size() => {
                halves.map(|half| [half, pair[1]])
            }
            (_, Some(halves)) => halves.map(|half| [pair[0], half]),
            _ => {
                for (here, there) in a.items().flat_map(|here| b.items().map(move |there| (here, there))) {
                    self.edges([self.sides[0].ends(here), self.sides[1].ends(there)]);
                }
                return;
            }
        };
        let gaps = pairs.map(|pair| self.apart(pair));
        for half in if gaps[0] <= gaps[1] { [0, 1] } else { [1, 0] } {
            if self.is_worth(gaps[half]) {
                self.nodes(pairs[half]);
            }
        }
    }

    fn edges(&mut self, pair: Pair) {
        let approach = self.approach(&pair);
        if approach.least < TOLERANCE && self.meet(&pair) {
            self.best = 0.0;
        }
        self.pieces(pair, approach);
    }

    fn pieces(&mut self, pair: Pair, Approach { least, shares, sags }: Approach) {
        if !self.is_worth(least) {
            return;
        }
        if sags[0] + sags[1] > TOLERANCE.max(least * SHARE) {
            let bent = usize::from(sags[1] > sags[0]);
            let (middle, mut halves) = (self.along(&pair[bent], 0.5), [pair; 2]);
            (halves[0][bent][1], halves[1][bent][0]) = (middle, middle);
            for half in if shares[bent] <= 0.5 { [0, 1] } else { [1, 0] } {
                self.pieces(halves[half], self.approach(&halves[half]));
            }
        } else {
            let [from, to] = [0, 1].map(|side| self.along(&pair[side], shares[side]));
            self.best = self.best.min(self.metric.distance(&from, &to));
        }
    }

    fn along(&self, &[from, to]: &[Vertex; 2], share: f64) -> Vertex {
        match share {
            0.0 => from,
            1.0 => to,
            _ => self.metric.vertex(from.at + (to.at - from.at) * share),
        }
    }

    fn approach(&self, pair: &Pair) -> Approach {
        let [a, b] = pair.map(|[from, to]| to.space - from.space);
        let (offset, sags) = (pair[0][0].space - pair[1][0].space, [0, 1].map(|side| self.metric.sag(&pair[side])));
        let shares = closest_shares(a, b, offset);
        let chord = (offset + a * shares[0] - b * shares[1]).length();
        Approach { least: self.metric.at_least(chord - sags[0] - sags[1]), shares, sags }
    }

    /// Exactly whether they cross or touch.
    fn meet(&self, pair: &Pair) -> bool {
        let [a, mut b] = pair.map(|ends| ends.map(|end| end.at));
        if self.metric == Metric::Ground {
            let turns = ((a[0].x + a[1].x - b[0].x - b[1].x) / 720.0).round();
            b = b.map(|at| Coord { x: at.x + 360.0 * turns, y: at.y });
        }
        let straddles = |edge, [from, to]: [Coord; 2]| side(edge, from) * side(edge, to) <= 0;
        Bounds::of(&a).meets(&Bounds::of(&b)) && straddles(a, b) && straddles(b, a)
    }
}

/// How far along the steps `a` and `b` they come closest, when `a` starts at `offset` from the start of `b`.
fn closest_shares(a: Vector, b: Vector, offset: Vector) -> [f64; 2] {
    let share = |part: f64, whole: f64| if whole > 0.0 { (part / whole).clamp(0.0, 1.0) } else { 0.0 };
    let normal = a.cross(b);
    let on_a = share(b.cross(offset).dot(normal), normal.dot(normal));
    let on_b = share((offset + a * on_a).dot(b), b.dot(b));
    [share((b * on_b - offset).dot(a), a.dot(a)), on_b]
}
