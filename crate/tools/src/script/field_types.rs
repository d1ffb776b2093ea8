//! JavaScript has one kind of number and JSON has no dates, so a field's type has to be carried round the script.

use alidade_project::{Column, Field, FieldType, Layer, Value};

const LARGEST_SAFE_INTEGER: u64 = (1 << 53) - 1;

#[derive(Default)]
pub struct FieldTypes {
    /// Of the fields that the script has read. Where layers differ, the one opened last counts.
    kinds: Vec<(String, FieldType)>,
    /// The integer fields that it got as text.
    spelled_out: Vec<String>,
}

impl FieldTypes {
    pub fn note(&mut self, layer: &Layer) {
        for field in &layer.data.fields {
            self.kinds.retain(|(name, _)| *name != field.name);
            self.kinds.push((field.name.clone(), field.kind));
        }
    }

    /// Turns a field into text if a JavaScript number would round any of its values.
    pub fn spell_out_long_integers(&mut self, field: &mut Field) {
        let is_long = |value| matches!(value, Value::Int(number) if number.unsigned_abs() > LARGEST_SAFE_INTEGER);
        if field.kind() == FieldType::Int64 && field.column.iter().any(is_long) {
            field.column = Column::from_values(FieldType::Text, field.column.iter());
            self.spelled_out.push(field.name.clone());
        }
    }

    /// Gives a field the type that it was read with, if every value fits it.
    pub fn restore(&self, field: &mut Field) {
        let was = self.kinds.iter().find(|(name, kind)| *name == field.name && *kind != field.kind());
        let Some(&(_, kind)) = was else { return };
        let was_spelled_out = self.spelled_out.contains(&field.name);
        let mut column = Column::new(kind);
        for value in field.column.iter() {
            column.push(match (kind, value) {
                (_, Value::Null)
                | (FieldType::Int64 | FieldType::Float, Value::Int(_))
                | (FieldType::Text, Value::Date(_) | Value::Timestamp(_)) => value,
                (FieldType::Int64, Value::Text(digits)) if was_spelled_out => match digits.parse::<i64>() {
                    Ok(number) if number.to_string() == digits => Value::Int(number),
                    _ => return,
                },
                _ => return,
            });
        }
        field.column = column;
    }
}
