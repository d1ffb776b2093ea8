use super::rings::{Ring, polygons};
use super::{HEADER_BYTES, LINE, MULTIPOINT, POINT, POLYGON, SIGNATURE};
use crate::geojson::Geometries;
use alidade_message::{Result, bail, error, msg};
use alidade_project::{GeometryKind, OpenPart, Receipt, Shapes};
use geo_types::Coord;
use std::ops::Range;

const MULTIPATCH: u32 = 31;
/// A measure below this is "no data".
const LEAST_MEASURE: f64 = -1e38;

pub fn read_shp(shp: &[u8], shx: Option<&[u8]>, receipt: &mut Receipt, progress: &dyn Fn(f64)) -> Result<Shapes> {
    if !shp.starts_with(&SIGNATURE) {
        bail!("invalid_file", "The .shp file does not hold a Shapefile's shapes.");
    }
    // An editor may leave old shapes in the .shp, and only the index says which count.
    let index = shx.filter(|shx| shx.starts_with(&SIGNATURE) && length_at(shx, 24) == Some(shx.len()));
    let index = index.and_then(|shx| shx.get(HEADER_BYTES..));
    let end = length_at(shp, 24).filter(|&end| shp.len() >= HEADER_BYTES && (end <= shp.len() || index.is_some()));
    let end = end.ok_or_else(|| error!("invalid_file", "The .shp file is cut short."))?;
    let (mut geometries, mut next, mut read) = (Geometries::default(), HEADER_BYTES, 0);
    let mut has_patches = false;
    loop {
        let row = geometries.shapes.len();
        let start = index.map_or(Some(next).filter(|&next| next < end), |index| length_at(index, row * 8));
        let Some(start) = start else { break };
        let damaged = || error!("invalid_file", "The .shp file is damaged or cut short at shape {row}.", row = row + 1);
        let record = shp.get(start..).and_then(|rest| rest.get(8..)?.get(..length_at(rest, 4)?)).ok_or_else(damaged)?;
        (next, read) = (start + 8 + record.len(), read + record.len());
        // A damaged index could name one long shape over and over.
        let record = Record::parse(record).filter(|_| read <= shp.len()).ok_or_else(damaged)?;
        has_patches |= record.kind == MULTIPATCH;
        record.add_to(&mut geometries)?;
        if row % 1024 == 0 {
            progress(read as f64 / shp.len() as f64);
        }
    }
    geometries.report(&mut receipt.warnings);
    if has_patches {
        receipt.notes.push(msg!("Multipatches were read as polygons with heights."));
    }
    Ok(geometries.shapes)
}

/// Lengths and offsets are big-endian counts of 16-bit words.
fn length_at(bytes: &[u8], at: usize) -> Option<usize> {
    Some((u32::from_be_bytes(*bytes.get(at..)?.first_chunk()?) as usize).saturating_mul(2))
}

struct Cursor<'a>(&'a [u8]);

impl<'a> Cursor<'a> {
    fn take<const N: usize>(&mut self, count: usize) -> Option<&'a [[u8; N]]> {
        let (taken, rest) = self.0.split_at_checked(count.checked_mul(N)?)?;
        self.0 = rest;
        Some(taken.as_chunks().0)
    }

    fn count(&mut self) -> Option<usize> {
        Some(u32::from_le_bytes(self.take(1)?[0]) as usize)
    }
}

#[derive(Default)]
struct Record<'a> {
    /// Without its Z or M. Zero for no shape.
    kind: u32,
    parts: Vec<Range<usize>>,
    patch_kinds: &'a [[u8; 4]],
    /// x and y by turns.
    xy: &'a [[u8; 8]],
    z: &'a [[u8; 8]],
    m: &'a [[u8; 8]],
}

impl<'a> Record<'a> {
    fn parse(bytes: &'a [u8]) -> Option<Self> {
        let mut cursor = Cursor(bytes);
        let code = cursor.count()? as u32;
        let kind = match (code, code % 10) {
            (0, _) => return Some(Record::default()),
            (MULTIPATCH, _) => MULTIPATCH,
            (1..=28, kind @ (POINT | LINE | POLYGON | MULTIPOINT)) => kind,
            _ => return None,
        };
        let (mut record, mut points) = (Record { kind, ..Record::default() }, 1);
        if kind != POINT {
            cursor.take::<8>(4)?;
            let parts = if kind == MULTIPOINT { 0 } else { cursor.count()? };
            points = cursor.count()?;
            let starts = cursor.take(parts)?.iter().map(|&start| u32::from_le_bytes(start) as usize);
            record.parts = starts.clone().zip(starts.skip(1).chain([points])).map(|(start, end)| start..end).collect();
            record.parts.iter().all(|part| part.start <= part.end).then_some(())?;
            record.patch_kinds = cursor.take(if kind == MULTIPATCH { parts } else { 0 })?;
        }
        record.xy = cursor.take(points.checked_mul(2)?)?;
        // The least and greatest come before the values.
        let mut measures = || cursor.take::<8>(if kind == POINT { 0 } else { 2 }).and_then(|_| cursor.take(points));
        if code / 10 % 2 == 1 {
            record.z = measures()?;
        }
        if code > 10 {
            record.m = measures().unwrap_or_default();
        }
        Some(record)
    }

    fn at(&self, vertex: usize) -> Coord {
        Coord { x: f64::from_le_bytes(self.xy[2 * vertex]), y: f64::from_le_bytes(self.xy[2 * vertex + 1]) }
    }

    fn push(&self, vertices: impl IntoIterator<Item = usize>, geometries: &mut Geometries) {
        for vertex in vertices {
            let measure = |values: &[[u8; 8]]| {
                let value = values.get(vertex).map(|&value| f64::from_le_bytes(value));
                value.filter(|&value| value > LEAST_MEASURE).unwrap_or(f64::NAN)
            };
            let Coord { x, y } = self.at(vertex);
            // Some programs write an empty point as the least number there is.
            geometries.push([if x > LEAST_MEASURE { x } else { f64::NAN }, y, measure(self.z), measure(self.m)]);
        }
    }

    fn add_to(&self, geometries: &mut Geometries) -> Result<()> {
        let lines: Vec<_> = self.parts.iter().filter(|part| !part.is_empty()).cloned().collect();
        let mut simple = |kind, vertices| {
            let shape = geometries.open(kind);
            self.push(vertices, geometries);
            shape
        };
        let shape = match (self.kind, &lines[..]) {
            _ if self.xy.is_empty() => None,
            (POINT, _) => Some(simple(GeometryKind::Point, 0..1)),
            (MULTIPOINT, _) => Some(simple(GeometryKind::MultiPoint, 0..self.xy.len() / 2)),
            (_, []) => None,
            (LINE, [line]) => Some(simple(GeometryKind::LineString, line.clone())),
            (LINE, _) => {
                let shape = geometries.open(GeometryKind::MultiLineString);
                lines.into_iter().for_each(|line| self.push_line(line, GeometryKind::MultiLineString, geometries));
                Some(shape)
            }
            (POLYGON, [ring]) => {
                let shape = geometries.open(GeometryKind::Polygon);
                self.push_line(ring.clone(), GeometryKind::Polygon, geometries);
                Some(shape)
            }
            (POLYGON, _) => {
                let vertices: Vec<_> = (0..self.xy.len() / 2).map(|vertex| self.at(vertex)).collect();
                let rings: Vec<_> = lines.iter().map(|line| Ring::new(&vertices[line.clone()])).collect();
                let of_rings = |rings: Vec<usize>| rings.into_iter().map(|ring| lines[ring].clone()).collect();
                self.push_polygons::<Range<usize>>(polygons(&rings).into_iter().map(of_rings).collect(), geometries)
            }
            _ => self.push_polygons(self.patches(), geometries),
        };
        geometries.end_row(shape)
    }

    fn push_line(&self, line: impl IntoIterator<Item = usize>, within: GeometryKind, geometries: &mut Geometries) {
        let part = geometries.open(GeometryKind::LineString);
        self.push(line, geometries);
        geometries.close(part, within);
    }

    /// Leaves the outermost part open.
    fn push_polygons<R: IntoIterator<Item = usize>>(
        &self,
        polygons: Vec<Vec<R>>,
        geometries: &mut Geometries,
    ) -> Option<OpenPart> {
        let all = (polygons.len() > 1).then(|| geometries.open(GeometryKind::MultiPolygon));
        for rings in polygons {
            let polygon = geometries.open(GeometryKind::Polygon);
            rings.into_iter().for_each(|ring| self.push_line(ring, GeometryKind::Polygon, geometries));
            if all.is_none() {
                return Some(polygon);
            }
            geometries.close(polygon, GeometryKind::MultiPolygon);
        }
        all
    }

    /// A multipatch's strips and fans as triangles, and its rings as polygons.
    fn patches(&self) -> Vec<Vec<Vec<usize>>> {
        let (mut polygons, mut takes_rings) = (Vec::<Vec<Vec<usize>>>::new(), false);
        for (part, &kind) in self.parts.iter().zip(self.patch_kinds).filter(|(part, _)| !part.is_empty()) {
            let kind = u32::from_le_bytes(kind);
            match (kind, polygons.last_mut()) {
                (0 | 1, _) => polygons.extend(part.clone().skip(2).map(|last| {
                    let first = if kind == 0 { last - 2 } else { part.start };
                    vec![vec![first, last - 1, last, first]]
                })),
                (3 | 5, Some(polygon)) if takes_rings => polygon.push(part.clone().collect()),
                _ => polygons.push(vec![part.clone().collect()]),
            }
            takes_rings = matches!(kind, 2 | 4) || (takes_rings && matches!(kind, 3 | 5));
        }
        polygons
    }
}
