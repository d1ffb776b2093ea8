use super::crs;
use super::topology::Topology;
use crate::format::unreadable;
use crate::json::{Scan, Scanner, Token};
use crate::limits;
use crate::tally::Tally;
use crate::text::excerpt;
use crate::wkt::KINDS;
use alidade_message::{Message, Result, bail, msg, private};
use alidade_project::{GeometryKind, Measures, OpenPart, Shapes};
use geo_types::Coord;

/// x, y, z and m. NaN is "none".
pub type Position = [f64; 4];

/// Geometry on its way into a column, with what had to be repaired.
#[derive(Default)]
pub struct Geometries<'a> {
    pub shapes: Shapes,
    pub crs: Option<String>,
    pub topology: Option<&'a Topology>,
    /// The first and last positions of the line being read.
    ends: Option<[Position; 2]>,
    is_broken: bool,
    broken: Tally,
    unclosed: Tally,
    cut_down: Tally,
}

impl Geometries<'_> {
    /// Reads a geometry or a null as the next row.
    pub fn row(&mut self, scanner: &mut Scanner) -> Scan<()> {
        let part = self.geometry(scanner, 0);
        Ok(self.end_row(part?)?)
    }

    /// Ends the row that `part` began. With a position that is not a number, it gets no geometry.
    pub fn end_row(&mut self, part: Option<OpenPart>) -> Result<()> {
        match part {
            Some(part) if !self.is_broken => self.shapes.close(part),
            _ => {
                if std::mem::take(&mut self.is_broken) {
                    self.broken.add(self.shapes.len());
                }
                self.shapes.abandon_row();
                self.shapes.push_null();
            }
        }
        limits::check_vertices(self.shapes.vertices().len())
    }

    pub fn read_crs(&mut self, scanner: &mut Scanner) -> Scan<()> {
        Ok(crs::name_in(&scanner.tree()?).map_or(Ok(()), |name| self.declare_crs(name))?)
    }

    pub fn declare_crs(&mut self, name: String) -> Result<()> {
        let first = self.crs.get_or_insert_with(|| name.clone());
        if *first != name {
            bail!(
                "invalid_file",
                "It mixes two coordinate systems, {first} and {second}.",
                first = &*first,
                second = name
            );
        }
        Ok(())
    }

    pub fn report(&self, warnings: &mut Vec<Message>) {
        self.broken.report(warnings, msg!("Rows with a coordinate that is not a number have no geometry."));
        self.unclosed.report(warnings, msg!("Rings that did not end where they began were closed."));
        self.cut_down
            .report(warnings, msg!("Extra members of a geometry, or numbers after x, y, z and m, were left out."));
    }

    #[inline]
    pub fn push(&mut self, position: Position) {
        let [x, y, z, m] = position;
        self.is_broken |= !(x.is_finite() && y.is_finite());
        self.ends.get_or_insert([position; 2])[1] = position;
        if z.is_finite() || m.is_finite() {
            let finite = |value: f64| if value.is_finite() { value } else { f64::NAN };
            self.shapes.vertex_with(Coord { x, y }, Measures { z: finite(z), m: finite(m), ..Measures::NONE });
        } else {
            self.shapes.vertex(Coord { x, y });
        }
    }

    /// Begins a row or a part.
    pub fn open(&mut self, kind: GeometryKind) -> OpenPart {
        self.ends = None;
        self.shapes.open(kind)
    }

    /// Ends a line, ring or polygon of a geometry of the kind `within`.
    pub fn close(&mut self, part: OpenPart, within: GeometryKind) {
        if let Some([first, last]) = self.ends.take()
            && within == GeometryKind::Polygon
            && first[..2] != last[..2]
        {
            self.unclosed.add(self.shapes.len());
            self.push(first);
        }
        self.shapes.close(part);
    }

    /// Leaves the geometry open, so that the caller can still give it up.
    fn geometry(&mut self, scanner: &mut Scanner, depth: usize) -> Scan<Option<OpenPart>> {
        if scanner.peek() != b'{' {
            let start = *scanner;
            return match scanner.token()? {
                Token::Null => Ok(None),
                _ => Err(start.invalid(msg!("A geometry must be an object or null."))),
            };
        }
        let (mut kind, mut part, mut early) = (None, None, None);
        let mut more = scanner.enter(b'{')?;
        while more {
            match (&*scanner.key()?, kind) {
                ("type", _) => kind = kind_named(scanner)?,
                ("coordinates" | "arcs" | "geometries", Some(kind)) if part.is_none() => {
                    part = self.content(scanner, kind, depth)?;
                }
                ("coordinates" | "arcs" | "geometries", None) => {
                    early = Some(*scanner);
                    scanner.skip()?;
                }
                ("crs", _) => self.read_crs(scanner)?,
                ("rings" | "paths" | "points" | "x", None) => return Err(unreadable("Esri JSON").into()),
                (key, _) => {
                    if key != "bbox" && self.topology.is_none() {
                        self.cut_down.add(self.shapes.len());
                    }
                    scanner.skip()?;
                }
            }
            more = scanner.more(b'{')?;
        }
        match (early, kind) {
            (Some(mut early), Some(kind)) if part.is_none() => self.content(&mut early, kind, depth),
            (Some(early), None) if self.topology.is_none() => Err(early.invalid(msg!("A geometry has no type."))),
            _ => {
                self.is_broken |= kind.is_some() && part.is_none();
                Ok(part)
            }
        }
    }

    fn content(&mut self, scanner: &mut Scanner, kind: GeometryKind, depth: usize) -> Scan<Option<OpenPart>> {
        if scanner.peek() == b'n' {
            return scanner.skip().map(|()| None);
        }
        let part = self.open(kind);
        match (kind, self.topology) {
            (GeometryKind::GeometryCollection, _) if depth == limits::COLLECTION_DEPTH => {
                return Err(scanner.invalid(msg!("Collections are nested more than {most} deep.", most = depth)));
            }
            (GeometryKind::GeometryCollection, _) => scanner.items(|scanner| {
                self.geometry(scanner, depth + 1)?.into_iter().for_each(|inner| self.shapes.close(inner));
                Ok(())
            })?,
            (GeometryKind::Point, _) => self.vertex(scanner)?,
            (GeometryKind::LineString, Some(topology)) => topology.line(scanner, self)?,
            (GeometryKind::MultiPoint | GeometryKind::LineString, _) => {
                scanner.items(|scanner| self.vertex(scanner))?
            }
            _ => scanner.items(|scanner| {
                let is_nested = kind == GeometryKind::MultiPolygon;
                let inner = if is_nested { GeometryKind::Polygon } else { GeometryKind::LineString };
                self.content(scanner, inner, depth)?.into_iter().for_each(|inner| self.close(inner, kind));
                Ok(())
            })?,
        }
        Ok(Some(part))
    }

    fn vertex(&mut self, scanner: &mut Scanner) -> Scan<()> {
        let (position, numbers) = position(scanner)?;
        if numbers > 4 {
            self.cut_down.add(self.shapes.len());
        }
        if numbers > 0 {
            self.push(self.topology.map_or(position, |topology| topology.scaled(position)));
        }
        Ok(())
    }
}

/// A position, and how many numbers it had.
#[inline]
pub fn position(scanner: &mut Scanner) -> Scan<(Position, usize)> {
    if scanner.peek() != b'[' {
        return Err(misnested(scanner));
    }
    let (mut position, mut numbers) = ([f64::NAN; 4], 0);
    scanner.items(|scanner| {
        let number = match scanner.number() {
            Some(number) => number,
            None => odd_number(scanner)?,
        };
        if let Some(slot) = position.get_mut(numbers) {
            *slot = number;
        }
        numbers += 1;
        Ok(())
    })?;
    Ok((position, numbers))
}

#[cold]
fn odd_number(scanner: &mut Scanner) -> Scan<f64> {
    let start = *scanner;
    match scanner.token()? {
        Token::Text(text) => Ok(text.trim().parse().unwrap_or(f64::NAN)),
        Token::Nested(_) => Err(misnested(&start)),
        _ => Ok(f64::NAN),
    }
}

#[cold]
fn misnested(scanner: &Scanner) -> Box<alidade_message::Error> {
    let mut ahead = *scanner;
    let cause = || scanner.invalid(msg!("The coordinates are not nested as the geometry's type requires."));
    ahead.skip().err().unwrap_or_else(cause)
}

pub fn kind_of(name: &str) -> Option<GeometryKind> {
    KINDS.into_iter().find(|kind| kind.name().eq_ignore_ascii_case(name.trim_ascii()))
}

fn kind_named(scanner: &mut Scanner) -> Scan<Option<GeometryKind>> {
    let start = *scanner;
    let Token::Text(name) = scanner.token()? else { return Ok(None) };
    let unknown = || start.invalid(msg!("\"{name}\" is not a type of geometry.", name = private(excerpt(&name))));
    kind_of(&name).map(Some).ok_or_else(unknown)
}
