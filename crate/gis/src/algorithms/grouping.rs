//! What the algorithms that take `by` and `aggregates` share.

use super::Run;
use crate::query::{Aggregates, Groups};
use alidade_message::{Arg, Result, count, msg, private};
use alidade_project::{Column, Field, FieldRole, Table, Value};

impl Run<'_> {
    /// The rows that agree in the fields `by`, in the order of their keys. Without any, all rows are one group.
    pub fn group_by(&mut self, table: &Table, by: &[String]) -> Groups {
        let keys = key_columns(table, by);
        for (name, key) in by.iter().zip(&keys) {
            let nulls = key.iter().filter(|value| value.is_null()).count();
            if nulls > 0 {
                let rows = count(nulls, "row", "rows");
                self.warn(msg!(
                    "\"{field}\" is null in {rows}; null is a group like any other.",
                    field = name,
                    rows = rows
                ));
            }
        }
        Groups::in_order(&keys, table.len())
    }

    /// Gives `result`, which has a row for each group of `table`, the aggregates. The receipt gets the total of each sum.
    pub fn add_aggregates(
        &mut self,
        result: &mut Table,
        aggregates: &Aggregates,
        table: &Table,
        groups: &Groups,
    ) -> Result<()> {
        let (columns, totals) = (aggregates.of_groups(table, groups)?, aggregates.totals(table)?);
        for ((name, column), before) in aggregates.names().zip(columns).zip(totals) {
            if let Some(before) = before {
                self.note_totals(name, &before, &column);
            }
            self.add_field(result, name, column);
        }
        Ok(())
    }

    pub fn note_totals(&mut self, name: &str, before: &Column, after: &Column) {
        self.note(msg!(
            "\"{field}\" adds up to {before} before and {after} after.",
            field = name,
            before = total(before),
            after = total(after)
        ));
    }
}

impl Groups {
    /// The fields `by` of `table`, with a value for each group. No group may be empty.
    pub fn key_fields(&self, table: &Table, by: &[String]) -> Vec<Field> {
        let firsts: Vec<usize> = self.iter().filter_map(|rows| rows.first().copied()).collect();
        let named =
            by.iter().zip(key_columns(table, by)).enumerate().filter(|(at, (name, _))| !by[..*at].contains(name));
        named
            .map(|(_, (name, key))| Field { name: name.clone(), role: FieldRole::Attribute, column: key.take(&firsts) })
            .collect()
    }
}

pub(super) fn key_columns<'a>(table: &'a Table, names: &[String]) -> Vec<&'a Column> {
    names.iter().map(|name| table.column(name).expect("the field was checked")).collect()
}

/// Exact for integers.
fn total(column: &Column) -> Arg {
    let (whole, real) = column.iter().fold((0i128, 0.0), |(whole, real), value| match value {
        Value::Int(number) => (whole + i128::from(number), real),
        _ => (whole, real + value.as_f64().unwrap_or(0.0)),
    });
    if real == 0.0 { private(whole) } else { rounded(real) }
}

/// A total with ten digits, so that the order of adding does not show.
pub(super) fn rounded(total: f64) -> Arg {
    private(format!("{total:.9e}").parse().unwrap_or(total) + 0.0)
}
