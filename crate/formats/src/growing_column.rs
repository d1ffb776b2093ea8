use crate::cells::Number;
use crate::json;
use alidade_project::{Column, FieldType, Value};

/// A column whose type is not known beforehand. It widens to hold whatever comes, and never rounds an integer.
pub struct GrowingColumn {
    column: Column,
    has_values: bool,
    /// Values of different types had to become text.
    pub mixed: bool,
}

impl GrowingColumn {
    pub fn new() -> Self {
        GrowingColumn { column: Column::new(FieldType::Text), has_values: false, mixed: false }
    }

    pub fn len(&self) -> usize {
        self.column.len()
    }

    pub fn kind(&self) -> FieldType {
        self.column.kind()
    }

    /// Rows that were passed over are null.
    #[inline]
    pub fn set(&mut self, row: usize, value: Value) {
        self.pad(row);
        match (self.column.kind(), value) {
            (_, Value::Null)
            | (FieldType::Int32 | FieldType::Int64, Value::Int(_))
            | (FieldType::Float, Value::Float(_))
            | (FieldType::Boolean, Value::Boolean(_)) => self.column.push(value),
            (FieldType::Text, Value::Text(_)) if self.has_values => self.column.push(value),
            (FieldType::Float, _) if fits_float(value) => self.column.push(value),
            _ => self.widen(value),
        }
    }

    /// An integer too long for 64 bits is kept as its `digits`.
    #[inline]
    pub fn set_number(&mut self, row: usize, number: Number, digits: &str) {
        let value = match number {
            Number::Int(number) => Value::Int(number),
            Number::Long(number) if number.to_string() != digits => Value::Text(digits),
            Number::Float(number) | Number::Long(number) => Value::Float(number),
        };
        self.set(row, value);
    }

    pub fn finish(mut self, rows: usize) -> Column {
        self.pad(rows);
        self.column
    }

    #[inline]
    fn pad(&mut self, rows: usize) {
        while self.column.len() < rows {
            self.column.push(Value::Null);
        }
    }

    #[inline(never)]
    fn widen(&mut self, value: Value) {
        let own = match value {
            Value::Boolean(_) => FieldType::Boolean,
            Value::Int(_) => FieldType::Int32,
            Value::Float(_) => FieldType::Float,
            Value::Date(_) => FieldType::Date,
            Value::Timestamp(_) => FieldType::Timestamp,
            Value::Json(_) => FieldType::Json,
            Value::Text(_) | Value::Null => FieldType::Text,
        };
        let kind = match (self.column.kind(), own) {
            (held, _) if held == own || !self.has_values => own,
            (FieldType::Json, _) | (_, FieldType::Json) => FieldType::Json,
            (FieldType::Int32 | FieldType::Int64, FieldType::Float) if self.column.iter().all(fits_float) => own,
            _ => FieldType::Text,
        };
        self.mixed = kind == FieldType::Text && self.has_values;
        self.has_values = true;
        if kind != self.column.kind() {
            let narrow = std::mem::replace(&mut self.column, Column::new(kind));
            narrow.iter().for_each(|earlier| self.push_converted(earlier));
        }
        self.push_converted(value);
    }

    #[inline(never)]
    fn push_converted(&mut self, value: Value) {
        if self.column.kind() != FieldType::Json || matches!(value, Value::Null | Value::Json(_)) {
            return self.column.push(value);
        }
        let mut text = Vec::new();
        json::write_value(&mut text, value);
        self.column.push(Value::Json(&String::from_utf8_lossy(&text)));
    }
}

fn fits_float(value: Value) -> bool {
    match value {
        Value::Int(number) => number.unsigned_abs() <= 1 << 53 || (number as f64).to_string() == number.to_string(),
        other => other.is_null(),
    }
}
