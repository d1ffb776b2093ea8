//! The functions that compute one value from a group of rows.

use super::call::wrong_count;
use super::cell::{Cell, NULL, float, int, real, whole};
use super::compare::Family;
use super::node::{place_in, push};
use super::{Binder, Fault, Op, Rows, Typed, text};
use alidade_message::{Result, error};
use alidade_project::{Column, FieldType, Value};
use sqlite3_parser::ast::Expr as Tree;

#[derive(Clone, Copy, PartialEq)]
pub enum Summary {
    Count,
    Sum,
    Total,
    Mean,
    Least,
    Greatest,
    Median,
    Percentile,
    Deviation,
    Joined,
    First,
    Mode,
}

const SUMMARIES: [(&str, Summary); 12] = [
    ("count", Summary::Count),
    ("sum", Summary::Sum),
    ("total", Summary::Total),
    ("avg", Summary::Mean),
    ("min", Summary::Least),
    ("max", Summary::Greatest),
    ("median", Summary::Median),
    ("percentile", Summary::Percentile),
    ("stddev", Summary::Deviation),
    ("group_concat", Summary::Joined),
    ("first", Summary::First),
    ("mode", Summary::Mode),
];

pub fn find(name: &str) -> Option<Summary> {
    SUMMARIES.iter().find(|(known, _)| *known == name).map(|(_, summary)| *summary)
}

pub fn names() -> impl Iterator<Item = &'static str> {
    SUMMARIES.iter().map(|(name, _)| *name)
}

pub struct Aggregate {
    summary: Summary,
    pub of: Typed,
    distinct: bool,
    /// The percentile, or the separator.
    option: Cell<'static>,
    pub kind: FieldType,
}

impl PartialEq for Aggregate {
    fn eq(&self, other: &Self) -> bool {
        (self.summary, self.distinct, &self.of.node, &self.option)
            == (other.summary, other.distinct, &other.of.node, &other.option)
    }
}

impl Binder<'_> {
    pub(super) fn aggregate(
        &mut self,
        summary: Summary,
        args: &[Tree],
        distinct: bool,
        filter: Option<&Tree>,
    ) -> Result<Typed, Fault> {
        let name = SUMMARIES[summary as usize].0;
        let Some(mut aggregates) = self.aggregates.take() else {
            let error = error!(
                "invalid_expression",
                "{name}() sums up many rows, so it cannot stand here. Get the figure from a query first, and use that.",
                name = name
            );
            return Err(error.into());
        };
        // Inside, a name is a field even if a result goes by it too: sum(pop) AS pop.
        let aliases = std::mem::take(&mut self.aliases);
        let place =
            self.summarised(summary, args, distinct, filter).map(|aggregate| place_in(&mut aggregates, aggregate));
        let typed = place.map(|at| Typed::new(Op::Aggregate(at), Vec::new(), Some(aggregates[at].kind)));
        (self.aggregates, self.aliases) = (Some(aggregates), aliases);
        typed
    }

    pub fn summarised(
        &mut self,
        summary: Summary,
        args: &[Tree],
        distinct: bool,
        filter: Option<&Tree>,
    ) -> Result<Aggregate, Fault> {
        let (mut of, option) = match (summary, args) {
            (Summary::Count, []) => (Typed::constant(Value::Boolean(true)), NULL),
            (Summary::Median, [of]) => (self.bind(of)?, int(50)),
            (Summary::Joined, [of]) => (self.bind(of)?, Cell::Text(",".into())),
            (Summary::Percentile | Summary::Joined, [of, option]) => {
                (self.bind(of)?, self.value(option)?.as_constant().map_or(NULL, Cell::owning))
            }
            (_, [of]) => (self.bind(of)?, NULL),
            _ => return Err(wrong_count(SUMMARIES[summary as usize].0, args.len()).into()),
        };
        let is_whole = of.kind != Some(FieldType::Float);
        let kind = match summary {
            Summary::Percentile if !(0.0..=100.0).contains(&real(option.value())) => {
                return Err(error!("invalid_expression", "Write percentile(x, p), with p from 0 to 100.").into());
            }
            Summary::Joined if option == NULL => {
                return Err(error!("invalid_expression", "The separator of group_concat must be a fixed text.").into());
            }
            Summary::Count => FieldType::Int64,
            Summary::Joined => FieldType::Text,
            Summary::Least | Summary::Greatest | Summary::First | Summary::Mode => of.column_kind(),
            _ => {
                self.coerce(&mut of, Family::Number)?;
                if summary == Summary::Sum && is_whole { FieldType::Int64 } else { FieldType::Float }
            }
        };
        if let Some(filter) = filter {
            let (kind, args) = (of.kind, vec![self.condition(filter)?, of, Typed::constant(Value::Null)]);
            of = Typed::new(Op::Case { of_base: false }, args, kind);
        }
        Ok(Aggregate { summary, of, distinct, option, kind })
    }
}

impl Aggregate {
    pub fn is_sum(&self) -> bool {
        matches!(self.summary, Summary::Sum | Summary::Total) && !self.distinct
    }

    /// A value for each group. `members` has the rows of one group after another, and `ends` says where each stops.
    pub fn of_groups(&self, rows: &Rows, members: &[usize], ends: &[usize]) -> Result<Column> {
        let input = rows.column(&self.of, &mut members.iter().copied())?;
        let (mut output, mut values, mut start) = (Column::new(self.kind), Vec::new(), 0);
        for &end in ends {
            values.clear();
            values.extend((start..end).map(|row| input.get(row)).filter(|value| !value.is_null()));
            push(&mut output, self.of_all(&mut values).value());
            start = end;
        }
        Ok(output)
    }

    /// Of one group's values, which are not null.
    pub fn of_all<'a>(&self, values: &mut Vec<Value<'a>>) -> Cell<'a> {
        if self.distinct || matches!(self.summary, Summary::Median | Summary::Percentile | Summary::Mode) {
            alidade_project::sort_by(values, |a, b| a.total_cmp(*b));
        }
        if self.distinct {
            values.dedup_by(|a, b| a.total_cmp(*b).is_eq());
        }
        self.of_values(values)
    }

    fn of_values<'a>(&self, values: &[Value<'a>]) -> Cell<'a> {
        let (count, all) = (values.len() as f64, values.iter().copied());
        let total = || sum(&mut all.clone().map(real));
        match self.summary {
            Summary::Count => int(values.len() as i64),
            Summary::Total => float(total()),
            _ if values.is_empty() => NULL,
            Summary::Sum => {
                let exact: Option<i128> = all.clone().map(|value| whole(value).map(i128::from)).sum();
                exact.and_then(|exact| exact.try_into().ok()).map_or_else(|| float(total()), int)
            }
            Summary::First => Cell::Plain(values[0]),
            Summary::Mode => {
                let runs = values.chunk_by(|a, b| a.total_cmp(*b).is_eq());
                runs.rev().max_by_key(|run| run.len()).map_or(NULL, |run| Cell::Plain(run[0]))
            }
            Summary::Mean => float(total() / count),
            Summary::Least => all.min_by(|a, b| a.total_cmp(*b)).map_or(NULL, Cell::Plain),
            Summary::Greatest => all.max_by(|a, b| a.total_cmp(*b)).map_or(NULL, Cell::Plain),
            Summary::Median | Summary::Percentile => {
                let place = real(self.option.value()) / 100.0 * (count - 1.0);
                let (below, above) = (real(values[place as usize]), real(values[place.ceil() as usize]));
                float(if below == above { below } else { below + (above - below) * place.fract() })
            }
            Summary::Deviation => {
                let mean = total() / count;
                float((sum(&mut all.map(|value| (real(value) - mean).powi(2))) / (count - 1.0)).sqrt())
            }
            Summary::Joined => Cell::Text(all.map(text::of).collect::<Vec<_>>().join(&text::of(self.option.value()))),
        }
    }
}

/// Neumaier's summation, which keeps what plain adding would round away.
fn sum(numbers: &mut dyn Iterator<Item = f64>) -> f64 {
    let (sum, lost) = numbers.fold((0.0f64, 0.0), |(sum, lost), number| {
        let next = sum + number;
        (next, lost + if sum.abs() >= number.abs() { sum - next + number } else { number - next + sum })
    });
    if sum.is_finite() { sum + lost } else { sum }
}
