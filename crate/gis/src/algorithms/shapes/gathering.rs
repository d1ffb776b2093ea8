//! One shape round each feature, round each group, or round all.

use super::rows::{note_totals, parts_or_outlines, reshaped, warn_of_missing, whole_numbers};
use crate::algorithms::Run;
use crate::algorithms::surface::Reader;
use crate::geometry::Parts;
use crate::query::{Aggregates, Groups};
use alidade_message::{Message, Result, bail, list, msg};
use alidade_project::{GeometryKind, Layer, Shapes, Table};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Gathering {
    /// Fields whose values make a group, with one result for each.
    by: Option<Vec<String>>,
    /// One result for the whole layer. For an outline of single points, that is the default.
    all: Option<bool>,
    /// SQL for each group, such as "sum(pop) AS pop".
    aggregates: Option<Vec<String>>,
}

impl Gathering {
    /// Says what each shape goes round.
    pub fn prepare(&mut self, layer: &Layer) -> Result<Message> {
        self.by.take_if(|by| by.is_empty());
        self.aggregates.take_if(|aggregates| aggregates.is_empty());
        Aggregates::plan(self.aggregates.as_deref().unwrap_or_default(), layer)?;
        let is_single_points = layer.data.geometry.as_ref().is_some_and(|own| own.kinds == [GeometryKind::Point]);
        if self.by.is_none() && (is_single_points || self.aggregates.is_some()) {
            self.all.get_or_insert(true);
        }
        Ok(match (&self.by, self.all) {
            (Some(by), _) => msg!("\"{layer}\" by {fields}", layer = &layer.name, fields = list(by)),
            (None, Some(true)) => msg!("all of \"{layer}\"", layer = &layer.name),
            _ if self.aggregates.is_some() => bail!("invalid_arguments", "\"aggregates\" needs \"by\" or \"all\"."),
            _ => msg!("each feature of \"{layer}\"", layer = &layer.name),
        })
    }

    /// For what makes sense of a single point.
    pub fn each_by_default(&mut self) {
        self.all = self.all.or((self.by.is_none() && self.aggregates.is_none()).then_some(false));
    }

    fn is_grouped(&self) -> bool {
        self.by.is_some() || self.all == Some(true)
    }

    /// `make` is called for each row of the result, in order.
    pub fn run(&self, table: Table, run: &mut Run, make: &mut dyn FnMut(Parts) -> Result<Parts>) -> Result<Table> {
        let (mut reader, mut shapes, by) =
            (Reader::new(&table), Shapes::default(), self.by.as_deref().unwrap_or_default());
        let groups = match self.is_grouped() {
            true => groups_of(&table, by, run),
            false => Groups { members: (0..table.len()).collect(), ends: (1..=table.len()).collect() },
        };
        for (index, group) in groups.iter().enumerate() {
            let mut all = Parts::default();
            group.iter().for_each(|&row| all.extend(parts_or_outlines(&mut reader, row)));
            make(all)?.push_to(&mut shapes);
            run.progress(index as f64 / groups.len() as f64);
        }
        reader.report(run);
        reader.report_flattening(run);
        let result = if self.is_grouped() {
            run.warn_of(&reader.missing, |rows| {
                msg!("There is no geometry in {rows}; counts and sums include them.", rows = rows)
            });
            of_groups(&table, &groups, by, self.aggregates.as_deref(), shapes, run)?
        } else {
            warn_of_missing(&table, run);
            reshaped(table, shapes)
        };
        note_totals(None, &result, run)?;
        Ok(result)
    }
}

/// Warns of the hulls and boxes that are a point or a line.
pub fn warn_of_flat(result: &Table, run: &mut Run) {
    let is_flat = |kind: GeometryKind| kind.dimension() < Some(2);
    let rows = Reader::new(result).shapes.iter().zip(&result.ids);
    let ids: Vec<u32> =
        rows.filter(|(shape, _)| shape.is_some_and(|shape| is_flat(shape.kind()))).map(|(_, &id)| id).collect();
    run.warn_of(&ids, |rows| msg!("In the result, {rows} came out as a point or a line, with no area.", rows = rows));
}

/// An empty table has no group.
pub fn groups_of(table: &Table, by: &[String], run: &mut Run) -> Groups {
    if table.is_empty() { Groups::default() } else { run.group_by(table, by) }
}

/// A row for each group of the input `layer`: its shape, the fields `by`, the aggregates, and `count`.
pub fn of_groups(
    table: &Table,
    groups: &Groups,
    by: &[String],
    aggregates: Option<&[String]>,
    shapes: Shapes,
    run: &mut Run,
) -> Result<Table> {
    let mut result = Table::with_shapes(shapes, Reader::new(table).crs.clone());
    result.fields = groups.key_fields(table, by);
    let aggregates = Aggregates::plan(aggregates.unwrap_or_default(), &run.layer("layer"))?;
    run.add_aggregates(&mut result, &aggregates, table, groups)?;
    if !aggregates.names().any(|name| name.eq_ignore_ascii_case("count")) {
        run.add_field(&mut result, "count", whole_numbers(groups.iter().map(<[usize]>::len)));
    }
    Ok(result)
}
