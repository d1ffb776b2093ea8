//! The faults that `check_layer` finds, and the layer that they make.

use crate::algorithms::Run;
use crate::geometry::Parts;
use alidade_message::{Message, Result, bail, count};
use alidade_project::{Column, FieldType, Shapes, Table, Value};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Faults between features can far outnumber the features.
const MOST_FAULTS: usize = 1_000_000;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Check {
    Invalid,
    Empty,
    Duplicate,
    Overlap,
    Gap,
    Null,
}

impl Check {
    pub const ALL: [Check; 6] = [Self::Invalid, Self::Empty, Self::Duplicate, Self::Overlap, Self::Gap, Self::Null];

    pub fn name(self) -> &'static str {
        ["invalid", "empty", "duplicate", "overlap", "gap", "null"][self as usize]
    }
}

pub struct Fault {
    pub check: Check,
    pub reason: Message,
    /// The row at fault, and the one that it is at odds with.
    pub rows: [Option<usize>; 2],
    pub area_m2: Option<f64>,
}

impl Fault {
    pub fn of(row: usize, check: Check, reason: Message) -> Fault {
        Fault { check, reason, rows: [Some(row), None], area_m2: None }
    }
}

pub struct Faults<'a> {
    table: &'a Table,
    pub all: Vec<Fault>,
    shapes: Shapes,
}

impl<'a> Faults<'a> {
    pub fn new(table: &'a Table) -> Self {
        Faults { table, all: Vec::new(), shapes: Shapes::default() }
    }

    pub fn push(&mut self, fault: Fault, place: &Parts) -> Result<()> {
        if self.all.len() >= MOST_FAULTS + 3 * self.table.len() {
            bail!(
                "too_large",
                "The result would not fit in memory: it has passed {faults}. Leave overlap out of \"checks\", or check a part of the layer.",
                faults = count(self.all.len(), "fault", "faults")
            );
        }
        place.push_to(&mut self.shapes);
        self.all.push(fault);
        Ok(())
    }

    /// `key` is a field whose values name the features.
    pub fn into_table(self, key: Option<&str>, run: &mut Run) -> Table {
        let Faults { table, all, shapes } = self;
        let mut result =
            Table { geometry: table.crs().map(|crs| (shapes, crs.clone())), ..Table::with_rows(all.len()) };
        let mut add = |name: &str, column| run.add_field(&mut result, name, column);
        add("fault", Column::from_values(FieldType::Text, all.iter().map(|fault| Value::Text(fault.check.name()))));
        let mut reasons = Column::new(FieldType::Text);
        all.iter().for_each(|fault| reasons.push(Value::Text(&fault.reason.to_string())));
        add("reason", reasons);
        let key = key.and_then(|name| table.column(name));
        for (which, name) in ["feature", "other"].into_iter().enumerate() {
            let named = |row: usize| key.map_or(Value::Int(table.ids[row].into()), |key| key.get(row));
            let values = all.iter().map(|fault| fault.rows[which].map_or(Value::Null, named));
            add(name, Column::from_values(key.map_or(FieldType::Int32, Column::kind), values));
        }
        add(
            "area_m2",
            Column::from_values(
                FieldType::Float,
                all.iter().map(|fault| fault.area_m2.map_or(Value::Null, Value::Float)),
            ),
        );
        result
    }
}
