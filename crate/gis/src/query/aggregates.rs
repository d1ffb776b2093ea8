//! A list of aggregates, such as `sum(pop) AS pop`, over groups that the caller forms.

use super::Groups;
use super::plan::{aggregates_in, is_settled, items_in};
use crate::expr::{Aggregate, Binder, Inputs, Op, Rows, Source, Typed, quoted};
use alidade_message::{Result, bail};
use alidade_project::{Column, Layer, Table};

pub struct Aggregates {
    inputs: Inputs,
    parts: Vec<Aggregate>,
    outputs: Vec<(String, Typed)>,
}

impl Aggregates {
    /// Checks the list against a layer's manifest. One without `AS` is named for its words: `sum_pop`, `count`.
    pub fn plan(list: &[String], layer: &Layer) -> Result<Aggregates> {
        let (mut binder, mut outputs) = (Binder::new(layer), Vec::<(String, Typed)>::new());
        binder.aggregates = Some(Vec::new());
        for item in list.iter().flat_map(|item| items_in(item, layer)) {
            let source = Source::new(&item)?;
            let (text, alias) = source.split_alias();
            let output = binder.read(text, false)?;
            if !aggregates_in(&output.node) || !is_settled(&output.node, &[]) {
                bail!(
                    "invalid_expression",
                    "{term} does not sum up a group. Put each field inside count, sum, avg, min, max, median, first or group_concat, as in: sum(pop) AS pop.",
                    term = text
                );
            }
            let name = alias.map_or_else(|| name_for(text), |alias| alias.trim().to_owned());
            if name.is_empty() {
                bail!("invalid_name", "A field's name cannot be empty.");
            }
            if outputs.iter().any(|(taken, _)| taken.eq_ignore_ascii_case(&name)) {
                bail!(
                    "invalid_name",
                    "Two aggregates are named {name}. End one in AS and a name.",
                    name = quoted(&name)
                );
            }
            outputs.push((name, output));
        }
        Ok(Aggregates { parts: binder.aggregates.unwrap_or_default(), inputs: binder.inputs, outputs })
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.outputs.iter().map(|(name, _)| name.as_str())
    }

    /// A column for each name, with a value for each group. A group may be empty, and a row may be in several.
    pub fn of_groups(&self, table: &Table, groups: &Groups) -> Result<Vec<Column>> {
        let mut rows = Rows::new(&self.inputs, table)?;
        let parts = self.parts.iter().map(|part| part.of_groups(&rows, &groups.members, &groups.ends));
        rows.aggregates = parts.collect::<Result<_>>()?;
        self.outputs.iter().map(|(_, output)| rows.column(output, &mut (0..groups.len()))).collect()
    }

    /// For each name that is a plain sum, a column of one value: the sum over the whole table.
    pub fn totals(&self, table: &Table) -> Result<Vec<Option<Column>>> {
        let (rows, all) = (Rows::new(&self.inputs, table)?, Groups::one(table.len()));
        let total = |(_, output): &(String, Typed)| match output.node.op {
            Op::Aggregate(at) if self.parts[at].is_sum() => {
                self.parts[at].of_groups(&rows, &all.members, &all.ends).map(Some)
            }
            _ => Ok(None),
        };
        self.outputs.iter().map(total).collect()
    }
}

fn name_for(text: &str) -> String {
    let words = text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty());
    let mut words: Vec<String> = words.map(String::from).collect();
    words.iter_mut().take(1).for_each(|function| function.make_ascii_lowercase());
    words.join("_")
}
