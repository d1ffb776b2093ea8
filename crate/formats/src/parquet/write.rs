use super::{SERVICE, geo};
use crate::tally::Tally;
use crate::{Host, wkb};
use alidade_message::{Result, bail, msg};
use alidade_project::{Field, FieldType, Receipt, Shapes, Table, Timestamp, Value};
use serde_json::json;
use std::rc::Rc;

/// GeoParquet if the table has geometry.
pub fn write(table: &Table, host: &dyn Host, receipt: &mut Receipt, progress: &dyn Fn(f64)) -> Result<Vec<u8>> {
    let crs = table.crs().filter(|crs| !crs.is_wgs84()).map(|crs| host.crs_texts(crs)).transpose()?;
    if crs.as_ref().is_some_and(|crs| crs.projjson.is_none()) {
        receipt.warnings.push(msg!("The coordinate system could not be recorded."));
    }
    if table.fields.is_empty() && table.geometry.is_none() {
        bail!("invalid_arguments", "A Parquet file needs at least one column.");
    }
    let (mut columns, mut metadata, mut stream) = (Vec::new(), Vec::new(), Vec::new());
    for (index, field) in table.fields.iter().enumerate() {
        columns.push(element(field, receipt));
        field.column.iter().for_each(|value| write_value(&mut stream, value));
        progress(index as f64 / (table.fields.len() + 1) as f64 / 2.0);
    }
    if let Some(shapes) = table.shapes() {
        let mut name = String::from("geometry");
        while table.fields.iter().any(|field| field.name.eq_ignore_ascii_case(&name)) {
            name.push('_');
        }
        metadata.push(json!({ "key": "geo", "value": geo::metadata(&name, shapes, crs).to_string() }));
        columns.push(json!({ "name": name, "type": "BYTE_ARRAY" }));
        write_shapes(&mut stream, shapes, receipt);
    }
    let request = json!({ "write": { "rows": table.len(), "columns": columns, "metadata": metadata } });
    host.ask(SERVICE, request, &stream).map(Rc::unwrap_or_clone)
}

fn element(field: &Field, receipt: &mut Receipt) -> serde_json::Value {
    let mut element = match field.kind() {
        FieldType::Boolean => json!({ "type": "BOOLEAN" }),
        FieldType::Int32 => json!({ "type": "INT32" }),
        FieldType::Int64 => json!({ "type": "INT64" }),
        FieldType::Float => json!({ "type": "DOUBLE" }),
        FieldType::Text => {
            json!({ "type": "BYTE_ARRAY", "converted_type": "UTF8", "logical_type": { "type": "STRING" } })
        }
        FieldType::Date => json!({ "type": "INT32", "converted_type": "DATE", "logical_type": { "type": "DATE" } }),
        // With the older annotation too, the writer would quote the text once more.
        FieldType::Json => json!({ "type": "BYTE_ARRAY", "logical_type": { "type": "JSON" } }),
        FieldType::Timestamp => {
            let is_utc = is_utc(field, receipt);
            json!({ "type": "INT64", "logical_type": { "type": "TIMESTAMP", "isAdjustedToUTC": is_utc, "unit": "MICROS" } })
        }
    };
    element["name"] = field.name.clone().into();
    element
}

/// A column holds either instants, in UTC, or times on the wall clock.
fn is_utc(field: &Field, receipt: &mut Receipt) -> bool {
    let has = |wanted: fn(Option<i16>) -> bool| {
        field.column.iter().any(|value| matches!(value, Value::Timestamp(time) if wanted(time.offset)))
    };
    let is_utc = has(|offset| offset.is_some());
    if has(|offset| offset.is_some_and(|minutes| minutes != 0)) {
        receipt.notes.push(msg!("The times of \"{field}\" are the same instants, in UTC.", field = &field.name));
    }
    if is_utc && has(|offset| offset.is_none()) {
        receipt
            .warnings
            .push(msg!("The times of \"{field}\" that had no zone were taken as UTC.", field = &field.name));
    }
    is_utc
}

fn write_value(stream: &mut Vec<u8>, value: Value) {
    stream.push((!value.is_null()).into());
    match value {
        Value::Null => {}
        Value::Boolean(flag) => stream.extend(i64::from(flag).to_le_bytes()),
        Value::Date(days) => stream.extend(i64::from(days).to_le_bytes()),
        Value::Int(number) | Value::Timestamp(Timestamp { micros: number, .. }) => stream.extend(number.to_le_bytes()),
        Value::Float(number) => stream.extend(number.to_le_bytes()),
        Value::Text(text) | Value::Json(text) => write_bytes(stream, text.as_bytes()),
    }
}

fn write_bytes(stream: &mut Vec<u8>, bytes: &[u8]) {
    stream.extend((bytes.len() as u32).to_le_bytes());
    stream.extend_from_slice(bytes);
}

fn write_shapes(stream: &mut Vec<u8>, shapes: &Shapes, receipt: &mut Receipt) {
    let (mut bytes, mut timed) = (Vec::new(), Tally::default());
    for (row, shape) in shapes.iter().enumerate() {
        stream.push(shape.is_some().into());
        let Some(shape) = shape else { continue };
        bytes.clear();
        wkb::write(&mut bytes, shape);
        write_bytes(stream, &bytes);
        if (0..shape.vertices().len()).any(|at| !shape.measures(at).time.is_nan()) {
            timed.add(row);
        }
    }
    timed.report(&mut receipt.warnings, msg!("The time at each vertex was left out."));
    if shapes.has_m() {
        receipt.notes.push(msg!("M values were written, though GeoParquet 1.1 does not provide for them."));
    }
}
