//! Cuts paths to the square from `low` to `high`, one side at a time.

use geo::Coord;

/// The pieces of a line or ring that lie inside. A ring stays one piece, joined along the sides (Sutherland–Hodgman).
pub fn clip(path: Vec<Coord>, is_ring: bool, low: f64, high: f64) -> Vec<Vec<Coord>> {
    let mut paths = vec![path];
    for side in 0..4 {
        let depth = |at: Coord| {
            let along = if side < 2 { at.x } else { at.y };
            if side % 2 == 0 { along - low } else { high - along }
        };
        let mut kept = Vec::new();
        for path in paths {
            let Some(mut last) = (if is_ring { path.last() } else { path.first() }).copied() else { continue };
            let mut piece = Vec::new();
            for at in path {
                let (from, to) = (depth(last), depth(at));
                if (from < 0.0) != (to < 0.0) {
                    piece.push(last + (at - last) * (from / (from - to)));
                }
                if to >= 0.0 {
                    piece.push(at);
                } else if !is_ring && !piece.is_empty() {
                    kept.push(std::mem::take(&mut piece));
                }
                last = at;
            }
            kept.extend((!piece.is_empty()).then_some(piece));
        }
        paths = kept;
    }
    paths
}
