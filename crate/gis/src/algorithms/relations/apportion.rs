//! It assumes that each source polygon's figures are spread evenly over its area on the ground. Say so when you report them.
//!
//! - A field in `sum` is a count, such as people. A zone gets each source's value times the share of that source that it
//!   covers, so totals are kept. The receipt gives what fell outside every zone. A source that is covered to within 0.01 %
//!   is shared out whole. Where zones overlap, each gets its full share, and the receipt says so.
//! - A field in `mean` is a rate, such as a percentage or an average income. A zone gets the mean of the sources that it
//!   meets, weighted by the area shared, or by its share of the `weight` field.
//! - Nulls are skipped. A zone that meets no source with a value gets null, not 0.
//! - `coverage` is the share of each zone that sources cover, from 0 to 1. It is more where sources overlap.

use crate::algorithms::Indexed;
use crate::algorithms::grouping::{key_columns, rounded};
use crate::algorithms::surface::{Ground, Reader};
use crate::algorithms::{Algorithm, Group, Input, Inputs, Run, Takes};
use crate::geometry::{Polygons, Prepared, overlay};
use alidade_message::{Message, Result, bail, count, list, msg};
use alidade_project::{Column, FieldType, Table, Value};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How far, in metres, an edge may stray as its area is measured.
const TOLERANCE: f64 = 0.01;
/// A share that is this near to the whole is the whole.
const SLACK: f64 = 1e-4;

pub struct Apportion;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Params {
    /// The zones that get the figures.
    layer: String,
    /// The polygons that have them.
    source: String,
    /// Counts, such as people, to share out by area.
    sum: Option<Vec<String>>,
    /// Rates, such as a percentage, to average.
    mean: Option<Vec<String>>,
    /// A count that weights the means, such as people. By default area does.
    weight: Option<String>,
}

/// The part of a source that is in a zone.
struct Piece {
    source: usize,
    zone: usize,
    area: f64,
    /// Of the source.
    share: f64,
}

struct Overlay {
    pieces: Vec<Piece>,
    /// For each source, the share that is in no zone.
    outside: Vec<f64>,
}

impl Algorithm for Apportion {
    const NAME: &str = "apportion";
    const DESCRIPTION: &str =
        "The zones, with another layer's counts shared out by area, its rates averaged, and `coverage`.";
    const GROUP: Group = Group::Relations;
    const INPUTS: &[Input] = &[
        Input::new("layer", Takes::Polygons),
        Input::new("source", Takes::Polygons).only_fields(&["sum", "mean", "weight"]),
    ];
    type Params = Params;

    fn prepare(params: &mut Params, inputs: &Inputs) -> Result<Message> {
        let (layer, source) = (inputs.layer("layer"), inputs.layer("source"));
        let names: Vec<&String> = params.sum.iter().chain(&params.mean).flatten().collect();
        if names.is_empty() {
            bail!("invalid_arguments", "Name the counts to share out in \"sum\", or the rates to average in \"mean\".");
        }
        for name in names.iter().copied().chain(&params.weight) {
            let kind = source.field(name)?.kind;
            if !kind.is_numeric() {
                bail!("wrong_type", "Field \"{field}\" is {kind}, not a number.", field = name, kind = kind.name());
            }
        }
        Ok(msg!(
            "Apportion {fields} of \"{source}\" to \"{layer}\" by area",
            fields = list(names),
            source = &source.name,
            layer = &layer.name
        ))
    }

    fn run(params: Params, run: &mut Run) -> Result<Table> {
        let (mut zones, sources) = (run.table("layer"), run.table("source"));
        let Overlay { pieces, outside } = Overlay::of(&zones, &sources, run)?;
        let (sums, means, rows) = (params.sum.unwrap_or_default(), params.mean.unwrap_or_default(), zones.len());
        let add_up = |term: &dyn Fn(&Piece) -> Option<f64>| {
            let mut totals = vec![None; rows];
            for (zone, term) in pieces.iter().filter_map(|piece| Some((piece.zone, term(piece)?))) {
                *totals[zone].get_or_insert(0.0) += term;
            }
            totals
        };

        for (name, values) in sums.iter().zip(key_columns(&sources, &sums)) {
            let totals = add_up(&|piece| Some(values.get(piece.source).as_f64()? * piece.share));
            let left_out = values.iter().zip(&outside).filter_map(|(value, share)| Some(value.as_f64()? * share));
            run.note(msg!(
                "\"{field}\" adds up to {before} before and {after} after; {outside} fell in no zone.",
                field = name,
                before = rounded(values.iter().filter_map(Value::as_f64).sum()),
                after = rounded(totals.iter().flatten().sum()),
                outside = rounded(left_out.sum())
            ));
            run.add_field(&mut zones, name, floats(totals.into_iter()));
        }
        let weights = params.weight.as_ref().and_then(|name| sources.column(name));
        let weight = |piece: &Piece| {
            weights.map_or(Some(piece.area), |weights| Some(weights.get(piece.source).as_f64()? * piece.share))
        };
        for (name, values) in means.iter().zip(key_columns(&sources, &means)) {
            let weighted = add_up(&|piece| Some(values.get(piece.source).as_f64()? * weight(piece)?));
            let weights = add_up(&|piece| values.get(piece.source).as_f64().and(weight(piece)));
            let means = weighted
                .into_iter()
                .zip(weights)
                .map(|(sum, weight)| Some(sum? / weight.filter(|&weight| weight != 0.0)?));
            run.add_field(&mut zones, name, floats(means));
        }
        for field in &sources.fields {
            let nulls = field.column.iter().filter(|value| value.is_null()).count();
            if nulls > 0 && (sums.iter().chain(&means).chain(&params.weight)).any(|name| *name == field.name) {
                let sources = count(nulls, "source", "sources");
                run.warn(msg!(
                    "\"{field}\" is null in {sources}, which add nothing to it.",
                    field = &field.name,
                    sources = sources
                ));
            }
        }
        let coverage = coverage(&zones, &add_up(&|piece| Some(piece.area)), run)?;
        run.add_field(&mut zones, "coverage", coverage);
        Ok(zones)
    }
}

impl Overlay {
    /// It works in the sources' CRS, where each of them is whole.
    fn of(zones: &Table, sources: &Table, run: &mut Run) -> Result<Overlay> {
        let (mut reader, zones) = (Reader::new(sources), Indexed::beside(sources, zones, "layer", run)?);
        let ground = Ground::new(reader.crs, TOLERANCE)?;
        let (mut pieces, mut outside, mut doubled) = (Vec::new(), Vec::new(), Vec::new());
        for source in 0..sources.len() {
            let shape = Prepared::new(reader.read(source).polygons.into(), false);
            let (whole, first, mut all) = (ground.area_m2(&shape.parts().polygons)?, pieces.len(), Polygons::new());
            for zone in zones.near(&shape) {
                let shared = shape.clipped(&zones.rows[zone]).polygons;
                let area = ground.area_m2(&shared)?;
                pieces.extend((area > 0.0 && whole > 0.0).then_some(Piece { source, zone, area, share: area / whole }));
                all.extend(shared);
            }
            let given: f64 = pieces[first..].iter().map(|piece| piece.share).sum();
            let covered = match pieces.len() - first {
                0 | 1 => given,
                _ => ground.area_m2(&overlay::union(all, &|_| {}))? / whole,
            };
            if (given - 1.0).abs() <= SLACK && covered >= 1.0 - SLACK {
                pieces[first..].iter_mut().for_each(|piece| piece.share /= given);
            }
            let is_doubled = given > covered + SLACK;
            doubled.extend(is_doubled.then_some(sources.ids[source]));
            outside.push(if covered >= 1.0 - SLACK { 0.0 } else { 1.0 - if is_doubled { covered } else { given } });
            run.progress(0.9 * source as f64 / sources.len() as f64);
        }
        reader.report_as(&run.layer("source").name, run);
        let strays: Vec<u32> =
            sources.ids.iter().zip(&outside).filter(|source| *source.1 > 0.0).map(|source| *source.0).collect();
        run.warn_of(&strays, |rows| msg!("Of the source, {rows} lay partly or wholly in no zone.", rows = rows));
        run.warn_of(&doubled, |rows| {
            msg!("Zones overlap on {rows} of the source, so some is counted more than once.", rows = rows)
        });
        Ok(Overlay { pieces, outside })
    }
}

fn coverage(zones: &Table, covered: &[Option<f64>], run: &mut Run) -> Result<Column> {
    let mut reader = Reader::new(zones);
    let (ground, mut shares) = (Ground::new(reader.crs, TOLERANCE)?, Vec::new());
    let (mut bare, mut partly, mut twice) = (Vec::new(), Vec::new(), Vec::new());
    for (row, (covered, &id)) in covered.iter().zip(&zones.ids).enumerate() {
        let share =
            covered.map_or(Ok(0.0), |covered| ground.area_m2(&reader.read(row).polygons).map(|area| covered / area))?;
        let share = if (share - 1.0).abs() <= SLACK { 1.0 } else { share };
        match share {
            0.0 => bare.push(id),
            1.0 => {}
            ..1.0 => partly.push(id),
            _ => twice.push(id),
        }
        shares.push(Some(share));
    }
    run.warn_of(&bare, |rows| msg!("No source meets {rows} of the zones, whose figures are null.", rows = rows));
    run.warn_of(&partly, |rows| msg!("The sources cover only part of {rows} of the zones.", rows = rows));
    run.warn_of(&twice, |rows| msg!("Sources overlap each other in {rows} of the zones.", rows = rows));
    Ok(floats(shares.into_iter()))
}

fn floats(numbers: impl Iterator<Item = Option<f64>>) -> Column {
    Column::from_values(FieldType::Float, numbers.map(|number| number.map_or(Value::Null, Value::Float)))
}
