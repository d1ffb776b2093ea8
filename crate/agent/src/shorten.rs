use serde_json::{Map, Value};

const NOTE: &str = "This result was too long, so lists and texts in it were cut. Ask for less to see the rest.";

/// Cuts a result to about `most` bytes by shortening its longest list or text, so that it stays valid JSON.
pub fn shorten(result: &mut Map<String, Value>, most: usize) {
    let mut whole = Value::Object(std::mem::take(result));
    let mut was_cut = false;
    while size(&whole) > most.saturating_sub(if was_cut { NOTE.len() } else { 0 }) && cut_largest(&mut whole) {
        was_cut = true;
    }
    let Value::Object(members) = whole else { unreachable!("cutting keeps an object an object") };
    *result = members;
    if was_cut {
        result.insert("shortened".into(), NOTE.into());
    }
}

fn size(value: &Value) -> usize {
    value.to_string().len()
}

fn cut_largest(value: &mut Value) -> bool {
    match value {
        Value::String(text) if text.len() > 40 => *text = format!("{}…", start(text, text.len() * 3 / 4)),
        Value::Array(items) if items.len() > 1 => items.truncate(items.len() * 3 / 4),
        Value::Array(items) => return items.iter_mut().any(cut_largest),
        Value::Object(members) => {
            if !members.values_mut().max_by_key(|member| size(member)).is_some_and(cut_largest) {
                // Only a map of very many small members gets here; a result's own few are never dropped.
                let last = members.keys().next_back().filter(|_| members.len() > 16).cloned();
                return last.is_some_and(|last| members.shift_remove(&last).is_some());
            }
        }
        _ => return false,
    }
    true
}

/// At most `bytes` from the start of `text`.
pub fn start(text: &str, bytes: usize) -> &str {
    &text[..(0..=bytes.min(text.len())).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0)]
}

/// `text` in about `most` bytes, with a gap in the middle if need be. Most of what is kept is its end.
pub fn ends(text: &str, most: usize) -> String {
    if text.len() <= most {
        return text.into();
    }
    let (head, tail) = (start(text, most / 4), &text[start(text, text.len() - most * 3 / 4).len()..]);
    format!("{head}\n[{} bytes left out]\n{tail}", text.len() - head.len() - tail.len())
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn a_long_result_keeps_its_shape_and_says_that_it_was_cut() {
        let rows: Vec<Value> = (0..500).map(|row| json!([row, "é".repeat(30)])).collect();
        let whole = json!({ "status": "ok", "rows": rows, "text": "ж".repeat(9000) });
        let mut result = whole.as_object().unwrap().clone();
        shorten(&mut result, 2000);
        assert!(Value::from(result.clone()).to_string().len() <= 2020);
        assert_eq!(
            (&result["status"], &result["rows"][0], &result["shortened"]),
            (&json!("ok"), &rows[0], &json!(NOTE))
        );
    }

    #[test]
    fn a_short_result_is_untouched() {
        let mut result = json!({ "rows": [1, 2] }).as_object().unwrap().clone();
        shorten(&mut result, 14);
        assert_eq!(Value::from(result), json!({ "rows": [1, 2] }));
    }
}
