//! A Shapefile lists a shape's rings in any order: shells clockwise, and holes the other way.

use geo_types::Coord;

/// Vertices times rings, past which a hole is given to the largest shell whose box holds it without a closer look.
const MOST_WORK: usize = 10_000_000;

pub struct Ring<'a> {
    vertices: &'a [Coord],
    area: f64,
    corners: [Coord; 2],
}

/// Positive when the ring runs anticlockwise.
pub fn signed_area(ring: &[Coord]) -> f64 {
    let Some(&origin) = ring.first() else { return 0.0 };
    let cross = |a: Coord, b: Coord| a.x * b.y - a.y * b.x;
    ring.windows(2).map(|edge| cross(edge[0] - origin, edge[1] - origin)).sum::<f64>() / 2.0
}

impl<'a> Ring<'a> {
    /// Of one or more vertices.
    pub fn new(vertices: &'a [Coord]) -> Self {
        let corners = vertices.iter().fold([vertices[0]; 2], |[low, high], at| {
            [Coord { x: low.x.min(at.x), y: low.y.min(at.y) }, Coord { x: high.x.max(at.x), y: high.y.max(at.y) }]
        });
        Ring { vertices, area: signed_area(vertices), corners }
    }

    fn boxes_in(&self, inner: &Ring) -> bool {
        let ([low, high], [inner_low, inner_high]) = (self.corners, inner.corners);
        low.x <= inner_low.x && low.y <= inner_low.y && high.x >= inner_high.x && high.y >= inner_high.y
    }

    /// A hole may touch its shell, so its first vertex that is off the boundary decides.
    fn contains(&self, inner: &Ring) -> bool {
        inner.vertices.iter().take(16).find_map(|&at| self.is_around(at)).unwrap_or(true)
    }

    /// `None` on the boundary.
    fn is_around(&self, at: Coord) -> Option<bool> {
        let mut is_inside = false;
        for (&a, &b) in self.vertices.iter().zip(self.vertices.iter().cycle().skip(1)) {
            let (a, b) = (a - at, b - at);
            let side = a.x * b.y - a.y * b.x;
            if side == 0.0 && a.x * b.x + a.y * b.y <= 0.0 {
                return None;
            }
            is_inside ^= (a.y > 0.0) != (b.y > 0.0) && (side > 0.0) == (b.y > a.y);
        }
        Some(is_inside)
    }
}

/// The rings of each polygon, its shell first. A hole belongs to the smallest shell around it; without one it is a
/// shell itself.
pub fn polygons(rings: &[Ring]) -> Vec<Vec<usize>> {
    let mut by_size: Vec<usize> = (0..rings.len()).collect();
    alidade_project::sort_by(&mut by_size, |&a, &b| rings[b].area.abs().total_cmp(&rings[a].area.abs()));
    // The largest ring is a shell, whichever way the file winds. If all run the wrong way, winding says nothing.
    let shells_turn_left = rings[by_size[0]].area > 0.0;
    let is_unwound = rings.iter().all(|ring| ring.area > 0.0);
    let (mut around, mut shell_of) = (Vec::<usize>::new(), (0..rings.len()).collect::<Vec<_>>());
    for at in by_size {
        let ring = &rings[at];
        if is_unwound || (ring.area > 0.0) != shells_turn_left {
            let mut boxes = around.iter().rev().filter(|&&other| rings[other].boxes_in(ring)).peekable();
            while let Some(&other) = boxes.next() {
                let is_costly = rings[other].vertices.len().saturating_mul(rings.len()) > MOST_WORK;
                if (is_costly && !is_unwound && boxes.peek().is_none()) || rings[other].contains(ring) {
                    shell_of[at] = if shell_of[other] == other { other } else { at };
                    break;
                }
            }
        }
        if is_unwound || shell_of[at] == at {
            around.push(at);
        }
    }
    let mut polygons: Vec<Vec<usize>> =
        (0..rings.len()).map(|at| Vec::from_iter((shell_of[at] == at).then_some(at))).collect();
    (0..rings.len()).filter(|&at| shell_of[at] != at).for_each(|hole| polygons[shell_of[hole]].push(hole));
    polygons.retain(|rings| !rings.is_empty());
    polygons
}
