use super::{FieldType, Timestamp, Value};
use std::fmt::Write;

/// Stands for "no offset" in a timestamp column.
const NO_OFFSET: i64 = i16::MIN as i64;

/// One attribute of every row: typed, with nulls.
#[derive(Clone, Debug, PartialEq)]
pub struct Column {
    pub(crate) kind: FieldType,
    pub(crate) present: Vec<bool>,
    pub(crate) cells: Cells,
}

/// A null row holds a zero or an empty text.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Cells {
    /// A timestamp takes two: its microseconds and its offset.
    Ints(Vec<i64>),
    Floats(Vec<f64>),
    Texts {
        text: String,
        ends: Vec<usize>,
    },
}

impl Column {
    pub fn new(kind: FieldType) -> Self {
        let cells = match kind {
            FieldType::Float => Cells::Floats(Vec::new()),
            FieldType::Text | FieldType::Json => Cells::Texts { text: String::new(), ends: Vec::new() },
            _ => Cells::Ints(Vec::new()),
        };
        Column { kind, present: Vec::new(), cells }
    }

    pub fn from_values<'a>(kind: FieldType, values: impl IntoIterator<Item = Value<'a>>) -> Self {
        let mut column = Column::new(kind);
        values.into_iter().for_each(|value| column.push(value));
        column
    }

    pub fn kind(&self) -> FieldType {
        self.kind
    }

    pub fn len(&self) -> usize {
        self.present.len()
    }

    pub fn is_empty(&self) -> bool {
        self.present.is_empty()
    }

    #[inline]
    pub fn get(&self, row: usize) -> Value<'_> {
        if !self.present[row] {
            return Value::Null;
        }
        match &self.cells {
            Cells::Floats(floats) => Value::Float(floats[row]),
            Cells::Texts { text, ends } => {
                let text = &text[row.checked_sub(1).map_or(0, |before| ends[before])..ends[row]];
                if self.kind == FieldType::Json { Value::Json(text) } else { Value::Text(text) }
            }
            Cells::Ints(ints) => match self.kind {
                FieldType::Boolean => Value::Boolean(ints[row] != 0),
                FieldType::Date => Value::Date(ints[row] as i32),
                FieldType::Timestamp => {
                    let offset = Some(ints[2 * row + 1]).filter(|&offset| offset != NO_OFFSET);
                    Value::Timestamp(Timestamp { micros: ints[2 * row], offset: offset.map(|offset| offset as i16) })
                }
                _ => Value::Int(ints[row]),
            },
        }
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = Value<'_>> {
        (0..self.len()).map(|row| self.get(row))
    }

    /// Appends a value of the column's type. A text column also takes any other value, a float column takes
    /// integers, and an int32 column becomes int64 when it has to. NaN is null.
    ///
    /// # Panics
    /// On any other mismatch: casting is the caller's decision.
    pub fn push(&mut self, value: Value) {
        let value = if matches!(value, Value::Float(number) if number.is_nan()) { Value::Null } else { value };
        self.present.push(!value.is_null());
        match (&mut self.cells, self.kind, value) {
            (Cells::Ints(ints), FieldType::Int32 | FieldType::Int64, Value::Int(number)) => {
                if i32::try_from(number).is_err() {
                    self.kind = FieldType::Int64;
                }
                ints.push(number);
            }
            (Cells::Ints(ints), FieldType::Boolean, Value::Boolean(flag)) => ints.push(flag.into()),
            (Cells::Ints(ints), FieldType::Date, Value::Date(days)) => ints.push(days.into()),
            (Cells::Ints(ints), FieldType::Timestamp, Value::Timestamp(time)) => {
                ints.extend([time.micros, time.offset.map_or(NO_OFFSET, i64::from)]);
            }
            (Cells::Ints(ints), FieldType::Timestamp, Value::Null) => ints.extend([0, 0]),
            (Cells::Ints(ints), _, Value::Null) => ints.push(0),
            (Cells::Floats(floats), _, Value::Null | Value::Int(_) | Value::Float(_)) => {
                floats.push(value.as_f64().unwrap_or(0.0));
            }
            (Cells::Texts { text, ends }, FieldType::Text, Value::Text(new))
            | (Cells::Texts { text, ends }, _, Value::Json(new)) => {
                text.push_str(new);
                ends.push(text.len());
            }
            (Cells::Texts { text, ends }, FieldType::Text, _) | (Cells::Texts { text, ends }, _, Value::Null) => {
                write!(text, "{value}").expect("a string takes any text");
                ends.push(text.len());
            }
            _ => panic!("a value of another type was pushed on a {} column", self.kind.name()),
        }
    }

    /// The given rows, in the given order.
    pub fn take(&self, rows: &[usize]) -> Column {
        Column::from_values(self.kind, rows.iter().map(|&row| self.get(row)))
    }
}
