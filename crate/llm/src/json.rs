//! Lenient readers and compact builders for wire JSON.

use serde_json::Value;

/// Builds an object. Unlike `json!` it moves its values, and it compiles to far less code.
macro_rules! object {
    () => { serde_json::Value::Object(serde_json::Map::new()) };
    ($($key:literal: $value:expr),* $(,)?) => {{
        let mut object = serde_json::Value::Object(serde_json::Map::new());
        $($crate::json::Json::set(&mut object, $key, serde_json::Value::from($value));)*
        object
    }};
}
pub(crate) use object;

pub(crate) trait Json {
    /// The value at a path of keys and positions joined by dots, or null.
    fn at(&self, path: &str) -> &Value;
    /// The string at `path`, or "".
    fn text(&self, path: &str) -> &str;
    /// The array at `path`, or nothing.
    fn items(&self, path: &str) -> &[Value];
    /// The whole number at `path`.
    fn count(&self, path: &str) -> Option<u32>;
    /// The first of the paths, separated by spaces, that holds a string other than "".
    fn first_text(&self, paths: &str) -> &str;
    /// Like indexing, these three never panic on a value that is not an object: they leave it alone.
    fn set(&mut self, key: &str, value: Value);
    fn unset(&mut self, key: &str) -> Value;
    fn append(&mut self, key: &str, more: &str);
}

impl Json for Value {
    #[inline(never)]
    fn at(&self, path: &str) -> &Value {
        path.split('.').filter(|key| !key.is_empty()).fold(self, |value, key| match key.parse::<usize>() {
            Ok(position) => &value[position],
            Err(_) => &value[key],
        })
    }

    #[inline(never)]
    fn text(&self, path: &str) -> &str {
        self.at(path).as_str().unwrap_or("")
    }

    #[inline(never)]
    fn items(&self, path: &str) -> &[Value] {
        self.at(path).as_array().map_or(&[], Vec::as_slice)
    }

    #[inline(never)]
    fn count(&self, path: &str) -> Option<u32> {
        self.at(path).as_f64().map(|number| number as u32)
    }

    #[inline(never)]
    fn first_text(&self, paths: &str) -> &str {
        paths.split(' ').map(|path| self.text(path)).find(|text| !text.is_empty()).unwrap_or("")
    }

    #[inline(never)]
    fn set(&mut self, key: &str, value: Value) {
        if let Value::Object(object) = self {
            object.insert(key.into(), value);
        }
    }

    #[inline(never)]
    fn unset(&mut self, key: &str) -> Value {
        self.as_object_mut().and_then(|object| object.shift_remove(key)).unwrap_or_default()
    }

    #[inline(never)]
    fn append(&mut self, key: &str, more: &str) {
        match self.get_mut(key) {
            Some(Value::String(text)) => text.push_str(more),
            _ => self.set(key, more.into()),
        }
    }
}

/// The value that `text` holds, or null.
#[inline(never)]
pub(crate) fn parse(text: &str) -> Value {
    serde_json::from_str(text).unwrap_or_default()
}

/// Whether `text` holds any of the phrases, which are separated by `|`.
#[inline(never)]
pub(crate) fn mentions(text: &str, phrases: &str) -> bool {
    phrases.split('|').any(|phrase| text.contains(phrase))
}

/// The start of `text`, at most `limit` bytes long.
pub(crate) fn head(text: &str, limit: usize) -> &str {
    (0..=limit.min(text.len())).rev().find_map(|end| text.get(..end)).unwrap_or("")
}
