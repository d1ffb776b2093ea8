//! The first row in the order has rank 1, so use `DESC` to put the highest first. The result is sorted by group, then
//! by rank, and rows keep their ids. Null is a group like any other.
//!
//! A row whose terms are all null has no rank. It comes last in its group, and `top` leaves it out. `top` keeps every
//! row of that rank or better, which with ties can be more than that many.

use crate::algorithms::joining::new_name;
use crate::algorithms::{Algorithm, Group, Input, Inputs, Run, Takes};
use crate::query::Order;
use alidade_message::{Message, Result, count, list, msg, private};
use alidade_project::{Column, FieldType, Table, Value};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub struct Rank;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Params {
    layer: String,
    /// Fields or SQL expressions. End one in DESC for the highest first.
    #[schemars(length(min = 1))]
    order_by: Vec<String>,
    /// Rank within each group of these fields.
    by: Option<Vec<String>>,
    /// Keep only the ranks up to this.
    #[schemars(range(min = 1))]
    top: Option<usize>,
    /// By default shared.
    ties: Option<Ties>,
    /// The new field. By default "rank".
    field: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Ties {
    /// 1, 2, 2, 4.
    Shared,
    /// 1, 2, 2, 3.
    Dense,
    /// 1, 2, 3, 4.
    RowNumber,
}

impl Algorithm for Rank {
    const NAME: &str = "rank";
    const DESCRIPTION: &str = "The rows in order with their `rank`, overall or in groups; or only the top few of each.";
    const GROUP: Group = Group::Tables;
    const INPUTS: &[Input] = &[Input::new("layer", Takes::Rows).with_fields(&["by"])];
    type Params = Params;

    fn prepare(params: &mut Params, inputs: &Inputs) -> Result<Message> {
        let (layer, order) = (inputs.layer("layer"), list(params.order_by.iter().map(private)));
        Order::plan(&params.order_by, layer)?;
        new_name(&mut params.field, "rank")?;
        let action = match params.by.as_deref() {
            None | Some([]) => msg!("Rank \"{layer}\" by {order}", layer = &layer.name, order = order),
            Some(by) => msg!(
                "Rank \"{layer}\" by {order} within each {fields}",
                layer = &layer.name,
                order = order,
                fields = list(by)
            ),
        };
        Ok(match params.top {
            Some(top) => msg!("{action}, and keep the top {top}", action = action, top = top),
            None => action,
        })
    }

    fn run(params: Params, run: &mut Run) -> Result<Table> {
        let (table, order) = (run.table("layer"), Order::plan(&params.order_by, &run.layer("layer"))?);
        let (sorter, groups) = (order.of(&table)?, run.group_by(&table, &params.by.unwrap_or_default()));
        let (mut rows, mut ranks, mut unranked, mut tied) = (Vec::new(), Column::new(FieldType::Int32), Vec::new(), 0);
        for (done, group) in groups.iter().enumerate() {
            let (mut ranked, blank): (Vec<usize>, Vec<usize>) = group.iter().partition(|&&row| !sorter.is_null(row));
            sorter.sort(&mut ranked);
            let mut before = 0;
            for (step, equals) in ranked.chunk_by(|&a, &b| sorter.compare(a, b).is_eq()).enumerate() {
                for (offset, &row) in equals.iter().enumerate() {
                    let rank = 1 + match params.ties.unwrap_or(Ties::Shared) {
                        Ties::Shared => before,
                        Ties::Dense => step,
                        Ties::RowNumber => before + offset,
                    };
                    if params.top.is_none_or(|top| rank <= top) {
                        rows.push(row);
                        ranks.push(Value::Int(rank as i64));
                        tied += usize::from(equals.len() > 1);
                    }
                }
                before += equals.len();
            }
            unranked.extend(blank.iter().map(|&row| table.ids[row]));
            for row in blank.into_iter().filter(|_| params.top.is_none()) {
                rows.push(row);
                ranks.push(Value::Null);
            }
            run.progress(done as f64 / groups.len() as f64);
        }
        let (groups, tied) = (count(groups.len(), "group", "groups"), count(tied, "row", "rows"));
        run.note(msg!("Ranked {groups}. In the result, {rows} tied with another.", groups = groups, rows = tied));
        run.warn_of(&unranked, |rows| msg!("There is no value, and so no rank, for {rows}.", rows = rows));
        let mut result = table.take(&rows);
        run.add_field(&mut result, params.field.as_deref().unwrap_or("rank"), ranks);
        Ok(result)
    }
}
