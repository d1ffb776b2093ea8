//! Geometry whose kind is known only when all of it has been read.

use crate::limits;
use crate::tally::Tally;
use alidade_message::{Message, Result, msg};
use alidade_project::GeometryKind::{self, *};
use alidade_project::{Measures, Shape, Shapes, Timestamp};
use geo_types::Coord;

/// x, y, z and time. NaN is "none", and in x or y a number that could not be read.
pub type Vertex = [f64; 4];

pub struct Outline {
    pub kind: GeometryKind,
    pub vertices: Vec<Vertex>,
    pub parts: Vec<Outline>,
}

impl Outline {
    /// A point, some points or a line. `None` if there is no vertex.
    pub fn of_vertices(kind: GeometryKind, vertices: Vec<Vertex>) -> Option<Outline> {
        let kind = if kind == Point && vertices.len() > 1 { MultiPoint } else { kind };
        (!vertices.is_empty()).then_some(Outline { kind, vertices, parts: Vec::new() })
    }

    /// The multi-geometry of members that are alike, else their collection.
    pub fn of_members(parts: Vec<Outline>) -> Option<Outline> {
        let first = parts.first()?.kind;
        let kind = match first {
            _ if parts.iter().any(|part| part.kind != first) => GeometryCollection,
            Point => return Outline::of_vertices(MultiPoint, parts.iter().map(|part| part.vertices[0]).collect()),
            LineString => MultiLineString,
            Polygon => MultiPolygon,
            _ => GeometryCollection,
        };
        Some(Outline { kind, vertices: Vec::new(), parts })
    }

    /// As [`Outline::of_members`], but a single member stays what it is.
    pub fn of_some(mut parts: Vec<Outline>) -> Option<Outline> {
        if parts.len() == 1 { parts.pop() } else { Outline::of_members(parts) }
    }

    fn is_broken(&self) -> bool {
        self.vertices.iter().any(|at| !(at[0].is_finite() && at[1].is_finite()))
            || self.parts.iter().any(Self::is_broken)
    }
}

/// A column of geometry, with what had to be repaired.
#[derive(Default)]
pub struct Outlines {
    pub shapes: Shapes,
    broken: Tally,
    unclosed: Tally,
    lone: Tally,
}

impl Outlines {
    /// Adds a row, and gives the number of its vertices.
    pub fn push(&mut self, outline: Option<Outline>) -> Result<usize> {
        let before = self.shapes.vertices().len();
        match outline {
            Some(outline) if !outline.is_broken() => self.push_part(&outline, false),
            _ => {
                outline.iter().for_each(|_| self.broken.add(self.shapes.len()));
                self.shapes.push_null();
            }
        }
        limits::check_vertices(self.shapes.vertices().len())?;
        Ok(self.shapes.vertices().len() - before)
    }

    /// Makes a line of a segment that has one point, which other programs would refuse.
    pub fn lengthen(&mut self, line: &mut Vec<Vertex>) {
        if let [only] = line[..] {
            line.push(only);
            self.lone.add(self.shapes.len());
        }
    }

    pub fn drop_z(&mut self) {
        fn copy(shape: Shape, to: &mut Shapes) {
            let part = to.open(shape.kind());
            for (index, &at) in shape.vertices().iter().enumerate().take_while(|_| shape.kind().holds_vertices()) {
                to.vertex_with(at, Measures { z: f64::NAN, ..shape.measures(index) });
            }
            shape.parts().for_each(|inner| copy(inner, to));
            to.close(part);
        }
        for shape in std::mem::take(&mut self.shapes).iter() {
            match shape {
                Some(shape) => copy(shape, &mut self.shapes),
                None => self.shapes.push_null(),
            }
        }
    }

    pub fn report(&self, warnings: &mut Vec<Message>) {
        self.broken.report(warnings, msg!("Rows with a coordinate that is not a number have no geometry."));
        self.unclosed.report(warnings, msg!("Rings that did not end where they began were closed."));
        self.lone.report(warnings, msg!("Lines of a single point were given that point twice."));
    }

    fn push_part(&mut self, outline: &Outline, is_ring: bool) {
        let part = self.shapes.open(outline.kind);
        let ends = outline.vertices.first().zip(outline.vertices.last());
        let closing = ends.filter(|(first, last)| is_ring && first[..2] != last[..2]).map(|(first, _)| first);
        closing.iter().for_each(|_| self.unclosed.add(self.shapes.len()));
        for &[x, y, z, time] in outline.vertices.iter().chain(closing) {
            let z = if z.is_finite() { z } else { f64::NAN };
            self.shapes.vertex_with(Coord { x, y }, Measures { z, time, m: f64::NAN });
        }
        outline.parts.iter().for_each(|inner| self.push_part(inner, outline.kind == Polygon));
        self.shapes.close(part);
    }
}

/// The points, multi-points, lines and rings of a shape that have vertices.
pub fn leaves(shape: Shape<'_>) -> Vec<Shape<'_>> {
    match shape.kind().holds_vertices() {
        _ if shape.is_empty() => Vec::new(),
        true => vec![shape],
        false => shape.parts().flat_map(leaves).collect(),
    }
}

/// A vertex's time in ISO 8601, if it has one.
pub fn time_text(milliseconds: f64) -> Option<String> {
    let time = Timestamp { micros: (milliseconds * 1000.0).round() as i64, offset: Some(0) };
    milliseconds.is_finite().then(|| time.to_string())
}
