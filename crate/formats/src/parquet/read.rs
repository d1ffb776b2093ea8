use super::SERVICE;
use super::geo::GeometryColumn;
use super::schema::{Meaning, Node};
use super::stream::{Stream, damaged};
use super::values::Gathered;
use crate::coordinate_fields::{is_shape_name, take_geometry};
use crate::{FileLayer, ReadOptions, limits, wkb, wkt};
use alidade_message::{Result, bail, msg};
use alidade_project::{Column, Crs, FieldType, Shapes, Table, Value};
use serde_json::json;

enum Sink {
    Field(Gathered),
    Geometry(Box<GeometryColumn>),
}

pub fn read(bytes: &[u8], options: ReadOptions, progress: &dyn Fn(f64)) -> Result<FileLayer> {
    if bytes.ends_with(b"PARE") {
        bail!("unsupported_format", "It is an encrypted Parquet file.");
    } else if bytes.len() < 12 || !bytes.ends_with(b"PAR1") {
        bail!("invalid_file", "It is cut short: a Parquet file has its schema at the end.");
    }
    let request = json!({ "read": { "cells": limits::CELLS, "bytes": limits::LARGEST } });
    let answer = options.host.ask(SERVICE, request, bytes)?;
    let mut stream = Stream(&answer);
    let head: serde_json::Value = serde_json::from_slice(stream.bytes()?).map_err(|_| damaged())?;
    if let Some(cause) = head["error"].as_str() {
        bail!(
            "invalid_file",
            "It is damaged, or uses a part of Parquet that is not supported: {cause}.",
            cause = cause
        );
    }
    let root = Node::next(&mut head["schema"].as_array().into_iter().flatten(), 0)?;
    let groups = head["groups"].as_array().into_iter().flatten();
    let groups: Vec<usize> =
        groups.map(|rows| rows.as_u64().and_then(|rows| rows.try_into().ok()).unwrap_or(usize::MAX)).collect();
    let rows = groups.iter().copied().fold(0, usize::saturating_add);
    limits::check_table(rows, root.children.len())?;
    if head["too_large"] == true {
        bail!(
            "too_large",
            "Unpacked, it is larger than {most} MB. Split it first.",
            most = limits::LARGEST / 1_000_000
        );
    }
    let geo = match head["metadata"]["geo"].as_str().map(serde_json::from_str) {
        Some(Ok(geo)) => geo,
        Some(Err(_)) => bail!("invalid_file", "Its GeoParquet metadata is not valid JSON."),
        None => serde_json::Value::Null,
    };
    let sink = |node| {
        let geometry = GeometryColumn::of(node, &geo, &head["metadata"])?;
        Ok(geometry.map_or_else(|| Sink::Field(Gathered::new(node)), |geometry| Sink::Geometry(geometry.into())))
    };
    let mut sinks = root.children.iter().map(sink).collect::<Result<Vec<_>>>()?;
    let is_plain = !options.as_table && sinks.iter().all(|sink| matches!(sink, Sink::Field(_)));
    for (group, rows) in groups.into_iter().enumerate() {
        for (node, sink) in root.children.iter().zip(&mut sinks) {
            if is_plain && group == 0 && holds_wkb(node, Stream(stream.0), rows) {
                *sink = Sink::Geometry(GeometryColumn::undeclared().into());
            }
            (0..rows).try_for_each(|_| match sink {
                Sink::Field(field) => field.read(node, &mut stream),
                Sink::Geometry(geometry) => geometry.read(node, &mut stream),
            })?;
            progress(1.0 - stream.0.len() as f64 / answer.len() as f64);
        }
    }
    let mut layer = assemble(root.children.iter().zip(sinks).collect(), &geo, rows);
    if layer.table.geometry.is_none() {
        take_geometry(&mut layer, options)?;
    }
    Ok(layer)
}

/// Whether a binary column is named for geometry, and its first value is that.
fn holds_wkb(node: &Node, mut stream: Stream, rows: usize) -> bool {
    let is_likely = node.is_flat() && node.meaning == Meaning::Binary && is_shape_name(&node.name);
    is_likely
        && (0..rows).any(|_| stream.count(node).is_ok_and(|count| count > 0))
        && stream.bytes().is_ok_and(|bytes| !bytes.is_empty() && wkb::Reader::default().row(Some(bytes)).is_ok())
}

fn assemble(columns: Vec<(&Node, Sink)>, geo: &serde_json::Value, rows: usize) -> FileLayer {
    let mut layer = FileLayer { table: Table::with_rows(rows), ..FileLayer::default() };
    let FileLayer { table, receipt, crs, .. } = &mut layer;
    let geometries = columns.iter().filter(|(_, sink)| matches!(sink, Sink::Geometry(_))).map(|(node, _)| *node);
    let primary = geometries.min_by_key(|node| geo["primary_column"] != *node.name);
    let boxes =
        geo["columns"].as_object().into_iter().flatten().map(|(_, column)| &column["covering"]["bbox"]["xmin"][0]);
    let boxes: Vec<_> = boxes.collect();
    for (node, sink) in columns {
        let column = match sink {
            // It is an index, which any edit would make wrong.
            Sink::Field(_) if !node.is_flat() && boxes.iter().any(|name| **name == *node.name) => continue,
            Sink::Field(field) => field.finish(node, receipt),
            Sink::Geometry(geometry) if primary.is_some_and(|primary| std::ptr::eq(primary, node)) => {
                if geometry.is_spherical {
                    receipt.warnings.push(msg!("Its edges follow great circles. Here they are straight in degrees, which differs where they are long."));
                }
                *crs = geometry.crs.or(geometry.shapes.srid.map(|code| format!("EPSG:{code}")));
                if crs.is_none() {
                    receipt.notes.push(msg!("It does not say which coordinate system it is in."));
                }
                table.geometry = Some((geometry.shapes.finish(&mut receipt.warnings), Crs::wgs84()));
                continue;
            }
            Sink::Geometry(geometry) => {
                receipt.warnings.push(msg!(
                    "A layer has one geometry, which is \"{primary}\". The column \"{other}\" became WKT text, in its own coordinates.",
                    primary = primary.map_or("", |primary| &*primary.name),
                    other = &node.name
                ));
                as_wkt(&geometry.shapes.finish(&mut receipt.warnings))
            }
        };
        table.add_field(&node.name, column);
    }
    layer
}

fn as_wkt(shapes: &Shapes) -> Column {
    let (mut column, mut text) = (Column::new(FieldType::Text), Vec::new());
    for shape in shapes.iter() {
        text.clear();
        shape.into_iter().for_each(|shape| wkt::write(&mut text, shape));
        column.push(shape.and(str::from_utf8(&text).ok()).map_or(Value::Null, Value::Text));
    }
    column
}
