//! The functions that only the engine module can run. The core knows their names and types, so it can check a call.

mod calendar;
mod geometry;
mod json;
mod patterns;
mod spatial;
mod surroundings;
mod words;

pub(crate) use geometry::Geometry;
pub(crate) use spatial::SPATIAL_SUMMARIES;
pub use surroundings::{Remarks, begin_job, end_job};
pub(crate) use surroundings::{System, warn};

use super::cell::{Cell, NULL, real};
use alidade_message::{Result, engine};
use alidade_project::FieldType;
use std::borrow::Cow;

type Answer = Result<Cell<'static>>;
type Body = fn(Args) -> Answer;

pub struct Extra {
    pub name: &'static str,
    /// As for a [`Function`](super::functions::Function), with `g`eometry and `c`RS. After a `*`, the last repeats.
    pub takes: &'static str,
    /// `None` for geometry.
    pub gives: Option<FieldType>,
    null_in_null_out: bool,
    /// `None` in the core, which drops it and all that it calls.
    body: Option<Body>,
}

const fn extra(name: &'static str, takes: &'static str, gives: FieldType, body: Body) -> Extra {
    Extra { gives: Some(gives), ..shaping(name, takes, body) }
}

const fn shaping(name: &'static str, takes: &'static str, body: Body) -> Extra {
    Extra { name, takes, gives: None, null_in_null_out: true, body: if engine::IS_HERE { Some(body) } else { None } }
}

impl Extra {
    const fn reading_nulls(self) -> Extra {
        Extra { null_in_null_out: false, ..self }
    }

    pub fn apply(&self, args: &[Cell]) -> Answer {
        match self.body {
            _ if self.null_in_null_out && args.iter().any(|arg| arg.value().is_null()) => Ok(NULL),
            Some(body) => body(Args(args)),
            None => Err(engine::missed()),
        }
    }
}

impl PartialEq for Extra {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

pub fn all() -> impl Iterator<Item = &'static Extra> {
    [words::WORDS, patterns::PATTERNS, calendar::CALENDAR, json::JSON, spatial::SPATIAL].into_iter().flatten()
}

pub fn find(name: &str) -> Option<&'static Extra> {
    all().find(|extra| extra.name.eq_ignore_ascii_case(name))
}

/// The arguments of a call, whose number and types have been checked.
#[derive(Clone, Copy)]
struct Args<'a>(&'a [Cell<'a>]);

impl<'a> Args<'a> {
    fn value(self, at: usize) -> alidade_project::Value<'a> {
        self.0[at].value()
    }

    fn text(self, at: usize) -> Cow<'a, str> {
        super::text::of(self.value(at))
    }

    fn text_or(self, at: usize, otherwise: &'a str) -> Cow<'a, str> {
        if at < self.0.len() { self.text(at) } else { otherwise.into() }
    }

    fn number(self, at: usize) -> f64 {
        real(self.value(at))
    }

    fn geometry(self, at: usize) -> &'a Geometry {
        Geometry::in_cell(&self.0[at]).expect("the argument was checked to be geometry")
    }
}

fn text(text: impl Into<String>) -> Answer {
    let text = text.into();
    Ok(if text.len() > super::cell::LONGEST_TEXT { Cell::TooLong } else { Cell::Text(text) })
}
