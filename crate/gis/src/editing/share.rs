//! Gives polygons a vertex wherever a neighbour has got one on their border. Without it the two borders are the same
//! only up to rounding, and part by many metres in another projection.

use super::touch::metres;
use super::{Plane, TOUCHING, paths};
use crate::geometry::Bounds;
use crate::geometry::path::{Role, Station, key, rewrite};
use alidade_message::Result;
use alidade_project::{Shape, Shapes};
use geo::Coord;
use rustc_hash::FxHashSet;

/// The vertices of the rings of `now` that `before` lacked.
pub fn new_corners<'a>(now: impl Iterator<Item = Shape<'a>>, before: &[Coord]) -> Vec<Coord> {
    let (mut known, mut corners) = (before.iter().copied().map(key).collect::<FxHashSet<_>>(), Vec::new());
    for shape in now {
        paths(shape, &mut |role, path| {
            corners.extend(path.vertices().iter().filter(|&&at| role == Role::Ring && known.insert(key(at))));
        });
    }
    corners
}

/// One row: the shape with each of `corners` that lies within an edge of its rings. `None` if none does.
pub fn with_corners(shape: Shape, corners: &[Coord], plane: &Plane) -> Result<Option<Shapes>> {
    let is_in = |bounds: Bounds| move |at: &Coord| bounds.meets(&Bounds::at(*at));
    let near: Vec<Coord> = corners.iter().copied().filter(is_in(plane.around(Bounds::of(shape.vertices())))).collect();
    let Some(&first) = near.first() else { return Ok(None) };
    let (scale, mut shared) = (plane.scale_at(first)?, Shapes::default());
    let is_apart = |a, b| metres(&scale, a, b) > TOUCHING;
    rewrite(Some(shape), &mut shared, &mut |path, role| {
        let mut stations = Vec::with_capacity(path.len() + 1);
        for (index, &from) in path.iter().enumerate() {
            stations.push((from, index as f64));
            let Some(&to) = path.get(index + 1).filter(|_| role == Role::Ring) else { continue };
            let within = |at: Coord| {
                let (share, off) = scale.nearest([from, to], at);
                (off <= TOUCHING && is_apart(at, from) && is_apart(at, to)).then_some((at, index as f64 + share))
            };
            let beside = near.iter().copied().filter(is_in(plane.around(Bounds::of(&[from, to]))));
            let mut added: Vec<Station> = beside.filter_map(within).collect();
            added.sort_by(|a, b| a.1.total_cmp(&b.1));
            stations.extend(added);
        }
        Ok(stations)
    })?;
    Ok((shared.vertices().len() > shape.vertices().len()).then_some(shared))
}
