//! An `order_by` list, such as `pop DESC`.

use super::SortKey;
use super::plan::items_in;
use crate::expr::{Binder, Inputs, Rows, Source};
use alidade_message::{Result, bail};
use alidade_project::{Column, Layer, Table};
use std::cmp::Ordering;

pub struct Order {
    inputs: Inputs,
    keys: Vec<SortKey>,
}

/// An [`Order`] with a table's values.
pub struct Sorter<'a> {
    keys: &'a [SortKey],
    columns: Vec<Column>,
}

impl Order {
    /// Checks the list against a layer's manifest. Nulls come last unless an item ends in `NULLS FIRST`.
    pub fn plan(list: &[String], layer: &Layer) -> Result<Order> {
        let (mut binder, mut keys) = (Binder::new(layer), Vec::new());
        for item in list.iter().flat_map(|item| items_in(item, layer)) {
            let source = Source::new(&item)?;
            let (text, descending, nulls_first) = source.split_order();
            let by = binder.read(text, false)?;
            if by.as_constant().is_some() {
                bail!("invalid_query", "{term} is the same for every row. Name a field or a column.", term = text);
            }
            keys.push(SortKey { by, descending, nulls_first });
        }
        Ok(Order { inputs: binder.inputs, keys })
    }

    pub fn of(&self, table: &Table) -> Result<Sorter<'_>> {
        let rows = Rows::new(&self.inputs, table)?;
        let columns = self.keys.iter().map(|key| rows.column(&key.by, &mut (0..table.len())));
        Ok(Sorter { keys: &self.keys, columns: columns.collect::<Result<_>>()? })
    }
}

impl Sorter<'_> {
    pub fn compare(&self, a: usize, b: usize) -> Ordering {
        let mut orders =
            self.keys.iter().zip(&self.columns).map(|(key, column)| key.order(column.get(a), column.get(b)));
        orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
    }

    /// Whether every term is null for the row.
    pub fn is_null(&self, row: usize) -> bool {
        self.columns.iter().all(|column| column.get(row).is_null())
    }

    /// Rows that tie stay in the table's order.
    pub fn sort(&self, rows: &mut [usize]) {
        alidade_project::sort_by(rows, |&a, &b| self.compare(a, b).then(a.cmp(&b)));
    }
}
