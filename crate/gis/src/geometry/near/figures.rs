use super::metric::{Metric, Vertex};
use super::tree::{Cuboid, Node, grow};
use crate::geometry::{Parts, globe, side, space::Vector};
use geo::Coord;
use std::ops::Range;

/// Geometries that are ready to be measured between.
pub struct Figures {
    pub(super) metric: Metric,
    vertices: Vec<Vertex>,
    edges: Vec<Edge>,
    /// A tree of edges for each row.
    pub(super) nodes: Vec<Node>,
    /// A vertex of each point, line and polygon.
    samples: Vec<u32>,
    rows: Vec<Option<Row>>,
    unsorted: Vec<(Vector, u32)>,
}

/// A point is an edge that ends where it starts.
#[derive(Clone, Copy)]
struct Edge {
    ends: [u32; 2],
    in_ring: bool,
}

struct Row {
    root: u32,
    samples: Range<u32>,
    has_area: bool,
}

/// A row of [`Figures`] that is not empty.
#[derive(Clone, Copy)]
pub struct Figure<'a> {
    pub(super) all: &'a Figures,
    row: &'a Row,
}

impl Figures {
    pub fn new(metric: Metric) -> Figures {
        let (vertices, edges, nodes, samples, rows, unsorted) = Default::default();
        Figures { metric, vertices, edges, nodes, samples, rows, unsorted }
    }

    pub fn get(&self, row: usize) -> Option<Figure<'_>> {
        self.rows[row].as_ref().map(|row| Figure { all: self, row })
    }

    /// Makes this the only row, in the memory of the earlier ones.
    pub fn only(&mut self, parts: &Parts) -> Option<Figure<'_>> {
        self.vertices.clear();
        self.edges.clear();
        self.nodes.clear();
        self.samples.clear();
        self.rows.clear();
        self.push(parts);
        self.get(0)
    }

    /// Appends a row, whose polygons are valid.
    pub fn push(&mut self, parts: &Parts) {
        let (first_edge, first_sample) = (self.edges.len(), self.samples.len() as u32);
        parts.points.iter().for_each(|&at| self.push_path(&[at], false));
        for line in &parts.lines {
            match self.metric {
                Metric::Ground => self.push_path(&globe::unrolled(line, false), false),
                Metric::Plane(_) => self.push_path(line, false),
            }
        }
        parts.polygons.iter().flatten().for_each(|ring| self.push_path(ring, true));
        if self.edges.len() == first_edge {
            return self.rows.push(None);
        }
        let root = self.grow_from(first_edge);
        let (samples, has_area) = (first_sample..self.samples.len() as u32, !parts.polygons.is_empty());
        let row = Row { root: root as u32, samples, has_area };
        // A polygon bulges past the box of its rings where an axis comes out inside it. Valid rings pass through the
        // other three such places.
        if has_area && self.metric == Metric::Ground {
            for x in [-90.0, 0.0, 90.0] {
                let bulge = self.metric.vertex(Coord { x, y: 0.0 });
                if (Figure { all: self, row: &row }).encloses(&bulge) {
                    self.nodes[root].bounds = self.nodes[root].bounds.with(Cuboid::at(bulge.space));
                }
            }
        }
        self.rows.push(Some(row));
    }

    fn push_path(&mut self, path: &[Coord], in_ring: bool) {
        let Some(steps) = path.len().checked_sub(1) else { return };
        let (first, last) = (self.vertices.len() as u32, (self.vertices.len() + steps) as u32);
        self.samples.push(first);
        self.vertices.extend(path.iter().map(|&at| self.metric.vertex(at)));
        self.edges.extend((first..last).map(|from| Edge { ends: [from, from + 1], in_ring }));
        if in_ring || steps == 0 {
            self.edges.push(Edge { ends: [last, first], in_ring });
        }
    }

    /// Makes a tree of the edges from `first` on.
    fn grow_from(&mut self, first: usize) -> usize {
        let (mut items, mut nodes) = (std::mem::take(&mut self.unsorted), std::mem::take(&mut self.nodes));
        items.clear();
        items.extend((first..self.edges.len()).map(|edge| (self.ends(edge)[0].space, edge as u32)));
        let root = grow(&mut nodes, &mut items, first, &|edge| {
            let ends = self.ends(edge as usize);
            Cuboid::at(ends[0].space).with(Cuboid::at(ends[1].space)).grown(self.metric.sag(&ends))
        });
        if nodes[root].halves(root).is_some() {
            let sorted: Vec<Edge> = items.iter().map(|item| self.edges[item.1 as usize]).collect();
            self.edges[first..].copy_from_slice(&sorted);
        }
        (self.unsorted, self.nodes) = (items, nodes);
        root
    }

    #[inline]
    pub(super) fn ends(&self, edge: usize) -> [Vertex; 2] {
        self.edges[edge].ends.map(|vertex| self.vertices[vertex as usize])
    }

    pub(super) fn vertex_in(&self, node: &Node) -> &Vertex {
        &self.vertices[self.edges[node.items().start].ends[0] as usize]
    }
}

impl<'a> Figure<'a> {
    pub(super) fn root(self) -> usize {
        self.row.root as usize
    }

    pub(super) fn bounds(self) -> &'a Cuboid {
        &self.all.nodes[self.root()].bounds
    }

    pub(super) fn vertex(self) -> &'a Vertex {
        self.all.vertex_in(&self.all.nodes[self.root()])
    }

    /// Whether all of it is at one place.
    pub(super) fn is_point(self) -> bool {
        self.bounds().size() == 0.0
    }

    /// Whether a part of `other` starts inside one of its polygons.
    pub(super) fn holds_some_of(self, other: Figure) -> bool {
        let samples = other.row.samples.clone().map(|at| &other.all.vertices[other.all.samples[at as usize] as usize]);
        let mut in_box = samples.filter(|sample| self.bounds().gap(&Cuboid::at(sample.space)) < 1e-6);
        self.row.has_area && in_box.any(|sample| self.encloses(sample))
    }

    /// A place on a ring may go either way.
    fn encloses(self, place: &Vertex) -> bool {
        let Vector([x, y, z]) = place.space;
        // Counts the edges that pass north of the place. `across` is square to the plane that holds that way north.
        let (at, across, north) = match self.all.metric {
            Metric::Ground => {
                let at = Coord { x: globe::short_way(place.at.x), y: place.at.y };
                (at, Vector([-y, x, 0.0]) * (1.0 / (x * x + y * y).sqrt().max(1e-300)), (2, z))
            }
            Metric::Plane(_) => (place.at, Vector([1.0, 0.0, 0.0]), (1, y)),
        };
        self.has_odd_crossings(self.root(), at, &|bounds| {
            let reach = Vector(across.0.map(f64::abs)).dot(Vector(bounds.max) - Vector(bounds.min)) / 2.0;
            across.dot(bounds.centre() - place.space).abs() <= reach + 1e-6 && bounds.max[north.0] + 1e-6 >= north.1
        })
    }

    fn has_odd_crossings(self, own: usize, at: Coord, may_cross: &dyn Fn(&Cuboid) -> bool) -> bool {
        let node = &self.all.nodes[own];
        let crosses = |&edge: &usize| {
            let [from, to] = self.all.ends(edge).map(|end| end.at);
            let eastward = i32::from(to.x > at.x) - i32::from(from.x > at.x);
            self.all.edges[edge].in_ring && eastward != 0 && side([from, to], at) == -eastward
        };
        match node.halves(own) {
            _ if !may_cross(&node.bounds) => false,
            Some([a, b]) => self.has_odd_crossings(a, at, may_cross) != self.has_odd_crossings(b, at, may_cross),
            None => node.items().filter(crosses).count() % 2 == 1,
        }
    }
}
