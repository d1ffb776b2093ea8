//! Concave hulls: the Delaunay triangles, eaten away from the outside, longest edge first (Duckham's χ-shape).

use super::antimeridian::Gathered;
use super::hull::{convex_ring, outlined_by, sort_unique};
use super::path::{PlaceMap, key};
use super::ruler::Ruler;
use super::valid::make_valid;
use super::{Bounds, Parts, Ring, closed};
use alidade_message::{Result, error};
use geo::Coord;
use spade::handles::FixedDirectedEdgeHandle;
use spade::{ConstrainedDelaunayTriangulation, HasPosition, Point2, Triangulation};
use std::collections::BinaryHeap;

/// The longest edge that the outline may keep where it could go further in.
#[derive(Clone, Copy)]
pub enum Longest {
    Length(f64),
    /// From the shortest edge of the triangles, at 0, to the longest, at 1.
    Ratio(f64),
}

/// A vertex of a triangulation, with what it stands for.
pub(super) struct Site<T>(Point2<f64>, pub T);

impl<T> Site<T> {
    pub fn new(position: Coord, data: T) -> Self {
        Site(spade::mitigate_underflow(Point2::new(position.x, position.y)), data)
    }
}

impl<T> HasPosition for Site<T> {
    type Scalar = f64;

    fn position(&self) -> Point2<f64> {
        self.0
    }
}

pub(super) fn triangulated<T>(sites: Vec<Site<T>>) -> Result<ConstrainedDelaunayTriangulation<Site<T>>> {
    ConstrainedDelaunayTriangulation::bulk_load(sites)
        .map_err(|_| error!("invalid_geometry", "A coordinate is too large to be a place on the Earth."))
}

/// One polygon without holes that covers all the parts; or a line or a point, if that does.
pub fn concave_hull(mut parts: Parts, longest: Longest, ruler: &Ruler) -> Result<Parts> {
    let gathered = Gathered::new(&mut parts, ruler.is_degrees());
    let convex = convex_ring(parts.vertices().collect());
    if convex.len() < 3 {
        return Ok(gathered.put_back(outlined_by(convex)));
    }
    let mut paths: Vec<_> = parts.polygons.iter().flatten().map(|ring| closed(ring)).chain(parts.lines).collect();
    paths = super::noding::with_meetings(&paths);
    let mut vertices: Vec<Coord> = paths.iter().flatten().copied().chain(parts.points).collect();
    sort_unique(&mut vertices);
    // One scale for the whole shape keeps its edges straight.
    let Bounds { min, max } = Bounds::of(&vertices);
    let (centre, scale) = ((min + max) / 2.0, ruler.scale_at((min + max) / 2.0)?);
    let mut mesh = triangulated(vertices.into_iter().map(|at| Site::new(scale.of(at - centre), at)).collect())?;
    if mesh.all_vertices_on_line() {
        return Ok(gathered.put_back(outlined_by(convex)));
    }
    let handles: PlaceMap<_> = mesh.vertices().map(|vertex| (key(vertex.data().1), vertex.fix())).collect();
    for edge in paths.iter().flat_map(|path| path.windows(2)) {
        if let (Some(&from), Some(&to)) = (handles.get(&key(edge[0])), handles.get(&key(edge[1]))) {
            mesh.try_add_constraint(from, to);
        }
    }
    let outline = vec![vec![eaten_away(&mesh, longest, ruler)?]];
    Ok(gathered.put_back(make_valid(outline, false).0.into()))
}

fn eaten_away(mesh: &ConstrainedDelaunayTriangulation<Site<Coord>>, longest: Longest, ruler: &Ruler) -> Result<Ring> {
    let lengths = mesh.undirected_edges().map(|edge| edge.vertices().map(|vertex| vertex.data().1));
    let lengths = lengths.map(|[from, to]| ruler.distance(from, to)).collect::<Result<Vec<f64>>>()?;
    let (least, most) = lengths.iter().fold((f64::MAX, 0f64), |(least, most), &one| (least.min(one), most.max(one)));
    let longest = match longest {
        Longest::Length(length) => length,
        Longest::Ratio(ratio) => least * (1.0 - ratio) + most * ratio,
    };
    // The bits of lengths sort as the lengths do.
    let ranked = |edge: FixedDirectedEdgeHandle| (lengths[edge.as_undirected().index()].to_bits(), edge);
    // The outline runs anticlockwise, with the triangles on its left.
    let (mut next, mut border) = (vec![None; mesh.num_vertices()], BinaryHeap::new());
    for edge in mesh.convex_hull().map(|edge| edge.rev()) {
        next[edge.from().index()] = Some(edge.to());
        border.push(ranked(edge.fix()));
    }
    while let Some((_, edge)) = border.pop().filter(|&(bits, _)| f64::from_bits(bits) > longest) {
        let edge = mesh.directed_edge(edge);
        let apex = edge.next().to();
        // An apex that is already on the outline would pinch the polygon in two.
        if next[apex.index()].is_none() && !edge.is_constraint_edge() {
            (next[edge.from().index()], next[apex.index()]) = (Some(apex), Some(edge.to()));
            border.extend([edge.prev(), edge.next()].map(|side| ranked(side.rev().fix())));
        }
    }
    let start = next.iter().flatten().next().copied();
    let outline = std::iter::successors(start, |vertex| next[vertex.index()].filter(|&next| Some(next) != start));
    Ok(outline.map(|vertex| vertex.data().1).collect())
}
