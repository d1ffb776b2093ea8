//! The order of two values, and which types may meet.

use super::cell::{Cell, whole};
use super::{Binder, Fault, Op, Typed, number, time};
use alidade_message::{Message, error, msg};
use alidade_project::{FieldType, Timestamp, Value};
use std::cmp::Ordering;

/// The types that can be compared with each other.
#[derive(Clone, Copy, PartialEq)]
pub enum Family {
    Number,
    Text,
    Time,
}

impl Family {
    pub fn of(kind: FieldType) -> Family {
        match kind {
            FieldType::Text | FieldType::Json => Family::Text,
            FieldType::Date | FieldType::Timestamp => Family::Time,
            _ => Family::Number,
        }
    }

    fn noun(self) -> Message {
        match self {
            Family::Number => msg!("a number"),
            Family::Text => msg!("text"),
            Family::Time => msg!("a date"),
        }
    }
}

/// `None` if either is null.
#[inline]
pub fn compare(a: Value, b: Value) -> Option<Ordering> {
    match (a, b) {
        (Value::Null, _) | (_, Value::Null) => None,
        (Value::Int(a), Value::Int(b)) => Some(a.cmp(&b)),
        (Value::Float(a), Value::Float(b)) => a.partial_cmp(&b),
        (Value::Text(a), Value::Text(b)) => Some(a.cmp(b)),
        _ => compare_unlike(a, b),
    }
}

fn compare_unlike(a: Value, b: Value) -> Option<Ordering> {
    // Beyond 2^53 the float is whole, so a tie can be settled exactly.
    let exactly = |a: i64, b: f64| Some((a as f64).partial_cmp(&b)?.then(i128::from(a).cmp(&(b as i128))));
    match (a, b) {
        (_, Value::Float(b)) => exactly(whole(a)?, b),
        (Value::Float(a), _) => exactly(whole(b)?, a).map(Ordering::reverse),
        (Value::Date(_), _) | (_, Value::Date(_)) => Some(time::day(a)?.cmp(&time::day(b)?)),
        (Value::Timestamp(Timestamp { offset: None, .. }), _)
        | (_, Value::Timestamp(Timestamp { offset: None, .. })) => {
            Some(time::wall_clock(a)?.cmp(&time::wall_clock(b)?))
        }
        _ => Some(a.total_cmp(b)),
    }
}

impl Binder<'_> {
    /// Checks that `operand` is of `family`. A literal such as '5' or '2024-01-31' is read as one.
    pub(super) fn coerce(&self, operand: &mut Typed, family: Family) -> Result<(), Fault> {
        let Some(own) = operand.kind.map(Family::of).filter(|own| *own != family) else { return Ok(()) };
        let written = operand.span.clone().map(|span| &self.source.text[span]);
        if let Op::Constant(Cell::Text(text)) = &operand.node.op {
            let read = if family == Family::Time { time::parse(text) } else { number::parse(text) };
            *operand = Typed::constant(read.ok_or_else(|| match family {
                Family::Time => error!(
                    "invalid_expression",
                    "'{text}' is not a date. Write one like '2024-01-31' or '2024-01-31T14:30:00'.",
                    text = text
                ),
                _ => error!(
                    "invalid_expression",
                    "'{text}' is text, but a number (or true or false) is needed there.",
                    text = text
                ),
            })?);
            return Ok(());
        }
        let what = written.map_or(msg!("A part of the expression"), |text| msg!("{text}", text = text));
        let error = error!(
            "invalid_expression",
            "{what} is {own}, but {needed} is needed there.",
            what = what,
            own = own.noun(),
            needed = family.noun()
        );
        let (advice, fix) = match (own, family) {
            (Family::Text, Family::Number) => (
                msg!("CAST(x AS NUMERIC) reads text as a number, and || joins texts."),
                written.map(|text| format!("CAST({text} AS NUMERIC)")),
            ),
            (Family::Text, _) => {
                (msg!("date(x) reads ISO text as a date."), written.map(|text| format!("date({text})")))
            }
            _ => (msg!("Write a date like '2024-01-31'; year(x) and julianday(x) turn one into a number."), None),
        };
        Err(Fault { fix: operand.span.clone().zip(fix), ..error.then(advice).into() })
    }

    /// Brings values that are compared, or that share a column, to one family, and gives the type that holds them.
    pub fn unify(&self, operands: &mut [&mut Typed]) -> Result<Option<FieldType>, Fault> {
        let has = |family| operands.iter().any(|operand| operand.kind.map(Family::of) == Some(family));
        let family = [Family::Time, Family::Number].into_iter().find(|&family| has(family)).unwrap_or(Family::Text);
        operands.iter_mut().try_for_each(|operand| self.coerce(operand, family))?;
        Ok(operands.iter().filter_map(|operand| operand.kind).reduce(|a, b| match family {
            _ if a == b => a,
            Family::Text => FieldType::Text,
            Family::Time => FieldType::Timestamp,
            Family::Number if a == FieldType::Float || b == FieldType::Float => FieldType::Float,
            Family::Number => FieldType::Int64,
        }))
    }

    /// Like [`Binder::unify`] for the outcomes of a choice, where '01' beside 0 is more likely text than a number.
    pub fn unify_outcomes(&self, outcomes: &mut [&mut Typed]) -> Result<Option<FieldType>, Fault> {
        let has = |family| outcomes.iter().any(|outcome| outcome.kind.map(Family::of) == Some(family));
        if outcomes.iter().any(|outcome| outcome.is_geometry) && outcomes.iter().any(|outcome| outcome.kind.is_some()) {
            return Err(error!("invalid_expression", "The outcomes mix geometry with other values.").into());
        }
        if has(Family::Text) && has(Family::Number) {
            let error = error!(
                "invalid_expression",
                "The outcomes mix text and numbers. Give them one type, with CAST if need be."
            );
            return Err(error.into());
        }
        self.unify(outcomes)
    }
}
