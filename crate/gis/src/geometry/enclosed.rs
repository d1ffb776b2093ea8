//! The area inside an outline that comes in pieces.

use super::overlay::{FillRule, fill};
use super::{Parts, Ring, opened};
use alidade_project::Shapes;
use geo::Coord;
use std::collections::HashMap;

/// Appends a row with what `paths` enclose, if they join end to end into rings, in any order and direction. A ring
/// inside another is a hole, and one inside a hole an island. Returns false, with no row, if there is a gap or no area.
pub fn push_enclosed(paths: &[Vec<Coord>], shapes: &mut Shapes) -> bool {
    let polygons = rings(paths).map(|rings| fill(&rings, FillRule::EvenOdd)).unwrap_or_default();
    let has_area = !polygons.is_empty();
    if has_area {
        Parts::from(polygons).push_to(shapes);
    }
    has_area
}

/// Where several paths meet, any may be taken next: an even-odd fill is the same whichever it is.
fn rings(paths: &[Vec<Coord>]) -> Option<Vec<Ring>> {
    // Adding zero makes one number of 0 and -0.
    let key = |at: &Coord| [at.x, at.y].map(|value| (value + 0.0).to_bits());
    let mut meeting: HashMap<[u64; 2], Vec<usize>> = HashMap::new();
    for (index, path) in paths.iter().enumerate() {
        for end in [path.first()?, path.last()?] {
            meeting.entry(key(end)).or_default().push(index);
        }
    }
    let (mut rings, mut used) = (Vec::new(), vec![false; paths.len()]);
    for (start, path) in paths.iter().enumerate() {
        if std::mem::replace(&mut used[start], true) {
            continue;
        }
        let mut ring = path.clone();
        while let Some(end) = ring.last().copied().filter(|end| *end != ring[0]) {
            let waiting = meeting.get_mut(&key(&end))?;
            let next = std::iter::from_fn(|| waiting.pop()).find(|&next| !used[next])?;
            used[next] = true;
            match paths[next][0] == end {
                true => ring.extend(&paths[next]),
                false => ring.extend(paths[next].iter().rev()),
            }
        }
        rings.push(opened(ring));
    }
    rings.retain(|ring| ring.len() > 2);
    (!rings.is_empty()).then_some(rings)
}
