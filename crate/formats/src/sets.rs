//! Files that belong together, going by their names.

use crate::shapefile::Piece;
use crate::unpack::{Part, is_side_file};
use alidade_message::{Result, bail, require_engine};
use std::collections::HashMap;

/// Each file that holds data, followed by those that go with it: a Shapefile's pieces, or the .prj of a table.
pub fn sets<'a, 'b>(parts: &'a [Part<'b>]) -> Result<Vec<Vec<&'a Part<'b>>>> {
    if parts.iter().all(|part| Piece::of(part).is_none()) {
        return Ok(parts.iter().map(|part| vec![part]).collect());
    }
    require_engine!();
    // An index may start as a .shp does. Whoever drops a whole folder does not mean it to be opened.
    let parts: Vec<_> = parts.iter().filter(|part| !is_side_file(&part.path)).collect();
    let mut sets: Vec<Vec<&Part>> = Vec::new();
    let mut by_name: HashMap<String, Vec<usize>> = HashMap::new();
    // What holds data comes first, so that the rest finds it there.
    for wanted in [Some(Piece::Shp), None, Some(Piece::Dbf), Some(Piece::Shx), Some(Piece::Prj), Some(Piece::Cpg)] {
        for &part in parts.iter().filter(|part| Piece::of(part) == wanted) {
            let path = part.path.trim().to_lowercase();
            let namesakes = by_name.entry(path.rsplit_once('.').map_or(&*path, |(stem, _)| stem).into()).or_default();
            let takes = |&set: &usize| match (Piece::of(sets[set][0]), wanted) {
                (_, None | Some(Piece::Shp)) | (None, Some(Piece::Dbf | Piece::Shx)) => false,
                _ => sets[set].iter().all(|held| Piece::of(held) != wanted),
            };
            match namesakes.iter().copied().find(takes) {
                Some(set) => sets[set].push(part),
                None => {
                    namesakes.push(sets.len());
                    sets.push(vec![part]);
                }
            }
        }
    }
    // A stray .prj is no reason to refuse the rest.
    let holds_data = |set: &Vec<&Part>| matches!(Piece::of(set[0]), None | Some(Piece::Shp | Piece::Dbf));
    if sets.iter().any(holds_data) {
        sets.retain(holds_data);
    }
    // The parts lie in one slice, so their addresses are in their order.
    sets.sort_by_key(|set| std::ptr::from_ref(set[0]));
    if sets.is_empty() {
        bail!("invalid_file", "These are only the indexes of a Shapefile. Add its .shp and .dbf files.");
    }
    Ok(sets)
}
