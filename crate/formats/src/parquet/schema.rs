//! A file's schema, from the list of its elements, with old and new annotations as one.

use super::stream::damaged;
use crate::limits;
use alidade_message::{Result, bail};
use serde_json::Value;

#[derive(Clone, PartialEq)]
pub enum Meaning {
    Boolean,
    Int32,
    Int64,
    /// With its bits.
    Unsigned(u32),
    Float16,
    Float32,
    Float64,
    Decimal {
        scale: usize,
        precision: u64,
    },
    Date,
    Time {
        per_second: i64,
    },
    Timestamp {
        per_second: i64,
        is_utc: bool,
    },
    /// The old timestamp of Impala and Spark.
    Int96,
    Interval,
    Text,
    Json,
    Uuid,
    /// Or text, from a writer that does not say so.
    Binary,
    Geometry {
        crs: Option<String>,
        is_spherical: bool,
    },
    List,
    Map,
    Struct,
}

pub struct Node {
    pub name: String,
    /// Empty for a group.
    pub physical: String,
    pub is_repeated: bool,
    pub meaning: Meaning,
    pub children: Vec<Node>,
}

impl Node {
    /// Reads the next element with those under it.
    pub fn next<'a>(elements: &mut impl Iterator<Item = &'a Value>, depth: usize) -> Result<Node> {
        if depth > limits::JSON_DEPTH {
            bail!("too_large", "Its columns are nested more than {most} deep.", most = limits::JSON_DEPTH);
        }
        let element = elements.next().ok_or_else(damaged)?;
        let children = (0..element["num_children"].as_u64().unwrap_or(0)).map(|_| Node::next(elements, depth + 1));
        let mut children = children.collect::<Result<Vec<_>>>()?;
        // The service has made JSON of it.
        if element["logical_type"]["type"] == "VARIANT" {
            children.clear();
        }
        let physical = element["type"].as_str().filter(|_| children.is_empty()).unwrap_or_default();
        Ok(Node {
            name: element["name"].as_str().unwrap_or_default().into(),
            physical: physical.into(),
            is_repeated: element["repetition_type"] == "REPEATED",
            meaning: if children.is_empty() {
                leaf_meaning(element, physical)
            } else {
                group_meaning(element, &children)
            },
            children,
        })
    }

    pub fn is_flat(&self) -> bool {
        self.children.is_empty() && !self.is_repeated
    }
}

fn annotation(element: &Value) -> &str {
    element["logical_type"]["type"].as_str().or(element["converted_type"].as_str()).unwrap_or_default()
}

fn group_meaning(element: &Value, children: &[Node]) -> Meaning {
    match (annotation(element), children) {
        ("LIST", [items]) if items.is_repeated => Meaning::List,
        ("MAP" | "MAP_KEY_VALUE", [pairs]) if pairs.is_repeated && pairs.children.len() == 2 => Meaning::Map,
        _ => Meaning::Struct,
    }
}

fn leaf_meaning(element: &Value, physical: &str) -> Meaning {
    let (annotation, logical) = (annotation(element), &element["logical_type"]);
    let per_second = match logical["unit"].as_str().or(annotation.rsplit('_').next()) {
        Some("NANOS") => 1_000_000_000,
        Some("MICROS") => 1_000_000,
        _ => 1000,
    };
    let number = |key: &str| logical[key].as_u64().or(element[key].as_u64()).unwrap_or(0);
    match (physical, annotation) {
        ("BOOLEAN", _) => Meaning::Boolean,
        ("FLOAT", _) => Meaning::Float32,
        ("DOUBLE", _) => Meaning::Float64,
        ("INT96", _) => Meaning::Int96,
        (_, "DECIMAL") if number("scale") <= 400 => {
            Meaning::Decimal { scale: number("scale") as usize, precision: number("precision") }
        }
        ("INT32", "DATE") => Meaning::Date,
        ("INT32" | "INT64", "TIME" | "TIME_MILLIS" | "TIME_MICROS") => Meaning::Time { per_second },
        ("INT64", "TIMESTAMP" | "TIMESTAMP_MILLIS" | "TIMESTAMP_MICROS") => {
            Meaning::Timestamp { per_second, is_utc: logical["isAdjustedToUTC"] != false }
        }
        ("INT32", _) if annotation == "UINT_32" || (logical["isSigned"] == false && logical["bitWidth"] == 32) => {
            Meaning::Unsigned(32)
        }
        ("INT64", _) if annotation == "UINT_64" || logical["isSigned"] == false => Meaning::Unsigned(64),
        ("INT32", _) => Meaning::Int32,
        ("INT64", _) => Meaning::Int64,
        (_, "STRING" | "UTF8" | "ENUM") => Meaning::Text,
        (_, "JSON" | "VARIANT") => Meaning::Json,
        (_, "UUID") => Meaning::Uuid,
        (_, "FLOAT16") => Meaning::Float16,
        (_, "INTERVAL") => Meaning::Interval,
        (_, "GEOMETRY" | "GEOGRAPHY") => Meaning::Geometry {
            crs: logical["crs"].as_str().map(String::from),
            is_spherical: annotation == "GEOGRAPHY",
        },
        _ => Meaning::Binary,
    }
}
