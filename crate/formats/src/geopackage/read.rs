use super::catalogue::{self, Declared, Entry};
use super::geometry;
use crate::cells::{MICROS_PER_DAY, moment};
use crate::growing_column::GrowingColumn;
use crate::tally::Tally;
use crate::{FileLayer, Host, limits, wkb};
use alidade_message::{Error, Message, Result, bail, error, msg};
use alidade_project::{Column, Crs, FieldRole, FieldType, Table, Timestamp, Value};
use alidade_sqlite::{Cell, Database, identifier};
use std::fmt::Write;

pub fn read(file: &[u8], host: &dyn Host, progress: &dyn Fn(f64)) -> Result<Vec<FileLayer>> {
    check_length(file)?;
    let damaged = |error: Error| match &*error.kind {
        "sqlite" => error!("invalid_file", "It is damaged.").then(error.into_message()),
        _ => error,
    };
    let (database, mut warnings) = (super::open(file, host).map_err(damaged)?, Vec::new());
    let (entries, is_package) = catalogue::entries(&database, &mut warnings).map_err(damaged)?;
    let counts = entries.iter().map(|entry| catalogue::count_rows(&database, entry));
    let total = counts.sum::<Result<usize>>().map_err(damaged)?.max(1) as f64;
    let (mut layers, mut done, mut bytes) = (Vec::new(), 0, 0);
    for entry in &entries {
        let mut count = |row: &[Cell]| {
            done += 1;
            if done % 4096 == 0 {
                progress((f64::from(done) / total).min(1.0));
            }
            // A view can make any amount of text from a small file.
            bytes += row.iter().map(size).sum::<usize>() * usize::from(entry.is_view);
            limits::check_size(bytes)
        };
        match layer(&database, entry, is_package, &mut count) {
            Ok(layer) => layers.push(layer),
            Err(error) if entry.is_view && error.kind == "sqlite" && entries.len() > 1 => {
                warnings.push(msg!("The view \"{name}\" was left out.", name = &entry.name).then(error.into_message()));
            }
            Err(error) => {
                let place = msg!("The table \"{name}\" cannot be read.", name = &entry.name);
                return Err(damaged(error).reworded(|cause| place.then(cause)));
            }
        }
    }
    let Some(first) = layers.first_mut() else { bail!("invalid_file", "It holds no table that can be read.") };
    first.receipt.warnings.append(&mut warnings);
    Ok(layers)
}

fn size(cell: &Cell) -> usize {
    match cell {
        Cell::Text(text) => text.len(),
        Cell::Blob(bytes) => bytes.len(),
        _ => 8,
    }
}

/// SQLite would read a cut page as zeros.
fn check_length(file: &[u8]) -> Result<()> {
    let number = |at: usize, size: usize| file[at..at + size].iter().fold(0, |sum, &byte| sum << 8 | u64::from(byte));
    let page = || if number(16, 2) == 1 { 65_536 } else { number(16, 2) };
    let pages = || if number(24, 4) == number(92, 4) { number(28, 4) } else { 1 };
    if file.len() < 512 || (file.len() as u64) < page() * pages() {
        bail!("invalid_file", "It ends too soon, as after a download that was cut short.");
    }
    Ok(())
}

fn layer(
    database: &Database,
    entry: &Entry,
    is_package: bool,
    count: &mut dyn FnMut(&[Cell]) -> Result<()>,
) -> Result<FileLayer> {
    let mut declared = catalogue::declared(database, &entry.name)?;
    let is_geometry =
        |column: &Declared| entry.geometry.as_ref().is_some_and(|own| own.eq_ignore_ascii_case(&column.name));
    let geometry = declared.iter().position(is_geometry).map(|at| declared.remove(at));
    let names: Vec<_> = declared.iter().chain(&geometry).map(|column| identifier(&column.name)).collect();
    // Without an order, SQLite may read a covering index instead.
    let key = declared.iter().position(|column| column.is_key);
    let order = key.map_or(String::new(), |at| format!(" ORDER BY {}", names[at]));
    let sql = format!("SELECT {} FROM {}{order}", names.join(", "), identifier(&entry.name));

    let mut fields: Vec<_> = declared.into_iter().map(|column| Gathered::new(column, entry)).collect();
    let (mut shapes, mut rows) = (geometry.map(|_| wkb::Reader::default()), 0);
    database.query(&sql, &mut |row| {
        fields.iter_mut().zip(row).for_each(|(field, cell)| field.set(rows, cell));
        match (&mut shapes, row.last()) {
            (Some(shapes), Some(Cell::Blob(blob))) => geometry::read(shapes, blob)?,
            (Some(shapes), Some(Cell::Null)) => shapes.row(None)?,
            (Some(_), _) => bail!("invalid_file", "The geometry of row {row} is not binary.", row = rows + 1),
            (None, _) => {}
        }
        rows += 1;
        limits::check_table(rows, fields.len())?;
        count(row)
    })?;

    let (mut table, mut warnings) = (Table::with_rows(rows), Vec::new());
    table.geometry = shapes.map(|shapes| (shapes.finish(&mut warnings), Crs::wgs84()));
    for (at, field) in fields.into_iter().enumerate() {
        let (name, column) = field.finish(rows, &mut warnings);
        let is_id = key == Some(at) && (is_package || name == "ogc_fid");
        match ids(&name, &column).filter(|_| is_id) {
            Some(ids) => table.ids = ids,
            None => {
                table.add_field(&name, column);
                table.fields.last_mut().filter(|_| is_id).into_iter().for_each(|id| id.role = FieldRole::FeatureId);
            }
        }
    }
    let mut layer = FileLayer { name: entry.name.clone(), table, crs: entry.crs.clone(), ..FileLayer::default() };
    if entry.crs.is_none() && layer.table.geometry.is_some() {
        layer.receipt.notes.push(msg!("It does not say which coordinate system it is in."));
    }
    let named = |warning| msg!("In \"{table}\": {warning}", table = &entry.name, warning = warning);
    layer.receipt.warnings = warnings.into_iter().map(named).collect();
    Ok(layer)
}

/// A key that only numbers the features gives their ids. One with a name of its own, such as `parcel`, stays a field.
fn ids(name: &str, key: &Column) -> Option<Vec<u32>> {
    let name = name.to_ascii_lowercase();
    let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '_');
    let id = |value| match value {
        Value::Int(id @ 1..=0x7fff_ffff) => Some(id as u32),
        _ => None,
    };
    matches!(stem, "fid" | "ogc_fid").then(|| key.iter().map(id).collect())?
}

/// SQLite lets any column hold any value, so one that is not as declared widens the field.
struct Gathered {
    name: String,
    kind: Option<FieldType>,
    column: GrowingColumn,
    binary: Tally,
    garbled: Tally,
}

impl Gathered {
    fn new(Declared { name, kind, .. }: Declared, entry: &Entry) -> Self {
        let kind = if entry.json_columns.contains(&name) { Some(FieldType::Json) } else { kind };
        Gathered { name, kind, column: GrowingColumn::new(), binary: Tally::default(), garbled: Tally::default() }
    }

    fn set(&mut self, row: usize, cell: &Cell) {
        let mut digits = String::new();
        let value = match (cell, self.kind) {
            (Cell::Null, _) => return,
            (Cell::Int(flag @ (0 | 1)), Some(FieldType::Boolean)) => Value::Boolean(*flag == 1),
            (Cell::Int(number), _) => Value::Int(*number),
            (Cell::Float(number), _) => Value::Float(*number),
            (Cell::Text(text), kind) => {
                if text.contains(char::REPLACEMENT_CHARACTER) {
                    self.garbled.add(row);
                }
                kind.and_then(|kind| typed(text, kind)).unwrap_or(Value::Text(text))
            }
            (Cell::Blob(bytes), _) => {
                self.binary.add(row);
                bytes.iter().for_each(|byte| write!(digits, "{byte:02X}").expect("a string takes any text"));
                Value::Text(&digits)
            }
        };
        self.column.set(row, value);
    }

    fn finish(self, rows: usize, warnings: &mut Vec<Message>) -> (String, Column) {
        let field = &self.name;
        self.binary.report(warnings, msg!("Binary values of \"{field}\" became hexadecimal text.", field = field));
        self.garbled.report(warnings, msg!("\"{field}\" has characters that could not be read.", field = field));
        if self.column.mixed {
            warnings.push(msg!("\"{field}\" holds values of several types, so it is text.", field = field));
        }
        let column = self.column.finish(rows);
        let is_narrow = |kind| (kind, column.kind()) == (FieldType::Int64, FieldType::Int32);
        match self.kind.filter(|&kind| is_narrow(kind) || column.iter().all(Value::is_null)) {
            Some(kind) => (self.name, Column::from_values(kind, column.iter())),
            None => (self.name, column),
        }
    }
}

fn typed(text: &str, kind: FieldType) -> Option<Value<'_>> {
    match kind {
        FieldType::Text => None,
        _ if text.is_empty() => Some(Value::Null),
        FieldType::Json => serde_json::from_str::<serde_json::Value>(text).ok().map(|_| Value::Json(text)),
        FieldType::Boolean => text.to_ascii_lowercase().parse().ok().map(Value::Boolean),
        FieldType::Date | FieldType::Timestamp => {
            match moment(text, true).filter(|_| text.get(4..5).is_some_and(|mark| "-/".contains(mark)))? {
                Value::Date(days) if kind == FieldType::Timestamp => {
                    Some(Value::Timestamp(Timestamp { micros: i64::from(days) * MICROS_PER_DAY, offset: None }))
                }
                time => Some(time),
            }
        }
        _ => None,
    }
}
