//! Checks polygons as the OGC defines validity, and repairs those that fail. The check is quick, and only a polygon
//! that fails it pays for an overlay.

use super::edges::near_pairs;
use super::overlay::{self, FillRule, OverlayRule};
use super::{Bounds, Polygon, Polygons, Ring, RingIndex, dot, edge, globe, side, signed_area};
use geo::Coord;

/// One feature's polygons, valid and wound alike, and whether they had to be repaired. If they are `geographic`, they
/// come back within ±180°, cut where they cross it.
///
/// A repair keeps all that a shell encloses, both lobes of a bow tie included, less its holes. A hole outside its
/// shell becomes a polygon, and parts that overlap are merged.
pub fn make_valid(mut polygons: Polygons, geographic: bool) -> (Polygons, bool) {
    let wraps = |polygon: &mut Polygon| geographic && polygon.iter().any(|ring| globe::leaves_the_map(ring));
    let wrapping: Polygons = polygons.extract_if(.., wraps).collect();
    let (mut polygons, mut repaired) = in_the_plane(polygons);
    if wrapping.is_empty() {
        return (polygons, repaired);
    }
    for polygon in wrapping {
        let rings: Vec<Ring> = polygon.iter().map(|ring| globe::unrolled(ring, true)).collect();
        repaired |= rings.iter().any(|ring| contact(&[ring]) == Contact::Crossing);
        polygons.extend(globe::cut(&rings));
    }
    (overlay::union(polygons, &|_| {}), repaired)
}

fn in_the_plane(mut polygons: Polygons) -> (Polygons, bool) {
    for (index, ring) in polygons.iter_mut().flat_map(|polygon| polygon.iter_mut().enumerate()) {
        if (signed_area(ring) > 0.0) != (index == 0) {
            ring.reverse();
        }
    }
    let rings: Vec<&[Coord]> = polygons.iter().flatten().map(Vec::as_slice).collect();
    let contact = contact(&rings);
    if contact == Contact::None && (rings.len() < 2 || nests_well(&polygons, rings)) {
        return (polygons, false);
    }
    let rebuilt = overlay::union(polygons.iter().flat_map(|polygon| rebuild(polygon)).collect(), &|_| {});
    // Rings may touch at a point, if that neither cuts the inside in two nor hides a crossing.
    let census = |polygons: &Polygons| (polygons.len(), polygons.iter().map(Vec::len).sum::<usize>());
    let area = |polygons: &Polygons| polygons.iter().flatten().map(|ring| signed_area(ring)).sum::<f64>();
    let is_same = census(&rebuilt) == census(&polygons) && (area(&rebuilt) / area(&polygons) - 1.0).abs() < 1e-9;
    if contact == Contact::Touching && is_same { (polygons, false) } else { (rebuilt, true) }
}

fn rebuild(polygon: &[Ring]) -> Polygons {
    let inside = |ring: &Ring| overlay::fill(std::slice::from_ref(ring), FillRule::NonZero);
    let (shell, shell_index) = (inside(&polygon[0]), RingIndex::new(vec![&polygon[0]]));
    let (mut holes, mut strays) = (Vec::new(), Vec::new());
    for ring in &polygon[1..] {
        let (area, mut starts_inside) = (inside(ring), false);
        if let Some(&first) = ring.first() {
            shell_index.locate(first, &mut |_, location| starts_inside = location == super::Location::Inside);
        }
        let is_hole = starts_inside || !overlay::combine(&shell, &area, OverlayRule::Intersect).is_empty();
        if is_hole { &mut holes } else { &mut strays }.extend(area);
    }
    strays.extend(if holes.is_empty() { shell } else { overlay::combine(&shell, &holes, OverlayRule::Difference) });
    strays
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Contact {
    None,
    /// Two rings meet at a point.
    Touching,
    /// Edges cross or run along each other, a ring meets itself, or it has too few vertices.
    Crossing,
}

pub(super) fn contact(rings: &[&[Coord]]) -> Contact {
    if rings.iter().any(|ring| ring.len() < 3) {
        return Contact::Crossing;
    }
    let mut worst = Contact::None;
    near_pairs(rings, 0.0, &mut |(ring_a, start_a), (ring_b, start_b)| {
        let (a, b) = (edge(rings[ring_a], start_a), edge(rings[ring_b], start_b));
        let apart = start_a.abs_diff(start_b);
        let found = if ring_a == ring_b && (apart == 1 || apart + 1 == rings[ring_a].len()) {
            let turns_back = dot(a[1] - a[0], b[1] - b[0]) < 0.0 && b.iter().all(|&at| side(a, at) == 0);
            if turns_back { Contact::Crossing } else { Contact::None }
        } else {
            match edges_meet(a, b) {
                Contact::Touching if ring_a == ring_b => Contact::Crossing,
                found => found,
            }
        };
        worst = worst.max(found);
    });
    worst
}

/// Of two edges whose boxes meet.
fn edges_meet(a: [Coord; 2], b: [Coord; 2]) -> Contact {
    let sides = b.map(|at| side(a, at));
    if sides == [0, 0] {
        let (a, b) = (Bounds::of(&a), Bounds::of(&b));
        let overlaps = a.max.x.min(b.max.x) > a.min.x.max(b.min.x) || a.max.y.min(b.max.y) > a.min.y.max(b.min.y);
        return if overlaps { Contact::Crossing } else { Contact::Touching };
    }
    match (sides[0] * sides[1], side(b, a[0]) * side(b, a[1])) {
        (1, _) | (_, 1) => Contact::None,
        (-1, -1) => Contact::Crossing,
        _ => Contact::Touching,
    }
}

/// For rings that do not meet: whether each hole is in its own polygon, and no shell is in another.
fn nests_well(polygons: &Polygons, rings: Vec<&[Coord]>) -> bool {
    let mut shell_of = Vec::new();
    for polygon in polygons {
        shell_of.extend(std::iter::repeat_n(shell_of.len(), polygon.len()));
    }
    let index = RingIndex::new(rings.clone());
    rings.iter().enumerate().all(|(ring, vertices)| {
        let (mut depth, mut in_own_shell) = (0, false);
        index.locate_among(vertices[0], &|other| other != ring, &mut |other, _| {
            depth += if shell_of[other] == other { 1 } else { -1 };
            in_own_shell |= other == shell_of[ring];
        });
        if shell_of[ring] == ring { depth == 0 } else { depth == 1 && in_own_shell }
    })
}
