//! Binding calls of functions, and casts.

use super::bind::unsupported;
use super::cell::Cell;
use super::compare::Family;
use super::functions::{FUNCTIONS, Gives};
use super::geometry::MEASURES;
use super::{Binder, Fault, Op, Typed, aggregate, time};
use alidade_message::{Error, error, list};
use alidade_project::FieldType;
use sqlite3_parser::ast::{Distinctness, Expr as Tree, FunctionTail};

/// Each argument of a list or an object is one level of the expression.
const MOST_NESTED: usize = 40;

/// What other dialects call our functions.
const SYNONYMS: [(&str, &str); 22] = [
    ("ifnull", "coalesce"),
    ("if", "iif"),
    ("substring", "substr"),
    ("len", "length"),
    ("char_length", "length"),
    ("strpos", "instr"),
    ("ceiling", "ceil"),
    ("pow", "power"),
    ("log", "log10"),
    ("mod", "%"),
    ("least", "min"),
    ("greatest", "max"),
    ("json_build_array", "json_array"),
    ("json_build_object", "json_object"),
    ("st_minx", "ST_XMin"),
    ("st_miny", "ST_YMin"),
    ("st_maxx", "ST_XMax"),
    ("st_maxy", "ST_YMax"),
    ("mean", "avg"),
    ("stdev", "stddev"),
    ("stddev_samp", "stddev"),
    ("string_agg", "group_concat"),
];

impl Binder<'_> {
    pub(super) fn call(
        &mut self,
        written: &str,
        args: &[Tree],
        distinctness: Option<Distinctness>,
        tail: Option<&FunctionTail>,
    ) -> Result<Typed, Fault> {
        let (span, lower) = (self.source.locate(written, true), written.to_ascii_lowercase());
        let name = SYNONYMS.iter().find(|(other, _)| *other == lower).map_or(&*lower, |(_, ours)| ours);
        let is_scalar = matches!(name, "min" | "max") && args.len() > 1;
        let summary = aggregate::find(name).filter(|_| !is_scalar);
        let measure = MEASURES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        if let (Some(summary), None) = (summary, tail.and_then(|tail| tail.over_clause)) {
            let (distinct, filter) =
                (distinctness == Some(Distinctness::Distinct), tail.and_then(|tail| tail.filter_clause));
            return Ok(Typed { span, ..self.aggregate(summary, args, distinct, filter)? });
        } else if distinctness.is_some() || tail.is_some() {
            return Err(unsupported());
        } else if let Some((_, measure)) = measure {
            return Ok(Typed { span: span.clone(), ..self.measure_call(*measure, written, args, span)? });
        }
        let typed = match (name, args) {
            ("iif", [test, outcome, otherwise]) => self.case(None, &[(test, outcome)], Some(otherwise))?,
            ("coalesce", [_, _, ..]) => {
                let mut args = self.all(args)?;
                let kind = self.unify_outcomes(&mut args.iter_mut().collect::<Vec<_>>())?;
                Typed::new(Op::Coalesce, args, kind)
            }
            ("json_array", _) => self.nested(args, false)?,
            ("json_object", _) if args.len().is_multiple_of(2) => self.nested(args, true)?,
            ("iif" | "coalesce" | "json_object", _) => return Err(wrong_count(name, args.len()).into()),
            _ if FUNCTIONS.iter().all(|function| function.name != name) => return Err(unknown(written).into()),
            _ => {
                let args = self.all(args)?;
                self.apply(name, args)?
            }
        };
        Ok(Typed { span, ..typed })
    }

    /// A list, or an object of keys and values by turns.
    fn nested(&mut self, args: &[Tree], has_keys: bool) -> Result<Typed, Fault> {
        if args.len() > MOST_NESTED {
            return Err(wrong_count(if has_keys { "json_object" } else { "json_array" }, args.len()).into());
        }
        let empty = Op::Constant(Cell::Json(if has_keys { "{}" } else { "[]" }.into()));
        let mut nested = Typed::new(empty, Vec::new(), Some(FieldType::Json));
        for (at, arg) in self.all(args)?.into_iter().enumerate() {
            nested = self.apply(if has_keys && at % 2 == 0 { "AS KEY" } else { "AS ITEM" }, vec![nested, arg])?;
        }
        Ok(nested)
    }

    fn all(&mut self, args: &[Tree]) -> Result<Vec<Typed>, Fault> {
        let bind = |(at, arg)| if at == 0 { self.bind(arg) } else { self.value(arg) };
        args.iter().enumerate().map(bind).collect()
    }

    /// Checks the arguments against the function of this name, which exists.
    pub(super) fn apply(&mut self, name: &str, mut args: Vec<Typed>) -> Result<Typed, Fault> {
        let function = FUNCTIONS.iter().find(|function| function.name == name).ok_or_else(|| unknown(name))?;
        let letters = function.takes.trim_end_matches('+').as_bytes();
        let least = letters.iter().filter(|letter| letter.is_ascii_lowercase()).count();
        if args.len() < least || (args.len() > letters.len() && !function.folds()) {
            return Err(wrong_count(name, args.len()).into());
        }
        for (arg, letter) in args.iter_mut().zip(letters) {
            let is_computed_text = arg.kind.map(Family::of) == Some(Family::Text) && arg.as_constant().is_none();
            match letter.to_ascii_lowercase() {
                b'n' => self.coerce(arg, Family::Number)?,
                b'd' if !is_computed_text => self.coerce(arg, Family::Time)?,
                letter @ (b'f' | b'm') => time::check_literal(letter == b'f', arg.as_constant())?,
                _ => {}
            }
        }
        let kind = match function.gives {
            Gives::Fixed(kind) => Some(kind),
            Gives::Number if args.iter().any(|arg| arg.kind == Some(FieldType::Float)) => Some(FieldType::Float),
            Gives::Number => Some(FieldType::Int64),
            Gives::Argument => self.unify(&mut args.iter_mut().collect::<Vec<_>>())?,
        };
        Ok(Typed::new(Op::Call(function), args, kind))
    }

    pub(super) fn cast(&mut self, operand: &Tree, to: &str) -> Result<Typed, Fault> {
        let (mut operand, lower) = (self.bind(operand)?, to.to_ascii_lowercase());
        let targets: [(&[&str], &str); 7] = [
            (&["int"], "AS INTEGER"),
            (&["char", "text", "string"], "AS TEXT"),
            (&["real", "floa", "doub"], "AS REAL"),
            (&["num", "dec"], "AS NUMERIC"),
            (&["bool"], "AS BOOLEAN"),
            (&["timestamp", "datetime"], "datetime"),
            (&["date"], "date"),
        ];
        let Some((_, name)) = targets.iter().find(|(parts, _)| parts.iter().any(|part| lower.contains(part))) else {
            let error = error!(
                "invalid_expression",
                "CAST takes INTEGER, REAL, NUMERIC, TEXT, BOOLEAN, DATE or TIMESTAMP, not {name}.",
                name = to
            );
            return Err(error.into());
        };
        if operand.kind.map(Family::of) == Some(Family::Time) && name.starts_with("AS") && *name != "AS TEXT" {
            self.coerce(&mut operand, Family::Number)?;
        }
        self.apply(name, vec![operand])
    }
}

pub(super) fn wrong_count(name: &str, given: usize) -> Error {
    let given = alidade_message::count(given, "argument", "arguments");
    error!("invalid_expression", "{name}() does not take {given}.", name = name, given = given)
}

fn unknown(name: &str) -> Error {
    let ours = FUNCTIONS.iter().map(|function| function.name).filter(|name| name.starts_with(char::is_lowercase));
    let all = ["coalesce", "iif", "json_array", "json_object"]
        .into_iter()
        .chain(ours)
        .chain(MEASURES.iter().map(|(name, _)| *name));
    error!(
        "invalid_expression",
        "There is no function {name}. The functions are: {functions}. A query also has: {aggregates}.",
        name = name,
        functions = list(all),
        aggregates = list(aggregate::names())
    )
}
