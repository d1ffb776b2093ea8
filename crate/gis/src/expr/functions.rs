//! The functions and operators that compute one value from a few others.

use super::cell::{Cell, NULL, boolean, float, int, real, truth};
use super::compare::compare;
use super::{number, text, time};
use alidade_project::FieldType::{self, Boolean, Date, Float, Int64, Text, Timestamp};
use alidade_project::Value;
use std::cmp::Ordering;

type Apply = fn(&[Value]) -> Cell<'static>;

pub struct Function {
    pub name: &'static str,
    /// A letter an argument, in capitals if it is optional: `n`umber, `d`ate, date `m`odifier, `a`ny.
    /// After a `+`, further arguments are folded in one at a time.
    pub takes: &'static str,
    pub gives: Gives,
    pub null_in_null_out: bool,
    pub apply: Apply,
}

#[derive(Clone, Copy)]
pub enum Gives {
    Fixed(FieldType),
    /// Whole if all its arguments are.
    Number,
    /// One of its arguments.
    Argument,
}

impl Function {
    pub fn folds(&self) -> bool {
        self.takes.ends_with('+')
    }

    const fn reading_nulls(self) -> Function {
        Function { null_in_null_out: false, ..self }
    }
}

impl PartialEq for Function {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

const fn varying(name: &'static str, takes: &'static str, gives: Gives, apply: Apply) -> Function {
    Function { name, takes, gives, null_in_null_out: true, apply }
}

const fn fixed(name: &'static str, takes: &'static str, kind: FieldType, apply: Apply) -> Function {
    varying(name, takes, Gives::Fixed(kind), apply)
}

fn pick(args: &[Value], wanted: Ordering) -> Cell<'static> {
    Cell::owning(args[usize::from(compare(args[1], args[0]) == Some(wanted))])
}

pub static FUNCTIONS: &[Function] = &[
    varying("+", "nn", Gives::Number, |args| number::arithmetic(args, i64::checked_add, |a, b| a + b)),
    varying("-", "nn", Gives::Number, |args| number::arithmetic(args, i64::checked_sub, |a, b| a - b)),
    varying("*", "nn", Gives::Number, |args| number::arithmetic(args, i64::checked_mul, |a, b| a * b)),
    varying("%", "nn", Gives::Number, number::remainder),
    fixed("/", "nn", Float, |args| if real(args[1]) == 0.0 { NULL } else { float(real(args[0]) / real(args[1])) }),
    fixed("||", "aa", Text, text::concat),
    fixed("AS INTEGER", "a", Int64, |args| number::cast(args[0], number::truncated)),
    fixed("AS REAL", "a", Float, |args| number::cast(args[0], |number| float(real(number)))),
    fixed("AS NUMERIC", "a", Float, |args| number::cast(args[0], Cell::owning)),
    fixed("AS BOOLEAN", "a", Boolean, |args| match &*text::of(args[0]).trim().to_ascii_lowercase() {
        word @ ("true" | "false") => boolean(word == "true"),
        _ => number::cast(args[0], |number| truth(number).map_or(NULL, boolean)),
    }),
    fixed("AS TEXT", "a", Text, text::concat),
    varying("nullif", "aa", Gives::Argument, |args| match compare(args[0], args[1]) {
        Some(Ordering::Equal) => NULL,
        _ => Cell::owning(args[0]),
    })
    .reading_nulls(),
    varying("min", "aa+", Gives::Argument, |args| pick(args, Ordering::Less)),
    varying("max", "aa+", Gives::Argument, |args| pick(args, Ordering::Greater)),
    varying("abs", "n", Gives::Number, |args| {
        number::arithmetic(&[args[0], args[0]], |a, _| a.checked_abs(), |a, _| a.abs())
    }),
    fixed("sign", "n", Int64, |args| compare(args[0], Value::Int(0)).map_or(NULL, |order| int(order as i64))),
    fixed("round", "nN", Float, number::round),
    varying("floor", "n", Gives::Number, |args| number::to_whole(args[0], f64::floor)),
    varying("ceil", "n", Gives::Number, |args| number::to_whole(args[0], f64::ceil)),
    varying("trunc", "n", Gives::Number, |args| number::to_whole(args[0], f64::trunc)),
    fixed("sqrt", "n", Float, |args| float(real(args[0]).sqrt())),
    fixed("power", "nn", Float, |args| float(real(args[0]).powf(real(args[1])))),
    fixed("exp", "n", Float, |args| float(real(args[0]).exp())),
    fixed("ln", "n", Float, |args| number::logarithm(args[0], f64::ln)),
    fixed("log10", "n", Float, |args| number::logarithm(args[0], f64::log10)),
    fixed("pi", "", Float, |_| float(std::f64::consts::PI)),
    fixed("radians", "n", Float, |args| float(real(args[0]).to_radians())),
    fixed("degrees", "n", Float, |args| float(real(args[0]).to_degrees())),
    fixed("sin", "n", Float, |args| float(real(args[0]).sin())),
    fixed("cos", "n", Float, |args| float(real(args[0]).cos())),
    fixed("tan", "n", Float, |args| float(real(args[0]).tan())),
    fixed("atan2", "nn", Float, |args| float(real(args[0]).atan2(real(args[1])))),
    fixed("length", "a", Int64, |args| int(text::of(args[0]).chars().count() as i64)),
    fixed("lower", "a", Text, |args| Cell::Text(text::of(args[0]).to_lowercase())),
    fixed("upper", "a", Text, |args| Cell::Text(text::of(args[0]).to_uppercase())),
    fixed("trim", "aA", Text, |args| text::trim(args, true, true)),
    fixed("ltrim", "aA", Text, |args| text::trim(args, true, false)),
    fixed("rtrim", "aA", Text, |args| text::trim(args, false, true)),
    fixed("substr", "anN", Text, text::substr),
    fixed("left", "an", Text, |args| text::end(args, false)),
    fixed("right", "an", Text, |args| text::end(args, true)),
    fixed("lpad", "anA", Text, |args| text::pad(args, true)),
    fixed("rpad", "anA", Text, |args| text::pad(args, false)),
    fixed("replace", "aaa", Text, text::replace),
    fixed("instr", "aa", Int64, text::instr),
    fixed("split_part", "aan", Text, text::split_part),
    fixed("concat", "aA+", Text, text::concat).reading_nulls(),
    fixed("like", "aaA", Boolean, text::like),
    fixed("date", "dMM", Date, time::date),
    fixed("datetime", "dMM", Timestamp, time::datetime),
    fixed("year", "d", Int64, |args| time::part(args[0], 0)),
    fixed("month", "d", Int64, |args| time::part(args[0], 1)),
    fixed("day", "d", Int64, |args| time::part(args[0], 2)),
    fixed("hour", "d", Int64, |args| time::part(args[0], 3)),
    fixed("minute", "d", Int64, |args| time::part(args[0], 4)),
    fixed("strftime", "ad", Text, time::strftime),
    fixed("julianday", "d", Float, |args| time::seconds(args[0]).map_or(NULL, |at| float(at / 86_400.0 + 2_440_587.5))),
    fixed("unixepoch", "d", Int64, |args| time::seconds(args[0]).map_or(NULL, |at| int(at.floor() as i64))),
];
