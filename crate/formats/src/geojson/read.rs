//! What a JSON file holds at its top.

use super::features::Features;
use super::geometry::kind_of;
use super::topology;
use crate::format::unreadable;
use crate::json::{Scan, Scanner, Token};
use crate::{FileLayer, ReadOptions, coordinate_fields};
use alidade_message::{Result, error, msg};
use serde_json::Map;

#[derive(Clone, Copy, PartialEq)]
enum Object {
    Collection,
    Feature,
    Geometry,
    Topology,
    Record,
}

/// Reads one value or several in a row, each an object or a list of objects.
pub fn read(text: &str, options: ReadOptions, progress: &dyn Fn(f64)) -> Result<Vec<FileLayer>> {
    read_all(&mut Scanner::new(text), options, progress).map_err(|error| *error)
}

fn read_all(scanner: &mut Scanner, options: ReadOptions, progress: &dyn Fn(f64)) -> Scan<Vec<FileLayer>> {
    let starts_with_object = scanner.peek() == b'{';
    if starts_with_object && classify(*scanner) == Object::Topology {
        let layers = topology::read(scanner, progress)?;
        return if scanner.is_done() { Ok(layers) } else { Err(scanner.invalid(msg!("Text follows the topology."))) };
    }
    let mut document = Document { features: Features::new(progress), members: Map::new(), is_geojson: false };
    while !scanner.is_done() {
        match scanner.peek() {
            b'[' => scanner.items(|scanner| document.object(scanner))?,
            _ => document.object(scanner)?,
        }
        scanner.eat(b',');
    }
    let mut layer = document.features.finish();
    if !document.is_geojson && layer.table.shapes().is_some_and(|shapes| shapes.vertices().is_empty()) {
        if starts_with_object && layer.table.len() == 1 {
            return Err(error!("invalid_file", "It is JSON, but neither GeoJSON nor a list of rows.").into());
        }
        layer.table.geometry = None;
        coordinate_fields::take_geometry(&mut layer, options)?;
    }
    // That is how a plain table is written as GeoJSON.
    if !layer.table.is_empty() && layer.crs.is_none() {
        layer.table.geometry.take_if(|(shapes, _)| shapes.iter().all(|shape| shape.is_none()));
    }
    // GDAL writes this name for a layer that has none.
    let name = document.members.get("name").and_then(|name| name.as_str()).filter(|&name| name != "OGRGeoJSON");
    layer.name = name.unwrap_or_default().trim().into();
    layer.table.members = document.members;
    Ok(vec![layer])
}

struct Document<'a> {
    features: Features<'a>,
    members: Map<String, serde_json::Value>,
    is_geojson: bool,
}

impl Document<'_> {
    fn object(&mut self, scanner: &mut Scanner) -> Scan<()> {
        // What is not an object is not a feature either, so its error carries no feature's number.
        scanner.clone().enter(b'{')?;
        let object = classify(*scanner);
        self.is_geojson |= object != Object::Record;
        match object {
            Object::Collection => self.collection(scanner),
            Object::Feature => self.features.feature(scanner),
            Object::Geometry | Object::Topology => self.features.bare_geometry(scanner),
            Object::Record => self.features.record(scanner),
        }
    }

    fn collection(&mut self, scanner: &mut Scanner) -> Scan<()> {
        let (start, mut has_features) = (*scanner, false);
        scanner.members(&mut |scanner, key| match key {
            "features" => {
                has_features = true;
                scanner.items(|scanner| self.features.feature(scanner))
            }
            "crs" => self.features.geometries.read_crs(scanner),
            "type" | "bbox" => scanner.skip(),
            "fieldAliases" | "objectIdFieldName" => Err(unreadable("Esri JSON").into()),
            _ => scanner.tree().map(|value| drop(self.members.insert(key.into(), value))),
        })?;
        if has_features { Ok(()) } else { Err(start.invalid(msg!("The collection has no \"features\" member."))) }
    }
}

/// Looks ahead no further than it must: in most files, to the first member. Errors are left to the real reading.
fn classify(mut scanner: Scanner) -> Object {
    let (mut names_shape, mut has_shape, mut has_geometry, mut has_properties) = (false, false, false, false);
    let mut look = || -> Scan<Object> {
        let mut more = scanner.enter(b'{')?;
        while more {
            let key = scanner.key()?;
            let mut value = scanner;
            match &*key {
                "type" => match value.token()? {
                    Token::Text(name) if name.eq_ignore_ascii_case("Feature") => return Ok(Object::Feature),
                    Token::Text(name) if name.eq_ignore_ascii_case("FeatureCollection") => {
                        return Ok(Object::Collection);
                    }
                    Token::Text(name) if name == "Topology" => return Ok(Object::Topology),
                    Token::Text(name) => names_shape = kind_of(&name).is_some(),
                    _ => {}
                },
                "features" if value.eat(b'[') && value.peek() == b'{' => return Ok(Object::Collection),
                "coordinates" | "geometries" => has_shape = true,
                "geometry" => has_geometry = true,
                "properties" => has_properties = true,
                _ => {}
            }
            if has_geometry && has_properties {
                return Ok(Object::Feature);
            }
            if names_shape && has_shape {
                return Ok(Object::Geometry);
            }
            scanner.skip()?;
            more = scanner.more(b'{')?;
        }
        Ok(Object::Record)
    };
    look().unwrap_or(Object::Record)
}
