//! The values of binary formats that no field type holds as they are.

use alidade_message::{Message, msg};
use alidade_project::{Column, FieldType, Value};

pub fn hex(bytes: &[u8]) -> String {
    let digit = |half: u8| char::from(b"0123456789ABCDEF"[usize::from(half)]);
    bytes.iter().flat_map(|byte| [digit(byte >> 4), digit(byte & 15)]).collect()
}

/// The number that a 32-bit float was written for: 0.1, and not 0.10000000149.
pub fn widened(number: f32) -> f64 {
    number.to_string().parse().unwrap_or(number.into())
}

/// Text that is well-formed JSON as it is, and any other as a JSON string.
pub fn json_text(text: &str) -> String {
    match serde_json::from_str::<serde_json::Value>(text) {
        Ok(_) => text.into(),
        Err(_) => serde_json::Value::from(text).to_string(),
    }
}

/// A text column of decimal numbers as `kind`, unless that would change one.
pub fn exact_numbers(name: &str, digits: Column, kind: FieldType, notes: &mut Vec<Message>) -> Column {
    let number = |cell| match (cell, kind) {
        (Value::Text(text), FieldType::Float) => {
            let short = if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.') } else { text };
            short.parse().ok().filter(|number: &f64| number.to_string() == short).map(Value::Float)
        }
        (Value::Text(text), _) => text.parse().ok().map(Value::Int),
        _ => Some(Value::Null),
    };
    let mut numbers = Column::new(kind);
    if digits.iter().all(|cell| number(cell).map(|number| numbers.push(number)).is_some()) {
        return numbers;
    }
    notes.push(msg!("\"{field}\" is text, since no type of number holds all its digits.", field = name));
    digits
}

pub fn hex_note(name: &str) -> Message {
    msg!("Binary values of \"{field}\" became hexadecimal text.", field = name)
}

pub fn garbled_note(name: &str) -> Message {
    msg!("\"{field}\" has characters that could not be read.", field = name)
}
