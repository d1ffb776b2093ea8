//! Where to cut ascending numbers into classes. Equal numbers are never parted, so there may be fewer classes.

use std::ops::Range;

pub fn quantiles(sorted: &[f64], classes: usize) -> Vec<usize> {
    let runs: Vec<usize> = sorted.chunk_by(|a, b| a == b).map(<[f64]>::len).collect();
    let (mut cuts, mut rest, mut passed) = (Vec::new(), &runs[..], 0);
    for left in (2..=classes.min(runs.len())).rev() {
        let share = fair_share(rest, left);
        let (mut taken, mut rows) = (1, rest[0]);
        // Each class still to come needs a value.
        while rest.len() - taken >= left && (rest[taken] as f64) < 2.0 * (share - rows as f64) {
            rows += rest[taken];
            taken += 1;
        }
        (rest, passed) = (&rest[taken..], passed + rows);
        cuts.push(passed);
    }
    cuts
}

/// The rows that a class should get, once the values that fill one alone have had theirs.
fn fair_share(runs: &[usize], classes: usize) -> f64 {
    let mut share = f64::INFINITY;
    for _ in 0..classes {
        let light = runs.iter().filter(|&&rows| rows as f64 <= share);
        let shared = classes.saturating_sub(runs.len() - light.clone().count()).max(1);
        share = share.min(light.sum::<usize>() as f64 / shared as f64);
    }
    share
}

/// Fisher's exact method. It is not taken from the `ckmeans` crate, which adds JavaScript exports to a wasm build.
pub fn natural(sorted: &[f64], classes: usize) -> Vec<usize> {
    // Centring and scaling keep the sums precise and finite.
    let (middle, spread) = (sorted[sorted.len() / 2] / 2.0, sorted[sorted.len() - 1] / 2.0 - sorted[0] / 2.0);
    let mut before = vec![(0, 0.0)];
    for run in sorted.chunk_by(|a, b| a == b) {
        let (rows, sum) = before[before.len() - 1];
        before.push((rows + run.len(), sum + (run[0] / 2.0 - middle) / spread * run.len() as f64));
    }
    // The less variance within the classes, the greater the total of this.
    let score =
        |from: usize, to: usize| (before[to].1 - before[from].1).powi(2) / (before[to].0 - before[from].0) as f64;
    let runs = before.len() - 1;
    let mut best: Vec<f64> = (0..=runs).map(|end| score(0, end)).collect();
    let mut last_starts = Vec::new();
    for made in 1..classes.min(runs) {
        let mut starts = vec![0; runs + 1];
        let total = |start: usize, end: usize| best[start] + score(start, end);
        find_starts(made + 1..runs + 1, made..runs, &total, &mut starts);
        best = (0..=runs).map(|end| total(starts[end] as usize, end)).collect();
        last_starts.push(starts);
    }
    let (mut cuts, mut end) = (Vec::new(), runs);
    for starts in last_starts.iter().rev() {
        end = starts[end] as usize;
        cuts.insert(0, before[end].0);
    }
    cuts
}

/// For each of `ends`, where its last class best starts. That never moves back as the end moves on, so each search
/// halves the next two.
fn find_starts(ends: Range<usize>, among: Range<usize>, total: &impl Fn(usize, usize) -> f64, starts: &mut [u32]) {
    if ends.is_empty() {
        return;
    }
    let end = ends.start.midpoint(ends.end);
    let totals = (among.start..among.end.min(end)).map(|start| (total(start, end), start));
    let start = totals.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(among.start, |(_, start)| start);
    starts[end] = start as u32;
    find_starts(ends.start..end, among.start..start + 1, total, starts);
    find_starts(end + 1..ends.end, start..among.end, total, starts);
}
