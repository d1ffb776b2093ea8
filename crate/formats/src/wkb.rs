//! Well-known binary, ISO and extended, straight to and from the geometry column.

use crate::geojson::Geometries;
use crate::limits;
use crate::tally::Tally;
use crate::wkt::KINDS;
use alidade_message::{Error, Message, Result, error, msg};
use alidade_project::GeometryKind::{self, *};
use alidade_project::{OpenPart, Shape, Shapes};
use std::f64::consts::TAU;

const CIRCULAR_STRING: u32 = 8;
const COMPOUND_CURVE: u32 = 9;
const CURVE_POLYGON: u32 = 10;
/// The most that one straight piece of an arc may turn, as in GDAL.
const ARC_STEP: f64 = TAU / 90.0;

/// x, y, z and m. NaN is "none".
type Position = [f64; 4];

/// Reads a column of geometry, a row at a time.
#[derive(Default)]
pub struct Reader {
    geometries: Geometries<'static>,
    curved: Tally,
    faceted: Tally,
    /// The first EPSG code that extended WKB gave.
    pub srid: Option<u32>,
}

struct Cursor<'a> {
    rest: &'a [u8],
    is_little: bool,
    /// Whether vertices have a Z, and an M.
    extra: [bool; 2],
}

impl Reader {
    /// Appends a row. `None`, or no bytes, is a row without geometry. An error names the row.
    pub fn row(&mut self, bytes: Option<&[u8]>) -> Result<()> {
        self.row_in_order(bytes, true)
    }

    /// Also reads the body of a SpatiaLite geometry, whose parts do not say their byte order.
    pub(crate) fn row_in_order(&mut self, bytes: Option<&[u8]>, is_little: bool) -> Result<()> {
        let row = self.geometries.shapes.len() + 1;
        let part = bytes.filter(|bytes| !bytes.is_empty()).map(|rest| {
            let mut cursor = Cursor { rest, is_little, extra: [false; 2] };
            self.geometry(&mut cursor, None, 0)
        });
        let part = part.transpose().map_err(|error| {
            error.reworded(|cause| msg!("The geometry of row {row} cannot be read.", row = row).then(cause))
        })?;
        self.geometries.end_row(part)
    }

    /// The rows, with a warning for each thing that had to be changed.
    pub fn finish(self, warnings: &mut Vec<Message>) -> Shapes {
        self.geometries.report(warnings);
        self.curved.report(warnings, msg!("Arcs became straight pieces that each turn by at most 4 degrees."));
        self.faceted.report(warnings, msg!("Triangles and faceted surfaces became polygons."));
        self.geometries.shapes
    }

    /// Leaves the geometry open. It has to be of the kind `wanted`, if that is given.
    fn geometry(&mut self, cursor: &mut Cursor, wanted: Option<GeometryKind>, depth: usize) -> Result<OpenPart> {
        let code = self.header(cursor)?;
        let kind = match code {
            1..=7 => KINDS[code as usize - 1],
            CIRCULAR_STRING | COMPOUND_CURVE => LineString,
            CURVE_POLYGON | 17 => Polygon,
            11 => MultiLineString,
            12 | 15 | 16 => MultiPolygon,
            _ => return Err(error!("invalid_file", "Its type, {code}, is not one of WKB's.", code = code)),
        };
        if wanted.is_some_and(|wanted| wanted != kind) {
            return Err(misplaced());
        } else if kind == GeometryCollection && depth == limits::COLLECTION_DEPTH {
            return Err(error!("too_large", "Collections are nested more than {most} deep.", most = depth));
        } else if code >= 15 {
            self.faceted.add(self.geometries.shapes.len());
        }
        let part = self.geometries.open(kind);
        match kind {
            Point => self.point(cursor)?,
            LineString => self.curve(cursor, code, false)?,
            _ => {
                for _ in 0..cursor.integer()? {
                    self.member(cursor, kind, code, depth)?;
                }
            }
        }
        Ok(part)
    }

    fn member(&mut self, cursor: &mut Cursor, within: GeometryKind, code: u32, depth: usize) -> Result<()> {
        let inner = match within {
            MultiPoint if self.header(cursor)? == 1 => return self.point(cursor),
            MultiPoint => return Err(misplaced()),
            Polygon if code != CURVE_POLYGON => {
                let ring = self.geometries.open(LineString);
                self.curve(cursor, 2, false)?;
                ring
            }
            Polygon | MultiLineString => self.geometry(cursor, Some(LineString), depth)?,
            MultiPolygon => self.geometry(cursor, Some(Polygon), depth)?,
            _ => self.geometry(cursor, None, depth + 1)?,
        };
        self.geometries.close(inner, within);
        Ok(())
    }

    /// The code of the type, without its dimensions.
    fn header(&mut self, cursor: &mut Cursor) -> Result<u32> {
        cursor.is_little = match cursor.take()? {
            [order @ (0 | 1)] => order == 1,
            [0x69 | 0x7c] => cursor.is_little,
            _ => return Err(error!("invalid_file", "It is not well-known binary.")),
        };
        let word = cursor.integer()?;
        let (code, flag) = (word & 0x1fff_ffff, |bit: u32| word >> bit & 1 == 1);
        cursor.extra = [flag(31) || matches!(code / 1000, 1 | 3), flag(30) || matches!(code / 1000, 2 | 3)];
        if flag(29) {
            let srid = cursor.integer()?;
            self.srid = self.srid.or((srid != 0).then_some(srid));
        }
        Ok(if code < 4000 { code % 1000 } else { code })
    }

    /// An empty point is written as two NaNs.
    fn point(&mut self, cursor: &mut Cursor) -> Result<()> {
        let at = cursor.position()?;
        if !(at[0].is_nan() && at[1].is_nan()) {
            self.geometries.push(at);
        }
        Ok(())
    }

    /// With `continues`, the first vertex is there already.
    fn curve(&mut self, cursor: &mut Cursor, code: u32, continues: bool) -> Result<()> {
        let count = cursor.integer()?;
        if code == COMPOUND_CURVE {
            let before = self.geometries.shapes.vertices().len();
            return (0..count).try_for_each(|_| match self.header(cursor)? {
                code @ (2 | CIRCULAR_STRING) => {
                    self.curve(cursor, code, self.geometries.shapes.vertices().len() > before)
                }
                _ => Err(misplaced()),
            });
        }
        let mut recent = [[f64::NAN; 4]; 3];
        for index in 0..count {
            recent = [recent[1], recent[2], cursor.position()?];
            if code == CIRCULAR_STRING && index > 0 && index % 2 == 0 {
                self.arc(recent)?;
            } else if code == CIRCULAR_STRING && index > 0 && index + 1 < count || index == 0 && continues {
                continue;
            }
            self.geometries.push(recent[2]);
        }
        Ok(())
    }

    /// Adds what lies between the ends of the arc through three positions.
    fn arc(&mut self, [start, middle, end]: [Position; 3]) -> Result<()> {
        self.curved.add(self.geometries.shapes.len());
        let [(bx, by), (cx, cy)] = [middle, end].map(|at| (at[0] - start[0], at[1] - start[1]));
        let (turn, b, c) = (2.0 * (bx * cy - by * cx), bx * bx + by * by, cx * cx + cy * cy);
        // From the start. An arc that ends where it began is a whole circle.
        let (x, y) = if c == 0.0 { (bx / 2.0, by / 2.0) } else { ((cy * b - by * c) / turn, (bx * c - cx * b) / turn) };
        let (radius, way) = (x.hypot(y), if turn < 0.0 { -1.0 } else { 1.0 });
        let angle = |at: Position| (at[1] - start[1] - y).atan2(at[0] - start[0] - x);
        for (from, to) in [(start, middle), (middle, end)] {
            let sweep = (way * (angle(to) - angle(from))).rem_euclid(TAU);
            // Three positions in a row have no centre, or one so far off that rounding decides the sweep.
            let steps = if radius < 1e8 * b.max(c).sqrt() { (sweep / ARC_STEP).ceil() } else { 0.0 };
            for step in 1..steps as u32 {
                let share = f64::from(step) / steps;
                let (sin, cos) = (angle(from) + way * sweep * share).sin_cos();
                let [z, m] = [2, 3].map(|axis| from[axis] + (to[axis] - from[axis]) * share);
                self.geometries.push([start[0] + x + radius * cos, start[1] + y + radius * sin, z, m]);
            }
            if to[..2] != end[..2] {
                self.geometries.push(to);
            }
        }
        limits::check_vertices(self.geometries.shapes.vertices().len())
    }
}

impl Cursor<'_> {
    fn take<const N: usize>(&mut self) -> Result<[u8; N]> {
        let (head, rest) = self.rest.split_first_chunk().ok_or_else(|| error!("invalid_file", "It ends too soon."))?;
        let mut head = *head;
        self.rest = rest;
        if !self.is_little {
            head.reverse();
        }
        Ok(head)
    }

    fn integer(&mut self) -> Result<u32> {
        self.take().map(u32::from_le_bytes)
    }

    fn position(&mut self) -> Result<Position> {
        let mut position = [f64::NAN; 4];
        for (slot, is_there) in position.iter_mut().zip([true, true, self.extra[0], self.extra[1]]) {
            if is_there {
                *slot = f64::from_le_bytes(self.take()?);
            }
        }
        Ok(position)
    }
}

fn misplaced() -> Error {
    error!("invalid_file", "It has a part of a type that it cannot hold.")
}

/// Whether any vertex has a Z, and an M.
pub fn dimensions(shape: Shape) -> [bool; 2] {
    let measures = || (0..shape.vertices().len()).map(|at| shape.measures(at));
    [measures().any(|at| !at.z.is_nan()), measures().any(|at| !at.m.is_nan())]
}

/// Appends little-endian ISO WKB, with the [`dimensions`] that the shape has.
pub fn write(out: &mut Vec<u8>, shape: Shape) {
    write_with(out, shape, dimensions(shape));
}

fn write_with(out: &mut Vec<u8>, shape: Shape, extra: [bool; 2]) {
    let header = |out: &mut Vec<u8>, kind: GeometryKind| {
        out.push(1);
        out.extend((kind as u32 + 1000 * u32::from(extra[0]) + 2000 * u32::from(extra[1])).to_le_bytes());
    };
    let count = |out: &mut Vec<u8>, count: usize| out.extend((count as u32).to_le_bytes());
    let position = |out: &mut Vec<u8>, position: Position| {
        let wanted = position.into_iter().zip([true, true, extra[0], extra[1]]).filter(|(_, is_wanted)| *is_wanted);
        wanted.for_each(|(number, _)| out.extend(number.to_le_bytes()));
    };
    let vertex = |shape: Shape, index: usize| {
        let (at, measures) = (shape.vertices()[index], shape.measures(index));
        [at.x, at.y, measures.z, measures.m]
    };
    let vertices = |out: &mut Vec<u8>, shape: Shape| {
        count(out, shape.vertices().len());
        for index in 0..shape.vertices().len() {
            if shape.kind() == MultiPoint {
                header(out, Point);
            }
            position(out, vertex(shape, index));
        }
    };
    header(out, shape.kind());
    match shape.kind() {
        Point => position(out, if shape.is_empty() { [f64::NAN; 4] } else { vertex(shape, 0) }),
        LineString | MultiPoint => vertices(out, shape),
        kind => {
            count(out, shape.parts().len());
            shape
                .parts()
                .for_each(|part| if kind == Polygon { vertices(out, part) } else { write_with(out, part, extra) });
        }
    }
}
