//! Which two fields a join of two layers is likely to be on, judged by their values.

use super::rows::{placed_pieces, try_all};
use alidade_message::{Result, require_engine};
use alidade_project::{Chunks, FieldType, LayerData, StoredField, Value};
use rustc_hash::{FxBuildHasher, FxHashSet};
use serde_json::json;
use std::hash::BuildHasher;

/// It is only a suggestion, so it need not read all of a huge layer.
const MOST_ROWS: usize = 50_000;

struct Candidate<'a> {
    name: &'a str,
    /// The hashes of its different values.
    keys: FxHashSet<u64>,
    filled_rows: usize,
}

/// The pair with the most values in common, and of those one of the same name. Null if none is convincing.
pub fn likely(layer: &LayerData, target: &LayerData, chunks: &mut Chunks) -> Result<serde_json::Value> {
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
