//! Two versions of a layer: which rows are the same feature, and how they differ. Side 0 is the new one.

use crate::algorithms::Run;
use crate::algorithms::keys::{Ignoring, Keys, Pairing, read_as};
use crate::algorithms::surface::Ground;
use crate::geometry::near::{Figures, Metric};
use crate::geometry::{Parts, closed, fingerprint::fingerprint, fingerprint::numbered};
use alidade_message::{Result, count, msg};
use alidade_project::{Column, Shape, Table, Value};

/// Of the old rows that share a key, so many are searched for one that is unchanged.
const MOST_TRIED: usize = 32;

pub struct Versions<'a> {
    tables: [&'a Table; 2],
    /// The fields that are compared.
    pub fields: Vec<(&'a str, [&'a Column; 2])>,
    /// `None` unless geometry is compared within a tolerance.
    grounds: Option<([Ground; 2], f64)>,
}

impl<'a> Versions<'a> {
    pub fn new(tables: [&'a Table; 2], fields: Vec<(&'a str, [&'a Column; 2])>, tolerance: f64) -> Result<Self> {
        let grounds = match tables.map(Table::crs) {
            [Some(new), Some(old)] if tolerance > 0.0 || new.proj != old.proj => {
                Some(([Ground::new(new, f64::INFINITY)?, Ground::new(old, f64::INFINITY)?], tolerance))
            }
            _ => None,
        };
        Ok(Versions { tables, fields, grounds })
    }

    /// For each new row, the old one that it is a version of. Without key fields, they go by their geometry.
    pub fn pair(&self, on: [&[String]; 2], run: &mut Run) -> Result<Vec<Option<usize>>> {
        let pairing = match self.tables.map(Table::shapes) {
            [Some(new), Some(old)] if on[0].is_empty() => {
                let numbers = numbered([new, old], &|done| run.progress(0.3 * done));
                Keys::of(numbers.each_ref().map(|numbers| vec![numbers])).pair(Ignoring::default())
            }
            _ => {
                let keys = Keys::new(self.tables, on);
                let pairing = keys.pair(Ignoring::default());
                self.report_keys(&keys, &pairing, run);
                pairing
            }
        };
        let (mut partners, mut taken) = (vec![None; self.tables[0].len()], vec![false; self.tables[1].len()]);
        // For each key, the first of its old rows that may still be free.
        let mut firsts = vec![0; pairing.groups.len()];
        for only_unchanged in [true, false] {
            for (row, group) in pairing.group_of.iter().enumerate() {
                let Some(group) = group.filter(|_| partners[row].is_none()) else { continue };
                let olds = pairing.groups.get(group);
                firsts[group] += olds[firsts[group]..].iter().take_while(|&&old| taken[old]).count();
                for &old in olds[firsts[group]..].iter().take(MOST_TRIED) {
                    if !taken[old] && (!only_unchanged || self.is_unchanged([row, old])?) {
                        (partners[row], taken[old]) = (Some(old), true);
                        break;
                    }
                }
            }
        }
        Ok(partners)
    }

    fn report_keys(&self, keys: &Keys, pairing: &Pairing, run: &mut Run) {
        let own = Keys::of([keys.sides[0].clone(), keys.sides[0].clone()]).pair(Ignoring::default());
        for (side, (param, groups)) in [("layer", &own.groups), ("old", &pairing.groups)].into_iter().enumerate() {
            let (layer, keyless) = (run.layer(param), self.tables[side].len() - groups.members.len());
            let repeated: Vec<usize> = groups.iter().filter(|rows| rows.len() > 1).map(|rows| rows[0]).collect();
            if !repeated.is_empty() {
                run.warn(msg!(
                    "\"{layer}\" repeats {keys}, such as {examples}. Unchanged rows were paired first, and the rest in order.",
                    layer = &layer.name,
                    keys = count(repeated.len(), "key", "keys"),
                    examples = keys.examples(side, &repeated)
                ));
            }
            if keyless > 0 {
                run.warn(msg!(
                    "In \"{layer}\", {rows} had no key to match.",
                    layer = &layer.name,
                    rows = count(keyless, "row", "rows")
                ));
            }
        }
    }

    fn is_unchanged(&self, rows: [usize; 2]) -> Result<bool> {
        Ok(self.changed_fields(rows).next().is_none() && !self.has_moved(rows)?)
    }

    /// Each with its old value.
    pub fn changed_fields(&self, rows: [usize; 2]) -> impl Iterator<Item = (&'a str, Value<'a>)> {
        self.fields.iter().filter_map(move |&(name, columns)| {
            let [new, old] = [0, 1].map(|side| read_as(columns[side].get(rows[side]), columns[1 - side].kind()));
            let reads_alike = || {
                columns[0].kind() != columns[1].kind()
                    && !new.is_null()
                    && !old.is_null()
                    && new.to_string() == old.to_string()
            };
            (new.total_cmp(old).is_ne() && !reads_alike()).then(|| (name, columns[1].get(rows[1])))
        })
    }

    pub fn has_moved(&self, rows: [usize; 2]) -> Result<bool> {
        let [Some(new), Some(old)] = self.tables.map(Table::shapes) else { return Ok(false) };
        let shapes = [new.get(rows[0]), old.get(rows[1])].map(|shape| shape.filter(|shape| !shape.is_empty()));
        let ([Some(new), Some(old)], Some((grounds, tolerance))) = (shapes, &self.grounds) else {
            return Ok(shapes[0].and_then(fingerprint) != shapes[1].and_then(fingerprint));
        };
        let outlines = [outline(new, &grounds[0])?, outline(old, &grounds[1])?];
        let (mut figures, mut probe) = (Figures::new(Metric::Ground), Figures::new(Metric::Ground));
        outlines.iter().for_each(|outline| figures.push(outline));
        let mut strays = |side: usize| {
            outlines[side].vertices().any(|at| {
                let vertex = probe.only(&Parts { points: vec![at], ..Parts::default() });
                !vertex.zip(figures.get(1 - side)).is_some_and(|(vertex, other)| vertex.is_within(other, *tolerance))
            })
        };
        Ok(strays(0) || strays(1))
    }
}

/// Its points, lines and rings, in WGS84.
fn outline(shape: Shape, ground: &Ground) -> Result<Parts> {
    let mut parts = Parts::of(shape);
    parts.lines.extend(std::mem::take(&mut parts.polygons).iter().flatten().map(|ring| closed(ring)));
    ground.to_wgs84(parts)
}
