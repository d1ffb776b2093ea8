use super::geometry::Transcoder;
use super::view::{View, damaged, take, take_counted};
use super::{ColumnType, MAGIC, index, slot};
use crate::cells::{MICROS_PER_DAY, moment, stored};
use crate::{FileLayer, limits, wkb};
use alidade_message::{Result, bail, count, msg};
use alidade_project::{Column, Crs, FieldType, Receipt, Table, Timestamp, Value};

pub fn read(bytes: &[u8], progress: &dyn Fn(f64)) -> Result<FileLayer> {
    let mut rest = bytes;
    let version = take::<8>(&mut rest)?[3];
    if version != MAGIC[3] && version != 2 {
        bail!("unsupported_format", "It is FlatGeobuf version {version}, and 3 is read.", version = u32::from(version));
    }
    let header = View::root(take_counted(&mut rest, 1)?)?;
    // 0 if the writer did not know.
    let promised = header.scalar(slot::header::FEATURES_COUNT)?.map_or(0, u64::from_le_bytes);
    let node_size = header.scalar(slot::header::INDEX_NODE_SIZE)?.map_or(index::NODE_SIZE, u16::from_le_bytes);
    if promised > 0 && node_size > 0 {
        let length = usize::try_from(index::length(promised, node_size)).ok();
        rest = length.and_then(|length| rest.get(length..)).ok_or_else(damaged)?;
    }

    let mut rows = Rows {
        kind: header.byte(slot::header::GEOMETRY_TYPE)?,
        fields: Vec::new(),
        columns: Vec::new(),
        shapes: wkb::Reader::default(),
        transcoder: Transcoder::new(),
        count: 0,
    };
    rows.columns = declare(header, slot::header::COLUMNS, &mut rows.fields, false)?;
    while !rest.is_empty() && (promised == 0 || (rows.count as u64) < promised) {
        let row = rows.count + 1;
        take_counted(&mut rest, 1)
            .and_then(|feature| rows.add(feature))
            .map_err(|error| error.reworded(|cause| msg!("Feature {row} cannot be read.", row = row).then(cause)))?;
        if row.is_multiple_of(4096) {
            progress(1.0 - rest.len() as f64 / bytes.len() as f64);
        }
    }
    if (rows.count as u64) < promised {
        bail!(
            "invalid_file",
            "It is cut short: it ends after {features}.",
            features = count(rows.count, "feature", "features")
        );
    }

    let (mut table, mut receipt, crs) = (Table::with_rows(rows.count), Receipt::default(), crs(header)?);
    let shapes = rows.shapes.finish(&mut receipt.warnings);
    if rows.kind != 0 || crs.is_some() || shapes.iter().any(|shape| shape.is_some()) {
        table.geometry = Some((shapes, Crs::wgs84()));
        if crs.is_none() {
            receipt.notes.push(msg!("It does not say which coordinate system it is in."));
        }
    }
    if header.byte(slot::header::HAS_T)? != 0 || header.byte(slot::header::HAS_TM)? != 0 {
        receipt.warnings.push(msg!("The time at each vertex was left out."));
    }
    if !rest.is_empty() {
        receipt.warnings.push(msg!("There are bytes after its last feature, which were left out."));
    }
    for field in rows.fields {
        let (name, column) = field.finish(rows.count, &mut receipt);
        table.add_field(&name, column);
    }
    Ok(FileLayer { name: header.text(slot::header::NAME)?.trim().into(), table, crs, receipt, ..FileLayer::default() })
}

fn crs(header: View) -> Result<Option<String>> {
    let Some(crs) = header.table(slot::header::CRS)? else { return Ok(None) };
    let (authority, wkt) = (crs.text(slot::crs::ORG)?.to_ascii_uppercase(), crs.text(slot::crs::WKT)?);
    let code = match crs.scalar(slot::crs::CODE)?.map_or(0, i32::from_le_bytes) {
        0 => crs.text(slot::crs::CODE_STRING)?,
        code => code.to_string(),
    };
    let authority = if authority.is_empty() { "EPSG" } else { &authority };
    // The text also serves for a code that is newer than our table, but the commonest code needs no table.
    Ok(match (authority, &*code) {
        ("EPSG", "4326") | ("OGC", "CRS84") => Some(Crs::wgs84().id),
        _ if !wkt.trim().is_empty() => Some(wkt),
        (_, "") => None,
        _ => Some(format!("{authority}:{code}")),
    })
}

struct Rows {
    /// The header's geometry type.
    kind: u8,
    fields: Vec<Gathered>,
    /// The field of each of the header's columns.
    columns: Vec<usize>,
    shapes: wkb::Reader,
    transcoder: Transcoder,
    count: usize,
}

impl Rows {
    fn add(&mut self, bytes: &[u8]) -> Result<()> {
        let feature = View::root(bytes)?;
        let own = declare(feature, slot::feature::COLUMNS, &mut self.fields, true)?;
        limits::check_table(self.count + 1, self.fields.len())?;
        let geometry = feature.table(slot::feature::GEOMETRY)?;
        geometry.map(|geometry| self.transcoder.feature(geometry, self.kind, bytes.len())).transpose()?;
        self.shapes.row(geometry.map(|_| &*self.transcoder.wkb))?;
        let columns = if own.is_empty() { &self.columns } else { &own };
        let mut properties = feature.items::<1>(slot::feature::PROPERTIES)?.as_flattened();
        // Early writers left a byte of padding.
        while properties.len() > 1 {
            let column = columns.get(usize::from(u16::from_le_bytes(take(&mut properties)?))).ok_or_else(damaged)?;
            self.fields[*column].read(self.count, &mut properties)?;
        }
        self.count += 1;
        Ok(())
    }
}

/// The field of each column that a table declares. A feature's own columns `share` the fields that are there.
fn declare(table: View, slot: u16, fields: &mut Vec<Gathered>, share: bool) -> Result<Vec<usize>> {
    let columns = table.tables(slot)?;
    limits::check_table(0, columns.len())?;
    let field = |column: Result<View>| {
        let column = column?;
        if column.items::<1>(slot::column::NAME)?.len() > usize::from(u16::MAX) {
            return Err(damaged());
        }
        let name = column.text(slot::column::NAME)?;
        let kind = ColumnType::coded(column.byte(slot::column::TYPE)?).ok_or_else(damaged)?;
        let known = share.then(|| fields.iter().position(|field| field.name == name && field.kind == kind)).flatten();
        Ok(known.unwrap_or_else(|| {
            fields.push(Gathered::new(name, kind));
            fields.len() - 1
        }))
    };
    columns.map(field).collect()
}

struct Gathered {
    name: String,
    kind: ColumnType,
    column: Column,
    is_garbled: bool,
}

impl Gathered {
    fn new(name: String, kind: ColumnType) -> Gathered {
        use ColumnType::*;
        let column = Column::new(match kind {
            Bool => FieldType::Boolean,
            Byte | UByte | Short | UShort | Int => FieldType::Int32,
            UInt | Long => FieldType::Int64,
            Float | Double => FieldType::Float,
            Json => FieldType::Json,
            ULong | String | DateTime | Binary => FieldType::Text,
        });
        Gathered { name, kind, column, is_garbled: false }
    }

    fn pad(&mut self, rows: usize) {
        (self.column.len()..rows).for_each(|_| self.column.push(Value::Null));
    }

    fn read(&mut self, row: usize, rest: &mut &[u8]) -> Result<()> {
        if self.column.len() > row {
            return Err(damaged());
        }
        self.pad(row);
        let text;
        self.column.push(match self.kind {
            ColumnType::Bool => Value::Boolean(take(rest)? != [0]),
            ColumnType::Byte => Value::Int(i8::from_le_bytes(take(rest)?).into()),
            ColumnType::UByte => Value::Int(u8::from_le_bytes(take(rest)?).into()),
            ColumnType::Short => Value::Int(i16::from_le_bytes(take(rest)?).into()),
            ColumnType::UShort => Value::Int(u16::from_le_bytes(take(rest)?).into()),
            ColumnType::Int => Value::Int(i32::from_le_bytes(take(rest)?).into()),
            ColumnType::UInt => Value::Int(u32::from_le_bytes(take(rest)?).into()),
            ColumnType::Long => Value::Int(i64::from_le_bytes(take(rest)?)),
            ColumnType::Float => Value::Float(stored::widened(f32::from_le_bytes(take(rest)?))),
            ColumnType::Double => Value::Float(f64::from_le_bytes(take(rest)?)),
            kind => {
                text = match kind {
                    ColumnType::ULong => u64::from_le_bytes(take(rest)?).to_string().into(),
                    ColumnType::Binary => stored::hex(take_counted(rest, 1)?).into(),
                    ColumnType::Json => stored::json_text(&String::from_utf8_lossy(take_counted(rest, 1)?)).into(),
                    _ => String::from_utf8_lossy(take_counted(rest, 1)?),
                };
                self.is_garbled |= kind == ColumnType::String && matches!(text, std::borrow::Cow::Owned(_));
                if kind == ColumnType::Json { Value::Json(&text) } else { Value::Text(&text) }
            }
        });
        Ok(())
    }

    fn finish(mut self, rows: usize, receipt: &mut Receipt) -> (String, Column) {
        self.pad(rows);
        let Gathered { name, kind, column, is_garbled } = self;
        receipt.warnings.extend(is_garbled.then(|| stored::garbled_note(&name)));
        receipt.warnings.extend((kind == ColumnType::Binary).then(|| stored::hex_note(&name)));
        let column = match kind {
            ColumnType::ULong => stored::exact_numbers(&name, column, FieldType::Int64, &mut receipt.notes),
            ColumnType::DateTime => times(&column).unwrap_or_else(|| {
                receipt.notes.push(msg!("\"{field}\" is text, since not all its values are times.", field = &name));
                column
            }),
            _ => column,
        };
        (name, column)
    }
}

/// The format has one type for both: a column is of dates if none of its values has a time of day.
fn times(texts: &Column) -> Option<Column> {
    let time = |cell| match cell {
        Value::Text(text) if !text.is_empty() => moment(text, true).filter(|_| text.get(4..5) == Some("-")),
        _ => Some(Value::Null),
    };
    let times: Vec<_> = texts.iter().map(time).collect::<Option<_>>()?;
    let has = |is_kind: fn(&Value) -> bool| times.iter().any(is_kind);
    if has(|time| matches!(time, Value::Date(_))) && !has(|time| matches!(time, Value::Timestamp(_))) {
        return Some(Column::from_values(FieldType::Date, times));
    }
    let at_midnight = |time| match time {
        Value::Date(days) => Value::Timestamp(Timestamp { micros: i64::from(days) * MICROS_PER_DAY, offset: None }),
        time => time,
    };
    Some(Column::from_values(FieldType::Timestamp, times.into_iter().map(at_midnight)))
}
