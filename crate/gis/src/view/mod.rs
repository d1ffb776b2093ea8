//! What a map asks of the view worker: vector tiles, one feature's values, and how two versions of a layer differ.
//!
//! A request names its data by hash, so a draft or an old snapshot needs nothing special.

mod anchors;
mod cache;
mod clip;
mod difference;
mod guesses;
mod labels;
mod mvt;
mod outline;
mod pointing;
mod rows;
mod symbols;
mod table;
mod thin;
mod tile;
mod world;

pub use pointing::{Pointing, features_within};
pub use table::{RowChange, TableQuestion, TableRows, TableSort, TableSource};

pub use labels::label_expression;
pub use symbols::heat_peaks;

use crate::classify::{QUALITATIVE, Ramp};
use alidade_message::{Result, bail};
use alidade_project::style::{Coloring, Sizing};
use alidade_project::{Chunks, FieldType, LayerData};
use cache::Cache;
use difference::{CHANGED, UNMATCHED};
use serde::Deserialize;
use serde_json::json;
use ts_rs::TS;

const MOST_ZOOM: u32 = 24;
const SWATCH_COLORS: usize = 7;

#[derive(Clone, Debug, PartialEq, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ViewRequest {
    /// Answers a Mapbox vector tile. Its layers are `areas`, `specks` (areas too small to outline), `lines` and
    /// `points`, and `thinned`, which is there only if features were left out to keep the tile light. A feature has
    /// its id and a `class`: the place of its colour in `coloring`, or one past the last for other values and nulls.
    ///
    /// With `size_by`, points and lines have that field as their `value`, and each polygon has a point too. In a heat
    /// map, each point stands for those near it, and its `value` is their weight.
    Tile { data: Box<LayerData>, coloring: Coloring, size_by: Option<String>, rows: Rows, zoom: u32, x: u32, y: u32 },
    /// Answers a tile of points whose `value` is the text, in the layers `areas`, `lines` and `points`. A feature has
    /// one in all the tiles of a zoom. On a line, its `class` is the angle clockwise from north, less than 180.
    /// With `sizing`, greater values come first, and the `class` of a point or an area is its circle's radius in pixels.
    Labels { data: Box<LayerData>, text: String, sizing: Option<Sizing>, zoom: u32, x: u32, y: u32 },
    /// Answers JSON: the `counts` of rows in each class of a tile, and how many of the last are `nulls`.
    Classes { data: Box<LayerData>, coloring: Coloring },
    /// Answers JSON: each ramp's name and some of its colours, after those of categories as `distinct`.
    Ramps,
    /// Answers JSON: the text or null of each field, or null if no row has the id.
    Values { data: Box<LayerData>, id: u32 },
    /// For drawing, selecting and measuring. Only the engine reads it.
    Pointing(#[ts(as = "Pointing")] serde_json::Value),
    /// Answers JSON: the numbers of rows `added`, `changed` and `removed`. Rows are matched by id.
    Difference { before: Box<LayerData>, after: Box<LayerData> },
    /// Answers JSON: the field of each that a join is likely to be on, or null.
    Keys { layer: Box<LayerData>, target: Box<LayerData> },
    /// Answers JSON: the text field that a chart is likely to group by, or null.
    Grouping(Box<LayerData>),
    /// Answers JSON: the format in which a text field's values seem to give the type, or null.
    Format { data: Box<LayerData>, field: String, to: FieldType },
    /// Asks about the rows that an attribute table shows.
    Table { rows: Box<TableRows>, question: TableQuestion },
}

/// The rows that a tile shows.
#[derive(Clone, Debug, PartialEq, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Rows {
    All,
    /// Those with these ids, which are ascending.
    Ids(Vec<u32>),
    /// Those that this other version lacks, or has with another shape or other values.
    DifferentFrom(Box<LayerData>),
}

#[derive(Default)]
pub struct View {
    cache: Cache,
}

impl View {
    /// Fails when chunks are missing, having noted all that it can name: first the lists, then their pieces.
    pub fn answer(&mut self, request: &ViewRequest, chunks: &mut Chunks) -> Result<Vec<u8>> {
        self.cache.begin_request();
        let cache = &mut self.cache;
        match request {
            ViewRequest::Tile { data, coloring, size_by, rows, zoom, x, y } => {
                let frame = frame(*zoom, *x, *y)?;
                let pieces = world::pieces(data, cache, chunks);
                let ids = rows::ids(data, cache, chunks);
                let classes = rows::classes(data, coloring, cache, chunks);
                let states = match rows {
                    Rows::DifferentFrom(other) => Some(difference::states(data, other, cache, chunks)?),
                    _ => None,
                };
                let (pieces, ids, classes) = (pieces?, ids?, classes?);
                let shows = |row: usize| match (rows, &states) {
                    (Rows::Ids(wanted), _) => wanted.binary_search(&ids[row]).is_ok(),
                    (_, Some(states)) => states[row] >= CHANGED,
                    _ => true,
                };
                let source =
                    tile::Source { pieces: &pieces, ids: &ids, classes: &classes, amounts: &[], shows: &shows };
                match (coloring, size_by) {
                    (Coloring::Heat { field: weight, .. }, _) => {
                        symbols::heat(source, frame, data, weight.as_deref(), cache, chunks)
                    }
                    (_, Some(field)) => symbols::sized(source, frame, data, field, cache, chunks),
                    _ => Ok(tile::draw(&source, frame, tile::points(&source, frame))),
                }
            }
            ViewRequest::Labels { data, text, sizing, zoom, x, y } => {
                labels::draw(data, text, sizing.as_ref(), frame(*zoom, *x, *y)?, cache, chunks)
            }
            ViewRequest::Classes { data, coloring } => {
                Ok(rows::class_counts(data, coloring, cache, chunks)?.to_string().into())
            }
            ViewRequest::Ramps => {
                let ramps = Ramp::ALL.iter().map(|ramp| json!([ramp, ramp.colors(SWATCH_COLORS, false)]));
                let ramps = [json!(["distinct", QUALITATIVE])].into_iter().chain(ramps);
                Ok(ramps.collect::<serde_json::Value>().to_string().into())
            }
            ViewRequest::Pointing(request) => Ok(pointing::answer(request, cache, chunks)?.to_string().into()),
            ViewRequest::Values { data, id } => Ok(rows::values(data, *id, cache, chunks)?.to_string().into()),
            ViewRequest::Keys { layer, target } => Ok(guesses::keys(layer, target, chunks)?.to_string().into()),
            ViewRequest::Grouping(data) => Ok(guesses::grouping(data, chunks)?.to_string().into()),
            ViewRequest::Format { data, field, to } => {
                Ok(guesses::format(data, field, *to, chunks)?.to_string().into())
            }
            ViewRequest::Table { rows, question } => {
                Ok(table::answer(rows, question, cache, chunks)?.to_string().into())
            }
            ViewRequest::Difference { before, after } => {
                let (old, new) = (
                    difference::states(before, after, cache, chunks),
                    difference::states(after, before, cache, chunks),
                );
                let (old, new) = (old?, new?);
                let count = |states: &[u32], wanted| states.iter().filter(|&&state| state == wanted).count();
                let (added, changed, removed) = (count(&new, UNMATCHED), count(&new, CHANGED), count(&old, UNMATCHED));
                Ok(json!({ "added": added, "changed": changed, "removed": removed }).to_string().into())
            }
        }
    }
}

fn frame(zoom: u32, x: u32, y: u32) -> Result<tile::Frame> {
    if zoom > MOST_ZOOM || x.max(y) >> zoom != 0 {
        bail!("no_such_tile", "There is no tile {zoom}/{x}/{y}.", zoom = zoom, x = x, y = y);
    }
    Ok(tile::Frame::of(zoom, x, y))
}

/// The SplitMix64 finaliser: every bit of the result depends on every bit of `bits`.
fn scramble(bits: u64) -> u64 {
    let bits = bits.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}
