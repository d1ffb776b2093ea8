//! From physical values to fields. What is nested becomes JSON.

use super::schema::{Meaning, Node};
use super::stream::{Raw, Stream, damaged};
use crate::cells::{MICROS_PER_DAY, stored};
use crate::json;
use alidade_message::{Result, msg};
use alidade_project::{Column, FieldType, Receipt, Timestamp, Value};
use std::borrow::Cow;

/// One top-level column.
pub struct Gathered {
    column: Column,
    /// The same rows as text, for as long as a binary column could be that.
    as_text: Option<Column>,
    losses: Losses,
}

#[derive(Default)]
struct Losses {
    has_nanoseconds: bool,
    is_garbled: bool,
    has_binary: bool,
}

impl Gathered {
    pub fn new(node: &Node) -> Gathered {
        let kind = match node.meaning {
            _ if !node.is_flat() => FieldType::Json,
            Meaning::Boolean => FieldType::Boolean,
            Meaning::Int32 => FieldType::Int32,
            Meaning::Int64 | Meaning::Unsigned(32) => FieldType::Int64,
            Meaning::Float16 | Meaning::Float32 | Meaning::Float64 => FieldType::Float,
            Meaning::Date => FieldType::Date,
            Meaning::Timestamp { .. } | Meaning::Int96 => FieldType::Timestamp,
            Meaning::Json => FieldType::Json,
            _ => FieldType::Text,
        };
        let as_text = (node.is_flat() && node.meaning == Meaning::Binary).then(|| Column::new(FieldType::Text));
        Gathered { column: Column::new(kind), as_text, losses: Losses::default() }
    }

    pub fn read(&mut self, node: &Node, stream: &mut Stream) -> Result<()> {
        if !node.is_flat() {
            let mut text = Vec::new();
            write_nested(&mut text, node, stream, &mut self.losses)?;
            let text = String::from_utf8_lossy(&text);
            self.column.push(if text == "null" { Value::Null } else { Value::Json(&text) });
            return Ok(());
        }
        let (raw, mut text) = (stream.optional(node)?, String::new());
        match (&mut self.as_text, raw) {
            (Some(column), Some(Raw::Bytes(bytes))) => match plain_text(bytes) {
                Some(text) => column.push(Value::Text(text)),
                None => self.as_text = None,
            },
            (Some(column), _) => column.push(Value::Null),
            (None, _) => {}
        }
        self.column.push(match raw {
            Some(raw) => value(&node.meaning, raw, &mut text, &mut self.losses)?,
            None => Value::Null,
        });
        Ok(())
    }

    pub fn finish(self, node: &Node, receipt: &mut Receipt) -> Column {
        let (Gathered { column, as_text, losses }, name) = (self, &*node.name);
        if let Some(column) = as_text {
            return column;
        }
        if losses.has_nanoseconds {
            receipt.warnings.push(msg!("The times of \"{field}\" were cut to microseconds.", field = name));
        }
        receipt.warnings.extend(losses.is_garbled.then(|| stored::garbled_note(name)));
        receipt.warnings.extend(losses.has_binary.then(|| stored::hex_note(name)));
        let kind = match node.meaning {
            _ if !node.is_flat() => return column,
            Meaning::Decimal { scale: 0, precision: ..=9 } => FieldType::Int32,
            Meaning::Decimal { scale: 0, .. } | Meaning::Unsigned(64) => FieldType::Int64,
            Meaning::Decimal { .. } => FieldType::Float,
            _ => return column,
        };
        stored::exact_numbers(name, column, kind, &mut receipt.notes)
    }
}

fn plain_text(bytes: &[u8]) -> Option<&str> {
    str::from_utf8(bytes).ok().filter(|text| text.chars().all(|letter| letter.is_whitespace() || !letter.is_control()))
}

/// Decimals and unsigned 64-bit integers come as their digits. `text` holds what has to be made.
fn value<'a>(meaning: &Meaning, raw: Raw<'a>, text: &'a mut String, losses: &mut Losses) -> Result<Value<'a>> {
    let mut micros = |count: i64, per_second: i64| {
        losses.has_nanoseconds |= per_second > 1_000_000 && count % 1000 != 0;
        if per_second > 1_000_000 { count.div_euclid(1000) } else { count.saturating_mul(1_000_000 / per_second) }
    };
    *text = match (meaning, raw) {
        (Meaning::Boolean, Raw::Int(flag)) => return Ok(Value::Boolean(flag != 0)),
        (Meaning::Int32 | Meaning::Int64, Raw::Int(number)) => return Ok(Value::Int(number)),
        (Meaning::Unsigned(32), Raw::Int(number)) => return Ok(Value::Int((number as u32).into())),
        (Meaning::Float64, Raw::Float(number)) => return Ok(Value::Float(number)),
        (Meaning::Float32, Raw::Float(number)) => return Ok(Value::Float(stored::widened(number as f32))),
        (Meaning::Float16, Raw::Bytes(&[low, high])) => return Ok(Value::Float(half(u16::from_le_bytes([low, high])))),
        (Meaning::Date, Raw::Int(days)) => return Ok(Value::Date(days as i32)),
        (&Meaning::Timestamp { per_second, is_utc }, Raw::Int(count)) => {
            return Ok(Value::Timestamp(Timestamp { micros: micros(count, per_second), offset: is_utc.then_some(0) }));
        }
        (Meaning::Int96, Raw::Bytes(bytes)) => {
            // The service gives days since 1970, and nanoseconds from there.
            let ([day, of_day], _) = bytes.as_chunks::<8>() else { return Err(damaged()) };
            let midnight = i64::from_le_bytes(*day).saturating_mul(MICROS_PER_DAY);
            let micros = midnight.saturating_add(micros(i64::from_le_bytes(*of_day), 1_000_000_000));
            return Ok(Value::Timestamp(Timestamp { micros, offset: None }));
        }
        (&Meaning::Time { per_second }, Raw::Int(count)) => {
            let time = Timestamp { micros: micros(count, per_second), offset: None }.to_string();
            time.rsplit('T').next().unwrap_or_default().to_owned()
        }
        (Meaning::Unsigned(_), Raw::Int(number)) => (number as u64).to_string(),
        (&Meaning::Decimal { scale, .. }, Raw::Int(number)) => decimal(&number.to_be_bytes(), scale),
        (&Meaning::Decimal { scale, .. }, Raw::Bytes(bytes)) if bytes.len() <= 200 => decimal(bytes, scale),
        (Meaning::Text, Raw::Bytes(bytes)) => match String::from_utf8_lossy(bytes) {
            Cow::Borrowed(text) => return Ok(Value::Text(text)),
            Cow::Owned(text) => {
                losses.is_garbled = true;
                text
            }
        },
        (Meaning::Json, Raw::Bytes(bytes)) => stored::json_text(&String::from_utf8_lossy(bytes)),
        (Meaning::Uuid, Raw::Bytes(bytes)) if bytes.len() == 16 => {
            [0..4, 4..6, 6..8, 8..10, 10..16].map(|part| stored::hex(&bytes[part])).join("-").to_lowercase()
        }
        (Meaning::Interval, Raw::Bytes(bytes)) => {
            let (&[months, days, millis], _) = bytes.as_chunks() else { return Err(damaged()) };
            let [months, days, millis] = [months, days, millis].map(u32::from_le_bytes);
            format!("P{months}M{days}DT{}S", f64::from(millis) / 1000.0)
        }
        (Meaning::Binary | Meaning::Geometry { .. }, Raw::Bytes(bytes)) => {
            losses.has_binary = true;
            stored::hex(bytes)
        }
        _ => return Err(damaged()),
    };
    Ok(if *meaning == Meaning::Json { Value::Json(text) } else { Value::Text(text) })
}

fn half(bits: u16) -> f64 {
    let (exponent, fraction) = (i32::from(bits >> 10 & 31), f64::from(bits & 1023) / 1024.0);
    let size = match exponent {
        0 => fraction * 2_f64.powi(-14),
        31 if fraction == 0.0 => f64::INFINITY,
        31 => f64::NAN,
        _ => (1.0 + fraction) * 2_f64.powi(exponent - 15),
    };
    if bits >> 15 == 1 { -size } else { size }
}

/// The digits of a big-endian, two's-complement integer of any length, with a point before the last `scale`.
fn decimal(bytes: &[u8], scale: usize) -> String {
    let is_negative = bytes.first().is_some_and(|first| *first >= 0x80);
    // The least first.
    let mut digits = vec![0; scale + 1];
    let mut add = |factor: u32, mut carry: u32| {
        for digit in &mut digits {
            carry += *digit * factor;
            (*digit, carry) = (carry % 10, carry / 10);
        }
        while carry > 0 {
            digits.push(carry % 10);
            carry /= 10;
        }
    };
    bytes.iter().for_each(|&byte| add(256, u32::from(if is_negative { !byte } else { byte })));
    add(1, is_negative.into());
    let mut text: String = digits.iter().rev().filter_map(|digit| char::from_digit(*digit, 10)).collect();
    if scale > 0 {
        text.insert(text.len() - scale, '.');
    }
    if is_negative { format!("-{text}") } else { text }
}

/// A node with all its occurrences.
fn write_nested(out: &mut Vec<u8>, node: &Node, stream: &mut Stream, losses: &mut Losses) -> Result<()> {
    match stream.count(node)? {
        count if node.is_repeated => write_joined(out, *b"[]", count, |out, _| write_once(out, node, stream, losses)),
        0 => {
            out.extend(b"null");
            Ok(())
        }
        _ => write_once(out, node, stream, losses),
    }
}

fn write_joined(
    out: &mut Vec<u8>,
    [open, close]: [u8; 2],
    count: usize,
    mut item: impl FnMut(&mut Vec<u8>, usize) -> Result<()>,
) -> Result<()> {
    out.push(open);
    for index in 0..count {
        out.extend((index > 0).then_some(b','));
        item(out, index)?;
    }
    out.push(close);
    Ok(())
}

fn write_once(out: &mut Vec<u8>, node: &Node, stream: &mut Stream, losses: &mut Losses) -> Result<()> {
    match (&node.meaning, &node.children[..]) {
        // Early writers put nothing between a list and its items, and tell so by these names.
        (Meaning::List, [items]) => match &items.children[..] {
            [item] if items.name != "array" && !items.name.ends_with("_tuple") => {
                write_joined(out, *b"[]", stream.count(items)?, |out, _| write_nested(out, item, stream, losses))
            }
            _ => write_nested(out, items, stream, losses),
        },
        (Meaning::Map, [pairs]) => write_joined(out, *b"{}", stream.count(pairs)?, |out, _| {
            let start = out.len();
            write_nested(out, &pairs.children[0], stream, losses)?;
            if out.get(start) != Some(&b'"') {
                let key = out.split_off(start);
                json::write_text(out, &String::from_utf8_lossy(&key));
            }
            out.push(b':');
            write_nested(out, &pairs.children[1], stream, losses)
        }),
        (meaning, []) => {
            let (raw, mut text) = (stream.raw(node)?, String::new());
            let is_text = matches!((meaning, raw), (Meaning::Binary, Raw::Bytes(bytes)) if plain_text(bytes).is_some());
            match (meaning, value(if is_text { &Meaning::Text } else { meaning }, raw, &mut text, losses)?) {
                (Meaning::Decimal { .. } | Meaning::Unsigned(_), Value::Text(digits)) => out.extend(digits.bytes()),
                (_, value) => json::write_value(out, value),
            }
            Ok(())
        }
        (_, members) => write_joined(out, *b"{}", members.len(), |out, index| {
            json::write_text(out, &members[index].name);
            out.push(b':');
            write_nested(out, &members[index], stream, losses)
        }),
    }
}
