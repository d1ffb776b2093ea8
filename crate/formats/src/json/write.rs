use alidade_project::Value;

const NEVER_FAILS: &str = "a vector takes any bytes";

/// Integers keep all their digits, and a float keeps its point. Infinity is null.
pub fn write_value(out: &mut Vec<u8>, value: Value) {
    match value {
        Value::Null => out.extend_from_slice(b"null"),
        Value::Boolean(flag) => out.extend_from_slice(if flag { b"true" } else { b"false" }),
        Value::Int(number) => serde_json::to_writer(out, &number).expect(NEVER_FAILS),
        Value::Float(number) => serde_json::to_writer(out, &number).expect(NEVER_FAILS),
        Value::Text(text) => write_text(out, text),
        // A line end in well-formed JSON is only spacing, and would break a line-delimited file.
        Value::Json(json) => out.extend(json.bytes().filter(|byte| !matches!(byte, b'\n' | b'\r'))),
        Value::Date(_) | Value::Timestamp(_) => write_text(out, &value.to_string()),
    }
}

pub fn write_text(out: &mut Vec<u8>, text: &str) {
    serde_json::to_writer(out, text).expect(NEVER_FAILS);
}

pub fn write_json(out: &mut Vec<u8>, json: &serde_json::Value) {
    serde_json::to_writer(out, json).expect(NEVER_FAILS);
}
