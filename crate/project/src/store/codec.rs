//! The bytes of the three kinds of chunk: a list, part of a column, part of the geometry.

use super::Hash;
use super::bytes::{Reader, put_floats, put_ints, put_varint};
use crate::data::{Cells, Column, FieldType, GeometryKind, Node, Shapes};
use geo_types::Coord;
use std::ops::Range;

const LIST: u8 = b'L';
const COLUMN: u8 = b'C';
const GEOMETRY: u8 = b'G';
/// Readers recurse through collections, so their depth is bounded here, once.
const DEEPEST_NESTING: usize = 64;

/// One chunk of a column.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Piece {
    pub hash: Hash,
    pub rows: usize,
}

pub fn write_list(pieces: &[Piece]) -> Vec<u8> {
    let mut out = vec![LIST];
    for piece in pieces {
        out.extend_from_slice(&piece.hash.0);
        put_varint(&mut out, piece.rows as u64);
    }
    out
}

/// The chunks that a list chunk names, in row order.
pub fn pieces(list: &[u8]) -> Option<Vec<Piece>> {
    let mut reader = Reader(list.strip_prefix(&[LIST])?);
    let mut pieces = Vec::new();
    while !reader.0.is_empty() {
        pieces.push(Piece { hash: Hash(reader.take(16)?.try_into().ok()?), rows: reader.size()? });
    }
    Some(pieces)
}

fn ints_per_row(kind: FieldType) -> usize {
    if kind == FieldType::Timestamp { 2 } else { 1 }
}

pub fn write_column(column: &Column, rows: Range<usize>) -> Vec<u8> {
    let present = &column.present[rows.clone()];
    let has_nulls = present.contains(&false);
    let mut out = vec![COLUMN, column.kind as u8, has_nulls.into()];
    put_varint(&mut out, rows.len() as u64);
    if has_nulls {
        out.extend(present.chunks(8).map(|eight| eight.iter().rfold(0, |byte, &bit| byte << 1 | u8::from(bit))));
    }
    match &column.cells {
        Cells::Ints(ints) => {
            let stride = ints_per_row(column.kind);
            put_ints(&mut out, &ints[rows.start * stride..rows.end * stride], stride);
        }
        Cells::Floats(floats) => put_floats(&mut out, &floats[rows]),
        Cells::Texts { text, ends } => {
            let first = rows.start.checked_sub(1).map_or(0, |before| ends[before]);
            let last = ends[rows].iter().fold(first, |start, &end| {
                put_varint(&mut out, (end - start) as u64);
                end
            });
            out.extend_from_slice(&text.as_bytes()[first..last]);
        }
    }
    out
}

/// Appends a chunk's rows to `column`.
pub fn read_column(chunk: &[u8], column: &mut Column) -> Option<()> {
    let mut reader = Reader(chunk.strip_prefix(&[COLUMN, column.kind as u8])?);
    let (has_nulls, rows) = (reader.byte()? != 0, reader.size().filter(|&rows| rows <= chunk.len())?);
    if has_nulls {
        let bits = reader.take(rows.div_ceil(8))?;
        column.present.extend((0..rows).map(|row| bits[row / 8] >> (row % 8) & 1 == 1));
    } else {
        column.present.resize(column.present.len() + rows, true);
    }
    match &mut column.cells {
        Cells::Ints(ints) => reader.ints(rows * ints_per_row(column.kind), ints_per_row(column.kind), ints)?,
        Cells::Floats(floats) => floats.extend(reader.floats(rows)?),
        Cells::Texts { text, ends } => {
            let (first_row, mut end) = (ends.len(), text.len());
            for _ in 0..rows {
                end = end.checked_add(reader.size()?)?;
                ends.push(end);
            }
            text.push_str(std::str::from_utf8(reader.take(end - text.len())?).ok()?);
            ends[first_row..].iter().all(|&end| text.is_char_boundary(end)).then_some(())?;
        }
    }
    reader.0.is_empty().then_some(())
}

pub fn write_shapes(shapes: &Shapes, rows: Range<usize>) -> Vec<u8> {
    let (nodes, vertices) = shapes.span(rows.clone());
    let measures = shapes.measures.each_ref().map(|all| all.get(vertices.clone()).unwrap_or_default());
    let measures = measures.map(|values| Some(values).filter(|values| values.iter().any(|value| !value.is_nan())));
    let mut out = Vec::with_capacity(16 + nodes.len() * 2 + vertices.len() * 16);
    out.extend([GEOMETRY, measures.iter().rfold(0, |flags, values| flags << 1 | u8::from(values.is_some()))]);
    put_varint(&mut out, rows.len() as u64);
    shapes.nodes[nodes].iter().for_each(|node| put_varint(&mut out, node.0.into()));
    for at in &shapes.xy[vertices] {
        out.extend_from_slice(&at.x.to_le_bytes());
        out.extend_from_slice(&at.y.to_le_bytes());
    }
    measures.into_iter().flatten().for_each(|values| put_floats(&mut out, values));
    out
}

/// Appends a chunk's rows to `shapes`.
pub fn read_shapes(chunk: &[u8], shapes: &mut Shapes) -> Option<()> {
    let mut reader = Reader(chunk.strip_prefix(&[GEOMETRY])?);
    let (flags, rows) = (reader.byte()?, reader.size()?);
    let (first, mut vertices) = (shapes.xy.len(), 0usize);
    for _ in 0..rows {
        vertices = vertices.checked_add(read_node(&mut reader, &mut shapes.nodes, None, 0)?)?;
        shapes.ends.push((shapes.nodes.len() as u32, u32::try_from(first.checked_add(vertices)?).ok()?));
    }
    let pairs = reader.take(vertices.checked_mul(16)?)?.as_chunks::<8>().0.as_chunks::<2>().0;
    shapes.xy.extend(pairs.iter().map(|&[x, y]| Coord { x: f64::from_le_bytes(x), y: f64::from_le_bytes(y) }));
    for (_, values) in shapes.measures.iter_mut().enumerate().filter(|(which, _)| flags >> which & 1 == 1) {
        values.resize(first, f64::NAN);
        values.extend(reader.floats(vertices)?);
    }
    shapes.pad_measures();
    reader.0.is_empty().then_some(())
}

/// Reads a node and those under it, checks that they nest as geometry does, and counts their vertices.
fn read_node(reader: &mut Reader, nodes: &mut Vec<Node>, parent: Option<GeometryKind>, depth: usize) -> Option<usize> {
    use GeometryKind::*;
    let node = Node(reader.size()? as u32);
    nodes.push(node);
    let kind = match (parent, node.kind()) {
        (None, None) => return Some(0),
        (None | Some(GeometryCollection), Some(kind))
        | (Some(Polygon | MultiLineString), Some(kind @ LineString))
        | (Some(MultiPolygon), Some(kind @ Polygon))
            if depth <= DEEPEST_NESTING =>
        {
            kind
        }
        _ => return None,
    };
    if kind.holds_vertices() {
        return (kind != Point || node.count() <= 1).then_some(node.count());
    }
    (0..node.count()).try_fold(0usize, |sum, _| sum.checked_add(read_node(reader, nodes, Some(kind), depth + 1)?))
}
