//! Rows with the same key in `on` are versions of one feature. Without a key, rows with the same geometry are, so a feature
//! that has moved shows as removed and added.
//!
//! The result has the new layer's added and changed rows, then the old one's removed rows with their old values. `change` is
//! `added`, `removed`, `changed` or `unchanged`. For a changed row, `changed_fields` lists the fields that differ,
//! `old_values` has what they held, and `geometry_changed` says whether its geometry did.
//!
//! Only fields that both versions have are compared, by value, so `5`, `5.0` and `'5'` are the same. The receipt names the
//! fields that were added, removed or retyped. Geometries are the same as in `remove_duplicates`, or if every vertex of
//! each is within `tolerance_m` of the other's outline.

use super::versions::Versions;
use crate::algorithms::{Algorithm, Group, Input, Inputs, Run, Takes};
use crate::crs::shapes_in;
use alidade_message::{Message, Result, bail, grouped, list, msg};
use alidade_project::{Column, Field, FieldRole, FieldType, Shapes, Table, Value};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Coordinates that have been through a projection and a file agree to about this, in metres.
const ACROSS_SYSTEMS: f64 = 0.02;

pub struct CompareLayers;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Params {
    /// The new version.
    layer: String,
    /// The old version.
    old: String,
    /// The key fields, which both have. Without them, features are paired by their geometry.
    on: Option<Vec<String>>,
    /// The fields to compare. By default all that both have.
    fields: Option<Vec<String>>,
    /// Ignore moves up to this. By default 0, or 0.02 between two CRSs.
    #[schemars(range(min = 0))]
    tolerance_m: Option<f64>,
    /// Also give the rows that did not change.
    unchanged: Option<bool>,
}

/// A row of the result: its row in the new version, and in the old.
type Entry = [Option<usize>; 2];

impl Algorithm for CompareLayers {
    const NAME: &str = "compare_layers";
    const DESCRIPTION: &str = "What differs between two versions of a layer, with `change`, `changed_fields`, `old_values` and `geometry_changed`.";
    const GROUP: Group = Group::Relations;
    const INPUTS: &[Input] =
        &[Input::new("layer", Takes::Rows).with_fields(&["on", "fields"]), Input::new("old", Takes::Rows)];
    type Params = Params;

    fn prepare(params: &mut Params, inputs: &Inputs) -> Result<Message> {
        let (new, old) = (inputs.layer("layer"), inputs.layer("old"));
        params.on.take_if(|on| on.is_empty());
        params.on.iter().chain(&params.fields).flatten().try_for_each(|name| old.field(name).map(drop))?;
        let systems = [new, old].map(|layer| layer.data.geometry.as_ref().map(|geometry| &geometry.crs.proj));
        if params.on.is_none() && (systems[0].is_none() || systems[0] != systems[1] || params.tolerance_m > Some(0.0)) {
            bail!(
                "invalid_arguments",
                "Name the key fields in \"on\". Features are paired by geometry only in one CRS, with no tolerance."
            );
        }
        if systems[0] != systems[1] {
            params.tolerance_m.get_or_insert(ACROSS_SYSTEMS);
        }
        Ok(msg!("Compare \"{layer}\" with the older \"{old}\"", layer = &new.name, old = &old.name))
    }

    fn run(params: Params, run: &mut Run) -> Result<Table> {
        let (new, mut old, layer) = (run.table("layer"), run.table("old"), run.layer("old"));
        let on = params.on.unwrap_or_default();
        let old_key = |name: &String| {
            let own = layer.data.field(name)?;
            old.fields.iter().position(|field| field.name == own.name)
        };
        let old_keys: Vec<usize> = on.iter().filter_map(old_key).collect();
        // A field is the same one in another letter case.
        for field in &new.fields {
            let Some(own) = layer.data.field(&field.name).filter(|own| new.column(&own.name).is_none()) else {
                continue;
            };
            old.fields.iter_mut().filter(|old| old.name == own.name).for_each(|old| old.name.clone_from(&field.name));
        }
        let old_on: Vec<String> = old_keys.into_iter().map(|place| old.fields[place].name.clone()).collect();
        let is_compared =
            |name: &String| params.fields.as_ref().map_or(!on.contains(name), |fields| fields.contains(name));
        let compared = new.fields.iter().filter(|field| is_compared(&field.name));
        let compared = compared.filter_map(|field| Some((&*field.name, [&field.column, old.column(&field.name)?])));
        let versions = Versions::new([&new, &old], compared.collect(), params.tolerance_m.unwrap_or(0.0))?;

        let (partners, mut changes) = (versions.pair([&on, &old_on], run)?, Changes::new(&versions));
        let mut is_removed = vec![true; old.len()];
        for (row, &partner) in partners.iter().enumerate() {
            partner.into_iter().for_each(|old| is_removed[old] = false);
            changes.add([Some(row), partner], params.unchanged == Some(true))?;
            run.progress(0.5 + 0.5 * row as f64 / new.len() as f64);
        }
        (0..old.len()).filter(|&row| is_removed[row]).try_for_each(|row| changes.add([None, Some(row)], true))?;

        run.expect_no_rows();
        changes.report(run);
        report_fields(&new, &old, run);
        let mut result = merged([&new, &old], &changes.entries)?;
        for (name, column) in
            ["change", "changed_fields", "old_values", "geometry_changed"].into_iter().zip(changes.columns)
        {
            run.add_field(&mut result, name, column);
        }
        Ok(result)
    }
}

struct Changes<'a> {
    versions: &'a Versions<'a>,
    entries: Vec<Entry>,
    columns: [Column; 4],
    /// Added, removed, changed and unchanged.
    counts: [u64; 4],
    /// How often each compared field changed.
    by_field: Vec<u64>,
    moved: u64,
}

impl<'a> Changes<'a> {
    fn new(versions: &'a Versions<'a>) -> Self {
        let columns = [FieldType::Text, FieldType::Text, FieldType::Json, FieldType::Boolean].map(Column::new);
        Changes {
            versions,
            entries: Vec::new(),
            columns,
            counts: [0; 4],
            by_field: vec![0; versions.fields.len()],
            moved: 0,
        }
    }

    fn add(&mut self, entry: Entry, if_unchanged: bool) -> Result<()> {
        let (fields, moved): (Vec<_>, _) = match entry {
            [Some(new), Some(old)] => {
                (self.versions.changed_fields([new, old]).collect(), Some(self.versions.has_moved([new, old])?))
            }
            _ => (Vec::new(), None),
        };
        let kind = match entry {
            [_, None] => 0,
            [None, _] => 1,
            _ if moved == Some(true) || !fields.is_empty() => 2,
            _ => 3,
        };
        self.counts[kind] += 1;
        if kind == 3 && !if_unchanged {
            return Ok(());
        }
        self.moved += u64::from(moved == Some(true));
        for (count, (name, _)) in self.by_field.iter_mut().zip(&self.versions.fields) {
            *count += u64::from(fields.iter().any(|field| field.0 == *name));
        }
        let names = fields.iter().map(|field| field.0).collect::<Vec<_>>().join(", ");
        let values = serde_json::Value::from_iter(fields.iter().map(|(name, old)| (*name, old.to_json()))).to_string();
        let [names, values] =
            if fields.is_empty() { [Value::Null; 2] } else { [Value::Text(&names), Value::Json(&values)] };
        let cells = [
            Value::Text(["added", "removed", "changed", "unchanged"][kind]),
            names,
            values,
            moved.map_or(Value::Null, Value::Boolean),
        ];
        self.columns.iter_mut().zip(cells).for_each(|(column, cell)| column.push(cell));
        self.entries.push(entry);
        Ok(())
    }

    fn report(&self, run: &mut Run) {
        let [added, removed, changed, unchanged] = self.counts.map(grouped);
        run.note(msg!(
            "Added: {added}. Removed: {removed}. Changed: {changed}, of which {moved} in geometry. Unchanged: {unchanged}.",
            added = added,
            removed = removed,
            changed = changed,
            moved = grouped(self.moved),
            unchanged = unchanged
        ));
        let fields = self.versions.fields.iter().zip(&self.by_field).filter(|(_, count)| **count > 0);
        let fields: Vec<_> = fields
            .map(|((name, _), &count)| msg!("{field} ({count})", field = *name, count = grouped(count)))
            .collect();
        if !fields.is_empty() {
            run.note(msg!("Values changed in {fields}.", fields = list(fields)));
        }
    }
}

fn report_fields(new: &Table, old: &Table, run: &mut Run) {
    let mut note = |fields: &[Field], wanted: &dyn Fn(&Field) -> bool, note: fn(alidade_message::Arg) -> Message| {
        let names: Vec<&String> = fields.iter().filter(|field| wanted(field)).map(|field| &field.name).collect();
        if !names.is_empty() {
            run.warn(note(list(names)));
        }
    };
    note(&new.fields, &|field| old.column(&field.name).is_none(), |names| {
        msg!("Only the new version has {fields}.", fields = names)
    });
    note(&old.fields, &|field| new.column(&field.name).is_none(), |names| {
        msg!("Only the old version has {fields}.", fields = names)
    });
    let is_retyped = |field: &Field| old.column(&field.name).is_some_and(|old| old.kind() != field.kind());
    note(&new.fields, &is_retyped, |names| msg!("The type of {fields} has changed.", fields = names));
}

/// The entries' rows, with the fields of both versions.
fn merged(tables: [&Table; 2], entries: &[Entry]) -> Result<Table> {
    let mut result = Table::with_rows(entries.len());
    if let Some((new, crs)) = &tables[0].geometry {
        let (old, mut shapes) = (tables[1].shapes().map(|_| shapes_in(tables[1], crs)).transpose()?, Shapes::default());
        for entry in entries {
            shapes.push(entry[0].map_or_else(|| old.as_ref()?.get(entry[1]?), |row| new.get(row)));
        }
        result.geometry = Some((shapes, crs.clone()));
    }
    for field in
        tables[0].fields.iter().chain(tables[1].fields.iter().filter(|old| tables[0].column(&old.name).is_none()))
    {
        let columns = tables.map(|table| table.column(&field.name));
        let kind = match columns.map(|column| column.map_or(field.kind(), Column::kind)) {
            [new, old] if new == old => new,
            kinds if kinds.iter().any(|kind| !kind.is_numeric()) => FieldType::Text,
            kinds if kinds.contains(&FieldType::Float) => FieldType::Float,
            _ => FieldType::Int64,
        };
        let value =
            |entry: &Entry| (0..2).find_map(|side| Some(columns[side]?.get(entry[side]?))).unwrap_or(Value::Null);
        let column = Column::from_values(kind, entries.iter().map(value));
        result.fields.push(Field { name: field.name.clone(), role: FieldRole::Attribute, column });
    }
    Ok(result)
}
