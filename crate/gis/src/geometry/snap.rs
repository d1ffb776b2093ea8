//! Moves vertices onto the vertices and edges of other geometry.

use super::path::{PlaceMap, Role, Station, key, places};
use super::ruler::{Ruler, Scale};
use super::{Bounds, BoxTree, Parts, antimeridian, closed, length};
use alidade_message::Result;
use geo::Coord;

/// An edge is searched along in at most this many boxes.
const MOST_STRETCHES: f64 = 64.0;

pub struct Snapper<'a> {
    ruler: &'a Ruler,
    tolerance: f64,
    /// In the order of their coordinates, which settles ties.
    vertices: Vec<Coord>,
    vertex_tree: BoxTree,
    edges: Vec<[Coord; 2]>,
    edge_tree: BoxTree,
    /// When a layer snaps to itself: the feature that each vertex is from, if only one.
    owners: Vec<Option<usize>>,
    prefers_vertices: bool,
}

impl<'a> Snapper<'a> {
    pub fn new(targets: &[Parts], ruler: &'a Ruler, tolerance: f64, to_edges: bool, prefers_vertices: bool) -> Self {
        let mut vertices: Vec<Coord> = targets.iter().flat_map(Parts::vertices).collect();
        super::hull::sort_unique(&mut vertices);
        let mut edges = Vec::new();
        for parts in targets.iter().filter(|_| to_edges) {
            let lines = parts.lines.iter().flat_map(|line| antimeridian::drawn(line, ruler.is_degrees())).map(places);
            for path in lines.chain(parts.polygons.iter().flatten().map(|ring| closed(ring))) {
                let ordered = |a: Coord, b: Coord| if a.x_y() < b.x_y() { [a, b] } else { [b, a] };
                edges.extend(path.windows(2).map(|edge| ordered(edge[0], edge[1])));
            }
        }
        let edge_tree = BoxTree::new(&edges.iter().map(|edge| Bounds::of(edge)).collect::<Vec<_>>());
        let vertex_tree = tree_of(&vertices);
        Snapper { ruler, tolerance, vertices, vertex_tree, edges, edge_tree, owners: Vec::new(), prefers_vertices }
    }

    /// For features that snap to one another. Of vertices that are near each other, the one that most features have
    /// stays, and then the westernmost.
    pub fn among(features: &[Parts], ruler: &'a Ruler, tolerance: f64) -> Result<Self> {
        let mut all = Snapper::new(features, ruler, tolerance, false, true);
        // How many features have a vertex, and the last of them.
        let mut users = PlaceMap::<(usize, usize)>::default();
        for (feature, at) in features.iter().enumerate().flat_map(|(n, parts)| parts.vertices().map(move |at| (n, at)))
        {
            let (count, last) = users.entry(key(at)).or_insert((1, feature));
            if *last != feature {
                (*count, *last) = (*count + 1, feature);
            }
        }
        let users: Vec<(usize, usize)> = all.vertices.iter().map(|&at| users[&key(at)]).collect();
        let owners: Vec<_> = users.iter().map(|&(count, last)| (count == 1).then_some(last)).collect();
        let (mut order, mut stays) = ((0..users.len()).collect::<Vec<_>>(), vec![false; users.len()]);
        order.sort_by_key(|&vertex| std::cmp::Reverse(users[vertex].0));
        let scales = ruler.scales(all.vertices.iter().copied())?;
        for vertex in order {
            let draws = |other: usize| stays[other] && (owners[other].is_none() || owners[other] != owners[vertex]);
            stays[vertex] = all.nearest_vertex(all.vertices[vertex], scales[vertex], &draws).is_none();
        }
        let kept = (0..users.len()).filter(|&vertex| stays[vertex]);
        (all.vertices, all.owners) = kept.map(|vertex| (all.vertices[vertex], owners[vertex])).unzip();
        all.vertex_tree = tree_of(&all.vertices);
        Ok(all)
    }

    /// A run of one feature's vertices, snapped. Its edges also take in the target's vertices that they pass.
    pub fn path(&self, path: &[Coord], role: Role, feature: usize) -> Result<Vec<Station>> {
        let scales = self.ruler.scales(path.iter().copied())?;
        let is_other = |vertex: usize| self.owners.get(vertex) != Some(&Some(feature));
        let mut moved: Vec<Station> = Vec::with_capacity(path.len());
        for (index, (&at, &scale)) in path.iter().zip(&scales).enumerate() {
            let vertex = self.nearest_vertex(at, scale, &|vertex| is_other(vertex) || self.vertices[vertex] == at);
            let nearest = match vertex.filter(|_| self.prefers_vertices) {
                None => vertex.into_iter().chain(self.nearest_on_edge(at, scale)).reduce(nearer),
                vertex => vertex,
            };
            moved.push((nearest.map_or(at, |(_, to)| to), index as f64));
        }
        if role != Role::Points {
            moved.extend(self.passed(&moved, &scales, &is_other));
            moved.sort_by(|a, b| a.1.total_cmp(&b.1));
        }
        Ok(moved)
    }

    /// Each of the target's vertices that is near a path and not yet in it, at the edge that it is nearest.
    fn passed(&self, path: &[Station], scales: &[Scale], wanted: &dyn Fn(usize) -> bool) -> Vec<Station> {
        let mut found: PlaceMap<Option<(f64, Station)>> = path.iter().map(|&(at, _)| (key(at), None)).collect();
        for (index, edge) in path.windows(2).map(|edge| [edge[0].0, edge[1].0]).enumerate() {
            let (step, scale) = (edge[1] - edge[0], scales[index]);
            if self.ruler.is_degrees() && step.x.abs() > 180.0 {
                continue;
            }
            let reach = scale.reach(self.tolerance) + scales[index + 1].reach(self.tolerance);
            let stretches = (length(scale.of(step)) / self.tolerance / 16.0).ceil().min(MOST_STRETCHES);
            for stretch in 0..stretches as usize {
                let at = |end: usize| edge[0] + step * ((stretch + end) as f64 / stretches);
                let Bounds { min, max } = Bounds::of(&[at(0), at(1)]);
                self.vertex_tree.search(Bounds { min: min - reach, max: max + reach }, &mut |vertex| {
                    let at = self.vertices[vertex];
                    let scale = if self.ruler.is_degrees() { self.ruler.scale_at(at).unwrap_or(scale) } else { scale };
                    let (share, off) = scale.nearest(edge, at);
                    if off <= self.tolerance && share > 0.0 && share < 1.0 && wanted(vertex) {
                        let new = (off, (at, index as f64 + share));
                        let best = found.entry(key(at)).or_insert(Some(new));
                        *best = best.map(|best| if off < best.0 { new } else { best });
                    }
                    true
                });
            }
        }
        found.into_values().flatten().map(|(_, station)| station).collect()
    }

    /// Visits what may be in reach of a place, with that place as it is on the same copy of the map.
    fn search(&self, tree: &BoxTree, at: Coord, scale: Scale, visit: &mut dyn FnMut(usize, Coord)) {
        let reach = scale.reach(self.tolerance);
        let wraps = self.ruler.is_degrees() && at.x.abs() + reach.x > 180.0;
        for at in [at].into_iter().chain(wraps.then_some(Coord { x: at.x - 360f64.copysign(at.x), y: at.y })) {
            tree.search(Bounds { min: at - reach, max: at + reach }, &mut |item| {
                visit(item, at);
                true
            });
        }
    }

    fn nearest_vertex(&self, at: Coord, scale: Scale, wanted: &dyn Fn(usize) -> bool) -> Option<(f64, Coord)> {
        let mut best = None;
        self.search(&self.vertex_tree, at, scale, &mut |vertex, at| {
            if wanted(vertex) {
                self.offer(&mut best, length(scale.of(self.vertices[vertex] - at)), self.vertices[vertex]);
            }
        });
        best
    }

    fn nearest_on_edge(&self, at: Coord, scale: Scale) -> Option<(f64, Coord)> {
        let mut best = None;
        self.search(&self.edge_tree, at, scale, &mut |edge, at| {
            let ([from, to], (share, off)) = (self.edges[edge], scale.nearest(self.edges[edge], at));
            self.offer(&mut best, off, if share == 1.0 { to } else { from + (to - from) * share });
        });
        best
    }

    fn offer(&self, best: &mut Option<(f64, Coord)>, distance: f64, at: Coord) {
        if distance <= self.tolerance {
            *best = best.iter().copied().chain([(distance, at)]).reduce(nearer);
        }
    }
}

fn nearer(a: (f64, Coord), b: (f64, Coord)) -> (f64, Coord) {
    if (b.0, b.1.x_y()) < (a.0, a.1.x_y()) { b } else { a }
}

fn tree_of(vertices: &[Coord]) -> BoxTree {
    BoxTree::new(&vertices.iter().map(|&at| Bounds::at(at)).collect::<Vec<_>>())
}
