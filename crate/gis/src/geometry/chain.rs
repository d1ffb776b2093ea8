//! Which lines follow one another, end to end.

use super::path::key;
use geo::Coord;

/// The longest runs of lines with no junction: each line once, with whether it keeps its direction. No line is empty.
pub fn chains(lines: &[&[Coord]], directed: bool) -> Vec<Vec<(usize, bool)>> {
    // End `2n` is the start of line `n`, and `2n + 1` its finish.
    let place = |end: usize| key(lines[end / 2][(end % 2) * (lines[end / 2].len() - 1)]);
    let (mut ends, mut partners) = ((0..2 * lines.len()).collect::<Vec<_>>(), vec![None; 2 * lines.len()]);
    ends.sort_by_cached_key(|&end| place(end));
    for meeting in ends.chunk_by(|&a, &b| place(a) == place(b)) {
        if let &[a, b] = meeting
            && (!directed || a % 2 != b % 2)
        {
            (partners[a], partners[b]) = (Some(b), Some(a));
        }
    }
    // Chains start at their loose ends, and then what is left are rings. Going by place keeps row order out of it.
    let (loose, joined): (Vec<usize>, Vec<usize>) = ends.into_iter().partition(|&end| partners[end].is_none());
    let (mut chains, mut used) = (Vec::new(), vec![false; lines.len()]);
    for first in loose.into_iter().chain(joined) {
        let entries = std::iter::successors(Some(first), |&end| partners[end ^ 1]);
        let unused = entries.take_while(|&end| !std::mem::replace(&mut used[end / 2], true));
        let mut chain: Vec<_> = unused.map(|end| (end / 2, end % 2 == 0)).collect();
        if 2 * chain.iter().filter(|(_, forward)| *forward).count() < chain.len() {
            chain = chain.into_iter().rev().map(|(line, forward)| (line, !forward)).collect();
        }
        chains.extend((!chain.is_empty()).then_some(chain));
    }
    chains
}
