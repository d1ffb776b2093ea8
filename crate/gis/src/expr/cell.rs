use alidade_project::Value;
use std::{any::Any, rc::Rc};

/// A value while it is being computed.
#[derive(Clone, PartialEq)]
pub enum Cell<'a> {
    Plain(Value<'a>),
    Text(String),
    Json(String),
    Geometry(Opaque),
    /// A text that would have outgrown [`LONGEST_TEXT`]. It ends the evaluation.
    TooLong,
}

/// Hides a type from the core module, which would otherwise hold the code that drops it.
#[derive(Clone)]
pub struct Opaque(pub Rc<dyn Any>);

impl PartialEq for Opaque {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

pub const NULL: Cell<'static> = Cell::Plain(Value::Null);
pub const LONGEST_TEXT: usize = 16 << 20;

impl Cell<'_> {
    #[inline]
    pub fn value(&self) -> Value<'_> {
        match self {
            Cell::Plain(value) => *value,
            Cell::Text(text) => Value::Text(text),
            Cell::Json(text) => Value::Json(text),
            // Enough to tell it from null, which is all that binding allows.
            Cell::Geometry(_) => Value::Boolean(true),
            Cell::TooLong => Value::Null,
        }
    }

    pub fn owned(&self) -> Cell<'static> {
        if let Cell::Geometry(geometry) = self { Cell::Geometry(geometry.clone()) } else { Cell::owning(self.value()) }
    }

    pub fn owning(value: Value) -> Cell<'static> {
        Cell::Plain(match value {
            Value::Text(text) => return Cell::Text(text.into()),
            Value::Json(text) => return Cell::Json(text.into()),
            Value::Null => Value::Null,
            Value::Boolean(flag) => Value::Boolean(flag),
            Value::Int(number) => Value::Int(number),
            Value::Float(number) => Value::Float(number),
            Value::Date(days) => Value::Date(days),
            Value::Timestamp(time) => Value::Timestamp(time),
        })
    }
}

pub fn boolean(flag: bool) -> Cell<'static> {
    Cell::Plain(Value::Boolean(flag))
}

pub fn int(number: i64) -> Cell<'static> {
    Cell::Plain(Value::Int(number))
}

/// What is not a number is null.
pub fn float(number: f64) -> Cell<'static> {
    if number.is_nan() { NULL } else { Cell::Plain(Value::Float(number)) }
}

#[inline]
pub fn whole(value: Value) -> Option<i64> {
    match value {
        Value::Int(number) => Some(number),
        Value::Boolean(flag) => Some(flag.into()),
        _ => None,
    }
}

/// NaN for what is no number.
#[inline]
pub fn real(value: Value) -> f64 {
    match value {
        Value::Float(number) => number,
        _ => whole(value).map_or(f64::NAN, |number| number as f64),
    }
}

#[inline]
pub fn truth(value: Value) -> Option<bool> {
    match value {
        Value::Null => None,
        Value::Boolean(flag) => Some(flag),
        _ => Some(real(value) != 0.0),
    }
}
