//! What the algorithms that give one layer the fields of another share.

use super::Run;
use alidade_message::{Result, bail, grouped};
use alidade_project::{Column, Table, Value};

/// About a gigabyte of cells and coordinates.
const MOST_NUMBERS: usize = 100_000_000;

/// The rows of a join: each is a row of the layer, and the row of the target that it matched.
pub struct Matches {
    pub rows: Vec<usize>,
    pub others: Vec<Option<usize>>,
    /// What the rows so far will take, in numbers.
    size: usize,
    /// What the input takes already, so that no layer is too large for one match a row.
    allowance: usize,
    width: usize,
}

impl Matches {
    pub fn new(table: &Table, target: &Table) -> Matches {
        let width = 4 + 2 * (table.fields.len() + target.fields.len());
        let allowance = width * table.len() + 2 * table.shapes().map_or(0, |shapes| shapes.vertices().len());
        Matches { rows: Vec::new(), others: Vec::new(), size: 0, allowance, width }
    }

    pub fn push(&mut self, table: &Table, row: usize, other: Option<usize>) -> Result<()> {
        let shape = table.shapes().and_then(|shapes| shapes.get(row));
        self.size += self.width + 2 * shape.map_or(0, |shape| shape.vertices().len());
        if self.size > MOST_NUMBERS.max(self.allowance) {
            return too_many_pairs(self.rows.len(), row + 1, table.len());
        }
        self.rows.push(row);
        self.others.push(other);
        Ok(())
    }

    /// The layer's side. Rows keep their ids unless one is repeated.
    pub fn rows_of(&self, table: Table) -> Table {
        if self.rows.iter().copied().eq(0..table.len()) {
            return table;
        }
        let mut taken = table.take(&self.rows);
        if self.rows.windows(2).any(|pair| pair[0] == pair[1]) {
            taken.renumber();
        }
        taken
    }

    /// Gives `result` the target's fields of these names, null where nothing matched.
    pub fn add_fields(
        &self,
        run: &mut Run,
        result: &mut Table,
        target: &Table,
        names: &[String],
        prefix: Option<&str>,
    ) {
        for (name, column) in names.iter().zip(super::grouping::key_columns(target, names)) {
            let values = self.others.iter().map(|other| other.map_or(Value::Null, |row| column.get(row)));
            run.add_field(
                result,
                &format!("{}{name}", prefix.unwrap_or("")),
                Column::from_values(column.kind(), values),
            );
        }
    }
}

pub fn too_many_pairs(pairs: usize, done: usize, rows: usize) -> Result<()> {
    bail!(
        "too_large",
        "The result would not fit in memory: {done} of {rows} rows already make {pairs} pairs. Filter the layers first, ask for fewer matches a row, or aggregate instead.",
        done = grouped(done as u64),
        rows = grouped(rows as u64),
        pairs = grouped(pairs as u64)
    )
}

/// The fields that were asked for, or else all of them.
pub fn chosen_fields(chosen: Option<Vec<String>>, table: &Table) -> Vec<String> {
    chosen.unwrap_or_else(|| table.fields.iter().map(|field| field.name.clone()).collect())
}

/// Gives a new field's name its default, and trims it.
pub fn new_name<'a>(name: &'a mut Option<String>, default: &str) -> Result<&'a String> {
    let name = name.get_or_insert_with(|| default.into());
    tidy_name(name).map(|()| &*name)
}

pub fn tidy_name(name: &mut String) -> Result<()> {
    *name = name.trim().to_owned();
    if name.is_empty() {
        bail!("invalid_name", "A field's name cannot be empty.");
    }
    Ok(())
}
