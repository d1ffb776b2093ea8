//! A layer's rows in the CRS of another, with an index over them.

use super::Run;
use super::surface::{Ground, Reader};
use crate::crs::{caveat, extent};
use crate::geometry::{Bounds, BoxTree, Parts, Prepared, valid::make_valid};
use alidade_message::Result;
use alidade_project::{Crs, Table};
use geo::Coord;

/// How far, in metres, an edge may stray as it moves to another CRS.
const TOLERANCE: f64 = 0.01;
/// In degrees.
const MARGIN: f64 = 10.0;

pub struct Indexed {
    /// One for each row, repaired. A row without geometry is empty.
    pub rows: Vec<Prepared>,
    /// The ids of the rows that have no geometry. What became of them is for the algorithm to say.
    pub missing: Vec<u32>,
    /// For each row, whether its geometry in the table is valid and in this CRS, and so can stand for it.
    pub is_as_given: Vec<bool>,
    /// The rows that go on beyond what is here of them, in order.
    pub cut: Vec<usize>,
    tree: BoxTree,
    /// The row of each box in `tree`.
    owners: Vec<u32>,
}

impl Indexed {
    /// The table of the input `param`, in the CRS of `first`, to be tested against it. Repairs go in the receipt.
    ///
    /// A projection folds or fails far from where it is meant for. So if the table has to be projected, what lies over 10°
    /// from the extent of `first` is cut off.
    pub fn beside(first: &Table, table: &Table, param: &str, run: &mut Run) -> Result<Indexed> {
        let crs = Reader::new(first).crs;
        let is_projected = !crs.is_geographic() && crs.proj != Reader::new(table).crs.proj;
        let window = if is_projected { Some(surroundings(first)?) } else { None };
        Indexed::read(table, param, crs, window, run)
    }

    /// All of the table of the input `param`, in `crs`. What that cannot hold is an error.
    pub fn whole(table: &Table, param: &str, crs: &Crs, run: &mut Run) -> Result<Indexed> {
        Indexed::read(table, param, crs, None, run)
    }

    fn read(table: &Table, param: &str, crs: &Crs, window: Option<Prepared>, run: &mut Run) -> Result<Indexed> {
        let (mut reader, mut is_as_given, mut cut) = (Reader::new(table), Vec::new(), Vec::new());
        let rows = if reader.crs.proj == crs.proj {
            let rows;
            (rows, is_as_given) = (0..table.len()).map(|row| (reader.prepared(row), !reader.last_was_repaired)).unzip();
            rows
        } else {
            [reader.crs, crs].into_iter().filter_map(caveat).for_each(|caveat| run.warn(caveat));
            let (from, to) = (Ground::new(reader.crs, TOLERANCE)?, Ground::new(crs, TOLERANCE)?);
            is_as_given.resize(table.len(), false);
            let moved = |row| {
                let mut shape = Prepared::new(from.to_wgs84(reader.read(row))?, true);
                if let Some(window) = window.as_ref().filter(|window| !window.covers(&shape)) {
                    shape = Prepared::new(shape.clipped(window), false);
                    cut.push(row);
                }
                Ok(Prepared::new(to.parts_to_layer(shape.into_parts())?, crs.is_geographic()))
            };
            (0..table.len()).map(moved).collect::<Result<_>>()?
        };
        reader.report_as(&run.layer(param).name, run);
        Ok(Indexed { missing: reader.missing, is_as_given, cut, ..Indexed::new(rows) })
    }

    pub fn new(rows: Vec<Prepared>) -> Indexed {
        let (mut boxes, mut owners) = (Vec::with_capacity(rows.len()), Vec::with_capacity(rows.len()));
        for (row, shape) in (0..).zip(&rows) {
            boxes_of(shape, &mut |bounds| boxes.push(bounds));
            owners.resize(boxes.len(), row);
        }
        Indexed {
            is_as_given: vec![false; rows.len()],
            rows,
            missing: Vec::new(),
            cut: Vec::new(),
            tree: BoxTree::new(&boxes),
            owners,
        }
    }

    /// The rows that may meet a shape, in order.
    pub fn near(&self, shape: &Prepared) -> Vec<usize> {
        self.within(shape, 0.0)
    }

    pub fn has_any_near(&self, shape: &Prepared) -> bool {
        let mut found = false;
        boxes_of(shape, &mut |bounds| {
            self.tree.search(bounds, &mut |_| {
                found = true;
                false
            });
        });
        found
    }

    /// The rows that may come within a distance of a shape, in the units of the CRS, in order.
    pub fn within(&self, shape: &Prepared, distance: f64) -> Vec<usize> {
        let mut rows = Vec::new();
        boxes_of(shape, &mut |bounds| {
            self.tree.search(bounds.grown(distance), &mut |item| {
                rows.push(self.owners[item] as usize);
                true
            });
        });
        alidade_project::sort_by(&mut rows, Ord::cmp);
        rows.dedup();
        rows
    }
}

/// A box for each part, since one round a country and its islands would meet nearly everything.
fn boxes_of(shape: &Prepared, visit: &mut dyn FnMut(Bounds)) {
    let Parts { points, lines, polygons } = shape.parts();
    if points.len() + lines.len() + polygons.len() == 1 {
        return visit(shape.bounds());
    }
    points.iter().for_each(|&at| visit(Bounds::at(at)));
    lines.iter().chain(polygons.iter().map(|polygon| &polygon[0])).for_each(|path| visit(Bounds::of(path)));
}

/// A table's extent and a margin, in WGS84.
fn surroundings(table: &Table) -> Result<Prepared> {
    let Some(extent) = extent(table)? else { return Ok(Prepared::new(Parts::default(), false)) };
    let [west, south, east, north] = extent.view;
    // The margin stops short of a pole, which many projections cannot hold.
    let (mut south, mut north) = (south - MARGIN.min((90.0 + south) / 2.0), north + MARGIN.min((90.0 - north) / 2.0));
    let (mut west, mut east) = (west - MARGIN, east + MARGIN);
    let (shapes, crs) = table.geometry.as_ref().expect("it has an extent");
    let (bounds, up) = (Bounds::of(shapes.vertices()), crate::crs::Transform::new(&Crs::wgs84(), crs)?);
    for (edge, y) in [(&mut south, -90.0), (&mut north, 90.0)] {
        if up.point(Coord { x: 0.0, y }).is_some_and(|pole| bounds.meets(&Bounds::at(pole))) {
            (*edge, west, east) = (y, -180.0, 180.0);
        }
    }
    if east - west >= 360.0 {
        (west, east) = (-180.0, 180.0);
    }
    // The vertices in the middle keep a wide box from being read as a narrow one across 180°.
    let middle = (west + east) / 2.0;
    let ring = [(west, south), (middle, south), (east, south), (east, north), (middle, north), (west, north)];
    Ok(Prepared::new(make_valid(vec![vec![ring.map(Coord::from).to_vec()]], true).0.into(), false))
}
