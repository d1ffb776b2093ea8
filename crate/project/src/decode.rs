//! Types from JSON values, in far less code than `serde_json::from_value` compiles to.
//!
//! A derived `Deserialize` can read a struct from a list, and a name from bytes or a number. This never asks it to, so
//! that code is dropped. Keys are always text.

use serde::de::value::StrDeserializer;
use serde::de::{self, DeserializeOwned, DeserializeSeed, Error as _, Unexpected, Visitor};
use serde_json::{Error, Value};

type Result<T> = std::result::Result<T, Error>;

pub fn decode<T: DeserializeOwned>(value: &Value) -> Result<T> {
    read(value)
}

#[inline(never)]
fn read<'de, T: de::Deserialize<'de>>(value: &Value) -> Result<T> {
    T::deserialize(Json(value))
}

#[derive(Clone, Copy)]
struct Json<'a>(&'a Value);

impl<'a> Json<'a> {
    #[cold]
    fn is_not(self, expected: &str) -> Error {
        let found = match self.0 {
            Value::Null => Unexpected::Unit,
            Value::Bool(flag) => Unexpected::Bool(*flag),
            Value::Number(number) => match number.as_i64() {
                Some(whole) => Unexpected::Signed(whole),
                None => Unexpected::Float(number.as_f64().unwrap_or_default()),
            },
            Value::String(text) => Unexpected::Str(text),
            Value::Array(_) => Unexpected::Other("list"),
            Value::Object(_) => Unexpected::Other("object"),
        };
        Error::invalid_type(found, &expected)
    }

    fn members(self) -> Result<Members<'a>> {
        let members = self.0.as_object().ok_or_else(|| self.is_not("an object"))?;
        Ok(Members { rest: members.iter(), value: &Value::Null })
    }

    fn items(self, len: Option<usize>) -> Result<Items<'a>> {
        let items = self.0.as_array().ok_or_else(|| self.is_not("a list"))?;
        match len {
            Some(len) if len != items.len() => Err(Error::invalid_length(items.len(), &len.to_string().as_str())),
            _ => Ok(Items(items.iter())),
        }
    }

    fn variant(self) -> Result<Variant<'a>> {
        let only = self.0.as_object().filter(|members| members.len() == 1).and_then(|members| members.iter().next());
        match (self.0, only) {
            (Value::String(name), _) => Ok(Variant(name, Json(&Value::Null))),
            (_, Some((name, content))) => Ok(Variant(name, Json(content))),
            _ => Err(self.is_not("a name, or an object with one member")),
        }
    }
}

macro_rules! forward {
    ($to:ident: $($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            self.$to(visitor)
        }
    )*};
}

impl<'de> de::Deserializer<'de> for Json<'_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.0 {
            Value::Null => visitor.visit_unit(),
            Value::Bool(flag) => visitor.visit_bool(*flag),
            Value::Number(number) if number.is_f64() => self.deserialize_f64(visitor),
            Value::Number(_) => self.deserialize_i64(visitor),
            Value::String(text) => visitor.visit_str(text),
            Value::Array(_) => self.deserialize_seq(visitor),
            Value::Object(_) => self.deserialize_map(visitor),
        }
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_bool(self.0.as_bool().ok_or_else(|| self.is_not("a boolean"))?)
    }

    fn deserialize_i64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.0.as_u64() {
            Some(whole) => visitor.visit_u64(whole),
            None => visitor.visit_i64(self.0.as_i64().ok_or_else(|| self.is_not("a whole number"))?),
        }
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_f64(self.0.as_f64().ok_or_else(|| self.is_not("a number"))?)
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_str(self.0.as_str().ok_or_else(|| self.is_not("a string"))?)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if self.0.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if self.0.is_null() { visitor.visit_unit() } else { Err(self.is_not("null")) }
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value> {
        self.deserialize_unit(visitor)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_seq(self.items(None)?)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, len: usize, visitor: V) -> Result<V::Value> {
        visitor.visit_seq(self.items(Some(len))?)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(self, _: &str, len: usize, visitor: V) -> Result<V::Value> {
        self.deserialize_tuple(len, visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_map(self.members()?)
    }

    #[inline(always)]
    fn deserialize_struct<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value> {
        self.deserialize_map(visitor)
    }

    #[inline(always)]
    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value> {
        visitor.visit_enum(self.variant()?)
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_unit()
    }

    forward!(deserialize_i64: deserialize_i8 deserialize_i16 deserialize_i32);
    forward!(deserialize_i64: deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64);
    forward!(deserialize_f64: deserialize_f32);
    forward!(deserialize_str: deserialize_char deserialize_string deserialize_identifier);
    forward!(deserialize_any: deserialize_bytes deserialize_byte_buf);
}

struct Items<'a>(std::slice::Iter<'a, Value>);

impl<'de> de::SeqAccess<'de> for Items<'_> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        self.0.next().map(|item| seed.deserialize(Json(item))).transpose()
    }
}

struct Members<'a> {
    rest: serde_json::map::Iter<'a>,
    value: &'a Value,
}

impl<'a> Members<'a> {
    #[inline(never)]
    fn advance(&mut self) -> Option<&'a str> {
        let (key, value) = self.rest.next()?;
        self.value = value;
        Some(key)
    }
}

impl<'de> de::MapAccess<'de> for Members<'_> {
    type Error = Error;

    #[inline(always)]
    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        match self.advance() {
            Some(key) => Ok(Some(seed.deserialize(StrDeserializer::<Error>::new(key))?)),
            None => Ok(None),
        }
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        seed.deserialize(Json(self.value))
    }

    #[inline(always)]
    fn next_value<T: de::Deserialize<'de>>(&mut self) -> Result<T> {
        read(self.value)
    }
}

struct Variant<'a>(&'a str, Json<'a>);

impl<'de, 'a> de::EnumAccess<'de> for Variant<'a> {
    type Error = Error;
    type Variant = Json<'a>;

    #[inline(always)]
    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Json<'a>)> {
        Ok((seed.deserialize(StrDeserializer::<Error>::new(self.0))?, self.1))
    }
}

impl<'de> de::VariantAccess<'de> for Json<'_> {
    type Error = Error;

    fn unit_variant(self) -> Result<()> {
        read(self.0)
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value> {
        seed.deserialize(self)
    }

    #[inline(always)]
    fn newtype_variant<T: de::Deserialize<'de>>(self) -> Result<T> {
        read(self.0)
    }

    fn tuple_variant<V: Visitor<'de>>(self, len: usize, visitor: V) -> Result<V::Value> {
        visitor.visit_seq(self.items(Some(len))?)
    }

    #[inline(always)]
    fn struct_variant<V: Visitor<'de>>(self, _: &[&str], visitor: V) -> Result<V::Value> {
        visitor.visit_map(self.members()?)
    }
}

#[cfg(test)]
mod tests {
    use super::decode;
    use serde::Deserialize;
    use serde_json::{Value, json};

    #[derive(Debug, PartialEq, Deserialize)]
    enum Sample {
        Bare,
        Wrapped(Vec<Option<i8>>),
        Pair(f64, String),
        Named { flag: bool, corner: Option<[u32; 2]>, any: Option<Value> },
    }

    #[test]
    fn it_takes_and_refuses_what_serde_json_does() {
        let any = json!({ "a": [1, -1, 1.0, u64::MAX, null, true, "b"] });
        let samples = json!([
            "Bare", { "Bare": null }, { "Bare": 1 }, "Other", "Wrapped", {}, { "Bare": null, "Wrapped": [] }, 1,
            { "Wrapped": [1, null, -128] }, { "Wrapped": [128] }, { "Wrapped": [1.0] }, { "Wrapped": {} },
            { "Pair": [1, "a"] }, { "Pair": [1] }, { "Pair": [1, "a", 2] }, { "Pair": ["1", "a"] }, { "Pair": [1, 1] },
            { "Named": { "flag": true, "extra": [1], "any": any } }, { "Named": {} }, { "Named": { "flag": 1 } },
            { "Named": { "flag": false, "corner": [1, 2] } }, { "Named": { "flag": false, "corner": [1, -2] } },
        ]);
        for sample in samples.as_array().unwrap() {
            assert_eq!(decode::<Sample>(sample).ok(), serde_json::from_value(sample.clone()).ok(), "{sample}");
        }
    }

    #[test]
    fn a_refusal_says_what_came_and_what_was_wanted() {
        let refusal = decode::<u32>(&json!("7")).unwrap_err().to_string();
        assert_eq!(refusal, "invalid type: string \"7\", expected a whole number");
    }
}
