//! The boxes of one side of a spatial join.

use crate::expr::library::{Geometry, System};
use crate::geometry::{Bounds, BoxTree, Parts};
use alidade_message::Result;
use geo::Coord;
use std::rc::Rc;

/// A little less than any degree of latitude.
const METRES_A_DEGREE: f64 = 110_000.0;

pub struct NearIndex {
    /// SQLite's rowid, and the number of the row's geometry.
    rows: Vec<[i64; 2]>,
    /// The CRS that all its geometry has, if there is one.
    system: Option<Rc<System>>,
    /// In that CRS and in WGS84, each made when first needed, with the rowid of each box.
    trees: [Option<(BoxTree, Vec<i64>)>; 2],
}

/// Calls its second argument with the geometry of a number.
pub type Lookup<'a> = &'a dyn Fn(i64, &mut dyn FnMut(&Geometry) -> Result<()>) -> Result<()>;

impl NearIndex {
    pub fn new(rows: Vec<[i64; 2]>, system: Option<Rc<System>>) -> NearIndex {
        NearIndex { rows, system, trees: [None, None] }
    }

    /// The rowids of all that may come within `reach` of `probe`: metres on the ground, or units if `is_planar`.
    pub fn search(
        &mut self,
        probe: &Geometry,
        reach: Option<f64>,
        is_planar: bool,
        lookup: Lookup,
    ) -> Result<Vec<i64>> {
        let shares_crs = self.system.as_ref().is_some_and(|system| system.is(&probe.system));
        let in_wgs84 = !is_planar && (reach.is_some() || !shares_crs);
        let (tree, owners) = match &mut self.trees[usize::from(in_wgs84)] {
            Some(made) => made,
            place => {
                let (mut all, mut owners) = (Vec::new(), Vec::new());
                for &[rowid, number] in &self.rows {
                    lookup(number, &mut |geometry| boxes(geometry, in_wgs84).map(|own| all.extend(own)))?;
                    owners.resize(all.len(), rowid);
                }
                place.insert((BoxTree::new(&all), owners))
            }
        };
        let (reach, mut found) = (reach.unwrap_or(0.0).max(0.0), Vec::new());
        for bounds in boxes(probe, in_wgs84)? {
            let windows = if in_wgs84 { windows(bounds, reach) } else { vec![bounds.grown(reach * (1.0 + 1e-9))] };
            for window in windows {
                tree.search(window, &mut |item| {
                    found.push(owners[item]);
                    true
                });
            }
        }
        found.sort_unstable();
        found.dedup();
        Ok(found)
    }
}

/// One for each part, since one round a country and its islands would meet nearly everything.
fn boxes(geometry: &Geometry, in_wgs84: bool) -> Result<Vec<Bounds>> {
    let Parts { points, lines, polygons } = if in_wgs84 { geometry.in_wgs84()? } else { geometry.prepared()? }.parts();
    let paths = lines.iter().chain(polygons.iter().map(|polygon| &polygon[0]));
    // The shortest way between two vertices bows towards the pole, by less than this.
    let bowed =
        |bounds: Bounds| if in_wgs84 { bounds.grown((bounds.max.x - bounds.min.x).powi(2) / 300.0) } else { bounds };
    Ok(points.iter().map(|&at| Bounds::at(at)).chain(paths.map(|path| bowed(Bounds::of(path)))).collect())
}

/// Boxes in degrees that hold all within so many metres of `bounds`, across the antimeridian and the poles too.
fn windows(bounds: Bounds, metres: f64) -> Vec<Bounds> {
    let north = metres / METRES_A_DEGREE + 1e-9;
    let farthest = bounds.min.y.abs().max(bounds.max.y.abs()) + north;
    let east = if farthest < 90.0 { north / farthest.to_radians().cos() } else { 360.0 };
    let shifted = |turn: f64| Bounds {
        min: bounds.min + Coord { x: turn - east, y: -north },
        max: bounds.max + Coord { x: turn + east, y: north },
    };
    [-360.0, 0.0, 360.0].map(shifted).into()
}
