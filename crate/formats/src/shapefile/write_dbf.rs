use crate::tally::Tally;
use alidade_message::{Message, Result, bail, list, msg};
use alidade_project::{Column, Field, FieldRole, FieldType, Table, Value, ymd_from_date};
use std::fmt::Write;

const LONGEST_NAME: usize = 10;
const LONGEST_TEXT: usize = 254;
/// Programs read a wider integer as a float, and round it.
const LONGEST_INTEGER: usize = 18;
/// That ArcGIS opens.
const USUAL_FIELDS: usize = 255;

struct Slot<'a> {
    name: String,
    column: &'a Column,
    kind: u8,
    width: usize,
}

/// A file in UTF-8 for each list of rows, all with the same fields.
pub fn write_dbf(table: &Table, sheets: &[&[usize]], warnings: &mut Vec<Message>) -> Result<Vec<Vec<u8>>> {
    // The format needs one field.
    let numbers = table.fields.is_empty().then(|| {
        let column = Column::from_values(FieldType::Int32, (0..table.len()).map(|row| Value::Int(row as i64)));
        [Field { name: "FID".into(), role: FieldRole::Attribute, column }]
    });
    let fields = numbers.as_ref().map_or(&table.fields[..], |numbers| numbers);
    let slots: Vec<_> =
        fields.iter().zip(short_names(fields, warnings)).map(|(field, name)| slot(field, name, warnings)).collect();
    let sizes = [33 + 32 * slots.len(), 1 + slots.iter().map(|slot| slot.width).sum::<usize>()];
    let [Ok(start), Ok(width)] = sizes.map(u16::try_from) else {
        bail!("too_large", "A Shapefile cannot hold this many fields. Leave some out, or write a GeoPackage.");
    };
    if slots.len() > USUAL_FIELDS {
        warnings.push(msg!("Some programs open only the first {most} fields of a Shapefile.", most = USUAL_FIELDS));
    }
    let mut text = String::new();
    let file = |rows: &&[usize]| {
        let size = rows.len().checked_mul(width.into()).filter(|&size| size < i32::MAX as usize / 2);
        let Some(size) = size else {
            bail!("too_large", "As a .dbf, the attributes would take over 1 GB. Write a GeoPackage instead.")
        };
        let mut out = Vec::with_capacity(size + usize::from(start) + 1);
        // The date is fixed, so that the same rows give the same file.
        out.extend(
            [
                &[3, 100, 1, 1][..],
                &(rows.len() as u32).to_le_bytes(),
                &start.to_le_bytes(),
                &width.to_le_bytes(),
                &[0; 20],
            ]
            .concat(),
        );
        for slot in &slots {
            let mut entry = [0; 32];
            entry[..slot.name.len()].copy_from_slice(slot.name.as_bytes());
            (entry[11], entry[16]) = (slot.kind, slot.width as u8);
            entry[17] = if slot.column.kind() == FieldType::Float { 15 } else { 0 };
            out.extend(entry);
        }
        out.push(b'\r');
        for &row in *rows {
            out.push(b' ');
            for slot in &slots {
                spell(slot.column.get(row), slot.kind, &mut text);
                let (cell, end) = (cut(&text, slot.width), out.len() + slot.width);
                if slot.kind == b'N' {
                    out.resize(end - cell.len(), b' ');
                }
                out.extend_from_slice(cell.as_bytes());
                out.resize(end, b' ');
            }
        }
        out.push(0x1a);
        Ok(out)
    };
    sheets.iter().map(file).collect()
}

fn cut(text: &str, bytes: usize) -> &str {
    (0..=bytes).rev().find_map(|end| text.get(..end.min(text.len()))).unwrap_or_default()
}

fn spell(value: Value, kind: u8, text: &mut String) {
    text.clear();
    let written = match (value, kind) {
        (Value::Null, b'L') => write!(text, "?"),
        (Value::Null, b'D') => write!(text, "00000000"),
        (Value::Boolean(flag), _) => write!(text, "{}", if flag { 'T' } else { 'F' }),
        (Value::Float(number), _) if number.is_infinite() => Ok(()),
        // The fewest digits that give the same number, with an exponent where that is shorter.
        (Value::Float(number), _) => write!(text, "{number:?}"),
        (Value::Date(days), b'D') => {
            let (year, month, day) = ymd_from_date(days);
            write!(text, "{year:04}{month:02}{day:02}")
        }
        _ => write!(text, "{value}"),
    };
    written.expect("a string takes any text");
}

fn slot<'a>(field: &'a Field, name: String, warnings: &mut Vec<Message>) -> Slot<'a> {
    let [mut long, mut blank, mut infinite] = [Tally::default(); 3];
    let (mut widest, mut text) = (1, String::new());
    for (row, value) in field.column.iter().enumerate() {
        match value {
            Value::Null | Value::Boolean(_) => continue,
            Value::Float(number) if number.is_infinite() => infinite.add(row),
            Value::Float(_) => continue,
            Value::Text(text) if text.is_empty() || text.trim_ascii() != text || text.contains('\0') => blank.add(row),
            _ => {}
        }
        spell(value, b'C', &mut text);
        widest = widest.max(text.len());
        if text.len() > LONGEST_TEXT {
            long.add(row);
        }
    }
    let (kind, width) = match field.kind() {
        FieldType::Boolean => (b'L', 1),
        FieldType::Int32 => (b'N', widest.max(9)),
        FieldType::Int64 if widest <= LONGEST_INTEGER => (b'N', LONGEST_INTEGER),
        FieldType::Float => (b'N', 24),
        FieldType::Date if widest <= "2024-02-29".len() => (b'D', 8),
        _ => (b'C', widest.min(LONGEST_TEXT)),
    };
    let field_name = &field.name;
    if kind == b'C' && field.kind() != FieldType::Text {
        warnings.push(msg!(
            "A Shapefile has no type for the {kind} values of \"{field}\", so they were written as text.",
            kind = field.kind().name(),
            field = field_name
        ));
    }
    long.report(
        warnings,
        msg!("Text in \"{field}\" was cut to {most} bytes.", field = field_name, most = LONGEST_TEXT),
    );
    blank.report(
        warnings,
        msg!("In \"{field}\", empty text becomes null, and spaces round a text are lost.", field = field_name),
    );
    infinite.report(warnings, msg!("Infinity in \"{field}\" was written as null.", field = field_name));
    Slot { name, column: &field.column, kind, width }
}

/// Names that fit keep theirs; the others are cut, and numbered where that makes two alike.
fn short_names(fields: &[Field], warnings: &mut Vec<Message>) -> Vec<String> {
    let clean = |field: &Field| field.name.trim().replace(char::is_control, "_");
    let (mut names, mut changes) = (vec![String::new(); fields.len()], Vec::new());
    for is_short in [true, false] {
        for (at, field) in fields.iter().enumerate().filter(|(_, field)| (field.name.len() <= LONGEST_NAME) == is_short)
        {
            let wanted = clean(field);
            let (mut name, mut number) = (cut(&wanted, LONGEST_NAME).trim_end().to_owned(), 0);
            while name.is_empty() || names.iter().any(|taken| taken.eq_ignore_ascii_case(&name)) {
                number += 1;
                let suffix = format!("_{number}");
                name = format!("{}{suffix}", cut(&wanted, LONGEST_NAME - suffix.len()));
            }
            changes.extend(
                (name != field.name).then(|| msg!("\"{field}\" is \"{name}\"", field = &field.name, name = &name)),
            );
            names[at] = name;
        }
    }
    if !changes.is_empty() {
        warnings.push(msg!("A Shapefile's field names have at most 10 bytes, so: {changes}.", changes = list(changes)));
    }
    names
}
