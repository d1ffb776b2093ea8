use alidade_project::{Column, Value};
use rustc_hash::FxBuildHasher;
use std::collections::HashMap;

/// Lists of rows.
#[derive(Default)]
pub struct Groups {
    /// The rows of one group after another.
    pub members: Vec<usize>,
    /// Where in `members` each group stops.
    pub ends: Vec<usize>,
}

impl Groups {
    /// One group of all the rows, even if there are none.
    pub fn one(rows: usize) -> Groups {
        Groups { members: (0..rows).collect(), ends: vec![rows] }
    }

    /// As [`Groups::by`], in the order of the keys, null first.
    pub fn in_order(keys: &[&Column], rows: usize) -> Groups {
        let (found, mut sorted) = (Groups::by(keys, rows), Groups::default());
        let mut order: Vec<usize> = (0..found.len()).collect();
        alidade_project::sort_by(&mut order, |&a, &b| {
            let mut orders = keys.iter().map(|key| key.get(found.get(a)[0]).total_cmp(key.get(found.get(b)[0])));
            orders.find(|order| order.is_ne()).unwrap_or(a.cmp(&b))
        });
        order.into_iter().for_each(|group| sorted.push(found.get(group)));
        sorted
    }

    /// Rows that are equal in some columns, in the order that each group first appears. Nulls are equal to each other.
    pub fn by(keys: &[&Column], rows: usize) -> Groups {
        let (mut known, mut bytes) = (HashMap::<Vec<u8>, usize, _>::with_hasher(FxBuildHasher), Vec::new());
        let (mut group_of, mut sizes) = (Vec::with_capacity(rows), Vec::new());
        for row in 0..rows {
            bytes.clear();
            keys.iter().for_each(|key| write_key(key.get(row), &mut bytes));
            let group = known.get(&bytes).copied().unwrap_or_else(|| {
                known.insert(bytes.clone(), sizes.len());
                sizes.push(0);
                sizes.len() - 1
            });
            sizes[group] += 1;
            group_of.push(group);
        }
        // Each end begins at its group's start, and moves up as the group is filled.
        let mut total = 0;
        let mut ends: Vec<usize> = sizes
            .iter()
            .map(|size| {
                total += size;
                total - size
            })
            .collect();
        let mut members = vec![0; rows];
        for (row, group) in group_of.into_iter().enumerate() {
            members[ends[group]] = row;
            ends[group] += 1;
        }
        Groups { members, ends }
    }

    pub fn push(&mut self, rows: &[usize]) {
        self.members.extend_from_slice(rows);
        self.ends.push(self.members.len());
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    pub fn get(&self, group: usize) -> &[usize] {
        &self.members[group.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[group]]
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[usize]> {
        (0..self.len()).map(|group| self.get(group))
    }
}

fn write_key(value: Value, out: &mut Vec<u8>) {
    out.push(value.is_null().into());
    let number = match value {
        Value::Null => return,
        Value::Boolean(flag) => flag.into(),
        Value::Int(number) => number,
        // Adding zero turns -0 into 0.
        Value::Float(number) => (number + 0.0).to_bits() as i64,
        Value::Date(days) => days.into(),
        Value::Timestamp(time) => time.micros,
        Value::Text(text) | Value::Json(text) => {
            out.extend_from_slice(text.as_bytes());
            // No UTF-8 text holds this byte.
            return out.push(0xff);
        }
    };
    out.extend_from_slice(&number.to_le_bytes());
}

/// A column's values by how often they occur.
pub struct Frequencies<'a> {
    /// The most frequent first; ties in ascending order.
    pub commonest: Vec<(Value<'a>, usize)>,
    /// Null is not counted as a value.
    pub distinct: usize,
    pub nulls: usize,
}

impl<'a> Frequencies<'a> {
    pub fn of(column: &'a Column, most: usize) -> Self {
        let groups = Groups::by(&[column], column.len());
        let mut counts: Vec<_> = groups.iter().map(|rows| (column.get(rows[0]), rows.len())).collect();
        let nulls = counts.iter().position(|(value, _)| value.is_null()).map_or(0, |at| counts.swap_remove(at).1);
        let order = |a: usize, b: usize| counts[b].1.cmp(&counts[a].1).then_with(|| counts[a].0.total_cmp(counts[b].0));
        let commonest = super::first_in_order(counts.len(), most, &order).into_iter().map(|at| counts[at]).collect();
        Frequencies { commonest, distinct: counts.len(), nulls }
    }
}
