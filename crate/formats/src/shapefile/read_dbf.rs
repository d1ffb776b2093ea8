use crate::cells::{Number, number_at};
use crate::encoding::Charset;
use crate::growing_column::GrowingColumn;
use crate::tally::Tally;
use crate::{limits, text};
use alidade_message::{Result, bail, error, msg};
use alidade_project::{Column, FieldType, Receipt, Table, Timestamp, Value, date_from_ymd};
use std::ops::Range;

/// 1970-01-01 as FoxPro counts days.
const EPOCH_DAY: i64 = 2_440_588;

struct Descriptor<'a> {
    name: &'a [u8],
    kind: u8,
    decimals: u8,
    /// In a record.
    place: Range<usize>,
}

pub fn is_dbf(bytes: &[u8]) -> bool {
    matches!(bytes, [0x03 | 0x30 | 0x31 | 0x83 | 0x8b | 0xf5, _, 0..=12, 0..=31, ..])
        && bytes.get(12..14) == Some(&[0, 0])
}

/// Every row, and those of them that are marked as deleted.
pub fn read_dbf(
    bytes: &[u8],
    cpg: Option<&[u8]>,
    chosen: Option<&str>,
    receipt: &mut Receipt,
    progress: &dyn Fn(f64),
) -> Result<(Table, Vec<usize>)> {
    let damaged = || error!("invalid_file", "The header of the .dbf file is damaged or cut short.");
    let head: &[u8; 32] = bytes.first_chunk().ok_or_else(damaged)?;
    let rows = u32::from_le_bytes([head[4], head[5], head[6], head[7]]) as usize;
    let [start, width] = [8, 10].map(|at| usize::from(u16::from_le_bytes([head[at], head[at + 1]])));
    let fields = bytes.get(32..start).and_then(|list| descriptors(list, width)).ok_or_else(damaged)?;
    let Some(body) = rows.checked_mul(width).and_then(|size| bytes[start..].get(..size)) else {
        bail!("invalid_file", "The .dbf file is cut short at row {row}.", row = (bytes.len() - start) / width + 1);
    };
    limits::check_table(rows, fields.len())?;
    let cells = |field: &Descriptor| {
        let place = field.place.clone();
        body.chunks_exact(width).map(move |record| &record[place.clone()])
    };
    let texts = fields.iter().filter(|field| field.kind == b'C').flat_map(cells).map(trimmed);
    let charset = charset(fields.iter().map(|field| field.name).chain(texts), cpg, head[29], chosen, receipt)?;

    let (mut table, mut is_garbled) = (Table::with_rows(rows), false);
    for (at, field) in fields.iter().enumerate() {
        let name = Some(charset.decode(field.name).into_owned()).filter(|name| !name.is_empty());
        let name = name.unwrap_or_else(|| format!("field_{}", at + 1));
        let mut unread = Tally::default();
        let column = match (field.kind, field.place.len()) {
            (b'N' | b'F', _) => numbers(field, cells(field), &mut unread),
            (b'D', _) => values(FieldType::Date, cells(field), date, &mut unread),
            (b'L', _) => values(FieldType::Boolean, cells(field), boolean, &mut unread),
            (b'I', 4) => values(FieldType::Int32, cells(field), fox_integer, &mut unread),
            (b'B', 8) => values(FieldType::Float, cells(field), fox_double, &mut unread),
            (b'Y', 8) => values(FieldType::Float, cells(field), fox_currency, &mut unread),
            (b'T', 8) => values(FieldType::Timestamp, cells(field), fox_time, &mut unread),
            (b'C' | b'V', _) => {
                let mut column = Column::new(FieldType::Text);
                for text in cells(field).map(|cell| charset.decode(trimmed(cell))) {
                    is_garbled |= text.contains('\u{fffd}');
                    column.push(if text.is_empty() { Value::Null } else { Value::Text(&text) });
                }
                column
            }
            // FoxPro's own bookkeeping.
            (b'0', _) => continue,
            _ => {
                receipt.warnings.push(msg!("\"{field}\" holds memos or binary data, and was left out.", field = name));
                continue;
            }
        };
        let given = table.add_field(&name, column);
        unread.report(
            &mut receipt.warnings,
            msg!("Values in \"{field}\" that are not of its type were read as null.", field = &given),
        );
        if given != name {
            receipt.notes.push(msg!("A field that repeats a name became \"{field}\".", field = given));
        }
        progress((at + 1) as f64 / fields.len() as f64);
    }
    receipt.warnings.extend(is_garbled.then(|| text::garbled(charset)));
    Ok((table, (0..rows).filter(|row| body[row * width] == b'*').collect()))
}

/// `None` unless they fit in a record of `width` bytes, after its mark of deletion.
fn descriptors(list: &[u8], width: usize) -> Option<Vec<Descriptor<'_>>> {
    let list = list.as_chunks::<32>().0.iter().take_while(|entry| entry[0] != b'\r');
    // Clipper keeps the high byte of a long text's width where numbers have their decimals.
    let long =
        |entry: &[u8; 32]| usize::from(entry[16]) + if entry[11] == b'C' { usize::from(entry[17]) << 8 } else { 0 };
    let has_long = list.clone().map(long).sum::<usize>() + 1 == width;
    let (mut fields, mut end) = (Vec::new(), 1);
    for entry in list {
        let start = end;
        end += if has_long { long(entry) } else { entry[16].into() };
        let kind = entry[11].to_ascii_uppercase();
        fields.push(Descriptor { name: trimmed(&entry[..11]), kind, decimals: entry[17], place: start..end });
    }
    (end <= width).then_some(fields)
}

fn trimmed(cell: &[u8]) -> &[u8] {
    cell[..text::find(cell, 0, [0; 3])].trim_ascii()
}

fn charset<'a>(
    texts: impl Iterator<Item = &'a [u8]> + Clone,
    cpg: Option<&[u8]>,
    language: u8,
    chosen: Option<&str>,
    receipt: &mut Receipt,
) -> Result<Charset> {
    let declared = cpg.and_then(|cpg| Charset::named(&String::from_utf8_lossy(cpg)));
    Ok(match (chosen, declared) {
        (Some(chosen), _) => Charset::chosen(chosen)?,
        (_, Some(declared)) if declared.is_legacy() => declared,
        // Programs leave the language at its default whatever they write, so the text itself goes first.
        _ => {
            Charset::if_utf8(texts.clone()).or_else(|| Charset::code_page(code_page(language)?)).unwrap_or_else(|| {
                let guess = Charset::guess(texts);
                receipt.warnings.push(text::assumed(guess));
                guess
            })
        }
    })
}

/// Of dBASE's language driver. 0x57 means only "this computer's own".
fn code_page(language: u8) -> Option<u16> {
    Some(match language {
        0x01 | 0x09 | 0x0b | 0x0d | 0x0f | 0x11 | 0x15 | 0x18 | 0x19 | 0x1b => 437,
        0x02 | 0x0a | 0x0e | 0x10 | 0x12 | 0x14 | 0x16 | 0x1a | 0x1d | 0x25 | 0x37 => 850,
        0x03 | 0x58 | 0x59 => 1252,
        0x04 => 10000,
        0x08 | 0x17 | 0x66 => 865,
        0x13 | 0x7b => 932,
        0x1c | 0x6c => 863,
        0x1f | 0x22 | 0x23 | 0x40 | 0x64 | 0x87 => 852,
        0x24 => 860,
        0x26 | 0x65 => 866,
        0x4d | 0x7a => 936,
        0x4e | 0x79 => 949,
        0x4f | 0x78 => 950,
        0x50 | 0x7c => 874,
        0x67 => 861,
        0x6a | 0x86 => 737,
        0x6b | 0x88 => 857,
        0x7d => 1255,
        0x7e => 1256,
        0x96 => 10007,
        0xc8 => 1250,
        0xc9 => 1251,
        0xca => 1254,
        0xcb => 1253,
        0xcc => 1257,
        _ => return None,
    })
}

fn values<'a>(
    kind: FieldType,
    cells: impl Iterator<Item = &'a [u8]>,
    read: fn(&[u8]) -> Option<Value<'static>>,
    unread: &mut Tally,
) -> Column {
    let or_null = |(row, cell)| {
        read(cell).unwrap_or_else(|| {
            unread.add(row);
            Value::Null
        })
    };
    Column::from_values(kind, cells.enumerate().map(or_null))
}

/// As its header declares them, but never rounded to fit that.
fn numbers<'a>(field: &Descriptor, cells: impl ExactSizeIterator<Item = &'a [u8]>, unread: &mut Tally) -> Column {
    let (mut column, rows) = (GrowingColumn::new(), cells.len());
    for (row, cell) in cells.map(trimmed).enumerate().filter(|(_, cell)| cell.iter().any(|&byte| byte != b'*')) {
        let mut text = String::from_utf8_lossy(cell);
        if text.contains(',') {
            text = text.replace(',', ".").into();
        }
        let text = text.trim_end_matches('.');
        match number_at(text, 0).filter(|&(number, end)| end == text.len() && number.as_f64().is_finite()) {
            Some((number, _)) if field.decimals > 0 => column.set_number(row, Number::Float(number.as_f64()), text),
            Some((number, _)) => column.set_number(row, number, text),
            None => unread.add(row),
        }
    }
    let declared = match field.place.len() {
        _ if field.decimals > 0 => FieldType::Float,
        ..10 => FieldType::Int32,
        _ => FieldType::Int64,
    };
    let column = column.finish(rows);
    let is_narrower = column.kind() == FieldType::Int32 || column.iter().all(Value::is_null);
    if is_narrower && column.kind() != declared { Column::from_values(declared, column.iter()) } else { column }
}

fn date(cell: &[u8]) -> Option<Value<'static>> {
    let digits = trimmed(cell);
    if digits.iter().all(|&digit| digit == b'0') {
        return Some(Value::Null);
    }
    let number: u32 = str::from_utf8(digits).ok().filter(|digits| digits.len() == 8)?.parse().ok()?;
    date_from_ymd((number / 10_000) as i32, number / 100 % 100, number % 100).map(Value::Date)
}

fn boolean(cell: &[u8]) -> Option<Value<'static>> {
    match trimmed(cell) {
        [] | [b'?'] => Some(Value::Null),
        [b'T' | b't' | b'Y' | b'y' | b'1', ..] => Some(Value::Boolean(true)),
        [b'F' | b'f' | b'N' | b'n' | b'0', ..] => Some(Value::Boolean(false)),
        _ => None,
    }
}

fn fox_integer(cell: &[u8]) -> Option<Value<'static>> {
    Some(Value::Int(i32::from_le_bytes(*cell.first_chunk()?).into()))
}

fn fox_double(cell: &[u8]) -> Option<Value<'static>> {
    Some(Value::Float(f64::from_le_bytes(*cell.first_chunk()?)))
}

fn fox_currency(cell: &[u8]) -> Option<Value<'static>> {
    Some(Value::Float(i64::from_le_bytes(*cell.first_chunk()?) as f64 / 1e4))
}

fn fox_time(cell: &[u8]) -> Option<Value<'static>> {
    let [day, millis] = [cell.first_chunk()?, cell.last_chunk()?].map(|&bytes| i64::from(u32::from_le_bytes(bytes)));
    if day == 0 || cell.trim_ascii().is_empty() {
        return Some(Value::Null);
    }
    let micros = ((day - EPOCH_DAY) * 86_400_000 + millis).checked_mul(1000)?;
    Some(Value::Timestamp(Timestamp { micros, offset: None }))
}
