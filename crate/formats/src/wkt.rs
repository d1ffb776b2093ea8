//! Well-known text, straight to and from the geometry column.

use crate::cells::number_at;
use crate::geojson::Geometries;
use crate::limits;
use alidade_project::GeometryKind::{self, *};
use alidade_project::{OpenPart, Shape, Shapes};

pub const KINDS: [GeometryKind; 7] =
    [Point, LineString, Polygon, MultiPoint, MultiLineString, MultiPolygon, GeometryCollection];

/// One row, with the EPSG code that PostGIS puts before it, if any. `None` if the text cannot be read.
pub fn from_wkt(text: &str) -> Option<(Shapes, Option<u32>)> {
    let mut geometries = Geometries::default();
    let (part, code) = read(text, &mut geometries)?;
    geometries.end_row(Some(part)).ok()?;
    geometries.shapes.get(0)?;
    Some((geometries.shapes, code))
}

pub fn to_wkt(shape: Shape) -> String {
    let mut text = Vec::new();
    write(&mut text, shape);
    String::from_utf8_lossy(&text).into_owned()
}

/// Reads `text` as a row that is left open, with the EPSG code that PostGIS puts before it, if any.
pub fn read(text: &str, geometries: &mut Geometries) -> Option<(OpenPart, Option<u32>)> {
    let mut reader = Reader { rest: text, geometries };
    let mut code = None;
    if reader.eat("SRID=") {
        let (digits, rest) = reader.rest.split_once(';')?;
        (code, reader.rest) = (Some(digits.parse().ok()?), rest);
    }
    let part = reader.geometry(0)?;
    reader.rest.trim_start().is_empty().then_some((part, code.filter(|&code| code != 0)))
}

struct Reader<'a, 'g> {
    rest: &'a str,
    geometries: &'a mut Geometries<'g>,
}

impl Reader<'_, '_> {
    fn eat(&mut self, word: &str) -> bool {
        self.rest = self.rest.trim_ascii_start();
        let split = self.rest.split_at_checked(word.len()).filter(|(head, _)| head.eq_ignore_ascii_case(word));
        split.map(|(_, rest)| self.rest = rest).is_some()
    }

    fn geometry(&mut self, depth: usize) -> Option<OpenPart> {
        let kind = KINDS.into_iter().find(|kind| self.eat(kind.name()))?;
        let (has_z, has_m) = (self.eat("Z"), self.eat("M"));
        self.body(kind, has_m && !has_z, depth)
    }

    fn body(&mut self, kind: GeometryKind, third_is_m: bool, depth: usize) -> Option<OpenPart> {
        let part = self.geometries.open(kind);
        if self.eat("EMPTY") {
            return Some(part);
        }
        self.eat("(").then_some(())?;
        loop {
            match kind {
                Point | LineString => self.vertex(third_is_m)?,
                MultiPoint if self.eat("EMPTY") => {}
                MultiPoint => {
                    let is_bracketed = self.eat("(");
                    self.vertex(third_is_m).filter(|()| !is_bracketed || self.eat(")"))?;
                }
                GeometryCollection if depth == limits::COLLECTION_DEPTH => return None,
                GeometryCollection => {
                    let inner = self.geometry(depth + 1)?;
                    self.geometries.close(inner, kind);
                }
                _ => {
                    let inner =
                        self.body(if kind == MultiPolygon { Polygon } else { LineString }, third_is_m, depth)?;
                    self.geometries.close(inner, kind);
                }
            }
            if kind == Point || !self.eat(",") {
                return self.eat(")").then_some(part);
            }
        }
    }

    fn vertex(&mut self, third_is_m: bool) -> Option<()> {
        let mut position = [f64::NAN; 4];
        for (axis, slot) in position.iter_mut().enumerate() {
            self.rest = self.rest.trim_ascii_start();
            match number_at(self.rest, 0) {
                Some((number, end)) => (*slot, self.rest) = (number.as_f64(), &self.rest[end..]),
                None if axis < 2 => return None,
                None if self.rest.starts_with([',', ')']) || !self.eat("NaN") => break,
                None => {}
            }
        }
        if third_is_m {
            position.swap(2, 3);
        }
        self.geometries.push(position);
        Some(())
    }
}

pub fn write(out: &mut Vec<u8>, shape: Shape) {
    let measures = || (0..shape.vertices().len()).map(|at| shape.measures(at));
    let extra = [measures().any(|at| !at.z.is_nan()), measures().any(|at| !at.m.is_nan())];
    write_tagged(out, shape, extra);
}

/// `extra` says whether each vertex gets a Z, and an M.
fn write_tagged(out: &mut Vec<u8>, shape: Shape, extra: [bool; 2]) {
    out.extend(shape.kind().name().bytes().map(|letter| letter.to_ascii_uppercase()));
    out.extend_from_slice([" ", " Z ", " M ", " ZM "][usize::from(extra[0]) + 2 * usize::from(extra[1])].as_bytes());
    write_body(out, shape, extra);
}

fn write_body(out: &mut Vec<u8>, shape: Shape, extra: [bool; 2]) {
    let kind = shape.kind();
    if shape.is_empty() && shape.parts().len() == 0 {
        return out.extend_from_slice(b"EMPTY");
    }
    let mut before = b'(';
    for part in shape.parts() {
        out.push(std::mem::replace(&mut before, b','));
        if kind == GeometryCollection { write_tagged(out, part, extra) } else { write_body(out, part, extra) }
    }
    for (index, at) in shape.vertices().iter().enumerate().take_while(|_| kind.holds_vertices()) {
        out.push(std::mem::replace(&mut before, b','));
        out.extend((kind == MultiPoint).then_some(b'('));
        let measures = shape.measures(index);
        write_number(out, at.x);
        for (number, is_wanted) in [(at.y, true), (measures.z, extra[0]), (measures.m, extra[1])] {
            if is_wanted {
                out.push(b' ');
                write_number(out, number);
            }
        }
        out.extend((kind == MultiPoint).then_some(b')'));
    }
    out.push(b')');
}

fn write_number(out: &mut Vec<u8>, number: f64) {
    if number.is_nan() {
        return out.extend_from_slice(b"NaN");
    }
    crate::json::write_value(out, alidade_project::Value::Float(number));
    if out.ends_with(b".0") && number != 0.0 {
        out.truncate(out.len() - 2);
    }
}
