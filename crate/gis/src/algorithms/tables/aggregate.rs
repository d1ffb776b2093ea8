//! The result is a plain table; `dissolve` keeps the geometry. Groups come in the order of their keys, and null is a key
//! like any other. Without `by` there is one row, even for an empty layer.
//!
//! Aggregates skip nulls, and may be combined: `sum(cases) / sum(pop) AS rate`, `sum(ST_Area(geometry)) / 1e4 AS ha`.
//! One without `AS` is named for its words, such as `sum_pop`.

use crate::algorithms::{Algorithm, Group, Input, Inputs, Run, Takes};
use crate::query::{Aggregates, Groups};
use alidade_message::{Message, Result, list, msg};
use alidade_project::Table;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub struct Aggregate;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Params {
    layer: String,
    /// Fields whose values make a group. Without them, all rows are one group.
    by: Option<Vec<String>>,
    /// SQL such as "sum(pop) AS pop". By default "count(*) AS count".
    aggregates: Option<Vec<String>>,
}

impl Algorithm for Aggregate {
    const NAME: &str = "aggregate";
    const DESCRIPTION: &str = "A plain table with a row for each group: the `by` fields and the aggregates.";
    const GROUP: Group = Group::Tables;
    const INPUTS: &[Input] = &[Input::new("layer", Takes::Rows).with_fields(&["by"])];
    type Params = Params;

    fn prepare(params: &mut Params, inputs: &Inputs) -> Result<Message> {
        params.aggregates.take_if(|list| list.is_empty());
        let layer = inputs.layer("layer");
        let aggregates =
            Aggregates::plan(params.aggregates.get_or_insert_with(|| vec!["count(*) AS count".into()]), layer)?;
        let names = list(aggregates.names());
        Ok(match params.by.as_deref() {
            None | Some([]) => msg!("Sum up \"{layer}\" as {names}", layer = &layer.name, names = names),
            Some(by) => msg!(
                "Sum up \"{layer}\" by {fields}, as {names}",
                layer = &layer.name,
                fields = list(by),
                names = names
            ),
        })
    }

    fn run(params: Params, run: &mut Run) -> Result<Table> {
        let (table, by) = (run.table("layer"), params.by.unwrap_or_default());
        let aggregates = Aggregates::plan(&params.aggregates.unwrap_or_default(), &run.layer("layer"))?;
        let groups = if by.is_empty() { Groups::one(table.len()) } else { run.group_by(&table, &by) };
        run.progress(0.5);
        let mut result = Table { fields: groups.key_fields(&table, &by), ..Table::with_rows(groups.len()) };
        run.add_aggregates(&mut result, &aggregates, &table, &groups)?;
        Ok(result)
    }
}
