//! What SQLite calls while a query runs, and how our values look to it.
//!
//! A boolean is 0 or 1, a date its days since 1970, and a timestamp a text that sorts by instant. A geometry stays
//! here, and SQLite has only its number: that of an input and a row, or below zero its place among the kept values.

use super::Type;
use super::near::NearIndex;
use crate::expr::cell::{Cell, NULL, real};
use crate::expr::library::{Geometry, SPATIAL_SUMMARIES, System};
use crate::expr::{Aggregate, Node, Rows};
use alidade_message::{Result, bail, grouped};
use alidade_project::{FieldType, Shapes, Timestamp, Value};
use alidade_sqlite::{Batch, Cell as Stored};
use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

/// Of what a query computes and keeps until its end.
const MOST_BYTES: usize = 1 << 30;
/// A geometry with no more vertices than this is quicker to copy again than to keep.
const FEW_VERTICES: usize = 8;
const MICROS_A_DAY: i64 = 86_400_000_000;

#[derive(PartialEq)]
pub enum Action {
    /// With `is_timestamp`, a date becomes its midnight.
    Evaluate {
        node: Node,
        given: Vec<Type>,
        is_timestamp: bool,
    },
    /// Counts so many pairs of rows against the limit, and is true.
    Count(u64),
    /// Gives a JSON list of rowids, from the index that this step made.
    Near {
        index: usize,
        is_planar: bool,
    },
    /// Gives the number of its argument among the kept values. The rest take a list of those.
    Keep(Type),
    Summarise(Aggregate),
    JoinJson {
        is_list: bool,
        is_distinct: bool,
    },
    JoinGeometry(usize),
}

#[derive(Default)]
pub struct Runtime {
    pub actions: Vec<Action>,
    /// Of each input, if it is read.
    pub geometry: Vec<Option<(Shapes, Rc<System>)>>,
    pub indexes: RefCell<HashMap<usize, NearIndex>>,
    /// If equal geometries need one number: the first of each, by its bytes.
    pub firsts: Option<RefCell<HashMap<Vec<u8>, i64>>>,
    pub most_pairs: u64,
    pub pairs: std::cell::Cell<u64>,
    pub bytes: std::cell::Cell<usize>,
    pub kept: RefCell<Vec<Cell<'static>>>,
    /// Geometry of the inputs, with the indexes that comparing it has called for.
    pub copies: RefCell<HashMap<i64, Cell<'static>>>,
    /// The last list that each action summed up, and its answer. A window asks again for each row.
    pub latest: RefCell<HashMap<usize, (String, Cell<'static>)>>,
}

impl Runtime {
    pub fn call(&self, args: &[Stored], out: &mut Batch) -> Result<()> {
        let [Stored::Int(which), args @ ..] = args else { unreachable!("each call names its action first") };
        let mut is_timestamp = false;
        let cell = match &self.actions[*which as usize] {
            Action::Evaluate { node, given, is_timestamp: wanted } => {
                is_timestamp = *wanted;
                Rows::value_of(node, &args.iter().zip(given).map(|(arg, &of)| self.read(arg, of)).collect::<Vec<_>>())?
            }
            Action::Count(pairs) => self.count(*pairs).map(|()| Cell::Plain(Value::Int(1)))?,
            Action::Near { index, is_planar } => self.near(*index, *is_planar, args)?,
            Action::Keep(_) if args[0] == Stored::Null => NULL,
            Action::Keep(of) => Cell::Plain(Value::Int(self.keep(self.read(&args[0], *of).owned())?)),
            _ => self.finish(*which as usize, if let Stored::Text(list) = &args[0] { list } else { "" })?,
        };
        match (Geometry::in_cell(&cell), cell.value()) {
            (Some(geometry), _) => {
                let number =
                    self.first_like(geometry.shapes(), 0, &geometry.system, &|| Ok(!self.keep(cell.clone())?))?;
                out.push(Stored::Int(number));
            }
            (None, Value::Date(days)) if is_timestamp => {
                out.push(stored(Value::Timestamp(Timestamp { micros: i64::from(days) * MICROS_A_DAY, offset: None })));
            }
            (None, value) => out.push(stored(value)),
        }
        Ok(())
    }

    pub fn read<'a>(&self, stored: &'a Stored, of: Type) -> Cell<'a> {
        Cell::Plain(match (stored, of.kind) {
            (Stored::Int(number), _) if of.is_geometry => return self.geometry_of(*number),
            (Stored::Int(flag), Some(FieldType::Boolean)) => Value::Boolean(*flag != 0),
            (Stored::Int(days), Some(FieldType::Date | FieldType::Timestamp)) => Value::Date(*days as i32),
            (Stored::Int(number), _) => Value::Int(*number),
            (Stored::Float(number), _) => Value::Float(*number),
            (Stored::Text(text), Some(FieldType::Timestamp)) => timestamp(text).map_or(Value::Null, Value::Timestamp),
            (Stored::Text(text), Some(FieldType::Json)) => Value::Json(text),
            (Stored::Text(text), _) => Value::Text(text),
            (Stored::Null | Stored::Blob(_), _) => Value::Null,
        })
    }

    /// The number of an input's geometry.
    pub fn number_of(&self, input: usize, row: usize) -> Stored<'static> {
        let number = (input as i64) << 32 | row as i64;
        match &self.geometry[input] {
            Some((shapes, system)) if shapes.get(row).is_some() => {
                Stored::Int(self.first_like(shapes, row, system, &|| Ok(number)).unwrap_or(number))
            }
            _ => Stored::Null,
        }
    }

    pub fn system_of(&self, number: i64) -> Option<Rc<System>> {
        match number < 0 {
            true => Some(Geometry::in_cell(&self.geometry_of(number))?.system.clone()),
            false => Some(self.geometry[(number >> 32) as usize].as_ref()?.1.clone()),
        }
    }

    fn first_like(&self, shapes: &Shapes, row: usize, system: &System, new: &dyn Fn() -> Result<i64>) -> Result<i64> {
        let Some((firsts, shape)) = self.firsts.as_ref().zip(shapes.get(row)) else { return new() };
        let mut key = std::ptr::from_ref(system).addr().to_le_bytes().to_vec();
        alidade_formats::wkb::write(&mut key, shape);
        let known = firsts.borrow().get(&key).copied();
        known.map_or_else(|| new().inspect(|&number| _ = firsts.borrow_mut().insert(key, number)), Ok)
    }

    fn geometry_of(&self, number: i64) -> Cell<'static> {
        if number < 0 {
            return self.kept.borrow()[!number as usize].clone();
        }
        let (shapes, system) = self.geometry[(number >> 32) as usize].as_ref().expect("it was numbered");
        let shape = shapes.get(number as u32 as usize);
        match shape.is_some_and(|shape| shape.vertices().len() > FEW_VERTICES) {
            true => self.copies.borrow_mut().entry(number).or_insert_with(|| Geometry::copy_of(shape, system)).clone(),
            false => Geometry::copy_of(shape, system),
        }
    }

    fn keep(&self, cell: Cell<'static>) -> Result<i64> {
        self.hold(weight(&cell))?;
        let mut kept = self.kept.borrow_mut();
        kept.push(cell);
        Ok(kept.len() as i64 - 1)
    }

    pub fn hold(&self, bytes: usize) -> Result<()> {
        self.bytes.set(self.bytes.get().saturating_add(bytes));
        if self.bytes.get() > MOST_BYTES {
            bail!("too_large", "The query makes more than 1 GB of values. Select fewer rows, or use an algorithm.");
        }
        Ok(())
    }

    fn count(&self, pairs: u64) -> Result<()> {
        self.pairs.set(self.pairs.get() + pairs);
        if self.pairs.get() > self.most_pairs {
            bail!(
                "too_costly",
                "The query was stopped after comparing {pairs} pairs of rows. A join is indexed when its condition has a.x = b.y, a test such as ST_Intersects(a.geometry, b.geometry), or ST_DWithin. For the closest feature run the algorithm nearest, and for all distances distance_matrix. A recursive query needs a condition that ends it.",
                pairs = grouped(self.most_pairs)
            );
        }
        Ok(())
    }

    fn near(&self, index: usize, is_planar: bool, args: &[Stored]) -> Result<Cell<'static>> {
        let (probe, reach) =
            (self.read(&args[0], Type::GEOMETRY), args.get(1).map(|arg| real(self.read(arg, Type::default()).value())));
        let Some(probe) = Geometry::in_cell(&probe) else { return Ok(NULL) };
        let lookup = |number, visit: &mut dyn FnMut(&Geometry) -> Result<()>| {
            Geometry::in_cell(&self.geometry_of(number)).map_or(Ok(()), visit)
        };
        let mut indexes = self.indexes.borrow_mut();
        let rows = indexes.get_mut(&index).expect("its step came first").search(probe, reach, is_planar, &lookup)?;
        Ok(Cell::Text(format!("{rows:?}")))
    }

    fn finish(&self, which: usize, list: &str) -> Result<Cell<'static>> {
        // Handing a list over costs about as much as a pair for every so many bytes.
        self.count(list.len() as u64 / 2000)?;
        if let Some((_, cell)) = self.latest.borrow().get(&which).filter(|(latest, _)| latest == list) {
            return Ok(cell.clone());
        }
        let kept = self.kept.borrow();
        let cells: Vec<&Cell> = list.split(',').filter_map(|number| kept.get(number.parse::<usize>().ok()?)).collect();
        self.count(cells.len() as u64 / 4)?;
        let cell = match &self.actions[which] {
            Action::Summarise(aggregate) => {
                aggregate.of_all(&mut cells.iter().map(|cell| cell.value()).collect()).owned()
            }
            Action::JoinGeometry(_) if cells.is_empty() => NULL,
            Action::JoinGeometry(at) => {
                SPATIAL_SUMMARIES[*at].1(&cells.iter().filter_map(|cell| Geometry::in_cell(cell)).collect::<Vec<_>>())?
            }
            Action::JoinJson { is_list, is_distinct } => {
                let mut seen = HashSet::new();
                let pieces = cells
                    .iter()
                    .filter_map(|cell| if let Cell::Json(one) = cell { one.get(1..one.len() - 1) } else { None });
                let pieces: Vec<_> =
                    pieces.filter(|piece| !piece.is_empty() && (!is_distinct || seen.insert(*piece))).collect();
                Cell::Json(if *is_list {
                    format!("[{}]", pieces.join(","))
                } else {
                    format!("{{{}}}", pieces.join(","))
                })
            }
            _ => unreachable!("the others take no list"),
        };
        self.latest.borrow_mut().insert(which, (list.into(), cell.clone()));
        Ok(cell)
    }
}

/// Roughly, in bytes.
pub fn weight(cell: &Cell) -> usize {
    match (Geometry::in_cell(cell), cell.value()) {
        (Some(geometry), _) => 300 + 16 * geometry.shape().vertices().len(),
        (None, Value::Text(text) | Value::Json(text)) => 24 + text.len(),
        _ => 24,
    }
}

pub fn stored(value: Value<'_>) -> Stored<'_> {
    match value {
        Value::Null => Stored::Null,
        Value::Boolean(flag) => Stored::Int(flag.into()),
        Value::Int(number) => Stored::Int(number),
        Value::Float(number) => Stored::Float(number),
        Value::Text(text) | Value::Json(text) => Stored::Text(text.into()),
        Value::Date(days) => Stored::Int(days.into()),
        Value::Timestamp(Timestamp { micros, offset }) => {
            let offset = offset.map(|minutes| minutes.to_string()).unwrap_or_default();
            Stored::Text(format!("{:016x}{offset}", micros.cast_unsigned() ^ 1 << 63).into())
        }
    }
}

fn timestamp(text: &str) -> Option<Timestamp> {
    let (instant, offset) = text.split_at_checked(16)?;
    Some(Timestamp {
        micros: (u64::from_str_radix(instant, 16).ok()? ^ 1 << 63).cast_signed(),
        offset: offset.parse().ok(),
    })
}
