use super::{system::System, web_mercator};
use crate::geometry::longitude_step;
use alidade_message::{Error, Result, error, private};
use alidade_project::{Crs, GeometryKind, Shape, Shapes, Table};
use geo::Coord;
use std::borrow::Cow;

const MERCATOR_RADIUS: f64 = 6_378_137.0;
/// How far an edge's middle may stray, as a share of its length, before the edge is halved.
const MOST_BEND: f64 = 1e-4;
const MOST_HALVINGS: u32 = 14;

/// Moves coordinates from one CRS to another. Heights are not shifted.
pub struct Transform {
    names: [String; 2],
    /// Whether each system is in degrees.
    geographic: [bool; 2],
    /// How far, in metres, [`Transform::path`] lets an edge stray.
    tolerance: f64,
    /// `None` when the two are the same.
    route: Option<Route>,
}

/// Web Mercator is WGS84 under a closed formula, which is ten times as fast as the general route.
struct Route {
    from_mercator: bool,
    general: Option<Box<[System; 2]>>,
    to_mercator: bool,
}

impl Transform {
    pub fn new(from: &Crs, to: &Crs) -> Result<Transform> {
        let (names, geographic) = ([from.name().into(), to.name().into()], [from.is_geographic(), to.is_geographic()]);
        if are_alike(from, to) {
            return Ok(Transform { names, geographic, tolerance: f64::INFINITY, route: None });
        }
        let (wgs84, mercator) = (Crs::wgs84(), web_mercator());
        let (from_mercator, to_mercator) = (from.id == mercator.id, to.id == mercator.id);
        let (from, to) = (if from_mercator { &wgs84 } else { from }, if to_mercator { &wgs84 } else { to });
        let general = match are_alike(from, to) {
            true => None,
            false => Some(Box::new([System::new(from)?, System::new(to)?])),
        };
        Ok(Transform {
            names,
            geographic,
            tolerance: f64::INFINITY,
            route: Some(Route { from_mercator, general, to_mercator }),
        })
    }

    /// Makes [`Transform::path`] follow even the longest edge to within so many metres.
    pub fn within(self, metres: f64) -> Transform {
        Transform { tolerance: metres, ..self }
    }

    pub fn is_identity(&self) -> bool {
        self.route.is_none()
    }

    /// `None` where either system has no such place, as Web Mercator has no pole.
    #[inline]
    pub fn point(&self, at: Coord) -> Option<Coord> {
        self.route.as_ref().map_or(Some(at), |route| route.follow(at))
    }

    /// Stops at the first vertex that cannot be transformed, leaving the rest as they were.
    pub fn apply(&self, vertices: &mut [Coord]) -> Result<()> {
        let Some(route) = &self.route else { return Ok(()) };
        for at in vertices {
            *at = route.follow(*at).ok_or_else(|| self.refusal(*at))?;
        }
        Ok(())
    }

    /// Transforms a line or ring, adding vertices where an edge that is straight in one system bends in the other.
    pub fn path(&self, path: &[Coord]) -> Result<Vec<Coord>> {
        let mut ends = path.to_vec();
        self.apply(&mut ends)?;
        if self.is_identity() {
            return Ok(ends);
        }
        let mut moved = Vec::with_capacity(path.len());
        moved.extend(ends.first());
        for (edge, ends) in path.windows(2).zip(ends.windows(2)) {
            self.bend([edge[0], edge[1]], [ends[0], ends[1]], MOST_HALVINGS, &mut moved);
            moved.push(ends[1]);
        }
        Ok(moved)
    }

    /// Transforms shapes so that polygons cover the same ground: their rings go through [`Transform::path`]. Z, M
    /// and time are left behind.
    pub fn keeping_outlines(&self, shapes: &Shapes) -> Result<Shapes> {
        let mut moved = Shapes::default();
        for shape in shapes.iter() {
            match shape {
                Some(shape) => self.push_outline(shape, false, &mut moved)?,
                None => moved.push_null(),
            }
        }
        Ok(moved)
    }

    fn push_outline(&self, shape: Shape, is_ring: bool, moved: &mut Shapes) -> Result<()> {
        let part = moved.open(shape.kind());
        if is_ring {
            self.path(shape.vertices())?.into_iter().for_each(|at| moved.vertex(at));
        } else if shape.kind().holds_vertices() {
            for &at in shape.vertices() {
                moved.vertex(self.point(at).ok_or_else(|| self.refusal(at))?);
            }
        }
        shape.parts().try_for_each(|inner| self.push_outline(inner, shape.kind() == GeometryKind::Polygon, moved))?;
        moved.close(part);
        Ok(())
    }

    /// Pushes the vertices that belong between an edge's transformed `ends`.
    fn bend(&self, edge: [Coord; 2], ends: [Coord; 2], halvings: u32, moved: &mut Vec<Coord>) {
        let step = |side: usize, from: Coord, to: Coord| match self.geographic[side] {
            true => Coord { x: longitude_step(to.x - from.x, side == 0), y: to.y - from.y },
            false => to - from,
        };
        let size = |step: Coord| step.x.abs().max(step.y.abs());
        let (before, after) = (step(0, edge[0], edge[1]), step(1, ends[0], ends[1]));
        // Roughly, which is enough here.
        let metres = |side: usize, step| size(step) * if self.geographic[side] { 111_000.0 } else { 1.0 };
        let too_short_to_bend = (self.tolerance.sqrt() * 2000.0).min(500.0);
        if halvings == 0 || metres(0, before).max(metres(1, after)) < too_short_to_bend {
            return;
        }
        let middle = edge[0] + before / 2.0;
        let Some(bent) = self.point(middle) else { return };
        if metres(1, step(1, ends[0], bent) - after / 2.0) > (metres(1, after) * MOST_BEND).min(self.tolerance) {
            self.bend([edge[0], middle], [ends[0], bent], halvings - 1, moved);
            moved.push(bent);
            self.bend([middle, edge[1]], [bent, ends[1]], halvings - 1, moved);
        }
    }

    #[cold]
    fn refusal(&self, at: Coord) -> Error {
        error!(
            "outside_crs",
            "The position {x}, {y} cannot be transformed from {from} to {to}: it lies outside what one of them covers.",
            x = private(at.x),
            y = private(at.y),
            from = &self.names[0],
            to = &self.names[1]
        )
    }
}

/// What their heights are makes no difference.
fn are_alike(one: &Crs, other: &Crs) -> bool {
    one.proj.split(" +heights=").next() == other.proj.split(" +heights=").next()
}

impl Route {
    fn follow(&self, mut at: Coord) -> Option<Coord> {
        if self.from_mercator {
            at = Coord { x: at.x / MERCATOR_RADIUS, y: (at.y / MERCATOR_RADIUS).sinh().atan() };
            at = Coord { x: at.x.to_degrees(), y: at.y.to_degrees() };
        }
        if let Some([from, to]) = self.general.as_deref() {
            at = from.convert(to, at)?;
        }
        if self.to_mercator {
            let y = (at.y.abs() < 90.0).then(|| at.y.to_radians().sin().atanh())?;
            at = Coord { x: at.x.to_radians(), y } * MERCATOR_RADIUS;
        }
        (at.x.is_finite() && at.y.is_finite()).then_some(at)
    }
}

/// A table's geometry in `crs`, vertex for vertex. It is copied only if it has to move.
pub fn shapes_in<'a>(table: &'a Table, crs: &Crs) -> Result<Cow<'a, Shapes>> {
    let (shapes, own) = table.geometry.as_ref().ok_or_else(|| error!("no_geometry", "The layer has no geometry."))?;
    let (transform, mut shapes) = (Transform::new(own, crs)?, Cow::Borrowed(shapes));
    if !transform.is_identity() {
        transform.apply(shapes.to_mut().vertices_mut())?;
    }
    Ok(shapes)
}
