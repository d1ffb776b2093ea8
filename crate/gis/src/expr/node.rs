//! A checked expression, and its value for a row.

use super::cell::{Cell, NULL, boolean, int, truth, whole};
use super::compare::compare;
use super::functions::Function;
use super::geometry::Measure;
use super::library::{Extra, Geometry, System};
use super::{Typed, time};
use alidade_message::{Error, Result, error};
use alidade_project::{Column, Crs, FieldType, Select, Shapes, Table, Value};
use std::cell::{OnceCell, RefCell};
use std::cmp::Ordering;
use std::rc::Rc;

#[derive(Clone, PartialEq)]
pub struct Node {
    pub op: Op,
    pub args: Vec<Node>,
}

#[derive(Clone, PartialEq)]
pub enum Op {
    Constant(Cell<'static>),
    /// A place in [`Inputs`].
    Field(usize),
    Measure(usize),
    /// The feature's id.
    RowId,
    /// The feature's geometry.
    Geometry,
    /// A place among the values that SQLite gives, in a query.
    Given(usize),
    /// A place in [`Rows::aggregates`].
    Aggregate(usize),
    Not,
    /// OR is decided by a true argument, AND by a false one.
    DecidedBy(bool),
    /// The answers for less, equal and greater.
    Compare([bool; 3]),
    /// Equality, with nulls equal to each other.
    Is,
    Between,
    /// Whether the first argument is among the others, or among these constants, which ascend.
    In(Vec<Cell<'static>>),
    /// Pairs of a test and an outcome, then the outcome otherwise. `of_base` puts first the value that tests must equal.
    Case {
        of_base: bool,
    },
    Coalesce,
    Call(&'static Function),
    /// With a place for its value, if that is the same for every row.
    Extra(&'static Extra, Option<Memo>),
}

#[derive(Clone, Default)]
pub struct Memo(Rc<OnceCell<Cell<'static>>>);

impl PartialEq for Memo {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Node {
    pub fn is_constant(&self) -> bool {
        matches!(self.op, Op::Constant(_) | Op::Extra(_, Some(_)))
            || matches!(self.op, Op::Call(_)) && self.args.iter().all(Node::is_constant)
    }
}

/// What one or more expressions read.
#[derive(Default)]
pub struct Inputs {
    fields: Vec<String>,
    measures: Vec<Measure>,
    pub(super) geometry: bool,
}

pub(super) fn place_in<T: PartialEq>(items: &mut Vec<T>, item: T) -> usize {
    items.iter().position(|known| *known == item).unwrap_or_else(|| {
        items.push(item);
        items.len() - 1
    })
}

impl Inputs {
    pub(super) fn field(&mut self, name: &str) -> usize {
        place_in(&mut self.fields, name.into())
    }

    pub(super) fn measure(&mut self, measure: Measure) -> usize {
        place_in(&mut self.measures, measure)
    }

    pub fn select(&self) -> Select<'_> {
        Select { geometry: self.geometry || !self.measures.is_empty(), fields: Some(&self.fields) }
    }
}

/// The columns that nodes refer to.
#[derive(Default)]
pub struct Rows<'a> {
    ids: &'a [u32],
    geometry: Option<&'a (Shapes, Crs)>,
    given: &'a [Cell<'a>],
    fields: Vec<&'a Column>,
    measures: Vec<Column>,
    /// After grouping, a row is a group: these have a value for each, and the other columns are read at `first_rows`.
    pub aggregates: Vec<Column>,
    pub first_rows: Option<Vec<usize>>,
    /// It ends the evaluation.
    fault: RefCell<Option<Error>>,
}

impl<'a> Rows<'a> {
    pub fn new(inputs: &Inputs, table: &'a Table) -> Result<Self> {
        let column = |name: &String| {
            table
                .column(name)
                .ok_or_else(|| error!("unknown_field", "The field \"{field}\" was not loaded.", field = name))
        };
        Ok(Rows {
            ids: &table.ids,
            fields: inputs.fields.iter().map(column).collect::<Result<_>>()?,
            measures: inputs.measures.iter().map(|measure| measure.of(table)).collect::<Result<_>>()?,
            geometry: table.geometry.as_ref(),
            ..Rows::default()
        })
    }

    /// The value of a node that reads nothing but `given`.
    pub fn value_of(node: &Node, given: &[Cell]) -> Result<Cell<'static>> {
        let rows = Rows { given, ..Rows::default() };
        let cell = rows.cell(node, 0).owned();
        rows.finish(cell)
    }

    pub fn matching(&self, condition: &Node, rows: std::ops::Range<usize>) -> Result<Vec<usize>> {
        let matching = rows.filter(|&row| self.is_finishing() && self.test(condition, row) == Some(true)).collect();
        self.finish(matching)
    }

    pub fn column(&self, typed: &Typed, rows: &mut dyn Iterator<Item = usize>) -> Result<Column> {
        let mut column = Column::new(typed.column_kind());
        rows.take_while(|_| self.is_finishing()).for_each(|row| push(&mut column, self.cell(&typed.node, row).value()));
        self.finish(column)
    }

    fn is_finishing(&self) -> bool {
        self.fault.borrow().is_none()
    }

    fn finish<T>(&self, result: T) -> Result<T> {
        self.fault.take().map_or(Ok(result), Err)
    }

    /// Notes a failure, which then counts as null.
    #[cold]
    fn fail(&self, error: Option<Error>) -> Cell<'static> {
        let too_long = || error!("invalid_expression", "The expression makes a text of more than 16 MB.");
        self.fault.borrow_mut().get_or_insert_with(|| error.unwrap_or_else(too_long));
        NULL
    }

    fn test(&self, node: &Node, row: usize) -> Option<bool> {
        let args = &node.args[..];
        match &node.op {
            Op::Not => self.test(&args[0], row).map(|flag| !flag),
            Op::DecidedBy(decisive) => decide(*decisive, args.iter().map(|arg| self.test(arg, row))),
            Op::Compare(answers) => {
                let order = compare(self.cell(&args[0], row).value(), self.cell(&args[1], row).value())?;
                Some(answers[(order as i8 + 1) as usize])
            }
            Op::Is => {
                let (a, b) = (self.cell(&args[0], row), self.cell(&args[1], row));
                let (a, b) = (a.value(), b.value());
                Some(compare(a, b).map_or(a.is_null() && b.is_null(), Ordering::is_eq))
            }
            Op::Between => {
                let subject = self.cell(&args[0], row);
                let order = |edge: usize| compare(subject.value(), self.cell(&args[edge], row).value());
                decide(false, [order(1).map(Ordering::is_ge), order(2).map(Ordering::is_le)].into_iter())
            }
            Op::In(constants) => {
                let subject = self.cell(&args[0], row);
                let subject = subject.value();
                if subject.is_null() && !constants.is_empty() {
                    return None;
                }
                let order = |constant: &Cell| compare(constant.value(), subject).unwrap_or(Ordering::Less);
                let equals = |arg| compare(subject, self.cell(arg, row).value()).map(Ordering::is_eq);
                if constants.binary_search_by(order).is_ok() {
                    Some(true)
                } else {
                    decide(true, args[1..].iter().map(equals))
                }
            }
            _ => truth(self.cell(node, row).value()),
        }
    }

    #[inline]
    fn cell<'s>(&'s self, node: &'s Node, row: usize) -> Cell<'s> {
        match &node.op {
            Op::Constant(cell) => Cell::Plain(cell.value()),
            Op::Field(at) => Cell::Plain(self.fields[*at].get(self.table_row(row))),
            _ => self.computed(node, row),
        }
    }

    fn table_row(&self, row: usize) -> usize {
        self.first_rows.as_ref().map_or(row, |first| first[row])
    }

    fn computed<'s>(&'s self, node: &'s Node, row: usize) -> Cell<'s> {
        let args = &node.args[..];
        match &node.op {
            Op::RowId => Cell::Plain(Value::Int(self.ids[self.table_row(row)].into())),
            Op::Measure(at) => Cell::Plain(self.measures[*at].get(self.table_row(row))),
            Op::Aggregate(at) => Cell::Plain(self.aggregates[*at].get(row)),
            Op::Coalesce => {
                args.iter().map(|arg| self.cell(arg, row)).find(|cell| !cell.value().is_null()).unwrap_or(NULL)
            }
            Op::Case { of_base } => {
                let base = of_base.then(|| self.cell(&args[0], row));
                let holds = |test| match &base {
                    Some(base) => compare(base.value(), self.cell(test, row).value()) == Some(Ordering::Equal),
                    None => self.test(test, row) == Some(true),
                };
                let chosen = args[usize::from(*of_base)..].chunks_exact(2).find(|pair| holds(&pair[0]));
                self.cell(chosen.map_or(&args[args.len() - 1], |pair| &pair[1]), row)
            }
            Op::Call(function) => self.call(function, args, row),
            Op::Geometry | Op::Given(_) | Op::Extra(..) => match self.in_engine(node, row) {
                Ok(Cell::TooLong) => self.fail(None),
                Ok(cell) => cell,
                Err(error) => self.fail(Some(error)),
            },
            _ => self.test(node, row).map_or(NULL, boolean),
        }
    }

    fn in_engine<'s>(&'s self, node: &'s Node, row: usize) -> Result<Cell<'s>> {
        alidade_message::require_engine!();
        let apply = |extra: &Extra| extra.apply(&node.args.iter().map(|arg| self.cell(arg, row)).collect::<Vec<_>>());
        match (&node.op, self.geometry) {
            (Op::Given(at), _) => Ok(self.given[*at].clone()),
            (Op::Extra(extra, None), _) => apply(extra),
            (Op::Extra(extra, Some(Memo(memo))), _) => match memo.get() {
                Some(cell) => Ok(cell.clone()),
                None => apply(extra).map(|cell| memo.get_or_init(|| cell).clone()),
            },
            (_, Some((shapes, crs))) => Ok(Geometry::copy_of(shapes.get(self.table_row(row)), &System::of(crs)?)),
            (_, None) => Err(error!("no_geometry", "The layer's geometry was not loaded.")),
        }
    }

    fn call(&self, function: &Function, args: &[Node], row: usize) -> Cell<'static> {
        let apply = |values: &[Value]| {
            if function.null_in_null_out && values.iter().any(|value| value.is_null()) {
                return NULL;
            }
            match (function.apply)(values) {
                Cell::TooLong => self.fail(None),
                result => result,
            }
        };
        let arg = |at: usize| self.cell(&args[at], row);
        match args.len() {
            0 => apply(&[]),
            1 => apply(&[arg(0).value()]),
            3 if !function.folds() => apply(&[arg(0).value(), arg(1).value(), arg(2).value()]),
            all => {
                let first = apply(&[arg(0).value(), arg(1).value()]);
                (2..all).fold(first, |so_far, at| apply(&[so_far.value(), arg(at).value()]))
            }
        }
    }
}

/// Three-valued OR when `decisive` is true, AND when it is false.
#[inline]
fn decide(decisive: bool, answers: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    let mut undecided = Some(!decisive);
    for answer in answers {
        match answer {
            None => undecided = None,
            Some(flag) if flag == decisive => return answer,
            Some(_) => {}
        }
    }
    undecided
}

/// Appends a value of the column's family, which an overflow or a choice may have left narrower or wider than it.
pub fn push(column: &mut Column, value: Value) {
    match (column.kind(), value) {
        (FieldType::Int32 | FieldType::Int64, Value::Float(_)) => {
            *column = Column::from_values(FieldType::Float, column.iter().chain([value]));
        }
        (FieldType::Int32 | FieldType::Int64 | FieldType::Float, Value::Boolean(_)) => {
            column.push(whole(value).map_or(NULL, int).value());
        }
        (FieldType::Timestamp, Value::Date(_)) => column.push(time::datetime(&[value]).value()),
        (FieldType::Json, Value::Text(json)) => column.push(Value::Json(json)),
        _ => column.push(value),
    }
}
