//! k-means on the Earth. Places are vectors in space, so neither a pole nor the antimeridian is special.

use super::{globe::in_space, space::Vector};
use geo::Coord;

/// Starts are tried on so many places at most, and the best is then settled on all.
const SAMPLE: usize = 10_000;
/// Starts times places times clusters.
const EFFORT: usize = 4_000_000;
const MOST_ROUNDS: usize = 300;

/// A place, and how many features are at it.
type Site = (Vector, f64);

/// The cluster of each place, which is a longitude and latitude with a weight. Places are distinct, and there are at
/// least `k`.
pub fn clusters(places: &[(Coord, f64)], k: usize, progress: &dyn Fn(f64)) -> Vec<usize> {
    let sites: Vec<Site> = places.iter().map(|&(at, weight)| (in_space(at), weight)).collect();
    let sample: Vec<Site> = sites.iter().copied().step_by(sites.len().div_ceil(SAMPLE)).collect();
    let (starts, mut dice, mut best) =
        ((EFFORT / (sample.len() * k)).clamp(1, 100), Dice(0), (f64::INFINITY, Vec::new()));
    for start in 0..starts {
        let mut centres = seeds(&sample, k, &mut dice);
        let labels = settle(&sample, &mut centres, &|_| {});
        let spread = sample.iter().zip(labels).map(|(site, label)| site.1 * square(site.0, centres[label])).sum();
        if start == 0 || spread < best.0 {
            best = (spread, centres);
        }
        progress(0.3 * start as f64 / starts as f64);
    }
    settle(&sites, &mut best.1, &|done| progress(0.3 + 0.7 * done))
}

#[inline]
fn square(a: Vector, b: Vector) -> f64 {
    (a - b).dot(a - b)
}

/// Greedy k-means++: each centre is the best of a few, drawn by their squared distance from those before.
fn seeds(sites: &[Site], k: usize, dice: &mut Dice) -> Vec<Vector> {
    let (mut centres, mut gaps) = (Vec::new(), vec![1e30; sites.len()]);
    while centres.len() < k {
        let mut total = 0.0;
        let running = sites.iter().zip(&gaps).map(|(site, gap)| {
            total += site.1 * gap;
            total
        });
        let running: Vec<f64> = running.collect();
        let trials = (0..if centres.is_empty() { 1 } else { 2 + k.ilog2() }).map(|_| {
            let lot = dice.roll() * total;
            let centre = sites[running.partition_point(|&sum| sum <= lot).min(sites.len() - 1)].0;
            let spread = sites.iter().zip(&gaps).map(|(site, gap): (_, &f64)| site.1 * gap.min(square(site.0, centre)));
            (spread.sum::<f64>(), centre)
        });
        let (_, centre) = trials.min_by(|a, b| a.0.total_cmp(&b.0)).expect("there is a trial");
        gaps.iter_mut().zip(sites).for_each(|(gap, site)| *gap = gap.min(square(site.0, centre)));
        centres.push(centre);
    }
    centres
}

/// Lloyd's rounds, until no site changes its cluster.
fn settle(sites: &[Site], centres: &mut [Vector], progress: &dyn Fn(f64)) -> Vec<usize> {
    let mut labels = vec![0; sites.len()];
    for round in 0..MOST_ROUNDS {
        let (neighbours, mut moved) = (by_distance(centres), round == 0);
        let mut sums = vec![(Vector::default(), 0.0); centres.len()];
        for at in 0..sites.len() {
            // At first, the site before is the best guess.
            let ((place, weight), guess) = (sites[at], labels[if round == 0 { at.saturating_sub(1) } else { at }]);
            let own = square(place, centres[guess]);
            // A centre that is over twice as far from the guess as the site is cannot be nearer.
            let rivals = neighbours[guess].iter().take_while(|rival| rival.0 < 4.0 * own);
            let rivals = rivals.map(|&(_, rival)| (square(place, centres[rival]), rival));
            let (_, label) = rivals.fold((own, guess), |best, rival| if rival.0 < best.0 { rival } else { best });
            moved |= label != labels[at];
            labels[at] = label;
            sums[label] = (sums[label].0 + place * weight, sums[label].1 + weight);
        }
        if !moved || round + 1 == MOST_ROUNDS {
            break;
        }
        for (label, (sum, weight)) in sums.into_iter().enumerate() {
            // A centre that has lost all its sites starts again at the one that is served worst.
            let gap = |at: &usize| square(sites[*at].0, centres[labels[*at]]);
            let farthest = || (0..sites.len()).max_by(|a, b| gap(a).total_cmp(&gap(b))).unwrap_or(0);
            centres[label] = if weight > 0.0 { sum * (1.0 / weight) } else { sites[farthest()].0 };
        }
        progress(1.0 - 0.97f64.powi(round as i32));
    }
    labels
}

/// For each centre, the others with their squared distances, nearest first.
fn by_distance(centres: &[Vector]) -> Vec<Vec<(f64, usize)>> {
    let around = |own: usize| {
        let others = (0..centres.len()).filter(|&other| other != own);
        let mut others: Vec<_> = others.map(|other| (square(centres[own], centres[other]), other)).collect();
        others.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        others
    };
    (0..centres.len()).map(around).collect()
}

/// The same throws on every run and machine.
struct Dice(u64);

impl Dice {
    /// From 0 up to 1, by the SplitMix64 generator.
    fn roll(&mut self) -> f64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ (mixed >> 31)) >> 11) as f64 / (1u64 << 53) as f64
    }
}
