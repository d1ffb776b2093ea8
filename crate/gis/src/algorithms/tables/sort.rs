//! Rows that tie stay in their order, and all keep their ids. Nulls come last unless a term ends in `NULLS FIRST`. Text
//! is in the order of its Unicode code points, so `Z` comes before `a`: sort by `lower(name)` to ignore case.
//!
//! `limit` cuts through a tie, and the receipt says so. `rank` keeps ties, and gives the top rows of each group.

use crate::algorithms::{Algorithm, Group, Input, Inputs, Run, Takes};
use crate::query::Order;
use alidade_message::{Message, Result, count, list, msg, private};
use alidade_project::Table;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub struct Sort;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Params {
    layer: String,
    /// Fields or SQL expressions, each perhaps ending in DESC.
    #[schemars(length(min = 1))]
    order_by: Vec<String>,
    /// Keep only so many rows.
    #[schemars(range(min = 1))]
    limit: Option<usize>,
}

impl Algorithm for Sort {
    const NAME: &str = "sort";
    const DESCRIPTION: &str = "The rows in order, or only the first few.";
    const GROUP: Group = Group::Tables;
    const INPUTS: &[Input] = &[Input::new("layer", Takes::Rows)];
    type Params = Params;

    fn prepare(params: &mut Params, inputs: &Inputs) -> Result<Message> {
        let (layer, order) = (inputs.layer("layer"), list(params.order_by.iter().map(private)));
        Order::plan(&params.order_by, layer)?;
        Ok(match params.limit {
            Some(limit) => msg!(
                "Take the first {rows} of \"{layer}\" by {order}",
                rows = count(limit, "row", "rows"),
                layer = &layer.name,
                order = order
            ),
            None => msg!("Sort \"{layer}\" by {order}", layer = &layer.name, order = order),
        })
    }

    fn run(params: Params, run: &mut Run) -> Result<Table> {
        let (table, order) = (run.table("layer"), Order::plan(&params.order_by, &run.layer("layer"))?);
        let (sorter, mut rows) = (order.of(&table)?, (0..table.len()).collect::<Vec<_>>());
        sorter.sort(&mut rows);
        run.progress(0.6);
        let (kept, left) = rows.split_at(params.limit.unwrap_or(usize::MAX).min(rows.len()));
        let ties = left.iter().take_while(|&&row| kept.last().is_some_and(|&last| sorter.compare(last, row).is_eq()));
        let ties: Vec<u32> = ties.map(|&row| table.ids[row]).collect();
        run.warn_of(&ties, |rows| msg!("The limit leaves out {rows} that tied with the last row kept.", rows = rows));
        Ok(table.take(kept))
    }
}
