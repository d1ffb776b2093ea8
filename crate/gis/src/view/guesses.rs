//! What a form starts from, judged by a layer's values.

use super::rows::{placed_pieces, try_all};
use crate::query::Conversion;
use alidade_message::{Result, require_engine};
use alidade_project::{Chunks, FieldType, LayerData, Select, StoredField, Value};
use rustc_hash::{FxBuildHasher, FxHashSet};
use serde_json::json;
use std::hash::BuildHasher;

/// It is only a suggestion, so it need not read all of a huge layer.
const MOST_ROWS: usize = 50_000;
/// More groups than this say little in a chart.
const MOST_GROUPS: usize = 100;

struct Candidate<'a> {
    name: &'a str,
    /// The hashes of its different values.
    keys: FxHashSet<u64>,
    filled_rows: usize,
}

/// The fields to join on: the pair with the most values in common, and of those one of the same name. Null if none is convincing.
pub fn keys(layer: &LayerData, target: &LayerData, chunks: &mut Chunks) -> Result<serde_json::Value> {
    require_engine!();
    let (ours, theirs) = (candidates(layer, chunks), candidates(target, chunks));
    let (ours, theirs) = (ours?, theirs?);
    let pairs = ours.iter().flat_map(|own| theirs.iter().map(move |other| (own, other)));
    let convincing = pairs.filter_map(|(own, other)| {
        let shared = own.keys.intersection(&other.keys).count();
        let identifies = [own, other].iter().any(|side| 2 * side.keys.len() > side.filled_rows);
        (identifies && 2 * shared > own.keys.len().min(other.keys.len())).then_some((own.name, other.name, shared))
    });
    let best = convincing.rev().max_by_key(|&(own, other, shared)| (shared, own.eq_ignore_ascii_case(other)));
    Ok(json!(best.map(|(own, other, _)| [own, other])))
}

/// Of the text fields whose values repeat, that with the most groups that a chart can show, or else the fewest.
pub fn grouping(data: &LayerData, chunks: &mut Chunks) -> Result<serde_json::Value> {
    require_engine!();
    let texts = data.fields.iter().filter(|field| field.kind == FieldType::Text);
    let mut groupings = try_all(texts.map(|field| candidate(data, field, chunks)))?;
    groupings.retain(|field| field.keys.len() > 1 && field.keys.len() < field.filled_rows);
    let merit = |groups: usize| if groups <= MOST_GROUPS { groups as isize } else { -(groups as isize) };
    Ok(json!(groupings.iter().max_by_key(|field| merit(field.keys.len())).map(|field| field.name)))
}

pub fn format(data: &LayerData, field: &String, to: FieldType, chunks: &mut Chunks) -> Result<serde_json::Value> {
    require_engine!();
    let rows: Vec<usize> = (0..data.rows.min(MOST_ROWS)).collect();
    let table = chunks.load_rows(data, &rows, Select { geometry: false, fields: Some(std::slice::from_ref(field)) })?;
    Ok(json!(table.fields.first().and_then(|field| Conversion::likely_format(&field.column, to))))
}

fn candidates<'a>(data: &'a LayerData, chunks: &mut Chunks) -> Result<Vec<Candidate<'a>>> {
    let may_be_key = |kind| matches!(kind, FieldType::Text | FieldType::Int32 | FieldType::Int64 | FieldType::Date);
    try_all(data.fields.iter().filter(|field| may_be_key(field.kind)).map(|field| candidate(data, field, chunks)))
}

fn candidate<'a>(data: &LayerData, field: &'a StoredField, chunks: &mut Chunks) -> Result<Candidate<'a>> {
    let mut pieces = placed_pieces(data, field.chunks, chunks)?;
    pieces.retain(|(first, _)| *first < MOST_ROWS);
    chunks.get_all(pieces.iter().map(|(_, piece)| piece.hash))?;
    let mut candidate = Candidate { name: &field.name, keys: FxHashSet::default(), filled_rows: 0 };
    for (_, piece) in pieces {
        for key in chunks.column_piece(piece, field.kind)?.iter().filter_map(key_of) {
            candidate.keys.insert(key);
            candidate.filled_rows += 1;
        }
    }
    Ok(candidate)
}

/// Blind to what a loose join ignores.
fn key_of(value: Value) -> Option<u64> {
    let text = value.to_string().replace(char::is_whitespace, "").to_lowercase();
    (!value.is_null() && !text.is_empty()).then(|| FxBuildHasher.hash_one(text.trim_start_matches('0')))
}
