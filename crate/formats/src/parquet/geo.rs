//! Geometry columns: GeoParquet's metadata, Parquet's own types, and the GeoArrow encodings.

use super::schema::{Meaning, Node};
use super::stream::{Raw, Stream, damaged};
use crate::wkt::KINDS;
use crate::{CrsTexts, wkb};
use alidade_message::{Result, bail};
use alidade_project::GeometryKind::{self, *};
use alidade_project::{Crs, Shapes};
use serde_json::{Value, json};

pub struct GeometryColumn {
    /// The one type of a GeoArrow column. `None` for WKB.
    native: Option<GeometryKind>,
    /// `None` if the file says that it is not known.
    pub crs: Option<String>,
    pub is_spherical: bool,
    pub shapes: wkb::Reader,
}

impl GeometryColumn {
    /// `None` for any other column. `geo` is the file's GeoParquet metadata, and `metadata` all of it by key.
    pub fn of(node: &Node, geo: &Value, metadata: &Value) -> Result<Option<GeometryColumn>> {
        let declared = &geo["columns"][&node.name];
        let is_binary = node.is_flat() && node.physical == "BYTE_ARRAY";
        let native = match declared["encoding"].as_str() {
            Some(encoding) if encoding.eq_ignore_ascii_case("WKB") && is_binary => None,
            Some(encoding) => match KINDS[..6].iter().find(|kind| kind.name().eq_ignore_ascii_case(encoding)) {
                Some(kind) if !node.children.is_empty() && !node.is_repeated => Some(*kind),
                _ => bail!(
                    "invalid_file",
                    "The column \"{column}\" does not hold geometry in the encoding {encoding}.",
                    column = &node.name,
                    encoding = encoding
                ),
            },
            None if is_binary && matches!(node.meaning, Meaning::Geometry { .. }) => None,
            None => return Ok(None),
        };
        let (own_crs, is_spherical) = match &node.meaning {
            Meaning::Geometry { crs, is_spherical } => (crs.as_deref().filter(|crs| !crs.is_empty()), *is_spherical),
            _ => (None, false),
        };
        let crs = match (declared.get("crs"), own_crs) {
            (Some(Value::Null), _) | (None, Some("srid:0")) => None,
            (Some(Value::String(text)), _) => Some(text.clone()),
            (Some(projjson), _) => Some(projjson.to_string()),
            (None, Some(text)) => Some(match text.split_once(':') {
                Some(("srid", code)) => format!("EPSG:{code}"),
                Some(("projjson", key)) => metadata[key].as_str().unwrap_or(text).into(),
                _ => text.into(),
            }),
            (None, None) => Some(Crs::wgs84().id),
        };
        let is_spherical = is_spherical || declared["edges"].as_str().is_some_and(|edges| edges != "planar");
        Ok(Some(GeometryColumn { native, crs: crs.map(without_table), is_spherical, shapes: wkb::Reader::default() }))
    }

    /// A column that only its name and its bytes show to be geometry.
    pub fn undeclared() -> GeometryColumn {
        GeometryColumn { native: None, crs: None, is_spherical: false, shapes: wkb::Reader::default() }
    }

    pub fn read(&mut self, node: &Node, stream: &mut Stream) -> Result<()> {
        if stream.count(node)? == 0 {
            return self.shapes.row(None);
        }
        let Some(kind) = self.native else { return self.shapes.row(Some(stream.bytes()?)) };
        let mut wkb = Vec::new();
        transcode(&mut wkb, Some(kind), node, stream)?;
        self.shapes.row(Some(&wkb))
    }
}

/// Most files spell out WGS84, which is not worth loading the EPSG table for.
fn without_table(crs: String) -> String {
    let id = serde_json::from_str::<Value>(&crs).map(|projjson| projjson["id"].clone()).unwrap_or_default();
    let is_wgs84 = id["code"] == "CRS84" || (id["authority"] == "EPSG" && id["code"] == 4326);
    if is_wgs84 { Crs::wgs84().id } else { crs }
}

/// One occurrence of a GeoArrow node as WKB. Every position gets a Z and an M, of which NaN is none. A ring has no
/// `kind`.
fn transcode(wkb: &mut Vec<u8>, kind: Option<GeometryKind>, node: &Node, stream: &mut Stream) -> Result<()> {
    if let Some(kind) = kind {
        wkb.push(1);
        wkb.extend((kind as u32 + 3000).to_le_bytes());
    }
    if kind == Some(Point) {
        return position(wkb, node, stream);
    }
    let (items, item) = list(node).ok_or_else(damaged)?;
    let count = stream.count(items)?;
    wkb.extend((count as u32).to_le_bytes());
    for _ in 0..count {
        if stream.count(item)? != 1 {
            return Err(damaged());
        }
        match kind {
            None | Some(LineString) => position(wkb, item, stream)?,
            Some(Polygon) => transcode(wkb, None, item, stream)?,
            Some(multi) => transcode(wkb, Some(KINDS[multi as usize - 4]), item, stream)?,
        }
    }
    Ok(())
}

/// The repeated node of a list, and the item in it.
fn list(node: &Node) -> Option<(&Node, &Node)> {
    let (Meaning::List, [items]) = (&node.meaning, &node.children[..]) else { return None };
    Some((items, items.children.first().filter(|_| items.children.len() == 1)?))
}

/// From a struct of x, y, z and m, or from a list of them.
fn position(wkb: &mut Vec<u8>, node: &Node, stream: &mut Stream) -> Result<()> {
    let mut position = [f64::NAN; 4];
    let (interleaved, count) = match list(node) {
        Some((items, item)) => (Some(item), stream.count(items)?),
        None => (None, node.children.len()),
    };
    for index in 0..count {
        let leaf = interleaved.unwrap_or_else(|| &node.children[index]);
        let axis = if interleaved.is_some() {
            Some(index)
        } else {
            ["x", "y", "z", "m"].iter().position(|axis| *axis == leaf.name)
        };
        let slot = axis.filter(|_| leaf.is_flat()).and_then(|axis| position.get_mut(axis)).ok_or_else(damaged)?;
        match stream.optional(leaf)? {
            Some(Raw::Float(value)) => *slot = value,
            None => {}
            Some(_) => return Err(damaged()),
        }
    }
    position.iter().for_each(|value| wkb.extend(value.to_le_bytes()));
    Ok(())
}

/// The `geo` metadata of version 1.1. Without `crs` it is WGS84.
pub fn metadata(name: &str, shapes: &Shapes, crs: Option<CrsTexts>) -> Value {
    let mut types = Vec::new();
    // This version has no word for M, and an empty list stands for any type.
    for shape in shapes.iter().flatten().filter(|_| !shapes.has_m()) {
        let kind = (shape.kind(), shapes.has_z() && wkb::dimensions(shape)[0]);
        if !types.contains(&kind) {
            types.push(kind);
        }
    }
    let types = types.iter().map(|(kind, has_z)| format!("{}{}", kind.name(), if *has_z { " Z" } else { "" }));
    let mut column = json!({ "encoding": "WKB", "geometry_types": types.collect::<Value>() });
    if let Some(crs) = crs {
        column["crs"] = crs.projjson.unwrap_or_default();
    }
    let corners = shapes.vertices().iter().map(|at| [at.x, at.y, at.x, at.y]);
    let widen = |a: [f64; 4], b: [f64; 4]| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])];
    if let Some(bbox) = corners.reduce(widen) {
        column["bbox"] = bbox.into();
    }
    json!({ "version": "1.1.0", "primary_column": name, "columns": { name: column } })
}
