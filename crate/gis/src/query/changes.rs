//! Changes to the rows that meet a condition. The editing tools and the algorithms of the same names both use these.

use super::convert::{Conversion, shown};
use crate::expr::Expr;
use alidade_message::{Message, Result, bail, count, list, msg, private};
use alidade_project::{Column, FieldType, Layer, Receipt, Table};

/// The rows that are left once those that meet the condition are deleted.
pub fn rows_left(layer: &Layer, table: &Table, condition: &str, receipt: &mut Receipt) -> Result<Vec<usize>> {
    let answers = Expr::condition(condition, layer)?.answers(table)?;
    let kept: Vec<usize> = (0..table.len()).filter(|&row| answers[row] != Some(true)).collect();
    let (deleted, unknown) = (table.len() - kept.len(), answers.iter().filter(|answer| answer.is_none()).count());
    if deleted == 0 {
        receipt.warnings.push(msg!("No feature meets the condition, so none is deleted."));
    } else {
        receipt.notes.push(msg!("Deletes {features}.", features = count(deleted, "feature", "features")));
        receipt
            .warnings
            .extend(kept.is_empty().then(|| msg!("Every feature meets the condition, so the layer is left empty.")));
    }
    if unknown > 0 {
        let features = count(unknown, "feature", "features");
        receipt.notes.push(msg!(
            "Keeps {features} for which a missing value leaves the condition undecided.",
            features = features
        ));
    }
    Ok(kept)
}

/// SQL's `UPDATE layer SET field = expression WHERE condition`.
pub struct Update<'a> {
    pub layer: &'a Layer,
    /// Its exact name.
    pub field: &'a str,
    pub expression: &'a str,
    pub condition: Option<&'a str>,
}

impl Update<'_> {
    /// Checks it against the manifest, and returns the step's summary.
    pub fn check(&self) -> Result<Message> {
        Expr::parse(self.expression, self.layer)?;
        let (layer, field, value) = (&self.layer.name, self.field, private(self.expression));
        let Some(condition) = self.condition else {
            return Ok(msg!(
                "Set {field} to {value} in all of \"{layer}\"",
                field = field,
                value = value,
                layer = layer
            ));
        };
        Expr::condition(condition, self.layer)?;
        Ok(msg!(
            "Set {field} to {value} in \"{layer}\" where {condition}",
            field = field,
            value = value,
            layer = layer,
            condition = private(condition)
        ))
    }

    pub fn apply(&self, table: &mut Table, receipt: &mut Receipt) -> Result<()> {
        let Some(place) = table.fields.iter().position(|field| field.name == self.field) else {
            bail!("unknown_field", "The field \"{field}\" was not loaded.", field = self.field);
        };
        let rows = match self.condition {
            Some(condition) => Expr::condition(condition, self.layer)?.matching(table)?,
            None => (0..table.len()).collect(),
        };
        let (old, ids) = (&table.fields[place].column, rows.iter().map(|&row| table.ids[row]).collect::<Vec<_>>());
        let values = Expr::parse(self.expression, self.layer)?.evaluate(table)?.take(&rows);
        // A column of 32 bits widens by itself when it has to.
        let kind = if old.kind() == FieldType::Int32 { FieldType::Int64 } else { old.kind() };
        let values = Conversion::to(kind).apply(self.field, &values, &ids, receipt).map_err(|error| {
            error.then(msg!("Nothing was changed. Make the expression fit, or change the field's type first."))
        })?;

        let mut updates = rows.iter().zip(values.iter()).peekable();
        let cells =
            old.iter().enumerate().map(|(row, old)| updates.next_if(|next| *next.0 == row).map_or(old, |next| next.1));
        let new = Column::from_values(old.kind(), cells);
        self.report(&rows, old, &new, receipt);
        table.fields[place].column = new;
        Ok(())
    }

    fn report(&self, rows: &[usize], old: &Column, new: &Column, receipt: &mut Receipt) {
        let changed: Vec<usize> = rows.iter().copied().filter(|&row| old.get(row) != new.get(row)).collect();
        let (matched, values) = (count(rows.len(), "feature", "features"), count(changed.len(), "value", "values"));
        if changed.is_empty() {
            return receipt.warnings.push(msg!("It applies to {features}, and changes no value.", features = matched));
        }
        let example = |&row: &usize| msg!("{old} to {new}", old = shown(old.get(row)), new = shown(new.get(row)));
        receipt.notes.push(msg!(
            "It applies to {features}, and changes {values}, such as {examples}.",
            features = matched,
            values = values,
            examples = list(changed.iter().take(3).map(example))
        ));
        let emptied = changed.iter().filter(|&&row| new.get(row).is_null()).count();
        if emptied > 0 {
            let values = count(emptied, "value", "values");
            receipt.warnings.push(msg!("In \"{field}\", {values} became null.", field = self.field, values = values));
        }
    }
}
