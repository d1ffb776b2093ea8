//! Geometry of any kind, indexed on first use so that a question about one place costs little however large it is.

use super::locate::winding;
use super::trace::Place;
use super::{Bounds, BoxTree, Parts, Polygon, Ring, antimeridian, edge, side, valid};
use alidade_project::{Shape, sort_by};
use geo::Coord;
use std::cell::OnceCell;
use std::cmp::Ordering;

const FAN: usize = 8;
/// Up to this many paths are compared with no tree, and a path of up to this many edges is walked whole.
const FEW: usize = 16;

/// Where a point lies, as the OGC defines it. The boundary of lines is where an odd number of them end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Position {
    Interior,
    Boundary,
    Exterior,
}

pub struct Prepared {
    parts: Parts,
    bounds: Bounds,
    index: OnceCell<Box<Index>>,
}

impl Prepared {
    /// Repairs the shape's polygons. If it is `geographic`, it is also cut at the antimeridian.
    pub fn of(shape: Shape, geographic: bool) -> Prepared {
        Prepared::new(valid::repair(shape, geographic), geographic)
    }

    /// The polygons in `parts` are valid. A line of no length becomes a point, and what lies on a part of a higher
    /// dimension is dropped.
    pub fn new(mut parts: Parts, geographic: bool) -> Prepared {
        if geographic {
            antimeridian::cut_points_and_lines(&mut parts);
        }
        parts.lines.iter_mut().for_each(Vec::dedup);
        parts.points.extend(parts.lines.extract_if(.., |line| line.len() < 2).flatten());
        if !parts.lines.is_empty() && !parts.polygons.is_empty() {
            let lines = Prepared::plain(Parts { lines: std::mem::take(&mut parts.lines), ..Parts::default() });
            let area = Prepared::plain(std::mem::take(&mut parts.polygons).into());
            parts.lines = lines.stretches(&area, false, |place| place == Place::Outside);
            parts.polygons = area.parts.polygons;
        }
        let mut points = std::mem::take(&mut parts.points);
        if !points.is_empty() && !parts.is_empty() {
            let rest = Prepared::plain(parts);
            points.retain(|&at| rest.position(at) == Position::Exterior);
            parts = rest.parts;
        }
        Prepared::plain(Parts { points, ..parts })
    }

    fn plain(parts: Parts) -> Prepared {
        let shells = parts.polygons.iter().map(|polygon| &polygon[0]);
        let bounds =
            shells.chain(&parts.lines).map(|path| Bounds::of(path)).fold(Bounds::of(&parts.points), Bounds::with);
        Prepared { parts, bounds, index: OnceCell::new() }
    }

    pub fn parts(&self) -> &Parts {
        &self.parts
    }

    pub fn into_parts(self) -> Parts {
        self.parts
    }

    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// The highest that it has. `None` if it is empty.
    pub fn dimension(&self) -> Option<u8> {
        self.parts.dimension()
    }

    pub(super) fn as_point(&self) -> Option<Coord> {
        (self.dimension() == Some(0) && self.bounds.min == self.bounds.max).then_some(self.bounds.min)
    }

    pub fn position(&self, at: Coord) -> Position {
        if !self.bounds.meets(&Bounds::at(at)) {
            return Position::Exterior;
        } else if self.as_point().is_some() {
            return Position::Interior;
        }
        match self.position_in_area(at) {
            Position::Exterior if self.is_on_line(at) => self.position_on_line(at),
            Position::Exterior if holds(&self.index().points, at) => Position::Interior,
            position => position,
        }
    }

    /// Among its polygons alone.
    pub(super) fn position_in_area(&self, at: Coord) -> Position {
        let (mut turns, mut on_ring) = (0, false);
        self.paths_near(Bounds::at(at), &mut |path| {
            if path.is_ring {
                path.walk(Bounds::at(at), &mut |step, _| {
                    winding(step, at).map_or_else(|| on_ring = true, |turn| turns += turn)
                });
            }
        });
        match (on_ring, turns > 0) {
            (true, _) => Position::Boundary,
            (false, true) => Position::Interior,
            (false, false) => Position::Exterior,
        }
    }

    fn is_on_line(&self, at: Coord) -> bool {
        let mut found = false;
        if !self.parts.lines.is_empty() {
            self.edges_near(Bounds::at(at), &mut |edge, _| found |= side(edge, at) == 0);
        }
        found
    }

    pub(super) fn position_on_line(&self, at: Coord) -> Position {
        if holds(&self.index().ends, at) { Position::Boundary } else { Position::Interior }
    }

    /// Its points, and then the boundary of its lines: those no farther east or west than `window`, and whether there
    /// are more.
    pub(super) fn points_near(&self, window: Bounds) -> [(&[Coord], bool); 2] {
        [&self.index().points, &self.index().ends].map(|all| {
            let rest = &all[all.partition_point(|at| at.x < window.min.x)..];
            let near = &rest[..rest.partition_point(|at| at.x <= window.max.x)];
            (near, near.len() < all.len())
        })
    }

    /// Rings that wind round each point in `window` as often as its own do. Elsewhere they take short cuts.
    pub(super) fn rings_near(&self, window: Bounds) -> Polygon {
        let mut rings = Polygon::new();
        self.paths_near(window, &mut |path| {
            if path.is_ring {
                let mut ring = Ring::new();
                path.walk(window, &mut |[from, _], _| ring.push(from));
                rings.push(ring);
            }
        });
        rings
    }

    /// Visits each edge whose box meets `window`, and says whether it is of a ring.
    pub fn edges_near(&self, window: Bounds, visit: &mut dyn FnMut([Coord; 2], bool)) {
        self.paths_near(window, &mut |path| {
            path.walk(window, &mut |step, is_near| {
                if is_near {
                    visit(step, path.is_ring);
                }
            });
        });
    }

    pub(super) fn paths_near<'a>(&'a self, window: Bounds, visit: &mut dyn FnMut(Path<'a>)) {
        let Index { paths, tree, .. } = self.index();
        let mut visit = |path: usize| {
            visit(self.path(&paths[path]));
            true
        };
        match tree {
            Some(tree) => tree.search(window, &mut visit),
            None => _ = (0..paths.len()).filter(|&path| paths[path].bounds.meets(&window)).all(visit),
        }
    }

    /// The lines, and then the rings.
    pub(super) fn paths(&self) -> impl ExactSizeIterator<Item = Path<'_>> {
        self.index().paths.iter().map(|entry| self.path(entry))
    }

    fn path<'a>(&'a self, entry: &'a Entry) -> Path<'a> {
        let vertices =
            entry.ring.map_or_else(|| &self.parts.lines[entry.part], |ring| &self.parts.polygons[entry.part][ring]);
        Path { number: (entry.part, entry.ring), vertices, is_ring: entry.ring.is_some(), levels: &entry.levels }
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| Box::new(Index::new(&self.parts)))
    }
}

struct Index {
    paths: Vec<Entry>,
    tree: Option<BoxTree>,
    /// Both are sorted.
    points: Vec<Coord>,
    ends: Vec<Coord>,
}

struct Entry {
    /// Which line or polygon.
    part: usize,
    ring: Option<usize>,
    bounds: Bounds,
    /// A box for every `FAN` edges in a row, then for every `FAN` of those, and so on.
    levels: Vec<Vec<Bounds>>,
}

impl Index {
    fn new(parts: &Parts) -> Index {
        let mut paths: Vec<_> =
            parts.lines.iter().enumerate().map(|(part, line)| Entry::new(line, part, None)).collect();
        for (part, polygon) in parts.polygons.iter().enumerate() {
            paths.extend(polygon.iter().enumerate().map(|(ring, vertices)| Entry::new(vertices, part, Some(ring))));
        }
        let tree = (paths.len() > FEW).then(|| BoxTree::new(&paths.iter().map(|path| path.bounds).collect::<Vec<_>>()));
        let mut points = parts.points.clone();
        let mut ends: Vec<_> = parts.lines.iter().flat_map(|line| [line[0], line[line.len() - 1]]).collect();
        [&mut points, &mut ends].into_iter().for_each(|all| sort_by(all, west_first));
        let ends = ends.chunk_by(|a, b| a == b).filter(|same| same.len() % 2 == 1).map(|same| same[0]).collect();
        Index { paths, tree, points, ends }
    }
}

impl Entry {
    fn new(vertices: &[Coord], part: usize, ring: Option<usize>) -> Entry {
        let (edges, mut levels) = (vertices.len() - usize::from(ring.is_none()), Vec::<Vec<Bounds>>::new());
        if edges > FEW {
            let run = |start: usize| {
                let end = edges.min(start + FAN);
                Bounds::of(&vertices[start..end]).with(Bounds::at(edge(vertices, end - 1)[1]))
            };
            levels.push((0..edges).step_by(FAN).map(run).collect());
        }
        while let Some(below) = levels.last().filter(|below| below.len() > FAN) {
            levels.push(below.chunks(FAN).map(|runs| runs.iter().copied().fold(Bounds::EMPTY, Bounds::with)).collect());
        }
        Entry { part, ring, bounds: Bounds::of(vertices), levels }
    }
}

/// A line or a ring.
#[derive(Clone, Copy)]
pub(super) struct Path<'a> {
    /// Which line, or which polygon and ring.
    pub number: (usize, Option<usize>),
    pub vertices: &'a [Coord],
    pub is_ring: bool,
    levels: &'a [Vec<Bounds>],
}

impl Path<'_> {
    pub fn edges(&self) -> usize {
        self.vertices.len() - usize::from(!self.is_ring)
    }

    /// Goes from start to end in steps. A step is an edge whose box meets `window`, or else a short cut across edges
    /// that stay clear of it, as the short cut then does.
    pub fn walk(&self, window: Bounds, visit: &mut impl FnMut([Coord; 2], bool)) {
        self.descend(self.levels.len(), 0, self.edges(), &window, visit);
    }

    fn descend(
        &self,
        level: usize,
        start: usize,
        end: usize,
        window: &Bounds,
        visit: &mut impl FnMut([Coord; 2], bool),
    ) {
        if level == 0 {
            let edges = (start..end).map(|start| edge(self.vertices, start));
            return edges.for_each(|step| visit(step, Bounds::of(&step).meets(window)));
        }
        let size = FAN.pow(level as u32);
        for (first, bounds) in (start..end).step_by(size).zip(&self.levels[level - 1][start / size..]) {
            let last = end.min(first + size);
            match bounds.meets(window) {
                true => self.descend(level - 1, first, last, window, visit),
                false => visit([self.vertices[first], edge(self.vertices, last - 1)[1]], false),
            }
        }
    }
}

/// West to east, then south to north. Adding zero turns -0 into 0.
pub(super) fn west_first(a: &Coord, b: &Coord) -> Ordering {
    (a.x + 0.0).total_cmp(&(b.x + 0.0)).then((a.y + 0.0).total_cmp(&(b.y + 0.0)))
}

fn holds(sorted: &[Coord], at: Coord) -> bool {
    sorted.binary_search_by(|other| west_first(other, &at)).is_ok()
}
