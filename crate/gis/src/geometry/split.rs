//! Cuts lines and polygons with lines.

use super::centre::point_on_surface;
use super::edges::crossing;
use super::path::{Station, places, push_parts, push_stations};
use super::polygonize::polygonize;
use super::ruler::Scale;
use super::{Bounds, BoxTree, Parts, Polygon, Polygons, RingIndex, antimeridian, closed, length, overlay, side};
use alidade_project::{GeometryKind, Shape, Shapes};
use geo::Coord;

pub struct Blades {
    edges: Vec<[Coord; 2]>,
    tree: BoxTree,
    geographic: bool,
}

impl Blades {
    /// The lines and the outlines of the polygons, in the CRS of what they will cut.
    pub fn new<'a>(features: impl IntoIterator<Item = &'a Parts>, geographic: bool) -> Blades {
        let mut edges = Vec::new();
        for parts in features {
            let lines = parts.lines.iter().flat_map(|line| antimeridian::drawn(line, geographic)).map(places);
            for path in lines.chain(parts.polygons.iter().flatten().map(|ring| closed(ring))) {
                edges.extend(path.windows(2).filter(|edge| edge[0] != edge[1]).map(|edge| [edge[0], edge[1]]));
            }
        }
        Blades { tree: BoxTree::new(&edges.iter().map(|edge| Bounds::of(edge)).collect::<Vec<_>>()), edges, geographic }
    }

    /// Appends a row for each piece of a valid shape, and then one for all its parts that were not cut. Returns how
    /// many: 1 if nothing was cut, and then the row is a copy.
    pub fn split(&self, shape: Shape, rows: &mut Shapes) -> usize {
        let (before, mut whole) = (rows.len(), Vec::new());
        super::visit_simple(shape, &mut |dimension, part| {
            let lines = if dimension == 1 { self.line(part.vertices()) } else { Vec::new() };
            let polygons: Polygons =
                Parts::of(part).polygons.iter().flat_map(|polygon| self.polygon(polygon)).collect();
            if lines.len() + polygons.len() < 2 {
                return whole.extend((!part.is_empty()).then_some(part));
            }
            lines.iter().for_each(|line| push_stations(GeometryKind::LineString, line, part, rows));
            polygons.into_iter().for_each(|polygon| Parts::from(vec![polygon]).push_to(rows));
        });
        if rows.len() == before {
            rows.push(Some(shape));
        } else if !whole.is_empty() {
            push_parts(&whole, false, rows);
        }
        rows.len() - before
    }

    fn near(&self, bounds: Bounds) -> Vec<usize> {
        let mut near = Vec::new();
        self.tree.search(bounds.grown(overlay::reach(bounds)), &mut |blade| {
            near.push(blade);
            true
        });
        near
    }

    /// Nothing if no blade is near.
    fn polygon(&self, polygon: &Polygon) -> Polygons {
        let bounds = Bounds::of(&polygon[0]);
        let corners = super::hull::box_ring(bounds.grown(overlay::reach(bounds)));
        // The box of a long, slanting blade meets many polygons that the blade passes far from.
        let passes = |blade: &[Coord; 2]| corners.iter().map(|&corner| side(*blade, corner)).sum::<i32>().abs() == 4;
        let near = self.near(bounds).into_iter().map(|blade| self.edges[blade]);
        let mut blades: Vec<_> = near.filter(|blade| !passes(blade)).collect();
        if blades.is_empty() {
            return Polygons::new();
        }
        blades.sort_by_key(|edge| edge.map(super::path::key));
        // The rings come first, so that theirs are the vertices that stay where two nearly meet.
        let lines: Vec<_> = polygon.iter().map(|ring| closed(ring)).chain(blades.into_iter().map(Vec::from)).collect();
        let index = RingIndex::new(polygon.iter().map(Vec::as_slice).collect());
        let is_inside = |face: &Parts| {
            let mut rings = 0;
            point_on_surface(face).into_iter().for_each(|at| index.locate(at, &mut |_, _| rings += 1));
            rings == 1
        };
        let faces = polygonize(&lines).into_iter().map(|face| Parts::from(vec![face]));
        faces.filter(is_inside).flat_map(|face| face.polygons).collect()
    }

    /// In order along the line. A blade's edge that runs along the line does not cut it.
    fn line(&self, line: &[Coord]) -> Vec<Vec<Station>> {
        let (mut cuts, mut along) = (Vec::new(), Vec::new());
        for stretch in antimeridian::drawn(line, self.geographic) {
            for pair in stretch.windows(2).filter(|pair| pair[0].0 != pair[1].0) {
                let (edge, start) = ([pair[0].0, pair[1].0], pair[0].1);
                let reach = overlay::reach(Bounds::of(&edge));
                for blade in self.near(Bounds::of(&edge)) {
                    let met = meetings(edge, self.edges[blade], reach);
                    let Some(&(at, share)) = met.first() else { continue };
                    if met.iter().any(|other| length(other.0 - at) > 2.0 * reach) {
                        along.push(blade);
                    }
                    cuts.push((blade, (at, start + (pair[1].1 - start) * share), reach));
                }
            }
        }
        along.sort_unstable();
        cuts.retain(|(blade, ..)| along.binary_search(blade).is_err());
        cuts.sort_by(|a, b| a.1.1.total_cmp(&b.1.1));
        let (mut pieces, mut piece, mut next) = (Vec::new(), Vec::<Station>::new(), 0);
        let has_length = |piece: &[Station], reach: f64| piece.iter().any(|at| length(at.0 - piece[0].0) > reach);
        for (_, cut, reach) in cuts {
            let passed = cut.1 as usize + 1;
            piece.extend((next..passed).map(|index| (line[index], index as f64)));
            next = passed;
            let goes_on = line[next..].iter().any(|&at| at != cut.0);
            if goes_on && piece.iter().any(|at| length(at.0 - cut.0) > reach) {
                piece.extend((piece[piece.len() - 1].1 != cut.1).then_some(cut));
                pieces.push(std::mem::replace(&mut piece, vec![cut]));
            }
        }
        piece.extend((next..line.len()).map(|index| (line[index], index as f64)));
        pieces.extend(has_length(&piece, 0.0).then_some(piece));
        pieces
    }
}

/// Where a blade touches an edge, or else crosses it, each with its share of the edge. The edge's own ends come first.
fn meetings(edge: [Coord; 2], blade: [Coord; 2], reach: f64) -> Vec<Station> {
    let ends = edge.into_iter().zip([0.0, 1.0]).filter(|&(at, _)| Scale::FLAT.nearest(blade, at).1 <= reach);
    let tips = blade.into_iter().map(|at| (at, Scale::FLAT.nearest(edge, at))).filter(|(_, (_, off))| *off <= reach);
    let mut met: Vec<Station> = ends.chain(tips.map(|(at, (share, _))| (at, share))).collect();
    let parts = |a: [Coord; 2], b: [Coord; 2]| side(a, b[0]) * side(a, b[1]) < 0;
    if met.is_empty() && parts(edge, blade) && parts(blade, edge) {
        // In one order, so that two lines that cut each other end at the very same place.
        let [a, b] = [edge, blade].map(|[from, to]| if from.x_y() < to.x_y() { [from, to] } else { [to, from] });
        let at = if a[0].x_y() < b[0].x_y() { crossing(a, b) } else { crossing(b, a) };
        met.push((at, Scale::FLAT.nearest(edge, at).0));
    }
    met
}
