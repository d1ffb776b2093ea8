//! Lists what is wrong with a layer, a row a fault, and changes nothing. `feature` and `other` name the features, by their
//! ids or by the field `key`. No rows means no faults.
//!
//! | `fault` | What it is | Where it is drawn |
//! |---|---|---|
//! | `invalid` | The feature's first breach of the OGC's rules. Any winding is valid, as is a line that crosses itself | The point |
//! | `empty` | No geometry, or one with no vertices | Nowhere |
//! | `duplicate` | The same points as the earlier feature `other`, in any order of vertices | A point on it |
//! | `overlap` | Two polygons share area, or two lines a stretch. A duplicate is not listed again | What they share |
//! | `gap` | Ground that two or more polygons enclose and none covers. One feature's own hole is not a gap | The gap |
//! | `null` | A feature is null or blank in any of `fields`, which `reason` names | A point on it |
//!
//! Invalid polygons are compared as `make_valid` would repair them. Overlaps and gaps under 0.1 mm wide are rounding, and
//! are not listed. A gap that is open to the outside, or that crosses 180°, is not found.

use super::faults::{Check, Fault, Faults};
use crate::algorithms::run::area;
use crate::algorithms::surface::Ground;
use crate::algorithms::{Algorithm, Group, Indexed, Input, Inputs, Run, Takes};
use crate::geometry::overlay::{self, OverlayRule};
use crate::geometry::{Bounds, Parts, Polygons, Prepared, centre, flaw};
use alidade_message::{Message, Result, bail, grouped, list, msg};
use alidade_project::{Table, Value};
use geo::Coord;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;

pub struct CheckLayer;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Params {
    layer: String,
    /// By default all.
    checks: Option<Vec<Check>>,
    /// The fields that must not be null or blank. By default all.
    fields: Option<Vec<String>>,
    /// A field that names features in the result. By default their ids do.
    key: Option<String>,
    /// Larger gaps are meant, and are not listed.
    #[schemars(range(min = 0))]
    max_gap_m2: Option<f64>,
}

impl Algorithm for CheckLayer {
    const NAME: &str = "check_layer";
    const DESCRIPTION: &str =
        "A row for each fault of a layer, at its place: `fault`, `reason`, `feature`, `other`, `area_m2`.";
    const GROUP: Group = Group::Quality;
    const INPUTS: &[Input] = &[Input::new("layer", Takes::Rows).with_fields(&["fields", "key"])];
    type Params = Params;

    fn prepare(params: &mut Params, inputs: &Inputs) -> Result<Message> {
        let layer = inputs.layer("layer");
        params.checks.take_if(|checks| checks.is_empty());
        if layer.data.geometry.is_none() && params.checks.iter().flatten().any(|&check| check != Check::Null) {
            bail!("wrong_geometry", "\"{layer}\" is a plain table, so null is its only check.", layer = &layer.name);
        }
        Ok(msg!("Check \"{layer}\" for faults", layer = &layer.name))
    }

    fn run(params: Params, run: &mut Run) -> Result<Table> {
        let table = run.table("layer");
        let is_asked = |check: &Check| params.checks.as_ref().is_none_or(|checks| checks.contains(check));
        let checks: Vec<_> = Check::ALL
            .into_iter()
            .filter(|&check| is_asked(&check) && (table.crs().is_some() || check == Check::Null))
            .collect();
        let geographic = table.crs().is_some_and(|crs| crs.is_geographic());
        let shapes = (0..table.len()).map(|row| table.shapes().and_then(|shapes| shapes.get(row)));
        let prepared = |shape| Prepared::of(shape, geographic);
        let rows = shapes.clone().map(|shape| shape.map_or_else(|| Prepared::new(Parts::default(), false), prepared));
        let mut checker = Checker { indexed: Indexed::new(rows.collect()), faults: Faults::new(&table) };
        let ground = || Ground::new(table.crs().expect("only geometry is measured"), f64::INFINITY);
        let compares = checks.contains(&Check::Duplicate) || checks.contains(&Check::Overlap);
        let originals = if compares { checker.originals() } else { Vec::new() };

        for (index, &check) in checks.iter().enumerate() {
            let progress = |done: f64| run.progress((index as f64 + done) / checks.len() as f64);
            match check {
                Check::Invalid => {
                    for (row, flaw) in
                        shapes.clone().enumerate().filter_map(|(row, shape)| Some((row, flaw(shape?, geographic)?)))
                    {
                        let place = Some(flaw.at).filter(|at| at.x.is_finite() && at.y.is_finite());
                        checker.faults.push(Fault::of(row, check, flaw.kind.reason()), &point(place))?;
                    }
                }
                Check::Empty => {
                    for (row, _) in
                        shapes.clone().enumerate().filter(|(_, shape)| shape.is_none_or(|shape| shape.is_empty()))
                    {
                        checker.faults.push(Fault::of(row, check, msg!("It has no geometry.")), &Parts::default())?;
                    }
                }
                Check::Duplicate => checker.duplicates(&originals)?,
                Check::Overlap => checker.overlaps(&originals, &ground()?, &progress)?,
                Check::Gap => checker.gaps(params.max_gap_m2.unwrap_or(f64::INFINITY), &ground()?, &progress)?,
                Check::Null => checker.nulls(&table, params.fields.as_deref())?,
            }
            progress(1.0);
        }
        report(&checks, &checker.faults.all, run);
        run.expect_no_rows();
        Ok(checker.faults.into_table(params.key.as_deref(), run))
    }
}

struct Checker<'a> {
    indexed: Indexed,
    faults: Faults<'a>,
}

impl Checker<'_> {
    /// For each row, the first with the same geometry.
    fn originals(&self) -> Vec<usize> {
        let (rows, mut by_box) = (&self.indexed.rows, HashMap::<_, Vec<usize>, rustc_hash::FxBuildHasher>::default());
        let original = |(row, shape): (usize, &Prepared)| {
            if shape.dimension().is_none() {
                return row;
            }
            let Bounds { min, max } = shape.bounds();
            let alike = by_box.entry([min.x, min.y, max.x, max.y].map(|number| (number + 0.0).to_bits())).or_default();
            alike.iter().copied().find(|&other| rows[other].equals(shape)).unwrap_or_else(|| {
                alike.push(row);
                row
            })
        };
        rows.iter().enumerate().map(original).collect()
    }

    fn duplicates(&mut self, originals: &[usize]) -> Result<()> {
        for (row, &original) in originals.iter().enumerate().filter(|(row, original)| row != *original) {
            let fault = Fault::of(row, Check::Duplicate, msg!("It has the same geometry as an earlier feature."));
            self.push_on_feature(row, Fault { rows: [Some(row), Some(original)], ..fault })?;
        }
        Ok(())
    }

    fn overlaps(&mut self, originals: &[usize], ground: &Ground, progress: &dyn Fn(f64)) -> Result<()> {
        let rows = &self.indexed.rows;
        for (row, shape) in
            rows.iter().enumerate().filter(|&(row, shape)| originals[row] == row && shape.dimension() > Some(0))
        {
            for other in self.indexed.near(shape).into_iter().filter(|&other| other > row && originals[other] == other)
            {
                let pattern = if shape.dimension() == Some(2) { "2********" } else { "1********" };
                if rows[other].dimension() != shape.dimension() || !shape.relate(&rows[other]).matches(pattern) {
                    continue;
                }
                let Parts { lines, polygons, .. } = shape.clipped(&rows[other]);
                let (reason, area_m2, place) = match shape.dimension() {
                    Some(2) => (msg!("Two polygons overlap."), Some(ground.area_m2(&polygons)?), polygons.into()),
                    _ => (msg!("Two lines run along each other."), None, Parts { lines, ..Parts::default() }),
                };
                if !place.is_empty() {
                    self.faults.push(
                        Fault { check: Check::Overlap, reason, rows: [Some(row), Some(other)], area_m2 },
                        &place,
                    )?;
                }
            }
            progress(row as f64 / rows.len() as f64);
        }
        Ok(())
    }

    fn gaps(&mut self, largest_m2: f64, ground: &Ground, progress: &dyn Fn(f64)) -> Result<()> {
        let polygons = self.indexed.rows.iter().flat_map(|shape| shape.parts().polygons.iter().cloned());
        for gap in enclosed(&overlay::union(polygons.collect(), progress)) {
            let gap = Prepared::new(vec![gap].into(), false);
            let area_m2 = ground.area_m2(&gap.parts().polygons)?;
            let near = self.indexed.within(&gap, overlay::reach(gap.bounds())).into_iter();
            let borders = |shape: &Prepared| shape.dimension() == Some(2) && !gap.shared_border(shape).is_empty();
            let mut around = near.filter(|&row| area_m2 <= largest_m2 && borders(&self.indexed.rows[row]));
            if let rows @ [Some(_), Some(_)] = [around.next(), around.next()] {
                let reason = msg!("No polygon covers this ground between them.");
                self.faults.push(Fault { check: Check::Gap, reason, rows, area_m2: Some(area_m2) }, gap.parts())?;
            }
        }
        Ok(())
    }

    fn nulls(&mut self, table: &Table, names: Option<&[String]>) -> Result<()> {
        let fields: Vec<_> =
            table.fields.iter().filter(|field| names.is_none_or(|names| names.contains(&field.name))).collect();
        let is_blank = |value| matches!(value, Value::Text(text) if text.trim().is_empty()) || value.is_null();
        for row in 0..table.len() {
            let mut blank =
                fields.iter().filter(|field| is_blank(field.column.get(row))).map(|field| &field.name).peekable();
            if blank.peek().is_some() {
                self.push_on_feature(
                    row,
                    Fault::of(row, Check::Null, msg!("It has no value in: {fields}.", fields = list(blank))),
                )?;
            }
        }
        Ok(())
    }

    fn push_on_feature(&mut self, row: usize, fault: Fault) -> Result<()> {
        self.faults.push(fault, &point(centre::point_on_surface(self.indexed.rows[row].parts())))
    }
}

fn point(at: Option<Coord>) -> Parts {
    Parts { points: Vec::from_iter(at), ..Parts::default() }
}

/// The ground that valid polygons surround and do not cover. A hole of theirs would miss what several close at points.
fn enclosed(covered: &Polygons) -> Polygons {
    let Some(bounds) = covered.iter().map(|polygon| Bounds::of(&polygon[0])).reduce(Bounds::with) else {
        return Polygons::new();
    };
    let Bounds { min, max } = bounds.grown(1024.0 * overlay::reach(bounds));
    let frame = vec![min, Coord { x: max.x, y: min.y }, max, Coord { x: min.x, y: max.y }];
    let mut open = overlay::combine(&[vec![frame]], covered, OverlayRule::Difference);
    open.retain(|polygon| !polygon[0].contains(&min));
    open
}

fn report(checks: &[Check], faults: &[Fault], run: &mut Run) {
    let of = |check: Check| faults.iter().filter(move |fault| fault.check == check);
    let counts = checks
        .iter()
        .map(|&check| msg!("{check} {number}", check = check.name(), number = grouped(of(check).count() as u64)));
    run.note(msg!("Faults found: {counts}.", counts = list(counts)));
    let [overlaps, gaps] =
        [Check::Overlap, Check::Gap].map(|check| of(check).filter_map(|fault| fault.area_m2).sum::<f64>());
    if overlaps + gaps > 0.0 {
        run.note(msg!(
            "The overlaps add up to {overlaps}, and the gaps to {gaps}.",
            overlaps = area(overlaps),
            gaps = area(gaps)
        ));
    }
}
